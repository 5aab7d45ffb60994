"""Holds a case to its budgets of time and tokens."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.replay.attempts import Attempt
from finrag.replay.results import CaseResult, Check
from finrag_evals.spans import Span, root_of
from finrag_evals.spans.conventions import normalised
from finrag_evals.spans.span import mapping_at

NAME = "budget"
_USAGE = re.compile(
    r"(?i)(?:token_count|usage|usage_details)\.(?P<part>total|prompt|input|completion|output)(?:_?tokens)?$"
)
_SAME_PART = {"prompt": "input", "completion": "output"}
_UNMEASURED = (
    "The budget of tokens cannot be measured: the spans do not give the usage of every model call. "
    "Instrument the target's model calls, or remove budget_tokens."
)


def within_budget(result: CaseResult, attempt: Attempt) -> CaseResult:
    """The result with its tokens and budget checks. A budget that cannot be measured is an error."""
    case, spans = result.case, (*attempt.own_spans, *attempt.app_spans)
    # Only of finrag's own engine is it known that no model's span means no model call.
    tokens = tokens_used(spans, without_calls=None if attempt.reply or attempt.error else 0)
    result = replace(result, tokens=tokens)
    if result.status == "error":
        return result
    if case.budget_tokens is not None and tokens is None:
        return replace(result, status="error", reason=_UNMEASURED, checks=(), stage=None, cause="")
    spent = ((attempt.seconds, case.budget_seconds, "seconds"), (tokens or 0, case.budget_tokens, "tokens"))
    checks = [
        Check(NAME, float(used <= budget), f"The answer took {round(used, 3):,} {unit}; its budget is {budget:,}.")
        for used, budget, unit in spent
        if budget is not None
    ]
    result = replace(result, checks=(*result.checks, *checks))
    over = " ".join(check.reason for check in checks if not check.score)
    return replace(result, status="failed", reason=over, stage=NAME) if over and result.status == "passed" else result


def tokens_used(spans: Sequence[Span], without_calls: int | None = None) -> int | None:
    """The tokens that a trace's model calls read and wrote, or None if a call does not say.

    Agents and wrappers repeat the usage of the calls below them, so a span counts for the larger of its own and theirs.
    """
    if not spans:
        return None
    root, present = root_of(spans), {span.span_id for span in spans}
    children = defaultdict(list)
    for span in spans:
        if span is not root:
            children[span.parent_id if span.parent_id in present else root.span_id].append(span)

    def counts(span: Span) -> list[int | None]:
        """One for each model call at or below a span."""
        below = [count for child in children.pop(span.span_id, ()) for count in counts(child)]
        kind, own = normalised(span).kind, _own_tokens(span)
        if own is not None and kind != "EMBEDDING":
            return [max(own, sum(filter(None, below)))]
        return below or ([None] if kind == "LLM" else [])

    found = counts(root)
    return None if None in found else sum(filter(None, found)) if found else without_calls


def _own_tokens(span: Span) -> int | None:
    """From OpenInference's `llm.token_count`, or from a `usage` of GenAI's or a vendor's. Zero is a placeholder."""
    parts = {}
    for key, value in _usage_attributes(span):
        if (found := _USAGE.search(key)) and re.fullmatch(r"[0-9]{1,12}(?:\.0)?", str(value)):
            parts[_SAME_PART.get(part := found["part"].lower(), part)] = int(float(str(value)))
    both = parts["input"] + parts["output"] if parts.keys() >= {"input", "output"} else 0
    return max(parts.get("total", 0), both) or None


def _usage_attributes(span: Span) -> Iterator[tuple[str, object]]:
    """A span's attributes, with any usage that was sent as one JSON object spread out."""
    yield from span.attributes.items()
    for key in span.attributes:
        if key.lower().endswith(("usage", "usage_details")):
            yield from ((f"{key}.{name}", value) for name, value in mapping_at(span.attributes, key).items())
