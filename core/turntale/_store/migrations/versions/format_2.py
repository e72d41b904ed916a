"""Format 2: links that can be replaced, and a record of the scrub that strikes still need."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for column in ("owner_link", "strikes", "scrubbed"):
        op.add_column("turntale_secret", _counter(column))
    op.add_column("turntale_sessions", _counter("spectators_link"))


def _counter(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")
