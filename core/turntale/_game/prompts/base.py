"""What every prompt has in common.

An answer takes three shapes: *raw*, as a person or a program gave it; *stored*, the canonical JSON
in the log; and the typed value that the script receives. `_read` makes the second from the first,
and `_load` the third from the second, so that replay never parses.
"""

import copy
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeAlias, TypeVar, cast

from msgspec import UNSET, Struct

from turntale._basics.errors import Refused, brief
from turntale._basics.pictures import MaybePicture, Picture, Pin
from turntale._game.words import Words

ALOUD = {"aloud": True}
"""The raw answer that stands for narration that was spoken."""

T_co = TypeVar("T_co", covariant=True)
Id_co = TypeVar("Id_co", bound=str, covariant=True)

Widget: TypeAlias = Literal[
    "", "text", "choice", "several", "button", "board", "picture", "sketch", "form"
]
"""How a prompt is put to a player, and so what raw answer a front end sends.

`text` sends what was typed; `choice`, the id of one of the `options`; `several`, a list of those
ids; `button`, "yes" or True; `board`, the two squares of one of the `moves`; `picture`, a `text`
and a `picture`; `sketch`, a `text` with `strokes` and `pins`; and `form`, an answer for each of the
`fields`. A prompt that is hidden from the viewer has no widget.
"""

Takes: TypeAlias = Literal["", "words", "narration", "number", "faces", "yes_or_no"]
"""What a widget is for, if it is something that front ends have a better control for.

Text may be a player's own `words`, their `narration`, a whole `number` from `min` to `max`, or the
`faces` of dice. A choice that has no options may be a `yes_or_no`.
"""


class Option(Struct, Generic[Id_co], frozen=True):
    """One thing to choose. The script gets `id`; `help` says what choosing it earns.

    In a long list, options of the same `group` are shown together under that heading.
    """

    id: Id_co
    label: str
    help: str = ""
    group: str = ""
    picture: MaybePicture = UNSET


class TimelineRow(Struct, frozen=True, omit_defaults=True):
    """An entry of a timeline, or with the id of an `option`, a place for a new one."""

    depth: int
    text: str
    option: str = ""


class Step(Struct, frozen=True):
    """A move from one square to another. `note` says what it does, before it is chosen."""

    start: str
    end: str
    note: str = ""


class PromptInfo(Struct, kw_only=True, omit_defaults=True):
    """A prompt as front ends see it. Of a private prompt, others get `id`, `key` and `seat`."""

    id: str = ""
    key: str
    seat: str = ""
    kind: str = ""
    title: str = ""
    help: str = ""
    schema: dict[str, Any] = {}
    aside: bool = False
    """The seat may answer, but the table is not waiting for it."""
    secret: str = ""
    """`sealed` or `private` when others do not see the answer."""
    unseen: bool = False
    """It is private, and others do not even know that it is asked."""
    optional: bool = False
    min: int | None = None
    max: int | None = None
    max_words: int | None = None
    written_only: bool = False
    """It is narration that cannot be said aloud."""
    suggestions: list[str] = []
    options: list[Option[str]] = []
    moves: list[Step] = []
    rows: list[TimelineRow] = []
    """The timeline in which its options are places."""
    map: str = ""
    """The title of the map that its sketch is for, if there are several."""
    picture: Picture | None = None
    fields: list["PromptInfo"] = []
    warning: str = ""
    """What answering brings about, for the player to confirm."""
    meanwhile: str = ""
    """An invitation to play freely, which comes before the prompt itself."""
    facts: list[tuple[str, str]] = []
    by_mention: bool = False
    """An option that the player's prose names is chosen without asking."""
    left_out: int = 0
    """In a brief status, how many options or moves it has that are not listed."""
    prefill: Any = None
    """An answer to start from, such as one that was undone or turned down. A form's fields have
    their own."""
    prefill_id: str = ""
    """The id of the text in `prefill`, if it is one."""
    first_id: str = ""
    """The id that it opened with, if an action or an undo has since given it another."""
    fate: bool = False
    """Its dice are typed as -, 0 or +."""
    action: int = 0
    """The move that began the action that asks it, if the turn does not."""
    by_id: bool = False
    """Its seat's time ran out earlier, so an answer has to name it, to be known not to be late."""
    time_limit: int = 0
    """The seconds that it was given, if it has a limit."""
    due: int = 0
    """When that runs out, in seconds since 1970. It is left out while the table is paused."""
    widget: Widget = ""
    takes: Takes = ""
    hint: str = ""
    """What answers it, in words that can follow "Type": "a number from 1 to 5"."""
    example: str = ""
    """An answer that fits, as it would be typed. TEXT stands for a player's own words."""

    @property
    def is_written(self) -> bool:
        """Whether it is answered in a player's own words."""
        return self.takes in ("words", "narration")

    @property
    def can_be_spoken(self) -> bool:
        return self.takes == "narration" and not self.written_only

    @property
    def is_short(self) -> bool:
        """Whether it is answered in a few words, as neither narration nor a form is."""
        return self.takes != "narration" and self.widget != "form"


class TextSink(Protocol):
    """Stores the texts of one answer, and fills in labels as the answering seat sees them."""

    def keep(
        self, text: str, max_length: int, max_words: int | None, narration: bool, signed: bool
    ) -> Words: ...

    def attach(self, text: Words, data: bytes | None, pins: Sequence[Pin] | None) -> bool:
        """Keep a picture with its description, if there is one. A sketch has `pins`."""

    def fill(self, labels: Sequence[str]) -> list[str]: ...


class Verbatim:
    """A `TextSink` for reading a game's options: it leaves each text as it is, and stores none."""

    def keep(self, text: str, *how: object) -> Words:
        return Words(text)

    def attach(self, text: Words, data: bytes | None, pins: Sequence[Pin] | None) -> bool:
        return data is not None

    def fill(self, labels: Sequence[str]) -> list[str]:
        return list(labels)


class _Named(Struct):
    key: str
    title: str


class Prompt(_Named, Generic[T_co], kw_only=True):
    """A typed question. `key` names it for scripts, and `help` gives its rule in a line.

    A `warning` says what an answer brings about that nobody should do by accident, such as "This
    ends the game." Players are asked to confirm it, and as an aside it is answered only by name.

    `meanwhile` is for a prompt that ends free play. Players are first invited, in those words, to
    narrate. `facts` are `(label, value)` pairs that the decision needs, shown beside it, as is a
    `picture`.
    """

    help: str = ""
    warning: str = ""
    meanwhile: str = ""
    facts: Sequence[tuple[str, str]] = ()
    picture: Picture | None = None
    _optional: bool = False

    _kind: ClassVar[str]
    _widget: ClassVar[Widget]
    _takes: ClassVar[Takes] = ""

    def optional(self) -> "Prompt[T_co | None]":
        """Return the same prompt, but one that may be skipped, which gives None."""
        twin = copy.copy(self)
        twin._optional = True
        return twin

    def _read(self, raw: object, sink: TextSink) -> Any:
        """Turn a raw answer into a stored one, or refuse it."""
        if raw is None and self._optional:
            return None
        return self._parse(raw, sink)

    def _load(self, stored: Any) -> T_co:
        """Turn a stored answer into the script's value, or refuse one that no longer fits."""
        if stored is None and self._optional:
            return cast("T_co", None)
        return self._value(stored)

    def _sample(self, random: Random) -> object:
        """Make up a raw answer."""
        if self._optional and (random.random() < 0.25 or not self._possible()):
            return None
        return self._invent(random)

    def _answerable(self) -> bool:
        return self._optional or self._possible()

    def _info(self) -> PromptInfo:
        info = PromptInfo(key=self.key, kind=self._kind, title=self.title, help=self.help)
        info.warning, info.meanwhile, info.facts = self.warning, self.meanwhile, list(self.facts)
        info.widget, info.takes, info.picture = self._widget, self._takes, self.picture
        info.hint, info.example = self._hint(), self._example()
        self._describe(info)
        if self._optional:
            info.optional = True
            info.schema["type"] = [info.schema["type"], "null"]
            if "enum" in info.schema:
                info.schema["enum"].append(None)
        return info

    def _misfit(self, raw: object, wanted: str) -> Refused:
        given = "It needs an answer" if raw is None or raw == "" else f"{brief(raw)} will not do"
        if raw == ALOUD:
            given = "Only narration can be said aloud"
        return Refused(f"“{self.title}” takes {wanted}. {given}.", "invalid_value")

    # A kind of prompt is one subclass. It sets `_kind` and `_widget`, and supplies the rest.

    def _parse(self, raw: object, sink: TextSink) -> Any:
        """Do the work of `_read`, for an answer that was not skipped."""
        raise NotImplementedError

    def _value(self, stored: Any) -> T_co:
        """Do the work of `_load`, for an answer that was not skipped."""
        raise NotImplementedError

    def _invent(self, random: Random) -> object:
        """Make up a raw answer that is no skip."""
        raise NotImplementedError

    def _hint(self) -> str:
        """Return the `hint` of its `PromptInfo`."""
        raise NotImplementedError

    def _example(self) -> str:
        """Return the `example` of its `PromptInfo`, or nothing if it has none to offer."""
        raise NotImplementedError

    def _describe(self, info: PromptInfo) -> None:
        """Fill in its JSON Schema, and whatever its widget shows, such as options."""
        raise NotImplementedError

    def _possible(self) -> bool:
        """Say whether it has any answer, apart from a skip."""
        return True
