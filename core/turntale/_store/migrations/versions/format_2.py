"""Format 2: links that can be replaced, and counts of strikes, scrubs and restores."""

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


def _counter(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")
