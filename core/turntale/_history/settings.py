"""What stands outside undo: who holds a seat, the pause, lines, veils, edits and the seed."""

from collections.abc import Iterable

from turntale._basics.errors import Fault, Refused, brief, some
from turntale._basics.matching import bounded, find, loose
from turntale._basics.printable import isolated
from turntale._engine.move_checks import SEED
from turntale._engine.records import KINDS, Move
from turntale._game.models import Seat

STAND_IN = "the stand-in"


class TableSettings:
    """Starts from a session's first move, and is given each later one that changes the table."""

    def __init__(self, first: Move, care: Iterable[Move] = ()) -> None:
        if not (opening := first.opening) or opening.seats.keys() != opening.players.keys():
            raise _damaged(first)
        self.opening = opening
        self.players = dict(opening.players)
        """Everyone who has had a seat, by the order in which seats were first taken."""
        self.titles = dict(opening.seats)
        self.holders = {seat: {0: name} for seat, name in self.players.items()}
        """Each seat's players, by the move that handed it to them, or 0 for the first."""
        self.seated_at = dict.fromkeys(self.players, 0)
        """The move that began each seat's present player's time in it."""
        self.joined_at: dict[Seat, int] = {}
        """The last move by which a newcomer joined in each seat."""
        self.links = {seat: [0] for seat in self.players}
        """The serial numbers of the links that each seat has had. Only the last one works."""
        self.paused = False
        self.paused_at = 0
        self.whispers = True
        self.bots: frozenset[Seat] = frozenset()
        """The seats that the stand-in has."""
        self.unknown_kind = ""
        self.last_fork: Move | None = None
        self.boundaries: list[Move] = []
        self.adjournments: list[Move] = []
        """The moves that have ended an evening, undone ones too."""
        self.portraits: list[Move] = []
        """The moves that have given one, undone ones too."""
        self.edits: dict[int, Move] = {}
        """The story's edits that have not been reverted, oldest first, by their moves."""
        self.struck_at: dict[str, int] = {}
        """The move that first struck each destroyed text."""
        self.last_seating = 0
        """The last move that may have given a seat to a player."""
        self._seeds: list[tuple[int, bytes]] = []
        self._take_seed(first)
        for move in care:
            self.note(move)

    def note(self, move: Move) -> None:
        self.bots = self.bots_after(move)
        for id_ in move.struck:
            self.struck_at.setdefault(id_, move.move)
        if move.kind in ("handover", "join"):
            self.last_seating = move.move
        if move.kind == "handover" and move.key in self.players:
            if loose(move.value) != loose(self.players[move.key]):
                self.seated_at[move.key] = move.move
            self._give(move.key, move)
        elif move.kind == "join" and move.seat:
            self.titles[move.seat] = move.title
            if move.link or self.players.get(move.seat) != move.value:
                self.seated_at[move.seat] = self.joined_at[move.seat] = move.move
                self._give(move.seat, move)
        elif move.kind == "whispers":
            self.whispers = move.value is True
        elif move.kind in ("pause", "resume"):
            self.paused_at = self.paused_at if self.paused else move.at
            self.paused = move.kind == "pause"
        elif move.kind in ("line", "veil"):
            self.boundaries.append(move)
        elif move.kind == "adjourn":
            self.adjournments.append(move)
        elif move.kind == "portrait":
            self.portraits.append(move)
        elif move.kind == "edit" and move.edit.how == "revert":
            self.edits.pop(move.edit.move, None)
        elif move.kind == "edit":
            self.edits[move.move] = move
        elif move.kind == "fork":
            self._take_seed(move)
            self.last_fork = move
        elif move.kind not in KINDS:
            self.unknown_kind = move.kind

    def _give(self, seat: Seat, move: Move) -> None:
        self.players[seat] = self.holders.setdefault(seat, {})[move.move] = move.value
        # Formats 1 and 2 numbered a link by its move.
        self.links.setdefault(seat, []).append(move.link or move.move)

    def bots_after(self, move: Move) -> frozenset[Seat]:
        if move.kind == "bot" and move.value is True:
            return self.bots | {move.key}
        if move.kind == "handover" or (move.kind == "bot" and move.value is False):
            return self.bots - {move.key}
        return self.bots

    def people(self, move: Move) -> list[Seat]:
        """List the seats at which a person is present after a move."""
        bots = self.bots_after(move)
        return [s for s, is_here in self.attendance(move).items() if is_here and s not in bots]

    def attendance(self, move: Move) -> dict[Seat, bool]:
        """Say of each seat that is taken after a move whether its player is at the table."""
        seats = dict.fromkeys(self.opening.seats, True) | move.attendance
        return {seat: seats[seat] for seat in self.players if seat in seats}

    def tenure(self, seat: Seat) -> str:
        """Identify a seat's present player as `host@14`: the seat, and the move that gave it."""
        return f"{seat}@{max(self.holders[seat])}"

    def tenures(self, seat: Seat) -> set[str]:
        """List every `tenure` of a seat's present player. Replacing their link begins another."""
        return {f"{seat}@{move}" for move in self.holders[seat] if move >= self.seated_at[seat]}

    def _take_seed(self, move: Move) -> None:
        if move.seed is None or not SEED.fullmatch(move.seed.bits):
            raise _damaged(move)
        self.seed = move.seed
        self._seeds.append((move.move if self._seeds else 1, bytes.fromhex(move.seed.bits)))

    @property
    def seeded(self) -> int:
        """The move that drew the present seed."""
        return self._seeds[-1][0]

    def seed_at(self, move: int) -> bytes:
        return next(seed for first, seed in reversed(self._seeds) if first <= move)

    def player_before(self, seat: Seat, move: int) -> str:
        """Return the name of whoever held a seat as a move was made."""
        holders = reversed(self.holders.get(seat, {}).items())
        return next((name for since, name in holders if since < move), self.players.get(seat, seat))

    def author(self, move: Move) -> str | None:
        """Name whoever wrote a move's texts. Those of a setup, a line or a veil are nobody's."""
        if move.is_stand_ins:
            return STAND_IN
        seat = None if move.via == "setup" else move.seat
        return seat and self.player_before(seat, move.move)

    def has(self, who: str) -> bool:
        """Say whether `who` is the id of a seat or the name of a player."""
        if who in self.players:
            return True
        return loose(bounded(who)) in map(loose, (*self.players, *self.players.values()))

    def seat(self, who: str) -> Seat:
        """Return the seat that has this id, or whose player has this name."""
        if who in self.players:
            return who
        if found := find(who, {seat: [name] for seat, name in self.players.items()}):
            return found
        present = some(map(isolated, self.players.values()), 32)
        raise Refused(f"{brief(who)} is not at this table. It seats: {present}.", "unknown_seat")


def _damaged(move: Move) -> Fault:
    message = f"Move {move.move} of the session is damaged. Run doctor, which says what to do."
    return Fault(message, "store_damaged")
