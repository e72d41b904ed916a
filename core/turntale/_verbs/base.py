"""What a verb is: one class, from which every front end gets all that it needs to offer it.

| From                        | Comes                                                     |
|-----------------------------|-----------------------------------------------------------|
| Its name                    | Its command, its `do` in JSON, its tool, its kind of move |
| Its docstring's first line  | Its help, and its row in the manual                       |
| Its annotated fields        | Its arguments, its schema and its form                    |

A member whose name begins with an underscore is for the core alone, since requests are public.
"""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._engine.records import Standing, add_kind
from turntale._game.models import Seat
from turntale._history.consent import ConsentRequest
from turntale._history.state import SessionState
from turntale._present.sentences import SENTENCES, MoveAsSeen
from turntale._verbs.draft import Draft
from turntale._verbs.fields import option
from turntale._verbs.voices import characters_called, seat_of
from turntale._verbs.writer import MoveWriter

VERBS: dict[str, type["Verb"]] = {}
"""Every verb, by its name. Defining one puts it here."""

As: TypeAlias = Annotated[
    str | None, option("SEAT", "A seat, a player or a character.", completes="seats")
]


PictureFile: TypeAlias = Annotated[bytes | None, option("FILE", "A PNG, JPEG, WebP or GIF.")]


class Usage(NamedTuple):
    """How a slash command is typed, and what it does."""

    arguments: str
    help: str


class Verb(
    Struct,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="do",
    tag=str.lower,
    rename=lambda field: field.removesuffix("_"),
):
    """A request for a move, or a query. A subclass that names its `_group` is a verb."""

    _name: ClassVar[str]
    _group: ClassVar[str]
    """The heading that help lists it under."""
    _needs_seat: ClassVar[bool] = False
    _for_owner: ClassVar[bool] = True
    _for_assistants: ClassVar[bool] = False
    """Whether it gets a default tool. An assistant can be talked round, so give it nothing that
    destroys a text or changes who has a seat."""
    _commands: ClassVar[dict[str, Usage]] = {}
    """Its slash commands, unless it has just the one that follows from its name and its fields."""

    def __init_subclass__(cls) -> None:
        if "_group" in vars(cls):
            cls._name = vars(cls).get("_name", cls.__name__.lower())
            VERBS[cls._name] = cls

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        """Return the fields that one of `_commands` gives, or None if `rest` does not fit it."""
        raise NotImplementedError

    def _without_seat(self) -> Refused:
        return Refused(f'{self._name} also needs "as".', "malformed")


class Request(Verb, kw_only=True):
    """A verb that makes a move. `request` is an id that makes a retry safe."""

    request: str | None = None

    _standing: ClassVar[Standing | None] = Standing.ASIDE
    """That of its kind of move, such as whether it can be undone. With None, it has no kind."""
    _asks_to: ClassVar[str] = ""
    """If it needs consent, what the others are told: "Ana asks to …"."""
    _expects_newest: ClassVar[bool] = False
    """Whether its `expect` has to be the newest move, since it is about the whole of play."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_group" in vars(cls) and cls._standing is not None:
            declare_kind(cls._name, cls._standing, cls._sentence)

    # Making its move

    def _draft(self, draft: Draft) -> None:
        """Fill in the move, or refuse."""
        raise NotImplementedError

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        """Say in the log what the move did."""
        raise NotImplementedError

    def _kind(self) -> str:
        return self._name

    def _arguments(self) -> tuple[object, ...]:
        """Return what tells a retry from another request with the same id.

        A digest of it is stored, so a verb that gains a field has to leave that out while it has
        its default.
        """
        return tuple(getattr(self, name) for name in self.__struct_fields__ if name != "request")

    def _make(self, writer: MoveWriter) -> int:
        arguments = () if self.request is None else self._arguments()
        return writer.make(self._kind(), self._draft, self.request, arguments)

    def _addressed(self, writer: MoveWriter) -> Self:
        """Return the request, with any character's name respelt as a seat's."""
        return self

    # Who may make it

    def _check_allowed(self, state: SessionState, seat: Seat | None) -> None:
        """Refuse if a seat, or with none the owner's link, may not even ask for it."""

    def _needs_consent(self, state: SessionState, seat: Seat | None) -> bool:
        return bool(self._asks_to)

    def _rehearse(self, draft: Draft) -> None:
        """Fill in as much of the move as is needed to ask for consent, or refuse."""
        self._draft(draft)

    def _is_so_already(self, state: SessionState) -> bool:
        """Say whether someone else was quicker, so that there is nothing to do or to refuse."""
        return False

    def _with_consent(self) -> Self:
        """Return what to carry out once it is allowed."""
        return self

    def _absentee(self) -> str | None:
        """Name the overdue player that it is about, who has no say in it."""
        return None

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        """Return `_asks_to`, filled in. `is_own` says that the reader is whoever asked."""
        return self._asks_to


class SeatRequest(Request, kw_only=True):
    """A request that names who makes it. Any other is anonymous."""

    as_: As = None

    @property
    def _who(self) -> str:
        """Its `as_`, for a verb that needs a seat."""
        return self.as_ or ""

    def _addressed(self, writer: MoveWriter) -> Self:
        if (who := self.as_) is None:
            if self._needs_seat:
                raise self._without_seat()
            return self
        if writer.newest().settings.has(who):
            return self
        state = writer.state()  # The held state may be behind, and not know the name yet.
        # A name that is nobody's is refused later, since this may be a former player's retry.
        if state.settings.has(who) or not characters_called(state, who):
            return self
        return replace(self._in_character(who), as_=seat_of(state, who))

    def _in_character(self, name: str) -> Self:
        return self


def declare_kind(kind: str, standing: Standing, sentence: Callable[[MoveAsSeen], str]) -> None:
    """Make a kind of move known to all that reads a log."""
    add_kind(kind, standing)
    SENTENCES[kind] = sentence


def unless_none(argument: object) -> tuple[object, ...]:
    """Leave a field that a verb has gained out of its `_arguments`, while it is not given."""
    return () if argument is None else (argument,)
