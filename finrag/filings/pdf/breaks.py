"""Row labels that a page break cuts in two. The part without figures moves to the page that has them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from finrag.filings.pdf.geometry import Leaf, Line
from finrag.filings.pdf.paragraphs import is_unfinished, starts_small
from finrag.filings.pdf.table_lines import follows, has_amounts
from finrag.filings.pdf.text_shapes import word_count

_MOST_MARGIN_LINES = 8
"""How many lines of titles, headings or footers may stand between a table's rows and the edge of the page."""
_ROW_SPACING = 2.2
_LONG_LABEL = 35


def with_whole_labels(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    """The same pages, whose lines must be in reading order."""
    held: Leaf | None = None
    for leaf in leaves:
        if held:
            if leaf.page_index <= held.page_index + 1:
                _mend(held.lines, leaf.lines)
            yield held
        held = leaf
    if held:
        yield held


def _mend(before: list[Line], after: list[Line]) -> None:
    foot = range(len(before) - 1, max(len(before) - _MOST_MARGIN_LINES, 0) - 1, -1)
    last = next((at for at in foot if has_amounts(before[at])), None)
    first = next((at for at, line in enumerate(after[: _MOST_MARGIN_LINES + 1]) if has_amounts(line)), None)
    if last is None or first is None or not _share_columns(before[last], after[first]):
        return
    below = _labels_next_to(before[last], before[last + 1 :])
    top = first - len(_labels_next_to(after[first], after[:first][::-1]))
    start = next((at for at in range(top, first) if starts_small(after[at].text)), first)
    if below and _is_cut(below[-1], after[start], after[first + 1 :]):
        del before[last + 1 : last + 1 + len(below)]
        after[start:start] = [replace(line, carried=True) for line in _stacked(below, after[start], -1)]
    elif not below and start == top < first and not starts_small(after[first].text):
        rest = list(takewhile(lambda line: starts_small(line.text), after[start:first]))
        if start == 0 or is_unfinished(before[last].spans[0].text):
            del after[start : start + len(rest)]
            before[last + 1 : last + 1] = _stacked(rest, before[last], 1)


def _share_columns(row: Line, other: Line) -> bool:
    return abs(row.right - other.right) < 4 * row.size


def _labels_next_to(row: Line, lines: list[Line]) -> list[Line]:
    """The run of lines, going away from a row, that are spaced like rows and stand wholly left of its figures."""
    labels: list[Line] = []
    for line in lines:
        upper, lower = sorted((line, labels[-1] if labels else row), key=lambda one: one.baseline)
        if len(line.spans) > 1 or line.right > row.spans[1].left or not follows(upper, lower, _ROW_SPACING):
            break
        labels.append(line)
    return labels


def _is_cut(head: Line, tail: Line, following: list[Line]) -> bool:
    """Whether the words run on from one line to the other, or a long line has a lone hanging one after it."""
    if head.text[-1] in ".:" or word_count(head.text) < 3:
        return False
    hangs = tail.left > head.left + 2 and all(line.left < tail.left - 2 for line in following[:1])
    return is_unfinished(head.text) or starts_small(tail.text) or (hangs and len(head.text) >= _LONG_LABEL)


def _stacked(lines: list[Line], row: Line, side: int) -> list[Line]:
    """The lines, set close above (-1) or below (1) a row of another page."""
    steps = range(1, len(lines) + 1) if side > 0 else range(-len(lines), 0)
    return [
        Line(line.spans, row.baseline + step * row.size / 4, line.size) for line, step in zip(lines, steps, strict=True)
    ]
