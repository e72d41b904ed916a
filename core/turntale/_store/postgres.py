"""PostgreSQL: for several servers that share their sessions."""

import threading
import time
from typing import Any

from sqlalchemy import Connection, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from turntale._rules.errors import Fault
from turntale._store.database import Database

_CHANNEL = "turntale"
_SCHEMA_LOCK = int.from_bytes(b"turntale")


class Postgres(Database):
    def __init__(self, address: str) -> None:
        try:
            import psycopg
        except ImportError:
            message = (
                "PostgreSQL needs the postgres extra. In the checkout: pip install '.[postgres]'"
            )
            raise Fault(message, "missing_extra") from None
        try:
            url = make_url(address).set(drivername="postgresql+psycopg")
        except (ArgumentError, ValueError):
            message = "The address should read postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
            raise Fault(message, "not_a_store") from None
        self._driver_error = psycopg.Error
        self._listener: Connection | None = None
        self._listening = threading.Lock()
        engine = create_engine(
            url,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            connect_args={"client_encoding": "utf8", "connect_timeout": 10},
        )
        super().__init__(engine, url.set(drivername="postgresql", query={}).render_as_string())

    def close(self) -> None:
        with self._listening:
            self._stop_listening()
        super().close()

    def _begin(self, connection: Connection) -> Connection:
        # Whatever the server's default: after waiting for a lock, see what its holder stored.
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
        return connection

    def _lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")

    def announce(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"NOTIFY {_CHANNEL}")

    def pause(self, seconds: float) -> None:
        # A notification can be lost, so it only cuts the sleep short. The log is what is read.
        if not self._listening.acquire(blocking=False):
            # Another thread is listening, and lets go when it hears something.
            if self._listening.acquire(timeout=seconds):
                self._listening.release()
            return
        try:
            if self._listener is None:
                self._listener = self._engine.connect()
                self._listener.exec_driver_sql(f"LISTEN {_CHANNEL}")
                return
            driver: Any = self._listener.connection.driver_connection
            for _ in driver.notifies(timeout=seconds, stop_after=1):
                pass
        except (DBAPIError, self._driver_error):
            self._stop_listening()
            time.sleep(seconds)
        finally:
            self._listening.release()

    def _stop_listening(self) -> None:
        if self._listener is not None:
            self._listener.invalidate()
            self._listener.close()
            self._listener = None

    def scrub(self) -> None:
        """The server's own files are beyond a client's reach."""
