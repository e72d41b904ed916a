"""Requests from the table, where nobody may undo, restart or overrule the rules alone.

Such a request waits in the store until another player, or the owner, allows it.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._engine.match import TurnFailed
from turntale._engine.records import SCRIPTED, Move, encode
from turntale._game.models import Seat
from turntale._game.validation import checked_name
from turntale._game.words import HANDLE
from turntale._history.consent import (
    ConsentRequest,
    as_stored,
    has_lapsed,
    stored_requests,
    waiting,
)
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._present.sentences import bare_labels
from turntale._present.undo_warning import undo_warning
from turntale._store.storage import Conflict
from turntale._verbs.automatic import carry_out, follow
from turntale._verbs.base import VERBS, Request, SeatRequest
from turntale._verbs.draft import Draft, check_right
from turntale._verbs.fields import argument, option
from turntale._verbs.rewinding import Undo, newest_play_and_redo
from turntale._verbs.writer import MoveWriter, checked_request, request_reused

_TRIES = 100


class Consent(Request, kw_only=True):
    """Settle another player's request, or withdraw your own."""

    id: Annotated[str, argument("ID", "That of the request which is waiting.")]
    answer: Annotated[
        Literal["allow", "decline", "withdraw"], option("ANSWER", "What becomes of it.")
    ] = "allow"

    _group = "Go back"
    _standing = None
    _for_owner = False
    _for_assistants = True

    def _is_so_already(self, state: SessionState) -> bool:
        if self.answer == "allow":
            return bool(_made(state.history, self.id, _could_have_waited))
        held = waiting(state.history)
        return not (held and held.id == self.id)

    def _make(self, writer: MoveWriter) -> int:
        raise Refused("A Consent is not a request for a move. Submit it.", "malformed")


def submit(
    writer: MoveWriter, state: SessionState, request: Request, seat: Seat | None
) -> int | None:
    """Carry out a seat's request, or with no seat the owner's. Return its move, if it made one."""
    checked_request(request)
    try:  # A struct takes any value, and some of these are stored as they are.
        msgspec.json.decode(encode(request), type=type(request))
    except msgspec.ValidationError as error:
        raise Refused(f"The request has a wrong value. {error}.", "malformed") from None
    if isinstance(request, Consent):
        if seat and request.answer != "withdraw":
            check_right(state, seat, "consent")
        return _settle(writer, request, seat)
    if isinstance(request, SeatRequest):
        request = _made_by(seat, request, writer, state)
    request._check_allowed(state, seat)
    if request._needs_consent(state, seat):
        return _ask(writer, state, request, seat)
    return state.last.move if request._is_so_already(state) else carry_out(writer, request)


def _made_by(
    seat: Seat | None, request: SeatRequest, writer: MoveWriter, state: SessionState
) -> SeatRequest:
    if request.as_ is not None:
        request = request._addressed(writer)
        if state.settings.seat(request._who) != seat:
            raise Refused("A request can be made only for one's own seat.", "not_allowed")
    if seat is None and request._needs_seat:
        raise Refused("That is for a seat to do. Open a seat's link.", "not_allowed")
    return replace(request, as_=seat)


def asked_for(asked: ConsentRequest) -> Request:
    """Return what is to be carried out once it is allowed."""
    request = msgspec.convert(asked.fields, VERBS[asked.verb])
    assert isinstance(request, Request)
    return request


def warning_for_undo(state: SessionState, undo: Undo) -> str:
    undo._rehearse(rehearsal := Draft(state, undo._kind(), 0))
    return undo_warning(state, rehearsal.move.jump, undo.as_) if rehearsal.move.jump else ""


def _ask(
    writer: MoveWriter, state: SessionState, request: Request, seat: Seat | None
) -> int | None:
    """Make the move if it needs no consent after all, or else leave it waiting.

    It is rehearsed first, so that nobody is asked about a move that would be refused.
    """
    history, asked = writer.history, _as_asked(request, seat, state)
    asked.program = writer.for_program
    if earlier := _made(
        history, asked.id, lambda move: (move.kind, move.seat) == (asked.kind, seat)
    ):
        return earlier
    if asked.kind in SCRIPTED:  # The rules would change the state that is held.
        state = writer.load(state.last.move)
    rehearsal = Draft(state, asked.kind, writer.context.clock())
    try:
        _prepared(asked, rehearsal)._rehearse(rehearsal)
    except Refused as refusal:
        raise rehearsal.worded(refusal) from None
    except TurnFailed:
        pass  # The real move will find the way round.
    if isinstance(request, Undo) and (jump := rehearsal.move.jump):
        asked.warning = undo_warning(state, jump, seat)
    if _needs_nobody(rehearsal, asked):
        return follow(writer, _make(writer, asked))
    _describe(asked, rehearsal)

    def in_place_of_own(held: list[ConsentRequest]) -> list[ConsentRequest]:
        others = [each for each in held if each.seat != seat]
        if any(each.is_open for each in others):
            message = "Another player's request is waiting. Allow it or decline it first."
            raise Refused(message, "request_waiting")
        return [*others, asked]

    _change(history, in_place_of_own)
    return None


def _as_asked(request: Request, seat: Seat | None, state: SessionState) -> ConsentRequest:
    fields = msgspec.to_builtins(replace(request._with_consent(), request=None))
    # A request outlasts table talk, so `has_lapsed` takes the place of the verb's own check.
    expect = fields.pop("expect", None) if request._expects_newest else None
    absentee = request._absentee()
    return ConsentRequest(
        id=checked_name(request.request or secrets.token_hex(16), "request id"),
        seat=seat,
        kind=request._kind(),
        fields=fields,
        after=state.last.move if expect is None else expect,
        whose="" if absentee is None else state.settings.seat(absentee),
    )


def _settle(writer: MoveWriter, consent: Consent, seat: Seat | None) -> int | None:
    history, id_ = writer.history, checked_name(consent.id, "request id")

    def answerable(held: list[ConsentRequest]) -> ConsentRequest:
        asked = next((each for each in held if each.id == id_), None)
        if asked is None or (not asked.is_open and consent.answer == "allow"):
            message = "That request was settled or withdrawn, or play has moved on."
            raise Refused(message, "stale_request")
        if asked.seat == seat:
            raise Refused("Someone else has to answer your request.", "needs_consent")
        return asked

    def changed(held: list[ConsentRequest], refusal: str = "") -> list[ConsentRequest]:
        if consent.answer == "withdraw":
            return [each for each in held if (each.id, each.seat) != (id_, seat)]
        asked = answerable(held)
        asked.declined, asked.refusal = True, refusal
        return held

    if consent.answer != "allow":
        _change(history, changed)
        return None
    _, held = stored_requests(history)
    earlier = _made(history, id_, _could_have_waited)
    try:
        return follow(writer, earlier or _make(writer, answerable(held)))
    except Refused as refusal:
        if refusal.code in ("depended_on", "rules_changed"):  # Whoever asked has to be told.
            _change(history, partial(changed, refusal=refusal.message))
        raise


def _could_have_waited(move: Move) -> bool:
    return move.ruling or bool(move.jump or getattr(VERBS.get(move.kind), "_asks_to", ""))


def _made(history: History, id_: str, fits: Callable[[Move], bool]) -> int | None:
    """Return the move that a request id has already made. It has to be one that `fits`."""
    number = history.storage.requested(history.id, id_)
    if number and not fits(history.move(number)):
        raise request_reused(id_, number)
    return number


def _make(writer: MoveWriter, asked: ConsentRequest) -> int:
    def fill_in(draft: Draft) -> None:
        _prepared(asked, draft)._draft(draft)

    return writer.make(asked.kind, fill_in, asked.id, (asked,))


def _prepared(asked: ConsentRequest, draft: Draft) -> Request:
    """Begin the move that was asked for, and return the request that is to fill it in."""
    if has_lapsed(asked, draft.state.history, draft.state.last.move):
        raise Refused("Play has moved on since then. Look again, and ask afresh.", "log_moved")
    draft.move.program = asked.program
    draft.made_by(asked.seat)
    return asked_for(asked)


def _needs_nobody(rehearsal: Draft, asked: ConsentRequest) -> bool:
    """The owner needs no consent, nor does a lone player, nor one who undoes their last move."""
    move, state = rehearsal.move, rehearsal.state
    if move.seat is None or {*state.settings.people(state.last)} <= {move.seat, asked.whose}:
        return True
    if move.jump is None or asked.warning:
        return False
    if move.removes and move.removes != newest_play_and_redo(state)[0]:
        return False
    if len(move.jump.moves) > 1:  # An objection takes back only consent that was presumed.
        jumped = map(state.history.move, move.jump.moves)
        return move.kind == "undo" and all(each.via == "presumed" for each in jumped)
    only = state.history.move(move.jump.moves[0])
    # A redo of a ruling, a restart or a removal would be making it again, unasked.
    overrules = move.kind == "redo" and (only.ruling or only.kind in ("restart", "undo_only"))
    is_known_as_own = only.seat == move.seat and only.seen_by is None
    return is_known_as_own and only.via != "setup" and not overrules


def _describe(asked: ConsentRequest, rehearsal: Draft) -> None:
    move = rehearsal.move
    if move.jump:
        timeline = rehearsal.state.timeline()  # An undo also passes over what is already removed.
        asked.moves = [each for each in move.jump.moves if move.kind == "redo" or each in timeline]
    asked.title, asked.private, asked.unseen = move.title, bool(move.secret), bool(move.seen_by)
    # The rehearsal's own texts are not stored, so no gate could fill them in.
    own = {text.id[1:]: text.text or "" for text in rehearsal.texts}
    if move.ruling or own:
        value = {"why": move.value} if move.jump else move.value
        asked.labels = [
            (title, HANDLE.sub(lambda found: own.get(found[1], found[0]), text))
            for title, text in move.labels or bare_labels(value, rehearsal.state.settings)
        ]


def _change(
    history: History, change: Callable[[list[ConsentRequest]], list[ConsentRequest]]
) -> None:
    for _ in range(_TRIES):
        stored, held = stored_requests(history)
        with suppress(Conflict):
            return history.storage.swap_consent_request(history.id, stored, as_stored(change(held)))
        history.head()  # It refuses if the conflict was that the session is gone.
    raise history.damaged("its request for consent cannot be replaced")
