"""The evaluators' own distribution agrees with the one at the root, and neither needs the other."""

import re
import tomllib

import pytest

from tests.manual.pages import ROOT

WHOLE, ALONE = (tomllib.loads((folder / "pyproject.toml").read_text("utf-8")) for folder in (ROOT, ROOT / "evaluators"))


@pytest.mark.parametrize("key", ["version", "requires-python", "license"])
def test_both_state_the_same(key):
    assert ALONE["project"][key] == WHOLE["project"][key]


def test_both_have_the_same_licence_text():
    assert (ROOT / "evaluators" / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_the_whole_has_every_requirement_and_package_of_the_evaluators():
    whole, alone = (one["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"] for one in (WHOLE, ALONE))
    assert {f"evaluators/{package}" for package in alone} == set(whole) - {"finrag"}
    assert set(ALONE["project"]["dependencies"]) <= set(WHOLE["project"]["dependencies"])
    assert ALONE["build-system"] == WHOLE["build-system"]


@pytest.mark.parametrize("project", [WHOLE["project"], ALONE["project"]], ids=lambda project: project["name"])
def test_neither_asks_an_index_for_one_of_our_names(project):
    extras = [one for group in project.get("optional-dependencies", {}).values() for one in group]
    assert [one for one in (*project["dependencies"], *extras) if re.match(r"(?i)finrag", one)] == []
