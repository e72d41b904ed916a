"""Format 2: files, time limits, arrangements, replaceable links, counts of strikes and restores."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for column in ("owner_link", "strikes", "scrubbed", "restores"):
        op.add_column("turntale_secret", _counter(column))
    op.add_column("turntale_sessions", _counter("spectators_link"))
    salt = sa.Column("salt", sa.String, nullable=False, server_default="")
    op.add_column("turntale_sessions", salt)
    op.create_table(
        "turntale_files",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("sessions", sa.Integer, nullable=False),
    )
    owner = sa.ForeignKey("turntale_sessions.id", ondelete="CASCADE")
    op.create_table(
        "turntale_deadlines",
        sa.Column("session", sa.Integer, owner, primary_key=True),
        sa.Column("move", sa.Integer, nullable=False),
        sa.Column("due", sa.BigInteger, nullable=False, index=True),
    )
    owner = sa.ForeignKey("turntale_sessions.id", ondelete="CASCADE")
    op.create_table(
        "turntale_arrangements",
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("session", sa.Integer, owner, index=True),
        sa.Column("body", sa.Text, nullable=False),
    )


def _counter(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")
