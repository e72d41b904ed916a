"""Several answers of one kind, typed as one text."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, ClassVar, TypeVar

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import bounded
from turntale._game.prompts.base import Prompt, PromptInfo, Takes, TextSink, Widget
from turntale._game.prompts.form import Form

T = TypeVar("T")

_MOST = 60


class Parts(Prompt[list[T]]):
    """A text such as `Cool 2, Hard -1`. `split` cuts it into answers to the form `each`.

    A program may send a list of those instead. It can take the place of a released prompt that was
    the form's first field.
    """

    each: Form[T]
    split: Callable[[str], Iterable[Mapping[str, object]]]

    _kind: ClassVar[str] = "parts"
    _widget: ClassVar[Widget] = "text"
    _takes: ClassVar[Takes] = "words"

    def _parse(self, raw: object, sink: TextSink) -> list[dict[str, Any]]:
        if not isinstance(raw, str | list) and type(raw) is not int:
            raise self._misfit(raw, "some text")
        parts = raw if isinstance(raw, list) else list(self.split(bounded(str(raw))))
        if len(parts) > _MOST:
            raise Refused(f"“{self.title}” takes {_MOST} parts at most.", "too_long")
        return [self.each._read(part, sink) for part in parts or [{}]]

    def _value(self, stored: Any) -> list[T]:
        parts = stored if isinstance(stored, list) else [{self.each.fields[0].key: stored}]
        return [self.each._load(part) for part in parts]

    def _invent(self, random: Random) -> object:
        return self.each.fields[0]._invent(random)

    def _hint(self) -> str:
        return "your own words"

    def _example(self) -> str:
        return "TEXT"

    def _describe(self, info: PromptInfo) -> None:
        info.max, info.schema = limits.TEXT, {"type": "string", "maxLength": limits.TEXT}
