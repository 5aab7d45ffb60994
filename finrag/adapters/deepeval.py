"""finrag's metrics as DeepEval metrics, and DeepEval's as finrag evaluators. Needs the extra `deepeval`."""

import asyncio
import copy
import os
from typing import Any

from pydantic import BaseModel

from finrag.adapters.metrics import episode_of, measure, require_metric
from finrag.errors import InputError
from finrag.files.csv import field_name
from finrag.models import ModelError, open_model
from finrag.settings import Settings, load_settings, read_settings
from finrag_evals import Annotation, Episode, Gold, Passage
from finrag_evals.episode import Evidence
from finrag_evals.refusals import refused

# DeepEval reports usage to its makers unless told not to, and reads this from its import until the process exits.
os.environ.setdefault("DEEPEVAL_TELEMETRY_OPT_OUT", "1")

try:
    from deepeval.errors import MissingTestCaseParamsError
    from deepeval.metrics import BaseMetric
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.test_case import LLMTestCase
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("DeepEval is not installed. Install the extra: finrag[deepeval].") from error

__all__ = ["DeepEvalEvaluator", "FinragMetric", "JudgeModel"]


class FinragMetric(BaseMetric):  # type: ignore[no-untyped-call]
    """One of finrag's metrics. What cannot be judged raises DeepEval's error for a missing parameter.

    `threshold` is the score that passes. `risk_threshold` overrides the setting of that name.
    """

    def __init__(self, name: str = "figures", threshold: float = 1.0, *, risk_threshold: float | None = None) -> None:
        self.name = require_metric(name)
        self.threshold = threshold
        self.risk_threshold = read_settings(risk_threshold=risk_threshold).risk_threshold
        self.include_reason = True
        self.verbose_mode = False

    @property
    def __name__(self) -> str:
        return f"finrag {self.name}"

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        found = measure(self.name, _episode(test_case), self.risk_threshold)
        # DeepEval has no result without a score, and an answer that claims nothing claims nothing wrong.
        self.score = {"no_figures": 1.0, "no_statements": 1.0, "missing": 0.0}.get(found.label or "", found.score)
        self.reason, self.error = found.explanation, found.explanation if self.score is None else None
        self.is_successful()
        if self.score is None:
            raise MissingTestCaseParamsError(found.explanation)
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return self.measure(test_case)

    def is_successful(self) -> bool:
        self.success = self.score is not None and self.score >= (self.threshold or 0)
        return self.success


def _episode(test_case: LLMTestCase) -> Episode:
    """DeepEval's `context` is what should have been found, and `retrieval_context` what was."""
    passages = [_passage(found) for found in test_case.retrieval_context or ()]
    gold = Gold(test_case.expected_output, evidence=tuple(Evidence(text) for text in test_case.context or ()))
    return episode_of(test_case.input, test_case.actual_output or "", passages, gold)


def _passage(found: Any) -> Passage:
    return Passage(found) if isinstance(found, str) else Passage(found.context, {"document": found.source})


class JudgeModel(DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    """finrag's judge for DeepEval's metrics, so that their calls are cached, recorded and replayed like its own."""

    def __init__(self, name: str | None = None, settings: Settings | None = None) -> None:
        settings = settings or load_settings()
        if not (name := name or settings.judge):
            raise InputError('Name the judge, as in JudgeModel("ollama:MODEL"), or set `judge` in finrag.toml.')
        self._judge = open_model(name, settings, cached=True)
        super().__init__(name)

    def load_model(self) -> Any:
        return self._judge

    def get_model_name(self) -> str:
        return self._judge.name

    def generate(self, prompt: str, schema: type[BaseModel] | None = None) -> Any:
        return self._judge.structured(prompt, schema) if schema else self._judge.reply(prompt).text

    async def a_generate(self, prompt: str, schema: type[BaseModel] | None = None) -> Any:
        return await asyncio.to_thread(self.generate, prompt, schema)


class DeepEvalEvaluator:
    """A DeepEval metric as a finrag evaluator. If it is `required`, a replayed case fails when the metric does."""

    def __init__(self, metric: BaseMetric, *, required: bool = True) -> None:
        self.__name__ = f"deepeval_{field_name(metric.__name__)}"
        self.version = f"{metric.evaluation_model} {metric.threshold}"
        self._metric = metric
        self._required = required

    def __call__(self, episode: Episode) -> Annotation | None:
        """A refusal claims nothing, and `correctness` judges whether it was right."""
        if episode.error or refused(episode):
            return None
        metric = copy.copy(self._metric)  # It keeps its result in itself.
        metric.async_mode = False
        try:
            metric.measure(_test_case(episode), _show_indicator=False)
        except MissingTestCaseParamsError as error:
            return Annotation("", self.__name__, "not_evaluable", explanation=str(error))
        if metric.error or metric.score is None:
            raise ModelError(metric.error or f"{metric.__name__} gave no score.")
        return Annotation(
            "",
            self.__name__,
            "passed" if metric.is_successful() else "failed",
            float(metric.score),
            metric.reason or f"{metric.__name__} scored {metric.score:.2f}; its threshold is {metric.threshold}.",
            {"required": self._required, "threshold": metric.threshold},
            annotator="LLM" if metric.evaluation_model else "CODE",
        )


def _test_case(episode: Episode) -> LLMTestCase:
    gold = episode.gold or Gold()
    return LLMTestCase(
        input=_inert(episode.question),
        actual_output=_inert(episode.answer),
        expected_output=gold.answer and _inert(gold.answer),
        retrieval_context=[_inert(passage.text) for passage in episode.passages] or None,
        context=[_inert(evidence.text) for evidence in gold.evidence if evidence.text] or None,
    )


def _inert(text: str) -> str:
    """DeepEval takes "[DEEPEVAL:IMAGE:path]" as a file or address to load, and traces hold anyone's text."""
    return text.replace("[DEEPEVAL:", "[DEEPEVAL ")
