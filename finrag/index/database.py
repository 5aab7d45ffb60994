"""Connections to Postgres, with the schema brought up to date and failures put in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from finrag.errors import InputError, ServiceError
from finrag.index.schema import REVISION, SCHEMA

POOL_SIZE = 8
CONNECT_TIMEOUT_SECONDS = 10
POOL_TIMEOUT_SECONDS = 120

_MIGRATION_LOCK = int.from_bytes(b"finrag")
_CURES = {
    "28": "Check the user and password in FINRAG_DATABASE_URL.",
    "42501": f"The role needs CREATE on the database, or to own a schema named {SCHEMA}.",
    "53100": "Free some disk space, then run the command again.",
}


def open_database(url: str) -> sa.Engine:
    """A pool of connections to a database whose schema is the one that this version uses."""
    try:
        address = sa.make_url(url)
    except (ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("FINRAG_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")
    defaults = {"connect_timeout": str(CONNECT_TIMEOUT_SECONDS), "client_encoding": "utf8"}
    engine = sa.create_engine(
        address.set(drivername="postgresql+psycopg2", query=defaults | dict(address.query)),
        pool_size=POOL_SIZE,
        max_overflow=0,
        pool_timeout=POOL_TIMEOUT_SECONDS,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    try:
        with transaction(engine) as connection:
            if _revision(connection) != REVISION:
                _migrate(connection)
            _see_vector_type(engine, connection)
    finally:
        engine.dispose()
    return engine


@contextmanager
def transaction(engine: sa.Engine, *, snapshot: bool = False) -> Iterator[sa.Connection]:
    """One transaction. A `snapshot` sees the database as it was at its first statement."""
    try:
        with engine.connect() as connection:
            connection.execution_options(isolation_level="REPEATABLE READ" if snapshot else "READ COMMITTED")
            with connection.begin():
                yield connection
    except DBAPIError as error:
        code = getattr(error.orig, "pgcode", None) or ""
        cure = _CURES.get(code) or _CURES.get(code[:2]) or "Run `finrag status`, or check FINRAG_DATABASE_URL."
        raise ServiceError(f"Postgres failed: {_cause(error)}. {cure}") from None
    except sa.exc.TimeoutError:
        raise ServiceError(f"No connection to Postgres came free in {POOL_TIMEOUT_SECONDS} seconds.") from None


def _cause(error: DBAPIError) -> str:
    """The driver's first line. It names the host and the user, but never the password or any data."""
    return str(error.orig).strip().partition("\n")[0].rstrip(".")


def _revision(connection: sa.Connection) -> str | None:
    if connection.scalar(sa.select(sa.func.to_regclass(f"{SCHEMA}.alembic_version"))) is None:
        return None
    revision: str | None = connection.scalar(sa.text(f"SELECT version_num FROM {SCHEMA}.alembic_version"))
    if revision and revision > REVISION:
        raise InputError(
            f"The database has schema {revision}, from a newer finrag; this one knows {REVISION}. Upgrade finrag."
        )
    return revision


def _migrate(connection: sa.Connection) -> None:
    """All or nothing, and one process at a time: the second finds nothing left to do."""
    from alembic import command
    from alembic.config import Config

    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if not sa.inspect(connection).has_schema(SCHEMA):
        connection.execute(sa.schema.CreateSchema(SCHEMA))
    if _vector_schema(connection) is None:
        try:
            connection.execute(sa.text("CREATE EXTENSION vector"))
        except DBAPIError as error:
            raise ServiceError(
                f"Postgres lacks pgvector ({_cause(error)}). Have its administrator run CREATE EXTENSION vector."
            ) from None
    _add_to_path(connection, _vector_schema(connection))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, REVISION)


def _see_vector_type(engine: sa.Engine, connection: sa.Connection) -> None:
    """Hosted servers keep extensions in a schema of their own, which a role's search path may lack."""
    if (schema := _vector_schema(connection)) != "public":
        sa.event.listen(engine, "begin", lambda begun: _add_to_path(begun, schema))


def _vector_schema(connection: sa.Connection) -> str | None:
    query = sa.text("SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'")
    schema: str | None = connection.scalar(query)
    return schema


def _add_to_path(connection: sa.Connection, schema: str | None) -> None:
    """For this transaction only, which is all that a pooler in between would keep."""
    with connection.connection.cursor() as cursor:  # type: ignore[attr-defined]
        cursor.execute("SELECT set_config('search_path', %s, true)", (schema,))
