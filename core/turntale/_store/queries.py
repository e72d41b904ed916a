"""The statements that run often, built once from the SQLModel tables so as to be compiled once.

In each, `of` is a session's id, and `among` a list.
"""

from typing import Any

from sqlalchemy import BindParameter, Integer, String, bindparam, cast, literal_column
from sqlalchemy.orm import aliased
from sqlmodel import col, delete, func, insert, select, update

from turntale._store.storage import SNAPSHOTS_KEPT
from turntale._store.tables import (
    ConsentRow,
    DeadlineRow,
    FileRow,
    KeyValueRow,
    MoveRow,
    PictureRow,
    RevealRow,
    SessionRow,
    SnapshotRow,
    StoreRow,
    TextRow,
    TombstoneRow,
)

_SESSION: BindParameter[int] = bindparam("of", required=True)
_AMONG: BindParameter[Any] = bindparam("among", expanding=True, required=True)

LISTED = select(SessionRow.id, SessionRow.name, SessionRow.family, SessionRow.salt)
NAMED = LISTED.where(col(SessionRow.folded_name) == bindparam("name"))
NUMBERED = LISTED.where(col(SessionRow.id) == _SESSION)
CONSENT_REQUESTS = select(ConsentRow).where(col(ConsentRow.session).in_(_AMONG))
_NEWEST = select(func.max(MoveRow.move)).where(MoveRow.session == SessionRow.id)
_NEWEST_HASH = select(MoveRow.hash).where(MoveRow.session == SessionRow.id)
_NEWEST_HASH = _NEWEST_HASH.order_by(col(MoveRow.move).desc()).limit(1)
TIPS = (
    select(SessionRow.id, _NEWEST.scalar_subquery(), _NEWEST_HASH.scalar_subquery())
    .add_columns(col(SessionRow.family) + col(SessionRow.salt))
    .add_columns(select(StoreRow.restores).limit(1).scalar_subquery())
    .where(col(SessionRow.id).in_(_AMONG))
)
LOCK_SESSIONS = select(SessionRow.id).where(col(SessionRow.id).in_(_AMONG)).with_for_update()
_THE_SESSION = update(SessionRow).where(col(SessionRow.id) == _SESSION)
DROP_KEYWORDS = _THE_SESSION.values(keywords=None)
KEEP_KEYWORDS = _THE_SESSION.where(_NEWEST_HASH.scalar_subquery() == bindparam("after"))
KEEP_KEYWORDS = KEEP_KEYWORDS.values(keywords=bindparam("words"))

INSERT = {table: insert(table) for table in (MoveRow, TextRow, PictureRow, RevealRow)}
_MOVE = {each.name: bindparam(each.name, type_=each.type) for each in INSERT[MoveRow].table.c}
PREVIOUS = select(MoveRow.move).where(
    MoveRow.session == _MOVE["session"],
    MoveRow.move == bindparam("previous"),
    MoveRow.hash == bindparam("after"),
)
APPEND = insert(MoveRow).from_select(list(_MOVE), select(*_MOVE.values()).where(PREVIOUS.exists()))

_IN_SESSION = col(MoveRow.session) == _SESSION
_IN_RANGE = col(MoveRow.move).between(bindparam("first"), bindparam("last"))
ENTRIES = select(MoveRow.move, MoveRow.hash, MoveRow.nonce, MoveRow.body)
ENTRIES = ENTRIES.where(_IN_SESSION, _IN_RANGE).order_by(col(MoveRow.move))
BODIES = select(MoveRow.body).where(_IN_SESSION, _IN_RANGE).order_by(col(MoveRow.move))
MARKED = (
    select(MoveRow.body)
    # With a lower bound as well, an older SQLite would pass over the index of marks.
    .where(_IN_SESSION, col(MoveRow.move) <= bindparam("last"), MoveRow.mark == bindparam("mark"))
    .order_by(col(MoveRow.move).desc())
    .limit(bindparam("most"))
)
_ROW = literal_column("rowid", Integer)  # Only SQLite has it.
NEWEST_ROW = select(func.max(_ROW)).select_from(MoveRow)
MOVES_SINCE = select(_ROW, MoveRow.session, MoveRow.move).where(bindparam("row") <= _ROW)
MOVES_SINCE = MOVES_SINCE.order_by(_ROW.desc()).limit(1000)
REQUESTED = select(MoveRow.move).where(_IN_SESSION, col(MoveRow.request) == bindparam("request"))

TEXTS = select(TextRow).where(col(TextRow.session) == _SESSION, col(TextRow.move).in_(_AMONG))
# Only a column that the index holds: asked for more, SQLite scans all of the session's texts.
AMENDING = select(TextRow.move).where(
    col(TextRow.session) == _SESSION, col(TextRow.amends).in_(_AMONG)
)
# For each text of some moves, one probe of that index, however often the text was amended.
_AMENDED = aliased(TextRow)
_ITS_ID = "w" + cast(_AMENDED.move, String) + "." + cast(_AMENDED.place, String)
LAST_AMENDING = select(
    select(func.max(TextRow.move))
    .where(col(TextRow.session) == _SESSION, col(TextRow.amends) == _ITS_ID)
    .scalar_subquery()
).where(col(_AMENDED.session) == _SESSION, col(_AMENDED.move).in_(_AMONG))
REVEALS = select(RevealRow.subject, RevealRow.move, RevealRow.audience).where(
    col(RevealRow.session) == _SESSION, col(RevealRow.subject).in_(_AMONG)
)
SNAPSHOTS = (
    select(SnapshotRow.move, SnapshotRow.event, SnapshotRow.state)
    .where(col(SnapshotRow.session) == _SESSION, col(SnapshotRow.rules) == bindparam("rules"))
    .where(col(SnapshotRow.move) <= bindparam("upto"))
    .order_by(col(SnapshotRow.move).desc())
)
SNAPSHOT = insert(SnapshotRow)
_OURS, _TAKEN_AT = col(SnapshotRow.session) == _SESSION, col(SnapshotRow.move)
_STAYING = select(_TAKEN_AT).where(_OURS).order_by(_TAKEN_AT.desc()).limit(SNAPSHOTS_KEPT - 1)
DROP_OLD_SNAPSHOTS = delete(SnapshotRow).where(
    _OURS, _TAKEN_AT.not_in(_STAYING) | (bindparam("at") == _TAKEN_AT)
)
FILE = select(FileRow.content).where(col(FileRow.digest) == bindparam("digest"))
PICTURES = select(PictureRow.text, PictureRow.content).where(
    col(PictureRow.session) == _SESSION, col(PictureRow.text).in_(_AMONG)
)
DUE = select(DeadlineRow.session).where(col(DeadlineRow.due) <= bindparam("now"))
KEY, OWNER_LINK = select(StoreRow.key), select(StoreRow.owner_link)
SPECTATORS_LINK = select(SessionRow.spectators_link).where(col(SessionRow.id) == _SESSION)
UNSCRUBBED = select(StoreRow.strikes).where(StoreRow.strikes > StoreRow.scrubbed)
OWE_SCRUB = update(StoreRow).values(strikes=StoreRow.strikes + 1)
TOMBSTONES = select(TombstoneRow.subject, TombstoneRow.version).where(
    col(TombstoneRow.scope) == bindparam("scope")
)
VALUES = select(KeyValueRow.key, KeyValueRow.body).where(col(KeyValueRow.kind) == bindparam("kind"))
VALUE = VALUES.where(col(KeyValueRow.key) == bindparam("key"))
