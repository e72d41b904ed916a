"""A session in a listing."""

from turntale._basics.errors import Fault
from turntale._basics.matching import loose
from turntale._engine.match import Match
from turntale._engine.records import KINDS, Cast
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._plugins.registry import Registry
from turntale._present.replies import Problem, Summary, title_of
from turntale._present.status import cast_of, forked_from, problem_of, seats_of, timestamp
from turntale._present.story.edits import given_title


def story_title(state: SessionState) -> str:
    opening = state.settings.opening
    untitled = title_of(state.history.name, opening.game, opening.title)
    return given_title(state, state.gate(None))[0] or untitled


def summary_of(history: History, registry: Registry) -> Summary:
    """A damaged session is marked, so that it keeps no other from being listed."""
    summary = Summary(
        session=history.name, game="", move=0, at="", over=False, paused=False,
        phase=None, turn=None, seats=[], awaited=[],
    )  # fmt: skip
    try:
        if not history.family:
            raise history.damaged("its name cannot be read")
        summary.move = history.head()
        state = SessionState.at(history, registry, summary.move)
        last, settings = state.last, state.settings
        summary.game, summary.seats = settings.opening.game, seats_of(state)
        summary.title = story_title(state)
        summary.at, summary.over, summary.paused = timestamp(last), not last.phase, settings.paused
        summary.phase, summary.turn = last.phase or None, last.turn or None
        summary.awaited, summary.forked_from = last.openly_awaited, forked_from(state)
        cast = history.move(last.cast_at).cast if last.cast_at else None
        if not _has_same_rules(state):
            summary.problem = problem_of(state)
            if isinstance(state.match, Match):  # It may be from before casts were stored.
                cast = cast_of(state.match, last)
        names = state.gate(None).let_out(cast, Cast) if cast else {}
        for seat in summary.seats:
            seat.characters = names.get(seat.id, [])
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        summary.problem = Problem(fault.code, fault.message)
    return summary


def keywords_of(summary: Summary) -> str:
    """Return all that a search can find a session by."""
    people = (name for seat in summary.seats for name in (seat.player, *seat.characters))
    return loose(" ".join([summary.session, summary.title, summary.game, *people]))


def _has_same_rules(state: SessionState) -> bool:
    """Rules that made a session's last move can go on with it, so no replay is needed."""
    opening = state.settings.opening
    last = next((m for m in state.history.play_backwards(state.timeline()) if m.rules), None)
    if last is None or last.detour or state.last.kind not in KINDS:
        return False
    try:
        return last.rules == state.registry.rules(opening.game, opening.house_rules).version
    except Fault:
        return False
