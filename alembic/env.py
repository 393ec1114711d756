"""Runs migrations on the connection that `scheduler.store.migrations` hands over."""

from alembic import context

import scheduler.store.postgres_ddl  # noqa: F401
from scheduler.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
