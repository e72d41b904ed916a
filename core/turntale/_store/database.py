"""The connections to a database of the current format, with their transactions and their errors."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, Insert, inspect
from sqlalchemy.exc import DBAPIError, IntegrityError

from turntale._rules.errors import Fault
from turntale._store.tables import FORMAT, FORMAT_TABLE, StoredRow

T = TypeVar("T")

READ_SECONDS, WRITE_SECONDS = 10, 30
"""How long a statement may wait for the database."""
_READERS = 4


class Database:
    """Shared by threads. A subclass supplies what differs between databases.

    One thread writes at a time. Readers borrow other connections, so none waits for a writer. A
    connection commits each statement by itself, unless a method here begins a transaction.
    """

    def __init__(self, engine: Engine, label: str) -> None:
        self.label = label
        self._engine = engine
        self._idle: list[Connection] = []
        self._readers = threading.Semaphore(_READERS)
        self._writer = threading.Lock()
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

    def read(self, work: Callable[[Connection], T]) -> T:
        """Run `work`, which only reads or can safely be done twice, on a connection."""
        with self._turn(self._readers, READ_SECONDS), self._borrow(work, READ_SECONDS) as lent:
            return lent[1]

    def rows(self, statement: Executable, **parameters: Any) -> list[Any]:
        """Run a query. It should be one that was built once, so that it is compiled once."""
        return self.read(lambda connection: self._select(connection, statement, parameters))

    def _select(self, connection: Connection, statement: Any, given: dict[str, Any]) -> list[Any]:
        return list(connection.execute(statement, given).all())

    @contextmanager
    def transaction(self, seconds: float | None = WRITE_SECONDS) -> Iterator[Connection]:
        """Write all or nothing. When the block ends, the change is durable."""
        with self._turn(self._writer), self._borrow(self._begin, seconds) as (connection, _):
            try:
                yield connection
                self._commit(connection)
            except BaseException:
                self._roll_back(connection)
                raise

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Read the whole database as it is now, however long that takes and whoever writes."""
        with self._borrow(self._begin_snapshot, None) as (connection, _):
            try:
                yield connection
            finally:
                connection.invalidate()  # That ends it, and whatever was set for it.

    @contextmanager
    def _turn(
        self, queue: "threading.Semaphore | threading.Lock", seconds: float = WRITE_SECONDS
    ) -> Iterator[None]:
        if not queue.acquire(timeout=seconds):
            raise Fault(f"Cannot use {self.label}: it has been busy too long.", "store_failed")
        try:
            yield
        finally:
            queue.release()

    @contextmanager
    def _borrow(
        self, first: Callable[[Connection], T], seconds: float | None
    ) -> Iterator[tuple[Connection, T]]:
        """Lend a connection on which `first` has worked. One that died while idle is replaced."""
        connection = None
        try:
            try:
                result = first(connection := self._take(seconds))
            except DBAPIError as error:
                if connection is None or not error.connection_invalidated:
                    raise
                connection.close()
                self._close_idle()
                result = first(connection := self._take(seconds))
            yield connection, result
        except DBAPIError as error:
            raise self._fault(error) from error
        except UnicodeDecodeError as error:  # The database's own complaint quotes garbled bytes.
            raise self.damaged("part of it cannot be read") from error
        finally:
            if connection is not None and not connection.closed:
                # It is invalid if the server went away, or if Ctrl-C cut a statement short.
                connection.close() if connection.invalidated else self._idle.append(connection)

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

    def insert(self, connection: Connection, statement: Insert, rows: list[dict[str, Any]]) -> int:
        """Run a statement that is built only once, and return how many rows it added."""
        counting = {"preserve_rowcount": True}
        return connection.execute(statement, rows, execution_options=counting).rowcount

    def upsert(self, table: type[StoredRow]) -> Any:
        """Return an insert that has `on_conflict_do_update`."""
        return import_module(f"sqlalchemy.dialects.{self._engine.dialect.name}").insert(table)

    def _commit(self, connection: Connection) -> None:
        connection.exec_driver_sql("COMMIT")

    def _begin(self, connection: Connection) -> None:
        raise NotImplementedError

    def _begin_snapshot(self, connection: Connection) -> None:
        raise NotImplementedError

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

    def announce(self, connection: Connection) -> None:
        """Wake those who `pause`, once this transaction commits."""

    def scrub(self, seconds: float) -> None:
        """Clear the files of destroyed texts, where a client can. Wait so long for readers."""

    def pause(self, seconds: float) -> None:
        raise NotImplementedError

    def check(self) -> None:
        """Run the database's own integrity check, and raise what it finds."""
        raise NotImplementedError
