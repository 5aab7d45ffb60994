"""The engine's answers as entries of a submission."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from finrag.benchmarks.erc.formats import NOT_AVAILABLE, ChallengeQuestion, ReportPage, SubmittedAnswer
from finrag.engine import Answer, FilingQueryEngine
from finrag.errors import FinragError

_FALSE_IF_SILENT = re.compile(r"\b(?:return|answer|say|respond(?: with)?)\W+false\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AnsweredQuestion:
    """A question that raised an `error` has no `answer`, and is entered as N/A."""

    question: ChallengeQuestion
    entry: SubmittedAnswer
    answer: Answer | None = None
    error: FinragError | None = None


def answer_all(engine: FilingQueryEngine, questions: Iterable[ChallengeQuestion]) -> Iterator[AnsweredQuestion]:
    """A question that fails stops no other."""
    engine.index.require_filings()
    sha1s = {filing.document: filing.sha1 for filing in engine.index.filings()}
    for question in questions:
        try:
            answer = engine.ask(question.text, question.kind)
        except FinragError as error:
            yield AnsweredQuestion(question, SubmittedAnswer(NOT_AVAILABLE), error=error)
        else:
            yield AnsweredQuestion(question, _entry(question, answer, sha1s), answer)


def _entry(question: ChallengeQuestion, answer: Answer, sha1s: dict[str, str]) -> SubmittedAnswer:
    if answer.typed is None:
        false_if_silent = question.kind == "boolean" and _FALSE_IF_SILENT.search(question.text)
        return SubmittedAnswer(False if false_if_silent else NOT_AVAILABLE)
    cited = [(sha1s[page.document], page.page_index) for page in answer.citations]
    return SubmittedAnswer(answer.typed, tuple(ReportPage(sha1, index) for sha1, index in cited if index is not None))
