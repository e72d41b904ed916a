"""What sessions give back. Each is a msgspec struct, whose JSON is what the CLI prints.

A field that is `UNSET` is left out of the JSON.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._basics.pictures import Picture
from turntale._basics.prose import has_marks
from turntale._engine.records import PLAY
from turntale._game.models import Seat
from turntale._game.prompts.base import PromptInfo
from turntale._game.roles import Rights
from turntale._game.views import Block

WAITING_UNSEEN = "Play goes on unseen."
"""What a viewer is told while the table waits for nobody that they know of."""


class SeatInfo(Struct, omit_defaults=True):
    id: Seat
    player: str
    title: str
    earlier: list[str] = []
    """Who else has held the seat, oldest first."""
    characters: list[str] = []
    voices: list[str] = []
    """The minor characters that it has brought in. Anyone can voice them."""
    away: bool = False
    """Its player has left the table, and may return."""
    bot: bool = False
    """The stand-in plays it."""
    overdue: bool = False
    """The table has waited for it longer than its pace."""
    portraits: dict[str, Picture] = {}
    """By the name of a character, or of its player."""


class WordsInfo(Struct, omit_defaults=True):
    """A player's text, under the id by which it can be amended or struck."""

    id: str
    text: str
    narration: bool = False
    struck: bool = False
    earlier: list[str] = []
    """What it said before it was amended, oldest first."""


class EventInfo(Struct, omit_defaults=True):
    name: str
    data: dict[str, Any]
    text: str
    mechanic: bool = False
    to: list[Seat] | None = None
    """The only seats that see it, if it is private."""
    picture: Picture | None = None


class ActionInfo(Struct):
    """An action. It has its `prompt` only for a viewer who could take it now."""

    id: str
    title: str
    ruling: bool
    seats: list[Seat]
    prompt: PromptInfo | UnsetType = UNSET
    group: str | UnsetType = UNSET


class ChannelInfo(Struct):
    id: str
    title: str


class Problem(Struct):
    """What is wrong. `code` is an error code, such as `rules_changed` or `store_damaged`."""

    code: str
    message: str

    @property
    def stops_play(self) -> bool:
        return self.code not in ("view_failed", "file_changed")


class Change(Struct, omit_defaults=True):
    """A value on the sheets that has changed, or an entry of a list. None is one that is absent."""

    path: list[str]
    """The titles that lead to it."""
    before: str | None
    after: str | None
    renamed: bool = False
    """It is the last of those titles that has changed."""
    seen_by: list[Seat] | UnsetType | None = UNSET
    """For the owner: the seats whose sheets show it, or None if an onlooker's do."""


class ForkedFrom(Struct):
    session: str
    move: int


class Status(Struct, kw_only=True):
    """The table after one move, as one viewer may see it."""

    session: str
    game: str
    game_title: str
    move: int
    hash: str
    over: bool
    paused: bool
    phase: str | None
    turn: int | None
    turns: int | None
    """How many turns there will be in this part of the game, where that is known."""
    title: str
    """The turn's heading."""
    manual_dice: bool
    predictable: bool
    """The seed was chosen, so whoever knows it can foresee every roll."""
    options: dict[str, Any]
    house_rules: list[str]
    seats: list[SeatInfo]
    lines: list[WordsInfo]
    veils: list[WordsInfo]
    prompts: list[PromptInfo]
    actions: list[ActionInfo] = []
    events: list[EventInfo] = []
    view: list[Block] = []
    problem: Problem | None = None
    undoes: list[int] | UnsetType = UNSET
    redoes: list[int] | UnsetType = UNSET
    state: Any = UNSET
    setup_step: tuple[int, int] | UnsetType = UNSET
    """While the game is being set up: which step this is, and of how many."""
    objection: int | UnsetType = UNSET
    """Consent has just been taken as given. To object, undo to this move."""
    news: "list[Passage] | UnsetType" = UNSET
    """If asked for: the newest passages since the viewer last moved."""
    earlier: int | UnsetType = UNSET
    """How many more passages there are than `news` holds."""
    changes: list[Change] | UnsetType = UNSET
    """With `news`: what has changed on the sheets meanwhile."""
    forked_from: ForkedFrom | UnsetType = UNSET
    given_title: str | UnsetType = UNSET
    """What the table has called its story, if anything."""
    whispers: bool | UnsetType = UNSET
    """False once the table has turned them off."""
    adjourned: int | UnsetType = UNSET
    """The move that ended an evening, if the viewer has not played since, and so needs a recap."""
    rights: Rights | UnsetType = UNSET
    """The viewer's, if the game bars them from anything just now."""
    channels: list[ChannelInfo] | UnsetType = UNSET
    """Those that the viewer is in, if any."""

    @property
    def awaited(self) -> list[Seat]:
        """The seats that the viewer knows the table to be waiting for."""
        return list(dict.fromkeys(each.seat for each in self.prompts if not each.aside))

    @property
    def story_title(self) -> str:
        return self.given_title or title_of(self.session, self.game, self.game_title)


def title_of(session: str, game: str, game_title: str) -> str:
    """Return a session's name as a heading: `the-salt-road` becomes `The salt road`."""
    if session.startswith(f"{game}-"):
        return game_title
    words = session if " " in session else session.replace("-", " ")
    return words[0].upper() + words[1:]


class LogEntry(Struct, kw_only=True):
    """One move, as one viewer may see it. `phase` and `turn` are those that it was made in."""

    session: str
    move: int
    hash: str
    at: str
    seat: Seat | None
    player: str | None
    kind: str
    key: str | None
    value: Any = UNSET
    text: str = ""
    """What was done, in a sentence. What came of it is in `events`."""
    live: bool
    phase: str | None
    turn: int | None
    secret: str | UnsetType = UNSET
    """`sealed` or `private`, if the answer was given so."""
    ruling: bool | UnsetType = UNSET
    via: str | UnsetType = UNSET
    """`stand_in`, `bot`, `program`, `setup` or `presumed`, if no person chose the move."""
    voice: str | UnsetType = UNSET
    to: list[str] | UnsetType = UNSET
    """The names of those whom it was whispered to."""
    channel: str | UnsetType = UNSET
    """The title of the channel that it was said in."""
    unseen: bool | UnsetType = UNSET
    """Others do not see whose move it is, or of what kind. For them, that is its `kind`."""
    foreseen: bool | UnsetType = UNSET
    """It repeats a roll or a draw that was seen before an undo or a restart."""
    undoes: list[int] | UnsetType = UNSET
    redoes: list[int] | UnsetType = UNSET
    forced: bool | UnsetType = UNSET
    crossed: list[str] | UnsetType = UNSET
    words: list[WordsInfo]
    events: list[EventInfo]

    @property
    def undoable(self) -> bool:
        """Whether it is a move of play that counts, and not the first."""
        return self.live and self.kind in PLAY and self.move > 1


class Roll(Struct):
    player: str
    faces: list[int]
    sides: int
    manual: bool
    foreseen: bool
    fate: bool = False
    """Its faces are -1, 0 and 1."""
    result: str = ""
    """What a roll in notation comes to: "2d6+1 = 8"."""


class Passage(Struct, kw_only=True):
    """A piece of the narrative, as one viewer may read it. Its `id` never changes."""

    id: str
    move: int
    kind: Literal["prose", "referee", "talk", "roll", "heading", "notice"]
    text: str
    pieces: list[str] | UnsetType = UNSET
    """If players' words in `text` may have emphasis: the rules' words and theirs, by turns."""
    topic: str = ""
    """A notice's kind of move, or ruling, sealed, private, aloud, no, presumed or blank.

    A heading's may be evening."""
    author: str | None = None
    """Who wrote prose or talk, by the name that they had then."""
    voice: str | None = None
    """The character who speaks it."""
    to: list[str] = []
    """The names of those whom it was whispered to."""
    channel: str | UnsetType = UNSET
    """The title of the channel that it was said in."""
    seat: Seat | None = None
    """That of the author, of whoever rolled, or of whoever made the move in a notice."""
    texts: list[str] = []
    """The ids of the texts that it brings into the narrative, to amend or strike."""
    under: list[str] = []
    """The ids of earlier texts. A story puts it below the last of them that it has."""
    amended_by: list[str] = []
    """Who has changed its own texts, other than their writers."""
    roll: Roll | None = None
    picture: Picture | UnsetType = UNSET
    phase: str | None = None
    turn: int | None = None
    turns: int | None = None
    scene: str | None = None
    """If a heading opens a scene and not a chapter, the scene's kind. It may be empty."""
    depth: int | UnsetType = UNSET
    """In a story with evenings, or one that its game arranges: how many headings it is under."""
    mechanic: bool = False
    private: bool = False
    sealed: bool = False
    """It is of a sealed answer that has yet to be revealed."""
    ready_made: bool = False
    """It is part of a setup, so no player wrote it."""
    revises: int | None = None
    """Because of it, the passages from this move on may no longer read as they did."""
    edit: int | None = None
    """In a story: the move that reworded, inserted or hid it."""
    hidden: bool = False


def pieces_of(text: str) -> list[str] | UnsetType:
    """Return the `pieces` of a passage that is all one player's text."""
    return ["", text, ""] if has_marks(text) else UNSET


class ConsentInfo(Struct, kw_only=True):
    """A move that waits for consent, as one viewer may see it. `seat` asked for it.

    That is empty if the request is about unseen moves, and is another player's.
    """

    id: str
    seat: Seat | None
    declined: bool
    lapsed: bool = False
    text: str
    action: str = ""
    """Once it is not open, the ruling that it asked for. That prompt starts from what was asked."""
    details: list[str] = []
    warning: str = ""
    barred: bool | UnsetType = UNSET
    """The game does not let the viewer answer it."""

    @property
    def open(self) -> bool:
        """Whether it can still be allowed."""
        return not (self.declined or self.lapsed)

    def is_put_to(self, viewer: Seat | None) -> bool:
        """Say whether the viewer whom it was described for can answer it."""
        return self.open and self.seat != viewer and not self.barred


class Summary(Struct, kw_only=True):
    """A session in a listing."""

    session: str
    game: str
    title: str = ""
    """That of its story."""
    move: int
    at: str
    over: bool
    paused: bool
    phase: str | None
    turn: int | None
    seats: list[SeatInfo]
    awaited: list[Seat]
    forked_from: ForkedFrom | UnsetType = UNSET
    problem: Problem | None = None
    """Why it cannot be played. Of one that is damaged, little else may be known."""


class Nudge(Struct):
    """A try at telling a seat that it is wanted. One that was not `sent` is tried again later."""

    session: str
    seat: Seat
    sent: bool


class Diagnosis(Struct):
    """What `Store.doctor` found in one session."""

    session: str
    problem: Problem | None = None
    last_good: int | None = None
    """If it is damaged, the newest move that a fork can keep."""


class Checkup(Struct):
    """`database` is what its own check found. `scrub` is one that is owed and cannot be made."""

    database: Problem | None
    scrub: Problem | None
    sessions: list[Diagnosis]


class Check(Struct):
    """`move` is the first that failed, or else the first that could not be checked."""

    result: Literal["passed", "failed", "not checked"]
    message: str
    move: int | None = None
    code: str | UnsetType = UNSET
    """`state_changed`, if the installed rules rebuild another state than the table saw."""


class Verdict(Struct, kw_only=True):
    session: str
    move: int
    hash: str
    chain: Check
    dice: Check
    rules: Check


class OptionInfo(Struct):
    prompt: PromptInfo
    default: Any
    """What a new session gets, unless it is given another value."""
    at_one_keyboard: Any = None
    """What `play` gives it when its players share a terminal, if that differs."""


class FileInfo(Struct):
    key: str
    title: str
    help: str
    needed: bool
    """The game cannot start without it."""
    suffixes: list[str] = []
    """Files whose names end in these start the game by themselves."""
    takes_more: bool = False
    """A session can `load` further ones."""
    pictures: bool = False
    """The pictures that it names can be given as the file `pictures`."""


class GameInfo(Struct, kw_only=True):
    """A game's declaration. Each mapping goes from ids to titles."""

    id: str
    title: str
    summary: str
    credit: str
    source: str
    """The distribution that supplies it."""
    seats: dict[Seat, str]
    min_players: int
    max_players: int
    phases: list[str]
    options: list[OptionInfo]
    actions: list[ActionInfo]
    setups: dict[str, str]
    hooks: list[str]
    house_rules: dict[str, str]
    dice: bool = True
    files: list[FileInfo] = []
    drop_in: bool = False
    """Players can join and leave while it is on."""
    hidden_roles: bool = False
    channels: dict[str, str] = {}
    length: str = ""
    mood: str = ""
    for_newcomers: bool = False

    @property
    def at_a_glance(self) -> str:
        return " ".join(f"{each.rstrip('.')}." for each in (self.length, self.mood) if each)

    @property
    def player_count(self) -> str:
        """How many can play, in words: "3 players", "2 to 7 players"."""
        least, most = self.min_players, self.max_players
        return f"{least} to " * (least < most) + f"{most} player{'s' * (most > 1)}"

    def option_to_settle(self, refusal: Refused) -> PromptInfo | None:
        """If a session was refused for want of a choice, return that option with its candidates."""
        for prompt in (each.prompt for each in self.options if each.prompt.key == refusal.field):
            if fitting := [each for each in prompt.options if each.id in refusal.candidates]:
                return replace(prompt, options=fitting)
        return None


class GameFile(Struct):
    """A file that starts a game: the game as the file describes it, and the file's key."""

    game: GameInfo
    key: str
    notes: list[str]
    """What the game will ignore in it, or has had to guess."""
