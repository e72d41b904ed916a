"""All that the game remembers.

The progress of the turn, the Fight, the scene and the conflict is kept here, and every script
begins by looking at it. So a turn that is restarted carries on from where it stood.
"""

from enum import StrEnum

from mymf.pieces import CHARACTERS, KINGS, PIECES, TROOPS, is_king
from turntale import Model, Seat, State


class Character(Model):
    name: str
    description: str | None = None


class Truth(Model):
    holder: str
    text: str
    was: str | None = None
    """Its wording before it was betrayed."""
    negated: bool = False

    @property
    def reversed(self) -> bool:
        return self.was is not None


class Contender(Model):
    """One side of a conflict, and the ids of the Truths that it has invoked and betrayed."""

    character: str
    seat: Seat
    invoked: str | None = None
    betrayed: str | None = None


class Conflict(Model):
    over: str
    contenders: list[Contender]
    winner: int | None = None


class SceneKind(StrEnum):
    FLASHBACK = "flashback"
    BATTLE = "battle"


class Scene(Model):
    kind: SceneKind
    framer: Seat
    stipulator: Seat
    resolver: Seat
    framing: str = ""
    about: str = ""
    characters: list[str] = []
    stipulation: str = ""
    tone: str = ""
    parts: dict[Seat, str] = {}
    """Whom each Leader plays while their own character is absent."""
    opened: bool = False
    conflict: Conflict | None = None
    ended: bool = False

    def controller(self, character: str) -> Seat:
        players = {played: seat for seat, played in (*KINGS.items(), *self.parts.items())}
        return players.get(character, TROOPS)


class Fight(Model):
    mover: str
    occupant: str
    square: str
    scene: Scene | None = None
    """The Flashback, until the Battle is cast."""
    resolved: bool = False

    @property
    def pieces(self) -> tuple[str, str]:
        return self.mover, self.occupant

    @property
    def characters(self) -> list[str]:
        return list(dict.fromkeys(PIECES[piece].character for piece in self.pieces))

    @property
    def between_kings(self) -> bool:
        return is_king(self.mover) and is_king(self.occupant)


class War(State):
    framing_opens: bool = False
    quick_conflicts: bool = False

    genre: str = ""
    stakes: str = ""
    battlefield: str = ""
    characters: dict[str, Character] = {}
    """Those that have been named. A knight that is described singly is here by its piece's id."""
    truths: dict[str, Truth] = {}
    squares: dict[str, str] = {}
    """Where each piece on the board stands. Two share a square while they fight."""
    removed: list[str] = []
    last_move: tuple[str, str] | None = None
    """From which square to which, until a ruling puts a piece down."""

    turn: int = 0
    dice_used: bool = False
    """Whether the turn of that number may have rolled any."""
    carried_over: bool = False
    """Whether the next turn takes this one up where it stands."""
    moved: list[str] = []
    """The pieces that have had their move this turn."""
    troops_done: bool = False
    initiative: list[Seat] = []
    fight: Fight | None = None
    fights: int = 0
    """How many have begun."""

    calling_for_the_end: list[Seat] = []
    trigger: str = ""
    final: bool = False
    visions: dict[Seat, str] = {}
    future: Seat | None = None

    @property
    def scene(self) -> Scene | None:
        return self.fight.scene if self.fight else None

    @property
    def this_fight(self) -> Fight:
        """The Fight, for code that runs only while there is one. Likewise the next two."""
        assert self.fight
        return self.fight

    @property
    def this_scene(self) -> Scene:
        assert self.scene
        return self.scene

    @property
    def this_conflict(self) -> Conflict:
        assert self.this_scene.conflict
        return self.this_scene.conflict

    def truths_of(self, character: str) -> dict[str, Truth]:
        return {id_: truth for id_, truth in self.truths.items() if truth.holder == character}

    def who_can_appear(self) -> list[str]:
        """List characters for this scene, likeliest first. Only a Flashback holds the removed."""
        fighting = self.this_fight.characters
        if self.this_scene.kind is SceneKind.FLASHBACK:
            return [*KINGS.values(), *fighting, *CHARACTERS]
        return [*fighting, *(PIECES[piece].character for piece in self.squares)]

    def board(self) -> dict[str, str]:
        """Map each occupied square to a piece on it."""
        return {square: piece for piece, square in self.squares.items()}
