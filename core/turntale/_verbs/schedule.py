"""Working out when a table next has to move by itself. Each move stores that, and `tick` does it.

So a reminder or a move of the stand-in is made once, by whichever process stores it first.
"""

from collections.abc import Collection

from turntale._engine.deadlines import nearest
from turntale._engine.match import Match
from turntale._engine.records import PLAY, Move, move_of
from turntale._game.models import Seat
from turntale._history.state import SessionState

GRACE_SECONDS = 20
"""How long after any move the stand-in waits, if a person may want to cut in."""


def schedule(move: Move, state: SessionState) -> None:
    """Fill in what is due after `move`, which follows `state`. A pause stops all of it."""
    settings = state.settings
    if move.kind == "pause" or (settings.paused and move.kind != "resume"):
        return
    if deadline := nearest(move.open):
        move.due = deadline.due
    if settings.bots or settings.opening.pace or move.kind == "bot":
        people = settings.people(move)
        move.bot_due = _bot_due(move, state, people)
        if pace := settings.opening.pace:
            running = _running(move, state.last)
            awaited = (seat for seat in move.awaited if seat in people)
            move.reminders = {seat: running.get(seat, move.at + pace) for seat in awaited}


def _bot_due(move: Move, state: SessionState, people: list[Seat]) -> int:
    """With nobody to play for, it would race to the end of the game, so it waits."""
    if move.kind == "bot" and move.value == "once":
        return move.at
    delay = stand_in_delay(move, state, people) if people else None
    return 0 if delay is None else move.at + delay


def stand_in_delay(move: Move, state: SessionState, people: Collection[Seat]) -> int | None:
    """Return the seconds that the stand-in lets pass after `move`, or None if it is not to move.

    It moves only when no person is awaited, so it never takes an answer that was open to one.
    """
    if not move.awaited or any(seat in people for seat in move.awaited):
        return None
    was_undone = any(each.id_before_undo and not each.aside for each in move.open)
    may_cut_in = was_undone or any(each.seat in people for each in move.open)
    if people and not may_cut_in and isinstance(state.match, Match):
        may_cut_in = any(each.prompt.meanwhile for each in state.match.questions)
    return GRACE_SECONDS * may_cut_in


def _running(move: Move, last: Move) -> dict[Seat, int]:
    """Return the reminders that a move leaves as they were.

    A seat's wait starts afresh when it plays or is handed over, and when the question that it has
    kept waiting longest is closed, by whomever.
    """
    if move.kind == "fork":
        return {}
    if move.kind == "remind":
        return last.reminders | dict.fromkeys(move.value, 0)
    played = move.seat if move.kind in PLAY else move.key if move.kind == "handover" else None
    afresh = [played, *(move.value if move.kind == "timeout" else ())]
    return {
        seat: due
        for seat, due in last.reminders.items()
        if seat not in afresh and _oldest_question(last, seat) in _questions(move, seat)
    }


def _questions(move: Move, seat: Seat) -> list[str]:
    return [each.first_id for each in move.open if each.seat == seat and not each.aside]


def _oldest_question(move: Move, seat: Seat) -> str | None:
    return min(_questions(move, seat), key=move_of, default=None)
