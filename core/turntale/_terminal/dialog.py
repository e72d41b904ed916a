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
    warned: bool = False
    """Whoever is leaving has been told that it is not sent."""

    @property
    def fields(self) -> list[PromptInfo]:
        return self.prompt.fields or [self.prompt]

    @property
    def asked(self) -> PromptInfo:
        """The field that is being asked for now."""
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
        """Some of a form is filled in, and not yet stored."""
        filled = any(value is not None for value in self.values.values())
        return filled and bool(self.prompt.fields) and not self.sent

    @property
    def skippable(self) -> bool:
        return self.asked.optional or (self.prompt.optional and self.place == 0)

    @property
    def takes_empty_line(self) -> bool:
        return self.kept is not None or self.skippable or self.asked.kind == "confirm"

    def enter(self, typed: str) -> None:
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
        if self.asked.optional and (self.place or self.begun or not self.prompt.optional):
            self._fill(None)
        elif self.prompt.optional:
            self._send(None)
        else:
            message = "This cannot be skipped. /auto lets the stand-in answer."
            raise Refused(message, "invalid_value")

    def aloud(self) -> None:
        if self.asked.kind != "narration":
            raise Refused("Only a passage of the story can be said aloud.", "invalid_value")
        self._fill(ALOUD)

    def finish(self) -> None:
        """Send the answer as it stands, or turn to the first field that it still needs."""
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

    def _send(self, value: object) -> None:
        try:
            self.send(value)
        except Refused as refusal:
            keys = [each.key for each in self.prompt.fields]
            self.place = keys.index(refusal.field) if refusal.field in keys else 0
            if not keys:
                self.values.clear()
            raise
        self.sent = True


def menu(title: str, options: Iterable[Option[str]], help: str = "") -> PromptInfo:
    return PromptInfo(key="menu", kind="choice", title=title, help=help, options=list(options))


def yes_or_no(title: str, help: str = "") -> PromptInfo:
    return PromptInfo(key="sure", kind="yes_no", title=title, help=help)


def words(title: str, help: str = "", *, key: str = "words") -> PromptInfo:
    return PromptInfo(key=key, kind="text", title=title, help=help)
