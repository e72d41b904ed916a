"""The back end for SQL databases.

Statements run on plain connections: an ORM session would cost more than the sync to disk does.

A damaged SQLite column can hold any type. It is read as a string, for its hash to catch.
"""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError
from sqlmodel import and_, col, delete, func, insert, select, true, update

from turntale._basics.errors import Fault
from turntale._engine.gate import Reveal, reveals_in
from turntale._engine.records import (
    LARGEST_SERIAL,
    ChainEntry,
    Record,
    Snapshot,
    StoredText,
    decode_move,
    move_of,
)
from turntale._game.models import Audience
from turntale._store import queries
from turntale._store.database import Database
from turntale._store.storage import (
    Conflict,
    Listed,
    Mark,
    News,
    Tip,
    Tombstone,
    changes_keywords,
    mark_of,
)
from turntale._store.tables import (
    ConsentRow,
    DeadlineRow,
    FileRow,
    KeyValueRow,
    MoveRow,
    PictureRow,
    RevealRow,
    SessionRow,
    StoredRow,
    StoreRow,
    TextRow,
    TombstoneRow,
)

T = TypeVar("T")

_Rows: TypeAlias = dict[type[StoredRow], list[dict[str, Any]]]

_BATCH = 500
_TRIAL_BYTES = 16_000


class SqlStorage:
    def __init__(self, database: Database) -> None:
        self._db = self.database = database

    def close(self) -> None:
        self._db.close()

    def secret(self) -> bytes:
        try:
            return bytes.fromhex(self._db.rows(queries.KEY)[0][0])
        except (IndexError, TypeError, ValueError):
            raise self._db.damaged("the key that signs its links cannot be read") from None

    def link_serial(self, session: int | None) -> int:
        rows = self._db.rows(queries.SPECTATORS_LINK if session else queries.OWNER_LINK, of=session)
        if rows and not (isinstance(rows[0][0], int) and 0 <= rows[0][0] < 2**31):
            raise self._db.damaged("the number of a link cannot be read")
        return int(rows[0][0]) if rows else 0

    def replace_link(self, session: int | None, serial: int) -> None:
        owners = update(StoreRow).values(owner_link=serial)
        spectators = update(SessionRow).values(spectators_link=serial)
        with self._db.transaction() as connection:
            connection.execute(
                spectators.where(col(SessionRow.id) == session) if session else owners
            )

    def check(self) -> None:
        self._db.check()
        self.secret()
        self.link_serial(None)

    def try_writing(self, session: int | None) -> None:
        # Random, or PostgreSQL would compress it. On SQLite it overwrites an unfinished commit.
        key, body = secrets.token_hex(8), secrets.token_hex(_TRIAL_BYTES)
        with self._db.transaction() as connection:
            connection.execute(select(SessionRow.id).filter_by(id=session).with_for_update())
            connection.execute(insert(KeyValueRow).values(kind="trial", key=key, body=body))
            connection.execute(delete(KeyValueRow).filter_by(kind="trial", key=key))

    def create(self, name: str, records: Iterable[Record]) -> Listed:
        stream = iter(records)
        first = next(stream)
        row = {"name": name, "folded_name": name.casefold(), "family": first.entry.hash}
        row["salt"] = secrets.token_hex(4)
        with self._db.transaction() as connection:
            with _duplicate_as_conflict():
                key: Any = connection.execute(insert(SessionRow), row).inserted_primary_key
            for batch in _record_batches(chain([first], stream)):
                self._insert(connection, _rows(key[0], batch))
                self._keep_files(connection, batch)
            self._note_deadline(connection, key[0], batch[-1])
        return Listed(key[0], name, row["family"], row["salt"])

    def _keep_files(self, connection: Connection, records: Iterable[Record]) -> None:
        """A file is counted once for each move that brings it."""
        for digest, data in sorted(each for record in records for each in record.files.items()):
            file = {"digest": digest, "content": b64encode(data).decode(), "sessions": 1}
            shared = {"content": file["content"], "sessions": FileRow.sessions + 1}
            stored = self._db.upsert(FileRow).values(file)
            connection.execute(stored.on_conflict_do_update(index_elements=["digest"], set_=shared))

    def find(self, name: str) -> Listed | None:
        return next(self._listed(queries.NAMED, name=name.casefold()), None)

    def listed(self, session: int) -> Listed | None:
        return next(self._listed(queries.NUMBERED, of=session), None)

    def listing(self, limit: int, offset: int) -> list[Listed]:
        page = queries.LISTED.order_by(col(SessionRow.id).desc()).limit(limit).offset(offset)
        try:
            return list(self._listed(page))
        except Fault as fault:
            if fault.code != "store_damaged":
                raise
        ids = self._db.rows(page.with_only_columns(col(SessionRow.id)))
        return [self._listed_if_readable(id_) for (id_,) in ids]

    def _listed(self, statement: Any, **parameters: Any) -> Iterator[Listed]:
        for row in self._db.rows(statement, **parameters):
            if not all(map(isinstance, row, (int, str, str, str))):
                raise self._db.damaged(f"the name of session {row[0]} cannot be read")
            yield Listed(*row)

    def _listed_if_readable(self, session: int) -> Listed:
        with suppress(Fault):
            if listed := self.listed(session):
                return listed
        return Listed(session, f"(session {session})", "")

    def search(self, words: Sequence[str]) -> list[tuple[Listed, str | None]]:
        keywords = col(SessionRow.keywords)
        # The caller checks what is found, so SQL is spared whatever it might refuse.
        plain = (word[:100] for word in words[:10] if word.isprintable())
        has_words = and_(true(), *(keywords.contains(word, autoescape=True) for word in plain))
        found = select(SessionRow.id, keywords).where(keywords.is_(None) | has_words)
        rows = self._db.rows(found.order_by(col(SessionRow.id).desc()))
        return [(self._listed_if_readable(id_), _str(kept)) for id_, kept in rows]

    def keep_keywords(self, noted: Sequence[tuple[int, Tip, str]]) -> None:
        for batch in _batches(noted):
            rows = [{"of": id_, "after": tip.hash, "words": words} for id_, tip, words in batch]
            with self._db.transaction() as connection:
                # On PostgreSQL this waits for any move that is being stored, so that it is seen.
                connection.execute(queries.LOCK_SESSIONS, {"among": [id_ for id_, *_ in batch]})
                connection.execute(queries.KEEP_KEYWORDS, rows)

    def family(self, family: str) -> list[Listed]:
        return list(self._listed(queries.LISTED.where(SessionRow.family == family)))

    def delete(self, session: int) -> None:
        digests = self._files_of(session)
        with self._db.transaction(seconds=None) as connection:
            if connection.execute(delete(SessionRow).where(col(SessionRow.id) == session)).rowcount:
                for its_file in (col(FileRow.digest) == each for each in sorted(digests)):
                    released = update(FileRow).where(its_file).values(sessions=FileRow.sessions - 1)
                    connection.execute(released)
                    connection.execute(delete(FileRow).where(its_file, col(FileRow.sessions) < 1))
                connection.execute(queries.OWE_SCRUB)
            self._db.announce(connection)

    def _files_of(self, session: int) -> list[str]:
        """A damaged session can still be deleted. Its files then stay."""
        with suppress(Fault, ValueError, IndexError):
            care = self.marked(session, "care", LARGEST_SERIAL, None)
            moves = map(decode_move, [*self.bodies(session, 1, 1), *care])
            return [each for move in moves for each in move.file_digests]
        return []

    def append(
        self,
        session: int,
        after: str,
        records: Sequence[Record],
        snapshot: tuple[str, Snapshot] | None,
    ) -> None:
        rows = _rows(session, records)
        move = rows[MoveRow].pop(0) | {"previous": records[0].entry.move - 1, "after": after}
        with self._db.transaction() as connection:
            with _duplicate_as_conflict():
                if not self._db.write(connection, queries.APPEND, [move]):
                    raise Conflict
            self._insert(connection, rows)
            self._keep_files(connection, records)
            for record in records:
                for words in record.move.struck:
                    _destroy(connection, session, words)
            if any(changes_keywords(record.move) for record in records):
                connection.execute(queries.DROP_KEYWORDS, {"of": session})
            if snapshot:
                self._keep_snapshot(connection, session, *snapshot)
            self._note_deadline(connection, session, records[-1])
            self._db.announce(connection, session, records[-1].entry.move)

    def keep_snapshot(
        self, session: int, tip: tuple[int, str], rules: str, snapshot: Snapshot
    ) -> None:
        move = {"session": session, "previous": tip[0], "after": tip[1]}
        # Another writer may delete the session, or store the same snapshot.
        with suppress(Conflict), self._db.transaction() as connection, _duplicate_as_conflict():
            if connection.execute(queries.PREVIOUS, move).first():
                self._keep_snapshot(connection, session, rules, snapshot)

    def _keep_snapshot(
        self, connection: Connection, session: int, rules: str, snapshot: Snapshot
    ) -> None:
        self._db.write(
            connection, queries.DROP_OLD_SNAPSHOTS, [{"of": session, "at": snapshot.move}]
        )
        row = {"session": session, "move": snapshot.move, "rules": rules, "event": snapshot.event}
        self._db.write(connection, queries.SNAPSHOT, [row | {"state": snapshot.state.decode()}])

    def _note_deadline(self, connection: Connection, session: int, newest: Record) -> None:
        """A move with nothing due leaves the row alone, so that most games never pay for it."""
        if newest.move.next_due:
            row = {"move": newest.move.move, "due": newest.move.next_due}
            stored = self._db.upsert(DeadlineRow).values(session=session, **row)
            connection.execute(stored.on_conflict_do_update(index_elements=["session"], set_=row))

    def _insert(self, connection: Connection, rows: _Rows) -> None:
        for table, statement in queries.INSERT.items():
            if rows.get(table):
                self._db.write(connection, statement, rows[table])

    def destroy(self, session: int, words: str) -> None:
        with self._db.transaction() as connection:
            _destroy(connection, session, words)

    def scrub_owed(self) -> bool:
        return bool(self._db.rows(queries.UNSCRUBBED))

    def scrub(self, seconds: float) -> None:
        # The strikes are counted first, since a later one will need another scrub.
        for (strikes,) in self._db.rows(queries.UNSCRUBBED):
            self._db.scrub(seconds)
            with self._db.transaction() as connection:
                done = update(StoreRow).where(col(StoreRow.scrubbed) < strikes)
                connection.execute(done.values(scrubbed=strikes))

    def tips(self, sessions: Collection[int]) -> dict[int, Tip]:
        rows = self._among(queries.TIPS, sessions)
        return {
            id_: Tip(move if isinstance(move, int) else 0, str(hash_), identity, restores)
            for id_, move, hash_, identity, restores in rows
        }

    def entries(self, session: int, first: int, last: int) -> list[ChainEntry]:
        rows = self._db.rows(queries.ENTRIES, of=session, first=first, last=last)
        return [
            ChainEntry(move, str(h), str(nonce), str(body).encode())
            for move, h, nonce, body in rows
        ]

    def bodies(self, session: int, first: int, last: int) -> list[bytes]:
        rows = self._db.rows(queries.BODIES, of=session, first=first, last=last)
        return [str(body).encode() for (body,) in rows]

    def marked(self, session: int, mark: Mark, upto: int, limit: int | None) -> list[bytes]:
        rows = self._db.rows(queries.MARKED, of=session, mark=mark, last=upto, most=limit or upto)
        return [str(body).encode() for (body,) in rows]

    def requested(self, session: int, request: str) -> int | None:
        rows = self._db.rows(queries.REQUESTED, of=session, request=request)
        return int(rows[0][0]) if rows else None

    def texts(self, session: int, ids: Collection[str], every_version: bool) -> list[StoredText]:
        moves = set(map(move_of, ids))
        amendments = (queries.AMENDING, ids) if every_version else (queries.LAST_AMENDING, moves)
        amending = {move for (move,) in self._among(*amendments, of=session) if move}
        rows = self._among(queries.TEXTS, moves | amending, of=session)
        texts = (
            StoredText(f"w{move}.{place}", _str(text), _str(salt), _audience(audience), amends)
            for _, move, place, text, salt, audience, amends in rows
        )
        return [text for text in texts if text.id in ids or text.amends in ids]

    def pictures(self, session: int, texts: Collection[str]) -> dict[str, bytes]:
        with suppress(TypeError, ValueError):
            rows = self._among(queries.PICTURES, texts, of=session)
            return {text: b64decode(content) for text, content in rows}
        return {}

    def file(self, digest: str) -> bytes | None:
        with suppress(IndexError, TypeError, ValueError):
            return b64decode(self._db.rows(queries.FILE, digest=digest)[0][0])
        return None

    def due(self, now: int) -> list[int]:
        return sorted(session for (session,) in self._db.rows(queries.DUE, now=now))

    def forget_due(self, session: int, upto: int) -> None:
        met = col(DeadlineRow.session) == session, col(DeadlineRow.move) <= upto
        with self._db.transaction() as connection:
            connection.execute(delete(DeadlineRow).where(*met))

    def newest_row(self, session: int) -> int:
        newest = (
            select(func.max(t.move)).where(t.session == session) for t in (TextRow, RevealRow)
        )
        return max(self._db.rows(statement)[0][0] or 0 for statement in newest)

    def amendments(self, session: int) -> list[str]:
        filed = select(TextRow.move, TextRow.place).where(
            col(TextRow.session) == session, col(TextRow.amends).is_not(None)
        )
        return [f"w{move}.{place}" for move, place in self._db.rows(filed)]

    def reveals(self, session: int, subjects: Collection[str]) -> list[Reveal]:
        rows = self._among(queries.REVEALS, subjects, of=session)
        return [Reveal(subject, move, _audience(audience)) for subject, move, audience in rows]

    def snapshots(self, session: int, rules: str, upto: int) -> list[Snapshot]:
        rows = self._db.rows(queries.SNAPSHOTS, of=session, rules=rules, upto=upto)
        return [Snapshot(move, event, str(state).encode()) for move, event, state in rows]

    def consent_requests(self, sessions: Collection[int]) -> dict[int, str]:
        return dict(self._among(queries.CONSENT_REQUESTS, sessions))

    def swap_consent_request(self, session: int, old: str | None, new: str | None) -> None:
        held = col(ConsentRow.session) == session, col(ConsentRow.body) == old
        with self._db.transaction() as connection, _duplicate_as_conflict():
            if old is not None and not connection.execute(delete(ConsentRow).where(*held)).rowcount:
                raise Conflict
            if new:
                connection.execute(insert(ConsentRow), {"session": session, "body": new})
            self._db.announce(connection)

    def news(self) -> News:
        return self._db.news()

    def tombstones(self, scope: str) -> set[Tombstone]:
        return {Tombstone(*row) for row in self._db.rows(queries.TOMBSTONES, scope=scope)}

    def add_tombstones(self, scope: str, tombstones: Collection[Tombstone]) -> None:
        if rows := [{"scope": scope, **each._asdict()} for each in sorted(tombstones)]:
            with self._db.transaction() as connection:
                connection.execute(self._db.upsert(TombstoneRow).on_conflict_do_nothing(), rows)

    def values(self, kind: str, key: str | None = None) -> dict[str, str]:
        statement = queries.VALUES if key is None else queries.VALUE
        return {key: str(body) for key, body in self._db.rows(statement, kind=kind, key=key)}

    def swap_value(
        self, kind: str, key: str, old: str | None, new: str | None, session: int | None = None
    ) -> None:
        held = delete(KeyValueRow).filter_by(kind=kind, key=key, body=old)
        with self._db.transaction() as connection, _duplicate_as_conflict():
            if old is not None and not connection.execute(held).rowcount:
                raise Conflict
            if new is not None:
                row = {"kind": kind, "key": key, "session": session, "body": new}
                connection.execute(insert(KeyValueRow), row)

    def _among(self, statement: Any, keys: Collection[object], **parameters: Any) -> list[Any]:
        if 0 < len(keys) <= _BATCH:
            return self._db.rows(statement, among=list(keys), **parameters)
        return [row for b in _batches(keys) for row in self._among(statement, b, **parameters)]


@contextmanager
def _duplicate_as_conflict() -> Iterator[None]:
    """Treat a duplicate row as another writer's. Outside this, a duplicate means damage."""
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error


def _rows(session: int, records: Sequence[Record]) -> _Rows:
    moves: list[dict[str, Any]] = []
    texts: list[dict[str, Any]] = []
    reveals: list[dict[str, Any]] = []
    for record in records:
        entry, move, number = record.entry, record.move, record.entry.move
        moves.append(
            {
                "session": session,
                "move": number,
                "hash": entry.hash,
                "nonce": entry.nonce,
                "body": entry.body.decode(),
                "mark": mark_of(move),
                "request": move.request or None,
            }
        )
        for place, text in enumerate(record.texts, 1):
            key = {"session": session, "move": number, "place": place, "audience": _seats(text.to)}
            texts.append({**key, "text": text.text, "salt": text.salt, "amends": text.amends})
        for place, shown in enumerate(reveals_in(move), 1):
            key = {"session": session, "move": number, "place": place, "audience": _seats(shown.to)}
            reveals.append({**key, "subject": shown.subject})
    pictures = [
        {"session": session, "text": text, "content": b64encode(data).decode()}
        for record in records
        for text, data in record.pictures.items()
    ]
    return {MoveRow: moves, TextRow: texts, PictureRow: pictures, RevealRow: reveals}


def _destroy(connection: Connection, session: int, words: str) -> None:
    erase = update(TextRow).where(col(TextRow.session) == session).values(text=None, salt=None)
    move, place = move_of(words), int(words.partition(".")[2])
    connection.execute(erase.where(col(TextRow.move) == move, col(TextRow.place) == place))
    connection.execute(erase.where(col(TextRow.amends) == words))
    connection.execute(delete(PictureRow).filter_by(session=session, text=words))
    connection.execute(queries.DROP_KEYWORDS, {"of": session})
    connection.execute(queries.OWE_SCRUB)
    # A request for consent holds its ruling's texts, and may outlive the ruling.
    connection.execute(delete(ConsentRow).where(col(ConsentRow.session) == session))


def _str(value: object) -> str | None:
    return None if value is None else str(value)


def _seats(audience: Audience) -> str | None:
    return None if audience is None else " ".join(audience)


def _audience(seats: str | None) -> Audience:
    return None if seats is None else tuple(str(seats).split())


def _record_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """A picture ends its batch, so that few are ever held at once."""
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        if record.pictures or len(batch) == _BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, _BATCH)):
        yield batch
