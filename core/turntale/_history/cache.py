"""The cache through which a `Session` reads its log.

After each move a server reads a session once for each viewer. They need much the same rows as each
other, and as they did at the move before.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from turntale._engine.gate import Public
from turntale._engine.records import ChainEntry, Move, Record, StoredText, move_of
from turntale._history.log import History
from turntale._store.storage import Listed, Mark, Storage, Tip, mark_of

K = TypeVar("K")
V = TypeVar("V")

_ENTRIES_KEPT, _MOVES_KEPT, _TEXTS_KEPT = 8, 256, 1000
_MOVES_KEPT_IDLE, _TEXTS_KEPT_IDLE = 10, 24
"""Fewer are kept between holds, since a server has thousands of logs open."""


def _newest(cache: dict[K, V], count: int) -> dict[K, V]:
    return cache if len(cache) <= count else dict([*cache.items()][-count:])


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
        self._public = Public()
        self.news: dict[int, list[Any]] = {}
        """The passages after each recent move, where they are the same for every viewer."""

    def hold(self) -> AbstractContextManager[None]:
        """Read as if no move followed the one that is newest now."""
        return nullcontext() if self.held else self._holding()

    @contextmanager
    def _holding(self) -> Iterator[None]:
        asked = self.consent_request()
        if (head := self.head()) != self._head:
            first = max(self._head + 1, head - _ENTRIES_KEPT + 1)
            self._take_in([entry for page in self.pages(first, head) for entry in page], head)
        self.held, self._consent_request = True, asked
        try:
            yield
        finally:
            self.release()
            self._moves = _newest(self._moves, _MOVES_KEPT_IDLE)
            self._texts = _newest(self._texts, _TEXTS_KEPT_IDLE)

    def release(self) -> None:
        """End any hold. This has to be done before a move is made."""
        self.held = False

    def note(self, record: Record) -> None:
        """Cache a move that was just stored, so that the next hold need not read it back."""
        super().note(record)
        if record.entry.move == self._head + 1:
            self._take_in([record.entry], record.entry.move)
            for text in record.texts if record.move.kind != "amend" else ():
                self._texts[text.id, True] = self._texts[text.id, False] = [text]

    def _take_in(self, entries: list[ChainEntry], head: int) -> None:
        moves = [self.decode(entry.body) for entry in entries]
        is_gap = head != self._head + len(entries)
        if is_gap or any(mark_of(move) or move.kind == "amend" for move in moves):
            self._quiet_since, self._marked, self._texts, self._public = head, {}, {}, Public()
        if max(len(self._texts), len(self._public.fillings)) > _TEXTS_KEPT:
            self._texts, self._public = {}, Public()
        if self._public.blocks:
            self._public.last_blocks, self._public.blocks = self._public.blocks, {}
        for entry, move in zip(entries, moves, strict=True):
            self._entries[entry.move] = entry
            self._keep(entry.move, move)
        self._head, self._entries, self.news = head, _newest(self._entries, _ENTRIES_KEPT), {}

    def tip(self) -> Tip:
        return self.seen if self.held and self.seen else super().tip()

    def consent_request(self) -> str | None:
        return self._consent_request if self.held else super().consent_request()

    def public(self, move: int) -> Public | None:
        return self._public if self.held and move >= self._quiet_since else None

    def move(self, number: int) -> Move:
        move = self._moves.pop(number) if number in self._moves else super().move(number)
        return self._keep(number, move)

    def move_in(self, entry: ChainEntry) -> Move:
        known = self._entries.get(entry.move) is entry and self._moves.get(entry.move)
        return known or super().move_in(entry)

    def _keep(self, number: int, move: Move) -> Move:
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
            if any(move_of(text.id) > self._head for text in found):  # Amended during this hold.
                found = [t for t in super().texts(missing, True) if move_of(t.id) <= self._head]
            self._texts.update({(id_, every_version): [] for id_ in missing})
            for text in found:
                for id_ in missing & {text.id, text.amends or ""}:
                    self._texts[id_, every_version].append(text)
        cached = (text for id_ in ids for text in self._texts[id_, every_version])
        return list({text.id: text for text in cached}.values())
