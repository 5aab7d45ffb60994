"""A user's folder and command line, within the test's own process."""

import io
import json
import logging
import re
import shlex
import sys
from types import SimpleNamespace

import pytest

from finrag.cli import main
from tests.manual.pages import ROOT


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


@pytest.fixture
def manual(workplace, settings):
    """Saves a page's files in the workplace, and returns its command lines."""

    def follow(page):
        text = (ROOT / "docs" / page).read_text("utf-8").replace("my-app", settings.project)
        for name, code in re.findall(r"(?s)```(?:python|toml)\n# (\S+)\n(.*?)```", text):
            # Settings would apply to every snippet, so a test that wants them renames the file.
            (workplace / name.replace(".toml", ".toml.example")).write_text(code)
        return [line for block in re.findall(r"(?s)```sh\n(.*?)```", text) for line in block.splitlines()]

    return follow
