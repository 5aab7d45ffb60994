"""From a traced answer to a golden case."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from finrag.curation.document_types import document_type_of
from finrag.curation.gold_calls import gold_calls
from finrag.curation.traced_answers import TracedAnswer
from finrag.errors import InputError
from finrag.files.text import read_text
from finrag.replay import Case, append_cases, load_cases
from finrag.replay.cases import Quote
from finrag.tracing.phoenix.reviews import Review
from finrag_evals import Passage, check
from finrag_evals.conversation import full_question
from finrag_evals.listed_claims import claims_of, is_sound, sources_of
from finrag_evals.prose import sentences
from finrag_evals.refusals import YES_OR_NO

TAG = "promoted"
UNREVIEWED_TAG = "unreviewed"
_CURE = "Give the right answer with --expected, or --refuse if there is none."

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Truth:
    """The right answer, which is empty for a refusal, and who vouches for it."""

    expected: str
    origin: str
    reviewed: bool = True


def promote(answer: TracedAnswer, given: Review | None = None, tags: Sequence[str] = (), **fields: Any) -> Case:
    """A case that asks the trace's question. A `given` review comes before those in Phoenix; `fields` come last."""
    episode, truth = answer.episode, _truth(answer, [given] if given else answer.reviews)
    if not truth.reviewed:
        log.warning("No person has confirmed the expected answer, so the case is tagged %s.", UNREVIEWED_TAG)
    grounds = dict(_grounds(answer, truth.expected))
    notes = [f"From trace {episode.trace_id}; the expected answer is {truth.origin}."]
    case = {
        "id": f"trace-{episode.trace_id[:8]}-{episode.span_id[:4]}",
        "question": episode.question,
        "history": episode.history,
        # A system that should decline may rightly do so without any call.
        "tools": gold_calls(replace(episode, risk_threshold=answer.risk_threshold)) if truth.expected else (),
        "expected": truth.expected,
        "expect_refusal": not truth.expected,
        "category": "production",
        "document_type": document_type_of(next(iter(grounds.values())).metadata) if grounds else "other",
        "evidence": [quote.model_dump(exclude_none=True) for quote in grounds],
        "tags": [TAG, *[UNREVIEWED_TAG] * (not truth.reviewed), *tags],
        "notes": " ".join(filter(None, [*notes, *(review.note for review in answer.reviews)])),
        "trace_id": episode.trace_id,
        "span_id": episode.span_id,
    }
    return Case.model_validate(case | {name: value for name, value in fields.items() if value})


def add_case(path: Path, case: Case) -> None:
    """A second case for one question and history would count it twice, or contradict the first."""
    for other in load_cases(path) if path.is_file() and read_text(path).strip() else ():
        if other.conversation == case.conversation:
            raise InputError(f"{path} already asks this question, in case {other.id}. Edit or remove that one.")
    append_cases(path, [case])


def _truth(answer: TracedAnswer, reviews: Sequence[Review]) -> Truth:
    """An answer that is flagged, or that a person rejected, never becomes its own gold."""
    corrected = {"" if r.expect_refusal else r.expected for r in reviews if r.expected or r.expect_refusal}
    if len({review.correct for review in reviews}) > 1 or len(corrected) > 1:
        raise InputError(f"The reviewers of this answer disagree. {_CURE}")
    if corrected:
        return Truth(corrected.pop(), "a person's")
    if reviews and reviews[0].correct:
        return Truth(_own_answer(answer), "the system's, confirmed by a person")
    if answer.correction:
        return Truth(answer.correction, "the checker's correction", reviewed=False)
    if not reviews and answer.label("figures") == "verified" and answer.label("diagnosis") in ("ok", "unknown"):
        return Truth(_own_answer(answer), "the system's, with its figures verified", reviewed=False)
    raise InputError(f"Nothing in the trace says what the answer should have been. {_CURE}")


def _own_answer(answer: TracedAnswer) -> str:
    """Only the sentence with the conclusion, so that working and citations are free to change."""
    if answer.refused:
        return ""
    said = sentences(answer.episode.answer)
    if not said:
        raise InputError(f"The trace holds no answer. {_CURE}")
    if YES_OR_NO.match(said[0]):
        return said[0]
    return answer.conclusion.sentence if answer.conclusion else " ".join(said)


def _grounds(answer: TracedAnswer, expected: str) -> Iterator[tuple[Quote, Passage]]:
    """Where the trace's passages print the expected figures, or what they are computed from."""
    episode = answer.episode
    passages = [*episode.passages, *(passage for search in episode.retrievals for passage in search.passages)]
    found = check(expected, passages, full_question(episode), risk_threshold=answer.risk_threshold) if expected else {}
    figures = found.get("figures")
    for source in (source for claim in claims_of(figures) if is_sound(claim) for source in sources_of(claim)):
        passage, row = passages[source["passage"]], source["row"].rpartition(" > ")[2]
        text = row if source["text"] in row else f"{row} {source['text']}"
        place = {name: source.get(name) for name in ("issuer", "document", "page_index")}
        yield Quote.model_validate({"text": text, **place}), passage
