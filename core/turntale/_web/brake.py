"""Making a running thread stop at its next line and call a function, as a debugger would.

A script that loops for ever would take half of the interpreter from all other tables. This is how
the watchdog makes it wait for them. The caller has to keep the thread from ending meanwhile.
"""

import ctypes
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import CodeType

_applied: dict["Brake", tuple[Callable[[], None], Sequence[CodeType]]] = {}
_own = threading.local()


class Brake:
    """Make it in the thread that it is for."""

    def __init__(self) -> None:
        _own.brake, self._state = self, _prepare_thread()

    def apply(self, wait: Callable[[], None], running: Sequence[CodeType]) -> None:
        """Have the thread call `wait` once, when it comes to a line of the `running` code."""
        self.release()
        _applied[self] = wait, running
        _set_tracing(self._state, running, True)

    def release(self) -> Callable[[], None] | None:
        wait, running = _applied.pop(self, (None, ()))
        if wait:
            _set_tracing(self._state, running, False)
        return wait


def _on_line(*event: object) -> int:
    if (brake := getattr(_own, "brake", None)) and (wait := brake.release()):
        wait()
    return 0


if sys.version_info >= (3, 12):
    _TOOL = 4  # Python keeps the others for debuggers, profilers and the like.
    _EVENTS = sys.monitoring.events.LINE, sys.monitoring.events.JUMP

    def _prepare_thread() -> int:
        with suppress(ValueError):  # It has been done.
            sys.monitoring.use_tool_id(_TOOL, "turntale")
            for event in _EVENTS:
                sys.monitoring.register_callback(_TOOL, event, _on_line)
        return 0

    def _set_tracing(state: int, running: Sequence[CodeType], on: bool) -> None:
        for code in running if sys.monitoring.get_tool(_TOOL) == "turntale" else ():
            sys.monitoring.set_local_events(_TOOL, code, sum(_EVENTS) * on)

else:  # Only its C API lets 3.11 trace another thread.
    _POINTER = ctypes.c_void_p
    _Tracer = ctypes.PYFUNCTYPE(ctypes.c_int, _POINTER, _POINTER, ctypes.c_int, _POINTER)
    _tracer = _Tracer(_on_line)
    _prepare_thread = ctypes.PYFUNCTYPE(_POINTER)(("PyThreadState_Get", ctypes.pythonapi))
    _set_trace = ctypes.PYFUNCTYPE(ctypes.c_int, _POINTER, _Tracer, _POINTER)(
        ("_PyEval_SetTrace", ctypes.pythonapi)
    )

    def _set_tracing(state: int, running: Sequence[CodeType], on: bool) -> None:
        _set_trace(state, _tracer if on else _Tracer(), None)
