"""A session as it stood after one move."""

from collections.abc import Iterable
from functools import cached_property, partial

import msgspec

from turntale._engine.gate import Gate
from turntale._engine.line import Line
from turntale._engine.match import Match
from turntale._engine.records import Link, Move, Open, Snapshot
from turntale._engine.replay import rebuild
from turntale._engine.rulebook import Rules
from turntale._rules.errors import Fault, Refused, brief, some
from turntale._rules.matching import find
from turntale._rules.models import Seat
from turntale.sessions._catalog import Catalog
from turntale.sessions._history import History
from turntale.sessions._replies import Problem, SeatInfo


class Company:
    """Who is at the table and how it is set: all that stands outside undo."""

    def __init__(self, first: Move, care: Iterable[Move] = ()) -> None:
        if first.opening is None or first.seed is None:
            raise Fault("The session's first move is damaged.", "store_damaged")
        self.opening = first.opening
        self.players = dict(first.opening.players)
        self.paused = False
        self.boundaries: list[Move] = []
        self.seed = first.seed
        self._seeds = [(1, bytes.fromhex(first.seed.bits))]
        for move in care:
            self.note(move)

    @classmethod
    def of(cls, history: History, upto: int) -> "Company":
        return cls(history.move(1), reversed(history.marked("care", upto)))

    def note(self, move: Move) -> None:
        if move.kind == "handover":
            self.players[move.key] = move.value
        elif move.kind in ("pause", "resume"):
            self.paused = move.kind == "pause"
        elif move.kind in ("line", "veil"):
            self.boundaries.append(move)
        elif move.kind == "fork" and move.seed:
            self.seed = move.seed
            self._seeds.append((move.move, bytes.fromhex(move.seed.bits)))

    @property
    def seeded(self) -> int:
        """The move that drew the present seed."""
        return self._seeds[-1][0]

    def seed_at(self, move: int) -> bytes:
        return next(seed for first, seed in reversed(self._seeds) if first <= move)

    def seats(self) -> list[SeatInfo]:
        return [
            SeatInfo(id_, self.players[id_], title) for id_, title in self.opening.seats.items()
        ]

    def seat(self, who: str) -> Seat:
        """Return the seat that has this id, or whose player has this name."""
        if who in self.players:
            return who
        if found := find(who, {seat: [name] for seat, name in self.players.items()}):
            return found
        present = some((f"{name} ({seat})" for seat, name in self.players.items()), 32)
        raise Refused(f"{brief(who)} is not at this table. It seats: {present}.", "unknown_seat")


class Moment:
    """The game is not loaded until `match` is asked for, so most reading works without it."""

    def __init__(
        self, history: History, catalog: Catalog, link: Link, last: Move, company: Company
    ) -> None:
        self.history = history
        self.catalog = catalog
        self.company = company
        self.last = last
        self.hash = link.hash
        self.snapshots_every: int | None = None
        self.snapshot_move = 1
        """The move of the newest snapshot that is stored for this line."""

    @classmethod
    def at(cls, history: History, catalog: Catalog, move: int) -> "Moment":
        link = history.link(move)
        return cls(history, catalog, link, history.decode(link.body), Company.of(history, move))

    def line(self) -> Line:
        return self.history.line(self.last.move)

    def gate(self, seat: Seat | None, owner: bool = False) -> Gate:
        return self.history.gate(self.line(), seat, owner, self.company.players)

    @cached_property
    def rules(self) -> Rules:
        opening = self.company.opening
        return self.catalog._rules(opening.game, opening.house_rules)

    @cached_property
    def match(self) -> Match | Fault:
        """The game in progress, or the fault that makes the session read-only."""
        try:
            match = self._rebuild()
        except Fault as fault:
            if fault.code not in ("plugin_failed", "rules_failed"):
                raise
            return fault
        self._adopt_ids(match)
        return match

    def problem(self) -> Problem | None:
        if isinstance(self.match, Fault):
            return Problem("read_only", f"The session is read-only. {self.match.message}")
        if self.match.parted:
            message = (
                f"This turn no longer replays under the installed rules: {self.match.parted}. "
                "Restart the turn, or skip it, to go on. What was recorded stays."
            )
            return Problem("rules_changed", message)
        return None

    def _rebuild(self) -> Match:
        line, history = self.line(), self.history
        build = partial(
            rebuild,
            self.rules,
            self.company.opening,
            self.company.seed_at,
            partial(history.bodies, line),
        )
        if snapshot := self._snapshot(line):
            try:
                match = build(snapshot)
            except (Fault, IndexError, msgspec.DecodeError):
                pass  # A snapshot is only a cache, so the log gets the last word.
            else:
                if not match.parted:
                    self.snapshot_move = snapshot.move
                    return match
        return build(None)

    def _snapshot(self, line: Line) -> Snapshot | None:
        if self.snapshots_every is None:
            return None
        stored = self.history.storage.snapshots(self.history.id, self.rules.version, self.last.move)
        return next((snapshot for snapshot in stored if snapshot.move in line), None)

    def _adopt_ids(self, match: Match) -> None:
        """Give the replayed questions the ids that they were stored under."""
        stored = {(each.seat, each.key): each for each in self.last.open}
        for place, question in enumerate(match.questions, len(stored) + 1):
            known = stored.get((question.seat, question.prompt.key))
            if known:
                question.id, question.origin = known.id, known.origin
            elif question.prompt._answerable():  # Changed rules ask something new.
                question.id = f"{self.last.move}.{place}"


def open_prompts(match: Match, move: int) -> list[Open]:
    """List the prompts that are open after `move`, giving ids to the new ones."""
    opened: list[Open] = []
    for question in match.questions:
        if not question.id and (not question.aside or question.prompt._answerable()):
            question.id = f"{move}.{len(opened) + 1}"
        if question.id:
            key = question.prompt.key
            opened.append(Open(question.id, question.seat, key, question.aside, question.origin))
    return opened
