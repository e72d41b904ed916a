"""Saying what went wrong in a game's code, to its author, from whom nothing is secret."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from turntale._basics.errors import Misuse, TurntaleError
from turntale._basics.marks import CLOSE, OPEN
from turntale._game.blame import describe
from turntale._game.words import HANDLE

PATIENCE = 5.0
"""The seconds of processor time that a single move may take."""


class Stuck(BaseException):
    """Not an `Exception`, so that the loop that it breaks cannot swallow it."""


def cause_of(error: BaseException) -> str:
    """Word an error in a sentence, with the plugin's own message and line where it has them."""
    cause = error.__cause__
    if isinstance(error, Stuck):
        where = describe(error).removeprefix("Stuck")
        text = f"A move ran on and on without asking anything{where}"
    elif not isinstance(error, TurntaleError):
        text = f"{describe(error)}: {error}"
    elif cause is None or isinstance(cause, Misuse) or error.code == "runaway":
        text = error.message
    elif isinstance(cause, TurntaleError):
        told = cause.message in error.message
        text = error.message if told else f"{error.message} The last refusal: {cause.message}"
    else:
        text = f"{error.message.rstrip('.')}: {cause}".removesuffix(": ")
    text = text if text.endswith((".", "?", "!")) else text + "."
    return _without_handles(" ".join([text, *_hints(cause or error)]))


def _hints(error: BaseException) -> list[str]:
    """A `Misuse` keeps in its notes what it may not tell the players."""
    if isinstance(error, Misuse):
        return getattr(error, "__notes__", [])
    return ["Is an `await` missing?"] if "coroutine" in str(error) else []


def quoted(value: object) -> str:
    text = _without_handles(repr(value))
    return text if len(text) <= 120 else text[:117] + "..."


def _without_handles(text: str) -> str:
    """Show a player's handle as `<host>`, and that of a text as `<w14.1>`. `repr` escapes them."""
    text = text.replace(repr(OPEN)[1:-1], OPEN).replace(repr(CLOSE)[1:-1], CLOSE)
    return HANDLE.sub(lambda found: f"<w{found[1]}>".replace("w@", ""), text)


@contextmanager
def watchdog() -> Iterator[Callable[[], None]]:
    """Raise `Stuck` in code that spins. Yields a function to call between moves.

    It needs a POSIX timer and the main thread, and without them watches nothing.
    """
    moved = True

    def pat() -> None:
        nonlocal moved
        moved = True

    def look(signal_number: int, frame: object) -> None:
        nonlocal moved
        was_stuck, moved = not moved, not moved
        if was_stuck:
            raise Stuck

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield pat
        return
    before = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE, PATIENCE)
    try:
        yield pat
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
