"""Moves that one player may not make alone: most undos, restarts and rulings.

Such a move waits in the store as a petition until someone else grants it. A session has one at a
time. It lapses with the next move, unless that is only table talk, which is how people discuss it.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from turntale._engine.records import Move, encode
from turntale._rules.errors import Refused
from turntale._rules.models import Seat
from turntale._store.storage import Conflict
from turntale.sessions import _play, _repair
from turntale.sessions._door import checked_request
from turntale.sessions._draft import Draft
from turntale.sessions._moment import Moment
from turntale.sessions._session import Session


class Petition(Struct, kw_only=True):
    """A move that someone wants made. With no `seat`, the owner wants it."""

    id: str
    """The request id of the move, so that two people who grant it at once make it once."""
    seat: Seat | None
    kind: Literal["undo", "redo", "restart", "act"]
    after: int
    """The newest move that the petitioner has seen."""
    to: int | None = None
    skip: bool = False
    action: str = ""
    value: Any = None

    # What those who are asked need to know. `ask` fills it in.
    title: str = ""
    private: bool = False
    moves: list[int] = []
    crossed: list[str] = []
    declined: bool = False


class Petitions:
    """A session's petitions."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._clerk = session._clerk
        self._history = session._history
        self._storage = session._history.storage

    def ask(self, petition: Petition) -> None:
        """Make the move if it needs nobody's consent, or else leave it waiting.

        A move that would be refused is refused now, so that nobody is asked in vain.
        """
        checked_request(petition)
        if self._storage.requested(self._history.id, petition.id):
            return
        # A rehearsal spoils the match that it is run on, so it gets one of its own.
        rehearsal = Draft(self._clerk._load(self._history.head()), petition.kind)
        try:
            _carry_out(rehearsal, petition)
        except Refused as refusal:
            raise self._clerk._worded(refusal, rehearsal) from None
        move = rehearsal.move
        if move.seat and move.kind == "act" and not move.ruling:
            self._session.act(move.seat, move.key, petition.value, request=petition.id)
        elif self._is_free(move, rehearsal.moment):
            self._clerk.make(petition.kind, petition.id, _carry_out, petition)
        else:
            _describe(petition, rehearsal)
            self._change(lambda waiting: _in_place_of(waiting, petition))

    def waiting(self) -> tuple[str | None, Petition | None]:
        """Return what is stored, which changes whenever the petition does, and the petition."""
        stored = self._storage.petitions([self._history.id]).get(self._history.id)
        if stored is None:
            return None, None
        petition = msgspec.json.decode(stored, type=Petition)
        if not _has_lapsed(petition, self._clerk.moment()):
            return stored, petition
        with suppress(Conflict):
            self._storage.swap_petition(self._history.id, stored, None)
        return None, None

    def grant(self, id_: str, seat: Seat | None) -> None:
        """Consent as `seat`, or with None, as the owner. The move is the petitioner's."""
        _, petition = self.waiting()
        if self._storage.requested(self._history.id, id_):
            return
        petition = _answerable(petition, id_, seat)
        self._clerk.make(petition.kind, petition.id, _carry_out, petition)

    def decline(self, id_: str, seat: Seat | None) -> None:
        """Turn a petition down. It stays, without its value, so that the petitioner is told."""

        def declined(waiting: Petition | None) -> Petition:
            if waiting and waiting.id == id_ and waiting.declined:
                return waiting
            petition = _answerable(waiting, id_, seat)
            return msgspec.structs.replace(petition, declined=True, value=None)

        self._change(declined)

    def withdraw(self, id_: str, seat: Seat | None) -> None:
        self._change(lambda held: None if held and (held.id, held.seat) == (id_, seat) else held)

    def _change(self, change: Callable[[Petition | None], Petition | None]) -> None:
        while True:
            stored, waiting = self.waiting()
            new = change(waiting)
            with suppress(Conflict):
                body = None if new is None else encode(new).decode()
                return self._storage.swap_petition(self._history.id, stored, body)
            self._history.head()  # It refuses if the conflict was that the session is gone.

    def _is_free(self, move: Move, moment: Moment) -> bool:
        if move.seat is None or len(moment.company.players) == 1:
            return True
        if move.jump is None or move.jump.crossed or len(move.jump.moves) > 1:
            return False
        only = self._history.move(move.jump.moves[0])
        # A redo of a ruling or a restart would be making it again, unasked.
        overrules = move.kind == "redo" and (only.ruling or only.kind == "restart")
        return only.seat == move.seat and only.via != "setup" and not overrules


def _carry_out(draft: Draft, petition: Petition) -> None:
    if _has_lapsed(petition, draft.moment):
        raise Refused("Play has moved on since then. Look again, and ask afresh.", "log_moved")
    match petition.kind:
        case "undo":
            _repair.undo(draft, petition.seat, petition.to, True, None)
        case "redo":
            _repair.redo(draft, petition.seat, petition.to, None)
        case "restart":
            _play.restart(draft, petition.seat, petition.skip)
        case "act":
            _play.act(draft, petition.seat or "", petition.action, petition.value, None)


def _describe(petition: Petition, rehearsal: Draft) -> None:
    move = rehearsal.move
    if move.jump:
        petition.moves, petition.crossed = move.jump.moves, move.jump.crossed
    elif move.kind == "act":
        petition.action, petition.private = move.key, bool(move.secret)
        petition.title = rehearsal.moment.rules.book.actions[move.key].title


def _has_lapsed(petition: Petition, moment: Moment) -> bool:
    if not 1 <= petition.after <= moment.last.move:
        return True
    pages = moment.history.pages(petition.after + 1, moment.last.move)
    return any(moment.history.decode(link.body).kind != "talk" for page in pages for link in page)


def _in_place_of(waiting: Petition | None, petition: Petition) -> Petition:
    if waiting and not waiting.declined and waiting.seat != petition.seat:
        message = "Another player's request is waiting. Allow it or decline it first."
        raise Refused(message, "request_waiting")
    return petition


def _answerable(petition: Petition | None, id_: str, seat: Seat | None) -> Petition:
    if petition is None or petition.id != id_ or petition.declined:
        message = "That request no longer stands: it was settled or withdrawn, or play moved on."
        raise Refused(message, "stale_request")
    if petition.seat == seat:
        raise Refused("Someone else has to answer your request.", "needs_consent")
    return petition
