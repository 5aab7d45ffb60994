"""Where the text in a trace came from: searches, rerankers and tools."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from finrag_core.companies import Company
from finrag_evals.episode import Passage, Retrieval
from finrag_evals.spans.model_calls import Call
from finrag_evals.spans.payloads import question_in
from finrag_evals.spans.span import Span, mapping_at
from finrag_evals.spans.tool_uses import ToolUse, final_answer, tool_uses
from finrag_evals.spans.tree import Tree
from finrag_evals.spans.turns import gives_the_answer
from finrag_evals.tools.tickers import with_its_ticker
from finrag_evals.tools.tool_results import CALL, evidence_of


class Sources:
    """The sources at or below one span."""

    def __init__(self, tree: Tree, top: Span, calls: Sequence[Call]) -> None:
        spans = tree.within(top)
        self._tree = tree
        self._found = {span: passages for span in spans if (passages := _documents(span))}
        self.searches = [span for span in spans if self._is_search(span)]
        uses = tool_uses(calls, [span for span in spans if span.kind == "TOOL" and not self._is_twin(span)])
        final = final_answer(uses, calls[-1] if calls else None)
        self.final, self.final_answer = (final[0] if final else None), (final[1] if final else "")
        uses = [use for use in uses if use is not self.final and not gives_the_answer(use.name)]
        self.uses = [use for use in uses if not use.earlier]
        """The tool calls of this turn."""
        self.givers = [use for use in uses if not self._passes_on(use)]
        """Those of any turn whose results are their own."""
        self._evidence: dict[ToolUse, Passage] = {}

    @property
    def spans(self) -> list[Span]:
        return [*self.searches, *(use.span for use in self.uses if use.span)]

    @property
    def documents(self) -> list[Passage]:
        """All that any search or reranker gave."""
        return distinct(passage for passages in self._found.values() for passage in passages)

    def read_results(self, known: Sequence[Company]) -> None:
        """Make passages of the tools' results. `known` are the companies that a ticker could stand for."""
        known = [with_its_ticker(company, [use.call for use in self.givers]) for company in known]
        for use in self.givers:
            if passage := evidence_of(use.call, known, use.description):
                position = {} if use.earlier else {CALL: self.uses.index(use)}
                self._evidence[use] = replace(passage, metadata={**passage.metadata, **position})

    def results(self, before: Call | None = None) -> list[Passage]:
        """What tools had given by the time of a call, or in all."""
        return [passage for use, passage in self._evidence.items() if not before or _precedes(use, before)]

    def offered(self, to: Span | None = None) -> list[Passage]:
        """The best guess at what a model was shown, where no prompt says: what the nearest searches left standing."""
        rerankers = [span for span in self._found if span.kind == "RERANKER"]
        for scope in self._tree.above(to) if to else [self._tree.root]:
            inside = (span for span in (*self.searches, *rerankers) if self._tree.holds(scope, span))
            if near := [span for span in inside if not to or span.start <= to.start]:
                ranked = max((span.start for span in near if span in rerankers), default=None)
                kept = (span for span in near if not (span in self.searches and ranked and span.start <= ranked))
                return distinct(passage for span in kept for passage in self._found.get(span, ()))
        return []

    def retrieval(self, search: Span) -> Retrieval:
        return Retrieval(search.span_id, question_in(search.input), self._found.get(search, ()), search.error)

    def _passes_on(self, use: ToolUse) -> bool:
        """A tool that searches or asks a model only passes on what they gave it."""
        return (
            any(span.kind == "LLM" or span in self._found for span in self._tree.within(use.span))
            if use.span
            else False
        )

    def _is_search(self, span: Span) -> bool:
        """Of nested retrievers, as twins and fusion make them, the outermost that lists documents counts."""
        if span.kind != "RETRIEVER":
            return False
        around = [outer for outer in self._tree.above(span) if outer.kind == "RETRIEVER"]
        if span in self._found:
            return not any(outer in self._found for outer in around)
        return not around and not any(inner.documents() for inner in self._tree.within(span))

    def _is_twin(self, tool: Span) -> bool:
        parent = next(self._tree.above(tool), None)
        return parent is not None and parent.kind == "TOOL"


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    """Two tools may give the very same text for two companies."""
    first: dict[tuple[str, object], Passage] = {}
    for passage in passages:
        first.setdefault((passage.text, "tool" in passage.metadata and passage.metadata.get("issuer")), passage)
    return list(first.values())


def _documents(span: Span) -> tuple[Passage, ...]:
    """Documents that are listed without their text tell nothing."""
    passages = tuple(map(_passage, span.documents().values())) if span.kind in ("RETRIEVER", "RERANKER") else ()
    return passages if any(passage.text for passage in passages) else ()


def _passage(document: Mapping[str, Any]) -> Passage:
    name, score = document.get("document.id"), document.get("document.score")
    return Passage(
        text=str(document.get("document.content", "")),
        metadata=mapping_at(document, "document.metadata"),
        id=None if name is None else str(name),
        score=score if isinstance(score, int | float) and math.isfinite(score) else None,
    )


def _precedes(use: ToolUse, call: Call) -> bool:
    if use.asker is call:
        return use.seen is not None and any(use.seen in message.results for message in call.messages)
    return use.place.start <= call.span.start
