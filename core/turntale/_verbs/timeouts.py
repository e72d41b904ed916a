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
    waited_for = (each for each in move.open if each.deadline == deadline and not each.aside)
    move.key, move.value = deadline.name, list(dict.fromkeys(each.seat for each in waited_for))
    move.late = move.late | {each.seat: each.key for each in move.open if each.deadline == deadline}
    draft.played = True
    draft.record_result(match, match.time_out(move.move, deadline.name))


def remind(draft: Draft) -> None:
    """Note who has kept the table waiting for longer than its pace."""
    reminders = draft.state.last.reminders
    draft.move.value = [seat for seat, due in reminders.items() if 0 < due <= draft.move.at]
    if not draft.move.value:
        raise Refused("No reminder is due.", "not_available")
