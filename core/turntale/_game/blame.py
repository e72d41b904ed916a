"""Calling into a game's code, and turning its exception into a fault that is safe to show."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from threading import get_ident
from traceback import extract_tb
from typing import Any, TypeVar, TypeVarTuple

from turntale._basics.errors import Fault, Misuse, TurntaleError

T = TypeVar("T")
Args = TypeVarTuple("Args")

CORE_FOLDER = str(Path(__file__).parents[1])

_STANDARD_LIBRARY = str(Path(os.__file__).parent)

game_calls: dict[int, object] = {}
"""A mark of the call into a game that each thread is making, by which a server times the call."""


class Runaway(BaseException):
    """A move passed a limit. Not an `Exception`, so that a script cannot swallow it."""


def call_game(call: Callable[[*Args], T], /, *args: *Args) -> T:
    """Make a call that `game_calls` shows. A call within another counts as part of that."""
    if (thread := get_ident()) in game_calls:
        return call(*args)
    game_calls[thread] = object()
    try:
        return call(*args)
    finally:
        del game_calls[thread]


def note_progress() -> None:
    """Have the call in hand timed afresh, as one that folds a long log is at each page."""
    if (thread := get_ident()) in game_calls:
        game_calls[thread] = object()


def guarded(game: str, call: Callable[[*Args], T], /, *args: *Args) -> T:
    """Call into a game's code. Refusals pass; anything else that it raises becomes a `Fault`."""
    try:
        return call_game(call, *args)
    except TurntaleError:
        raise
    except Runaway as limit:
        message = f"The rules of {game} ran past the limit of {limit} in one move without asking."
        raise Fault(message, "runaway") from limit
    except (Exception, SystemExit) as error:
        raise Fault(f"The rules of {game} failed: {describe(error)}.", "rules_failed") from error


def is_pythons_own(file: str) -> bool:
    return file.startswith((_STANDARD_LIBRARY, "<frozen")) and "site-packages" not in file


def place_in_code(function: str, file: str | Path, line: int | str | None) -> str:
    return f"{function} ({Path(file).name}:{line})"


def defined_at(code: Any) -> str:
    """Say where a game's function or class is, as a phrase to follow what is wrong with it."""
    try:
        file, (_, line) = inspect.getfile(inspect.unwrap(code)), inspect.getsourcelines(code)
    except (OSError, TypeError):  # It has no source, or is some other kind of callable.
        return ""
    return f", in {place_in_code(code.__name__, file, line)}"


def root_cause(error: BaseException) -> BaseException:
    return root_cause(error.__cause__) if error.__cause__ else error


def what_it_said(error: BaseException | None) -> str:
    """Return what `describe` left out of a failure, to add for someone who may see every secret."""
    cause = error and root_cause(error)
    if isinstance(cause, Misuse):
        return "".join(f" {note}" for note in getattr(cause, "__notes__", ()))
    is_games = cause and not type(cause).__module__.startswith("turntale.")
    return f" It said: {cause}" if is_games and str(cause) else ""


def describe(error: BaseException) -> str:
    """Say what was raised and where. Its own message may quote a secret, so that is left out."""
    what = str(error) if isinstance(error, Misuse) else type(error).__name__
    frames = [f for f in extract_tb(error.__traceback__) if not f.filename.startswith(CORE_FOLDER)]
    frames = [frame for frame in frames if Path(frame.filename).parent.name != "pluggy"]
    frames = [frame for frame in frames if not is_pythons_own(frame.filename)] or frames
    if not frames:
        return what
    return f"{what}, in {place_in_code(frames[-1].name, frames[-1].filename, frames[-1].lineno)}"
