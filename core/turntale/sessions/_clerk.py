"""Storing moves: once each, durably, and whoever else is writing."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from turntale._engine import chain
from turntale._engine.blame import describe
from turntale._engine.match import Match
from turntale._engine.records import CARE, Kind, Move, Record, Snapshot
from turntale._rules.errors import Refused, brief
from turntale._rules.hooks import Notice
from turntale._store.storage import Conflict, Storage
from turntale.sessions._catalog import Catalog
from turntale.sessions._diagnostics import Diagnostics
from turntale.sessions._door import checked_name, checked_request
from turntale.sessions._draft import Draft
from turntale.sessions._history import History, no_such_move
from turntale.sessions._moment import Moment


class Surroundings(Struct, frozen=True):
    """What the sessions of one store share."""

    storage: Storage
    catalog: Catalog
    diagnostics: Diagnostics
    snapshots_every: int | None


class Clerk:
    """Holds a session's newest moment in memory, and makes moves on it.

    A move is drafted on the held moment without first asking the store for news. If someone has
    moved since, storing it conflicts, and it is drafted again on the true state. So a move is
    only ever stored, or refused, against the newest one.
    """

    def __init__(self, around: Surroundings, history: History, *, quiet: bool = False) -> None:
        self.around = around
        self.history = history
        self._quiet = quiet
        self._held: Moment | None = None

    def moment(self, at: int | None = None) -> Moment:
        """Return the session after move `at`, or as it is now."""
        if self._held and at == self._held.last.move:
            return self._held
        head = self.history.head()
        if at is not None and not 1 <= at <= head:
            raise no_such_move(at, head)
        if at is not None and at != head:
            return self._load(at)
        if self._held is None or self._held.last.move != head:
            self._held = self._load(head)
        return self._held

    def _load(self, move: int) -> Moment:
        moment = Moment.at(self.history, self.around.catalog, move)
        moment.snapshots_every = self.around.snapshots_every
        return moment

    def make(
        self, kind: Kind, request: str | None, fill_in: Callable[..., None], *args: Any
    ) -> int:
        """Store the move that `fill_in(draft, *args)` makes, and return its number."""
        content = (kind, *args)
        if request is not None:
            request = checked_name(request, "request id")
            checked_request(content)
        while True:
            moment = self._held or self.moment()
            # Looked up after the moment is fixed, so that a twin stored later causes a conflict.
            if request and (earlier := self.repeat_of(request, content)):
                return earlier
            draft = Draft(moment, kind)
            try:
                fill_in(draft, *args)
                record = draft.seal(request, content)
                self.around.storage.append(self.history.id, record, self._snapshot(draft))
            except Conflict:
                self._held = None
            except Refused as refusal:
                if draft.played:
                    self._held = None
                if self.history.head() == moment.last.move:
                    raise self._worded(refusal, draft) from None
                self._held = None
            except BaseException:
                self._held = None
                raise
            else:
                self._advance(moment, record)
                self.announce(moment)
                return record.link.move

    def repeat_of(self, request: str, content: object) -> int | None:
        """Return the move that this request has already made, if it has."""
        number = self.around.storage.requested(self.history.id, request)
        if number is None:
            return None
        link = self.history.link(number)
        (record,) = self.history.with_texts([link], [self.history.decode(link.body)])
        move = record.move
        if any(text.salt is None for text in record.texts):
            same = self._could_have_made(content, move)
        else:
            same = chain.fingerprint(content, link.nonce, record.texts) == move.fingerprint
        if same:
            return number
        message = f"The request id {brief(request)} made move {number}, which was something else."
        raise Refused(f"{message} Use a new id for a new request.", "request_reused")

    def _could_have_made(self, content: object, move: Move) -> bool:
        """A strike spoils a move's fingerprint, which leaves its kind and its seat to compare."""
        match content:
            case (move.kind, str(who), *_):
                return move.seat is None or self.moment(move.move).company.seat(who) == move.seat
            case _:
                return False

    def _snapshot(self, draft: Draft) -> tuple[str, Snapshot] | None:
        """Return a snapshot that is due to be stored with this move, and plan the next."""
        moment, every = draft.moment, self.around.snapshots_every
        if not draft.played or every is None or not isinstance(match := moment.match, Match):
            return None
        snapshot, match.snapshot = match.snapshot, None
        if snapshot and snapshot.move - moment.snapshot_move < every:
            snapshot = None
        if snapshot:
            moment.snapshot_move = snapshot.move
        match.snapshot_due = moment.snapshot_move + every
        return (match.rules.version, snapshot) if snapshot else None

    def _advance(self, moment: Moment, record: Record) -> None:
        move = moment.last = record.move
        moment.hash = record.link.hash
        if move.kind in CARE:
            moment.company.note(move)
        if move.jump:
            self._held = None

    def _worded(self, refusal: Refused, draft: Draft) -> Refused:
        """A refusal may name things by their handles, so it passes the gate like all else."""
        return Refused(draft.fill([refusal.message])[0], refusal.code)

    def announce(self, moment: Moment) -> None:
        if self._quiet:
            return
        move, name, diagnostics = moment.last, self.history.name, self.around.diagnostics
        diagnostics.note("move_stored", name, move.move, kind=move.kind, seat=move.seat)
        for plugin in self.around.catalog._listeners:
            players = moment.company.players
            notice = Notice(
                session=name,
                game=moment.company.opening.game,
                move=move.move,
                kind=move.kind,
                seat=move.seat,
                over=not move.phase,
                awaited={each.seat: players[each.seat] for each in move.open if not each.aside},
            )
            try:
                plugin.notify(notice)
            except (Exception, SystemExit) as error:
                failure = {"plugin": plugin.name, "source": plugin.source, "error": describe(error)}
                diagnostics.warn("listener_failed", name, move.move, **failure)
