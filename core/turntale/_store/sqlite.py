"""SQLite: one file, in WAL mode, with every commit synced."""

import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import dialect as SQLiteDialect
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError

from turntale._basics.errors import Fault
from turntale._store import queries
from turntale._store.database import WRITE_SECONDS, Database, driver_of
from turntale._store.file_lock import FileLock
from turntale._store.storage import NEWS_SECONDS, News

_CAUSES = {
    "SQLITE_NOTADB": ("not_a_store", "it is not a database. Check the path"),
    "SQLITE_FULL": ("store_failed", "the disk is full. Nothing was stored; free some space"),
    "SQLITE_READONLY": ("store_failed", "the file or its folder is read-only. Nothing was stored"),
    "SQLITE_CANTOPEN": ("store_failed", "it cannot be opened. Check the path and its permissions"),
    "SQLITE_IOERR": ("store_failed", "the disk failed or is full. Nothing was stored"),
    "SQLITE_BUSY": ("store_failed", "another program has kept it locked. Try again"),
}


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._copy = ExitStack()
        self._is_read_only = False
        _create_private(path)
        _unprotect_side_files(path)
        self._file_lock = FileLock(path, WRITE_SECONDS)
        super().__init__("sqlite://", self._connect, str(path))

    def _migrate(self) -> None:
        """A read-only file of an older format is read through a migrated copy."""
        if os.access(self._path, os.W_OK):
            return super()._migrate()
        copy = Path(self._copy.enter_context(TemporaryDirectory()), "store.db")
        with closing(sqlite3.connect(copy)) as target:
            self.read(lambda connection: driver_of(connection).backup(target))
        self._close_idle()
        self._path, self._file_lock = copy, FileLock(copy, WRITE_SECONDS)
        super()._migrate()
        self._is_read_only = True
        return self._close_idle()

    def _connect(self, seconds: float = WRITE_SECONDS) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=seconds, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync is not durable.
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA query_only = {self._is_read_only}")
        except BaseException:
            connection.close()
            raise
        return connection

    def close(self) -> None:
        super().close()
        self._file_lock.close()
        self._copy.close()

    def _lock_file(self) -> None:
        try:
            self._file_lock.acquire()
        except sqlite3.Error as error:
            raise self._fault(OperationalError("", None, error)) from error

    def _unlock_file(self) -> None:
        self._file_lock.release()

    def _begin(self, connection: Connection) -> None:
        _run_directly(connection, "BEGIN IMMEDIATE")

    def _begin_snapshot(self, connection: Connection) -> None:
        # One garbled text must not keep all the rest from being backed up.
        driver_of(connection).text_factory = lambda data: data.decode(errors="replace")
        _run_directly(connection, "BEGIN")

    def write(self, connection: Connection, statement: Any, rows: list[dict[str, Any]]) -> int:
        sql, constants, _ = _compiled(statement, 0)
        rows = [constants | row for row in rows] if constants else rows
        return int(_run_directly(connection, sql, rows))

    def _select(self, connection: Connection, statement: Any, given: dict[str, Any]) -> list[Any]:
        among = given.get("among", ())
        sql, constants, places = _compiled(statement, len(among))
        given.update(zip(places, among, strict=True))
        rows: list[Any] = _run_directly(connection, sql, constants | given)
        return rows

    def _commit(self, connection: Connection) -> None:
        _run_directly(connection, "COMMIT")

    def _prepare(self, connection: Connection) -> None:
        # Behind a writer the switch to WAL fails at once, whatever the busy timeout.
        deadline = time.monotonic() + WRITE_SECONDS
        while True:
            try:
                # A move changes a few bytes in each of three pages, so small pages sync sooner.
                connection.exec_driver_sql("PRAGMA page_size = 2048").close()
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
                return
            except OperationalError as error:
                if _cause(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _check_vacant(self, tables: list[str]) -> None:
        if tables:
            message = f"Cannot use {self.label}: it is another program's database. Check the path."
            raise Fault(message, "not_a_store")

    def _fault(self, error: DBAPIError) -> Fault:
        if known := _CAUSES.get(_cause(error)):
            return Fault(f"Cannot use {self.label}: {known[1]}.", known[0])
        if _cause(error) in ("SQLITE_CORRUPT", "SQLITE_ERROR"):  # The second: its schema is odd.
            return self.damaged("SQLite cannot read part of it")
        return super()._fault(error)

    def check(self) -> None:
        with self.snapshot() as connection:
            found = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
            if found != "ok":
                raise self.damaged(found.rpartition("\n")[2])
            if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise self.damaged(f"a row of {orphan[0]} belongs to no session")

    def news(self) -> News:
        """Moves get rising row ids, though a deletion or a scrub can set those back."""
        seen: int | None = None
        while True:
            rows: list[Any] = [] if seen is None else self.rows(queries.MOVES_SINCE, row=seen)
            moved = {session: move for row, session, move in reversed(rows) if row != seen}
            seen = rows[0][0] if rows else self.rows(queries.NEWEST_ROW)[0][0] or 0
            yield moved
            time.sleep(NEWS_SECONDS)

    def scrub(self, seconds: float) -> None:
        """Rewrite the file and empty the WAL. `secure_delete` alone leaves copies in both."""
        deadline = time.monotonic() + seconds
        self._empty_wal(deadline)  # While a reader is in the way, a rewrite would only grow it.
        with self._writing():
            self._give_back(self._borrow(None, _vacuum)[0])
        self._empty_wal(time.monotonic() + max(seconds, 1))

    def _empty_wal(self, deadline: float) -> None:
        """Writers wait while a checkpoint waits for readers, so each try is brief."""
        try:
            with closing(self._connect(0.05)) as connection:
                while not self._checkpoint(connection):
                    if time.monotonic() > deadline:
                        message = f"Another program is still reading {self.label}."
                        raise Fault(message, "store_failed")
                    time.sleep(0.1)
        except sqlite3.Error as error:
            raise self._fault(OperationalError("", None, error)) from error

    def _checkpoint(self, connection: sqlite3.Connection) -> bool:
        """Try to empty the WAL, and say whether it is empty."""
        with self._writing():
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


@lru_cache(256)
def _compiled(statement: Any, among: int) -> tuple[str, dict[str, Any], list[str]]:
    """Return a statement's SQL, its own values, and the names of its `among` parameters."""
    compiled = statement.compile(dialect=SQLiteDialect(paramstyle="named"))
    expanded = compiled.construct_expanded_state(compiled.params | {"among": [None] * among})
    places = [f"among_{place}" for place in range(1, among + 1)]
    constants = {name: value for name, value in expanded.parameters.items() if value is not None}
    return expanded.statement, constants, places


def _vacuum(connection: Connection) -> None:
    connection.exec_driver_sql("VACUUM")


def _run_directly(connection: Connection, sql: str, values: Any = ()) -> Any:
    """Return a query's rows, or with a list of `values`, how many rows the statement changed.

    It is handed to the driver, since through SQLAlchemy it would cost several times as much.
    """
    driver = driver_of(connection)
    try:
        if isinstance(values, list):
            return driver.executemany(sql, values).rowcount
        return driver.execute(sql, values).fetchall()
    except sqlite3.Error as error:
        kind = IntegrityError if isinstance(error, sqlite3.IntegrityError) else OperationalError
        raise kind(sql, None, error) from error


def _cause(error: DBAPIError) -> str:
    """Return SQLite's primary result code: `SQLITE_IOERR` for `SQLITE_IOERR_WRITE`."""
    if str(error.orig).startswith("Could not decode"):
        return "SQLITE_CORRUPT"  # The driver has no code for this, and its message quotes the row.
    return "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])


def _unprotect_side_files(path: Path) -> None:
    """Reading a read-only store leaves read-only files beside it, which would keep it so."""
    for side in (Path(f"{path}-wal"), Path(f"{path}-shm")):
        if os.access(path, os.W_OK) and not os.access(side, os.W_OK):
            with suppress(OSError):  # Most often there is no such file.
                shutil.copymode(path, side)


def _create_private(path: Path) -> None:
    """The file holds every secret, so a new one is readable by its owner alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)
    except FileExistsError as error:
        message = f"Cannot create {path}: {error.filename} is not a folder."
        raise Fault(message, "store_failed") from error
    except OSError as error:
        raise Fault(f"Cannot create {path}: {error.strerror}.", "store_failed") from error
    if path.is_dir():
        raise Fault(f"Cannot use {path}: it is a folder. Name a file in it.", "not_a_store")
    if path.stat().st_size == 1:  # SQLite takes such a file for an empty one, and writes over it.
        raise Fault(f"Cannot use {path}: it is not a database. Check the path.", "not_a_store")
