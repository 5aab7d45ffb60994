"""Run by Alembic, inside the transaction that `finrag.index.database` opened and locked."""

from alembic import context

from finrag.index.schema import SCHEMA

context.configure(connection=context.config.attributes["connection"], version_table_schema=SCHEMA)
context.run_migrations()
