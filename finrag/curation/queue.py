"""Which answers are worth a person's time, and in what order."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from finrag.curation.traced_answers import TracedAnswer, answers_of
from finrag.reports.traffic.agreement import Disagreement, reviews
from finrag.tracing.phoenix import StoredTrace
from finrag_evals.conversation import full_question
from finrag_evals.listed_claims import CHECKS

HIGH_STAKES = (
    *("guidance", "covenant", "going concern", "restatement", "restated", "material weakness", "impairment"),
    *("liquidity", "solvency", "capital ratio", "CET1", "tier 1", "earnings per share", "EPS", "dividend"),
)
_WEIGHTS = {"sampled": 20, "high_stakes": 3, "disputed": 5, "borderline": 4, "flagged": 4}
_BORDERLINE = (
    ("figures", "unverified"),
    ("citations", "unsupported"),
    ("diagnosis", "needless_refusal"),
    ("weakest_hop", "weak"),
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Waiting:
    """`reasons` says, by kind, why the answer needs a look."""

    answer: TracedAnswer
    reasons: dict[str, str]

    @property
    def urgency(self) -> int:
        return sum(_WEIGHTS[kind] for kind in self.reasons)


def review_queue(
    traces: Iterable[StoredTrace],
    limit: int,
    high_stakes: Sequence[str] = HIGH_STAKES,
    risk_threshold: float | None = None,
) -> tuple[list[Waiting], int]:
    """The `limit` most urgent answers that no one has reviewed, the newest first among equals; and how many wait."""
    total = 0

    def counted() -> Iterator[Waiting]:
        nonlocal total
        for waiting in _waiting(traces, high_stakes, risk_threshold):
            total += 1
            yield waiting

    first = nlargest(limit, counted(), key=lambda waiting: (waiting.urgency, waiting.answer.stored.started))
    return first, total


def reasons_for(answer: TracedAnswer, high_stakes: Sequence[str] = HIGH_STAKES) -> dict[str, str]:
    stored = answer.stored
    doubt = next((f"{name} is {label}" for name, label in _BORDERLINE if stored.label(name) == label), None)
    failure = stored.failed_stage if stored.failed_stage != "needless_refusal" else None
    dispute = next((one.theirs for one in reviews(stored) if isinstance(one, Disagreement)), None)
    faulty = next((name for name in CHECKS if stored.label(name) == "hallucinated"), None)
    found = {
        "sampled": "it was drawn at random" if stored.sampled else None,
        "flagged": f"{faulty} is hallucinated" if faulty else failure and f"{failure} failed",
        "disputed": f"a person gave {dispute.name}: {dispute.verdict}" if dispute else None,
        "high_stakes": None if answer.refused else _named(high_stakes, full_question(answer.episode)),
    }
    # Most paraphrases are undecided, so that alone is a reason only where much is at stake.
    if found["high_stakes"] and stored.label("statements") == "unverified":
        doubt = doubt or "statements is unverified"
    found["borderline"] = None if found["flagged"] else doubt
    return {kind: reason for kind, reason in found.items() if reason}


def _waiting(
    traces: Iterable[StoredTrace], high_stakes: Sequence[str], risk_threshold: float | None
) -> Iterator[Waiting]:
    unannotated = unreadable = 0
    for answer in (answer for trace in traces for answer in answers_of(trace, risk_threshold)):
        if not answer.stored.readable:
            unreadable += 1
        elif not answer.reviews:
            unannotated += answer.stored.outcome == "not_annotated"
            if reasons := reasons_for(answer, high_stakes):
                yield Waiting(answer, reasons)
    if unannotated:
        log.warning("Answers without verdicts: %d. Run `finrag annotate`, so that they can be flagged.", unannotated)
    if unreadable:
        log.warning("Traces that do not show their question and answer, and are left out: %d.", unreadable)


def _named(terms: Sequence[str], question: str) -> str | None:
    text = " ".join(question.split())
    named = (term for term in terms if term and re.search(rf"(?i)(?<!\w){re.escape(term)}s?(?!\w)", text))
    return next((f"it asks about {term}" for term in named), None)
