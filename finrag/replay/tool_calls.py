"""Compares the tool calls that a case expects with those that were made."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from finrag.files.csv import nested_value
from finrag.replay.cases import ExpectedCall, plain
from finrag.replay.results import Check
from finrag_evals.episode import ToolCall

NAME = "tools"
_NONE_SHOWN = "If it makes any, instrument it with OpenTelemetry or have it return its `tool_calls`."


def check_calls(expected: Sequence[ExpectedCall], made: Sequence[ToolCall]) -> Check:
    """Score 1 if each expected call is met by a call of its own, in any order, and else 0.

    Further calls are no fault, so neither is a wrong call that the agent went on to correct.
    """
    if not made:
        return Check(NAME, 0.0, f"The case expects {expected[0]}, and the system shows no tool calls. {_NONE_SHOWN}")
    paired = _paired(expected, made)
    unmet = [one for number, one in enumerate(expected) if number not in paired.values()]
    if not unmet:
        return Check(NAME, 1.0, "Each expected tool call was made.")
    spare = [call for number, call in enumerate(made) if number not in paired]
    more = f" Also unmet: {', '.join(map(str, unmet[1:]))}." if unmet[1:] else ""
    return Check(NAME, 0.0, _why_unmet(unmet[0], spare, made) + more)


def meets(call: ToolCall, expected: ExpectedCall) -> bool:
    """Whether a call is to the expected tool, and has at least the expected arguments."""
    return _same(expected.name, call.name) and _has_arguments(expected.arguments, as_expected(call).arguments)


def as_expected(call: ToolCall) -> ExpectedCall:
    """The expectation of exactly this call."""
    return ExpectedCall(name=call.name.strip() or "unnamed", arguments=call.arguments)


def _paired(expected: Sequence[ExpectedCall], made: Sequence[ToolCall]) -> dict[int, int]:
    """The most expectations that can each have a call: by a call's position, the position of the one that it meets."""
    options = [[number for number, call in enumerate(made) if meets(call, one)] for one in expected]
    paired: dict[int, int] = {}

    def place(wish: int, tried: set[int]) -> bool:
        for call in options[wish]:
            if call not in tried:
                tried.add(call)
                if call not in paired or place(paired[call], tried):
                    paired[call] = wish
                    return True
        return False

    for wish in range(len(expected)):
        place(wish, set())
    return paired


def _why_unmet(expected: ExpectedCall, spare: Sequence[ToolCall], made: Sequence[ToolCall]) -> str:
    if near := [as_expected(call) for call in spare if _same(expected.name, call.name)]:
        closest = max(reversed(near), key=lambda call: _agreement(expected, call))
        return f"The case expects {expected}, but the call was {closest}."
    called = ", ".join(dict.fromkeys(str(as_expected(call)) for call in made))
    again = any(meets(call, expected) for call in made)
    return f"The case expects {'a further call of ' * again}{expected}, but the calls were only {called}."


def _agreement(expected: ExpectedCall, call: ExpectedCall) -> int:
    named = expected.arguments if isinstance(expected.arguments, dict) else {}
    return sum(_same({name: value}, call.arguments) for name, value in named.items())


def _has_arguments(expected: Mapping[str, Any] | str, given: Mapping[str, Any] | str) -> bool:
    """Frameworks record a tool's only argument without its name, so one bare text equals one named value."""
    if not expected:
        return True
    if isinstance(expected, Mapping) == isinstance(given, Mapping):
        return _same(expected, given)
    wanted, got = ([*one.values()] if isinstance(one, Mapping) else [one] for one in (expected, given))
    return len(wanted) == len(got) == 1 and _same(wanted[0], got[0])


def _same(expected: Any, given: Any) -> bool:
    """An object may have more keys than are expected, a list keeps its order, and a lone item equals its list."""
    expected, given = _parsed(expected), _parsed(given)
    if isinstance(expected, list) or isinstance(given, list):
        wanted, got = (one if isinstance(one, list) else [one] for one in (expected, given))
        return len(wanted) == len(got) and all(map(_same, wanted, got))
    if isinstance(expected, Mapping) and isinstance(given, Mapping):
        by_name = {_scalar(name): value for name, value in given.items()}
        return all(_same(value, by_name.get(_scalar(name))) for name, value in expected.items())
    return _scalar(expected) == _scalar(given)


def _parsed(value: Any) -> Any:
    nested = nested_value(value) if isinstance(value, str) and value.startswith(("[", "{")) else None
    return value if nested is None else nested


def _scalar(value: Any) -> Decimal | str:
    """A value without its type, case, spacing and surrounding quotes."""
    text = plain(value if isinstance(value, str) else json.dumps(value, default=str)).replace(" ", "").strip("\"'")
    try:
        return number if (number := Decimal(text)).is_finite() else text
    except InvalidOperation:
        return text
