"""One of finrag's metrics, for an answer that comes without a trace."""

from collections.abc import Sequence
from dataclasses import replace

from finrag.errors import InputError
from finrag_evals import Annotation, Episode, Gold, Passage
from finrag_evals.citations import citations
from finrag_evals.conversation import in_context
from finrag_evals.correctness import correctness
from finrag_evals.episode import Citation, Hop, Retrieval, Step
from finrag_evals.figures import figures
from finrag_evals.memo import annotations_of
from finrag_evals.retrieval import retrieval_precision, retrieval_recall
from finrag_evals.statements import statements

_METRICS = {
    "figures": (figures, "the retrieved passages"),
    "statements": (statements, "the retrieved passages"),
    "correctness": (correctness, "an expected answer"),
    "citations": (citations, "passages that name their documents, and an answer that claims something"),
    "retrieval_precision": (retrieval_precision, "the retrieved passages"),
    "retrieval_recall": (retrieval_recall, "the retrieved passages and gold evidence"),
}
NAMES = tuple(_METRICS)


def require_metric(name: str) -> str:
    if name not in _METRICS:
        raise InputError(f"finrag has no metric {name!r}. It has: {', '.join(NAMES)}.")
    return name


def episode_of(
    question: str, answer: str, passages: Sequence[Passage], gold: Gold, cited: Sequence[Citation] = ()
) -> Episode:
    """As one hop that searched for the question, and answered from all that it found."""
    found = tuple(passages)
    search, step = Retrieval("retrieve", question, found), Step("answer", question, answer, found)
    hops = (Hop("hop", question, answer, retrievals=(search,), steps=(step,)),) if found else ()
    return Episode(question, answer, found, hops, citations=tuple(cited), gold=gold, span_id="root")


def measure(name: str, episode: Episode, risk_threshold: float | None = None) -> Annotation:
    """What cannot be judged has a label and no score."""
    evaluator, needs = _METRICS[name]
    unjudged = Annotation("", name, "not_evaluable", explanation=f"{name} needs {needs}.")
    return next(iter(annotations_of(evaluator, in_context(replace(episode, risk_threshold=risk_threshold)))), unjudged)
