"""Drafting the moves by which time runs out."""

from turntale._basics.errors import Refused
from turntale._engine.deadlines import nearest
from turntale._verbs.draft import Draft


def time_out(draft: Draft, early: bool = False) -> None:
    """End the nearest time limit. Unless it is ended `early`, it has to be due."""
    move, match = draft.move, draft.match_in_play()
    deadline = nearest(move.open)
    if deadline is None or not (early or deadline.due <= move.at):
        raise Refused(f"No time limit is {'running' if early else 'due'}.", "not_available")
    closing = [each for each in move.open if each.deadline == deadline]
    waited_for = (each.seat for each in closing if not (each.aside or each.unseen))
    move.key, move.value = deadline.name, list(dict.fromkeys(waited_for))
    move.late = move.late | {each.seat: each.key for each in closing}
    if all(each.unseen for each in closing):
        move.seen_by = tuple(dict.fromkeys(each.seat for each in closing))
    draft.played = True
    draft.record_result(match, match.time_out(move.move, deadline.name))


def remind(draft: Draft) -> None:
    """Note who has kept the table waiting for longer than its pace.

    Those who are awaited unseen get a move of their own, which no seat sees.
    """
    move, last = draft.move, draft.state.last
    due = [seat for seat, at in last.reminders.items() if 0 < at <= move.at]
    if not due:
        raise Refused("No reminder is due.", "not_available")
    move.value = [seat for seat in due if seat in last.openly_awaited]
    if not move.value:
        move.value, move.seen_by = due, ()
