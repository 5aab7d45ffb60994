"""Names the first stage that failed, and the span to blame."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from finrag_evals.annotation import Annotation
from finrag_evals.citations import citations
from finrag_evals.correctness import correctness
from finrag_evals.episode import Episode, Hop, Retrieval
from finrag_evals.figures import figures
from finrag_evals.figures.origins import FROM_AN_EXAMPLE, FROM_THE_USER
from finrag_evals.listed_claims import claims_of, worst_of
from finrag_evals.memo import Evaluator, annotations_of
from finrag_evals.refusals import has_doubts, refused
from finrag_evals.retrieval.searches import need_of, rate, searches
from finrag_evals.stages import Stage, errors, generation, stages
from finrag_evals.statements import statements
from finrag_evals.tools.checker import CheckedCall, checked_calls, signature
from finrag_evals.tools.evaluators import annotate_call, call_to_blame

_CALLS_IN_A_LOOP = 3
_LONGEST_NAME = 60
_ASKS_ADVICE = re.compile(r"(?i)\bshould (?:I|we) |\bgood (?:buy|investment)\b|^(?:what )?will\b|\bpredict\b")
_SCORES = {"ok": 1.0, "justified_refusal": 1.0, "unknown": None}
_UPSTREAM = ("error", "routing", "retrieval", "context_dropped")


@dataclass(frozen=True, slots=True)
class _Verdict:
    label: str
    reason: str
    span_id: str | None = None


def diagnosis(episode: Episode) -> Iterator[Annotation]:
    """Say why an answer went wrong. Later stages inherit an early fault, so only the first is blamed."""
    verdict = _loop(episode) or _error(episode) or (_refusal(episode) if refused(episode) else _answer(episode))
    metadata = {} if verdict.span_id is None else {"span_id": verdict.span_id}
    reason = verdict.reason
    if name := episode.span_names.get(verdict.span_id or ""):
        reason = f'{reason.removesuffix(".")} (span "{name[:_LONGEST_NAME]}", {verdict.span_id}).'
    yield Annotation(episode.span_id, "diagnosis", verdict.label, _SCORES.get(verdict.label, 0.0), reason, metadata)


def _loop(episode: Episode) -> _Verdict | None:
    """One repeat may be a retry, so it is a loop only if no answer came of it.

    Where one did, calls that failed or that gave something new, as polling does, do not count.
    """
    calls = list(checked_calls(episode))
    is_answered = bool(episode.answer.strip()) and not refused(episode)
    is_retried = bool(episode.answer.strip()) and any(call.failure for call in calls)
    if is_answered:
        again = {(signature(one.call), one.call.result) for one in calls if one.repeats}
        calls = [one for one in calls if (signature(one.call), one.call.result) in again]
    for repeated, count in Counter(signature(one.call) for one in calls).most_common(1):
        if count >= (_CALLS_IN_A_LOOP if is_answered or is_retried else 2):
            second = [one.call for one in calls if signature(one.call) == repeated][1]
            return _Verdict("loop", f"{second.name} was called {count} times with the same arguments.", second.span_id)
    return None


def _error(episode: Episode) -> _Verdict | None:
    if episode.answer.strip() and not episode.error:
        return None
    in_hops = [stage for hop in episode.hops for stage in errors((*hop.retrievals, *hop.steps, hop))]
    if broken := [*in_hops, *errors((*episode.steps, episode))]:
        return _blame(broken[0])
    return _Verdict("error", "The answer is empty; check the model's output limit.", _writer(episode))


def _refusal(episode: Episode) -> _Verdict:
    gold = episode.gold
    if gold and gold.refusal:
        return _Verdict("justified_refusal", "The question has no answer in the filings, and none was given.")
    answerable = bool(gold and (gold.answer or gold.evidence))
    if not answerable and _ASKS_ADVICE.search(episode.question):
        return _Verdict("justified_refusal", "The question asks for advice or a forecast, which no filing holds.")
    if wrong := next((call for call in checked_calls(episode) if call.faults and not call.corrected), None):
        return _blame_call(episode, wrong)
    if failed := _first_upstream(episode):
        unavailable = failed.name == "retrieval" or any(
            hop.routing and hop.routing.missing and hop.routing.span_id == failed.span_id for hop in episode.hops
        )
        return _Verdict("justified_refusal", failed.reason) if unavailable and not answerable else _blame(failed)
    need = need_of(episode, episode.question)
    if answerable or need.answerable(episode.passages):
        reason = "The answer declines, though its passages hold what was asked."
        return _Verdict(
            "needless_refusal", reason if episode.passages else "The question has an answer.", _writer(episode)
        )
    if need.items or not need.is_touched(episode.passages):
        return _Verdict("justified_refusal", "The passages do not hold all that was asked.")
    return _Verdict("unknown", "The answer declines; its passages are on the topic, but may not answer the question.")


def _answer(episode: Episode) -> _Verdict:
    numbers, words, graded, cited = (
        _said(evaluator, episode) for evaluator in (figures, statements, correctness, citations)
    )
    faults = [
        one for one in (numbers, words, graded, cited) if one.label in ("hallucinated", "incorrect", "unsupported")
    ]
    if faults:
        return _cause(episode, faults[0])
    if graded.label == "correct":
        return _Verdict("ok", graded.explanation)
    if off := _answered_another_question(episode):
        return _blame_call(episode, off)
    deciding = worst_of({"figures": numbers, "statements": words}) or numbers
    label = deciding.label
    # An answer whose claims hold shows that its passages were good, whatever was estimated of them.
    is_borne_out = numbers.label == "verified" or label == "verified"
    if (not is_borne_out or len(episode.hops) > 1) and episode.hops and (failed := _first_upstream(episode)):
        return _blame(failed)
    if label == "verified" and graded.label != "unknown":
        return _Verdict("ok", deciding.explanation)
    return _Verdict("unknown", graded.explanation if label == "verified" else deciding.explanation)


def _answered_another_question(episode: Episode) -> CheckedCall | None:
    """A wrong call that nothing made up for, and whose company, period or item the answer gives without a word."""
    wrong = (call for call in checked_calls(episode) if not call.corrected and any(one.owned for one in call.faults))
    return None if has_doubts(episode.answer) else next(wrong, None)


def _cause(episode: Episode, fault: Annotation) -> _Verdict:
    uncorrected = (call for call in checked_calls(episode) if call.faults and not call.corrected)
    if call := call_to_blame(episode) or (next(uncorrected, None) if fault.name == "correctness" else None):
        return _blame_call(episode, call)
    is_taken_over = any({FROM_AN_EXAMPLE, FROM_THE_USER} & {*claim.get("reasons", ())} for claim in claims_of(fault))
    if fault.name != "citations" and not is_taken_over and (failed := _first_upstream(episode)):
        return _blame(failed)
    wrong = next((stage for stage in generation(episode, episode.all_steps) if stage.failed), None)
    return _Verdict("generation", fault.explanation, wrong.span_id if wrong else _writer(episode))


def _first_upstream(episode: Episode) -> Stage | None:
    """The first failure before generation. Passages that came without a trace count as one search."""
    hops = list(zip(episode.hops, searches(episode), strict=True))
    is_an_agent = episode.tool_calls or any("tool" in passage.metadata for passage in episode.passages)
    if not hops and episode.passages and not is_an_agent:
        search = Retrieval(episode.span_id, episode.question, episode.passages)
        hop = Hop(episode.span_id, episode.question, retrievals=(search,))
        hops = [(hop, (rate(episode, hop, search),))]
    judged = (stage for hop, of_hop in hops for stage in stages(episode, hop, of_hop))
    return next((stage for stage in judged if stage.failed and stage.name in _UPSTREAM), None)


def _blame(stage: Stage) -> _Verdict:
    return _Verdict(stage.name, stage.reason, stage.span_id)


def _blame_call(episode: Episode, call: CheckedCall) -> _Verdict:
    return _Verdict("tool_call", annotate_call(episode, call).explanation, call.call.span_id)


def _writer(episode: Episode) -> str:
    """The span that wrote the final answer."""
    return episode.all_steps[-1].span_id if episode.all_steps else episode.span_id


def _said(evaluator: Evaluator, episode: Episode) -> Annotation:
    return next(iter(annotations_of(evaluator, episode)), Annotation(episode.span_id, ""))
