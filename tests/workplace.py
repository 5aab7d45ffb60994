"""A user's folder and command line, within the test's own process."""

import io
import json
import logging
import shlex
import sys
from types import SimpleNamespace

import pytest

from finrag.cli import main


@pytest.fixture
def workplace(settings, tmp_path, monkeypatch):
    """An empty folder, with the environment of a user whose services and project are those of `settings`."""
    variables = {
        "FINRAG_HOME": settings.home,
        "FINRAG_CACHE": settings.cache,
        "FINRAG_COLLECTION": settings.collection,
        "FINRAG_PROJECT": settings.project,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1,  # Other libraries' plugins cost seconds.
        "PYTEST_ADDOPTS": "-p finrag",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.fixture
def finrag(workplace, capsys, monkeypatch):
    """Runs a command line in this process, which saves importing LlamaIndex each time."""

    def run(line, typed=""):
        monkeypatch.setattr(sys, "argv", ["finrag", *shlex.split(line.removeprefix("finrag "))])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        rows = [json.loads(row) for row in out.splitlines()] if "--json" in line else None
        return SimpleNamespace(code=ended.value.code, out=out, err=err, rows=rows)

    logger = logging.getLogger("finrag")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, name, getattr(logger, name))
    return run
