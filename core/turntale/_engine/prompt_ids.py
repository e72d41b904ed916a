"""Giving ids to the prompts that a move leaves open."""

from collections import Counter
from collections.abc import Iterable

from turntale._game.models import Seat

_FIRST_UNSEEN, _FOR_EACH_SEAT = 5000, 100


class PromptIds:
    """Numbers the prompts in order: `14.1`, `14.2`.

    Each seat's unseen ones are counted apart, or a gap would tell that others are asked.
    """

    def __init__(self, move: int, seats: Iterable[Seat]) -> None:
        self._move, self._seats = move, list(seats)
        self._counts = Counter[int]()

    def next(self, seat: Seat, unseen: bool) -> str:
        first = _FIRST_UNSEEN + _FOR_EACH_SEAT * self._seats.index(seat) if unseen else 0
        self._counts[first] += 1
        return f"{self._move}.{first + self._counts[first]}"
