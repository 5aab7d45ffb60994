"""Running headers, footers and page numbers: what recurs at the edge of neighbouring pages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

from finrag.filings.pdf.geometry import Leaf, Line
from finrag.filings.pdf.text_shapes import is_amount, is_figure, is_page_number, names_scale
from finrag_core.lexicon import fragment

_REACH = 4
"""How many pages on either side are compared."""
_TOP_DEPTH, _BOTTOM_DEPTH = 10, 4
"""How many lines from each edge may be running text."""

_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?![\d,.])")
_PERIOD = re.compile(rf"\b(?:ended|ending|as (?:of|at)|{fragment('year')})\b|\d,$", re.IGNORECASE)
_NOTE = re.compile(r"(?:Note )?\d{1,2}\.")
_BACK_LINK = re.compile(r"(?:(?:back|return) to )?(?:table of )?contents", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Page:
    leaf: Leaf
    top: list[set[str]]
    bottom: list[set[str]]
    all_top: set[str]
    all_bottom: set[str]


def without_margins(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    """Each page's own lines. A running header stays where it first appears, since there it is a heading."""
    blank = _Page(Leaf(0, []), [], [], set(), set())
    window = deque(repeat(blank, _REACH), maxlen=2 * _REACH + 1)
    for page in chain(map(_page, leaves), repeat(blank, _REACH)):
        window.append(page)
        if len(window) == window.maxlen:
            near = list(window)
            yield _body(near[_REACH], near[:_REACH], near[_REACH + 1 :])


def _page(leaf: Leaf) -> _Page:
    top = [_signatures(line, leaf.page_index) for line in leaf.lines[:_TOP_DEPTH]]
    bottom = [_signatures(line, leaf.page_index) for line in leaf.lines[: -_BOTTOM_DEPTH - 1 : -1]]
    return _Page(leaf, top, bottom, set().union(*top), set().union(*bottom))


def _signatures(line: Line, index: int) -> set[str]:
    """The line's text, and the same with a number counted from the page's own, at one or two pages a sheet."""
    text = line.text
    figures = sum(is_figure(span.text) for span in line.spans)
    if figures > 2:
        return set()
    signatures = {text} if figures == 0 or (figures == 1 and not is_figure(line.spans[-1].text)) else set()
    for number in _NUMBER.finditer(text):
        around = text[: number.start()] + _NUMBER.sub("#", text[number.end() :])
        signatures |= {f"{around} {int(number[0]) - step * index}/{step}" for step in (1, 2)}
    return signatures


def _body(page: _Page, before: list[_Page], after: list[_Page]) -> Leaf:
    lines = page.leaf.lines
    start, end = 0, len(lines)
    for depth, signatures in enumerate(page.top):
        earlier = _recurrences(signatures, [other.all_top for other in before])
        recurs = earlier >= 2 or (earlier and _recurrences(signatures, [other.all_top for other in after]) >= 2)
        if recurs and not _heads_table(lines[depth:]):
            start = depth + 1
        elif depth == 0 and (is_page_number(lines[0].text) or _BACK_LINK.fullmatch(lines[0].text)):
            start = 1
        else:
            break
    for depth, signatures in enumerate(page.bottom):
        recurs = _recurrences(signatures, [other.all_bottom for other in before + after]) >= 2
        if not recurs and not (depth == 0 and _is_lone_page_number(lines)):
            break
        end -= 1
    return Leaf(page.leaf.page_index, lines[start:end])


def _heads_table(lines: list[Line]) -> bool:
    """Whether the first line gives a scale, or the period or columns of figures just below: each page needs those."""
    if names_scale(lines[0].text):
        return True
    if len(lines[0].spans) == 1 and not _PERIOD.search(lines[0].text):
        return False
    for above, line in pairwise(lines[:_TOP_DEPTH]):
        if line.baseline - above.baseline > 3 * line.size or (len(line.spans) == 1 and _NOTE.match(line.text)):
            return False
        if any(is_amount(span.text) for span in line.spans[1:]):
            return True
    return False


def _recurrences(signatures: set[str], edges: list[set[str]]) -> int:
    return sum(not signatures.isdisjoint(edge) for edge in edges)


def _is_lone_page_number(lines: list[Line]) -> bool:
    last = lines[-1]
    apart = len(lines) == 1 or last.baseline - lines[-2].baseline > 1.5 * last.size
    return apart and is_page_number(last.text)
