"""A session in a listing."""

from turntale._basics.errors import Fault
from turntale._basics.matching import loose
from turntale._engine.records import KINDS
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._plugins.registry import Registry
from turntale._present.replies import Problem, Summary, title_of
from turntale._present.status import problem_of, seats_of, timestamp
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
        summary.awaited = last.awaited
        summary.problem = None if _has_same_rules(state) else problem_of(state)
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        summary.problem = Problem(fault.code, fault.message)
    return summary


def has_words(summary: Summary, words: list[str]) -> bool:
    names = summary.session, summary.title, summary.game, *(seat.player for seat in summary.seats)
    return all(word in loose(" ".join(names)) for word in words)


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
