"""A session as it stood after one move."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import msgspec
from msgspec.structs import replace

from turntale._basics.errors import Fault, Refused
from turntale._basics.threads import lazy
from turntale._engine.gate import Gate
from turntale._engine.match import Match
from turntale._engine.prompt_ids import PromptIds
from turntale._engine.records import ANYONE, NOBODY, Deadline, Move, Open, Snapshot
from turntale._engine.replay import rebuild, unknown_kind
from turntale._engine.rulebook import Rules
from turntale._engine.stretches import packed, unpacked
from turntale._engine.timeline import MoveTimeline
from turntale._game.blame import guarded
from turntale._game.models import Seat
from turntale._game.roles import Rights
from turntale._history.files import session_rules
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._history.viewer import LogViewer
from turntale._plugins.registry import Registry


class SessionState:
    """A session after the move `last`. Only `match` needs the game to be installed."""

    def __init__(
        self, history: History, registry: Registry, last: Move, hash_: str, settings: TableSettings
    ) -> None:
        self.history = history
        self.registry = registry
        self.settings = settings
        self.last = last
        self.hash = hash_
        self.snapshots_every: int | None = None
        self.snapshot_move = 1
        """The move of the newest snapshot at a turn's start that is stored for this timeline."""

    @classmethod
    def at(cls, history: History, registry: Registry, move: int) -> "SessionState":
        entry, settings = history.entry(move), history.settings(move)
        return cls(history, registry, history.decode(entry.body), entry.hash, settings)

    def earlier(self, move: int) -> "SessionState":
        """Return the same session after another move."""
        then = SessionState.at(self.history, self.registry, move)
        then.snapshots_every = self.snapshots_every
        return then

    def timeline(self) -> MoveTimeline:
        return self.history.timeline(self.last.move)

    def gate(self, seat: Seat | None, owner: bool = False) -> Gate:
        return LogViewer(self.history, self.timeline(), self.settings, seat, owner).gate()

    def secrets_of(self) -> str:
        """Say who has had secrets so far, as `Move.secrets_after` does."""
        if self.last.secrets_of is not None:
            return self.last.secrets_of
        moves = self.history.play_backwards(self.timeline())
        return ANYONE if any(move.secrets_after(NOBODY) != NOBODY for move in moves) else NOBODY

    @lazy
    def rules(self) -> Rules:
        history = self.history
        return session_rules(self.registry, self.settings.opening, history.file, history.move)

    @property
    def attendance(self) -> dict[Seat, bool]:
        return self.settings.attendance(self.last)

    @property
    def has_hidden_roles(self) -> bool:
        """Without its game, it has to be taken that a session may have."""
        return not isinstance(self.match, Match) or self.match.has_hidden_roles

    @property
    def failure(self) -> Exception | None:
        """The error that keeps it from being played, if one does."""
        if isinstance(self.match, Match):
            return self.match.mismatch_cause if self.match.mismatch else None
        return self.match

    def rights(self, seat: Seat) -> Rights:
        """Everyone may talk while the table is paused, and write anything once the game is over."""
        if not isinstance(match := self.match, Match) or not match.rules.book.game.rights:
            return Rights()
        rights = guarded(match.rules.book.game.id, match.rights, seat)
        if match.turn is None:
            return replace(rights, narrate=True, talk=True, whisper=True)
        return replace(rights, talk=True) if self.settings.paused else rights

    def may_consent(self, seat: Seat) -> bool:
        with suppress(Fault):  # A status reports it.
            return self.rights(seat).consent
        return False

    @lazy
    def match(self) -> Match | Fault:
        """The game in progress, or the fault that makes the session read-only."""
        try:
            with self.history.suspecting_damage(self.last.move):
                match = self._rebuild()
        except Fault as fault:
            if fault.code not in ("plugin_failed", "rules_failed", "newer_format"):
                raise
            return fault
        self._adopt_ids(match)
        return match

    def snapshot_from_log(self) -> Snapshot | None:
        """Replay the log for a snapshot, if it is long enough to need one."""
        if (every := self.snapshots_every) is None or self.last.move <= every:
            return None
        timeline = self.timeline()

        def note_stretch(match: Match, next_move: int) -> None:
            match.note_stretch(timeline.before(next_move), every)

        match = self._rebuild(note_stretch)
        match.note_stretch(timeline.before(self.last.move + 1), 1 if match.stretches else every)
        return match.snapshot and packed(match.snapshot, match.stretches, timeline)

    def _rebuild(self, before_move: Callable[[Match, int], None] | None = None) -> Match:
        settings, timeline = self.settings, self.timeline()
        if settings.unknown_kind:
            raise unknown_kind(settings.unknown_kind)
        play = self.history.play(timeline)
        build = partial(rebuild, self.rules, settings.opening, settings.seed_at, play)
        for snapshot in self._snapshots(timeline):
            # A snapshot is only a cache, so the log gets the last word.
            with suppress(Fault, Refused, IndexError, msgspec.DecodeError):
                match = build(snapshot, before_move)
                if match.halted or not match.mismatch:
                    self.snapshot_move = unpacked(snapshot)[0].move
                    return match
        return build(None, before_move)

    def _snapshots(self, timeline: MoveTimeline) -> Iterator[Snapshot]:
        """Yield the newest on the timeline; and if that is in mid-turn, the one it builds on."""
        if self.snapshots_every is None:
            return
        stored = self.history.storage.snapshots(self.history.id, self.rules.version, self.last.move)
        valid = (s for s in stored if s.move in timeline and not timeline.remade_by(s.move))
        for newest in islice(valid, 1):
            yield newest
            with suppress(msgspec.DecodeError):
                start, stretches = unpacked(newest)
                yield from [start] * bool(stretches)

    def _adopt_ids(self, match: Match) -> None:
        """Give the replayed questions the ids that they were stored under."""
        stored = {(each.seat, each.key, each.action): each for each in self.last.open}
        ids = PromptIds(self.last.move, match.state.seats)
        for each in self.last.open:
            ids.next(each.seat, each.unseen and each.seat in match.state.seats)
        for question in match.questions:
            known = stored.get((question.seat, question.prompt.key, question.action))
            if known:
                question.id, question.id_before_undo = known.id, known.id_before_undo
                question.id_before_change = known.id_before_change
            elif question.prompt._answerable():  # Changed rules ask something new.
                question.id = ids.next(question.seat, question.unseen)


def open_prompts(match: Match, move: int, before: list[Open], now: int) -> list[Open]:
    """List the prompts that are open after `move`, giving ids and deadlines to the new ones."""
    opened: list[Open] = []
    ids = PromptIds(move, match.state.seats)
    for question in match.questions:
        if question.id or not question.aside or question.prompt._answerable():
            fresh_id = ids.next(question.seat, question.unseen)
            question.id = question.id or fresh_id
            prompt = Open(
                question.id,
                question.seat,
                question.prompt.key,
                question.aside,
                question.id_before_undo,
                question.id_before_change,
                question.action,
                unseen=question.unseen,
            )
            if limit := question.limit:
                running = {each.deadline.name: each.deadline for each in before if each.deadline}
                fresh = Deadline(limit.name, limit.seconds, now + limit.seconds)
                prompt.deadline = running.get(limit.name, fresh)
            opened.append(prompt)
    return opened
