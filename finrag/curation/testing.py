"""What the pytest plugin does for a marked test."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pytest

from finrag.errors import FinragError, InputError
from finrag.replay import Baseline, Case, CaseResult, Gate, Run, load_cases, prepare_collection, run_cases
from finrag.replay.corpus import Corpus
from finrag.replay.datasets import BUNDLED_NAME, select_cases
from finrag.replay.gate import baseline_for
from finrag.replay.outputs import agent_fields
from finrag.replay.replaying import in_replay_project, why_skip
from finrag.replay.targets import Target
from finrag.settings import Settings, load_settings
from finrag.tracing.phoenix import Phoenix

if TYPE_CHECKING:
    from finrag.engine import FilingQueryEngine

Name = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Suite:
    """What one marker asks for. Its paths are relative to the test's file."""

    cases: list[Case]
    target: str | Target | None
    baseline: Baseline | None
    filings: list[Path]
    settings: dict[str, Any]

    @classmethod
    def read(
        cls,
        folder: Path,
        /,
        dataset: Name | None = None,
        *,
        target: str | Target | None = None,
        baseline: Name | None = None,
        filings: Name | Iterable[Name] = (),
        only: str | Iterable[str] = (),
        **settings: Any,
    ) -> Self:
        if dataset is None:
            raise InputError('The marker needs a dataset, as in @pytest.mark.finrag("cases.jsonl").')
        bundled = dataset == BUNDLED_NAME and not (folder / dataset).exists()
        every_case = load_cases(BUNDLED_NAME if bundled else folder / dataset)
        cases = select_cases(every_case, _listed(only))
        accepted = baseline_for(every_case, folder / baseline) if baseline else None
        paths = {name: folder / settings[name] for name in ("recording", "vocabulary") if settings.get(name)}
        return cls(cases, target, accepted, [folder / name for name in _listed(filings)], settings | paths)


def parameters(marker: pytest.Mark, folder: Path) -> list[Any]:
    """A faulty dataset is an error of collection, so that it can never pass for an empty suite."""
    with _without_traceback():
        suite = Suite.read(folder, *marker.args, **marker.kwargs)
    return [pytest.param((suite, case), id=case.id) for case in suite.cases]


@dataclass
class Systems:
    """Opens finrag's engine once for each suite, when its first test needs it."""

    stack: ExitStack
    trace: bool
    _engines: "dict[Suite, FilingQueryEngine]" = field(default_factory=dict)

    def replay(self, case: Case, suite: Suite, target: str | Target | None) -> tuple[Run, Settings]:
        settings = in_replay_project(load_settings(**{"trace": self.trace, **suite.settings}))
        return run_cases([case], settings, target or suite.target or self._engine(suite, settings)), settings

    def skips_all(self, suite: Suite, settings: Settings) -> bool:
        corpus = Corpus(self._engines[suite].index) if suite in self._engines else None
        return all(why_skip(case, corpus, bool(settings.judge)) for case in suite.cases)

    def _engine(self, suite: Suite, settings: Settings) -> "FilingQueryEngine":
        from finrag.engine import FilingQueryEngine

        if suite not in self._engines:
            engine = FilingQueryEngine(prepare_collection(settings, suite.cases, suite.filings))
            self._engines[suite] = self.stack.enter_context(engine)
        return self._engines[suite]


@dataclass(frozen=True)
class CaseTest:
    """One golden case, ready to be asked."""

    case: Case
    _suite: Suite = field(repr=False)
    _systems: Systems = field(repr=False)

    def check(self, target: str | Target | None = None) -> CaseResult:
        """Ask the question, and return the result if the case passes. A `target` overrides the marker's.

        A failure that the baseline knows is an expected one. An error never is.
        """
        __tracebackhide__ = True
        with _without_traceback():
            run, settings = self._systems.replay(self.case, self._suite, target)
        (result,) = run.shown
        change = Gate(run, self._suite.baseline).changes.get(self.case.id)
        if result.status == "skipped" and change == "regression":
            pytest.fail(f"The case passes in the baseline, and now {result.reason}.", pytrace=False)
        if result.status == "skipped" and self._systems.skips_all(self._suite, settings):
            pytest.fail(f"Every case is skipped, so nothing is tested. This one {result.reason}.", pytrace=False)
        if result.status == "skipped":
            pytest.skip(result.reason)
        if run.broken:
            pytest.fail(f"The case could not be judged. {' '.join(run.problems) or result.reason}", pytrace=False)
        if result.status == "failed":
            if change == "known":
                pytest.xfail(f"fails in the baseline too: {result.reason}")
            pytest.fail(_failure(result, settings), pytrace=False)
        return run.results[0]


def _failure(result: CaseResult, settings: Settings) -> str:
    agent = {name: text and text.replace("\n", "; ") for name, text in agent_fields(result).items()}
    fields = {
        "history": agent["history"],
        "question": result.case.question,
        "expected": result.case.wanted,
        "answer": result.answer,
        "tools": agent["tools"],
        "calls": agent["tool_calls"],
        "stage": " ".join(filter(None, (f"{result.stage}.", result.cause))),
        "suspect": result.suspicion and result.suspicion.reason,
        "trace": result.trace_id and _trace_url(result.trace_id, settings),
        "origin": result.origin,
    }
    return "\n".join([result.reason, *(f"  {name:<9} {text}" for name, text in fields.items() if text)])


def _trace_url(trace_id: str, settings: Settings) -> str:
    with Phoenix.open(settings) as phoenix:
        return phoenix.trace_url(trace_id)


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | os.PathLike) else list(names)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except FinragError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
