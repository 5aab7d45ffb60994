"""The tool calls that a promoted case expects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from finrag.replay.cases import ExpectedCall
from finrag.replay.tool_calls import as_expected, meets
from finrag_evals import Annotation
from finrag_evals.episode import ToolCall


def gold_calls(calls: Sequence[ToolCall], annotations: Iterable[Annotation]) -> list[ExpectedCall]:
    """The good calls as they were, and those with wrong arguments as they should have been.

    Calls that failed, were repeated or could not be judged are left out, as is one that the agent corrected itself.
    """
    judged = list(_judged(calls, [one for one in annotations if one.name == "tool_call"]))
    good = [call for call, verdict in judged if verdict.label == "good"]
    expected = [as_expected(call) for call in good]
    for call, verdict in judged:
        if verdict.label == "wrong_arguments":
            mended = _mended(as_expected(call), verdict.metadata.get("mismatches") or ())
            if not any(meets(one, mended) for one in good):
                expected.append(mended)
    return list({str(one): one for one in expected}.values())


def _judged(calls: Sequence[ToolCall], verdicts: Sequence[Annotation]) -> Iterator[tuple[ToolCall, Annotation]]:
    """Each call with the verdict on its span. Calls that one model span asked for share theirs."""
    by_span = {verdict.span_id: verdict for verdict in verdicts}
    return ((call, by_span[call.span_id]) for call in calls if call.span_id in by_span)


def _mended(call: ExpectedCall, mismatches: Sequence[Mapping[str, Any]]) -> ExpectedCall:
    """Unless every wrong argument is named, any of them may be the wrong one, so only the name is expected."""
    given = call.arguments if isinstance(call.arguments, dict) else {}
    asked = {str(one.get("argument")): one.get("asked") for one in mismatches}
    if not asked or not asked.keys() <= given.keys():
        return ExpectedCall(name=call.name)
    kept = {name: asked.get(name, value) for name, value in given.items()}
    return ExpectedCall(name=call.name, arguments={name: value for name, value in kept.items() if value is not None})
