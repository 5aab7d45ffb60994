"""The `tool_call` annotation, and the call to blame for an answer's fault."""

from collections.abc import Iterator
from itertools import groupby

from finrag_evals.annotation import Annotation
from finrag_evals.episode import Episode
from finrag_evals.figures.evaluators import findings_on
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.figures.limits import TooLargeError
from finrag_evals.figures.origins import origin_of
from finrag_evals.memo import once_per_episode
from finrag_evals.tools.checker import CheckedCall, checked_calls

_SCORES = {"wrong_arguments": 0.0, "failed": 0.0, "repeated": 0.0, "unknown": None, "good": 1.0}
"""The labels, the worst first."""
_OF_THE_WRITER = (Verdict.WRONG_SCALE, Verdict.WRONG_SIGN, Verdict.WRONG_CURRENCY)


def tool_call(episode: Episode) -> Iterator[Annotation]:
    """Say of each call whether its company, period and item, or its operands, are those that the question needs.

    Calls that share the span of the model which asked for them get one annotation, that of the worst.
    """
    judged = sorted((annotate_call(episode, call) for call in checked_calls(episode)), key=lambda one: one.span_id)
    for _, of_span in groupby(judged, key=lambda one: one.span_id):
        yield min(of_span, key=lambda one: list(_SCORES).index(one.label or "unknown"))


def annotate_call(episode: Episode, checked: CheckedCall) -> Annotation:
    label, explanation = _verdict(episode, checked)
    metadata = {"tool": checked.call.name, "mismatches": [one.as_json() for one in checked.faults]}
    corrected = {"corrected": checked.corrected} if checked.faults else {}
    return Annotation(checked.call.span_id, "tool_call", label, _SCORES[label], explanation, metadata | corrected)


def call_to_blame(episode: Episode) -> CheckedCall | None:
    """The first call with wrong arguments that a faulty figure rests on, unless the agent corrected it."""
    behind = (call for _, origin in _faulty_figures(episode) for call in origin.lineage)
    wrong = (call for call in behind if (call.faults and not call.corrected) or _miscalculated(episode, call))
    return min(wrong, key=lambda call: call.position, default=None)


def _verdict(episode: Episode, checked: CheckedCall) -> tuple[str, str]:
    name = checked.call.name
    if checked.faults:
        corrected = " A later call corrected that." if checked.corrected else ""
        return "wrong_arguments", f"{name} {checked.faults[0]}.{corrected}"
    if checked.failure:
        return "failed", f"{name} failed: {checked.failure.strip().rstrip('.')[:200]}."
    if checked.repeats:
        return "repeated", f"{name} had already answered these very arguments."
    if finding := _miscalculated(episode, checked):
        return "wrong_arguments", f"{name} was given another calculation than the one asked for: {finding.explanation}"
    if doubt := next((one for one in checked.mismatches if not one.sure), None):
        return "unknown", f"{name} {doubt}."
    if not checked.compared:
        return "unknown", f"The arguments of {name} name nothing that can be held to the question."
    if checked.operands is not None:
        return "good", f"The operands of {name} are figures of the sources."
    return "good", f"{name} was asked for what the question needs."


def _miscalculated(episode: Episode, checked: CheckedCall) -> Finding | None:
    """A faulty figure that is a calculation's very result, though all that went into it is in the sources."""
    if not checked.operands or any(call.faults and not call.corrected for call in checked.lineage[:-1]):
        return None
    own = (finding for finding, origin in _faulty_figures(episode) if origin is checked)
    return next((finding for finding in own if finding.verdict not in _OF_THE_WRITER), None)


@once_per_episode
def _faulty_figures(episode: Episode) -> list[tuple[Finding, CheckedCall]]:
    """The answer's faulty figures that came from a tool, each with its call."""
    try:
        findings = findings_on(episode, episode) if episode.tool_calls else []
    except TooLargeError:
        return []
    traced = ((one, origin_of(one, episode.passages, episode)) for one in findings if one.verdict.faulty)
    return [(finding, call) for finding, call in traced if call]
