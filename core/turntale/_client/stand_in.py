"""The stand-in, for a front end that gives it seats of its own."""

from collections.abc import Collection

from turntale._verbs.schedule import stand_in_delay
from turntale.sessions import Session


def is_due(session: Session, bots: Collection[str]) -> bool:
    """Say whether it would move at once, if it had these seats as well as those that it has."""
    state = session._writer.state()
    people = [seat for seat in state.settings.people(state.last) if seat not in bots]
    return not state.settings.paused and stand_in_delay(state.last, state, people) == 0
