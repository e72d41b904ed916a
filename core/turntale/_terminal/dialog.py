"""A question being answered, a field at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from turntale import Option
from turntale._rules.matching import loose
from turntale._terminal.typed import value_of
from turntale.sessions import ALOUD, PromptInfo, Refused


@dataclass(eq=False)
class Dialog:
    """A game's prompt or one of play's own. Once every field is in, the answer goes to `send`.

    What was typed stays in `values` through a refusal, a step back, or a turn to something else.
    """

    prompt: PromptInfo
    send: Callable[[object], object]
    seat: str | None = None
    private: bool = False
    """Others at the keyboard must not see it."""
    hint: str | None = None
    """How to answer, in place of the usual words."""
    values: dict[str, object] = field(default_factory=dict)
    place: int = 0
    sent: bool = False
    skipped_unsent: bool = False
    """It was skipped, or left to the stand-in, with something filled in."""
    warned: bool = False
    """Whoever is leaving has been told that it is not sent."""
    confirming: bool = False
    """The answer is ready, and its prompt's warning has yet to be accepted."""
    _ready: object = None

    def __post_init__(self) -> None:
        prefills = {each.key: each.prefill for each in self.fields if each.prefill is not None}
        self.values = prefills | self.values

    @property
    def fields(self) -> list[PromptInfo]:
        return self.prompt.fields or [self.prompt]

    @property
    def asked(self) -> PromptInfo:
        """The field that is being asked for now."""
        if self.confirming:
            return yes_or_no(f"{self.prompt.warning} Go ahead?")
        return self.fields[self.place]

    @property
    def sealed(self) -> bool:
        return self.prompt.secret == "sealed"

    @property
    def secret(self) -> bool:
        return self.private or bool(self.prompt.secret)

    @property
    def kept(self) -> object:
        """What the field already holds, which an empty line keeps."""
        return self.values.get(self.asked.key)

    @property
    def begun(self) -> bool:
        """Something has been filled in, and is not stored."""
        filled = any(self.values.get(each.key) not in (None, each.prefill) for each in self.fields)
        return filled and not self.sent

    @property
    def skippable(self) -> bool:
        is_first = self.place == 0 and not self.confirming
        return self.asked.optional or (self.prompt.optional and is_first)

    @property
    def takes_empty_line(self) -> bool:
        return self.kept is not None or self.skippable or self.asked.kind == "confirm"

    def enter(self, typed: str) -> None:
        if self.confirming:
            self._confirm(bool(value_of(self.asked, typed)))
            return
        # Games say "or skip this", and nobody who then types "skip" means it as their prose.
        labels = [loose(option.label) for option in self.asked.options]
        if self.skippable and loose(typed) == "skip" and "skip" not in labels:
            self.skip()
        elif typed or (self.asked.kind == "confirm" and not self.skippable):
            self._fill(value_of(self.asked, typed))
        elif self.kept is not None:
            self._fill(self.kept)
        elif self.asked.optional:
            self._fill(None)
        else:
            self.skip()

    def skip(self) -> None:
        """Leave out an optional question, or once it is under way, an optional field."""
        self.confirming = False
        if self.asked.optional and (self.place or self.begun or not self.prompt.optional):
            self._fill(None)
        elif self.prompt.optional:
            self._send(None)
        else:
            message = "This cannot be skipped. /auto lets the stand-in answer."
            raise Refused(message, "invalid_value")

    def back(self) -> bool:
        """Go back a step, and say whether there was one."""
        if self.confirming:
            self.confirming = False
        elif self.place:
            self.place -= 1
        else:
            return False
        return True

    def aloud(self) -> None:
        if self.asked.kind != "narration":
            raise Refused("Only a passage of the story can be said aloud.", "invalid_value")
        self._fill(ALOUD)

    def finish(self) -> None:
        """Send the answer as it stands, or turn to the first field that it still needs."""
        self.confirming = False
        given = {each.key: self.values.get(each.key) for each in self.fields}
        if self.prompt.optional and all(value is None for value in given.values()):
            self._send(None)
            return
        for place, each in enumerate(self.fields):
            if given[each.key] is None and not each.optional:
                self.place = place
                raise Refused(f"“{each.title}” still needs an answer.", "invalid_value")
        self._send(given if self.prompt.fields else given[self.prompt.key])

    def _fill(self, value: object) -> None:
        self.values[self.asked.key] = value
        if self.place + 1 < len(self.fields):
            self.place += 1
        else:
            self.finish()

    def _confirm(self, sure: bool) -> None:
        if not sure:
            self.confirming, self.place = False, 0
            raise Refused("That was not sent. /say adds to the story instead.", "not_confirmed")
        self._send(self._ready)

    def _send(self, value: object) -> None:
        self._ready, self.confirming = value, bool(self.prompt.warning) and not self.confirming
        if self.confirming:
            return
        try:
            self.send(value)
        except Refused as refusal:
            keys = [each.key for each in self.prompt.fields]
            self.place = keys.index(refusal.field) if refusal.field in keys else 0
            if not keys:
                self.values.clear()
            raise
        self.skipped_unsent, self.sent = value is None and self.begun, True


def menu(title: str, options: Iterable[Option[str]], help: str = "") -> PromptInfo:
    return PromptInfo(key="menu", kind="choice", title=title, help=help, options=list(options))


def yes_or_no(title: str, help: str = "") -> PromptInfo:
    return PromptInfo(key="sure", kind="yes_no", title=title, help=help)


def words(title: str, help: str = "", *, key: str = "words") -> PromptInfo:
    return PromptInfo(key=key, kind="text", title=title, help=help)
