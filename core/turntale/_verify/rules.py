"""Checking that the rules make each move as it was stored."""

from collections import Counter, defaultdict
from contextlib import suppress

import msgspec
from msgspec.json import decode

from turntale._basics.errors import Fault, Refused, some
from turntale._engine.match import Match
from turntale._engine.records import KINDS, SCRIPTED, Jump, Move, RulesShape, Snapshot, encode
from turntale._engine.replay import ReplayMismatch, opening_match, rebuild, replay, unknown_kind
from turntale._engine.rewind import plan_removal
from turntale._engine.rulebook import Rules
from turntale._engine.rules_shape import matches_checksum
from turntale._engine.stretches import Stretch, unpacked
from turntale._history.files import session_rules
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._plugins.registry import Registry
from turntale._present.replies import Check
from turntale._verify.indexes import IndexCheck


class _Start(msgspec.Struct):
    """The state at the start of a turn, and the versions of the rules that have played in it."""

    snapshot: Snapshot | None
    versions: set[str]
    played: int = 0
    """The newest move that the rules have taken part in."""

    def copy(self) -> "_Start":
        return _Start(self.snapshot, set(self.versions), self.played)


class RulesAudit:
    """Makes every move again, undone ones too, trusting no stored snapshot.

    It keeps snapshots of its own at the moves that jumps go back to, so that a log with many
    undos is still checked in one pass.
    """

    def __init__(
        self, history: History, registry: Registry, settings: TableSettings, indexes: IndexCheck
    ) -> None:
        self.failure: Check | None = None
        self._history, self._settings = history, settings
        self._unchecked: list[int] = []
        self._replayed = self._unscripted = 0
        self._shapes: dict[str, RulesShape] = {}
        self._state_differs_at = 0
        """The first move after which the state is no longer what it was."""
        self._missing = ""
        self._match: Match | None = None
        self._start = _Start(None, set())
        self._starts: dict[int, _Start] = {}
        jumps = history.undamaged("jump", indexes.head) + history.undamaged("removal", indexes.head)
        self._wanted = Counter(move.jump.to for move in jumps if move.jump)
        self._cached: defaultdict[tuple[int, int], list[Snapshot | Stretch]] = defaultdict(list)
        """The parts of stored snapshots, by their moves and any removal that made those again."""
        self._rules: Rules | None = None
        try:
            self._rules = session_rules(registry, settings.opening, history.file, history.move)
        except Fault as fault:
            self._missing = fault.message
        else:
            for each in history.storage.snapshots(history.id, self._rules.version, indexes.head):
                with suppress(msgspec.DecodeError, Fault):  # One that cannot be read is never used.
                    (start, stretches), timeline = unpacked(each), history.timeline(each.move)
                    self._cached[start.move, timeline.remade_by(start.move)].append(start)
                    for stretch in stretches:
                        self._cached[stretch.to, timeline.remade_by(stretch.to)].append(stretch)

    def add(self, move: Move) -> None:
        if move.kind not in KINDS:
            self._rules, self._missing = None, unknown_kind(move.kind).message
        if self._rules is None or self.failure:
            return
        self._unscripted += move.kind not in SCRIPTED
        if move.jump:
            self._jump(self._rules, move, move.jump.to)
            if move.removes and not self.failure:
                self._remake_without(self._rules, move, move.jump)
        elif move.kind in SCRIPTED:
            self._remake(self._rules, move)
            self._start.played = move.move
        if self._wanted[move.move]:
            self._starts[move.move] = self._start.copy()
        self._check_snapshots(move.move, 0)

    def _check_snapshots(self, move: int, removal: int) -> None:
        for cached in self._cached.get((move, removal), ()):
            if self._match and not self.failure and self._differs(cached, self._match):
                message = f"The snapshot at move {move} is not the state that the log gives."
                self.failure = Check("failed", message, move)

    def _differs(self, cached: Snapshot | Stretch, match: Match) -> bool:
        """The table is drawn from the stored snapshot, so it must be what the log gives."""
        with suppress(msgspec.DecodeError):
            if isinstance(cached, Stretch):
                return bool(decode(cached.state) != decode(encode(match.state)))
            own = self._start.snapshot
            return own is not None and _contents(own) != _contents(cached)
        return False

    def _jump(self, rules: Rules, move: Move, to: int) -> None:
        start = self._starts.get(to)
        if start is None:
            message = f"Move {move.move} goes back to move {to}, and the log's index disagrees."
            self.failure = Check("failed", message, move.move)
            return
        self._wanted[to] -= 1
        if not self._wanted[to]:
            del self._starts[to]
        only_narration, self._start = start.played == self._start.played, start.copy()
        if not only_narration:
            self._rebuild_at(rules, to)

    def _remake_without(self, rules: Rules, removal: Move, jump: Jump) -> None:
        """Check that the moves which a removal has kept still replay."""
        history, number = self._history, removal.move
        timeline = history.timeline(number)
        try:
            plan = plan_removal(history.timeline(number - 1), removal.removes, history.move, 0)
            if (plan.to, plan.moves) != (jump.to, jump.moves):
                raise ReplayMismatch(number, "it does not say rightly what it changes")
            for move in history.line(timeline, jump.to + 1):
                if self._match and timeline.has_removed(move.move):
                    self._match.spend(move.events)
                elif move.kind in SCRIPTED:
                    self._start.versions.add(move.rules)
                    self._replay(move)
                    self._note_turn(move)
                self._check_snapshots(move.move, number)
        except (Refused, ReplayMismatch):
            if self._is_played_by(rules):
                message = f"Move {number} takes back move {removal.removes}, which play needs."
                self.failure = Check("failed", message, number)
            else:
                self._unchecked.append(number)
                self._unscripted -= 1
                self._rebuild_at(rules, number)
        self._start.played = number if jump.to < number - 1 else self._start.played

    def _remake(self, rules: Rules, move: Move) -> None:
        if move.kind == "new":
            self._match = self._opening_match(rules)
        self._start.versions.add(move.rules)
        try:
            self._replay(move)
            self._replayed += 1
        except ReplayMismatch as mismatch:
            if self._is_played_by(rules):
                self.failure = Check("failed", f"The rules disagree {mismatch}.", move.move)
                return
            self._unchecked.append(move.move)
            self._match = None
            if move.starts_turn:
                self._rebuild_at(rules, move.move)
        self._compare_state(move)
        self._note_turn(move)

    def _replay(self, move: Move) -> None:
        if self._match is None:
            raise ReplayMismatch(move.move, "its turn no longer replays")
        replay(self._match, move)

    def _is_played_by(self, rules: Rules) -> bool:
        """Say whether only these rules have played the turn, so that it has to replay."""
        # Format 2 did not store how it read a file, so a change in that cannot be ruled out.
        same_files = all(ref.reading for ref in self._settings.opening.files.values())
        return self._start.versions == {rules.version} and same_files and not rules.changed_files

    def _note_turn(self, move: Move) -> None:
        if move.starts_turn or not move.phase:
            snapshot = self._match.snapshot if self._match else self._start.snapshot
            self._start = _Start(snapshot, {move.rules})

    def _compare_state(self, move: Move) -> None:
        if move.rules_shape:
            self._shapes[move.rules] = move.rules_shape
        if move.checksum and self._match and not self._state_differs_at:
            shape = self._shapes.get(move.rules)
            is_same = matches_checksum(self._match.state, move.checksum, shape)
            self._state_differs_at = 0 if is_same else move.move

    def _opening_match(self, rules: Rules) -> Match | None:
        try:
            match = opening_match(rules, self._settings.opening, self._settings.seed_at)
        except Fault:
            return None
        match.snapshot_due = 0
        return match

    def _rebuild_at(self, rules: Rules, move: int) -> None:
        """Rebuild the match from the events stored up to `move`, without checking them."""
        play = self._history.play(self._history.timeline(move))
        settings, start = self._settings, self._start.snapshot
        try:
            self._match = rebuild(rules, settings.opening, settings.seed_at, play, start)
            self._match.snapshot_due = 0
        except Fault:
            self._match = None

    def result(self) -> Check:
        if self._missing:
            return Check("not checked", self._missing, 1)
        if self._rules and (changed := self._rules.changed_files):
            message = f"The file {some(changed)} is no longer read as it was when it was given."
            return Check("not checked", message, 1, "file_changed")
        if self._state_differs_at:
            message = (
                f"The rules now rebuild another state than the table saw, from move "
                f"{self._state_differs_at} on. An `apply`, an `upgrade`, a constant, a default or "
                "the state's fields have changed."
            )
            return Check("not checked", message, self._state_differs_at, "state_changed")
        counts = f"Moves that replay exactly: {self._replayed:,}."
        if self._unscripted:
            counts += (
                f" Narration, talk, undos and others that need no rules: {self._unscripted:,}."
            )
        if self._unchecked:
            message = (
                f"Moves made under other rules that no longer replay: {len(self._unchecked):,}, "
                f"from move {self._unchecked[0]}. {counts}"
            )
            return Check("not checked", message, self._unchecked[0])
        return Check("passed", counts)


def _contents(snapshot: Snapshot) -> object:
    return snapshot.move, snapshot.event, decode(snapshot.state)
