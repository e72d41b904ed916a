"""The timeline: the moves that count, once undos and redos are taken into account.

Undo and redo change no stored move. Each is a jump, which says that play stands as it did after
some earlier move. So the timeline at any move is the span of moves back to the last jump, preceded
by the timeline at that jump's target. It is walked from the newest end, only as far as is needed.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import count

from turntale._engine.records import Move


class Timeline:
    """The timeline after move `head`. `last_jump(n)` returns the newest jump up to move n."""

    def __init__(self, head: int, last_jump: Callable[[int], Move | None]) -> None:
        self.head = head
        self._last_jump = last_jump
        self._spans: list[range] = []
        self._rest = head

    def __contains__(self, move: int) -> bool:
        while move <= self._rest and self._extend():
            pass
        index = bisect_left(self._spans, -move, key=lambda span: -span.start)
        return index < len(self._spans) and move in self._spans[index]

    def before(self, move: int) -> int:
        """Return the last move on the timeline that is earlier than `move`."""
        return next(each for each in range(move - 1, 0, -1) if each in self)

    def backwards(self) -> Iterator[range]:
        """Yield the timeline's unbroken spans, newest first."""
        for index in count():
            if index == len(self._spans) and not self._extend():
                return
            yield self._spans[index]

    def onwards(self, first: int) -> list[range]:
        """List the timeline's unbroken spans from move `first` on, oldest first."""
        spans = []
        for span in self.backwards():
            spans.append(range(max(span.start, first), span.stop))
            if span.start <= first:
                break
        return [span for span in reversed(spans) if span]

    def _extend(self) -> bool:
        if not self._rest:
            return False
        move = self._last_jump(self._rest)
        self._spans.append(range(move.move + 1 if move else 1, self._rest + 1))
        self._rest = min(move.jump.to, move.move - 1) if move and move.jump else 0
        return True
