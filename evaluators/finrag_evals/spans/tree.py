"""The spans of one trace, by parent and child."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag_evals.spans.span import Span, root_of


class Tree:
    """Spans whose parent is missing hang from the root. If several lack the root itself, one is made up."""

    def __init__(self, spans: Sequence[Span]) -> None:
        by_id = {span.span_id: span for span in sorted(spans, key=lambda span: (span.start, span.end, span.span_id))}
        loose = [span for span in by_id.values() if span.parent_id not in by_id]
        self.root = root_of(list(by_id.values()))
        if self.root.parent_id and len(loose) > 1:
            # It borrows the id of the span that ended last, so that there is something to annotate.
            last = max(loose, key=lambda span: span.end)
            self.root = replace(last, kind="UNKNOWN", start=loose[0].start, attributes={}, error=None)
        self._parents = {span: by_id.get(span.parent_id or "", self.root) for span in by_id.values()}
        self._parents.pop(self.root, None)
        self._children = defaultdict(list)
        for span, parent in self._parents.items():
            self._children[parent].append(span)

    def children(self, span: Span) -> Sequence[Span]:
        return self._children.get(span, ())

    def above(self, span: Span) -> Iterator[Span]:
        """A span's ancestors, the nearest first."""
        while parent := self._parents.get(span):
            yield parent
            span = parent

    def within(self, top: Span) -> list[Span]:
        """A span and all below it, in the order in which they started."""
        found = [top]
        for span in found:
            found.extend(self.children(span))
        return sorted(found, key=lambda span: span.start)

    def holds(self, top: Span, span: Span) -> bool:
        return span is top or top in self.above(span)
