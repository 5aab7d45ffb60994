"""Scores the stages of a hop: routing, retrieval, what reached the model, and generation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from finrag_core.companies import Company, is_same_company
from finrag_core.finance.periods import named_years
from finrag_core.passages import company_of, same_document
from finrag_evals.episode import Episode, Evidence, Hop, Passage, Retrieval, Routing, Step
from finrag_evals.figures import step_figures
from finrag_evals.memo import annotations_of
from finrag_evals.refusals import is_refusal
from finrag_evals.retrieval.estimate import other_issuer
from finrag_evals.retrieval.gold import Anchor
from finrag_evals.retrieval.searches import RatedSearch, need_of, owed, retrieved
from finrag_evals.statements import statements_of_step

WEAK = 0.5
_YEARS_IN_A_FILING = 3
_UNCONFIRMED = 0.6
_TOP_RANKS = 5


@dataclass(frozen=True, slots=True)
class Stage:
    """How one stage went, from 0 to 1, and the span that did it. Under `WEAK` it failed."""

    name: Literal["error", "routing", "retrieval", "context_dropped", "generation"]
    span_id: str
    score: float
    reason: str

    @property
    def failed(self) -> bool:
        return self.score < WEAK


def stages(episode: Episode, hop: Hop, searches: Sequence[RatedSearch]) -> Iterator[Stage]:
    """The stages of a hop that can be judged, in the order in which they ran."""
    anchors = owed(episode, hop)
    if hop.error or not hop.answer:
        yield from errors((*hop.retrievals, *hop.steps, hop))
    if hop.routing:
        yield _routing(episode, hop, hop.routing, anchors)
    if searches:
        yield _retrieval(hop, searches, anchors)
        yield from _dropped(hop, searches, anchors)
    yield from generation(episode, hop.steps)
    if hop.answer and is_refusal(hop.answer, hop.question):
        yield Stage("generation", _last_span(hop), 0.0, "The hop declined to answer its question.")


def generation(episode: Episode, steps: Sequence[Step]) -> Iterator[Stage]:
    """Score model and reader calls by their figures and statements. One fault fails a call, however much is right.

    Most paraphrases are undecided, so an undecided statement costs nothing here.
    """
    span_ids = {step.span_id for step in steps}
    scores = {"verified": 1.0, "unverified": _UNCONFIRMED, "hallucinated": 0.0}
    for found in annotations_of(step_figures, episode):
        if found.span_id in span_ids and found.label in scores:
            yield Stage("generation", found.span_id, scores[found.label], found.explanation)
    for step in steps:
        found = statements_of_step(episode, step)
        if found.label in ("verified", "hallucinated"):
            yield Stage("generation", step.span_id, scores[found.label], found.explanation)


def errors(parts: Iterable[Retrieval | Step | Hop | Episode]) -> Iterator[Stage]:
    """The parts that broke off. An error travels outwards, so list the innermost first."""
    for part in parts:
        if part.error:
            yield Stage("error", part.span_id, 0.0, f"The run broke off: {part.error.strip().rstrip('.')[:200]}.")


def _routing(episode: Episode, hop: Hop, routing: Routing, anchors: Sequence[Anchor]) -> Stage:
    if routing.missing:
        return Stage("routing", routing.span_id, 0.0, f"The index lacks what was asked: {routing.missing.rstrip('.')}.")
    found = retrieved([hop])
    unfound = [anchor for anchor in anchors if not anchor.recall(found)]
    faults = [fault for anchor in unfound for fault in _excluded(routing, anchor, found)]
    if unfound or not anchors:
        faults += _misread(episode, hop, routing)
    return Stage(
        "routing", routing.span_id, float(not faults), next(iter(faults), "The search went to the right filings.")
    )


def _excluded(routing: Routing, anchor: Anchor, found: Sequence[Passage]) -> Iterator[str]:
    """How a route rules out the place of the gold evidence."""
    issuer, document = anchor.evidence.issuer, anchor.evidence.document
    if (
        issuer
        and routing.issuers
        and not any(is_same_company(Company(issuer), _company(r, found)) for r in routing.issuers)
    ):
        yield f"The search was limited to {', '.join(routing.issuers)}, but the evidence is in a filing of {issuer}."
    if document and routing.documents and not any(same_document(document, name) for name in routing.documents):
        yield f"The search was limited to {', '.join(routing.documents[:3])}, but the evidence is in {document}."


def _misread(episode: Episode, hop: Hop, routing: Routing) -> Iterator[str]:
    """How a route differs from the question. A later filing also holds the years before it."""
    known, found = need_of(episode, hop.question).issuers, retrieved([hop])
    others = [other_issuer(hop.question, _company(issuer, found), known) for issuer in routing.issuers]
    if others and all(others):
        yield f"The question is about {others[0]}, but the search was limited to {', '.join(routing.issuers)}."
    asked, routed = named_years(hop.question), routing.fiscal_years
    if asked and routed and not any(-1 <= int(year) - asked[-1] < _YEARS_IN_A_FILING for year in routed):
        yield f"The question is about {asked[-1]}, but the search was limited to filings for {max(routed)}."


def _company(issuer: str, passages: Sequence[Passage]) -> Company:
    """An issuer with the other names that its passages give it."""
    return next((own for own in map(company_of, passages) if own and own.name == issuer), Company(issuer))


def _retrieval(hop: Hop, searches: Sequence[RatedSearch], anchors: Sequence[Anchor]) -> Stage:
    """A hop that searches again is judged by all that it found, and the last search takes the blame."""
    span_id, found = searches[-1].retrieval.span_id, retrieved([hop])
    if not found:
        return Stage("retrieval", span_id, 0.0, "The search returned no passages.")
    if anchors:
        least = min(anchors, key=lambda anchor: anchor.recall(found))
        if (share := least.recall(found)) < 1:
            # Part of a quoted page may well be the part that matters, so only a clean miss fails.
            held = f"only {share:.0%} of" if share else "none of"
            return Stage("retrieval", span_id, share and (1 + share) / 2, f"The search found {held} {least}.")
    ranks = [at for search in searches for at, rated in enumerate(search.ratings, 1) if rated.label == "relevant"]
    if not ranks:
        first = next(rated for search in reversed(searches) for rated in search.ratings)
        return Stage("retrieval", span_id, 0.0, f"The search found nothing relevant: its best passage {first.reason}.")
    score = 1.0 if min(ranks) <= _TOP_RANKS else _UNCONFIRMED
    return Stage("retrieval", span_id, score, f"The first relevant passage is at rank {min(ranks)}.")


def _dropped(hop: Hop, searches: Sequence[RatedSearch], anchors: Sequence[Anchor]) -> Iterator[Stage]:
    """Evidence that was retrieved but reached no model, as a reranker or a short context window may cause."""
    if not hop.steps:
        return
    found, shown = retrieved([hop]), [passage for step in hop.steps for passage in step.passages]
    if anchors:
        lost = [str(a) for a in anchors if a.comparable(shown or found) and a.recall(found) and not a.recall(shown)]
    else:
        relevant = [
            passage
            for search in searches
            for passage, rated in zip(search.retrieval.passages, search.ratings, strict=True)
            if rated.label == "relevant"
        ]
        quoted = [Anchor.of(Evidence(passage.text)) for passage in relevant]
        lost = [str(quoted[0])] if quoted and not any(anchor.recall(shown) for anchor in quoted) else []
    if lost:
        reason = f"The search found {lost[0]}, but it never reached the model; check the reranker and context window."
        yield Stage("context_dropped", _last_span(hop), 0.0, reason)


def _last_span(hop: Hop) -> str:
    return hop.steps[-1].span_id if hop.steps else hop.span_id
