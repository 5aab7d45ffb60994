"""What a passage's text holds: its tables, the place of each cell, and the figures outside them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from finrag_core.finance.periods import find_periods
from finrag_core.finance.quantities import SCALES, Figure, Quantity, find_figures, with_decimal_point
from finrag_core.finance.timing import ends_early
from finrag_core.tables.model import Cell
from finrag_core.tables.passages import PlacedTable, find_tables
from finrag_core.text.sentences import sentence_spans

LONG_PASSAGE = 20_000
LONGEST_GAP = 3_000
"""The most text that is searched for a cell after the cell before it."""

_DIGITS = re.compile(r"\d(?:[\d,.]*\d)?")
_LOOSE_SCALE = re.compile(
    r"""(?:\bin\ | [$€£¥'’(]\ ? | \b(?-i:[A-Z]{3})\ ) (thousand|million|billion)s?\b
    (?!\ of\ (?![\w.\ ]{0,16}(?:dollars|euros)))""",
    re.VERBOSE | re.IGNORECASE,
)

Spans = dict[tuple[int, int], tuple[int, int]]


class SizeIndex:
    """Finds, among some quantities, the positions of those whose printed number is of a given size."""

    def __init__(self, quantities: Iterable[Quantity]) -> None:
        sizes = [abs(float(quantity.number)) for quantity in quantities]
        self._positions = sorted(range(len(sizes)), key=sizes.__getitem__)
        self._sizes = sorted(sizes)

    def within(self, ranges: Iterable[tuple[float, float]]) -> Iterator[int]:
        for low, high in ranges:
            yield from self._positions[bisect_left(self._sizes, low) : bisect_right(self._sizes, high)]


class Contents:
    """Each part is read when it is first needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def tables(self) -> list[PlacedTable]:
        return find_tables(self._text)

    @cached_property
    def cells(self) -> list[tuple[int, Cell]]:
        """Every cell, with the position of its table."""
        return [(at, cell) for at, placed in enumerate(self.tables) for row in placed.table.rows for cell in row.cells]

    @cached_property
    def cell_sizes(self) -> SizeIndex:
        return SizeIndex(cell.quantity for _, cell in self.cells)

    @cached_property
    def prose_sizes(self) -> SizeIndex:
        return SizeIndex(figure.quantity for figure in self.prose)

    @cached_property
    def spans(self) -> list[Spans]:
        """For each table, where the digits of each cell stand, by row and column."""
        return [_cell_spans(self._text, placed) for placed in self.tables]

    @cached_property
    def prose(self) -> list[Figure]:
        """Every number that is no cell, also those within a row's label."""
        parts: list[str] = []
        position = 0
        for start, end in (span for spans in self.spans for span in spans.values()):
            if start >= position:
                parts += self._text[position:start], "#" * (end - start)
                position = end
        return list(find_figures("".join(parts) + self._text[position:]))

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return list(sentence_spans(self._text, wrapped=True))

    @cached_property
    def stated_scales(self) -> set[int]:
        """The scales that the text gives for tables, wherever it does so."""
        return {SCALES[word.lower()] for word in _LOOSE_SCALE.findall(self._text)}

    @cached_property
    def early_year_ends(self) -> set[int]:
        """The calendar years early in which a period is said to end."""
        days = (mention.period.end for mention in find_periods(self._text))
        return {day.year for day in days if day and ends_early(day)}


_remembered = lru_cache(maxsize=128)(Contents)
_remembered_long = lru_cache(maxsize=4)(Contents)


def contents_of(text: str) -> Contents:
    """The steps of a trace, and questions on one subject, share passages, so the latest are remembered."""
    return _remembered(text) if len(text) <= LONG_PASSAGE else _remembered_long(text)


def _cell_spans(text: str, placed: PlacedTable) -> Spans:
    """Cells come in the order of the text, so one scan finds them all."""
    table, position, end = placed
    spans: Spans = {}
    for row in table.rows:
        tail = row.label[-20:]
        label = text.find(tail, position, min(end, position + LONGEST_GAP))
        if label >= 0 and (not spans or not _DIGITS.search(text, position, label)):
            position = label + len(tail)
        for cell in row.cells:
            spans[cell.row, cell.column] = span = _find_digits(text, cell.text, position, end)
            position = span[1]
    return spans


def _find_digits(text: str, cell: str, start: int, end: int) -> tuple[int, int]:
    """A cell without digits, such as a dash, gets an empty span."""
    if digits := _DIGITS.search(cell):
        for number in _DIGITS.finditer(text, start, min(end, start + LONGEST_GAP)):
            if digits[0] == number[0] or digits[0] == with_decimal_point(number[0]):
                return number.span()
    return start, start
