"""The back end for SQL databases.

Statements are built once from the SQLModel tables and run on a held connection: going through an
ORM session would cost more than the sync to disk does.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from sqlalchemy import BindParameter, Connection, bindparam
from sqlmodel import col, delete, func, insert, select, update

from turntale._engine.gate import Reveal, reveals_in
from turntale._engine.records import ChainEntry, Record, Snapshot, StoredText, move_of
from turntale._rules.models import Audience
from turntale._store.database import Database
from turntale._store.storage import SNAPSHOTS_KEPT, Conflict, Listed, Mark, mark_of
from turntale._store.tables import (
    ConsentRow,
    MoveRow,
    RevealRow,
    SecretRow,
    SessionRow,
    SnapshotRow,
    TextRow,
)

T = TypeVar("T")

_BATCH = 500
_SESSION: BindParameter[int] = bindparam("of", required=True)
_AMONG: BindParameter[Any] = bindparam("among", expanding=True, required=True)

_LISTED = select(SessionRow.id, SessionRow.name, SessionRow.family)
_NAMED = _LISTED.where(col(SessionRow.folded_name) == bindparam("name"))
_NUMBERED = _LISTED.where(col(SessionRow.id) == _SESSION)
_CONSENT_REQUESTS = select(ConsentRow).where(col(ConsentRow.session).in_(_AMONG))
_HEAD = select(func.max(MoveRow.move)).where(MoveRow.session == SessionRow.id).scalar_subquery()
_HEADS = select(SessionRow.id, _HEAD).where(col(SessionRow.id).in_(_AMONG))

_IN_SESSION = col(MoveRow.session) == _SESSION
_IN_RANGE = col(MoveRow.move).between(bindparam("first"), bindparam("last"))
_ENTRIES = select(MoveRow.move, MoveRow.hash, MoveRow.nonce, MoveRow.body)
_ENTRIES = _ENTRIES.where(_IN_SESSION, _IN_RANGE).order_by(col(MoveRow.move))
_BODIES = select(MoveRow.body).where(_IN_SESSION, _IN_RANGE).order_by(col(MoveRow.move))
_MARKED = (
    select(MoveRow.body)
    .where(_IN_SESSION, _IN_RANGE, col(MoveRow.mark) == bindparam("mark"))
    .order_by(col(MoveRow.move).desc())
    .limit(bindparam("most"))
)
_REQUESTED = select(MoveRow.move).where(_IN_SESSION, col(MoveRow.request) == bindparam("request"))

_TEXTS = select(TextRow).where(col(TextRow.session) == _SESSION, col(TextRow.move).in_(_AMONG))
# Only a column that the index holds: asked for more, SQLite scans all of the session's texts.
_AMENDING = select(TextRow.move).where(
    col(TextRow.session) == _SESSION, col(TextRow.amends).in_(_AMONG)
)
_REVEALS = select(RevealRow.subject, RevealRow.move, RevealRow.audience).where(
    col(RevealRow.session) == _SESSION, col(RevealRow.subject).in_(_AMONG)
)
_SNAPSHOTS = (
    select(SnapshotRow.move, SnapshotRow.event, SnapshotRow.state)
    .where(col(SnapshotRow.session) == _SESSION, col(SnapshotRow.rules) == bindparam("rules"))
    .where(col(SnapshotRow.move) <= bindparam("upto"))
    .order_by(col(SnapshotRow.move).desc())
)


class SqlStorage:
    def __init__(self, database: Database) -> None:
        self._db = database

    def close(self) -> None:
        self._db.close()

    def secret(self) -> bytes:
        return bytes.fromhex(self._db.rows(select(SecretRow.key))[0][0])

    def create(self, name: str, records: Iterable[Record]) -> Listed:
        stream = iter(records)
        first = next(stream)
        row = {"name": name, "folded_name": name.casefold(), "family": first.entry.hash}
        with self._db.transaction() as connection:
            add = insert(SessionRow).returning(col(SessionRow.id))
            session = int(connection.execute(add, row).scalar_one() or 0)
            for batch in _batches(chain([first], stream)):
                _insert(self._db, connection, session, batch)
        return Listed(session, name, first.entry.hash)

    def find(self, name: str) -> Listed | None:
        return next((Listed(*row) for row in self._db.rows(_NAMED, name=name.casefold())), None)

    def listed(self, session: int) -> Listed | None:
        return next((Listed(*row) for row in self._db.rows(_NUMBERED, of=session)), None)

    def listing(self, limit: int, offset: int) -> list[Listed]:
        page = _LISTED.order_by(col(SessionRow.id).desc()).limit(limit).offset(offset)
        return [Listed(*row) for row in self._db.rows(page)]

    def family(self, family: str) -> list[Listed]:
        return [Listed(*row) for row in self._db.rows(_LISTED.where(SessionRow.family == family))]

    def delete(self, session: int) -> None:
        with self._db.transaction() as connection:
            connection.execute(delete(SessionRow).where(col(SessionRow.id) == session))
            self._db.announce(connection)

    def append(self, session: int, record: Record, snapshot: tuple[str, Snapshot] | None) -> None:
        with self._db.transaction() as connection:
            _insert(self._db, connection, session, [record])
            for words in record.move.struck:
                _destroy(connection, session, words)
            if snapshot:
                _keep_snapshot(connection, session, *snapshot)
            self._db.announce(connection)

    def scrub(self) -> None:
        self._db.scrub()

    def heads(self, sessions: Collection[int]) -> dict[int, int]:
        return {id_: head for id_, head in self._among(_HEADS, sessions) if head}

    def entries(self, session: int, first: int, last: int) -> list[ChainEntry]:
        rows = self._db.rows(_ENTRIES, of=session, first=first, last=last)
        return [ChainEntry(move, hash_, nonce, body.encode()) for move, hash_, nonce, body in rows]

    def bodies(self, session: int, first: int, last: int) -> list[bytes]:
        rows = self._db.rows(_BODIES, of=session, first=first, last=last)
        return [body.encode() for (body,) in rows]

    def marked(self, session: int, mark: Mark, upto: int, limit: int | None) -> list[bytes]:
        rows = self._db.rows(_MARKED, of=session, mark=mark, first=1, last=upto, most=limit or upto)
        return [body.encode() for (body,) in rows]

    def requested(self, session: int, request: str) -> int | None:
        rows = self._db.rows(_REQUESTED, of=session, request=request)
        return int(rows[0][0]) if rows else None

    def texts(self, session: int, ids: Collection[str]) -> list[StoredText]:
        amending = {move for (move,) in self._among(_AMENDING, ids, of=session)}
        rows = self._among(_TEXTS, amending.union(map(move_of, ids)), of=session)
        texts = (
            StoredText(f"w{move}.{place}", text, salt, _audience(audience), amends)
            for _, move, place, text, salt, audience, amends in rows
        )
        return [text for text in texts if text.id in ids or text.amends in ids]

    def amendments(self, session: int) -> list[str]:
        filed = select(TextRow.move, TextRow.place).where(
            col(TextRow.session) == session, col(TextRow.amends).is_not(None)
        )
        return [f"w{move}.{place}" for move, place in self._db.rows(filed)]

    def reveals(self, session: int, subjects: Collection[str]) -> list[Reveal]:
        rows = self._among(_REVEALS, subjects, of=session)
        return [Reveal(subject, move, _audience(audience)) for subject, move, audience in rows]

    def snapshots(self, session: int, rules: str, upto: int) -> list[Snapshot]:
        rows = self._db.rows(_SNAPSHOTS, of=session, rules=rules, upto=upto)
        return [Snapshot(move, event, state.encode()) for move, event, state in rows]

    def consent_requests(self, sessions: Collection[int]) -> dict[int, str]:
        return dict(self._among(_CONSENT_REQUESTS, sessions))

    def swap_consent_request(self, session: int, old: str | None, new: str | None) -> None:
        held = col(ConsentRow.session) == session, col(ConsentRow.body) == old
        with self._db.transaction() as connection:
            if old and not connection.execute(delete(ConsentRow).where(*held)).rowcount:
                raise Conflict
            if new:
                connection.execute(insert(ConsentRow), {"session": session, "body": new})
            self._db.announce(connection)

    def pause(self, seconds: float) -> None:
        self._db.pause(seconds)

    def _among(self, statement: Any, keys: Iterable[object], **parameters: Any) -> Iterator[Any]:
        for batch in _batches(keys):
            yield from self._db.rows(statement, among=batch, **parameters)


def _insert(db: Database, connection: Connection, session: int, records: Sequence[Record]) -> None:
    moves: list[dict[str, Any]] = []
    texts: list[dict[str, Any]] = []
    reveals: list[dict[str, Any]] = []
    for record in records:
        entry, move = record.entry, record.move
        key = {"session": session, "move": entry.move}
        body = {"hash": entry.hash, "nonce": entry.nonce, "body": entry.body.decode()}
        moves.append({**key, **body, "mark": mark_of(move), "request": move.request or None})
        for place, text in enumerate(record.texts, 1):
            kept = {"text": text.text, "salt": text.salt, "amends": text.amends}
            texts.append({**key, **kept, "place": place, "audience": _seats(text.to)})
        for place, reveal in enumerate(reveals_in(move), 1):
            shown = {"subject": reveal.subject, "audience": _seats(reveal.to)}
            reveals.append({**key, **shown, "place": place})
    for table, rows in (MoveRow, moves), (TextRow, texts), (RevealRow, reveals):
        if rows:
            db.insert(connection, table, rows)


def _destroy(connection: Connection, session: int, words: str) -> None:
    erase = update(TextRow).where(col(TextRow.session) == session).values(text=None, salt=None)
    move, place = move_of(words), int(words.partition(".")[2])
    connection.execute(erase.where(col(TextRow.move) == move, col(TextRow.place) == place))
    connection.execute(erase.where(col(TextRow.amends) == words))
    # A request for consent holds its ruling's texts, and may outlive the ruling.
    connection.execute(delete(ConsentRow).where(col(ConsentRow.session) == session))


def _keep_snapshot(connection: Connection, session: int, rules: str, snapshot: Snapshot) -> None:
    ours, move = col(SnapshotRow.session) == session, col(SnapshotRow.move)
    newest = select(move).where(ours).order_by(move.desc()).limit(SNAPSHOTS_KEPT - 1)
    outdated = move.not_in(newest) | (move == snapshot.move)
    connection.execute(delete(SnapshotRow).where(ours, outdated))
    row = {"session": session, "move": snapshot.move, "rules": rules, "event": snapshot.event}
    connection.execute(insert(SnapshotRow), {**row, "state": snapshot.state.decode()})


def _seats(audience: Audience) -> str | None:
    return None if audience is None else " ".join(audience)


def _audience(seats: str | None) -> Audience:
    return None if seats is None else tuple(seats.split())


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, _BATCH)):
        yield batch
