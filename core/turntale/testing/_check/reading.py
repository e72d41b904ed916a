"""Finding what rules read that they may not: the clock, a file, or the inside of `Words`.

None of these raises, and each can go unseen for a whole test. So a finished game is played again,
with calls into C watched and with handles that report being looked into.
"""

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

import msgspec

from turntale._basics import limits
from turntale._basics.errors import TurntaleError
from turntale._engine.records import Move
from turntale._engine.rulebook import Rules
from turntale._game.blame import CORE_FOLDER, guarded, is_pythons_own, place_in_code
from turntale._game.models import Event
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.text import Text
from turntale._game.words import HANDLE
from turntale.testing._check.findings import Kind
from turntale.testing._check.world import World

_CLOCK = "Replay would read another time. For a time limit, use `table.within`."
_FILE = "Another machine, or an edit, would change the game. Declare it as a `File`."
_OUTSIDE = {
    **dict.fromkeys(("time.time", "time.time_ns", "time.monotonic", "time.perf_counter"), _CLOCK),
    **dict.fromkeys(("time.localtime", "time.gmtime", "time.strftime", "time.ctime"), _CLOCK),
    **dict.fromkeys(("datetime.now", "datetime.utcnow", "datetime.today", "date.today"), _CLOCK),
    **dict.fromkeys(("io.open", "_io.open", "posix.open", "nt.open"), _FILE),
}
_HARMLESS_CALLERS = ("importlib", "logging", "structlog", "warnings", "linecache")
_LOOKS_INSIDE = (
    "__len__", "__getitem__", "__iter__", "__contains__", "startswith", "endswith", "count", "find",
    "index", "split", "splitlines", "partition", "replace", "lower", "upper", "title", "capitalize",
    "casefold", "isdigit", "isupper", "islower", "removeprefix", "removesuffix",
)  # fmt: skip
_AS_WRITTEN = {
    "__len__": "len",
    "__getitem__": "a slice",
    "__iter__": "a loop",
    "__contains__": "in",
}
_VIEWS_EVERY = 7


class Misreading(NamedTuple):
    kind: Kind
    cause: str
    move: int


def misreadings(rules: Rules, moves: Sequence[Move], pat: Callable[[], None]) -> list[Misreading]:
    world, before = _WatchedWorld(rules, moves[0]), sys.getprofile()
    sys.setprofile(world.note_call)
    try:
        with suppress(TurntaleError):  # The trials report whatever fails.
            for move in moves:
                pat()
                world.make(move)
                guarded(rules.book.game.id, world.look, move is moves[-1])
    finally:
        sys.setprofile(before)
    return list(world.found.values())


class _WatchedWorld(World):
    def __init__(self, rules: Rules, first: Move) -> None:
        super().__init__(rules, first)
        self.found: dict[str, Misreading] = {}
        self._handle = _watched_handle(self._note_inspection)

    def look(self, is_last: bool) -> None:
        prompts = [question.prompt for question in self.questions]
        if is_last or self._move % _VIEWS_EVERY == 1:
            for seat in (None, *self.state.seats):
                self.view(seat)
                offers = (self.offer(each, seat or "") for each in self.rules.book.game.actions)
                prompts += filter(None, offers)
        for text in _texts_in(prompts):
            if text.max_length > limits.LONG_TEXT:
                cause = f"The prompt {text.key!r} has max_length={text.max_length:,}, but no text"
                most = f"{limits.LONG_TEXT:,} characters"
                self._note("prompt", f"{cause} can have more than {most}.")

    def note_call(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":
            name = called.__qualname__
            name = name if "." in name else f"{called.__module__}.{name}"
            if name in _OUTSIDE and not _is_collecting(frame) and (where := _in_game(frame)):
                what = "a file" if _OUTSIDE[name] is _FILE else "the clock"
                self._note("nondeterminism", f"The rules read {what}, {where}. {_OUTSIDE[name]}")

    def _note_inspection(self, how: str, frame: FrameType) -> None:
        if where := _in_game(frame):
            cause = (
                f"The rules look into `Words` with {_AS_WRITTEN.get(how, how)}, {where}. They hold "
                "only a handle to the text. Put limits on the prompt, or ask with literal=True."
            )
            self._note("words", cause)

    def _note(self, kind: Kind, cause: str) -> None:
        self.found.setdefault(cause, Misreading(kind, cause, self._move))

    def _answer_to(self, prompt: Prompt[Any], move: Move) -> object:
        return self._watched(move.value)

    def _load(self, name: str, version: int, data: bytes) -> Event[Any]:
        event: Event[Any] = self._watched(super()._load(name, version, data))
        return event

    def _watched(self, value: Any) -> Any:
        """Return a copy of a value in which each handle is a watched one."""
        if type(value) is str:
            return self._handle(value) if HANDLE.fullmatch(value) and "@" not in value else value
        if isinstance(value, msgspec.Struct):
            fields = msgspec.structs.asdict(value)
            return msgspec.structs.replace(value, **self._watched(fields))
        if type(value) is dict:
            return {key: self._watched(each) for key, each in value.items()}
        return type(value)(map(self._watched, value)) if type(value) in (list, tuple) else value


def _is_collecting(frame: FrameType) -> bool:
    """Hypothesis times the garbage collector, which can run in the middle of any script."""
    return any(getattr(each, "__code__", None) is frame.f_code for each in gc.callbacks)


def _watched_handle(report: Callable[[str, FrameType], None]) -> type[str]:
    def reporting(name: str) -> Callable[..., object]:
        def method(self: str, *args: Any, **keywords: Any) -> object:
            report(name, sys._getframe(1))
            return getattr(str, name)(self, *args, **keywords)

        return method

    methods = {name: reporting(name) for name in _LOOKS_INSIDE}
    return type("Words", (str,), {**methods, "__bool__": lambda self: True})


def _in_game(frame: FrameType | None) -> str:
    """Say where a game's own code made a call, unless Turntale or a logger made it."""
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] not in _HARMLESS_CALLERS:
        file = frame.f_code.co_filename
        if file.startswith(CORE_FOLDER):
            break
        if not is_pythons_own(file):
            return f"in {place_in_code(frame.f_code.co_name, file, frame.f_lineno)}"
        frame = frame.f_back
    return ""


def _texts_in(prompts: Sequence[Prompt[Any]]) -> Iterator[Text]:
    for prompt in prompts:
        yield from (each for each in getattr(prompt, "fields", [prompt]) if isinstance(each, Text))
