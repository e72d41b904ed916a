"""Following a session closely, for a server that redraws it for several viewers after each move.

Viewers need much the same rows, and the same as at the move before, so those are remembered.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from turntale._engine.records import Kept, Link, Move
from turntale._engine.rewind import redoable
from turntale._rules.errors import TurntaleError
from turntale._rules.models import Seat
from turntale._store.storage import Listed, Mark, Storage, mark_of
from turntale.sessions._clerk import Clerk
from turntale.sessions._history import History
from turntale.sessions._log import log_of
from turntale.sessions._moment import Company
from turntale.sessions._replies import GameInfo, LogEntry, Status
from turntale.sessions._session import Session
from turntale.sessions._status import status_of
from turntale.sessions._stores import Store

_LINKS_KEPT = 8
_TEXTS_KEPT = 1000


class _Recent(History):
    """Answers from memory, but only while `fixed`: moves are made against the store itself."""

    def __init__(self, storage: Storage, listed: Listed) -> None:
        super().__init__(storage, listed)
        self._fixed = False
        self._head = 0
        self._quiet_since = 0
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
            self._quiet_since, self._marked, self._texts = head, {}, {}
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
        if not self._fixed or upto < self._quiet_since:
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


class Follower:
    """A session, and a quick way to read it for several viewers at one and the same move."""

    def __init__(self, store: Store, listed: Listed) -> None:
        self.family = listed.family
        self._store, self._listed = store, listed
        self._recent = _Recent(store._storage, listed)
        self.session = Session(Clerk(store._around, self._recent))

    @contextmanager
    def reading(self) -> Iterator[int]:
        """Hold the session at its newest move, which is yielded. Make no move meanwhile."""
        with self._recent.fixed() as head:
            yield head

    def twin(self) -> Session:
        """Return the same session again, for another thread to read."""
        return self._store._session(self._listed)

    def company(self) -> Company:
        return self.session._clerk.moment().company

    def game(self) -> GameInfo | None:
        """Describe the game, if it is installed."""
        try:
            return self._store.catalog.game(self.company().opening.game)
        except TurntaleError:
            return None

    def outline(self, seat: Seat | None) -> Status:
        """Describe the table, but only list the actions, whose prompts are much of the cost."""
        moment = self.session._clerk.moment()
        return status_of(moment, moment.gate(seat), as_reply=False, forms=False)

    def entries(self, seat: Seat | None, since: int) -> Iterator[LogEntry]:
        return log_of(self._recent, self._recent.head(), since, seat, False)

    def can_redo(self) -> bool:
        history, head = self._recent, self._recent.head()
        jump = history.last_jump(head)
        if jump is None:
            return False
        return redoable(jump, next(history.play_backwards(history.line(head))).move) is not None


def news(store: Store, sessions: Iterable[int]) -> dict[int, tuple[int, str | None]]:
    """Return each session's newest move, or 0 if it is gone, and its stored petition."""
    ids = list(sessions)
    heads, petitions = store._storage.heads(ids), store._storage.petitions(ids)
    return {id_: (heads.get(id_, 0), petitions.get(id_)) for id_ in ids}


def await_news(store: Store, seconds: float) -> None:
    """Sleep, but wake early if any session may have changed since the last call."""
    store._storage.pause(seconds)
