"""Doing one table's jobs in order, on the server's threads."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeVar

from turntale._game.blame import Runaway
from turntale.sessions import Fault

if TYPE_CHECKING:
    from turntale._web.watchdog import Watchdog

T = TypeVar("T")


class Lane:
    """Does jobs one at a time, on a thread that it has only while there are some.

    If one is given up, so are those behind it, and the lane has a `fault` and takes no more.
    """

    def __init__(self, watchdog: "Watchdog", table: Hashable) -> None:
        self.table, self._watchdog = table, watchdog
        self.fault: Fault | None = None
        self.thread: threading.Thread | None = None
        self.spent: dict[FrameType, float] = {}
        """For how long the watchdog has found the present job in each call into a game's code."""
        self._jobs: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.submit(work))

    def submit(self, work: Callable[[], T], *, next_: bool = False) -> "Future[T]":
        """Queue a job: last, or straight after the present one."""
        future: Future[T] = Future()
        with self._lock:
            if fault := self.fault or self._watchdog.refusal(self.table):
                future.set_exception(fault)
                return future
            self._jobs.insert(1 if next_ else len(self._jobs), (work, future))
            if self not in self._watchdog.busy:
                self._watchdog.busy.add(self)
                self._watchdog.woken += 1
                self._watchdog.workers.start(self._work)
        return future

    def _work(self) -> None:
        with suppress(Runaway):
            while job := self._present_job():
                work, future = job
                with suppress(InvalidStateError):  # It was given up, or nobody waits for it.
                    try:
                        future.set_result(None if future.done() else work())
                    except Exception as error:
                        future.set_exception(error)

    def _present_job(self) -> "tuple[Callable[[], Any], Future[Any]] | None":
        with self._lock:
            if self.thread and self._jobs and self._jobs[0][1].done():
                self._jobs.popleft()
            self.spent = {}
            if self._jobs:
                self.thread = threading.current_thread()
                self._watchdog.running.add(self)
                return self._jobs[0]
            self.thread = None
            self._watchdog.forget(self)
            return None

    def fail(self, fault: Fault) -> None:
        with self._lock:
            self.fault, jobs, self._jobs = fault, self._jobs, deque()
            self._watchdog.forget(self)
        for _, future in jobs:
            with suppress(InvalidStateError):
                future.set_exception(fault)
