"""Fits the weights with which the reader chooses a figure or a sentence, on analysts' questions with known answers."""

import json
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from finrag.engine.drafts import Draft, Task
from finrag.engine.engine import Engine
from finrag.engine.questions import Goal
from finrag.engine.reader import Reader
from finrag.engine.reader.calculator import term_of
from finrag.engine.reader.figure_answers import ledgers_for
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.lookup import RankedFact
from finrag.engine.reader.quotes import weigh_quotes
from finrag.engine.reader.stated import period_stated
from finrag.ingest import ingest
from finrag.settings import load_settings
from finrag.tracing import OpenSpan
from finrag.training import choices
from finrag_core.mentions.subjects import subject_of
from finrag_core.weights import Features, Weights

WITHOUT_THE_ANSWER = 0.05
"""How much a question counts a second time, with its right candidates taken away, to teach a refusal."""

log = logging.getLogger(__name__)


@dataclass
class _Pupil:
    """Stands in for the reader, and notes each choice that it would have to make with the right outcome."""

    name, span_kind = Reader.name, Reader.span_kind
    question: dict[str, Any] = field(default_factory=dict)
    noted: list[choices.Choice] = field(default_factory=list)

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        request, question = task.request, self.question
        if request.question == question["question"] and len(request.issuers) == 1:
            if request.metrics and not request.wants_words and (request.guidance or not question["must_say"]):
                with suppress(MissingError):
                    options = [(one.evidence, self._is_right(one)) for one in _candidates(task)]
                    # A figure that is computed is printed nowhere, and must not teach a refusal.
                    term = term_of(request.metrics[0])
                    is_printed = (
                        term and (term.qualifier or not term.item) and question["topic"] not in ("ratio", "growth")
                    )
                    if is_printed or question["expect_refusal"] or any(is_right for _, is_right in options):
                        self._note("figures", options)
            if not request.quantitative and request.goal not in (Goal.OPINION, Goal.MARKET_DATA):
                weighed = weigh_quotes(request, task.passages).items()
                self._note("quotes", [(evidence, self._says_it(quote.sentence)) for quote, evidence in weighed])
        return Draft("")

    def _is_right(self, candidate: RankedFact) -> bool:
        size = abs(float(candidate.fact.quantity.value))
        is_an_end = any(
            form in str(candidate.fact.quantity) for phrase in self.question["must_say"] for form in phrase.split("|")
        )
        return is_an_end or any(abs(size - abs(value)) <= abs(value) / 200 for value in self.question["values"])

    def _says_it(self, sentence: str) -> bool:
        phrases = [phrase.lower().split("|") for phrase in self.question["must_say"]]
        return any(any(form in sentence.lower() for form in forms) for forms in phrases[:2])

    def _note(self, group: str, options: Sequence[tuple[Features, bool]]) -> None:
        wrong = [option for option in options if not option[1]]
        for some, weight in ((options, 1.0), (wrong if len(wrong) < len(options) else (), WITHOUT_THE_ANSWER)):
            choice = choices.Choice([(group, evidence) for evidence, _ in some], weight=weight)
            for at, (_, is_right) in enumerate(some):
                choice.add([at], 0.0 if is_right else choices.NO_TARGET)
            choice.add([], choices.NO_TARGET if any(is_right for _, is_right in some) else 0.0)
            self.noted += [choice] if some else []


def _candidates(task: Task) -> list[RankedFact]:
    """Those of a question that one look-up outside the statements would answer."""
    request, metric = task.request, task.request.metrics[0]
    [ledger], term = ledgers_for(request, task.passages), term_of(metric) or subject_of(metric.name)
    growth = request.goal in (Goal.GROWTH, Goal.CHANGE)
    if request.guidance or (growth and (term.qualifier or not term.item)):
        return ledger.candidates(term, *period_stated(request, ledger), growth=growth)
    period = ledger.periods_for(request)[-1]
    if request.goal is not Goal.VALUE or len(request.metrics) > 1:
        return []
    return ledger.candidates(term, period if request.time_of(ledger.issuer) else None, period.fiscal_year)


def _choices_of(folders: Sequence[Path], data: Path) -> choices.Packed:
    """The batches are about the same filings."""
    settings = load_settings(
        collection=f"finrag-training-{folders[0].name}", embed="none", trace=False, workers=1, llm=None
    )
    list(ingest(_filings(folders[0], data), settings))
    with Engine(settings, answerer=(pupil := _Pupil())) as engine:
        for pupil.question in _questions(folders):
            engine.ask(pupil.question["question"])
    return choices.pack(pupil.noted)


def _filings(folder: Path, data: Path) -> tuple[Path, ...]:
    """A batch with no list of its own is about the filings of the data's `analyst` set."""
    own = folder / "documents.txt"
    listed = own if own.exists() else data / "analyst" / "documents.txt"
    return tuple(data / line for line in listed.read_text("utf-8").split())


def _questions(folders: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for folder in folders:
        yield from map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines())


def fit_reader(folders: Sequence[Path], data: Path) -> dict[str, Weights]:
    """Ingest the filings of each batch into a collection of their own, ask its questions, and fit."""
    libraries: dict[tuple[Path, ...], list[Path]] = {}
    for folder in folders:
        libraries.setdefault(_filings(folder, data), []).append(folder)
    log.info("Asking the questions of %d batches.", len(folders))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        packs = list(pool.map(_choices_of, libraries.values(), [data] * len(libraries)))
    return dict(choices.fit(packs, penalty=1.5, fewest_uses=8, rounds=300))
