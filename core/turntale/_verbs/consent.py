"""Requests from the table, where nobody may undo, restart or overrule the rules alone.

Such a request waits in the store until another player, or the owner, allows it.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._engine.match import TurnFailed
from turntale._engine.records import Move, encode
from turntale._game.actions import Ruling
from turntale._game.models import Seat
from turntale._game.validation import checked_name
from turntale._game.words import HANDLE
from turntale._history.consent import ConsentRequest, has_lapsed, waiting
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._present.sentences import bare_labels
from turntale._present.undo_warning import undo_warning
from turntale._store.storage import Conflict
from turntale._verbs import play, repair, requests, seating
from turntale._verbs.dispatch import carry_out, follow_with_bots, value_of
from turntale._verbs.draft import Draft
from turntale._verbs.voices import for_seat
from turntale._verbs.writer import MoveWriter, checked_request, request_reused

_ASKED_FOR = ("undo", "redo", "restart", "bot", "handover")
_TRIES = 100

_Askable: TypeAlias = (
    requests.Undo
    | requests.Redo
    | requests.Restart
    | requests.Act
    | requests.Bot
    | requests.Handover
)


def submit(
    writer: MoveWriter, state: SessionState, request: requests.Request, seat: Seat | None
) -> int | None:
    """Carry out a seat's request, or with no seat the owner's. Return its move, if it made one."""
    checked_request(request)
    try:  # A struct takes any value, and some of these are stored as they are.
        msgspec.json.decode(encode(request), type=type(request))
    except msgspec.ValidationError as error:
        raise Refused(f"The request has a wrong value. {error}.", "malformed") from None
    if isinstance(request, requests.SeatRequest):
        request = for_seat(state, request)
        if request.as_ is not None and state.settings.seat(request.as_) != seat:
            raise Refused("A request can be made only for one's own seat.", "not_allowed")
        request = replace(request, as_=seat)
    match request:
        case requests.Consent():
            return _settle(writer, request, seat)
        case requests.Undo() | requests.Redo() | requests.Restart():
            return _ask(writer, request, seat)
        case requests.Whispers() | requests.Tick(early=False):
            pass
        case requests.Join() if seat is not None and request.player != state.settings.players[seat]:
            raise Refused("Only the owner can seat someone else.", "not_allowed")
        case requests.Tick() if seat is not None:
            raise Refused("Only the owner can end a time limit early.", "not_allowed")
        case requests.SeatRequest() if seat is None:
            raise Refused("That is for a seat to do. Open a seat's link.", "not_allowed")
        case requests.Act():
            match_ = Draft(state, "act", 0).match()
            if isinstance(play.action_named(match_, request.action), Ruling):
                return _ask(writer, request, seat)
        case requests.Bot() | requests.Handover() if seat and not _is_free(state, request, seat):
            return _ask(writer, request, seat)
        case requests.Strike():
            repair.readable(state, seat, request.words)
        case requests.Pause() | requests.Resume():
            if state.settings.paused == isinstance(request, requests.Pause):
                return state.last.move  # Someone else was quicker.
    return carry_out(writer, request)


def _is_free(state: SessionState, request: requests.Bot | requests.Handover, seat: Seat) -> bool:
    """Say whether a player may change who plays a seat unasked. Refuse if they may not even ask."""
    whose = state.settings.seat(request.seat)
    is_once = isinstance(request, requests.Bot) and request.once
    if whose == seat and isinstance(request, requests.Bot):
        return True
    if is_once and whose in state.settings.bots:
        return True
    is_overdue = whose != seat and state.last.is_overdue(whose)
    if is_overdue and (is_once or isinstance(request, requests.Handover)):
        return False
    if isinstance(request, requests.Handover):
        message = "Only the owner can hand a seat over, unless it is someone else's and is overdue."
    else:
        message = "That is for the seat's own player or the owner, unless its answer is overdue."
    raise Refused(message, "not_allowed")


def warning_for_undo(state: SessionState, seat: Seat | None, to: int | None) -> str:
    rehearsal = Draft(state, "undo", 0)
    repair.undo(rehearsal, seat, to, force=True, expect=None)
    return undo_warning(state, rehearsal.move.jump, seat) if rehearsal.move.jump else ""


def _ask(
    writer: MoveWriter,
    request: _Askable,
    seat: Seat | None,
) -> int | None:
    """Make the move if it needs no consent, or else leave it waiting.

    It is rehearsed first, so that nobody is asked about a move that would be refused.
    """
    history, head = writer.history, writer.history.head()
    id_ = checked_name(request.request or secrets.token_hex(16), "request id")
    asked = _as_asked(request, id_, seat, writer.state(head))
    asked.program = writer.for_program
    if earlier := _made(history, id_, lambda move: (move.kind, move.seat) == (asked.kind, seat)):
        return earlier
    # Drafting an undo or a redo runs no rules, so it cannot spoil the state that is held.
    state = writer.state(head) if asked.kind in ("undo", "redo") else writer.load(head)
    rehearsal = Draft(state, asked.kind, writer.context.clock())
    try:
        _draft(rehearsal, asked)
    except Refused as refusal:
        raise rehearsal.worded(refusal) from None
    except TurnFailed:
        pass  # The real move will find the way round.
    if asked.kind == "undo" and (jump := rehearsal.move.jump):
        asked.warning = undo_warning(state, jump, seat)
    if _needs_nobody(rehearsal, asked.warning):
        return follow_with_bots(writer, writer.make(asked.kind, id_, _draft, asked))
    _describe(asked, rehearsal)

    def in_place_of(held: ConsentRequest | None) -> ConsentRequest:
        if held and held.is_open and held.seat != seat:
            message = "Another player's request is waiting. Allow it or decline it first."
            raise Refused(message, "request_waiting")
        return asked

    _change(history, in_place_of)
    return None


def _as_asked(
    request: _Askable, id_: str, seat: Seat | None, state: SessionState
) -> ConsentRequest:
    expect = getattr(request, "expect", None)
    after = state.last.move if expect is None else expect
    asked = partial(ConsentRequest, id=id_, seat=seat, after=after)
    match request:
        case requests.Act():
            value = value_of(request)
            return asked(kind="act", action=request.action, value=value, reason=request.reason)
        case requests.Restart():
            return asked(kind="restart", skip=request.skip)
        case requests.Bot():
            return asked(kind="bot", whose=state.settings.seat(request.seat))
        case requests.Handover():
            whose = state.settings.seat(request.seat)
            return asked(kind="handover", whose=whose, value=request.player)
    return asked(kind="undo" if isinstance(request, requests.Undo) else "redo", to=request.to)


def _settle(writer: MoveWriter, consent: requests.Consent, seat: Seat | None) -> int | None:
    history, id_ = writer.history, checked_name(consent.id, "request id")

    def answerable(held: ConsentRequest | None) -> ConsentRequest:
        if held is None or held.id != id_ or (not held.is_open and consent.answer == "allow"):
            message = "That request was settled or withdrawn, or play has moved on."
            raise Refused(message, "stale_request")
        if held.seat == seat:
            raise Refused("Someone else has to answer your request.", "needs_consent")
        return held

    def changed(held: ConsentRequest | None) -> ConsentRequest | None:
        if consent.answer == "withdraw":
            return None if held and (held.id, held.seat) == (id_, seat) else held
        return replace(answerable(held), declined=True)

    if consent.answer != "allow":
        _change(history, changed)
        return None
    _, held = waiting(history)
    earlier = _made(history, id_, lambda move: move.ruling or move.kind in _ASKED_FOR)
    move = earlier or writer.make((asked := answerable(held)).kind, id_, _draft, asked)
    return follow_with_bots(writer, move)


def _made(history: History, id_: str, fits: Callable[[Move], bool]) -> int | None:
    """Return the move that a request id has already made. It has to be one that `fits`."""
    number = history.storage.requested(history.id, id_)
    if number and not fits(history.move(number)):
        raise request_reused(id_, number)
    return number


def _draft(draft: Draft, asked: ConsentRequest) -> None:
    """Draft the move that was asked for. Consent is what forces an undo past a roll."""
    if has_lapsed(asked, draft.state.history, draft.state.last.move):
        raise Refused("Play has moved on since then. Look again, and ask afresh.", "log_moved")
    draft.move.program = asked.program
    match asked.kind:
        case "undo":
            repair.undo(draft, asked.seat, asked.to, force=True, expect=None)
        case "redo":
            repair.redo(draft, asked.seat, asked.to, expect=None)
        case "restart":
            play.restart(draft, asked.seat, asked.skip)
        case "act":
            play.act(draft, asked.seat or "", asked.action, asked.value, asked.reason)
        case "bot":
            draft.made_by(asked.seat)
            seating.bot(draft, asked.whose, "once")
        case "handover":
            repair.handover(draft, asked.whose, asked.value)
            draft.made_by(asked.seat)


def _needs_nobody(rehearsal: Draft, warning: str) -> bool:
    """The owner needs no consent, nor does a lone player, nor one who undoes their last move."""
    move, state = rehearsal.move, rehearsal.state
    absent = move.key if move.kind in ("bot", "handover") else None
    if move.seat is None or {*state.settings.people(state.last)} <= {move.seat, absent}:
        return True
    if move.jump is None or warning:
        return False
    if len(move.jump.moves) > 1:  # An objection takes back only consent that was presumed.
        jumped = map(state.history.move, move.jump.moves)
        return move.kind == "undo" and all(each.via == "presumed" for each in jumped)
    only = state.history.move(move.jump.moves[0])
    # A redo of a ruling or a restart would be making it again, unasked.
    overrules = move.kind == "redo" and (only.ruling or only.kind == "restart")
    return only.seat == move.seat and only.via != "setup" and not overrules


def _describe(asked: ConsentRequest, rehearsal: Draft) -> None:
    move = rehearsal.move
    if move.jump:
        asked.moves = move.jump.moves
    asked.title, asked.private = move.title, bool(move.secret)
    # The rehearsal's own texts are not stored, so no gate could fill them in.
    own = {text.id[1:]: text.text or "" for text in rehearsal.texts}
    asked.labels = [
        (title, HANDLE.sub(lambda found: own.get(found[1], found[0]), text))
        for title, text in move.labels or bare_labels(move.value, rehearsal.state.settings)
        if move.ruling
    ]


def _change(
    history: History, change: Callable[[ConsentRequest | None], ConsentRequest | None]
) -> None:
    for _ in range(_TRIES):
        stored, held = waiting(history)
        new = change(held)
        with suppress(Conflict):
            body = None if new is None else encode(new).decode()
            return history.storage.swap_consent_request(history.id, stored, body)
        history.head()  # It refuses if the conflict was that the session is gone.
    raise history.damaged("its request for consent cannot be replaced")
