"""The evenings that a table has marked."""

from datetime import date, datetime
from typing import NamedTuple

from turntale._engine.records import PLAY, Move
from turntale._game.models import Seat
from turntale._history.state import SessionState

_SMALL_HOURS = 5 * 3600
_FRESH = 30
"""For so many moves of a new evening, whoever has yet to play in it is given a recap."""


class Evening(NamedTuple):
    """It has the moves that follow `after`."""

    after: int
    title: str


def evening_of(move: Move) -> date:
    """It goes by this machine's clock. Play that runs past midnight is of the day before."""
    return datetime.fromtimestamp(max(move.at - _SMALL_HOURS, 0)).date()


def spelt_date(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def evenings(state: SessionState) -> list[Evening]:
    """List the evenings, the unfinished one last. With none marked, there are none."""
    timeline = state.timeline()
    ends = [each for each in state.settings.adjournments if each.move in timeline]
    days = [*(date.fromisoformat(each.value) for each in ends), evening_of(state.last)]
    starts = zip([0, *(each.move for each in ends)], days, strict=True) if ends else ()
    return [Evening(at, f"Evening {n}: {spelt_date(day)}") for n, (at, day) in enumerate(starts, 1)]


def just_adjourned(state: SessionState, seat: Seat | None) -> int | None:
    """Return the move that ended an evening, unless the seat, or with none anyone, has gone on."""
    head = state.last.move
    for end in reversed(state.settings.adjournments):
        if end.move < head - _FRESH:
            break
        if end.move in state.timeline():
            later = state.history.backwards(range(end.move + 1, head + 1))
            own = (each for each in later if seat in (None, each.seat) and each.seat)
            return None if any(m.kind in PLAY and not m.via for m in own) else end.move
    return None
