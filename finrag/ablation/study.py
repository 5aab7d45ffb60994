"""Runs variants of the settings on one set of cases."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from finrag.ablation.trials import Trial
from finrag.ablation.variants import CURRENT, Variant
from finrag.errors import InputError
from finrag.replay import Case, prepare_collection, run_cases
from finrag.replay.corpus import BUNDLED_TAG
from finrag.settings import Settings

log = logging.getLogger(__name__)


class Study:
    """The user's collection is only read. With `filings`, each way of indexing them gets a collection of its own.

    With tracing on, each variant becomes a Phoenix experiment on the dataset named `experiment`.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        settings: Settings,
        filings: Sequence[Path] = (),
        *,
        experiment: str | None = None,
        jobs: int = 1,
    ) -> None:
        self._cases = cases
        self._settings = settings
        self._filings = filings
        self._experiment = experiment
        self._jobs = jobs
        self._done: list[tuple[dict[str, object], Trial]] = []

    @property
    def has_files(self) -> bool:
        """Whether the filings can be ingested again."""
        return bool(self._filings) or any(BUNDLED_TAG in case.tags for case in self._cases)

    def compare(self, variants: Sequence[Variant]) -> list[Trial]:
        """A faulty variant is found before any is run."""
        for variant in variants:
            self._settings_of(variant)
        return [self.trial(variant) for variant in variants]

    def trial(self, variant: Variant = CURRENT) -> Trial:
        """Variants that come to the same settings are run once."""
        settings = self._settings_of(variant)
        values = settings.model_dump()
        if known := next((trial for done, trial in self._done if done == values), None):
            return replace(known, variant=variant)
        log.info("Replaying %d cases: %s.", len(self._cases), variant.name)
        settings.apply_vocabulary()
        settings = prepare_collection(settings, self._cases, self._filings)
        trial = Trial(variant, settings, run_cases(self._cases, settings, experiment=self._experiment, jobs=self._jobs))
        self._done.append((values, trial))
        return trial

    def _settings_of(self, variant: Variant) -> Settings:
        if variant.reindexes and not self.has_files:
            raise InputError(f"{variant.name} changes how filings are indexed. Name their files with --filings PATH.")
        if "collection" in variant.changes and self.has_files:
            raise InputError(f"{variant.name}: these cases run on their own filings, not on a collection.")
        return variant.over(self._settings)
