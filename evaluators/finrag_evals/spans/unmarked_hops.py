"""Finds the hops of a trace that does not mark them, from its shape alone."""

from collections import defaultdict
from collections.abc import Sequence

from finrag_evals.spans.payloads import question_in
from finrag_evals.spans.span import Span
from finrag_evals.spans.tree import Tree


def hop_spans(
    tree: Tree, top: Span, searches: Sequence[Span], steps: Sequence[Span], calls: Sequence[Span]
) -> list[Span]:
    """A hop is the smallest part of a trace that holds a search and a model that answers from it.

    An agent's searches all share its model, so there each search for something new is a hop of its own.
    """
    scopes = defaultdict(list)
    answered = {above for step in steps for above in tree.above(step)}
    for search in searches:
        scopes[next((above for above in tree.above(search) if above in answered), top)].append(search)
    parts = [*searches, *steps]
    hops = []
    for scope, inside in scopes.items():
        own = [_widest(tree, top, search, parts) for search in inside]
        wrapped = not set(own) & set(inside)
        in_turns = any(inside[0].start < call.start < inside[-1].start for call in calls if tree.holds(scope, call))
        if len({question_in(search.input) for search in inside}) > 1 and (wrapped or in_turns):
            hops += own
        else:
            hops.append(_widest(tree, top, scope, parts))
    return sorted(dict.fromkeys(hops), key=lambda span: span.start)


def _widest(tree: Tree, top: Span, span: Span, parts: Sequence[Span]) -> Span:
    """The outermost of the spans that wrap the same work and state their question."""
    if span is top or not tree.holds(top, span):
        return top
    others = {above for part in parts if not tree.holds(span, part) for above in (part, *tree.above(part))}
    for above in tree.above(span):
        if above in others:
            break
        if above is top:
            return top
        if question_in(above.input):
            span = above
    return span
