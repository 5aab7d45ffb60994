"""Whether a run may ship. Cases are compared one by one, so that a fix cannot hide a regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from finrag.errors import InputError
from finrag.plurals import counted
from finrag.replay.baselines import VERSION, Baseline
from finrag.replay.cases import Case
from finrag.replay.changed_settings import changed_settings
from finrag.replay.results import CaseResult, Run
from finrag_evals.rates import Rate

Change = Literal["regression", "fixed", "known", "new"]


def baseline_for(cases: Sequence[Case], path: Path, *, updating: bool = False) -> Baseline:
    """Read a baseline. Against another set's, every case would be new and nothing could fail, so that is refused."""
    if updating and not path.exists():
        return Baseline(version=VERSION, cases={})
    baseline = Baseline.read(path)
    if not updating and not baseline.cases.keys() & {case.id for case in cases}:
        raise InputError(f"{path} has none of these cases. Name this set's own baseline, or use --update-baseline.")
    return baseline


@dataclass(frozen=True)
class Gate:
    """`partial` says that only some of the set's cases were selected, so the others are not missing."""

    run: Run
    baseline: Baseline | None = None
    partial: bool = False

    @cached_property
    def changes(self) -> dict[str, Change]:
        """By case id. A case that passes or is skipped as it was before has none."""
        return {result.case.id: change for result in self.run.results if (change := self._change(result))}

    @cached_property
    def edited(self) -> set[str]:
        """The cases that are not what the baseline saw."""
        before = self.baseline.cases if self.baseline else {}
        cases = (result.case for result in self.run.results if result.case.id in before)
        return {case.id for case in cases if before[case.id].fingerprint not in ("", case.fingerprint)}

    @property
    def changed_settings(self) -> dict[str, str]:
        """By setting, how it differs from the baseline's run."""
        return changed_settings(self.baseline.settings, self.run.settings) if self.baseline else {}

    @property
    def flaky(self) -> list[CaseResult]:
        """The cases that passed only some of their attempts. They count as failed."""
        return [result for result in self.run.shown if result.flaky]

    @property
    def removed(self) -> list[str]:
        if not self.baseline or self.partial:
            return []
        return sorted(self.baseline.cases.keys() - {result.case.id for result in self.run.results})

    @property
    def baseline_rate(self) -> Rate | None:
        """Over the cases of this run."""
        if not self.baseline:
            return None
        entries = filter(None, (self.baseline.cases.get(result.case.id) for result in self.run.results))
        return Rate.of(entry.status == "passed" for entry in entries if entry.status != "skipped")

    def having(self, change: Change) -> list[CaseResult]:
        return [result for result in self.run.shown if self.changes.get(result.case.id) == change]

    @property
    def blocking(self) -> list[CaseResult]:
        """The cases that fail the gate."""
        return self.having("regression") if self.baseline else [r for r in self.run.shown if r.status == "failed"]

    @property
    def exit_code(self) -> int:
        """A run in which every case was skipped tested nothing, and so cannot pass."""
        return 3 if self.run.broken else 1 if self.blocking else 0 if self.run.rate.total else 3

    @property
    def headline(self) -> str:
        """Such as "6 passed, 1 failed, 3 errors, 0 skipped"."""
        counts = self.run.counts
        failed = f"{counts['failed']} failed" + (f" ({len(self.flaky)} flaky)" if self.flaky else "")
        parts = [f"{counts['passed']} passed", failed, counted(counts["error"], "error")]
        against = [counted(len(self.blocking), "regression")] if self.baseline else []
        return ", ".join([*parts, f"{counts['skipped']} skipped", *against])

    def summary(self) -> dict[str, int]:
        counts = self.run.counts
        return {
            "cases": len(self.run.results),
            "passed": counts["passed"],
            "failed": counts["failed"],
            "errors": counts["error"],
            "skipped": counts["skipped"],
            "regressions": len(self.having("regression")),
            **({"flaky": len(self.flaky)} if self.run.repeat > 1 else {}),
        }

    def _change(self, result: CaseResult) -> Change | None:
        if not self.baseline or result.status == "error":
            return None
        if (before := self.baseline.cases.get(result.case.id)) is None:
            return "new"
        if before.status == "passed":
            # A skip counts too: a lost filing or judge must not open the gate.
            return None if result.status == "passed" else "regression"
        if before.status == "skipped":
            return None if result.status == "skipped" else "new"
        return "fixed" if result.status == "passed" else "known" if result.status == "failed" else None
