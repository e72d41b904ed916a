"""What happens on the board."""

from typing import Literal

from mymf.names import in_prose, opponents, piece_label
from mymf.pieces import PIECES, Kind
from mymf.state import Fight, War
from turntale import Event, Seat, player


class PiecePlaced(Event[War], name="piece_placed", mechanic=True):
    """A piece is set down, in the setup or by a ruling, wherever it was before."""

    piece: str
    kind: Kind
    side: Seat
    square: str

    def apply(self, war: War) -> None:
        war.squares[self.piece], war.last_move = self.square, None
        if self.piece in war.removed:
            war.removed.remove(self.piece)

    def tell(self, war: War) -> str:
        return f"Placed on {self.square}: {piece_label(war, self.piece)}."


class TurnBegan(Event[War], name="turn_began", mechanic=True):
    turn: int

    def apply(self, war: War) -> None:
        war.turn, war.dice_used = self.turn, False
        war.moved, war.troops_done, war.initiative = [], False, []

    def tell(self, war: War) -> str:
        return "Every piece may move again."


class TurnCarriedOver(Event[War], name="turn_carried_over", mechanic=True):
    def apply(self, war: War) -> None:
        war.carried_over = True

    def tell(self, war: War) -> str:
        return "The turn is carried over, so that its dice do not come up twice."


class TurnResumed(Event[War], name="turn_resumed", mechanic=True):
    turn: int

    def apply(self, war: War) -> None:
        war.turn, war.dice_used, war.carried_over = self.turn, False, False

    def tell(self, war: War) -> str:
        return "Play goes on from where it stood."


class PieceMoved(Event[War], name="piece_moved", mechanic=True):
    piece: str
    square: str
    how: Literal["move", "leap", "part"]

    def apply(self, war: War) -> None:
        war.last_move = war.squares[self.piece], self.square
        war.squares[self.piece] = self.square
        if self.how != "part":
            war.moved.append(self.piece)

    def tell(self, war: War) -> str:
        verb = {"move": "Moving", "leap": "Leaping", "part": "Stepping back"}[self.how]
        return f"{verb} to {self.square}: {piece_label(war, self.piece)}."


class TroopsHalted(Event[War], name="troops_halted", mechanic=True):
    def apply(self, war: War) -> None:
        war.troops_done = True

    def tell(self, war: War) -> str:
        return "The Troops move no more this turn."


class InitiativeWon(Event[War], name="initiative_won", mechanic=True):
    order: list[Seat]

    def apply(self, war: War) -> None:
        war.initiative, war.dice_used = self.order, True

    def tell(self, war: War) -> str:
        return f"{player(self.order[0])} moves first."


class KingStayed(Event[War], name="king_stayed", mechanic=True):
    piece: str

    def apply(self, war: War) -> None:
        war.moved.append(self.piece)

    def tell(self, war: War) -> str:
        return f"Staying on {war.squares[self.piece]}: {piece_label(war, self.piece)}."


class FightBegan(Event[War], name="fight_began", mechanic=True):
    mover: str
    occupant: str
    square: str

    def apply(self, war: War) -> None:
        war.fight = Fight(mover=self.mover, occupant=self.occupant, square=self.square)
        war.fights += 1

    def tell(self, war: War) -> str:
        is_treachery = PIECES[self.mover].side == PIECES[self.occupant].side
        return f"{'Treachery' if is_treachery else 'A Fight'}: {opponents(war)}."


class PieceRemoved(Event[War], name="piece_removed"):
    piece: str

    def apply(self, war: War) -> None:
        del war.squares[self.piece]
        war.removed.append(self.piece)

    def tell(self, war: War) -> str:
        return f"Off the board: {in_prose(war, self.piece)}."


class FightResolved(Event[War], name="fight_resolved", mechanic=True):
    """The Resolver has done their duties. Two kings have still to part."""

    def apply(self, war: War) -> None:
        war.this_fight.resolved = True

    def tell(self, war: War) -> str:
        return "The Battle is resolved."


class FightEnded(Event[War], name="fight_ended", mechanic=True):
    def apply(self, war: War) -> None:
        war.fight = None

    def tell(self, war: War) -> str:
        return "The Fight is over."
