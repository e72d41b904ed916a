"""A log that remembers what it last read.

After each move a server reads a session once for each viewer. They need much the same rows as each
other, and as they did at the move before.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from turntale._engine.records import Kept, Link, Move
from turntale._store.storage import Listed, Mark, Storage, mark_of
from turntale.sessions._history import History

_LINKS_KEPT = 8
_TEXTS_KEPT = 1000


class Recent(History):
    """Answers from memory, but only while `fixed`: moves are made against the store itself."""

    def __init__(self, storage: Storage, listed: Listed) -> None:
        super().__init__(storage, listed)
        self._fixed = False
        self._head = 0
        self.quiet_since = 0
        """No move after this one is marked, or changes a text."""
        self._links: dict[int, Link] = {}
        self._marked: dict[tuple[Mark, int | None], list[Move]] = {}
        self._texts: dict[str, list[Kept]] = {}
        self._first: Move | None = None

    @contextmanager
    def fixed(self) -> Iterator[int]:
        self._catch_up(self.head())
        self._fixed = True
        try:
            yield self._head
        finally:
            self._fixed = False

    def _catch_up(self, head: int) -> None:
        if head == self._head:
            return
        first = max(self._head + 1, head - _LINKS_KEPT + 1)
        links = [link for page in self.pages(first, head) for link in page]
        moves = (self.decode(link.body) for link in links)
        if first > self._head + 1 or any(mark_of(m) or m.kind == "amend" for m in moves):
            self.quiet_since, self._marked, self._texts = head, {}, {}
        elif len(self._texts) > _TEXTS_KEPT:
            self._texts = {}
        kept = [*self._links.values(), *links][-_LINKS_KEPT:]
        self._head, self._links = head, {link.move: link for link in kept}

    def head(self) -> int:
        return self._head if self._fixed else super().head()

    def move(self, number: int) -> Move:
        if number != 1:
            return super().move(number)
        self._first = self._first or super().move(1)
        return self._first

    def pages(self, first: int, last: int) -> Iterator[list[Link]]:
        wanted = range(first, last + 1)
        if wanted and all(move in self._links for move in wanted):
            return iter([[self._links[move] for move in wanted]])
        return super().pages(first, last)

    def marked(self, mark: Mark, upto: int, limit: int | None = None) -> list[Move]:
        if not self._fixed or upto < self.quiet_since:
            return super().marked(mark, upto, limit)
        if (mark, limit) not in self._marked:
            self._marked[mark, limit] = super().marked(mark, upto, limit)
        return self._marked[mark, limit]

    def texts(self, ids: Collection[str]) -> list[Kept]:
        if not self._fixed:
            return super().texts(ids)
        if missing := {id_ for id_ in ids if id_ not in self._texts}:
            found = super().texts(missing)
            self._texts.update({id_: [] for id_ in missing})
            for text in found:
                for id_ in missing & {text.id, text.amends or ""}:
                    self._texts[id_].append(text)
        return list({text.id: text for id_ in ids for text in self._texts[id_]}.values())
