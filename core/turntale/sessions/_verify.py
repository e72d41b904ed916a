"""Checking a log: its hash chain, its dice, and that the rules make each move as it was stored.

The three are independent. Someone who rewrites a move and every hash after it passes the first,
but still has to have rolled what the seed gives and played what the rules allow.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import msgspec

from turntale._engine import chance
from turntale._engine.blame import guarded
from turntale._engine.chain import Broken, ChainCheck
from turntale._engine.match import Match
from turntale._engine.records import SCRIPTED, Move, Record, Snapshot
from turntale._engine.replay import Parted, rebuild, replay
from turntale._engine.rulebook import Rules
from turntale._engine.shape import sound_move
from turntale._rules.errors import Fault
from turntale._rules.facts import Drew, Rolled
from turntale.sessions._catalog import Catalog
from turntale.sessions._history import PAGE, History, Progress, reported
from turntale.sessions._indexes import IndexCheck
from turntale.sessions._moment import Company
from turntale.sessions._replies import Check, Verdict


def verdict_on(
    history: History,
    catalog: Catalog,
    kept: str | None,
    progress: Progress | None,
) -> Verdict:
    indexes = IndexCheck(history)
    head = indexes.head
    chain = _Chain(indexes, kept)
    checks: list[_Dice | _Replay] = []
    unread: list[Check] = []
    try:
        for record in reported(_records(history, head), head, progress):
            chain.add(record)
            if not checks:
                company = Company(record.move)
                checks = [_Dice(company), _Replay(history, catalog, company, indexes)]
            company.note(record.move)
            for check in checks:
                check.add(record.move)
    except Broken as broken:
        chain.failure = chain.failure or broken
        unread = [Check("not checked", "The log cannot be read to its end.", broken.move)]
    results = [check.failure or (unread or [check.result()])[0] for check in checks]
    dice, rules = results or unread * 2
    return Verdict(
        session=history.name,
        move=head,
        hash=history.link(head).hash,
        chain=chain.result(),
        dice=dice,
        rules=rules,
    )


def _records(history: History, head: int) -> Iterator[Record]:
    """Like `History.records`, but says exactly where the log can no longer be read."""
    expected = 1
    while expected <= head:
        links = history.storage.links(history.id, expected, min(expected + PAGE - 1, head))
        moves: list[Move] = []
        for link in links:
            if link.move != expected + len(moves) or not (move := _readable(link.body)):
                break
            moves.append(move)
        if expected == 1 and moves and not moves[0].opening:
            moves = []
        if not moves:
            raise Broken(expected, f"move {expected} is missing or cannot be read")
        yield from history.with_texts(links[: len(moves)], moves)
        expected += len(moves)


def _readable(body: bytes) -> Move | None:
    try:
        return sound_move(body)
    except (ValueError, RecursionError):
        return None


class _Chain:
    def __init__(self, indexes: IndexCheck, kept: str | None) -> None:
        self.failure: Broken | None = None
        self._check, self._indexes = ChainCheck(), indexes
        self._kept = kept
        self._found: int | None = None

    def add(self, record: Record) -> None:
        if self.failure is None:
            try:
                self._check.add(record)
                self._indexes.add(record.move)
            except Broken as broken:
                self.failure = broken
            if self._kept and record.link.hash.startswith(self._kept):
                self._found = record.link.move

    def result(self) -> Check:
        try:
            if self.failure:
                raise self.failure
            self._check.excuse(self._indexes.struck_since())
            self._check.finish()
            self._indexes.finish()
        except Broken as broken:
            return Check("failed", f"The chain breaks: {broken}.", broken.move)
        if self._kept and self._found is None:
            message = "No move has the hash that you kept: the log was rewritten or cut short."
            return Check("failed", message)
        kept = f" Your hash is that of move {self._found}." if self._kept else ""
        return Check("passed", f"All {self._check.move:,} moves match their hashes.{kept}")


class _Dice:
    def __init__(self, company: Company) -> None:
        self.failure: Check | None = None
        self._company = company
        self._seeded = self._manual = 0

    def add(self, move: Move) -> None:
        for event in move.events:
            if event.name in ("rolled", "drew") and self.failure is None:
                try:
                    honest = self._is_honest(move, event.name, event.data)
                except ZeroDivisionError:
                    honest = False
                if not honest:
                    message = f"Chance in move {move.move} did not fall as the seed says."
                    self.failure = Check("failed", message, move.move)

    def _is_honest(self, move: Move, name: str, data: msgspec.Raw) -> bool:
        seed = self._company.seed_at(move.move)
        if name == "drew":
            self._seeded += 1
            drew = msgspec.json.decode(data, type=Drew)
            return drew.picks == chance.picks(seed, drew.chance, len(drew.picks), drew.size)
        rolled = msgspec.json.decode(data, type=Rolled)
        if rolled.manual:
            self._manual += 1
            return self._company.opening.manual_dice and rolled.faces == move.value
        self._seeded += 1
        return rolled.faces == chance.faces(seed, rolled.chance, len(rolled.faces), rolled.sides)

    def result(self) -> Check:
        message = f"Rolls and draws that follow from the seed: {self._seeded:,}."
        if self._manual:
            message += f" Rolls made by hand, which are taken on trust: {self._manual:,}."
        return Check("passed", message)


class _Replay:
    """Makes every move again, undone ones too, trusting no stored snapshot.

    It keeps snapshots of its own at the moves that jumps go back to, so that a log with many
    undos is still checked in one pass.
    """

    def __init__(
        self, history: History, catalog: Catalog, company: Company, indexes: IndexCheck
    ) -> None:
        self.failure: Check | None = None
        self._history, self._company = history, company
        self._unchecked: list[int] = []
        self._replayed = 0
        self._missing = ""
        self._match: Match | None = None
        self._start = _Start(None, set())
        self._starts: dict[int, _Start] = {}
        jumps = indexes.marked("jump", indexes.head)
        self._wanted = Counter(move.jump.to for move in jumps if move.jump)
        self._cached: dict[int, Snapshot] = {}
        self._rules: Rules | None = None
        try:
            self._rules = catalog._rules(company.opening.game, company.opening.house_rules)
        except Fault as fault:
            self._missing = fault.message
        else:
            cached = history.storage.snapshots(history.id, self._rules.version, indexes.head)
            self._cached = {snapshot.move: snapshot for snapshot in cached}

    def add(self, move: Move) -> None:
        if self._rules is None or self.failure:
            return
        if move.jump:
            self._jump(self._rules, move, move.jump.to)
        elif move.kind in SCRIPTED:
            self._remake(self._rules, move)
        if self._wanted[move.move]:
            self._starts[move.move] = _Start(self._start.snapshot, set(self._start.versions))
        if move.move in self._cached and self._match and not self.failure:
            self._compare(self._cached[move.move], self._start.snapshot)

    def _compare(self, cached: Snapshot, own: Snapshot | None) -> None:
        """The table is drawn from the stored snapshot, so it must be what the log gives."""
        with suppress(msgspec.DecodeError):  # One that cannot be read is never used.
            if own and _contents(own) != _contents(cached):
                message = f"The snapshot at move {cached.move} is not the state that the log gives."
                self.failure = Check("failed", message, cached.move)

    def _jump(self, rules: Rules, move: Move, to: int) -> None:
        start = self._starts.get(to)
        if start is None:
            message = f"Move {move.move} goes back to move {to}, and the log's index disagrees."
            self.failure = Check("failed", message, move.move)
            return
        self._wanted[to] -= 1
        if not self._wanted[to]:
            del self._starts[to]
        self._start = _Start(start.snapshot, set(start.versions))
        self._pick_up(rules, move.move)

    def _remake(self, rules: Rules, move: Move) -> None:
        if move.kind == "new":
            self._match = self._opening_match(rules)
        self._start.versions.add(move.rules)
        new_turn = any(event.name == "turn_started" for event in move.events)
        try:
            if self._match is None or (self._match.parted and move.kind != "restart"):
                raise Parted(move.move, "its turn no longer replays")
            replay(self._match, move)
            self._replayed += 1
        except Parted as parted:
            if self._start.versions == {rules.version}:
                self.failure = Check("failed", f"The rules disagree {parted}.", move.move)
                return
            self._unchecked.append(move.move)
            self._match = None
            if new_turn:
                self._pick_up(rules, move.move)
        if new_turn:
            snapshot = self._match.snapshot if self._match else self._start.snapshot
            self._start = _Start(snapshot, {move.rules})

    def _opening_match(self, rules: Rules) -> Match | None:
        opening = self._company.opening
        try:
            state = guarded(
                opening.game, rules.book.opening_state, list(opening.seats), opening.options
            )
        except Fault:
            return None
        match = Match(rules, state, self._company.seed_at, opening.manual_dice)
        match.snapshot_due = 0
        return match

    def _pick_up(self, rules: Rules, move: int) -> None:
        """Take the stored events' word for the state after `move`, and go on from there."""
        bodies = partial(self._history.bodies, self._history.line(move))
        company = self._company
        try:
            self._match = rebuild(
                rules, company.opening, company.seed_at, bodies, self._start.snapshot
            )
            self._match.snapshot_due = 0
        except Fault:
            self._match = None

    def result(self) -> Check:
        if self._missing:
            return Check("not checked", self._missing, 1)
        if self._unchecked:
            message = (
                f"Moves made under other rules that no longer replay: {len(self._unchecked):,}, "
                f"from move {self._unchecked[0]}. Moves that replay exactly: {self._replayed:,}."
            )
            return Check("not checked", message, self._unchecked[0])
        return Check("passed", f"Moves that replay exactly: {self._replayed:,}.")


def _contents(snapshot: Snapshot) -> object:
    return snapshot.move, snapshot.event, msgspec.json.decode(snapshot.state)


class _Start(msgspec.Struct):
    """The state at the start of a turn, and the versions of the rules that have played in it."""

    snapshot: Snapshot | None
    versions: set[str]
