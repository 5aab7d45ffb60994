"""Builds episodes from a trace, by the kinds and attributes of its spans and never by their names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain

from finrag_core.companies import Company, named_companies
from finrag_evals.episode import Citation, Episode, Hop, Routing, Step, Turn
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.conventions import is_without_text, normalised
from finrag_evals.spans.damage import damage
from finrag_evals.spans.messages import read_messages
from finrag_evals.spans.model_calls import calls_within
from finrag_evals.spans.payloads import answer_in, question_in
from finrag_evals.spans.sources import Sources, distinct
from finrag_evals.spans.span import Span, parse_json, under
from finrag_evals.spans.steps import answering
from finrag_evals.spans.tree import Tree
from finrag_evals.spans.turns import history_before, turns_in
from finrag_evals.spans.unmarked_hops import hop_spans
from finrag_evals.tools.checker import signature

VERSION = "2"
"""Raise it whenever a change can alter an episode: stored traces are then evaluated again."""

NO_ANSWER = "The trace holds no answer."
NO_TEXT = "The trace records no messages; set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT in the app."
_HISTORY_KEYS = ("history", "chat_history", "message_history")
_HAS_A_TICKER = re.compile(r"\b[A-Z]{2,5}\b ?[-–—=:()|]")
_LONGEST_READ = 5_000
_ROUTING_FIELDS = {field.name for field in fields(Routing)} - {"span_id"}


def episodes_from_spans(spans: Sequence[Span]) -> list[Episode]:
    """One episode for each question in a trace: as a rule one, and none for such work as building an index."""
    tree = Tree([normalised(span) for span in spans])
    recorded = {span.span_id: span for span in spans}
    tops = _tops(tree, tree.root)
    episodes = [_Builder(tree, top).episode(recorded) for top in tops]
    # Phoenix lists a trace by its root, so a verdict belongs there even if the root is only an HTTP request.
    return [replace(episodes[0], span_id=tree.root.span_id)] if len(episodes) == 1 else episodes


def awaited(spans: Sequence[Span], episodes: Sequence[Episode]) -> str | None:
    """What a trace seems to be waiting for. Nothing marks a trace as complete, and spans arrive in any order."""
    present = {None, *(span.span_id for span in spans)}
    if any(span.parent_id not in present for span in spans):
        return "The parent of one of its spans has not arrived."
    if any(episode.unreadable == NO_ANSWER for episode in episodes):
        return "Its answer has not arrived."
    if not all(e.hops or e.steps or e.tool_calls or e.refused or e.error or e.unreadable == NO_TEXT for e in episodes):
        return "It shows no search and no model yet."
    return None


def session_of(spans: Iterable[Span]) -> str | None:
    return next(filter(None, (span.text(keys.SESSION) for span in spans)), None)


def _tops(tree: Tree, span: Span) -> list[Span]:
    """The spans that each stand for one question. A span that says nothing itself may wrap several."""
    if question_in(span.input) or answer_in(span.output) or span.kind == "LLM":
        return [span] if _is_answering(tree, span) else []
    working = [child for child in tree.children(span) if any(map(_is_work, tree.within(child)))]
    if working and all(child.kind in ("CHAIN", "AGENT", "UNKNOWN") for child in working):
        inner = [top for child in working for top in _tops(tree, child)]
        if len(working) == 1 or all(_is_whole(tree, child) for child in working):
            return inner or [span] * _is_answering(tree, span)
    return [span] if _is_answering(tree, span) else []


def _is_work(span: Span) -> bool:
    return span.kind in ("LLM", "RETRIEVER") or keys.REFUSED in span.attributes or keys.HOP in span.attributes


def _is_whole(tree: Tree, span: Span) -> bool:
    """Whether a span both searches and answers, unlike one step of a workflow."""
    kinds = {inner.kind for inner in tree.within(span)}
    return keys.REFUSED in span.attributes or {"RETRIEVER", "LLM"} <= kinds


def _is_answering(tree: Tree, span: Span) -> bool:
    if span.kind in ("RETRIEVER", "RERANKER", "EMBEDDING", "EVALUATOR", "GUARDRAIL", "PROMPT"):
        return False
    calls = calls_within(tree, span)
    if span.kind == "LLM" and len(calls) == 1 and calls[0].requests:
        # Where each call of a model is a trace of its own, one that asks for a tool answers nothing yet.
        return bool(Sources(tree, span, calls).final)
    if calls or any(keys.REFUSED in inner.attributes or is_without_text(inner) for inner in tree.within(span)):
        return True
    # With no model in sight yet, it takes a question and either an answer or room for one.
    asked = span.kind in ("CHAIN", "AGENT") and (question_in(span.input) or span.input == keys.REDACTED)
    searched = any(inner.kind == "RETRIEVER" for inner in tree.within(span))
    if searched:
        return not isinstance(parse_json(span.output), list)
    return bool(asked) and bool(answer_in(span.output) or not span.output or "generator object" in span.output)


class _Builder:
    def __init__(self, tree: Tree, top: Span) -> None:
        self._tree, self._top = tree, top
        self._spans = tree.within(top)
        self._calls = calls_within(tree, top)
        self._sources = sources = Sources(tree, top, self._calls)
        if sources.final and (giver := sources.final.asker or next(reversed(self._calls), None)):
            self._calls[self._calls.index(giver)] = replace(giver, reply=sources.final_answer)
        self._question = self._asked()
        self._history = self._earlier_turns()
        sources.read_results(self._companies())
        queries = (question_in(search.input) for search in sources.searches)
        written = answering(self._calls, sources, (self._question, *queries), answer_in(top.output))
        self._steps, self._examples = written.steps, written.examples
        self._question = self._standing_alone(self._question)
        self._hops = [span for span in self._spans if keys.HOP in span.attributes] or hop_spans(
            tree, top, sources.searches, [c.span for c in self._steps], [c.span for c in self._calls]
        )

    def episode(self, recorded: Mapping[str, Span]) -> Episode:
        """`recorded` are the spans as they came, which alone show what was lost."""
        top, answer, sources = self._top, self._answer(self._top), self._sources
        declared = next((s for s in self._spans if keys.REFUSED in s.attributes and s.output == answer), None)
        shown = [passage for passages in self._steps.values() for passage in passages]
        tool_calls = tuple(use.call for use in sources.uses)
        error = top.error or (None if answer else next(filter(None, (s.error for s in reversed(self._spans))), None))
        if not (answer or error) and len(set(map(signature, tool_calls))) < len(tool_calls) - 1:
            error = "The agent stopped without an answer."
        lost = damage([recorded[span.span_id] for span in self._spans], answer) or self._lost_result(answer)
        if not (lost or answer or error or declared):
            lost = NO_TEXT if not self._calls and any(map(is_without_text, self._spans)) else NO_ANSWER
        return Episode(
            question=self._question,
            answer=answer,
            passages=tuple(distinct((*(shown if self._steps else sources.offered()), *sources.results()))),
            hops=tuple(map(self._hop, self._hops)),
            steps=self._steps_of(None, self._question),
            tool_calls=tool_calls,
            citations=_citations(declared) if declared else (),
            span_id=top.span_id,
            trace_id=top.trace_id,
            started=top.start,
            refused=declared.attributes[keys.REFUSED] in (True, "True", "true") if declared else None,
            error=error,
            unreadable=lost,
            history=self._history,
            session_id=session_of([*self._tree.above(top), *self._spans]),
            examples=self._examples,
            whole=bool(self._steps) and all(call.is_whole for call in self._steps),
            span_names={span.span_id: span.name for span in (self._tree.root, *self._spans) if span.name},
        )

    def _lost_result(self, answer: str) -> str | None:
        """A tool that a model heard back from, and whose result the trace does not show."""
        shown = (result.text for call in self._steps for message in call.messages for result in message.results)
        recorded = (use.span.output for use in self._sources.givers if use.span)
        if not answer or {None, keys.REDACTED}.isdisjoint((*shown, *recorded)):
            return None
        lost = (use.name for use in self._sources.givers if use.call.result is None and not use.call.error)
        name = next(lost, None)
        return name and f"The result of {name} is hidden or was not recorded, so the answer cannot be checked."

    def _asked(self) -> str:
        """An agent's own span shows only its state, so the question is taken from its first call or search."""
        own = "" if self._top.kind == "LLM" else question_in(self._top.input)
        inner = [(call.span.start, call.asked) for call in self._calls]
        inner += [(search.start, question_in(search.input)) for search in self._sources.searches]
        return own or next((text for _, text in sorted(inner) if text), "")

    def _earlier_turns(self) -> tuple[Turn, ...]:
        """From what the app was given or, failing that, from what it showed a model."""
        given = parse_json(self._top.input)
        listed = (turns_in(given.get(name)) for name in _HISTORY_KEYS) if isinstance(given, dict) else ()
        prompts = (read_messages(given), *(call.messages for call in self._calls if call.exact))
        shown = (history_before(self._question, messages) for messages in prompts)
        return next(filter(None, chain(listed, shown)), ())

    def _companies(self) -> list[Company]:
        """Those that the user named, and any others whose ticker a prompt gives."""
        if not self._sources.givers:
            return []
        asked = (self._question, *(turn.content for turn in self._history if turn.role == "user"))
        rules = {message.text for call in self._calls for message in call.messages if message.role == "system"}
        told = {line[:_LONGEST_READ] for text in rules for line in text.splitlines() if _HAS_A_TICKER.search(line)}
        listed = (one.company for text in sorted(told) for one in named_companies(text) if one.company.tickers)
        return [*(one.company for text in asked for one in named_companies(text[:_LONGEST_READ])), *listed]

    def _standing_alone(self, question: str) -> str:
        """In a chat, a model first spells out a follow-up such as "And the year before?", and that is searched for."""
        searches = self._sources.searches
        query = question_in(searches[0].input) if len(searches) == 1 else ""
        rewritten = any(call.reply.strip() == query for call in self._calls if call not in self._steps)
        faithful = len(query) > len(question) and all(number in query for number in re.findall(r"\d+", question))
        return query if rewritten and faithful and query.endswith("?") else question

    def _answer(self, span: Span) -> str:
        """A streamed answer is only on the model's span. A reply from before the last search is not the answer."""
        if keys.REFUSED in span.attributes or keys.HOP in span.attributes:
            return span.output
        if span.kind not in ("LLM", "RETRIEVER") and (own := answer_in(span.output)):
            # Some libraries put all that an agent said along the way before its answer.
            for call in self._calls:
                own = own.removeprefix(call.remark).lstrip() or own if call.remark else own
            return own
        if span.error:
            return ""
        if span is self._top and self._sources.final:
            return self._sources.final_answer
        if declared := [inner for inner in self._tree.within(span) if keys.REFUSED in inner.attributes]:
            return declared[-1].output
        calls = [call for call in self._calls if self._tree.holds(span, call.span)]
        sources = [source for source in self._sources.spans if self._tree.holds(span, source)]
        if not calls or calls[-1] not in self._steps or any(s.start > calls[-1].span.start for s in sources):
            return ""
        return calls[-1].reply

    def _hop(self, span: Span) -> Hop:
        retrievals = tuple(self._sources.retrieval(s) for s in self._sources.searches if self._owner(s) is span)
        question = self._question if span is self._top else question_in(span.input)
        if retrievals and not question:
            question = retrievals[0].query
        steps = self._steps_of(span, question)
        answered = steps or span is self._top or keys.HOP in span.attributes
        routings = (_routing(inner) for inner in self._tree.within(span) if self._owner(inner) is span)
        routing = next(filter(None, routings), None)
        answer = self._answer(span) if answered else None
        return Hop(span.span_id, question, answer, routing, retrievals, steps, span.error)

    def _steps_of(self, hop: Span | None, question: str) -> tuple[Step, ...]:
        return tuple(
            Step(call.span.span_id, question, call.reply, tuple(passages), call.model, call.error)
            for call, passages in self._steps.items()
            if self._owner(call.span) is hop
        )

    def _owner(self, span: Span) -> Span | None:
        return next((above for above in (span, *self._tree.above(span)) if above in self._hops), None)


def _routing(span: Span) -> Routing | None:
    choices = {name: v for name, v in under(span.attributes, keys.ROUTING).items() if name in _ROUTING_FIELDS}
    if not choices:
        return None
    listed = {name: tuple(v) for name, value in choices.items() if isinstance(v := parse_json(value), list | tuple)}
    return Routing(span.span_id, missing=choices.get("missing"), **listed)


def _citations(span: Span) -> tuple[Citation, ...]:
    listed = parse_json(span.attributes.get(keys.CITATIONS))
    return tuple(Citation(**citation) for citation in listed) if isinstance(listed, list) else ()
