"""One connection to a database of the current format, with its transactions and its errors."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, insert, inspect
from sqlalchemy.exc import DBAPIError, IntegrityError

from turntale._rules.errors import Fault
from turntale._store.storage import Conflict
from turntale._store.tables import FORMAT, FORMAT_TABLE, Row

T = TypeVar("T")

BUSY_SECONDS = 30


class Database:
    """Shared by threads, one at a time. A subclass supplies what differs between databases.

    The connection commits each statement by itself, so that a reader never holds a transaction
    open, and a writer begins its own.
    """

    def __init__(self, engine: Engine, label: str) -> None:
        self.label = label
        self._engine = engine
        self._lock = threading.RLock()
        self._held: Connection | None = None
        self._writing = False
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        current = self.use(self._is_current)
        self.use(self._prepare)
        if not current:
            from turntale._store.migrations import migrate

            with self.transaction() as connection:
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
        if found is None:
            message = f"Cannot use {self.label}: it names no format. Restore it from a backup."
            raise Fault(message, "store_damaged")
        if not re.fullmatch(r"[0-9]+", str(found)) or int(str(found)) > FORMAT:
            message = (
                f"{self.label} has format {found}, from a newer Turntale; this one reads up to "
                f"format {FORMAT}. Upgrade Turntale to open it. It was left untouched."
            )
            raise Fault(message, "newer_format")
        return int(str(found)) == FORMAT

    def close(self) -> None:
        with self._lock:
            self._drop()
            self._engine.dispose()

    def use(self, work: Callable[[Connection], T]) -> T:
        """Run `work`, which only reads or can safely be done twice, on the connection."""
        with self._lock:
            try:
                try:
                    return work(self._connection())
                except DBAPIError as error:
                    # A transaction dies with its connection, so a read within one fails too.
                    if self._writing or not error.connection_invalidated:
                        raise
                    return work(self._connection())
            except DBAPIError as error:
                raise self._fault(error) from error

    def rows(self, statement: Executable, **parameters: Any) -> list[Any]:
        return self.use(lambda connection: list(connection.execute(statement, parameters).all()))

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Write all or nothing. When the block ends, the change is durable."""
        with self._lock:
            connection = self.use(self._begin)
            try:
                self._writing = True
                yield connection
                self._commit(connection)
            except BaseException as error:
                self._abandon(connection)
                if isinstance(error, IntegrityError):
                    raise Conflict from error
                if isinstance(error, DBAPIError):
                    raise self._fault(error) from error
                raise
            finally:
                self._writing = False

    def _abandon(self, connection: Connection) -> None:
        try:
            connection.exec_driver_sql("ROLLBACK")
        except Exception:
            # The failure has already ended the transaction, or the connection. Start afresh.
            self._drop()

    def _connection(self) -> Connection:
        if self._held is not None and self._held.invalidated:
            self._drop()  # The server went away, or Ctrl-C cut a statement short.
        if self._held is None:
            self._held = self._engine.connect()
        return self._held

    def _drop(self) -> None:
        if self._held is not None:
            self._held.invalidate()
            self._held.close()
            self._held = None

    def _fault(self, error: DBAPIError) -> Fault:
        # The driver's first line names the cause. Later ones may quote the values being stored.
        cause = str(error.orig).strip().partition("\n")[0]
        return Fault(f"Cannot use {self.label}: {cause}.", "store_failed")

    def insert(self, connection: Connection, table: type[Row], rows: list[dict[str, Any]]) -> None:
        """Add rows that give every column, within a transaction."""
        connection.execute(insert(table), rows)

    def _commit(self, connection: Connection) -> None:
        connection.exec_driver_sql("COMMIT")

    def _begin(self, connection: Connection) -> Connection:
        raise NotImplementedError

    def _prepare(self, connection: Connection) -> None:
        """Set the database up for use, once it is known to be ours."""

    def _check_vacant(self, tables: list[str]) -> None:
        """Refuse to move into a database that belongs to something else."""

    def _lock_schema(self, connection: Connection) -> None:
        """Keep other processes from migrating until this transaction ends."""

    def announce(self, connection: Connection) -> None:
        """Wake those who `pause`, once this transaction commits."""

    def pause(self, seconds: float) -> None:
        raise NotImplementedError

    def scrub(self) -> None:
        raise NotImplementedError
