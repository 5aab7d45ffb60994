"""Whatever the last release offered is still there."""

import enum
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer

from tests.release.surface import breaks, describe, describe_command, describe_name, returned

RELEASED = Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()


def test_the_released_surface_is_kept():
    assert breaks(RELEASED, describe()) == []


def breaks_between(old, new):
    return breaks(*(list(describe_name("thing", thing, {})) for thing in (old, new)))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (lambda a, b=1, more=2, *, c=2, d=3: None, []),
        (lambda a=0, b=1, c=2: None, []),
        (lambda a, b=1: None, ["c is gone"]),
        (lambda a, b=1, *, renamed=2: None, ["c is gone"]),
        (lambda a, more=0, b=1, *, c=2: None, ["the positional parameters were a, b"]),
        (lambda a, *, b=1, c=2: None, ["the positional parameters were a, b"]),
        (lambda a, b, *, c=2: None, ["b is now required"]),
        (lambda a, b=1, *, c=2, d: None, ["d is now required"]),
    ],
)
def test_only_compatible_signatures_pass(new, expected):
    assert breaks_between(lambda a, b=1, *, c=2: None, new) == [f"thing: {problem}" for problem in expected]


def test_a_class_may_move_and_grow_but_not_lose_or_reorder():
    @dataclass
    class Old:
        a: int
        b: int

        def total(self): ...

    @dataclass
    class Grown(Old):
        c: int = 0

    @dataclass
    class Broken:
        b: int
        a: int

    Grown.__module__ = "finrag_core.elsewhere"
    assert breaks_between(Old, Grown) == []
    assert set(breaks_between(Old, Broken)) == {"thing: the positional parameters were a, b", "thing.total is gone"}


def test_a_changed_value_inside_a_result_is_a_break():
    def result(value):
        @dataclass
        class Result:
            verdict: enum.StrEnum("Verdict", {"SOUND": value}, module="finrag_evals")

        return list(returned("", list[Result]))

    assert breaks(result("sound"), result("good")) == ["verdict.SOUND = 'sound' is gone"]


def test_a_command_may_gain_a_flag_but_not_lose_or_change_one():
    def old(file: str, json: bool = False, top: int = 1): ...
    def grown(file: str, json: bool = False, top: int = 1, explain: bool = False): ...
    def broken(file: str, json: str = ""): ...

    def surface(function):
        (app := typer.Typer()).command()(function)
        return list(describe_command("run", typer.main.get_command(app)))

    assert breaks(surface(old), surface(grown)) == []
    assert {"run: --top is gone", "run --json takes no value is gone"} <= set(breaks(surface(old), surface(broken)))
