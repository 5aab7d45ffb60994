"""From weak measures to settings that may mend them. Nothing here changes a setting."""

from collections.abc import Iterator
from dataclasses import dataclass

from finrag.ablation.trials import LOWER_IS_BETTER, Trial
from finrag.ablation.variants import Variant

WEAK = {"retrieval_precision": 0.7, "retrieval_recall": 0.9, "figures": 0.98, "redundancy": 0.05, "noise": 0.75}
"""A measure is weak below this or, where lower is better, above it."""

_LARGEST_TOP_K = 200
_SMALLEST_USEFUL_TOP_K = 4
_SMALLEST_USEFUL_CHUNK = 400


@dataclass(frozen=True, slots=True)
class Recommendation:
    """`measure` is what the change should improve, and `symptom` what was seen."""

    variant: Variant
    measure: str
    symptom: str
    rationale: str


def advise(trial: Trial) -> list[Recommendation]:
    """What to try, in the order of the pipeline, since an early fault hides the later ones."""
    return [*_routing(trial), *_recall(trial), *_precision(trial), *_answering(trial)]


def _routing(trial: Trial) -> Iterator[Recommendation]:
    if trial.settings.routing:
        if symptom := _failures(trial, "routing"):
            why = "If a search of everything does better, a filing's issuer or year was misread: see `finrag filings`."
            yield Recommendation(Variant.of(routing=False), "retrieval_recall", symptom, why)
    elif symptom := _weak(trial, "retrieval_precision") or _missed(trial):
        why = "Routing keeps other issuers and periods out of the search."
        yield Recommendation(Variant.of(routing=True), "retrieval_precision", symptom, why)


def _recall(trial: Trial) -> Iterator[Recommendation]:
    if not (symptom := _missed(trial)):
        return
    if (top_k := trial.settings.top_k) < _LARGEST_TOP_K:
        more = Variant.of(top_k=min(max(2 * top_k, 2 * _SMALLEST_USEFUL_TOP_K), _LARGEST_TOP_K))
        yield Recommendation(more, "retrieval_recall", symptom, "The evidence may rank just below the cut.")
    if trial.run.setup.get("embed") == "none":
        why = "Vectors find passages that use other words than the question."
        yield Recommendation(Variant.of(embed="minilm"), "retrieval_recall", symptom, why)


def _precision(trial: Trial) -> Iterator[Recommendation]:
    settings = trial.settings
    if not settings.merge_overlaps and (symptom := _weak(trial, "redundancy")):
        why = "Overlapping passages say the same thing twice."
        yield Recommendation(Variant.of(merge_overlaps=True), "redundancy", symptom, why)
    if settings.chunk_size >= 2 * _SMALLEST_USEFUL_CHUNK and (symptom := _weak(trial, "retrieval_precision")):
        smaller = Variant.of(chunk_size=settings.chunk_size // 2, chunk_overlap=settings.chunk_overlap // 2)
        yield Recommendation(smaller, "retrieval_precision", symptom, "A smaller chunk is about one thing.")
    if settings.top_k >= 2 * _SMALLEST_USEFUL_TOP_K and not _missed(trial) and (symptom := _weak(trial, "noise")):
        why = "The evidence is found, so fewer passages may do, at less cost."
        yield Recommendation(Variant.of(top_k=settings.top_k // 2), "noise", symptom, why)


def _answering(trial: Trial) -> Iterator[Recommendation]:
    """The reader has no window, and copies its figures from cells."""
    settings = trial.settings
    if not settings.llm:
        return
    if symptom := _failures(trial, "context_dropped"):
        wider = Variant.of(context_window=2 * settings.context_window)
        yield Recommendation(wider, "hop_quality", symptom, "The evidence was found, but did not fit the prompt.")
    if not settings.guard and (symptom := _weak(trial, "figures") or _failures(trial, "generation")):
        why = "The guard checks an answer's figures, and has the model try again."
        yield Recommendation(Variant.of(guard=True), "figures", symptom, why)


def _missed(trial: Trial) -> str | None:
    return _weak(trial, "retrieval_recall") or _failures(trial, "retrieval")


def _weak(trial: Trial, measure: str) -> str | None:
    mean, limit, lower_is_better = trial.mean(measure), WEAK[measure], measure in LOWER_IS_BETTER
    if mean is None or (mean <= limit if lower_is_better else mean >= limit):
        return None
    return f"{measure} is {mean:.2f}, {'above' if lower_is_better else 'below'} {limit:.2f}."


def _failures(trial: Trial, stage: str) -> str | None:
    count = trial.failed_at(stage)
    return f"{count} {'case fails' if count == 1 else 'cases fail'} at {stage}." if count else None
