"""Running work that calls a game's code, so that a game which never returns stops only its table.

Python cannot kill a thread. One that is given up is told to stop, which ends a loop at once and a
sleep when it wakes, and is left behind. `guarded` sees to it that its move is never stored.
"""

import asyncio
import ctypes
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple, TypeVar

from turntale._rules.blame import CORE_FOLDER, Runaway, given_up, guarded
from turntale._web.workers import Workers
from turntale.sessions import Fault

T = TypeVar("T")

_STORE = str(Path(CORE_FOLDER, "_store"))
_LOOKS = 10
_LEFT_BEHIND_AT_MOST = 20


class Lane:
    """Does jobs one at a time, on a thread that it has only while there are some.

    If one is given up, so are those behind it, and the lane has a `fault` and takes no more.
    """

    def __init__(self, watchdog: "Watchdog", table: Hashable) -> None:
        self.table, self._watchdog = table, watchdog
        self.fault: Fault | None = None
        self.thread: threading.Thread | None = None
        self.looks: Counter[FrameType] = Counter()
        """How often the watchdog has found the present job in each call into a game's code."""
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
            self.looks = Counter()
            if self._jobs:
                self.thread = threading.current_thread()
                return self._jobs[0]
            self.thread = None
            self._watchdog.busy.discard(self)
            return None

    def fail(self, fault: Fault) -> None:
        with self._lock:
            self.fault, jobs, self._jobs = fault, self._jobs, deque()
            self._watchdog.busy.discard(self)
        for _, future in jobs:
            with suppress(InvalidStateError):
                future.set_exception(fault)


class Watchdog:
    """Gives up a job in which one call into a game takes `seconds`, not counting the store's."""

    def __init__(self, seconds: float) -> None:
        self.busy: set[Lane] = set()
        self._seconds = seconds
        self.workers = Workers()
        self._left_behind: dict[threading.Thread, Hashable] = {}

    def refusal(self, table: Hashable) -> Fault | None:
        """Each thread that is left behind costs memory, so a table cannot leave many."""
        if self._left_behind and [*self._left_behind.values()].count(table) >= _LEFT_BEHIND_AT_MOST:
            message = "This table's game keeps hanging, so it is closed until those runs end."
            return Fault(message, "runaway")
        return None

    def watch(self, done: threading.Event) -> None:
        while not done.wait(self._seconds / _LOOKS):
            for lane in list(self.busy):
                if (thread := lane.thread) and (call := _call_in_progress(thread)):
                    (looks := lane.looks).update([call.frame])
                    if looks[call.frame] > _LOOKS:
                        self._give_up(lane, thread)
            for thread in list(self._left_behind):
                if not thread.is_alive():
                    del self._left_behind[thread]
                    given_up.discard(thread)
                elif _call_in_progress(thread):  # Again and again, since a script may catch it.
                    ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Runaway)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)

    def _give_up(self, lane: Lane, thread: threading.Thread) -> None:
        given_up.add(thread)
        # Looked at only once it is marked, since if it has just returned its move may be stored.
        if not (call := _call_in_progress(thread)):
            given_up.discard(thread)
            return
        self._left_behind[thread] = lane.table
        message = f"The rules of {call.place} did not finish in {self._seconds:g} seconds"
        message += ", which is this server's --patience. Nothing was stored."
        lane.fail(Fault(message, "runaway"))


class _Call(NamedTuple):
    frame: FrameType
    place: str
    """The game, and the line of its code."""


def _call_in_progress(thread: threading.Thread) -> _Call | None:
    place, top = "", sys._current_frames().get(thread.ident or 0)  # noqa: SLF001
    for frame, line in walk_stack(top) if top else ():
        code = frame.f_code
        if code.co_filename.startswith(_STORE):
            break
        if not code.co_filename.startswith(CORE_FOLDER):
            place = f"in {code.co_name} ({Path(code.co_filename).name}:{line})"
        elif code is guarded.__code__ and place:
            return _Call(frame, f"{frame.f_locals['game']}, {place},")
    return None
