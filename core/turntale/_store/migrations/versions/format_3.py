"""Format 3: strikes and revoked links outlast their sessions, which have keywords for a search."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    key = (sa.Column(name, sa.String, primary_key=True) for name in ("scope", "subject", "version"))
    op.create_table("turntale_tombstones", *key)
    op.add_column("turntale_sessions", sa.Column("keywords", sa.Text))
