"""The connections to a database of the current format, with their transactions and their errors."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Executable, NullPool, Table, create_engine, inspect
from sqlalchemy.exc import DBAPIError, IntegrityError

from turntale._basics.errors import Fault
from turntale._store.storage import News
from turntale._store.tables import FORMAT, FORMAT_TABLE, StoredRow

T = TypeVar("T")

READ_SECONDS, WRITE_SECONDS = 10, 30
"""How long a statement may wait for the database."""
_READERS = 4


def _semaphore(count: int) -> SimpleQueue[None]:
    """Return a semaphore. The standard one is written in Python, and costs more than a query."""
    permits: SimpleQueue[None] = SimpleQueue()
    for _ in range(count):
        permits.put(None)
    return permits


def driver_of(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


class Database:
    """Shared by threads. A subclass supplies what differs between databases.

    One thread writes at a time. Readers borrow other connections, so none waits for a writer. A
    connection commits each statement by itself, unless a method here begins a transaction.

    Idle connections are kept in a list, since with SQLAlchemy's `QueuePool` a durable move takes
    an eighth more CPU time.
    """

    def __init__(self, url: str, connect: Callable[[], Any], label: str) -> None:
        """`url` only names the dialect. `connect` opens a connection of the driver's."""
        self.label = label
        self._engine = create_engine(
            url,
            creator=connect,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
        )
        self._idle: list[Connection] = []
        self._open_transaction: Connection | None = None
        self._reader_permits = _semaphore(_READERS)
        self._write_lock = threading.Lock()
        self.writing_since: float | None = None
        try:
            is_current = self.read(self._is_current)
            self.read(self._prepare)
            if not is_current:
                self._migrate()
        except BaseException:
            self.close()
            raise

    def _migrate(self) -> None:
        from turntale._store.migrations import migrate

        with self.transaction(seconds=None) as connection:
            self._lock_schema(connection)
            if not self._is_current(connection):
                migrate(connection)

    def _is_current(self, connection: Connection) -> bool:
        """Read the format version. Nothing is written to a database that is not ours to change."""
        tables = inspect(connection).get_table_names()
        if FORMAT_TABLE not in tables:
            self._check_vacant(tables)
            return False
        found = connection.exec_driver_sql(f"SELECT version_num FROM {FORMAT_TABLE}").scalar()
        if not re.fullmatch(r"[1-9][0-9]*", str(found)):
            raise self.damaged("it names no format")
        if int(str(found)) > FORMAT:
            message = (
                f"{self.label} has format {found}, from a newer Turntale; this one reads up to "
                f"format {FORMAT}. Upgrade Turntale to open it. It was left untouched."
            )
            raise Fault(message, "newer_format")
        return int(str(found)) == FORMAT

    def close(self) -> None:
        self._close_idle()
        self._engine.dispose()

    def read(self, work: Callable[..., T], *args: Any) -> T:
        """Run `work(connection, *args)`, which only reads or can safely be done twice."""
        if self._open_transaction:
            with self.transaction() as connection:
                return work(connection, *args)
        try:
            self._reader_permits.get(timeout=READ_SECONDS)
        except Empty:
            raise self._busy() from None
        try:
            connection, result = self._borrow(READ_SECONDS, work, *args)
            self._give_back(connection)
            return result
        finally:
            self._reader_permits.put(None)

    def rows(self, statement: Executable, **parameters: Any) -> list[Any]:
        """Run a query. It should be one that was built once, so that it is compiled once."""
        return self.read(self._select, statement, parameters)

    def _select(self, connection: Connection, statement: Any, given: dict[str, Any]) -> list[Any]:
        return list(connection.execute(statement, given).all())

    @contextmanager
    def transaction(self, seconds: float | None = WRITE_SECONDS) -> Iterator[Connection]:
        """Write all or nothing. When the block ends, the change is durable."""
        if self._open_transaction:
            try:
                yield self._open_transaction
            except Exception as error:
                self._raise_as_fault(error)
                raise
            return
        with self._writing():
            connection, _ = self._borrow(seconds, self._begin)
            try:
                yield connection
                self._commit(connection)
            except BaseException as error:
                self._roll_back(connection)
                self._raise_as_fault(error)
                raise
            finally:
                self._give_back(connection)

    def within(self, connection: Connection) -> Self:
        """Return this database, with every read and write a part of an open `transaction`."""
        joined = copy(self)
        joined._open_transaction = connection
        return joined

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if not self._write_lock.acquire(timeout=WRITE_SECONDS):
            raise self._busy()
        try:
            self.writing_since = time.monotonic()
            self._lock_file()
            yield
        finally:
            self.writing_since = None
            self._unlock_file()
            self._write_lock.release()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Read the whole database as it is now, however long that takes and whoever writes."""
        connection, _ = self._borrow(None, self._begin_snapshot)
        try:
            yield connection
        except Exception as error:
            self._raise_as_fault(error)
            raise
        finally:
            connection.invalidate()  # That ends it, and whatever was set for it.
            self._give_back(connection)

    def _busy(self) -> Fault:
        return Fault(f"Cannot use {self.label}: it has been busy too long.", "store_failed")

    def _borrow(
        self, seconds: float | None, first: Callable[..., T], *args: Any
    ) -> tuple[Connection, T]:
        """Run `first` on a connection, and return the connection with the result.

        If the connection had died while it was idle, `first` is tried once more on a new one.
        """
        connection = None
        try:
            try:
                result = first(connection := self._take(seconds), *args)
            except DBAPIError as error:
                if connection is None or not error.connection_invalidated:
                    raise
                connection.close()
                self._close_idle()
                result = first(connection := self._take(seconds), *args)
        except BaseException as error:
            if connection is not None:
                self._give_back(connection)
            self._raise_as_fault(error)
            raise
        return connection, result

    def _give_back(self, connection: Connection) -> None:
        # It is invalid if the server went away, or if Ctrl-C cut a statement short.
        if connection.invalidated:
            connection.close()
        elif not connection.closed:
            self._idle.append(connection)

    def _raise_as_fault(self, error: BaseException) -> None:
        """Raise a `Fault` in place of an error that came from the database."""
        if isinstance(error, DBAPIError):
            raise self._fault(error) from error
        if isinstance(error, UnicodeDecodeError):  # Its own message quotes the garbled bytes.
            raise self.damaged("part of it cannot be read") from error

    def _take(self, seconds: float | None) -> Connection:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._engine.connect()
        self._set_deadline(connection, seconds)
        return connection

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while connection := self._idle.pop():
                connection.invalidate()
                connection.close()

    def _roll_back(self, connection: Connection) -> None:
        try:
            connection.exec_driver_sql("ROLLBACK")
        except Exception:
            # The failure has already ended the transaction, or the connection. Start afresh.
            connection.invalidate()

    def damaged(self, why: str) -> Fault:
        message = f"{self.label} is damaged: {why}. Run doctor, or restore it from a backup."
        return Fault(message, "store_damaged")

    def _fault(self, error: DBAPIError) -> Fault:
        if isinstance(error, IntegrityError):
            return self.damaged("it holds a row that no move made. Nothing was stored")
        # The driver's first line names the cause. Later ones may quote the values being stored.
        cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
        return Fault(f"Cannot use {self.label}: {cause}.", "store_failed")

    def write(self, connection: Connection, statement: Any, rows: list[dict[str, Any]]) -> int:
        """Run a statement that is built only once, and return how many rows it changed."""
        counting = {"preserve_rowcount": True}
        return connection.execute(statement, rows, execution_options=counting).rowcount

    def upsert(self, table: type[StoredRow] | Table) -> Any:
        """Return an insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return import_module(f"sqlalchemy.dialects.{self._engine.dialect.name}").insert(table)

    def _commit(self, connection: Connection) -> None:
        connection.exec_driver_sql("COMMIT")

    def _begin(self, connection: Connection) -> None:
        raise NotImplementedError

    def _begin_snapshot(self, connection: Connection) -> None:
        raise NotImplementedError

    def _lock_file(self) -> None:
        """Wait until no other process is writing, where the database does not see to that."""

    def _unlock_file(self) -> None:
        """Let other processes write."""

    def _set_deadline(self, connection: Connection, seconds: float | None) -> None:
        """Limit the wait for each statement, where the database is a server that may not answer."""

    def _prepare(self, connection: Connection) -> None:
        """Set the database up for use, once it is known to be ours."""

    def _check_vacant(self, tables: list[str]) -> None:
        """Refuse to move into a database that belongs to something else."""

    def _lock_schema(self, connection: Connection) -> None:
        """Keep other processes from migrating until this transaction ends."""

    def lock_out_writers(self, connection: Connection) -> None:
        """Keep other processes from writing until this transaction ends."""

    def resume_ids(self, connection: Connection) -> None:
        """Make sure that no session's id that was just inserted will be given out again."""

    def announce(self, connection: Connection, session: int = 0, move: int = 0) -> None:
        """Once this transaction commits, wake whoever is waiting in `news`."""

    def scrub(self, seconds: float) -> None:
        """Clear destroyed texts from the files, if we can. Wait `seconds` for readers."""

    def news(self) -> News:
        raise NotImplementedError

    def check(self) -> None:
        """Run the database's own integrity check, and raise what it finds."""
        raise NotImplementedError
