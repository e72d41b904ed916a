"""The declaration that ties a game together."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from random import Random
from typing import Any, Final, Generic

from msgspec import Struct

from turntale._game.actions import Action
from turntale._game.chapters import Chapter
from turntale._game.file import File
from turntale._game.models import S, Seat
from turntale._game.phases import Phase, Rounds
from turntale._game.prompts.base import Prompt, Verbatim
from turntale._game.roles import Channel, Rights
from turntale._game.table import Table
from turntale._game.views import Block


class _Decline(Enum):
    WAIT = "wait"
    SKIP = "skip"


WAIT: Final = _Decline.WAIT
"""What a stand-in returns to leave a prompt or an action alone for now."""
SKIP: Final = _Decline.SKIP
"""What a stand-in returns to skip an optional prompt."""


class Setup(Struct, Generic[S]):
    """A ready-made opening: answers that are played as the session's first moves.

    `answers` is given the opening state, and yields `(seat, prompt key, value)`, with each value
    as a player would give it. The key may also be the id of an action.
    """

    id: str
    title: str
    answers: Callable[[S], Iterable[tuple[Seat, str, object]]]


class DropIn(Struct, Generic[S]):
    """Lets players join and leave while a game is on. Either function may raise `Refused`.

    `welcome` runs once the newcomer is seated, and may ask, as an action does. `farewell` runs
    just before a seat is left, and cannot ask.
    """

    welcome: Callable[[Table[S], Seat], Awaitable[None] | None] | None = None
    farewell: Callable[[Table[S], Seat], Awaitable[None] | None] | None = None


class Game(Struct, Generic[S], kw_only=True):
    """A set of rules. Its events are all the subclasses of `Event[state]`."""

    id: str
    title: str
    summary: str = ""
    """What the game is and how it plays, in a few sentences, for those who have not read it."""
    credit: str = ""
    length: str = ""
    """How long it takes, in a few words: "About an hour"."""
    mood: str = ""
    """How it feels, in a few words: "Wistful and quiet"."""
    for_newcomers: bool = False
    """It is offered first to someone who has yet to play."""
    state: type[S]
    seats: Mapping[Seat, str]
    """Each seat's id and title, in the order that players fill them."""
    min_players: int | None = None
    """The fewest players, if not every seat has to be filled."""
    phases: Sequence[Phase[S] | Rounds[S]]
    view: Callable[[S, Seat | None], Sequence[Block]] | None = None
    """What a seat sees, or with None, what everyone sees."""
    options: Sequence[Prompt[Any]] = ()
    """Each sets the state's field of the same key. That field's default is the option's."""
    recommended: Mapping[str, object] = {}
    """The values of options that every new session gets, unless it is given others.

    A session from before an option existed has the field's default, and so keeps its rules.
    """
    at_one_keyboard: Mapping[str, object] = {}
    """Further values, which `play` adds for a table whose players all sit at one terminal."""
    dice: bool = True
    """Whether it rolls any. If not, nobody is asked who rolls."""
    characters: Callable[[S, Seat], Sequence[str]] | None = None
    """The names of the characters that everyone knows a seat to play."""
    minor_characters: Callable[[S, Seat], Sequence[str]] | None = None
    """The same for those that a seat has brought in, and that anyone can voice."""
    seat_title: Callable[[S, Seat], str] | None = None
    """What a seat is billed as just now. If that is empty, its title in `seats` stands."""
    story: Callable[[S], Sequence[Chapter]] | None = None
    """The story's chapters, if it is not to be told in the order that it was played."""
    files: Sequence[File[Any]] = ()
    pictures: Path | None = None
    """A folder of the plugin's. A `Picture` can name any file in it."""
    drop_in: DropIn[S] | None = None
    open_ended: bool = False
    """It has no ending of its own, so tests play it only for a while."""
    hidden_roles: bool = False
    """Who has a secret is itself a secret. Unseen questions and actions, and channels, need it."""
    channels: Sequence[Channel[S]] = ()
    rights: Callable[[S, Seat], Rights] | None = None
    """Whether a seat may narrate, talk, whisper and give consent just now."""
    actions: Sequence[Action[S, Any]] = ()
    hooks: Sequence[Callable[..., object]] = ()
    """The game's `@resolution` functions."""
    setups: Sequence[Setup[S]] = ()
    stand_in: Callable[[S, Seat, Prompt[Any], Random], object] | None = None
    """Answers for an absent player: a value as typed, None for a random one, `SKIP` or `WAIT`.

    For a form, the fields that it leaves out are filled at random.
    """

    @property
    def _fewest_players(self) -> int:
        return self.min_players or len(self.seats)

    @property
    def _recommended_values(self) -> dict[str, object]:
        """Return `recommended` as it is stored, since it may be written as a player would type."""
        prompts = {option.key: option for option in self.options}
        return {
            key: prompts[key]._read(value, Verbatim()) for key, value in self.recommended.items()
        }
