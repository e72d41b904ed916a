"""What the questions about a session's history give back. Their JSON is what the CLI prints."""

from msgspec import UNSET, Struct, UnsetType

from turntale._game.models import Seat
from turntale._present.replies import Change, LogEntry


class Derivation(Struct):
    """How a roll or a draw follows from the seed."""

    event: str
    chance: str
    size: int
    """The sides of each die, or the number of things to draw from."""
    digests: list[str]
    """For each place, from 0, the HMAC-SHA256 of `chance/place` under the seed."""
    values: list[int]
    as_stored: bool


class DiffInfo(Struct, kw_only=True):
    """The changes after move `since`, up to `move`.

    If it compares two sessions, `since` is the last move that they share, and each change is from
    this session to the `other`.
    """

    session: str
    since: int
    move: int
    other: str | UnsetType = UNSET
    other_move: int | UnsetType = UNSET
    entry: LogEntry | UnsetType = UNSET
    """The move itself, if it is about one."""
    changes: list[Change] = []
    state: list[Change] | UnsetType = UNSET
    """For the owner: the changes to the raw state. Each value is spelt as JSON."""
    chance: list[Derivation] | UnsetType = UNSET


class ChangeMade(Change, kw_only=True, omit_defaults=False):
    move: int
    at: str
    player: str | None
    text: str
    """The move's sentences."""
    live: bool
    """False if the move has since been taken back by itself."""


class BlameInfo(Struct):
    session: str
    path: list[str]
    changes: list[ChangeMade]


class RollMade(Struct):
    move: int
    seat: Seat
    player: str
    faces: list[int]
    sides: int
    fate: bool = False
    manual: bool = False
    foreseen: bool = False
    private: bool = False
    result: str = ""


class DiceFigures(Struct):
    """One player's dice of one size. The `fair` figures are those that chance would give."""

    sides: int
    fate: bool
    count: int
    faces: dict[int, int]
    """How often each face came up, leaving out those that never did."""
    fair_share: float
    mean: float
    fair_mean: float
    odds: float | None
    """The chance that fair dice average this far from `fair_mean`. None with too few dice."""


class Luck(Struct):
    seat: Seat
    player: str
    rolls: int
    undone: int
    dice: list[DiceFigures]


class RollsInfo(Struct):
    session: str
    rolls: list[RollMade]
    players: list[Luck]
