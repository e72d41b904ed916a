"""A whole store as JSON Lines: a header, each table's columns and then its rows, and a digest.

Rows are copied as they are, not decoded, so a backup needs no game and keeps a damaged session too.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import groupby, islice
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, delete, func, insert, select, tuple_, update

from turntale._engine.records import encode
from turntale._rules.errors import Refused
from turntale._store.database import Database
from turntale._store.tables import FORMAT, Row

_PAGE = 500
_STORE, _SESSIONS = Row.metadata.tables["turntale_secret"], Row.metadata.tables["turntale_sessions"]
_OF_THIS_FILE = ("strikes", "scrubbed")
"""These say what is left in one database's files, so they stay with it."""


def write(db: Database, progress: Callable[[int, int], None] | None) -> Iterator[str]:
    digest = sha256()
    for value in _contents(db, progress):
        digest.update(line := encode(value) + b"\n")
        yield line.decode()
    yield encode({"sha256": digest.hexdigest()}).decode() + "\n"


def _contents(db: Database, progress: Callable[[int, int], None] | None) -> Iterator[object]:
    yield {"turntale_backup": FORMAT}
    with db.snapshot() as connection:
        tables, done = Row.metadata.sorted_tables, 0
        total = sum(_count(connection, table) for table in tables)
        for table in tables:
            columns = [each for each in table.c if each.name not in _OF_THIS_FILE]
            yield {"table": str(table.name), "columns": [str(each.name) for each in columns]}
            page = first = select(*columns).order_by(*table.primary_key).limit(_PAGE)
            while rows := connection.execute(page).all():
                yield from map(tuple, rows)
                last = [rows[-1]._mapping[key] for key in table.primary_key]
                page, done = first.where(tuple_(*table.primary_key) > tuple(last)), done + len(rows)
                if done > total:
                    raise db.damaged(f"the rows of {table.name} are out of order")
                if progress:
                    progress(done, total)


def restore(db: Database, lines: Iterable[str], replace: bool) -> int:
    """Make the store what the backup was, or change nothing. Return how many sessions it has."""
    rows = _rows(_checked(lines))
    with db.transaction(seconds=None) as connection:
        db.lock_tables(connection)
        if (count := _count(connection, _SESSIONS)) and not replace:
            message = (
                f"The store has {count:,} session{'s' * (count > 1)}, which a restore replaces."
            )
            raise Refused(message, "not_confirmed")
        for table in reversed(Row.metadata.sorted_tables):
            if table is not _STORE:
                connection.execute(delete(table))
        try:
            for table, run in groupby(rows, lambda pair: pair[0]):
                while page := [row for _, row in islice(run, _PAGE)]:
                    connection.execute(update(table) if table is _STORE else insert(table), page)
        except Exception:
            deque(rows, 0)  # If the file was edited, its digest says so better than this error.
            raise
        db.resume_ids(connection)
        db.announce(connection)
        return _count(connection, _SESSIONS)


def _rows(values: Iterator[tuple[int, Any]]) -> Iterator[tuple[Table, dict[str, Any]]]:
    """A column that an older format lacked is left to its default."""
    table: Table | None = None
    columns: list[object] = []
    for number, value in values:
        match value:
            case {"table": str(name), "columns": [*columns]} if name in Row.metadata.tables:
                table = Row.metadata.tables[name]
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


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _bad(why: str) -> Refused:
    return Refused(f"{why}. Nothing was restored.", "bad_backup")
