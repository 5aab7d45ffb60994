"""One variant's run, reduced to what can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from finrag.ablation.variants import Variant
from finrag.replay import CaseResult, Run
from finrag.settings import Settings

LOWER_IS_BETTER = ("redundancy", "noise")


@dataclass(frozen=True)
class Trial:
    """`settings` are those that it ran with."""

    variant: Variant
    settings: Settings
    run: Run

    @cached_property
    def measures(self) -> dict[str, tuple[float, int]]:
        """The replay's measures, and the shares of passages that add nothing; each with its number of cases."""
        answerable = [result for result in self.run.results if not result.case.gold.refusal]
        labelled = [labels for result in answerable if (labels := list(_relevance(result)))]
        shares = {
            name: (fmean(labels.count(label) / len(labels) for labels in labelled), len(labelled))
            for name, label in zip(LOWER_IS_BETTER, ("redundant", "irrelevant"), strict=True)
            if labelled
        }
        return self.run.measures | shares

    def mean(self, measure: str) -> float | None:
        return self.measures[measure][0] if measure in self.measures else None

    @property
    def context_characters(self) -> int:
        """How much text reached the answerer, for the mean case. It is what a model would be paid for."""
        episodes = [result.episode for result in self.run.results if result.episode]
        return round(fmean([sum(len(passage.text) for passage in one.passages) for one in episodes] or [0]))

    def failed_at(self, stage: str) -> int:
        """Cases that are suspected themselves say nothing about the settings."""
        return sum(result.stage == stage and not result.suspicion for result in self.run.results)

    def won(self, other: "Trial") -> list[str]:
        """The cases that pass here and fail in the other trial. An error there is no win here."""
        return sorted(self._ids("passed") & other._ids("failed"))

    def lost(self, other: "Trial") -> list[str]:
        """The cases that pass in the other trial and not here."""
        return sorted(other._ids("passed") - self._ids("passed"))

    def to_json(self, reference: "Trial") -> dict[str, Any]:
        counts, rate = self.run.counts, self.run.rate
        return {
            "variant": self.variant.name,
            "settings": self.settings.model_dump(mode="json", include=set(self.variant.changes)),
            "passed": counts["passed"],
            "failed": counts["failed"],
            "errors": counts["error"],
            "skipped": counts["skipped"],
            "pass_rate": rate.share,
            "interval": rate.interval,
            "measures": {name: {"mean": mean, "cases": cases} for name, (mean, cases) in self.measures.items()},
            "context_characters": self.context_characters,
            "won": self.won(reference),
            "lost": self.lost(reference),
            "experiment_url": self.run.experiment_url,
        }

    def _ids(self, status: str) -> set[str]:
        return {result.case.id for result in self.run.results if result.status == status}


def _relevance(result: CaseResult) -> Iterator[str | None]:
    return (a.label for a in (result.evaluation.annotations if result.evaluation else ()) if a.name == "relevance")
