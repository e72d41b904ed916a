"""Turning a plugin's exception into a fault that is safe to show."""

from collections.abc import Callable
from pathlib import Path
from threading import Thread, current_thread
from traceback import extract_tb
from typing import TypeVar, TypeVarTuple

from turntale._basics.errors import Fault, Misuse, TurntaleError

T = TypeVar("T")
Args = TypeVarTuple("Args")

CORE_FOLDER = str(Path(__file__).parents[1])

given_up: set[Thread] = set()
"""Threads whose move was given up for taking too long. Nothing that they work out may be used."""


class Runaway(BaseException):
    """A move passed a limit. Not an `Exception`, so that a script cannot swallow it."""


def guarded(game: str, call: Callable[[*Args], T], /, *args: *Args) -> T:
    """Call into a game's code. Refusals pass; anything else that it raises becomes a `Fault`."""
    try:
        result = call(*args)
        if given_up and current_thread() in given_up:
            raise Runaway("its time")
        return result
    except TurntaleError:
        raise
    except Runaway as limit:
        message = f"The rules of {game} ran past the limit of {limit} in one move without asking."
        raise Fault(message, "runaway") from limit
    except (Exception, SystemExit) as error:
        raise Fault(f"The rules of {game} failed: {describe(error)}.", "rules_failed") from error


def describe(error: BaseException) -> str:
    """Say what was raised and where. Its own message may quote a secret, so that is left out."""
    what = str(error) if isinstance(error, Misuse) else type(error).__name__
    frames = [f for f in extract_tb(error.__traceback__) if not f.filename.startswith(CORE_FOLDER)]
    frames = [frame for frame in frames if Path(frame.filename).parent.name != "pluggy"]
    if not frames:
        return what
    return f"{what}, in {frames[-1].name} ({Path(frames[-1].filename).name}:{frames[-1].lineno})"
