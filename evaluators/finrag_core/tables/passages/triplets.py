"""Cuts out tables written as "row, column = value" sentences, as docling's chunker writes them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from finrag_core import lexicon
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.passages.cell_markup import plain
from finrag_core.tables.passages.cuts import CellRows, cell

_MOST_COLUMNS = 60
_TRIPLET = re.compile(r"(?P<key>[^=\n]{0,400}?, [^=\n]{0,200}?) = (?P<value>[^=\n]{0,200}?)(?:\.(?: |\r?\n|$)|\r?\n|$)")
_SENTENCE_END = re.compile(r"\n|[a-z)]{2}[.:] (?=[A-Z][^.]*$)")
_DATE = lexicon.pattern("month_first_date")
_LEVELS = re.compile(r"(?<=[a-z,)\d])\.(?=[A-Z(]|\d{4})")
_COMMA = re.compile(", ")


def triplet_sheets(text: str, start: int, end: int) -> Iterator[CellRows]:
    while (equals := text.find(" = ", start, end)) >= 0:
        first = max(start, equals - 400)
        first = max([first, *(found.end() for found in _SENTENCE_END.finditer(text, first, equals))])
        run: list[re.Match[str]] = []
        while found := _TRIPLET.match(text, run[-1].end() if run else first, end):
            run.append(found)
        start = run[-1].end() if run else equals + 3
        if len(run) > 1 and (rows := _rows(run)):
            yield CellRows(first, start, rows)


def _rows(run: Sequence[re.Match[str]]) -> list[list[Box]]:
    """The headings and the rows. A heading that comes twice in a row, as over "$" and its figure, makes two columns."""
    headings = _headings([found["key"] for found in run])
    rows: list[tuple[Box, dict[tuple[str, int], re.Match[str]]]] = []
    for found, heading in zip(run, headings, strict=True):
        label = plain(found["key"][: -len(heading) - 2])
        if not rows or label != rows[-1][0].text or _starts_again(heading, list(rows[-1][1])):
            rows.append((cell(0, label, *found.span("key")), {}))
        rows[-1][1][heading, sum(name == heading for name, _ in rows[-1][1])] = found
    # A chunk may begin in the middle of a row, so the fullest row gives the order.
    columns = list(dict.fromkeys(key for _, row in sorted(rows, key=lambda row: -len(row[1])) for key in row))
    if len(columns) > _MOST_COLUMNS or len(columns) == len(run) > len(rows) > 1:
        return []
    at = run[0].start()
    header = [
        cell(column, plain(_LEVELS.sub(" ", name)), at, at) for column, (name, _) in enumerate([("", 0), *columns])
    ]
    return [
        header,
        *([label, *(_value(row.get(key), column) for column, key in enumerate(columns, 1))] for label, row in rows),
    ]


def _starts_again(heading: str, keys: Sequence[tuple[str, int]]) -> bool:
    return len(keys) > _MOST_COLUMNS or heading == keys[0][0] != keys[-1][0]


def _value(found: re.Match[str] | None, column: int) -> Box:
    return cell(column, plain(found["value"]), *found.span("value")) if found else cell(column, "", 0, 0)


def _headings(keys: Sequence[str]) -> list[str]:
    """Labels and headings may both hold commas. A heading goes as far left as all that end like it recur."""
    endings = [_endings(key) for key in keys]
    counts = Counter(ending for own in endings for ending in own)
    recur: dict[str, bool] = defaultdict(lambda: True)
    for own in endings:
        for ending, longer in zip(own, [*own[1:], ""], strict=True):
            recur[ending] &= counts[longer] > 1
    return [next(ending for ending in own if not recur[ending]) for own in endings]


def _endings(key: str) -> list[str]:
    """What follows each comma that is not inside a date, the shortest first."""
    dates = [found.span() for found in _DATE.finditer(key)]
    commas = [comma.end() for comma in _COMMA.finditer(key)]
    outside = [at for at in commas if not any(start < at < end for start, end in dates)] or commas
    return [key[at:] for at in reversed(outside)]
