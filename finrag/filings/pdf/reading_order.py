"""Reading order: where a page is set in columns, each is read to its foot before the next.

White space alone cannot tell a gutter from the gap between a table's labels and its figures. A gutter is
taken to be an edge at which lines of words start, with running text or a whole table on either side.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from finrag.filings.pdf.geometry import Line, TextSpan
from finrag.filings.pdf.lines import close_up, group_lines, page_lines
from finrag.filings.pdf.text_shapes import is_amount, is_figure, is_marker, word_count

_NARROWEST_COLUMN = 90
"""In points."""
_EDGE = 3
"""How far, in points, lines that start together may differ."""
_INDENT = 25
_LONG_LINE = 45
"""In characters. Two such lines show an edge as well as three short ones."""


def in_reading_order(lines: list[Line], outer_edges: Sequence[float] = ()) -> list[Line]:
    """Lines that run across the page, cut at its gutters and put in order.

    A few lines between two tables are too few to show a gutter, so they are tried at those of the whole page.
    """
    edges = _edges(lines) or outer_edges
    for edge in edges:
        for start, end in _bands(lines, edge):
            left, right = _sides(lines[start:end], edge)
            if _are_columns(left, right, edge):
                above, below = in_reading_order(lines[:start], edges), in_reading_order(lines[end:], edges)
                return above + _read_column(left) + _read_column(right) + below
    return [close_up(line) for line in lines]


def _read_column(lines: list[Line]) -> list[Line]:
    """Join the spans anew, since the baselines of the other column may have drawn a superscript off its line."""
    return in_reading_order(page_lines([span for line in lines for span in line.spans]))


def _edges(lines: list[Line]) -> list[float]:
    """Where several lines of words start, well inside the page; the commonest first."""
    if len(lines) < 3:
        return []
    margin = min(line.left for line in lines) + _NARROWEST_COLUMN
    starts: Counter[int] = Counter()
    for span in (span for line in lines for span in line.spans if span.left > margin and _is_wordy(span)):
        starts[round(span.left)] += 2 if len(span.text) > _LONG_LINE else 1
    edges: list[float] = []
    for start, _ in starts.most_common():
        if starts[start - 1] + starts[start] + starts[start + 1] >= 3 and all(abs(start - e) > _EDGE for e in edges):
            edges.append(start)
    return sorted(edges, key=lambda edge: min(e for e in edges if 0 <= edge - e < 2 * _INDENT) != edge)


def _is_wordy(span: TextSpan) -> bool:
    return len(span.text) >= 12 and " " in span.text and not is_figure(span.text)


def _bands(lines: list[Line], edge: float) -> Iterator[tuple[int, int]]:
    """The runs of lines that nothing carries across the edge: neither a span, nor the rows of a wide table."""
    gutter = edge - _EDGE
    for crossed, run in groupby(
        range(len(lines)), lambda index: any(span.left < gutter < span.right for span in lines[index].spans)
    ):
        indexes = list(run)
        if crossed or len(indexes) < 2:
            continue
        strips = _strips(lines, indexes[0], indexes[-1] + 1)
        for wide, group in groupby(strips, lambda strip: _is_wide_table(lines[slice(*strip)], edge)):
            kept = list(group)
            if not wide and (band := _trimmed(lines, kept[0][0], kept[-1][1], edge)):
                yield band


def _strips(lines: list[Line], start: int, end: int) -> list[tuple[int, int]]:
    """The range, cut wherever a blank line runs across both sides."""
    cuts = [index for index in range(start + 1, end) if _space_above(lines, index) > 1.9 * lines[index].size]
    return list(pairwise([start, *cuts, end]))


def _space_above(lines: list[Line], index: int) -> float:
    return lines[index].baseline - lines[index - 1].baseline


def _starts_at(line: Line, edge: float) -> bool:
    return any(-_EDGE <= span.left - edge < _INDENT and _is_wordy(span) for span in line.spans)


def _is_wide_table(lines: list[Line], edge: float) -> bool:
    """Whether labels left of the edge have their figures right of it."""
    across = 0
    for line in lines:
        first = next((span for span in line.spans if span.left >= edge - _EDGE), None)
        across += first is not None and first is not line.spans[0] and is_amount(first.text)
    return across > sum(_starts_at(line, edge) for line in lines)


def _trimmed(lines: list[Line], start: int, end: int, edge: float) -> tuple[int, int] | None:
    """The band without the lines at its foot that belong to what follows, such as the head of a wide table."""
    starting = [index for index in range(start, end) if _starts_at(lines[index], edge)]
    if len(starting) < 2:
        return None
    if end < len(lines):
        end = max(range(starting[-1] + 1, end + 1), key=lambda index: _space_above(lines, index))
    return start, end


def _sides(lines: list[Line], edge: float) -> tuple[list[Line], list[Line]]:
    spans = [span for line in lines for span in line.spans]
    left = [span for span in spans if span.left < edge - _EDGE and not _hangs_before(span, edge)]
    right = [span for span in spans if span.left >= edge - _EDGE or _hangs_before(span, edge)]
    return group_lines(left), group_lines(right)


def _hangs_before(span: TextSpan, edge: float) -> bool:
    return edge - span.left < _INDENT and is_marker(span.text) and not is_figure(span.text)


def _are_columns(left: list[Line], right: list[Line], edge: float) -> bool:
    if not left or not right:
        return False
    left_width = edge - min(line.left for line in left)
    right_width = max(line.right for line in right) - edge
    if min(left_width, right_width) < _NARROWEST_COLUMN:
        return False
    if (_is_prose(left, -1) or _has_full_lines(left)) and (_is_prose(right, 0) or _has_full_lines(right)):
        return True
    balance = left_width / right_width
    if _is_table(left) and _is_table(right):
        return 0.7 < balance < 1.5
    if _is_prose(left, -1):
        return balance > 0.4 and (_is_table(right) or not _share_rows(left, right))
    if _is_prose(right, 0):
        return balance < 2.4 and not _share_rows(left, right, _is_table(left))
    return 0.7 < balance < 1.5 and not _share_rows(left, right)


def _is_prose(lines: list[Line], side: int) -> bool:
    """Whether sentences run on from line to line in the spans next to the gutter."""
    spans = [close_up(line).spans[side] for line in lines]
    run_on = sum(
        word_count(above.text) >= 4
        and word_count(below.text) >= 4
        and below.text[0].islower()
        and below.baseline - above.baseline < 2 * below.size
        for above, below in pairwise(spans)
    )
    return run_on >= max(1, min(3, len(lines) / 4))


def _has_full_lines(lines: list[Line]) -> bool:
    """Whether most lines are long and end together, as those of justified text do."""
    margin = max(line.right for line in lines) - _EDGE
    full = sum(len(line.spans) == 1 and line.right > margin and word_count(line.text) >= 7 for line in lines)
    return full >= max(2, len(lines) / 2)


def _is_table(lines: list[Line]) -> bool:
    rows = sum(len(line.spans) > 1 and _is_wordy(line.spans[0]) and is_amount(line.spans[-1].text) for line in lines)
    return rows >= 3


def _share_rows(left: list[Line], right: list[Line], figures_only: bool = False) -> bool:
    """Whether the sides are cells of the same rows: what starts on the left starts level with something right."""
    baselines = {round(line.baseline) + slack for line in right for slack in (-1, 0, 1)}
    rows = [line for line in left if not figures_only or is_amount(line.spans[-1].text)]
    return sum(round(line.baseline) in baselines for line in rows) >= 0.8 * len(rows)
