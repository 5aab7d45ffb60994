"""The whole job on the bundled samples: ingest, ask, plant some faults, and annotate."""

import logging
from dataclasses import dataclass, replace

from finrag import services
from finrag.engine import Answer, FilingQueryEngine
from finrag.engine.drafts import Draft, Task
from finrag.engine.reader import Reader
from finrag.errors import ServiceError
from finrag.files.bundled import bundled
from finrag.ingest import Status, ingest
from finrag.monitor import annotate, annotate_spans
from finrag.settings import Settings
from finrag.tracing import OpenSpan
from finrag.tracing.hiding import Secrecy
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import add_configs
from finrag_evals import Evaluation

COLLECTION = PROJECT = "finrag-demo"
QUESTIONS = (
    "What was Apple's revenue in FY2024, and how did it change?",
    "What was Apple's gross margin in FY2024?",
    "How much did Apple spend on R&D in FY2024, and what percentage of revenue is that?",
    "What was Apple's diluted EPS in Q4 FY2025?",
    "Who had the higher revenue in FY2025, Apple or Microsoft?",
    "What was Microsoft's return on assets in FY2025?",
    "Why did Apple's Greater China revenue fall in FY2024?",
    "What was Tesla's revenue in FY2024?",
)
PLANTED_FAULTS = {
    "What was Apple's revenue in FY2024?": "Apple's revenue in FY2024 was $394.3 billion.",
    "What was Apple's net income in FY2024?": "Apple's net income in FY2024 was $123,216 million.",
    "How much did Microsoft's revenue grow in FY2025?": "Microsoft's revenue grew 19.4% in FY2025.",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Result:
    question: str
    answer: Answer
    planted: bool
    evaluation: Evaluation
    url: str


class _Planter:
    """Stands in for a model that misreads the right passages."""

    name = "planted fault"
    span_kind = "CHAIN"

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        span.step(task.passages, self.name)
        return Draft(PLANTED_FAULTS[task.request.question], cited=task.passages[:1])


def run_demo(settings: Settings) -> tuple[list[Result], str]:
    """Return what became of each question, and the address of the Phoenix project."""
    settings = settings.model_copy(update={"collection": COLLECTION, "project": PROJECT, "trace": True, "guard": False})
    services.up(settings)
    _ingest_samples(settings)
    log.info("Asking %d questions, and sending %d answers with planted faults.", len(QUESTIONS), len(PLANTED_FAULTS))
    with FilingQueryEngine(settings, answerer=Reader()) as engine:
        planter = replace(engine.pipeline, answerer=_Planter(), span_name="query (planted fault)")
        answers = {question: engine.ask(question) for question in QUESTIONS}
        answers |= {question: planter.ask(question) for question in PLANTED_FAULTS}
        engine.tracing.flush()
        log.info("Annotating their spans.")
        trace_ids = [answer.trace_id for answer in answers.values()]
        if Secrecy.of(settings).here().withheld:
            outcomes = annotate_spans(settings, [span for one in trace_ids for span in engine.tracing.take(one)])
        else:
            outcomes = annotate(settings, trace_ids)
    evaluations = {outcome.trace_id: outcome.verdicts[0].evaluation for outcome in outcomes}
    with Phoenix.open(settings) as phoenix:
        add_configs(phoenix.project)  # So that the answers can be reviewed in Phoenix's form.
        results = [
            Result(question, a, question in PLANTED_FAULTS, evaluations[a.trace_id], phoenix.trace_url(a.trace_id))
            for question, a in answers.items()
        ]
        return results, phoenix.project_url()


def _ingest_samples(settings: Settings) -> None:
    log.info("Ingesting the sample filings.")
    stored = False
    try:
        for outcome in ingest(bundled("datasets") / "samples", settings):
            if outcome.status is Status.FAILED:
                log.warning("%s", outcome.message)
            stored = True
    except ServiceError as error:
        if not stored:
            raise
        log.warning("%s The demo goes on, searching by words alone.", error)
