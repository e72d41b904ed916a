"""The work that follows a move: telling listeners, and scrubbing the store's files.

It is done before the move returns, or for a server, in the background.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import Queue
from typing import Any

from turntale._basics.diagnostics import warn
from turntale._basics.errors import Fault
from turntale._game.blame import describe
from turntale._game.hooks import Notice
from turntale._plugins.plugin import Plugin
from turntale._store.storage import Storage

WAIT_SECONDS = 5.0
"""How long a strike waits for other programs' reads, and a stopping server for its listeners."""
QUIET_SECONDS, LATEST_SECONDS, BETWEEN_SECONDS = 5.0, 300.0, 60.0
"""In the background a scrub waits for quiet, but only so long, and is not made again too soon."""
_NOTICES_WAITING = 10_000


class FollowUp:
    def __init__(self, storage: Storage, listeners: list[Plugin], logger: Any) -> None:
        self._storage, self._listeners, self._logger = storage, listeners, logger
        self._queues: dict[Plugin, Queue[Notice | None]] | None = None
        self._has_moved = False

    def note_move(self) -> None:
        self._has_moved = True

    def tell(self, plugin: Plugin, notice: Notice) -> None:
        if (queues := self._queues) is None:
            self._notify(plugin, notice)
        elif queues[plugin].qsize() < _NOTICES_WAITING:
            queues[plugin].put(notice)
        else:
            self._failed(plugin, notice, "it is too far behind, so it was not told")

    def scrub(self) -> str:
        """Make any scrub that is owed. If it cannot be made yet, return why, and when it will."""
        try:
            if self._queues is None:
                self._storage.scrub(WAIT_SECONDS)
        except Fault as fault:
            later = "The next strike, move, server or doctor that can will finish that."
            return f"{fault.message} {later}"
        return ""

    def finish(self) -> None:
        """Having made moves, try once at a scrub that someone else left unfinished."""
        with suppress(Fault):
            if self._has_moved:
                self._storage.scrub(0)

    @contextmanager
    def in_background(self, scrubs: bool) -> Iterator[None]:
        stop = threading.Event()
        queues = self._queues = {plugin: Queue() for plugin in self._listeners}
        threads = [_started(partial(self._keep_telling, *each)) for each in queues.items()]
        if scrubs:
            threads.append(_started(partial(self._keep_scrubbing, stop)))
        try:
            yield
        finally:
            self._queues, self._has_moved, deadline = None, False, time.monotonic() + WAIT_SECONDS
            stop.set()
            for queue in queues.values():
                queue.put(None)
            for thread in threads:
                thread.join(max(deadline - time.monotonic(), 0))

    def _keep_telling(self, plugin: Plugin, queue: "Queue[Notice | None]") -> None:
        while notice := queue.get():
            self._notify(plugin, notice)

    def _notify(self, plugin: Plugin, notice: Notice) -> None:
        try:
            plugin.notify(notice)
        except (Exception, SystemExit) as error:
            self._failed(plugin, notice, describe(error))

    def _failed(self, plugin: Plugin, notice: Notice, error: str) -> None:
        where = {"session": notice.session, "move": notice.move}
        who = {"plugin": plugin.name, "source": plugin.source}
        warn(self._logger, "listener_failed", **where, **who, error=error)

    def _keep_scrubbing(self, stop: threading.Event) -> None:
        warned = False
        while not stop.wait(QUIET_SECONDS / 5):
            try:
                if self._storage.scrub_owed() and self._wait_for_quiet(stop):
                    self._storage.scrub(0)
                    stop.wait(BETWEEN_SECONDS)
                warned = False
            except Fault as fault:
                if not warned:
                    warn(self._logger, "scrub_failed", code=fault.code, message=fault.message)
                warned = True

    def _wait_for_quiet(self, stop: threading.Event) -> bool:
        """Wait until no process has moved for a while. Return False if told to stop first."""
        began = moved_at = time.monotonic()
        with closing(self._storage.news()) as news:
            while not stop.is_set():
                moved, now = next(news), time.monotonic()
                moved_at = now if moved else moved_at
                if now - moved_at > QUIET_SECONDS or now - began > LATEST_SECONDS:
                    return True
        return False


def _started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
