"""The prompt for a move on a board."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from turntale._basics.errors import Refused, some
from turntale._basics.matching import bounded, find, normalised
from turntale._game.prompts.base import Prompt, PromptInfo, Step, TextSink, Widget

_SQUARE = r"([a-z])\s*(\d{1,2})"
_TYPED = re.compile(rf"\s*{_SQUARE}\s*(?:to|->|[-→>,x:])?\s*{_SQUARE}\s*")
_BY_NAME = re.compile(rf"(\D.{{0,200}}?)(?: to| x| ?->| ?[-→>,])? {_SQUARE}")


class GridMove(Prompt[Step]):
    """One of the legal `moves`, typed as two squares: `c4 c6`.

    `why_not(start, end)` explains an illegal move in a clause, such as "there is no piece on c4".
    `names` says what stands on each square, so that a move can also be typed as `Ilse c6`.
    """

    moves: Sequence[Step]
    why_not: Callable[[str, str], str] | None = None
    names: Mapping[str, str] = {}

    _kind: ClassVar[str] = "grid_move"
    _widget: ClassVar[Widget] = "board"

    def _parse(self, raw: object, sink: TextSink) -> str:
        typed = " ".join(normalised(bounded(raw)).lower().split()) if isinstance(raw, str) else ""
        if squares := _TYPED.fullmatch(typed):
            return _spelt(self._value("{}{} {}{}".format(*squares.groups())))
        if named := _BY_NAME.fullmatch(typed):
            end = named[2] + named[3]
            if start := self._square_of(named[1], end, sink):
                return _spelt(self._value(f"{start} {end}"))
        example = f", such as '{self._example()}'" if self.moves else ""
        raise self._misfit(raw, f"two squares{example}{self._or_by_name()}")

    def _square_of(self, piece: str, end: str, sink: TextSink) -> str | None:
        """Find a piece by its name. Of several that fit, take the only one that reaches `end`."""
        filled = zip(self.names, sink.fill([*self.names.values()]), strict=True)
        try:
            return find(piece, {square: [name] for square, name in filled}, partly=True)
        except Refused as refusal:
            able = {s.start for s in self.moves if s.end == end and s.start in refusal.candidates}
            if len(able) != 1:
                raise
            return able.pop()

    def _or_by_name(self) -> str:
        return ", or a piece's name and a square" if self.names else ""

    def _value(self, stored: Any) -> Step:
        start, _, end = str(stored).partition(" ")
        for step in self.moves:
            if step.start == start and step.end == end:
                return step
        reason = f": {self.why_not(start, end)}" if self.why_not else ""
        ends = [step.end for step in self.moves if step.start == start]
        starts = dict.fromkeys(step.start for step in self.moves)
        legal = f"From {start} you can reach {some(ends)}" if ends else f"Move from {some(starts)}"
        raise Refused(f"{start} to {end} is not a legal move{reason}. {legal}.", "illegal_move")

    def _invent(self, random: Random) -> str:
        return _spelt(random.choice(self.moves))

    def _possible(self) -> bool:
        return bool(self.moves)

    def _hint(self) -> str:
        example = f", such as {self._example()}" if self.moves else ""
        return f"two squares{example}{self._or_by_name()}"

    def _example(self) -> str:
        return _spelt(self.moves[0]) if self.moves else ""

    def _describe(self, info: PromptInfo) -> None:
        info.moves = list(self.moves)
        info.schema = {"type": "string", "enum": [_spelt(step) for step in self.moves]}


def _spelt(step: Step) -> str:
    return f"{step.start} {step.end}"
