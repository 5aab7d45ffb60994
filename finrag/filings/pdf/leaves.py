"""A PDF page, cut into what a reader takes for pages: both halves of a spread, and text that is printed sideways."""

from collections.abc import Iterator

from finrag.filings.pdf.geometry import Leaf, PageText, TextSpan, upright
from finrag.filings.pdf.lines import group_lines, page_lines
from finrag.filings.pdf.text_shapes import is_figure

_FEWEST_SIDEWAYS_LETTERS = 100
"""With less than this beside the main text, it is a thumb tab or the label of a chart's axis."""
_INNER_MARGIN = 8
"""In points, the least that a spread leaves free on either side of its fold."""


def to_leaves(page_index: int, page: PageText) -> Iterator[Leaf]:
    """The main text first. What lies outside the page's box is not shown, and so is left out."""
    letters = {turns: sum([len(span.text) for span in spans]) for turns, spans in page.spans.items()}
    for rank, turns in enumerate(sorted(letters, key=letters.__getitem__, reverse=True)):
        if rank and letters[turns] < _FEWEST_SIDEWAYS_LETTERS:
            break
        corners = upright(*page.box[:2], turns), upright(*page.box[2:], turns)
        (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
        spans = [
            span
            for span in page.spans[turns]
            if span.size > 0 and span.right > left and span.left < right and top < span.baseline < bottom
        ]
        for part in _halves(spans, (left + right) / 2) if right - left > bottom - top else [spans]:
            if lines := page_lines(part):
                yield Leaf(page_index, lines)


def _halves(spans: list[TextSpan], fold: float) -> list[list[TextSpan]]:
    """Cut at the fold, unless text runs across it or the right half holds only the figures of a wide table."""
    left = [span for span in spans if span.right < fold - _INNER_MARGIN]
    right = [span for span in spans if span.left > fold + _INNER_MARGIN]
    if len(left) + len(right) < len(spans):
        return [spans]
    lines = group_lines(right)
    opened_by_figures = sum(is_figure(line.spans[0].text) for line in lines)
    return [spans] if opened_by_figures > len(lines) / 3 else [left, right]
