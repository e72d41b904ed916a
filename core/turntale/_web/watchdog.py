"""Watching the calls into a game's code, so that a game which never returns stops only its table.

A call that is slow is made to wait whenever other tables have work. Python cannot kill a thread.
One that is given up is told to stop, which ends a loop at once and a sleep when it wakes, and is
left behind. `guarded` sees to it that its move is never stored.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Hashable
from functools import partial
from pathlib import Path
from traceback import walk_stack
from types import CodeType, FrameType
from typing import NamedTuple

from turntale._game.blame import CORE_FOLDER, Runaway, given_up, guarded
from turntale._web.lanes import Lane
from turntale._web.workers import Workers
from turntale.sessions import Fault

_NOT_THE_GAMES_TIME = str(Path(CORE_FOLDER, "_store")), str(Path(CORE_FOLDER, "_web", "brake.py"))
_LOOK_SECONDS, _SLOW_SECONDS = 0.025, 0.04
_CHECK_SECONDS, _CHECKS_FOR_QUIET, _CHECKS_AT_MOST = 0.01, 15, 200
_WAITING_COUNTS = 0.1
"""The share of its waiting that counts against a call, so that on a busy server a hang ends too."""
_LEFT_BEHIND_AT_MOST = 20


class Watchdog:
    """Gives up a job in which one call into a game takes `seconds`, not counting its waits
    for the store, or most of its waits for other tables."""

    def __init__(self, seconds: float) -> None:
        self.busy: set[Lane] = set()
        self.running: set[Lane] = set()
        """Those of the busy lanes that have a thread."""
        self.woken = 0
        """How often a lane has become busy."""
        self._woken_before, self._seconds = 0, seconds
        self._look_again = threading.Event()
        self.workers = Workers()
        self._left_behind: dict[threading.Thread, Hashable] = {}

    def forget(self, lane: Lane) -> None:
        self.busy.discard(lane)
        self.running.discard(lane)

    def refusal(self, table: Hashable) -> Fault | None:
        """Each thread that is left behind costs memory, so a table cannot leave many."""
        if self._left_behind and [*self._left_behind.values()].count(table) >= _LEFT_BEHIND_AT_MOST:
            message = "This table's game keeps hanging, so it is closed until those runs end."
            return Fault(message, "runaway")
        return None

    def watch(self, done: threading.Event) -> None:
        then = time.monotonic()
        while not done.is_set():
            self._look_again.wait(_LOOK_SECONDS)
            self._look_again.clear()
            # If the whole process was held up, that is not the game's doing.
            passed, then = min(time.monotonic() - then, 2 * _LOOK_SECONDS), time.monotonic()
            for lane in list(self.running):
                self._look_at(lane, passed)
            for thread in list(self._left_behind):
                if not thread.is_alive():
                    del self._left_behind[thread]
                    given_up.discard(thread)
                elif _call_in_progress(thread):  # Again and again, since a script may catch it.
                    ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Runaway)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)

    def _look_at(self, lane: Lane, passed: float) -> None:
        spent = lane.spent
        if (thread := lane.thread) and (call := _call_in_progress(thread)):
            seconds = spent[call.frame] = spent.get(call.frame, -passed) + passed
            if seconds > self._seconds:
                self._give_up(lane, thread)
            elif seconds > _SLOW_SECONDS:
                with self.workers.brake_of(thread) as brake:
                    if brake:
                        brake.apply(partial(self._give_way, lane, call.frame), call.running)

    def _give_way(self, lane: Lane, call: FrameType) -> None:
        """Sleep, on a slow call's own thread, while other tables have work or just had some."""
        if not any(frame is call for frame, _ in walk_stack(sys._getframe())):  # noqa: SLF001
            return  # It has ended after all.
        for check in range(_CHECKS_AT_MOST):
            is_quiet = self._woken_before == self.woken or check >= _CHECKS_FOR_QUIET
            if is_quiet and all(map(_is_slow, list(self.busy))):
                break
            self._woken_before = self.woken
            time.sleep(_CHECK_SECONDS)
            lane.spent[call] += _CHECK_SECONDS * _WAITING_COUNTS
        self._look_again.set()

    def _give_up(self, lane: Lane, thread: threading.Thread) -> None:
        given_up.add(thread)
        # Looked at only once it is marked, since if it has just returned its move may be stored.
        if not (call := _call_in_progress(thread)):
            given_up.discard(thread)
            return
        self._left_behind[thread] = lane.table
        with self.workers.brake_of(thread) as brake:
            if brake:
                brake.release()
        message = f"The rules of {call.place} did not finish in {self._seconds:g} seconds"
        message += ", which is this server's --patience. Nothing was stored."
        lane.fail(Fault(message, "runaway"))


def _is_slow(lane: Lane) -> bool:
    return max([*lane.spent.values(), 0]) > _SLOW_SECONDS


class _Call(NamedTuple):
    frame: FrameType
    place: str
    """The game, and the line of its code."""
    running: list[CodeType]


def _call_in_progress(thread: threading.Thread) -> _Call | None:
    place, top = "", sys._current_frames().get(thread.ident or 0)  # noqa: SLF001
    running = []
    for frame, line in walk_stack(top) if top else ():
        code = frame.f_code
        if code.co_filename.startswith(_NOT_THE_GAMES_TIME):
            break
        if not code.co_filename.startswith(CORE_FOLDER):
            place = f"in {code.co_name} ({Path(code.co_filename).name}:{line})"
            running.append(code)
        elif code is guarded.__code__ and place:
            return _Call(frame, f"{frame.f_locals['game']}, {place},", running)
    return None
