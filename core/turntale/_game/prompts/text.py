"""Prompts answered in prose."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import loose
from turntale._game.prompts.base import ALOUD, Prompt, PromptInfo, Takes, TextSink, Widget
from turntale._game.words import SAID_ALOUD, Words, checked

_QUALITIES = ["amber", "borrowed", "crooked", "distant", "hollow", "patient", "salted", "stubborn"]
_THINGS = ["bell", "bridge", "debt", "harbour", "lantern", "letter", "orchard", "promise", "storm"]
_DEEDS = ["answers", "follows", "forgets", "guards", "outlasts", "wakes"]


class Text(Prompt[Words], kw_only=True):
    """A name, a trait, a line of text. `suggestions` are offered, but any text is accepted.

    With `literal`, the rules get the text itself and can read it; it can then never be amended,
    struck or hidden. `prefill` is an earlier text for the player to start from. If what is typed
    reads the same as one of the `known` texts, the rules get that one.
    """

    max_length: int = limits.TEXT
    max_words: int | None = None
    suggestions: Sequence[str] = ()
    literal: bool = False
    prefill: str | None = None
    known: Sequence[str] = ()

    _kind: ClassVar[str] = "text"
    _widget: ClassVar[Widget] = "text"
    _takes: ClassVar[Takes] = "words"

    def _parse(self, raw: object, sink: TextSink) -> str:
        if not isinstance(raw, str) and type(raw) is not int:
            raise self._misfit(raw, "some text")
        text = checked(str(raw), self._longest(), self.max_words, self.title)
        for known, spelling in zip(self.known, sink.fill(self.known), strict=True):
            if loose(spelling) == loose(text):
                return known
        return text if self.literal else self._kept(text, sink)

    def _kept(self, text: str, sink: TextSink) -> Words:
        return sink.keep(text, self._longest(), self.max_words, False, False)

    def _value(self, stored: Any) -> Words:
        if not isinstance(stored, str):
            raise self._misfit(stored, "some text")
        return Words(stored)

    def _invent(self, random: Random) -> str:
        if self.literal and self.suggestions:  # The rules read it, so not any words will do.
            return random.choice(self.suggestions)
        return self._cut(f"{random.choice(_QUALITIES)} {random.choice(_THINGS)}")

    def _longest(self) -> int:
        return min(self.max_length, limits.LONG_TEXT)

    def _cut(self, text: str) -> str:
        return " ".join(text.split()[: self.max_words])[: self.max_length]

    def _hint(self) -> str:
        if self.max_words:
            return "one word" if self.max_words == 1 else f"up to {self.max_words} words"
        return "your own words"

    def _example(self) -> str:
        return "TEXT"

    def _describe(self, info: PromptInfo) -> None:
        info.max, info.max_words = self._longest(), self.max_words
        info.suggestions, info.prefill = list(self.suggestions), self.prefill
        info.schema = {"type": "string", "minLength": 1, "maxLength": info.max}


class Narration(Text, kw_only=True):
    """A passage of the story. It may also be said `aloud`, unless that is turned off.

    It enters the story by itself, unless an event of the same move quotes it in its sentence.
    A `proposal` enters only where a sentence quotes it, since the table may yet turn it down.
    A private one enters where it is revealed, under its writer's name if it is `signed`.
    """

    proposal: bool = False
    signed: bool = True
    aloud: bool = True

    _kind: ClassVar[str] = "narration"
    _takes: ClassVar[Takes] = "narration"

    def _parse(self, raw: object, sink: TextSink) -> str:
        if raw != ALOUD:
            return super()._parse(raw, sink)
        if not self.aloud:
            raise Refused(f"“{self.title}” has to be written, and not said aloud.", "invalid_value")
        if not self.literal:  # A text stands for it too, so that it can be jotted down later.
            self._kept(SAID_ALOUD, sink)
        return SAID_ALOUD

    def _kept(self, text: str, sink: TextSink) -> Words:
        return sink.keep(text, self._longest(), self.max_words, not self.proposal, self.signed)

    def _invent(self, random: Random) -> str:
        subject, target = super()._invent(random), random.choice(_THINGS)
        return self._cut(f"The {subject} {random.choice(_DEEDS)} the {target}.")

    def _hint(self) -> str:
        return super()._hint() if self.max_words else "a passage of the story"

    def _describe(self, info: PromptInfo) -> None:
        super()._describe(info)
        info.written_only = not self.aloud
