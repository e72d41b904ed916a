"""The prompt for a move on a board."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, ClassVar

from turntale._basics.errors import Refused, some
from turntale._basics.matching import bounded, normalised
from turntale._game.prompts.base import Prompt, PromptInfo, Step, TextSink, Widget

_SQUARE = r"([a-z])\s*(\d{1,2})"
_TYPED = re.compile(rf"\s*{_SQUARE}\s*(?:to|->|[-→>,x:])?\s*{_SQUARE}\s*")


class GridMove(Prompt[Step]):
    """One of the legal `moves`, typed as two squares: `c4 c6`.

    `why_not(start, end)` explains an illegal move in a clause, such as "there is no piece on c4".
    """

    moves: Sequence[Step]
    why_not: Callable[[str, str], str] | None = None

    _kind: ClassVar[str] = "grid_move"
    _widget: ClassVar[Widget] = "board"

    def _parse(self, raw: object, sink: TextSink) -> str:
        typed = (
            _TYPED.fullmatch(" ".join(normalised(bounded(raw)).lower().split()))
            if isinstance(raw, str)
            else None
        )
        if not typed:
            example = f", such as '{self._example()}'" if self.moves else ""
            raise self._misfit(raw, f"two squares{example}")
        return _spelt(self._value("{}{} {}{}".format(*typed.groups())))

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
        return f"two squares, such as {self._example()}" if self.moves else "two squares"

    def _example(self) -> str:
        return _spelt(self.moves[0]) if self.moves else ""

    def _describe(self, info: PromptInfo) -> None:
        info.moves = list(self.moves)
        info.schema = {"type": "string", "enum": [_spelt(step) for step in self.moves]}


def _spelt(step: Step) -> str:
    return f"{step.start} {step.end}"
