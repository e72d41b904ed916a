"""A whole store as JSON Lines: a header, each table's columns and then its rows, and a digest.

Rows are copied as they are, not decoded, so a backup needs no game and keeps a damaged session too.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import groupby, islice
from tempfile import TemporaryFile
from typing import Any, TypeAlias

import msgspec
from sqlalchemy import Connection, Table, delete, func, insert, select, tuple_, update
from sqlalchemy.exc import DataError, IntegrityError, ProgrammingError

from turntale._basics.errors import Refused
from turntale._engine.records import encode
from turntale._store.database import Database
from turntale._store.sql import SqlStorage
from turntale._store.tables import FORMAT, StoredRow

_Progress: TypeAlias = Callable[[int, int], None]

_PAGE = 500
_LARGE_ROWS = ("turntale_files", "turntale_pictures", "turntale_arrangements")
_STORE, _SESSIONS = (
    StoredRow.metadata.tables["turntale_secret"],
    StoredRow.metadata.tables["turntale_sessions"],
)
_TOMBSTONES = StoredRow.metadata.tables["turntale_tombstones"]
_OF_THIS_FILE = ("strikes", "scrubbed", "restores")
"""These are about one database's own files, so they stay with it."""


def write(db: Database, progress: _Progress | None) -> Iterator[str]:
    digest = sha256()
    for value in _contents(db, progress):
        digest.update(line := encode(value) + b"\n")
        yield line.decode()
    yield encode({"sha256": digest.hexdigest()}).decode() + "\n"


def _contents(db: Database, progress: _Progress | None) -> Iterator[object]:
    yield {"turntale_backup": FORMAT}
    with db.snapshot() as connection:
        tables, done = StoredRow.metadata.sorted_tables, 0
        total = sum(_count(connection, table) for table in tables)
        for table in tables:
            columns = [each for each in table.c if each.name not in _OF_THIS_FILE]
            yield {"table": str(table.name), "columns": [str(each.name) for each in columns]}
            page = first = select(*columns).order_by(*table.primary_key).limit(_page_of(table))
            if "session" in table.c:  # A row of no session at all could not be restored.
                page = first = first.where(_has_session(table))
            while rows := connection.execute(page).all():
                yield from map(tuple, rows)
                last = [rows[-1]._mapping[key] for key in table.primary_key]
                page, done = first.where(tuple_(*table.primary_key) > tuple(last)), done + len(rows)
                if done > total:
                    raise db.damaged(f"the rows of {table.name} are out of order")
                if progress:
                    progress(done, total)


@contextmanager
def restoring(
    db: Database, lines: Iterable[str], replace: bool, progress: _Progress | None
) -> Iterator[SqlStorage]:
    """Give the store as the backup had it, to be mended. It is stored whole when the block ends.

    The store keeps its tombstones, and gains the backup's.
    """
    # All of it is read and checked first, so that no move waits for a slow pipe or a bad file.
    with TemporaryFile() as spool:
        spool.writelines(encode(each) + b"\n" for each in _checked(lines))
        size, _ = spool.tell(), spool.seek(0)
        with db.transaction(seconds=None) as connection:
            db.lock_out_writers(connection)
            if (count := _count(connection, _SESSIONS)) and not replace:
                message = f"A restore would replace the store's sessions. It has {count:,}."
                raise Refused(message, "not_confirmed")
            own = _emptied(connection)
            for table, run in groupby(_rows(map(msgspec.json.decode, spool)), lambda pair: pair[0]):
                while page := [row for _, row in islice(run, _page_of(table))]:
                    _insert(db, connection, table, page)
                    if progress:
                        progress(spool.tell(), size)
            if connection.execute(update(_STORE).values(own)).rowcount != 1:
                raise _bad("The backup has no key for its links")
            db.resume_ids(connection)
            yield SqlStorage(db.within(connection))
            db.announce(connection)


def _emptied(connection: Connection) -> dict[str, int]:
    """Delete the rows. Return what stays with this database, with one more restore counted."""
    row = connection.execute(select(*(_STORE.c[name] for name in _OF_THIS_FILE))).first()
    own = Counter({name: n for name, n in (row._asdict() if row else {}).items() if type(n) is int})
    has_had_words = _count(connection, _SESSIONS) or _count(connection, _TOMBSTONES)
    own += Counter(restores=1, strikes=1 if has_had_words else 0)  # So a scrub is owed.
    for table in reversed(StoredRow.metadata.sorted_tables):
        if table is not _TOMBSTONES:
            connection.execute(delete(table))
    return own


def _insert(db: Database, connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    adding = db.upsert(table).on_conflict_do_nothing() if table is _TOMBSTONES else insert(table)
    try:
        connection.execute(adding, rows)
    except (DataError, IntegrityError, ProgrammingError, OverflowError) as error:
        raise _bad(f"A row of {table.name} was damaged before it was backed up") from error


def _rows(values: Iterable[Any]) -> Iterator[tuple[Table, dict[str, Any]]]:
    """A column that an older format lacked is left to its default."""
    table: Table | None = None
    columns: list[object] = []
    for number, value in values:
        match value:
            case {"table": str(name), "columns": [*columns]} if name in StoredRow.metadata.tables:
                table = StoredRow.metadata.tables[name]
            case [*row] if table is not None and len(row) == len(columns):
                yield table, dict(zip(map(str, columns), row, strict=True))
            case _:
                raise _bad(f"Line {number:,} is not part of a backup")


def _checked(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Yield each line between header and digest. Only at the end is the file known to be whole."""
    digest, is_whole, has_header = sha256(), False, False
    for number, line in _numbered(lines):
        try:
            value = msgspec.json.decode(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            value = None
        match value:
            case _ if is_whole:
                raise _bad(f"Line {number:,} comes after the end of the backup")
            case {"turntale_backup": int(format_)} if not has_header and format_ > FORMAT:
                message = f"The backup has format {format_}, from a newer Turntale. Upgrade first."
                raise Refused(message, "newer_format")
            case {"turntale_backup": int()} if not has_header:
                has_header = True
            case {"turntale_archive": _}:
                raise _bad("This is the export of one session, which import takes")
            case _ if not has_header:
                raise _bad("This is not a backup that Turntale wrote")
            case None:
                raise _bad(f"Line {number:,} is cut short or damaged")
            case {"sha256": stated}:
                if not (is_whole := stated == digest.hexdigest()):
                    raise _bad("The backup does not match its digest, so it was edited or damaged")
            case _:
                yield number, value
        digest.update(encode(value) + b"\n")
    if not is_whole:
        raise _bad("The backup is cut short" if has_header else "The file is empty")


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    try:
        yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except UnicodeDecodeError:
        raise _bad("The file is not UTF-8 text") from None


def _page_of(table: Table) -> int:
    return 1 if table.name in _LARGE_ROWS else _PAGE


def _has_session(table: Table) -> Any:
    its = select(_SESSIONS.c.id).where(_SESSIONS.c.id == table.c.session)
    return table.c.session.is_(None) | its.exists() if table.c.session.nullable else its.exists()


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _bad(why: str) -> Refused:
    return Refused(f"{why}. Nothing was restored.", "bad_backup")
