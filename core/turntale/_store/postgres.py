"""PostgreSQL: for several servers that share their sessions."""

import os
import re
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from turntale._basics.errors import Fault
from turntale._basics.paths import expanded
from turntale._store.database import READ_SECONDS, Database, driver_of
from turntale._store.storage import NEWS_SECONDS, News
from turntale._store.tables import StoredRow

_CHANNEL, _LISTENERS = "turntale", 2
_MOVED = re.compile(r"([1-9][0-9]{0,8}) ([0-9]{1,9})")
"""What a notification says of a move: its session's id, and its number."""
_SCHEMA_LOCK = int.from_bytes(b"turntale")
_WRITE_LOCK = _SCHEMA_LOCK + 1
"""Every writer shares it, and a restore takes it alone."""
_THIS_MACHINE = re.compile(r"|[/@].*|localhost|127\.0\.0\.1|::1")
_CORRUPTION = ("XX001", "XX002")
_HAS_AMCHECK = """
    SELECT has_function_privilege(oid, 'EXECUTE') FROM pg_proc
    WHERE oid = to_regprocedure('bt_index_check(regclass, boolean)')
"""
_RESUME_IDS = """
    SELECT setval(ids, GREATEST(nextval(ids), (SELECT max(id) FROM turntale_sessions)))
    FROM pg_get_serial_sequence('turntale_sessions', 'id') AS ids
"""


class _TimedConnection(psycopg.Connection[Any]):
    """Gives up on a server that has stopped answering. No setting of libpq's does that."""

    seconds: float | None = READ_SECONDS

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(
            self._timed(gen, self.seconds) if self.seconds else gen, *args, **kwargs
        )

    def _timed(self, steps: Generator[Any, Any, Any], seconds: float) -> Generator[Any, Any, Any]:
        """psycopg resumes this several times a second, whether or not anything has arrived."""
        deadline, ready = time.monotonic() + seconds, None
        while time.monotonic() < deadline:
            try:
                ready = yield steps.send(ready)
            except StopIteration as done:
                return done.value
        self.close()
        raise psycopg.OperationalError(f"it gave no answer in {seconds:g} seconds")


class Postgres(Database):
    """`conninfo` is a URL or `key=value` pairs, as libpq reads them."""

    def __init__(self, conninfo: str) -> None:
        try:
            given = conninfo_to_dict(conninfo)
        except (psycopg.Error, ValueError):  # Its message may quote the password.
            message = "The address should read postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
            raise Fault(message, "not_a_store") from None
        options: dict[str, Any] = {"connect_timeout": READ_SECONDS, **given}
        if _would_send_password_in_clear(given):
            options["sslmode"] = "require"
        # A pooler such as PgBouncer may give each transaction another session, so prepare nothing.
        options |= {"client_encoding": "utf8", "prepare_threshold": None}
        named = (f"{key}={given[key]}" for key in ("host", "port", "dbname") if key in given)
        label = f"PostgreSQL ({' '.join(named) or 'the default database'})"
        super().__init__(
            "postgresql+psycopg://", lambda: _TimedConnection.connect(**options), label
        )
        self._listeners = threading.Semaphore(_LISTENERS)

    def _set_deadline(self, connection: Connection, seconds: float | None) -> None:
        driver_of(connection).seconds = seconds

    def _begin(self, connection: Connection) -> None:
        # Whatever the server's default: after waiting for a lock, see what its holder stored.
        begin = "BEGIN ISOLATION LEVEL READ COMMITTED"
        try:
            connection.exec_driver_sql(
                f"{begin}; SELECT pg_advisory_xact_lock_shared({_WRITE_LOCK})"
            )
        except DBAPIError:
            connection.invalidate()  # It may be within the transaction.
            raise

    def _begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def _fault(self, error: DBAPIError) -> Fault:
        if getattr(error.orig, "sqlstate", None) in _CORRUPTION:
            return self.damaged(str(error.orig).partition("\n")[0])
        return super()._fault(error)

    def _lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")

    def lock_out_writers(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")

    def resume_ids(self, connection: Connection) -> None:
        connection.exec_driver_sql(_RESUME_IDS)

    def check(self) -> None:
        """PostgreSQL's check is the extension amcheck, so it runs only where that is installed."""
        with self.snapshot() as connection:
            if connection.exec_driver_sql(_HAS_AMCHECK).scalar():
                ours = ", ".join(f"'{table}'::regclass" for table in StoredRow.metadata.tables)
                check = "SELECT bt_index_check(indexrelid, true) FROM pg_index WHERE indrelid IN"
                connection.exec_driver_sql(f"{check} ({ours})")

    def announce(self, connection: Connection, session: int = 0, move: int = 0) -> None:
        connection.exec_driver_sql(f"NOTIFY {_CHANNEL}, '{session:d} {move:d}'")

    def news(self) -> News:
        """Each listener holds a connection. Past a few, a waiter gets no news, and only looks."""
        while not self._listeners.acquire(timeout=NEWS_SECONDS):
            yield {}
        try:
            with closing(_Listener(self._engine)) as listener:
                while True:
                    heard = (_MOVED.fullmatch(each) for each in listener.hear(NEWS_SECONDS))
                    yield {int(each[1]): int(each[2]) for each in heard if each}
        finally:
            self._listeners.release()


def _would_send_password_in_clear(given: dict[str, Any]) -> bool:
    """libpq goes on without TLS if a server declines it, and sends the password if it is asked."""

    def setting(name: str) -> str:
        return str(given.get(name) or os.environ.get(f"PG{name.upper()}", ""))

    hosts = (setting("hostaddr") or setting("host")).split(",")
    is_remote = not all(_THIS_MACHINE.fullmatch(host) for host in hosts)
    passwords = expanded(setting("passfile") or "~/.pgpass")
    has_password = bool(setting("password")) or os.access(passwords, os.R_OK)
    return is_remote and has_password and not (setting("sslmode") or setting("service"))


class _Listener:
    """A connection that waits for notifications. It is opened on first use, and after a failure."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def hear(self, seconds: float) -> list[str]:
        """Wait so long for notifications, and return what they say."""
        try:
            if self._connection is None:
                self._connection = self._engine.connect()
                self._connection.exec_driver_sql(f"LISTEN {_CHANNEL}")
                return []
            driver = driver_of(self._connection)
            return [each.payload for each in driver.notifies(timeout=seconds, stop_after=1)]
        except (DBAPIError, psycopg.Error):
            self.close()
            time.sleep(seconds)
            return []

    def close(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None
