"""Storing moves: once each, durably, and whoever else is writing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics.errors import Fault, Refused, brief
from turntale._engine import chain
from turntale._engine.match import Match, TurnFailed
from turntale._engine.records import CARE, SCRIPTED, UNSEEN, Detour, Move, Record, Snapshot
from turntale._engine.stretches import packed
from turntale._game.hooks import Notice
from turntale._game.validation import checked_name
from turntale._history.log import History, existing_move
from turntale._history.settings import TableSettings
from turntale._history.state import SessionState
from turntale._history.tombstones import store_tombstones
from turntale._plugins.registry import Registry
from turntale._store.storage import SNAPSHOTS_KEPT, Conflict, Storage, Tip
from turntale._verbs import timeouts
from turntale._verbs.draft import Draft
from turntale._verbs.follow_up import FollowUp


class StoreContext(Struct, frozen=True):
    """What the sessions of one store share."""

    storage: Storage
    registry: Registry
    follow_up: FollowUp
    logger: Any
    """A structlog logger, or None if nobody asked for diagnostics."""
    snapshots_every: int | None
    clock: Callable[[], float]
    strict: bool = False
    """A turn that fails before it asks anything fails the move too, as a game's author wants."""

    def quiet_writer(self, history: History) -> "MoveWriter":
        """Return a writer for a log that is not ready to be played, so no listener is told."""
        within = replace(self, storage=history.storage, snapshots_every=None)
        return MoveWriter(within, history, quiet=True)


class MoveWriter:
    """Holds a session's newest state in memory, and makes moves on it.

    A move is drafted on the held state without first asking the store for news. If someone has
    moved since, storing it conflicts, and it is drafted again on the true state. So a move is
    only ever stored, or refused, against the newest one.
    """

    def __init__(self, context: StoreContext, history: History, *, quiet: bool = False) -> None:
        self.context = context
        self.history = history
        self._quiet, self._restores = quiet, 0
        self._held: SessionState | None = None
        self.for_program = False
        """Whether the request in hand is a program's."""

    def state(self, at: int | None = None) -> SessionState:
        """Return the session after move `at`, or as it is now."""
        if at is not None and (held := self._newest()) and held.last.move == at:
            return held
        head = self.history.head()
        if (move := existing_move(at, head)) != head:
            return self.load(move)
        self._held, self._restores = self._newest() or self.load(head), self.history.restores
        return self._held

    def newest(self) -> SessionState:
        """Return the held state, without asking the store for news if there is one."""
        return self._newest() or self.state()

    def _newest(self) -> SessionState | None:
        """Return the held state, unless the log has since been seen to be otherwise."""
        held, seen = self._held, self.history.seen
        is_newest = (
            held and seen and (held.hash, self._restores) == (seen.hash, self.history.restores)
        )
        return held if is_newest else None

    def leaves_nothing_to_do(self, move: int) -> bool:
        """Say cheaply that a move is followed by no presumed answer, and none of the stand-in's."""
        held = self._held
        if held is None or held.last.move != move or held.last.bot_due:
            return False
        if isinstance(match := held.match, Match):
            for question in match.questions:
                if question.presumed:
                    return False
        return True

    def load(self, move: int) -> SessionState:
        """Return a state of the caller's own, which a draft is free to spoil."""
        state = SessionState.at(self.history, self.context.registry, move)
        state.snapshots_every = self.context.snapshots_every
        return state

    def make(
        self,
        kind: str,
        fill_in: Callable[[Draft], None],
        request: str | None = None,
        arguments: tuple[object, ...] = (),
    ) -> int:
        """Store the move that `fill_in` drafts, and return its number.

        A `request` id makes one move only. A repeat has to have the same `arguments`.
        """
        content = (kind, *arguments)
        if request is not None:
            request = checked_name(request, "request id")
            checked_request(content)
        lost_to: list[Tip] = []
        detour: Detour | None = None
        while True:
            state, now = self.newest(), self.context.clock()
            # Looked up after the state is fixed, so that a twin stored later causes a conflict.
            if request and (earlier := self.repeat_of(request, content)):
                return earlier
            if kind != "timeout" and 0 < state.last.due <= now:
                with suppress(Fault):  # A game that cannot time out must not block every move.
                    self.time_out()
                state = self.newest()
            draft = Draft(state, kind, now)
            draft.move.detour, draft.move.program, detour = detour, self.for_program, None
            try:
                fill_in(draft)
                record = draft.seal(request, content)
                snapshot = self._snapshot(draft)
                self.context.storage.append(self.history.id, state.hash, [record], snapshot)
            except Conflict:
                self._held = None
                lost_to.append(self.history.tip())
                if lost_to.count(lost_to[-1]) > 2:  # No rival has moved, so no rival is the cause.
                    raise self.history.damaged("something is in the next move's way") from None
            except Refused as refusal:
                if draft.played:
                    self._held = None
                lost_to.append(tip := self.history.tip())
                if tip.hash == state.hash or lost_to.count(tip) > 2:
                    raise draft.worded(refusal) from None
                self._held = None
            except TurnFailed as failure:
                self._held, detour = None, failure.detour
                if self.context.strict:
                    raise
            except BaseException:
                self._held = None
                raise
            else:
                self._advance(state, record)
                if record.move.link:
                    with suppress(Fault):  # The log has it, and a deletion or a restore reads that.
                        store_tombstones(self.history, record.entry.move - 1)
                self.announce(state.settings, state.last)
                return record.entry.move

    def time_out(self) -> list[int]:
        """Make each timeout that is due by the newest state that is known, and return its move."""
        made = []
        with suppress(Refused):  # Another process was quicker, or the session cannot be played.
            while 0 < self.newest().last.due <= self.context.clock():
                made.append(self.make("timeout", timeouts.time_out))
        return made

    def repeat_of(self, request: str, content: object) -> int | None:
        """Return the move that this request has already made, if it has."""
        number = self.context.storage.requested(self.history.id, request)
        if number is None:
            return None
        self.history.tip()
        entry = self.history.entry(number)
        (record,) = self.history.with_texts([entry], [self.history.decode(entry.body)])
        move = record.move
        if any(text.salt is None for text in record.texts):
            same = self._could_have_made(content, move)
        else:
            same = chain.fingerprint(content, entry.nonce, record.texts) == move.fingerprint
        if same:
            return number
        raise request_reused(request, number)

    def _could_have_made(self, content: object, move: Move) -> bool:
        """A strike spoils a move's fingerprint, which leaves its kind and its seat to compare."""
        match content:
            case (move.kind, str(who), *_):
                return move.seat is None or self.state(move.move).settings.seat(who) == move.seat
            case _:
                return False

    def _snapshot(self, draft: Draft) -> tuple[str, Snapshot] | None:
        """Return a snapshot that is due to be stored with this move, and plan the next."""
        state, every = draft.state, self.context.snapshots_every
        if draft.move.jump or every is None or not isinstance(match := state.match, Match):
            return None
        start, move, stretches = match.snapshot, draft.move.move, None
        if start and start.move - state.snapshot_move >= every:
            stretches, state.snapshot_move = [], start.move
        if start and match.note_stretch(move, every):
            stretches = match.stretches
        match.snapshot_due = state.snapshot_move + every
        if start is None or stretches is None:
            return None
        return match.rules.version, packed(start, stretches, self.history.timeline(move))

    def keep_first_snapshots(self) -> None:
        """Give a log that was copied here the snapshots that playing it would have left."""
        head, every = self.history.head(), self.context.snapshots_every or 0
        with suppress(Fault, Refused):  # Whoever opens the session will be told why.
            for move in sorted({head - every * back for back in range(SNAPSHOTS_KEPT)}):
                if move > 0 and (snapshot := (state := self.load(move)).snapshot_from_log()):
                    rules, tip = state.rules.version, (move, state.hash)
                    self.context.storage.keep_snapshot(self.history.id, tip, rules, snapshot)

    def _advance(self, state: SessionState, record: Record) -> None:
        move = state.last = record.move
        state.hash = record.entry.hash
        if move.kind in CARE:
            state.settings.note(move)
        self.history.note(record)
        # The rules take no part in narration, so the match outlasts a jump over nothing else.
        jumped = map(self.history.move, move.jump.moves if move.jump else ())
        if any(each.kind in SCRIPTED or each.removes for each in jumped):
            self._held = None

    def announce(self, settings: TableSettings, move: Move) -> None:
        if self._quiet:
            return
        name, players, context = self.history.name, settings.players, self.context
        kind, seat = (move.kind, move.seat) if move.seen_by is None else (UNSEEN, None)
        if logger := context.logger:
            logger.info("move_stored", session=name, move=move.move, kind=kind, seat=seat)
        context.follow_up.note_move()
        for plugin in context.registry.listeners:
            notice = Notice(
                session=name,
                game=settings.opening.game,
                move=move.move,
                kind=kind,
                seat=seat,
                over=not move.phase,
                awaited={each: players[each] for each in move.openly_awaited},
            )
            context.follow_up.tell(plugin, notice)


def request_reused(request: str, move: int) -> Refused:
    message = f"The request id {brief(request)} made move {move}, which was something else."
    return Refused(f"{message} Use a new id for a new request.", "request_reused")


def checked_request(content: object) -> None:
    """Refuse a request that could not be written down as JSON."""
    try:
        chain.encode_request(content)
    except (TypeError, ValueError, RecursionError) as error:
        raise Refused("The request is not valid JSON text.", "invalid_value") from error
