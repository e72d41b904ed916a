"""The lock that every process holds while it writes to a SQLite store, or checkpoints it.

Before SQLite 3.51.3, a write beside another connection's checkpoint can corrupt the file, and
SQLite's own write lock does not cover checkpoints.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path


class FileLock:
    """An exclusive transaction on an empty database beside the store. One thread uses it at a time.

    So it works wherever the store does, waits as a write would, and ends if its process dies.
    """

    def __init__(self, store: Path, seconds: float) -> None:
        self._store, self._seconds = store, seconds
        self._path = Path(f"{store.resolve()}-lock")
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def acquire(self) -> None:
        while True:
            self._connection = self._connection or self._open()
            self._connection.execute("BEGIN EXCLUSIVE")
            if self._is_in_place():
                return
            self._connection.close()  # Another process has removed the file as it closed.
            self._connection = None

    def release(self) -> None:
        if self._connection:
            self._connection.rollback()

    def close(self) -> None:
        """Remove the file, unless someone is holding the lock."""
        if self._connection:
            with suppress(sqlite3.Error, OSError):
                self._connection.executescript("PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE")
                if self._is_in_place():
                    self._path.unlink()
            self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        """The file has the store's mode and owner, so that it locks out nobody who may write."""
        store = self._store.stat()
        with suppress(OSError):  # It exists, or SQLite is about to say why it cannot.
            self._path.touch(0o600, exist_ok=False)
            self._path.chmod(store.st_mode | 0o600)
            if hasattr(os, "chown"):
                os.chown(self._path, store.st_uid if os.geteuid() == 0 else -1, store.st_gid)
        self._inode = self._inode_now()
        connection = sqlite3.connect(
            self._path, timeout=self._seconds, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA journal_mode = MEMORY")
        return connection

    def _is_in_place(self) -> bool:
        return self._inode is not None and self._inode == self._inode_now()

    def _inode_now(self) -> int | None:
        try:
            return self._path.stat().st_ino
        except FileNotFoundError:
            return None
