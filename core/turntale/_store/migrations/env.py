"""Alembic's entry point. It runs inside the transaction that `migrate` was given."""

from alembic import context

from turntale._store.tables import FORMAT_TABLE, StoredRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=StoredRow.metadata,
    version_table=FORMAT_TABLE,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
