"""Prompts answered in numbers."""

import re
from random import Random
from typing import Any, ClassVar

from turntale._basics.matching import bounded, normalised
from turntale._game.prompts.base import Prompt, PromptInfo, Takes, TextSink, Widget

_WHOLE = re.compile(r"\s*[+-]?\d{1,18}\s*")


def whole(raw: object) -> object:
    """Read digits, or a float with no fraction, as an int. Anything else stays as it is."""
    if isinstance(raw, str) and _WHOLE.fullmatch(digits := normalised(bounded(raw))):
        return int(digits)
    return int(raw) if isinstance(raw, float) and raw.is_integer() else raw


class Number(Prompt[int]):
    """A whole number from `min` to `max`."""

    min: int
    max: int

    _kind: ClassVar[str] = "number"
    _widget: ClassVar[Widget] = "text"
    _takes: ClassVar[Takes] = "number"

    def _parse(self, raw: object, sink: TextSink) -> int:
        return self._value(whole(raw))

    def _value(self, stored: Any) -> int:
        if type(stored) is not int or not self.min <= stored <= self.max:
            raise self._misfit(stored, f"a whole number from {self.min} to {self.max}")
        return stored

    def _invent(self, random: Random) -> int:
        return random.randint(self.min, self.max)

    def _possible(self) -> bool:
        return self.min <= self.max

    def _hint(self) -> str:
        return f"a number from {self.min} to {self.max}"

    def _example(self) -> str:
        return str(self.min)

    def _describe(self, info: PromptInfo) -> None:
        info.min, info.max = self.min, self.max
        info.schema = {"type": "integer", "minimum": self.min, "maximum": self.max}


class Dice(Prompt[list[int]]):
    """The faces of real dice. The table asks this in place of a roll when dice are manual."""

    count: int
    sides: int
    fate: bool = False
    """Each is typed as -, 0 or +, and stored as 1, 2 or 3."""

    _kind: ClassVar[str] = "dice"
    _widget: ClassVar[Widget] = "text"
    _takes: ClassVar[Takes] = "faces"

    def _parse(self, raw: object, sink: TextSink) -> list[int]:
        if self.fate and not isinstance(raw, list):
            signs = re.sub(r"(?<=[-+])1|[\s,;]", "", normalised(bounded(str(raw))))
            return self._value(["-0+".find(sign) + 1 for sign in signs])
        is_typed = isinstance(raw, str | int)
        faces = re.findall(r"[^\s,;\[\]]+", normalised(bounded(str(raw)))) if is_typed else raw
        if is_typed and self.sides < 10 and isinstance(faces, list) and len(faces) < self.count:
            faces = list("".join(faces))  # As in 65321.
        read = [whole(face) for face in faces] if isinstance(faces, list) else raw
        is_prose = is_typed and isinstance(read, list) and not any(type(n) is int for n in read)
        return self._value(raw if is_prose else read)

    def _value(self, stored: Any) -> list[int]:
        if not (
            isinstance(stored, list)
            and len(stored) == self.count
            and all(type(face) is int and 1 <= face <= self.sides for face in stored)
        ):
            raise self._misfit(stored, self._hint())
        return list(stored)

    def _invent(self, random: Random) -> list[int]:
        return [random.randint(1, self.sides) for _ in range(self.count)]

    def _hint(self) -> str:
        spaced = ", spaced apart" * (self.sides > 9)
        faces = "one face" if self.count == 1 else f"{self.count} faces{spaced}, each"
        return f"{faces} -, 0 or +" if self.fate else f"{faces} from 1 to {self.sides}"

    def _example(self) -> str:
        return " ".join(("0" if self.fate else "1") * self.count)

    def _describe(self, info: PromptInfo) -> None:
        info.min, info.max = 1, self.sides
        info.fate = self.fate
        info.schema = {
            "type": "array",
            "items": {"type": "integer", "minimum": 1, "maximum": self.sides},
            "minItems": self.count,
            "maxItems": self.count,
        }
