"""The characters that a table knows: the game's own, and any that have been voiced."""

from collections.abc import Callable, Sequence
from typing import Any

from turntale._engine.gate import STRUCK
from turntale._engine.match import Match
from turntale._engine.records import Cast
from turntale._game.blame import guarded
from turntale._game.models import Seat
from turntale._history.state import SessionState
from turntale._present.replies import SeatInfo


def voiced_so_far(state: SessionState) -> Cast:
    at = state.last.voices_at
    return (state.history.move(at).voices if at else None) or {}


def characters_of(match: Match, seat: Seat) -> list[str]:
    return _names(match.rules.book.game.characters, match, seat)


def minor_characters_of(match: Match, seat: Seat) -> list[str]:
    return _names(match.rules.book.game.minor_characters, match, seat)


def _names(
    named: Callable[[Any, Seat], Sequence[str]] | None, match: Match, seat: Seat
) -> list[str]:
    if named is None:
        return []
    return guarded(match.rules.book.game.id, lambda: [*map(str, named(match.state, seat))])


def drop_repeated_voices(seats: list[SeatInfo]) -> None:
    """Once the names are filled in, leave out the struck, and any that is listed already."""
    listed = {STRUCK, *(name for seat in seats for name in seat.characters)}
    for seat in seats:
        seat.voices = [name for name in dict.fromkeys(seat.voices) if name not in listed]
        listed.update(seat.voices)
