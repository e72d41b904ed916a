"""Checking what is looked up beside the log.

No hash covers an index, yet the table is drawn through them. A false entry could hide an undo or
reword a text, and still match a hash that someone kept.
"""

from typing import get_args

from turntale._engine.chain import Broken
from turntale._engine.records import Move, move_of
from turntale._history.log import History
from turntale._store.storage import Mark, mark_of

_MARKS: tuple[Mark, ...] = get_args(Mark)


class IndexCheck:
    """Is given every move up to `head` in order, and raises `Broken` where an index disagrees."""

    def __init__(self, history: History) -> None:
        self._history = history
        # Read before the head, so that each row belongs to a move that will be seen.
        self._amendments = set(history.storage.amendments(history.id))
        self._newest_row = history.storage.newest_row(history.id)
        self.head = history.head()
        self._marks = {
            move.move: mark for mark in _MARKS for move in history.undamaged(mark, self.head)
        }

    def add(self, move: Move) -> None:
        if self._marks.get(move.move) != mark_of(move):
            raise Broken(move.move, f"move {move.move} is not filed as what it is")
        if move.kind == "amend":
            self._amendments.difference_update(written.id for written in move.words)

    def finish(self) -> None:
        if self._newest_row > self.head:
            raise Broken(
                self.head + 1, f"move {self._newest_row} is missing, but a part of it is left"
            )
        if self._amendments:
            id_ = min(self._amendments, key=move_of)
            raise Broken(move_of(id_), f"no move made the amendment {id_}")

    def struck_since(self) -> list[str]:
        """List the texts that were struck while the log was being read."""
        return self._history.struck_after(self.head)
