"""Running headers, footers and page numbers: what recurs at the edge of neighbouring pages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat

from finrag.filings.pdf.geometry import Line
from finrag.filings.pdf.tokens import is_figure, names_scale

_REACH = 4
"""How many pages on either side are compared."""
_DEPTH = 4
"""How many lines from each edge may be running text."""

_PAGE_NUMBER = re.compile(r"(?:[Pp]age )?[-–—]? ?(?:[A-Z]{1,2} ?[-–] ?)?(?:\d{1,3}|[ivx]{1,5})(?: of \d+)? ?[-–—]?")
_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?![\d,.])")
_COLUMN_HEADING = re.compile(
    r"\b(?:ended|ending|as (?:of|at))\b|^(?:[A-Z][a-z]+ \d\d?,?|\d\d? [A-Z][a-z]+)(?: \d{4})?$", re.IGNORECASE
)
_BACK_LINK = re.compile(r"(?:(?:back|return) to )?(?:table of )?contents", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Page:
    lines: list[Line]
    top: list[set[str]]
    bottom: list[set[str]]


def without_margins(pages: Iterable[list[Line]]) -> Iterator[list[Line]]:
    """Each page's own lines. A running header stays where it first appears, since there it is a heading."""
    blank = _Page([], [], [])
    window = deque(repeat(blank, _REACH), maxlen=2 * _REACH + 1)
    for page in chain((_page(index, lines) for index, lines in enumerate(pages)), repeat(blank, _REACH)):
        window.append(page)
        if len(window) == window.maxlen:
            near = list(window)
            yield _body(near[_REACH], near[:_REACH], near[_REACH + 1 :])


def _page(index: int, lines: list[Line]) -> _Page:
    top = [_signatures(line, index) for line in lines[:_DEPTH]]
    bottom = [_signatures(line, index) for line in lines[: -_DEPTH - 1 : -1]]
    return _Page(lines, top, bottom)


def _signatures(line: Line, index: int) -> set[str]:
    """The line's text, and the same with a number counted from the page's own, at one or two pages a sheet."""
    text = line.text
    figures = sum(is_figure(span.text) for span in line.spans)
    if figures > 2 or names_scale(text) or _COLUMN_HEADING.search(text):
        return set()
    signatures = set() if figures else {text}
    for number in _NUMBER.finditer(text):
        around = text[: number.start()] + _NUMBER.sub("#", text[number.end() :])
        signatures |= {f"{around} {int(number[0]) - step * index}/{step}" for step in (1, 2)}
    return signatures


def _body(page: _Page, before: list[_Page], after: list[_Page]) -> list[Line]:
    lines = page.lines
    start, end = 0, len(lines)
    for depth, signatures in enumerate(page.top):
        earlier = _recurrences(signatures, [other.top for other in before])
        if earlier and earlier + _recurrences(signatures, [other.top for other in after]) >= 3:
            start = depth + 1
        elif depth == 0 and (_PAGE_NUMBER.fullmatch(lines[0].text) or _BACK_LINK.fullmatch(lines[0].text)):
            start = 1
        else:
            break
    for depth, signatures in enumerate(page.bottom):
        recurs = _recurrences(signatures, [other.bottom for other in before + after]) >= 2
        if not recurs and not (depth == 0 and _is_lone_page_number(lines)):
            break
        end -= 1
    return lines[start:end]


def _recurrences(signatures: set[str], edges: list[list[set[str]]]) -> int:
    return sum(any(signatures & other for other in edge) for edge in edges)


def _is_lone_page_number(lines: list[Line]) -> bool:
    last = lines[-1]
    apart = len(lines) == 1 or last.baseline - lines[-2].baseline > 1.5 * last.size
    return apart and _PAGE_NUMBER.fullmatch(last.text) is not None
