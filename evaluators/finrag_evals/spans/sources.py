"""Where the text in a trace came from: searches, rerankers and tools."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

from finrag_evals.episode import Passage, Retrieval, ToolCall
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.payloads import answer_in, question_in
from finrag_evals.spans.span import Span, mapping_at, parse_json
from finrag_evals.spans.tree import Tree


class Sources:
    """The sources at or below one span."""

    def __init__(self, tree: Tree, top: Span) -> None:
        spans = tree.within(top)
        self._tree = tree
        self._found = {span: passages for span in spans if (passages := _documents(span))}
        self.searches = [span for span in spans if self._is_search(span)]
        self.tools = [span for span in spans if span.kind == "TOOL" and not self._is_twin(span)]
        # A tool that searches or asks a model only passes on what they gave it.
        plain = (t for t in self.tools if not any(s.kind == "LLM" or s in self._found for s in tree.within(t)))
        self._results = {tool: (Passage(answer_in(tool.output) or tool.output),) for tool in plain if tool.output}

    @property
    def spans(self) -> list[Span]:
        return [*self.searches, *self.tools]

    @property
    def passages(self) -> list[Passage]:
        """All that any of them gave."""
        return distinct(p for passages in (*self._found.values(), *self._results.values()) for p in passages)

    def offered(self, to: Span | None = None) -> list[Passage]:
        """The best guess at what a model was shown, where no prompt says: what the nearest searches left standing."""
        givers = [*self.searches, *self._results]
        rerankers = [span for span in self._found if span.kind == "RERANKER"]
        for scope in self._tree.above(to) if to else [self._tree.root]:
            near = [s for s in (*givers, *rerankers) if self._tree.holds(scope, s) and (not to or s.start <= to.start)]
            if near:
                ranked = max((span.start for span in near if span in rerankers), default=None)
                kept = (span for span in near if not (span in self.searches and ranked and span.start <= ranked))
                return distinct(p for span in kept for p in self._found.get(span) or self._results.get(span, ()))
        return []

    def retrieval(self, search: Span) -> Retrieval:
        return Retrieval(search.span_id, question_in(search.input), self._found.get(search, ()), search.error)

    def tool_calls(self) -> tuple[ToolCall, ...]:
        return tuple(ToolCall(tool.span_id, _tool_name(tool), _arguments(tool)) for tool in self.tools)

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
    first: dict[str, Passage] = {}
    for passage in passages:
        first.setdefault(passage.text, passage)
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


def _tool_name(tool: Span) -> str:
    return tool.text(keys.TOOL_NAME) or tool.name


def _arguments(tool: Span) -> str:
    """Calls whose arguments were not recorded must not look alike."""
    if tool.input in ("", keys.REDACTED):
        return f"unknown {tool.span_id}"
    arguments = parse_json(tool.input)
    return arguments if isinstance(arguments, str) else json.dumps(arguments, sort_keys=True, ensure_ascii=False)
