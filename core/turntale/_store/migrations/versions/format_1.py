"""Format 1: create the tables."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    secret = op.create_table("turntale_secret", sa.Column("key", sa.String, primary_key=True))
    op.bulk_insert(secret, [{"key": secrets.token_hex(32)}])
    op.create_table(
        "turntale_sessions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("folded_name", sa.String, nullable=False, unique=True),
        sa.Column("family", sa.String, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "turntale_moves",
        _session(),
        sa.Column("move", sa.Integer, primary_key=True),
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("nonce", sa.String, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("mark", sa.String),
        sa.Column("request", sa.String),
    )
    _sparse_index("turntale_moves", ["session", "mark", "move"])
    _sparse_index("turntale_moves", ["session", "request"], unique=True)
    op.create_table(
        "turntale_texts",
        _session(),
        sa.Column("move", sa.Integer, primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text),
        sa.Column("salt", sa.String),
        sa.Column("audience", sa.String),
        sa.Column("amends", sa.String),
        sqlite_with_rowid=False,
    )
    _sparse_index("turntale_texts", ["session", "amends"])
    op.create_table(
        "turntale_reveals",
        _session(),
        sa.Column("subject", sa.String, primary_key=True),
        sa.Column("move", sa.Integer, primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("audience", sa.String),
        sqlite_with_rowid=False,
    )
    op.create_table("turntale_petitions", _session(), sa.Column("body", sa.Text, nullable=False))
    op.create_table(
        "turntale_snapshots",
        _session(),
        sa.Column("move", sa.Integer, primary_key=True),
        sa.Column("rules", sa.String, primary_key=True),
        sa.Column("event", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
    )


def _session() -> sa.Column[Any]:
    owner = sa.ForeignKey("turntale_sessions.id", ondelete="CASCADE")
    return sa.Column("session", sa.Integer, owner, primary_key=True)


def _sparse_index(table: str, columns: list[str], unique: bool = False) -> None:
    where = sa.text(f"{columns[1]} IS NOT NULL")
    name = f"{table}_by_{columns[1]}"
    op.create_index(name, table, columns, unique=unique, sqlite_where=where, postgresql_where=where)
