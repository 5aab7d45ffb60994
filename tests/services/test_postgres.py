import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg2
import pytest

from finrag import services
from finrag.errors import ServiceError
from finrag.services.postgres import Postgres
from finrag.services.server import has_ended, wait_until
from finrag.settings import load_settings

ROOT = os.geteuid() == 0
NOBODY = pwd.getpwnam("nobody")


@pytest.fixture
def home_at():
    """Makes settings for a home, and stops its servers afterwards."""
    made = []

    def make(path):
        made.append(load_settings(home=path))
        return made[-1]

    yield make
    for settings in made:
        services.down(settings)


def run_sql(url, statement):
    with closing(psycopg2.connect(url)) as connection, connection, connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def modes(folder):
    return {path: (path.stat().st_mode, path.stat().st_uid) for path in (folder, *folder.parents)}


@pytest.mark.parametrize("name", ["Zoë O'Dell's files, 100% (a=b&c?)", "/".join(["long" * 50] * 6)])
def test_any_path_below_a_private_folder_works_and_nothing_is_opened_up(tmp_path, home_at, name):
    tmp_path.chmod(0o700)
    before, accounts = modes(tmp_path), pwd.getpwall()
    settings = home_at(tmp_path / name)

    url = services.database_url(settings)

    assert run_sql(url, "CREATE EXTENSION vector; SELECT '[3,4]'::vector <-> '[0,0]'") == 5
    assert run_sql(url, "SHOW listen_addresses") == ""
    assert Postgres(settings).data.stat().st_mode & 0o077 == 0
    assert (modes(tmp_path), pwd.getpwall()) == (before, accounts)
    services.down(settings)
    assert services.status(settings)[0] == services.Status("stopped")
    assert not Path(f"/tmp/finrag-{os.geteuid()}", Postgres(settings).tag).exists()


def test_commands_that_start_at_once_share_one_server(tmp_path, home_at):
    settings = home_at(tmp_path)
    code = (
        "import sys, psycopg2; from finrag import services, settings; home = settings.load_settings(home=sys.argv[1]);"
        "print(flush=True); sys.stdin.read(); cursor = psycopg2.connect(services.database_url(home)).cursor();"
        "cursor.execute('SELECT pg_postmaster_start_time()'); print(cursor.fetchone())"
    )
    command = [sys.executable, "-c", code, settings.home]
    commands = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for started in commands:
        started.stdout.readline()
    for started in commands:
        started.stdin.close()
    answers = {started.stdout.read() for started in commands}
    assert [started.wait() for started in commands] == [0, 0, 0]
    assert len(answers) == 1


def test_after_kill_9_data_is_kept_despite_a_busy_backend_and_a_reused_pid(tmp_path, home_at):
    settings = home_at(tmp_path)
    server, url = Postgres(settings), services.database_url(settings)
    run_sql(url, "CREATE TABLE kept AS SELECT 4812 AS figure")

    def spin():
        with suppress(psycopg2.Error):
            run_sql(url, "DO $$ BEGIN LOOP END LOOP; END $$")

    threading.Thread(target=spin, daemon=True).start()
    assert wait_until(lambda: run_sql(url, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'DO %'"), 30)
    killed = server.find()
    killed.kill()
    assert wait_until(lambda: has_ended(killed), 30)
    assert services.status(settings)[0].state == "stopped"

    with subprocess.Popen(["sleep", "600"], user=NOBODY.pw_uid if ROOT else None, cwd="/") as bystander:
        try:
            for lock in (server.data / "postmaster.pid", server.data / ".s.PGSQL.5432.lock"):
                lock.write_text(lock.read_text().replace(str(killed.pid), str(bystander.pid), 1))
            assert services.database_url(settings) == url
            assert run_sql(url, "SELECT figure FROM kept") == 4812
            services.down(settings)
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_a_renamed_home_keeps_its_server_and_a_copied_one_gets_its_own(tmp_path, home_at):
    first, renamed, copied = (home_at(tmp_path / name) for name in ("first", "renamed", "copied"))
    services.database_url(first)
    pid = services.status(first)[0].pid
    first.home.rename(renamed.home)
    assert run_sql(services.database_url(renamed), "SELECT 1") == 1
    assert services.status(renamed)[0].pid == pid

    services.down(renamed)
    subprocess.run(["cp", "-R", renamed.home, copied.home], check=True)
    run_sql(services.database_url(renamed), "CREATE TABLE only_here ()")
    assert run_sql(services.database_url(copied), "SELECT to_regclass('only_here')") is None


def test_a_server_that_cannot_start_says_why(tmp_path, home_at):
    settings = home_at(tmp_path)
    (tmp_path / "postgres" / "data").mkdir(parents=True)
    with pytest.raises(ServiceError, match=r"^Postgres did not start: .*postgresql\.conf.* See .*server\.log\.$"):
        services.database_url(settings)


@pytest.mark.skipif(not ROOT, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_can_start_and_stop_it():
    if any(not folder.stat().st_mode & 0o001 for folder in Path(psutil.__file__).parents):
        pytest.skip("an ordinary user cannot reach this installation")
    # Root's rights are dropped after the imports, as the interpreter itself may be in root's home.
    code = (
        "import os, sys, psycopg2; from finrag import services, settings;"
        "home = settings.load_settings(home=sys.argv[1]);"
        f"os.setgroups([]); os.setgid({NOBODY.pw_gid}); os.setuid({NOBODY.pw_uid})\n"
        "try: print(psycopg2.connect(services.database_url(home)).server_version // 10000)\n"
        "finally: services.down(home)"
    )
    folder = tempfile.mkdtemp(prefix="a user's ", dir="/tmp")
    try:
        os.chown(folder, NOBODY.pw_uid, NOBODY.pw_gid)
        done = subprocess.run([sys.executable, "-c", code, folder], cwd="/", capture_output=True, text=True)
    finally:
        shutil.rmtree(folder)
    assert (done.stdout, done.stderr) == ("18\n", "")
