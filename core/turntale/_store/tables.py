"""The database schema. Every change to it needs a migration, and a higher `FORMAT`.

`MoveRow.body`, the texts, the pictures and the files are the record. Every other column is an index
derived from them, and snapshots are a cache.
"""

from typing import Any

from sqlalchemy import BigInteger, Index, MetaData, Text, text
from sqlmodel import Field, SQLModel

FORMAT = 3
FORMAT_TABLE = "turntale_format"
"""Alembic's version table. A revision's id is the number of the format that it leads to."""

_SESSION = "turntale_sessions.id"


class StoredRow(SQLModel):
    # Our own metadata, apart from that of any program that embeds Turntale.
    metadata = MetaData()


def _sparse(name: str, *columns: str, unique: bool = False) -> Index:
    """Index only the few rows in which the second column is set.

    The migration does so on PostgreSQL too. Saying it here would make every command import that.
    """
    return Index(name, *columns, unique=unique, sqlite_where=text(f"{columns[1]} IS NOT NULL"))


def _counter() -> Any:
    return Field(sa_column_kwargs={"server_default": "0"})


class StoreRow(StoredRow, table=True):
    """The one row of what belongs to the whole store."""

    __tablename__ = "turntale_secret"

    key: str = Field(primary_key=True)
    owner_link: int = _counter()
    """The serial number of the owner's link: 0, or once it has been replaced, a random one."""
    strikes: int = _counter()
    """How often words were destroyed: by a strike, a deletion or a restore."""
    scrubbed: int = _counter()
    """How many of the `strikes` have left no copy in the database's files."""
    restores: int = _counter()


class SessionRow(StoredRow, table=True):
    __tablename__ = "turntale_sessions"
    # Ids are never used again, so a move for a deleted session cannot land in a new one.
    __table_args__ = {"sqlite_autoincrement": True}

    id: int | None = Field(default=None, primary_key=True)
    name: str
    folded_name: str = Field(unique=True)
    family: str = Field(index=True)
    spectators_link: int = _counter()
    salt: str = Field(sa_column_kwargs={"server_default": ""})
    """It tells the session from a fork that had its id before a restore. 1.0.0 gave none."""
    keywords: str | None = Field(default=None, sa_type=Text)
    """A cache of the words that a search finds it by."""


class MoveRow(StoredRow, table=True):
    __tablename__ = "turntale_moves"
    __table_args__ = (
        _sparse("turntale_moves_by_mark", "session", "mark", "move"),
        _sparse("turntale_moves_by_request", "session", "request", unique=True),
    )

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    move: int = Field(primary_key=True)
    hash: str
    nonce: str
    body: str = Field(sa_type=Text)
    mark: str | None
    request: str | None


class TextRow(StoredRow, table=True):
    __tablename__ = "turntale_texts"
    __table_args__ = (
        _sparse("turntale_texts_by_amends", "session", "amends"),
        {"sqlite_with_rowid": False},
    )

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    move: int = Field(primary_key=True)
    place: int = Field(primary_key=True)
    text: str | None = Field(sa_type=Text)
    salt: str | None
    audience: str | None
    amends: str | None


class PictureRow(StoredRow, table=True):
    """A player's picture. It is destroyed with the text that describes it."""

    __tablename__ = "turntale_pictures"

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    text: str = Field(primary_key=True)
    content: str = Field(sa_type=Text)
    """In Base64, so that a backup can copy it like any other row."""


class RevealRow(StoredRow, table=True):
    __tablename__ = "turntale_reveals"
    __table_args__ = {"sqlite_with_rowid": False}

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    subject: str = Field(primary_key=True)
    move: int = Field(primary_key=True)
    place: int = Field(primary_key=True)
    audience: str | None


class ConsentRow(StoredRow, table=True):
    """A request that waits for another player's consent. It is no part of the record."""

    __tablename__ = "turntale_petitions"

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    body: str = Field(sa_type=Text)


class KeyValueRow(StoredRow, table=True):
    """An invitation, or where a seat is notified. It is no part of the record, or of an archive."""

    __tablename__ = "turntale_arrangements"

    kind: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    session: int | None = Field(foreign_key=_SESSION, ondelete="CASCADE", index=True)
    body: str = Field(sa_type=Text)


class TombstoneRow(StoredRow, table=True):
    """A text that was struck, or a link that was revoked. No deletion or restore removes it."""

    __tablename__ = "turntale_tombstones"

    scope: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    version: str = Field(primary_key=True)


class FileRow(StoredRow, table=True):
    """A file that sessions were given. It is stored once, and goes with the last of them."""

    __tablename__ = "turntale_files"

    digest: str = Field(primary_key=True)
    content: str = Field(sa_type=Text)
    """In Base64, so that a backup can copy it like any other row."""
    sessions: int


class DeadlineRow(StoredRow, table=True):
    """When a session next has to move by itself, as of `move`. A later move may have met it."""

    __tablename__ = "turntale_deadlines"

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    move: int
    due: int = Field(sa_type=BigInteger, index=True)


class SnapshotRow(StoredRow, table=True):
    __tablename__ = "turntale_snapshots"

    session: int = Field(primary_key=True, foreign_key=_SESSION, ondelete="CASCADE")
    move: int = Field(primary_key=True)
    rules: str = Field(primary_key=True)
    event: int
    state: str = Field(sa_type=Text)
