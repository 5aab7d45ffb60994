"""The tool calls that a promoted case expects."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from finrag.replay.cases import ExpectedCall
from finrag.replay.tool_calls import as_expected, meets
from finrag_core.records.record_scope import is_a_ticker
from finrag_evals import Episode
from finrag_evals.conversation import in_context
from finrag_evals.tools.checker import checked_calls
from finrag_evals.tools.evaluators import annotate_call
from finrag_evals.tools.mismatches import Mismatch

_NUMBER = re.compile(r"\d+")
_NUMBERS_IN_A_DATE = 3


def gold_calls(episode: Episode) -> list[ExpectedCall]:
    """The good calls as they were, and those with wrong arguments as they should have been.

    Calls that failed, were repeated or could not be judged are left out, as is one that the agent corrected itself.
    A calculation is expected by name alone, since even a good one may compute with what a wrong call fetched.
    """
    episode = in_context(episode)
    judged = [(one, annotate_call(episode, one).label) for one in checked_calls(episode)]
    good = [one.call for one, label in judged if label == "good"]
    expected = []
    for one, label in judged:
        call = as_expected(one.call)
        if one.operands is not None and label in ("good", "wrong_arguments"):
            expected.append(ExpectedCall(name=call.name))
        elif label == "good":
            expected.append(call)
        elif label == "wrong_arguments" and not one.corrected:
            mended = _mended(call, one.mismatches, episode.question)
            expected += [] if any(meets(other, mended) for other in good) else [mended]
    return list({str(one): one for one in expected}.values())


def _mended(call: ExpectedCall, mismatches: Sequence[Mismatch], question: str) -> ExpectedCall:
    """The call with each wrong argument corrected or left out. If one cannot be found, as in SQL, the name alone."""
    arguments = dict(call.arguments) if isinstance(call.arguments, dict) else {"": call.arguments}
    for mismatch in mismatches:
        names = mismatch.argument.split(" and ")
        if not set(names) <= arguments.keys():
            return ExpectedCall(name=call.name)
        wrong = {name: arguments[name] for name in names}
        right = _corrected(wrong, mismatch, question)
        arguments = {name: right.get(name, value) for name, value in arguments.items() if right or name not in wrong}
    return ExpectedCall(name=call.name, arguments=arguments.get("", arguments))


def _corrected(wrong: Mapping[str, Any], mismatch: Mismatch, question: str) -> dict[str, Any]:
    """The arguments as a mended agent would write them, or nothing if that is not known.

    A mismatch says what was asked in people's words, such as FY2023 or Apple, where a tool may take 2023 or AAPL.
    """
    if not mismatch.sure or " and " in mismatch.asked or not all(isinstance(v, str | int) for v in wrong.values()):
        return {}
    if mismatch.kind == "period":
        return _renumbered(wrong, mismatch.given, mismatch.asked)
    if mismatch.kind == "company" and _is_alike(str(wrong.get(mismatch.argument)), mismatch, question):
        return {mismatch.argument: mismatch.asked}
    return {}


def _is_alike(value: str, mismatch: Mismatch, question: str) -> bool:
    """Whether the company that was asked for is a ticker in place of a ticker, or the question's name for a name."""
    if is_a_ticker(value) or is_a_ticker(mismatch.asked):
        return is_a_ticker(value) and is_a_ticker(mismatch.asked)
    return value == mismatch.given and value[:1].isupper() and mismatch.asked in question


def _renumbered(wrong: Mapping[str, Any], given: str, asked: str) -> dict[str, Any]:
    """Put in the year and the quarter that were asked. A date is not moved, since years end on different days."""
    if _NUMBER.sub("0", given) != _NUMBER.sub("0", asked):
        return {}
    changes = {old: new for old, new in zip(_NUMBER.findall(given), _NUMBER.findall(asked), strict=True) if old != new}
    written = [number for value in wrong.values() for number in _NUMBER.findall(str(value))]
    if not changes or len(written) >= _NUMBERS_IN_A_DATE or any(written.count(old) != 1 for old in changes):
        return {}
    return {
        name: type(value)(_NUMBER.sub(lambda found: changes.get(found[0], found[0]), str(value)))
        for name, value in wrong.items()
    }
