"""The timeline: the moves that count, once undos and redos are taken into account.

Undo and redo change no stored move. Each is a jump, which says that play stands as it did after
some earlier move. So the *line* at any move is the span of moves back to the last jump, preceded
by the line at that jump's target. It is walked from the newest end, only as far as is needed.

A removal takes one earlier move out. It is on the line itself, so it counts only until it is undone
or removed in turn. The timeline is the line without the moves that are removed.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeAlias

from turntale._engine.records import Jump, Move

Newest: TypeAlias = Callable[[int], Move | None]
"""Returns the newest move of some sort, up to a given move."""


class MoveTimeline:
    """The timeline after move `head`."""

    def __init__(self, head: int, last_jump: Newest, last_removal: Newest) -> None:
        self.head = head
        self._last_jump, self._last_removal = last_jump, last_removal
        self._spans: list[range] = []
        self._rest = head
        self._removals: dict[int, Jump] = {}
        """Those on the line that are later than `_unsearched`, newest first."""
        self._unsearched = head
        self._removed: set[int] = set()

    def __contains__(self, move: int) -> bool:
        return self._is_on_line(move) and not self.has_removed(move)

    def before(self, move: int) -> int:
        """Return the last move on the timeline that is earlier than `move`."""
        return next(each for each in range(move - 1, 0, -1) if each in self)

    # The line

    def backwards(self) -> Iterator[range]:
        """Yield the line's unbroken spans, newest first."""
        for index in count():
            if index == len(self._spans) and not self._extend():
                return
            yield self._spans[index]

    def onwards(self, first: int) -> list[range]:
        """List the line's unbroken spans from move `first` on, oldest first."""
        spans = []
        for span in self.backwards():
            spans.append(range(max(span.start, first), span.stop))
            if span.start <= first:
                break
        return [span for span in reversed(spans) if span]

    def _is_on_line(self, move: int) -> bool:
        while move <= self._rest and self._extend():
            pass
        index = bisect_left(self._spans, -move, key=lambda span: -span.start)
        return index < len(self._spans) and move in self._spans[index]

    def _extend(self) -> bool:
        if not self._rest:
            return False
        move = self._last_jump(self._rest)
        self._spans.append(range(move.move + 1 if move else 1, self._rest + 1))
        self._rest = min(move.jump.to, move.move - 1) if move and move.jump else 0
        return True

    # Removals

    def has_removed(self, move: int) -> bool:
        self._search_after(move)
        return move in self._removed

    def removed_from(self, first: int) -> list[int]:
        """List the moves from `first` on that are removed, oldest first."""
        self._search_after(first)
        return sorted(each for each in self._removed if each >= first)

    def removals_after(self, move: int) -> dict[int, Jump]:
        """Return the line's later removals by their moves, newest first, even removed ones."""
        self._search_after(move)
        return {number: jump for number, jump in self._removals.items() if number > move}

    def remade_by(self, move: int) -> int:
        """Return the last removal that made a move again, or 0 if play up to it is as it was."""
        return next((n for n, jump in self.removals_after(move).items() if jump.to < move), 0)

    def _search_after(self, move: int) -> None:
        while self._unsearched > move:
            removal = self._last_removal(self._unsearched)
            self._unsearched = removal.move - 1 if removal else 0
            if removal and removal.jump and self._is_on_line(removal.move):
                self._removals[removal.move] = removal.jump
                if removal.move not in self._removed:
                    self._removed.add(removal.removes)
