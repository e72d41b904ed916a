"""The stand-in, for a front end that gives it seats of its own."""

from collections.abc import Collection

from turntale._client.linked import AnySession, LinkedSession
from turntale._verbs.schedule import stand_in_delay


def is_due(session: AnySession, bots: Collection[str]) -> bool:
    """Say whether it would move at once, if it had these seats as well as those that it has."""
    if isinstance(session, LinkedSession):  # Its server moves for the stand-in.
        return False
    state = session._writer.state()
    people = [seat for seat in state.settings.people(state.last) if seat not in bots]
    return not state.settings.paused and stand_in_delay(state.last, state, people) == 0
