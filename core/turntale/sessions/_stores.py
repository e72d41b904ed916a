"""A collection of sessions."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from turntale._engine.records import Record, move_of
from turntale._rules.errors import Fault, Refused, brief, unknown
from turntale._store import archive
from turntale._store.memory import MemoryStorage
from turntale._store.storage import Conflict, Listed, Storage
from turntale.sessions._catalog import Catalog
from turntale.sessions._clerk import Clerk, Surroundings
from turntale.sessions._diagnostics import Diagnostics
from turntale.sessions._door import checked_name, checked_request, expanded
from turntale.sessions._founding import Wish, forked_moves, opening_moves
from turntale.sessions._history import History, Progress, reported
from turntale.sessions._moment import Moment
from turntale.sessions._replies import Summary
from turntale.sessions._session import Session
from turntale.sessions._status import summary_of

_NAMES_TO_SUGGEST_FROM = 1000
_MOST_SESSIONS = 2**31 - 1


class Store:
    """Opens `db`: a SQLite file, made on first use; a `postgresql://` URL; or `":memory:"`.

    With no `db` it is `TURNTALE_DB`, or else a file in the user's data folder. `logger` is a
    structlog logger for diagnostics; without one, only warnings are written, to stderr. State is
    cached about every `snapshots_every` moves, or with None, never. Threads can share a store.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        catalog: Catalog | None = None,
        logger: Any = None,
        snapshots_every: int | None = 50,
    ) -> None:
        self.catalog = catalog or Catalog()
        address = os.fspath(db or os.environ.get("TURNTALE_DB") or _default_file())
        self._storage, self._file = _connect(address)
        self._around = Surroundings(
            self._storage, self.catalog, Diagnostics(logger), snapshots_every
        )

    def close(self) -> None:
        self._storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()

    def new(
        self,
        game: str,
        players: Sequence[str],
        *,
        name: str | None = None,
        options: Mapping[str, object] | None = None,
        house_rules: Sequence[str] = (),
        seed: int | None = None,
        manual_dice: bool = False,
        setup: str | None = None,
        request: str | None = None,
    ) -> Session:
        """Start a session. Players fill the seats in order. A `seed` makes it predictable."""
        wish = Wish(game, players, options or {}, house_rules, seed, manual_dice, setup)
        if request is not None:
            checked_request(wish)
            request = checked_name(request, "request id")
        records = opening_moves(self._around, wish, request)
        id_ = self.catalog._game_id(game)
        if name is None and request is None:
            return self._announced(self._create_numbered(id_, records))
        if name is None:  # A repeat has to find the same session, so the id names it.
            name = f"{id_}-{sha256(str(request).encode()).hexdigest()[:8]}"
        return self._create_once(name, records, request, wish)

    def open(self, name: str) -> Session:
        """Return the session of that name, in any letter case."""
        listed = self._storage.find(checked_name(name, "session's name"))
        if listed is None:
            recent = self._storage.listing(_NAMES_TO_SUGGEST_FROM, 0)
            raise unknown("session", name, (each.name for each in recent))
        return self._session(listed)

    def sessions(self, *, limit: int = 50, offset: int = 0) -> list[Summary]:
        """List a page of sessions, newest first. This needs no game to be installed."""
        limit, offset = (min(max(number, 0), _MOST_SESSIONS) for number in (limit, offset))
        page = self._storage.listing(limit, offset)
        heads = self._storage.heads([listed.id for listed in page])
        return [
            summary_of(Moment.at(History(self._storage, listed), self.catalog, heads[listed.id]))
            for listed in page
            if listed.id in heads
        ]

    def delete(self, name: str) -> None:
        """Remove a session for good. Its forks stay."""
        self._storage.delete(self.open(name)._history.id)

    def fork(
        self,
        name: str,
        new_name: str,
        *,
        at: int | None = None,
        request: str | None = None,
        progress: Progress | None = None,
    ) -> Session:
        """Make a session that shares the past up to move `at`, and has its own dice from there."""
        clerk = self.open(name)._clerk
        content = ("fork", clerk.history.name, at)
        if request is not None:
            # The fork inherits its source's request ids, so this refuses one that is among them.
            clerk.repeat_of(request := checked_name(request, "request id"), content)
        head, moment = clerk.history.head(), clerk.moment(at)
        records = reported(forked_moves(moment, request, content), moment.last.move, progress)
        fork = self._create_once(new_name, records, request, content)
        # A strike that landed while the past was being copied could not find the fork.
        with suppress(Refused):  # The source has been deleted.
            for words in clerk.history.struck_after(head):
                if move_of(words) <= moment.last.move:
                    fork.strike(words)
        return fork

    def import_archive(self, lines: Iterable[str], *, name: str | None = None) -> Session:
        """Store an exported session, whole or not at all. It never replaces another."""
        header, top, records = archive.read(lines)
        if name is None:
            try:
                name = checked_name(header.session, "session's name")
            except Refused as refusal:
                why = f"{refusal.message} Or import it under another name"
                raise archive.bad_line(top, why) from None
        return self._create(name, records)

    def wait(self, seen: Mapping[Session, int], timeout: float) -> dict[Session, int]:
        """Wait until some sessions have passed the moves in `seen`, whichever process made them.

        Returns those sessions' newest moves, with 0 for a deleted one, or after `timeout`, nothing.
        """
        deadline = time.monotonic() + timeout
        while True:
            heads = self._storage.heads({session._history.id for session in seen})
            now = {session: heads.get(session._history.id, 0) for session in seen}
            moved = {session: move for session, move in now.items() if move != seen[session]}
            if moved or (left := deadline - time.monotonic()) <= 0:
                return moved
            self._storage.pause(min(left, 1.0))

    def _session(self, listed: Listed) -> Session:
        return Session(Clerk(self._around, History(self._storage, listed)))

    def _announced(self, session: Session) -> Session:
        session._clerk.announce(session._clerk.moment())
        return session

    def _create(self, name: str, records: Iterable[Record]) -> Session:
        name = checked_name(name, "session's name")
        try:
            return self._session(self._storage.create(name, records))
        except Conflict:
            message = f"There is already a session {brief(name)}. Choose another name."
            raise Refused(message, "name_taken") from None

    def _create_once(
        self, name: str, records: Iterable[Record], request: str | None, content: object
    ) -> Session:
        """Create a session, or return the one that this same request has already created."""
        try:
            return self._announced(self._create(name, records))
        except Refused as refusal:
            if request and refusal.code == "name_taken":
                session = self.open(name)
                if session._clerk.repeat_of(request, content):
                    return session
            raise

    def _create_numbered(self, game: str, records: list[Record]) -> Session:
        newest = self._storage.listing(1, 0)
        numbers = count(newest[0].id + 1 if newest else 1)
        while True:
            try:
                return self._session(self._storage.create(f"{game}-{next(numbers)}", records))
            except Conflict:
                continue


def _default_file() -> Path:
    import platformdirs

    return platformdirs.user_data_path("turntale", appauthor=False) / "turntale.db"


def _connect(db: str) -> tuple[Storage, Path | None]:
    """Return the back end for an address, and its file if it has one."""
    if db == ":memory:":
        return MemoryStorage(), None
    from turntale._store.sql import SqlStorage

    scheme, is_url, rest = db.partition("://")
    if is_url and scheme.partition("+")[0] in ("postgresql", "postgres"):
        from turntale._store.postgres import Postgres

        return SqlStorage(Postgres(db)), None
    if is_url and scheme != "sqlite":
        message = f"Turntale cannot use a {scheme}:// address. Give a path, or postgresql://."
        raise Fault(message, "not_a_store")
    from turntale._store.sqlite import Sqlite

    path = expanded(rest.removeprefix("/") if is_url else db)
    return SqlStorage(Sqlite(path)), path
