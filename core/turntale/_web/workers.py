"""The threads that do a server's work.

Python runs one thread at a time, so while the processor is busy a second only slows the first down.
But work can also wait for the store, or hang. So there is one thread, and more only for those.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TypeAlias

from turntale._game.blame import given_up
from turntale._web.brake import Brake

_Inbox: TypeAlias = SimpleQueue[Callable[[], None]]

_MOST_THREADS = 8
"""So many work at once, or wait for work. Those that are stuck do not count."""
_STUCK_SECONDS = 0.025
_IDLE_SHARE, _BUSY_SHARE = 0.6, 0.85
"""Of one core."""


class Workers:
    """Its threads are daemons. An executor's would keep a stopping server waiting for a hang."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._idle: list[_Inbox] = []
        self._working: set[_Inbox] = set()
        """The threads that have work, unless they were found stuck."""
        self._brakes: dict[threading.Thread, Brake] = {}
        self._at_once, self._finished = 1, 0
        self._lock = threading.Lock()

    def start(self, work: Callable[[], None]) -> None:
        with self._lock:
            self._waiting.append(work)
            self._hand_out()

    def watch(self, done: threading.Event) -> None:
        """Bring in other threads when work is waiting for ones that are stuck, or mostly idle."""
        finished, then, used = -1, time.monotonic(), time.process_time()
        while not done.wait(_STUCK_SECONDS):
            share = (time.process_time() - used) / (time.monotonic() - then)
            then, used = time.monotonic(), time.process_time()
            with self._lock:
                if share > _BUSY_SHARE:
                    self._at_once = max(self._at_once - 1, 1)
                elif share < _IDLE_SHARE and self._waiting:
                    self._at_once = min(self._at_once + 1, _MOST_THREADS)
                if self._waiting and finished == self._finished:
                    self._working.clear()
                self._hand_out()
                finished = self._finished if self._waiting else -1

    @contextmanager
    def brake_of(self, thread: threading.Thread) -> Iterator[Brake | None]:
        """Give the brake of a thread that has not ended, and keep it from ending meanwhile."""
        with self._lock:
            yield self._brakes.get(thread)

    def _hand_out(self) -> None:
        while self._waiting and len(self._working) < self._at_once:
            inbox = self._idle.pop() if self._idle else self._new_thread()
            self._working.add(inbox)
            inbox.put(self._waiting.popleft())

    def _new_thread(self) -> _Inbox:
        inbox: _Inbox = SimpleQueue()
        threading.Thread(target=self._keep_working, args=[inbox], daemon=True).start()
        return inbox

    def _keep_working(self, inbox: _Inbox) -> None:
        thread, stays = threading.current_thread(), True
        self._brakes[thread] = Brake()
        try:
            while stays:
                inbox.get()()
                with self._lock:
                    self._finished += 1
                    self._working.discard(inbox)
                    if stays := thread not in given_up and len(self._idle) < _MOST_THREADS:
                        self._idle.append(inbox)
                    self._hand_out()
        finally:
            with self._lock:
                self._brakes.pop(thread).release()
