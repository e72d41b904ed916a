"""Following sessions closely, for a server that redraws one for several viewers at each move."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from turntale._engine.rewind import redoable
from turntale._rules.errors import TurntaleError
from turntale._rules.models import Seat
from turntale._store.storage import Listed
from turntale.sessions._clerk import Clerk
from turntale.sessions._log import log_of
from turntale.sessions._moment import Company
from turntale.sessions._outline import Outliner
from turntale.sessions._recent import Recent
from turntale.sessions._replies import GameInfo, LogEntry, Status
from turntale.sessions._session import Session
from turntale.sessions._stores import Store


class Follower:
    """A session, and a quick way to read it for several viewers at one and the same move."""

    def __init__(self, store: Store, listed: Listed) -> None:
        self.family = listed.family
        self._store, self._listed = store, listed
        self._recent = Recent(store._storage, listed)
        self._outliner = Outliner(self._recent)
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
        return self._outliner.outline(self.session._clerk.moment(), seat)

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
