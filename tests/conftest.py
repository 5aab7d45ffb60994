import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from finrag.files.bundled import bundled
from finrag.index import FilingIndex
from finrag.ingest import ingest
from finrag.settings import load_settings
from finrag.variables import STANDARD_PREFIXES

pytest_plugins = ["tests.model_server", "tests.ray_cluster", "tests.workplace"]

# For the whole process, not in a fixture: DeepEval reads these again at exit, and would then send telemetry.
os.environ.update(DEEPEVAL_TELEMETRY_OPT_OUT="1", DEEPEVAL_UPDATE_WARNING_OPT_IN="0")
os.environ.pop("CONFIDENT_API_KEY", None)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
KEPT_VARIABLES = ("FINRAG_CACHE", "FINRAG_TEST_HOME")


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_outside():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("FINRAG_", *STANDARD_PREFIXES)) and name not in KEPT_VARIABLES:
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Real filings and labelled answers, which are not part of the repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the real filings are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """One home for the whole run, so that services start once. FINRAG_TEST_HOME keeps them up between runs."""
    if kept := os.environ.get("FINRAG_TEST_HOME"):
        yield Path(kept)
        return
    path = tmp_path_factory.mktemp("finrag home")
    yield path
    subprocess.run([sys.executable, "-m", "finrag", "down"], env=os.environ | {"FINRAG_HOME": str(path)}, check=True)


@pytest.fixture
def settings(home):
    """Settings with a collection and a Phoenix project of the test's own."""
    name = f"test-{uuid.uuid4().hex[:10]}"
    return load_settings(home=home, collection=name, project=name, embed="none")


@pytest.fixture
def index(settings):
    with FilingIndex(settings) as opened:
        yield opened


@pytest.fixture
def dense_index(settings, ollama, tmp_path):
    changes = {"embed": "ollama:nomic-embed-text", "ollama_url": ollama.url, "cache": tmp_path, "workers": 1}
    with FilingIndex(settings.model_copy(update=changes)) as opened:
        yield opened


@pytest.fixture(scope="session")
def samples(home):
    """Settings for a collection that holds the bundled samples. Tests only read it."""
    name = f"test-{uuid.uuid4().hex[:10]}"
    settings = load_settings(home=home, collection=name, project=name, embed="none")
    assert {outcome.status for outcome in ingest(bundled("datasets") / "samples", settings)} == {"ingested"}
    return settings


class Run(subprocess.CompletedProcess):
    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture
def cli(settings, tmp_path):
    """Runs `finrag` as a user would, in an empty folder, on the collection and project of `settings`."""

    def run(*arguments, env=None, stdin=None):
        own = {
            "FINRAG_HOME": str(settings.home),
            "FINRAG_COLLECTION": settings.collection,
            "FINRAG_PROJECT": settings.project,
            "COLUMNS": "200",
        }
        done = subprocess.run(
            [sys.executable, "-m", "finrag", *map(str, arguments)],
            env=os.environ | own | (env or {}),
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        return Run(done.args, done.returncode, done.stdout, done.stderr)

    return run
