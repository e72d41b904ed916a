"""The cache through which a `Session` reads its log.

After each move a server reads a session once for each viewer. They need much the same rows as each
other, and as they did at the move before.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from turntale._engine.records import ChainEntry, Move, StoredText
from turntale._history.log import History
from turntale._store.storage import Listed, Mark, Storage, Tip, mark_of

_ENTRIES_KEPT, _MOVES_KEPT, _TEXTS_KEPT, _MEMOS_KEPT = 8, 256, 1000, 64


class CachedLog(History):
    """Moves are cached until a restore is noticed. The rest is used only while the log is held."""

    def __init__(self, storage: Storage, listed: Listed) -> None:
        super().__init__(storage, listed)
        self.held = False
        self._forget()

    def _forget(self) -> None:
        self._head = 0
        self._quiet_since = 0
        """No move after this one is marked, or changes a text."""
        self._consent_request: str | None = None
        self._entries: dict[int, ChainEntry] = {}
        self._moves: dict[int, Move] = {}
        self._marked: dict[tuple[Mark, int | None], list[Move]] = {}
        self._texts: dict[tuple[str, bool], list[StoredText]] = {}
        self._memo: dict[bytes, Any] = {}
        self.news: dict[int, list[Any]] = {}
        """The passages after each recent move, where they are the same for every viewer."""

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Read as if no move followed the one that is newest now."""
        if not (was_held := self.held):
            asked = self.consent_request()
            self._catch_up(self.head())
            self.held, self._consent_request = True, asked
        try:
            yield
        finally:
            self.held = self.held and was_held

    def _catch_up(self, head: int) -> None:
        if head == self._head:
            return
        self.news = {}
        first = max(self._head + 1, head - _ENTRIES_KEPT + 1)
        entries = [entry for page in self.pages(first, head) for entry in page]
        moves = (self.decode(entry.body) for entry in entries)
        if first > self._head + 1 or any(mark_of(m) or m.kind == "amend" for m in moves):
            self._quiet_since, self._marked, self._texts, self._memo = head, {}, {}, {}
        self._texts = self._texts if len(self._texts) <= _TEXTS_KEPT else {}
        self._memo = self._memo if len(self._memo) <= _MEMOS_KEPT else {}
        kept = [*self._entries.values(), *entries][-_ENTRIES_KEPT:]
        self._head, self._entries = head, {entry.move: entry for entry in kept}

    def tip(self) -> Tip:
        return self.seen if self.held and self.seen else super().tip()

    def consent_request(self) -> str | None:
        return self._consent_request if self.held else super().consent_request()

    def memo(self, move: int) -> dict[bytes, Any] | None:
        return self._memo if self.held and move >= self._quiet_since else None

    def move(self, number: int) -> Move:
        move = self._moves.pop(number) if number in self._moves else super().move(number)
        self._moves[number] = move
        if len(self._moves) > _MOVES_KEPT:
            del self._moves[next(iter(self._moves))]
        return move

    def pages(self, first: int, last: int) -> Iterator[list[ChainEntry]]:
        wanted = range(first, last + 1)
        if wanted and all(move in self._entries for move in wanted):
            return iter([[self._entries[move] for move in wanted]])
        return super().pages(first, last)

    def marked(self, mark: Mark, upto: int, limit: int | None = None) -> list[Move]:
        if not self.held or upto < self._quiet_since:
            return super().marked(mark, upto, limit)
        if (mark, limit) not in self._marked:
            self._marked[mark, limit] = super().marked(mark, upto, limit)
        return self._marked[mark, limit]

    def texts(self, ids: Collection[str], every_version: bool = False) -> list[StoredText]:
        if not self.held:
            return super().texts(ids, every_version)
        if missing := {id_ for id_ in ids if (id_, every_version) not in self._texts}:
            found = super().texts(missing, every_version)
            self._texts.update({(id_, every_version): [] for id_ in missing})
            for text in found:
                for id_ in missing & {text.id, text.amends or ""}:
                    self._texts[id_, every_version].append(text)
        cached = (text for id_ in ids for text in self._texts[id_, every_version])
        return list({text.id: text for text in cached}.values())
