"""A question being answered, a field at a time: prose first, and then what it draws on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from turntale import Choice, Option, Several, Text, YesNo
from turntale._client.basics import loose
from turntale._client.prompts import checked, described, spelt
from turntale._client.writing import Mentions, forced_answer, mentions, writing_order
from turntale._terminal.typed import is_sentence, is_short_answer, value_of
from turntale.sessions import ALOUD, PromptInfo, Refused

STALE = "log_moved"
"""The code of a refusal because what the answer was about has changed."""

_MENUS = ("choice", "several")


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
    is_meant: bool = False
    """It was asked for in a way that needs no confirming."""
    asks_all: bool = False
    """Optional menus are asked even after prose."""
    as_declared: bool = False
    """The player began with the form's first menu, so every field is asked, as declared."""
    inferred: set[str] = field(default_factory=set)
    """The keys of the fields that were filled in without asking."""
    early_prose: str = ""
    """What was written at a menu that has no narration. It is for the question that follows."""
    seen: int | None = None
    """The move that was on the screen when the answer to a game's prompt was begun."""
    _ready: object = None

    def __post_init__(self) -> None:
        prefills = {each.key: each.prefill for each in self.fields if each.prefill is not None}
        self.values = prefills | self.values
        while self.place + 1 < len(self.fields) and self._fills_itself(self.asked):
            self.place += 1

    @property
    def fields(self) -> list[PromptInfo]:
        declared = self.prompt.fields
        return (declared if self.as_declared else writing_order(declared)) or [self.prompt]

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
    def prose(self) -> str:
        told = (self.values.get(each.key) for each in self.fields if each.takes == "narration")
        return self.early_prose or " ".join(text for text in told if isinstance(text, str))

    def mentioned(self, menu: PromptInfo) -> Mentions:
        return mentions(self.prose, [option.label for option in menu.options])

    @property
    def kept(self) -> object:
        """What an empty line gives: what the field holds, or else what the prose suggests."""
        asked = self.asked
        if (held := self.values.get(asked.key)) is not None or asked.optional:
            return held
        likeliest = self.mentioned(asked).ranked[:1] if asked.widget == "choice" else []
        return next((asked.options[place].id for place in likeliest), None)

    @property
    def extras(self) -> list[PromptInfo]:
        """The optional menus that will not be asked if this form is given its prose."""
        has_prose = any(each.takes == "narration" for each in self.fields[: self.place + 1])
        later = self.fields[self.place + 1 :] if has_prose and not self.asks_all else []
        return [each for each in later if each.optional and each.widget in _MENUS]

    @property
    def begun(self) -> bool:
        """Something has been filled in, and is not stored."""
        own = (each for each in self.fields if each.key not in self.inferred)
        filled = any(self.values.get(each.key) not in (None, each.prefill) for each in own)
        return (filled or bool(self.early_prose)) and not self.sent

    @property
    def skippable(self) -> bool:
        is_first = self.place == 0 and not self.confirming
        return self.asked.optional or (self.prompt.optional and is_first)

    @property
    def takes_empty_line(self) -> bool:
        return self.kept is not None or self.skippable or self.asked.widget == "button"

    def enter(self, typed: str) -> None:
        if self._is_for_first_menu(typed):
            self.as_declared = self.asks_all = True
        # Games say "or skip this", and nobody who then types "skip" means it as their prose.
        labels = [loose(option.label) for option in self.asked.options]
        if self.confirming:
            self._confirm(bool(value_of(self.asked, typed)))
        elif self.skippable and loose(typed) == "skip" and "skip" not in labels:
            self.skip()
        elif self._is_prose_at_a_menu(typed):
            self._take_prose(typed)
        elif typed or (self.asked.widget == "button" and not self.skippable):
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

    def clear(self) -> None:
        self.values, self.place, self.confirming, self.early_prose = {}, 0, False, ""
        self.inferred = set()

    def start_from(self, old: "Dialog") -> None:
        """Take what was typed at an earlier form of the question, if it still reads the same."""
        offered = {each.key: each.options for each in old.fields}
        for each in self.fields:
            if (value := old.values.get(each.key)) is None:
                continue
            if spelt(offered[each.key], value) == spelt(each.options, value):
                self.values[each.key] = value

    def aloud(self, note: str = "") -> None:
        if self.asked.takes != "narration":
            raise Refused("Only a passage of the story can be said aloud.", "invalid_value")
        if self.asked.written_only:
            raise Refused("This has to be written, and not said aloud.", "invalid_value")
        self._fill(checked(note) if note else ALOUD)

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

    def _is_for_first_menu(self, typed: str) -> bool:
        """Say whether what is typed in place of prose answers the field that is declared first."""
        first = next(iter(self.prompt.fields), self.asked)
        if self.place or self.begun or first.is_written or first is self.asked:
            return False
        return is_short_answer(first, typed)

    def _is_prose_at_a_menu(self, typed: str) -> bool:
        is_menu = self.asked.widget in _MENUS and self.asked.takes != "yes_or_no"
        return is_menu and bool(self.prompt.seat) and is_sentence(self.asked, typed)

    def _take_prose(self, typed: str) -> None:
        """Take a sentence that was typed at a menu as the narration."""
        if told := next((each for each in self.fields if each.takes == "narration"), None):
            before = self.values.get(told.key)
            text = f"{before} {typed}" if isinstance(before, str) else typed
            self.values[told.key] = value_of(told, text)
        elif self.prompt.id and not self.prompt.fields and not self.secret:
            self.early_prose = checked(f"{self.early_prose} {typed}")
        else:
            value_of(self.asked, typed)  # It refuses.
        self._go_on_from(self.place)

    def _fill(self, value: object) -> None:
        self.values[self.asked.key] = value
        self.inferred.discard(self.asked.key)
        self._go_on_from(self.place + 1)

    def _go_on_from(self, start: int) -> None:
        is_told = any(
            self.values.get(each.key) for each in self.fields if each.takes == "narration"
        )
        extras = self.extras if is_told else []
        for place, each in list(enumerate(self.fields))[start:]:
            is_left_out = each in extras and self.values.get(each.key) is None
            if not self._fills_itself(each) and not is_left_out:
                self.place = place
                return
        self.finish()

    def _fills_itself(self, asked: PromptInfo) -> bool:
        """Fill in a field that has only one answer, or whose answer the prose has given."""
        if asked.key in self.inferred:
            self.inferred.remove(asked.key)
            self.values.pop(asked.key, None)
        if asked.key in self.values:
            return False
        value = forced_answer(asked) if self.prompt.seat and not self.as_declared else None
        if value is None and asked.by_mention and not self.asks_all:
            named = [asked.options[place].id for place in self.mentioned(asked).named]
            if asked.widget == "several":
                is_enough = named and (asked.min or 0) <= len(named) <= (asked.max or 0)
                value = named if is_enough else None
            elif len(named) == 1:
                value = named[0]
        if value is not None:
            self.values[asked.key] = value
            self.inferred.add(asked.key)
        return value is not None

    def _confirm(self, sure: bool) -> None:
        if not sure:
            self.confirming, self.place = False, 0
            raise Refused("That was not sent. /say adds to the story instead.", "not_confirmed")
        self._send(self._ready)

    def _send(self, value: object) -> None:
        is_sure = self.confirming or self.is_meant or not self.prompt.warning
        self._ready, self.confirming, self.is_meant = value, not is_sure, False
        if self.confirming:
            return
        try:
            self.send(value)
        except Refused as refusal:
            keys = [each.key for each in self.fields]
            self.place = keys.index(refusal.field) if refusal.field in keys else 0
            if refusal.code == STALE:
                self.seen = None
            elif not self.prompt.fields and refusal.code != "stale_prompt":
                self.values.clear()
            raise
        self.skipped_unsent, self.sent = value is None and self.begun, True


def menu(title: str, options: Iterable[Option[str]], help: str = "") -> PromptInfo:
    # The options are added afterwards, since a `Choice` would refuse two that share an id.
    return replace(described(Choice[str]("menu", title, (), help=help)), options=list(options))


def any_of(title: str, options: Iterable[Option[str]]) -> PromptInfo:
    return described(Several("menu", title, options).optional())


def yes_or_no(title: str, help: str = "") -> PromptInfo:
    return described(YesNo("sure", title, help=help))


def words(title: str, help: str = "", *, key: str = "words") -> PromptInfo:
    return described(Text(key, title, help=help))
