"""The answerer that needs no model: it reads cells, computes, quotes, and otherwise refuses."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from finrag.engine.drafts import Draft, Task
from finrag.engine.questions import Goal, Request
from finrag.engine.reader.calculator import term_of
from finrag.engine.reader.figure_answers import answer_with_figures
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.printed_rows import nearest_rows
from finrag.engine.reader.quotes import answer_with_quotes, mentions
from finrag.engine.reader.reported_events import answer_about_event
from finrag.tracing import OpenSpan
from finrag_evals import Passage

__all__ = ["Reader", "read"]


class Reader:
    name = "reader"
    span_kind = "CHAIN"

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        span.step(task.passages, self.name)
        return read(task.request, task.passages)


def read(request: Request, passages: Sequence[Passage]) -> Draft:
    """Answer from the passages alone. The same request and passages always give the same draft."""
    try:
        return _answer(request, passages)
    except MissingError as missing:
        nearest = nearest_rows(request, passages) if request.metrics and not request.wants_words else ()
        return Draft.refusal(str(missing), nearest)


def _answer(request: Request, passages: Sequence[Passage]) -> Draft:
    if request.goal is Goal.OPINION:
        raise MissingError("this asks for advice or a forecast, and filings only report")
    if request.goal is Goal.MARKET_DATA:
        raise MissingError("this needs market prices or analysts' estimates, which filings do not hold")
    if not passages:
        raise MissingError("no passage was found")
    if request.statement or (request.metrics and not request.wants_words):
        try:
            return answer_with_figures(request, passages)
        except MissingError:
            if request.quantitative or request.statement:
                raise
    elif request.quantitative:
        raise MissingError("I could not tell which figure the question asks for")
    if correction := _false_premise(request, passages):
        return correction
    if len(request.issuers) > 1:
        return _side_by_side({issuer: _narrative(request, passages, issuer) for issuer in request.issuers})
    return _narrative(request, passages, next(iter(request.issuers), None))


def _false_premise(request: Request, passages: Sequence[Passage]) -> Draft | None:
    """Asked why a figure fell, when it rose, say that it rose."""
    term = request.premise and term_of(request.premise)
    if request.premise and term and term.item and not term.qualifier and len(request.issuers) == 1:
        with suppress(MissingError):
            change = answer_with_figures(replace(request, goal=Goal.CHANGE, metrics=(request.premise,)), passages)
            if (change.value or 0) * request.expects < 0:
                return replace(change, text=f"It did not {'rise' if request.expects > 0 else 'fall'}. {change.text}")
    return None


def _narrative(request: Request, passages: Sequence[Passage], issuer: str | None) -> Draft:
    passages = [passage for passage in passages if issuer in (None, passage.metadata.get("issuer"))]
    if request.event and not request.across:
        with suppress(MissingError):
            return answer_about_event(request, request.event, passages)
    return (mentions if request.across else answer_with_quotes)(request, passages)


def _side_by_side(drafts: Mapping[str, Draft]) -> Draft:
    """What each issuer says. The reader does not weigh one against another."""
    text = "\n".join(f"{issuer}: {draft.text}" for issuer, draft in drafts.items())
    return Draft(text, tuple(passage for draft in drafts.values() for passage in draft.cited))
