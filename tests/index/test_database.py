import subprocess
import sys
import uuid

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from finrag.errors import InputError, ServiceError
from finrag.index import FilingIndex, schema
from finrag.index.database import open_database
from finrag.services import database_url
from finrag.settings import load_settings
from tests.index.invented import filing, prose, store


def run(url, *statements):
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


@pytest.fixture
def empty(settings):
    """The address of a new database."""
    server = sa.make_url(database_url(settings))
    name = f"test_{uuid.uuid4().hex}"
    run(server, f"CREATE DATABASE {name}")
    yield server.set(database=name)
    run(server, f"DROP DATABASE {name} WITH (FORCE)", f"DROP ROLE IF EXISTS {name}")


def text(url):
    return url.render_as_string(hide_password=False)


def test_processes_that_start_together_build_the_schema_that_the_code_expects(empty):
    script = "import sys; from finrag.index.database import open_database; print(flush=True); open_database(input())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(text(empty), file=process.stdin, flush=True)
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0]

    with sa.create_engine(empty, poolclass=sa.NullPool).connect() as connection:
        options = {"include_schemas": True, "version_table_schema": schema.SCHEMA}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), schema.tables) == []


def test_a_newer_schema_is_refused(empty):
    open_database(text(empty))
    run(empty, "UPDATE finrag.alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="from a newer finrag"):
        open_database(text(empty))


def test_an_ordinary_role_works_once_pgvector_is_there(empty, settings, ollama, tmp_path):
    role = empty.database
    run(empty, f"CREATE ROLE {role}", f"GRANT CREATE ON DATABASE {role} TO {role}")
    url = text(empty.update_query_dict({"options": f"-c role={role}"}))
    with pytest.raises(ServiceError, match="administrator run CREATE EXTENSION vector"):
        open_database(url)

    run(empty, "CREATE SCHEMA ext", "CREATE EXTENSION vector SCHEMA ext", f"GRANT USAGE ON SCHEMA ext TO {role}")
    hosted = load_settings(database_url=url, embed="ollama:any", ollama_url=ollama.url, cache=tmp_path, workers=1)
    with FilingIndex(hosted) as index:
        store(index, filing("a", prose("far", "near")))
        index.embed_missing()
        with index.scope() as scope:
            assert scope.nearest([1, 0, 0], 5) == [1, 0]


def test_failures_show_no_password(tmp_path):
    with pytest.raises(ServiceError, match="FINRAG_DATABASE_URL") as down:
        open_database(f"postgres://me:hunter2@/db?host={tmp_path}")
    with pytest.raises(InputError, match="must look like") as malformed:
        open_database("me:hunter2@nowhere")
    assert "hunter2" not in f"{down.value} {malformed.value}"
