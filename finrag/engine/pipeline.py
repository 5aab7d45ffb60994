"""One question's way: plan, then route, retrieve and answer for each hop, then compose. Each step is a span."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from finrag.engine.across_issuers import survey
from finrag.engine.answer import Answer, pages_of
from finrag.engine.asked_periods import reported_in
from finrag.engine.drafts import Answerer, Draft, Task
from finrag.engine.guard import guarded
from finrag.engine.planner import plan_hops
from finrag.engine.questions import Kind, Request, parse_question
from finrag.engine.reader import Reader, read
from finrag.engine.restating import asks_the_same, is_unread
from finrag.engine.retrieval.search import Search
from finrag.engine.routing import IssuerMention, Router
from finrag.errors import InputError
from finrag.tracing import OpenSpan, Tracing
from finrag_evals import Passage

LONGEST_QUESTION = 5000
_BREADTH = 3
"""How many more passages are read for an event, or for a figure that may stand anywhere in the filing."""


@dataclass(frozen=True, slots=True)
class _Hop:
    request: Request
    passages: tuple[Passage, ...]
    draft: Draft
    missing: str | None


@dataclass(frozen=True)
class Pipeline:
    """Safe to share between threads."""

    router: Router
    retriever: Search
    answerer: Answerer
    tracing: Tracing
    guard: bool = False
    span_name: str = "query"
    risk_threshold: float | None = None
    restate: Callable[[str, OpenSpan], str | None] | None = None

    def ask(self, question: str, kind: Kind | None = None, *, given: Sequence[Passage] | None = None) -> Answer:
        """With `given` passages nothing is searched: they go to the answerer in one step."""
        _require_askable(question)
        with self.tracing.span(self.span_name, "CHAIN", question) as root:
            request, plan, issuers = self._plan(question, kind)
            answerer, read_as = self.answerer.name, None
            if given is None and (restated := self._through_the_reader(request)):
                read_as, hops, draft = restated
                answerer = Reader.name
            else:
                hops, draft = self._answer(request, plan, issuers, given)
            root.answer(draft.text, pages_of(draft.cited), draft.refused)
        return Answer(
            text=draft.text,
            value=None if draft.value is None else float(draft.value),
            refused=draft.refused,
            citations=pages_of(draft.cited),
            passages=_distinct([*draft.cited, *_in_turn([hop.passages for hop in hops])]),
            answerer=answerer,
            trace_id=root.trace_id,
            span_id=root.span_id,
            typed=draft.typed(kind),
            table=draft.table,
            nearest=draft.nearest,
            read_as=read_as,
        )

    def _answer(
        self,
        request: Request,
        plan: Sequence[Request],
        issuers: Mapping[str, IssuerMention],
        given: Sequence[Passage] | None = None,
    ) -> tuple[list[_Hop], Draft]:
        if given is not None:
            passages = tuple(_under_one_name(passage, issuers) for passage in given)
            hops = [_Hop(request, passages, self._write("answer", Task(request, passages), final=True), None)]
        elif request.across:
            hops = [self._survey(request)]
        else:
            hops = [self._hop(one, issuers, number, alone=len(plan) == 1) for number, one in enumerate(plan, 1)]
        return hops, hops[0].draft if len(hops) == 1 else self._compose(request, hops, issuers)

    def _through_the_reader(self, request: Request) -> tuple[str, list[_Hop], Draft] | None:
        """A model restates a question that the parser cannot read, and code finds and computes the figure."""
        if not self.restate or not is_unread(request):
            return None
        with self.tracing.span("restate", "LLM", request.question) as span:
            question = self.restate(request.question, span)
        restated, plan, issuers = self._plan(question, request.kind) if question else (request, [], {})
        if not question or not asks_the_same(request, restated):
            return None
        hops, draft = replace(self, answerer=Reader())._answer(restated, plan, issuers)
        return None if draft.refused else (question, hops, draft)

    def _plan(self, question: str, kind: Kind | None) -> tuple[Request, list[Request], dict[str, IssuerMention]]:
        with self.tracing.span("plan", "CHAIN", question) as span:
            mentions = self.router.find_issuers(question)
            request = parse_question(question, mentions, kind)
            reported = {mention.name: reported_in(mention.filings) for mention in mentions}
            plan = plan_hops(request := request.settled(reported), reported)
            span.output("\n".join(f"{number}. {hop.question}" for number, hop in enumerate(plan, 1)))
        return request, plan, {mention.name: mention for mention in mentions}

    def _hop(self, request: Request, issuers: Mapping[str, IssuerMention], number: int, *, alone: bool) -> _Hop:
        with self.tracing.span(f"hop {number}", "CHAIN", request.question) as hop:
            hop.hop()
            query = request.search
            with self.tracing.span("route", "CHAIN", request.question) as span:
                route = self.router.route(query, None if alone else request.issuers)
                span.routing(route.to_routing())
            with self.tracing.span("retrieve", "RETRIEVER", query) as span:
                found = self.retriever.search(query, route, breadth=_BREADTH if self._reads_widely(request) else 1)
                passages = tuple(_under_one_name(passage, issuers) for passage in found)
                span.documents(passages)
            missing = route.missing or _not_indexed(request, issuers)
            # The reader dates each figure itself, and may find the period in a table of many years.
            may_try = self.answerer.name == Reader.name and route.uncovered and not request.event
            draft = Draft.refusal(missing or "")
            if may_try or not missing:
                draft = self._write("answer", Task(request, passages), final=alone)
            if missing := missing if draft.refused else None:
                draft = Draft.refusal(missing, draft.nearest)
            if request.event and draft.holds is False and (unread := _mostly_unread(passages, issuers)):
                draft = Draft.refusal(f"most pages of {unread} gave no text, so its silence proves nothing")
            hop.output(draft.text)
        return _Hop(request, passages, draft, missing)

    def _survey(self, request: Request) -> _Hop:
        """The reader answers for each issuer in turn, inside one span, however many they are."""
        issuers = {mention.name: mention for mention in self.router.all_issuers()}

        def ask(one: Request) -> Draft:
            [name] = one.issuers
            reported = {name: reported_in(issuers[name].filings)}
            passages = []
            for hop in plan_hops(one := one.settled(reported), reported):
                route = self.router.route(hop.search, one.issuers)
                breadth = 1 if _is_in_a_statement(hop) else _BREADTH
                passages += [] if route.missing else self.retriever.search(hop.search, route, breadth=breadth)
            return read(one, [_under_one_name(passage, {name: issuers[name]}) for passage in _distinct(passages)])

        with self.tracing.span("retrieve", "RETRIEVER", request.question) as span:
            draft = survey(request, issuers, ask)
            span.documents(draft.cited)
        with self.tracing.span("answer", Reader.span_kind, request.question) as span:
            span.step(draft.cited, Reader.name)
            span.output(draft.text)
        return _Hop(request, draft.cited, draft, None)

    def _reads_widely(self, request: Request) -> bool:
        return bool(request.event) or (self.answerer.name == Reader.name and not _is_in_a_statement(request))

    def _compose(self, request: Request, hops: Sequence[_Hop], issuers: Mapping[str, IssuerMention]) -> Draft:
        if not request.skips_missing and (absent := _not_indexed(request, issuers)):
            return Draft.refusal(absent)
        passages = _distinct(_in_turn([_carried_forward(hop) for hop in hops]))
        findings = tuple((hop.request.question, hop.draft.text) for hop in hops)
        draft = self._write("compose", Task(request, passages, findings), final=True)
        missing = next((hop.missing for hop in hops if hop.missing), None)
        return Draft.refusal(missing, draft.nearest) if draft.refused and missing else draft

    def _write(self, name: str, task: Task, *, final: bool) -> Draft:
        def write(task: Task) -> Draft:
            with self.tracing.span(name, self.answerer.span_kind, task.request.question) as span:
                draft = self.answerer.answer(task, span)
                span.output(draft.text)
            return draft

        return guarded(write, task, self.tracing, self.risk_threshold) if self.guard and final else write(task)


def _is_in_a_statement(request: Request) -> bool:
    return bool(request.metrics) and all(one.item and one.item.statement and not one.qualifier for one in request.terms)


def _require_askable(question: str) -> None:
    if not question.strip():
        raise InputError("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"The question has {len(question):,} characters; the limit is {LONGEST_QUESTION:,}.")


def _not_indexed(request: Request, issuers: Mapping[str, IssuerMention]) -> str | None:
    """This holds with routing off too: an issuer is never answered for from another's filings."""
    absent = [name for name in request.issuers if not issuers[name].filings]
    return f"no filing of {' or '.join(absent)} is indexed" if absent else None


def _mostly_unread(passages: Sequence[Passage], issuers: Mapping[str, IssuerMention]) -> str | None:
    """A searched filing that is scanned or garbled. A page that can be read gives at least one chunk."""
    searched = {passage.metadata["document"] for passage in passages}
    filings = (filing for issuer in issuers.values() for filing in issuer.filings if filing.document in searched)
    return next((filing.document for filing in filings if filing.chunks < filing.pages / 2), None)


def _under_one_name(passage: Passage, issuers: Mapping[str, IssuerMention]) -> Passage:
    """A company's older filings may bear a former name."""
    metadata = passage.metadata
    for name, issuer in issuers.items():
        if name != metadata.get("issuer") and any(f.document == metadata["document"] for f in issuer.filings):
            aliases = [*metadata.get("aliases", ()), metadata.get("issuer")]
            return replace(passage, metadata={**metadata, "issuer": name, "aliases": aliases})
    return passage


def _carried_forward(hop: _Hop) -> list[Passage]:
    """What a hop cited, and the rest of the statements that it found, which another formula may need."""
    if hop.missing:
        return []
    statements = [passage for passage in hop.passages if passage.metadata.get("statement")]
    if not hop.draft.cited:
        return [*statements, *hop.passages]
    cited = {(passage.metadata["document"], passage.metadata.get("statement")) for passage in hop.draft.cited}
    return [*hop.draft.cited, *(p for p in statements if (p.metadata["document"], p.metadata["statement"]) in cited)]


def _in_turn(rankings: Sequence[Sequence[Passage]]) -> list[Passage]:
    return [passage for rank in zip_longest(*rankings) for passage in rank if passage]


def _distinct(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """An id is not enough: two hops may each have merged one chunk with a different neighbour."""
    return tuple({(passage.id, passage.text): passage for passage in passages}.values())
