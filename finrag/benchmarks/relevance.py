"""How well relevance, as estimated without gold, agrees with gold evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import StatisticsError, correlation, fmean

from finrag.errors import FinragError
from finrag_evals import Annotation, Episode, Judge, evaluate
from finrag_evals.rates import Rate
from finrag_evals.retrieval import relevance, retrieval_precision


@dataclass(frozen=True, slots=True)
class Agreement:
    """Gold names one place for each fact, so a passage that repeats the fact elsewhere counts against the estimate."""

    passages: Rate
    """Passages on which the two agree, a redundant one counting as relevant."""
    kappa: float | None
    """The same, less what chance would give (Cohen's kappa)."""
    recall: Rate
    """Of the passages with gold evidence, those estimated relevant."""
    precision: Rate
    """Of the passages estimated relevant, those with gold evidence."""
    correlation: float | None
    """Pearson's, between the two `retrieval_precision` scores of each search."""
    mean_error: float | None
    """The mean distance between those scores."""

    def __str__(self) -> str:
        figures = ("n/a" if x is None else f"{x:.2f}" for x in (self.kappa, self.correlation, self.mean_error))
        kappa, correlated, error = figures
        return (
            f"relevance: agreement {self.passages}, kappa {kappa}, recall {self.recall}, precision {self.precision}\n"
            f"retrieval_precision: correlation {correlated}, mean error {error}"
        )


def relevance_agreement(episodes: Iterable[Episode], judge: Judge | None = None) -> Agreement:
    """Rate each search with its gold evidence and then without, by estimate or by `judge`, and compare."""
    passages: list[tuple[bool, bool]] = []
    searches: list[tuple[float, float]] = []
    for gold, blind in (pair for episode in episodes for pair in _paired(episode, judge)):
        if gold.document_position is None:
            searches.append((gold.score or 0.0, blind.score or 0.0))
        else:
            passages.append((gold.label != "irrelevant", blind.label != "irrelevant"))
    return Agreement(
        Rate.of(gold == blind for gold, blind in passages),
        _kappa(passages),
        Rate.of(blind for gold, blind in passages if gold),
        Rate.of(gold for gold, blind in passages if blind),
        _correlation(searches),
        fmean(abs(gold - blind) for gold, blind in searches) if searches else None,
    )


def _paired(episode: Episode, judge: Judge | None) -> Iterator[tuple[Annotation, Annotation]]:
    evaluators = (retrieval_precision, relevance)
    both = evaluate(episode, evaluators), evaluate(replace(episode, gold=None), evaluators, judge)
    if errors := [error for evaluation in both for error in evaluation.errors]:
        raise FinragError(f"Relevance cannot be measured: {errors[0]}.")
    pairs = zip(both[0].annotations, both[1].annotations, strict=True)
    return (pair for pair in pairs if pair[0].metadata.get("basis") == "gold")


def _kappa(pairs: list[tuple[bool, bool]]) -> float | None:
    if not pairs:
        return None
    gold, blind = (fmean(side) for side in zip(*pairs, strict=True))
    chance = gold * blind + (1 - gold) * (1 - blind)
    return (fmean(one == other for one, other in pairs) - chance) / (1 - chance) if chance < 1 else None


def _correlation(pairs: list[tuple[float, float]]) -> float | None:
    try:
        return correlation([gold for gold, _ in pairs], [blind for _, blind in pairs])
    except StatisticsError:
        return None
