"""Rolls and draws in the log. A viewer's account of them counts only those that they can see."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from turntale._basics.threads import lazy
from turntale._engine import chance
from turntale._engine.gate import Gate
from turntale._engine.records import Jump, Move, StoredEvent, use_of_chance
from turntale._engine.rewind import crossings, lost_with
from turntale._game.facts import Drew, Rolled
from turntale._history.log import History
from turntale._present.audit.answers import Derivation


def derivation(event: StoredEvent, seed: bytes) -> Derivation | None:
    """Work a draw, or a roll that was not manual, out afresh.

    It has no `digests`, which only someone who is shown it needs. The seed would foretell the
    rest, so that is never shown.
    """
    if event.name == "drew":
        drew = msgspec.json.decode(event.data, type=Drew)
        use, size, stored = drew.chance, drew.size, drew.picks
        values = chance.picks(seed, use, len(stored), size)
    elif event.name == "rolled":
        roll = msgspec.json.decode(event.data, type=Rolled)
        if roll.manual:
            return None
        use, size, stored = roll.chance, roll.sides, roll.faces
        values = chance.faces(seed, use, len(stored), size)
    else:
        return None
    return Derivation(event.name, use, size, [], values, stored == values)


def crossed(undo: Jump, history: History, gate: Gate) -> list[str]:
    """Word the rolls, draws and reveals that the viewer saw and that an undo took back."""
    gate.has_met_secret |= bool(undo.crossed)  # So no other viewer is given this one's account.
    if gate.owner or not undo.crossed:
        return undo.crossed
    moves = (lost_with(history.move(each), history.move) for each in undo.moves)
    seen = (crossings(m, (e for e in m.events if gate.admits(e.to, m.move))) for m in moves)
    return list(dict.fromkeys(each for some in seen for each in some))


class Foreseen:
    """Spots a use of chance that has been seen before: in an undone move, or before a restart.

    It is given each move after `since`, in order.
    """

    def __init__(self, history: History, gate: Gate, head: int, since: int) -> None:
        self._history, self._gate, self._head, self._since = history, gate, head, since
        self._undone: dict[int, set[str]] = {}
        self._turn, self._made = "", dict[str, int]()
        """The move that last made each use of that turn, among those after `since`."""

    def repeats(self, move: Move, before: Move, seeded: int) -> bool:
        """`seeded` is the move that drew the move's seed. What was seen before it is no guide."""
        if not (uses := list(self._uses(move))):
            return False
        undos = (each for use in uses for each in self._undos[_turn_of(use)])
        since_seed = (each for each in undos if seeded < each.move < move.move)
        undone = any(not self._taken_back(each, seeded).isdisjoint(uses) for each in since_seed)
        earlier = self._made_earlier if before.may_be_restarted or move.starts_turn else {}
        restarted = any((self._made.get(use) or earlier.get(use, 0)) >= seeded for use in uses)
        if self._turn != (turn := _turn_of(uses[-1])):
            self._turn, self._made = turn, {}
        self._made |= dict.fromkeys(uses, move.move)
        return undone or restarted

    def _uses(self, move: Move) -> Iterator[str]:
        for event in move.events:
            if event.name in ("rolled", "drew") and self._gate.admits(event.to, move.move):
                data = msgspec.json.decode(event.data)
                if not data.get("manual"):
                    yield use_of(event, self._gate) or data["chance"]

    def _taken_back(self, undo: Move, seeded: int) -> set[str]:
        if undo.move not in self._undone:
            numbers = (each for each in (undo.jump.moves if undo.jump else ()) if each >= seeded)
            moves = map(self._history.move, numbers)
            self._undone[undo.move] = {use for move in moves for use in self._uses(move)}
        return self._undone[undo.move]

    @lazy
    def _undos(self) -> dict[str, list[Move]]:
        """The undos that took back any chance, by the serial number of its turn."""
        undos = defaultdict(list)
        marked = self._history.marked
        for move in (*marked("jump", self._head), *marked("removal", self._head)):
            for turn in set(map(_turn_of, move.jump.foreseen if move.jump else ())):
                undos[turn].append(move)
        return undos

    @lazy
    def _made_earlier(self) -> dict[str, int]:
        """The same as `_made`, for the turn that was under way at move `since`."""
        seen: dict[str, int] = {}
        for move in self._history.play_backwards(self._history.timeline(self._since)):
            for use in self._uses(move):
                seen.setdefault(use, move.move)
            if move.starts_turn and (move.kind == "answer" or not move.may_be_restarted):
                break
        return seen


def use_of(event: StoredEvent, gate: Gate) -> str:
    """Name a roll's use of chance for the viewer. Of formats 1 and 2, only the owner is told."""
    return use_of_chance(event) if gate.owner else event.seen_as


def _turn_of(use: str) -> str:
    return use.partition("/")[0]
