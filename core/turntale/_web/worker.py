"""A worker process. It does the server's jobs one at a time, and all of a game's code runs here.

It may be killed at any moment. The sessions that it keeps open are only a cache.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, BinaryIO, TypeVar

from turntale._client.basics import call_game, game_calls, lazy, stderr_logger
from turntale._client.http import new_request_id
from turntale._web.failures import fit_to_show
from turntale._web.jobs import (
    LENGTH,
    MARK,
    Call,
    Result,
    Submitting,
    WaitingForStore,
    WorkerSettings,
    framed,
)
from turntale._web.parts import Part, load_templates
from turntale.sessions import Fault, GameInfo, Refused, Session, Store, requests

T = TypeVar("T")

_SESSIONS_KEPT = 1500
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_START_SECONDS = 60
_LOOK_SECONDS = 0.1
_GAME_AT_FAULT = (
    "plugin_failed", "rules_failed", "read_only", "view_failed", "turn_failed", "rules_changed",
)  # fmt: skip
_RESTART = " If the game has since been mended, its host has to restart the server."


class Worker:
    """What each job is given."""

    def __init__(self, settings: WorkerSettings, pipe: BinaryIO) -> None:
        self.logger = stderr_logger(json=settings.log_json)
        moves_logger = self.logger if settings.verbose or settings.log_json else None
        self.may_reload, self.reloads = settings.watched is not None, settings.reloads
        sys.dont_write_bytecode |= self.may_reload  # That cache can miss two saves in a second.
        if self.may_reload:
            faulthandler.dump_traceback_later(settings.patience, file=pipe, exit=True)
        catalog = call_game(settings.catalog)
        faulthandler.dump_traceback_later(_START_SECONDS, file=pipe, exit=True)
        self.store = Store(
            settings.db, catalog=catalog, logger=moves_logger, _strict=self.may_reload
        )
        self.port, self._pipe = settings.port, pipe
        self._open = lru_cache(_SESSIONS_KEPT)(self._open_table)

    def result_of(self, call: Call) -> Result:
        try:
            return Result(call.function(self, *call.args))
        except BaseException as error:  # Python's own report of it might quote a secret.
            return Result(None, fit_to_show(error, self.logger))

    def at_table(self, name: str, id_: str, job: Callable[..., T], *args: Any) -> T:
        """Do a job that takes an `OpenTable`."""
        return job(self._open(name, id_), *args)

    def _open_table(self, name: str, id_: str) -> "OpenTable":
        with suppress(Refused):  # Its message would name other sessions.
            if (session := self.store.open(name)).id == id_:
                return OpenTable(self, session)
        raise Refused(f"The session {name} has been deleted.", "unknown_session")

    def advice_on(self, code: str) -> str:
        """Return what to add to a message, if the error is one that a change of code can mend."""
        return _RESTART if code in _GAME_AT_FAULT and not self.may_reload else ""

    def check_store(self) -> None:
        self.store.check_writable()

    def announce(self, session: Session, wanted: list[requests.Request]) -> None:
        """Give each request an id if it has none, and tell the server. Only then submit them."""
        is_repeat = any(each.request and session.requested(each.request) for each in wanted)
        for request in wanted:
            if request.request is None:
                request.request = new_request_id()
        self.send(Submitting(wanted, is_repeat))

    def send(self, message: object) -> None:
        try:
            self._pipe.write(framed(message))
            self._pipe.flush()
        except OSError:  # The server has died.
            os._exit(1)


class OpenTable:
    """A session that a worker keeps open."""

    def __init__(self, worker: Worker, session: Session) -> None:
        self.worker, self.session = worker, session
        self.sheets: dict[str | None, dict[tuple[int, bool], Part]] = {}
        """The parts that were last made of each seat's sheets."""

    @lazy
    def game(self) -> GameInfo | None:
        return self.session.about()

    def tick(self) -> None:
        self.session.tick()


def main() -> None:
    """Serve until the server closes its end of the pipe, or dies."""
    incoming, outgoing = _take_over_stdin_and_stdout()
    faulthandler.enable(outgoing)
    if sys.platform != "win32":  # The server asks for the stack before it kills a worker.
        faulthandler.register(signal.SIGUSR1, outgoing, chain=True)
    faulthandler.dump_traceback_later(_START_SECONDS, file=outgoing, exit=True)

    messages = _messages(incoming)
    settings: WorkerSettings = next(messages)
    try:
        worker = Worker(settings, outgoing)
    except Fault as fault:
        fit_to_show(fault, stderr_logger(json=settings.log_json))
        os._exit(1)
    load_templates()
    gc.freeze()  # The libraries never become garbage, and moves make little that is cyclic.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    watch = partial(_watch_over, worker, settings.patience, outgoing)
    threading.Thread(target=watch, daemon=True).start()
    with worker.store, worker.store.in_background(scrubs=False):
        worker.send(os.getpid())
        for call in messages:
            worker.send(worker.result_of(call))
    os._exit(0)  # Python would wait for any thread that a plugin has started.


def _take_over_stdin_and_stdout() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes from games. What a game prints goes to stderr, and it has nothing to read."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":  # A game's child would keep the server from seeing this one die.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, pipes[1].fileno()))
    return pipes


def _messages(pipe: BinaryIO) -> Iterator[Any]:
    while pipe.read(len(MARK)):
        yield pickle.loads(pipe.read(*LENGTH.unpack(pipe.read(LENGTH.size))))


def _parent() -> int:
    """Windows never tells a process that its parent has gone. There, the closed pipe ends it."""
    return 0 if sys.platform == "win32" else os.getppid()


def _watch_over(worker: Worker, patience: float, pipe: BinaryIO) -> None:
    """Keep putting off a timer that ends this process, but not while one call into a game lasts.

    The timer needs no interpreter, so it also ends C code that keeps this thread from running.
    """
    server, main_thread, seen = _parent(), threading.main_thread().ident, None
    while _parent() == server:
        call = game_calls.get(main_thread or 0)
        if call is None or call is not seen:
            faulthandler.dump_traceback_later(patience + _LOOK_SECONDS, file=pipe, exit=True)
        if worker.store.seconds_writing() > _LOOK_SECONDS:
            worker.send(WaitingForStore())
        seen = call
        time.sleep(_LOOK_SECONDS)
    os._exit(1)
