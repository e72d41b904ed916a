"""What sessions give back. Each is a msgspec struct, whose JSON is what the CLI prints.

A field that is `UNSET` is left out of the JSON.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from turntale._rules.models import Seat
from turntale._rules.prompts.base import PromptInfo
from turntale._rules.views import Block


class SeatInfo(Struct):
    id: Seat
    player: str
    title: str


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


class ActionInfo(Struct):
    """An action. It has its `prompt` only for a viewer who could take it now."""

    id: str
    title: str
    ruling: bool
    seats: list[Seat]
    prompt: PromptInfo | UnsetType = UNSET


class Problem(Struct):
    """What is wrong: `rules_changed`, which a restart mends, `read_only` or `view_failed`."""

    code: str
    message: str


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
    """`stand_in` or `setup`, if no player chose the answer."""
    foreseen: bool | UnsetType = UNSET
    """It repeats a roll or a draw that was seen before an undo or a restart."""
    undoes: list[int] | UnsetType = UNSET
    redoes: list[int] | UnsetType = UNSET
    forced: bool | UnsetType = UNSET
    crossed: list[str] | UnsetType = UNSET
    words: list[WordsInfo]
    events: list[EventInfo]


class Summary(Struct, kw_only=True):
    """A session in a listing."""

    session: str
    game: str
    move: int
    at: str
    over: bool
    paused: bool
    phase: str | None
    turn: int | None
    seats: list[SeatInfo]
    awaited: list[Seat]


class Check(Struct):
    """`move` is the first that failed, or else the first that could not be checked."""

    result: Literal["passed", "failed", "not checked"]
    message: str
    move: int | None = None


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


class PluginFailure(Struct):
    """A plugin that was left out: its entry point's name, its distribution, and why."""

    plugin: str
    source: str
    message: str
