"""Format 3: pictures, keywords for a search, and tombstones of strikes and revoked links."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    key = (sa.Column(name, sa.String, primary_key=True) for name in ("scope", "subject", "version"))
    op.create_table("turntale_tombstones", *key)
    op.add_column("turntale_sessions", sa.Column("keywords", sa.Text))
    session = sa.ForeignKey("turntale_sessions.id", ondelete="CASCADE")
    op.create_table(
        "turntale_pictures",
        sa.Column("session", sa.Integer, session, primary_key=True),
        sa.Column("text", sa.String, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
