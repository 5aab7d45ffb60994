"""What a passage's text holds, whoever's it is: its records, its tables, and the numbers outside them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from finrag_core import lexicon
from finrag_core.companies import Company, Directory
from finrag_core.finance.periods import MONTHS, Period
from finrag_core.finance.quantities import SCALES, Figure, Quantity, find_figures
from finrag_core.mentions.phrases import Phrase
from finrag_core.records import read_records
from finrag_core.tables.passages import PlacedTable, find_tables
from finrag_core.tables.table import Cell
from finrag_core.text.places import Stretch, blank
from finrag_core.text.sentences import sentence_spans

LONG_PASSAGE = 20_000
LONGEST_SENTENCE = 1_200
"""Anything longer is a table or a list that has lost its line breaks, and is read in pieces."""

_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_CAPITALISED = re.compile(r"\s(?=[A-Z][a-z])")
_YEAR_END = lexicon.pattern("end_of_the_fiscal_year")
_LOOSE_SCALE = lexicon.pattern("loose_scale")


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
    """Each part is read when it is first needed.

    `text` is the passage with its records replaced by the texts inside them, and `locate` leads back from it.
    """

    def __init__(self, passage: str) -> None:
        self._records, self._rest = read_records(passage)
        self.text = self._rest.text
        self._phrases: tuple[Directory | None, dict[int, list[Phrase]]] = None, {}

    def phrases_for(self, directory: Directory | None) -> dict[int, list[Phrase]]:
        """The sentences read so far with these companies in mind. Only the latest directory's are kept."""
        kept = self._phrases
        if kept[0] is not directory:
            kept = self._phrases = directory, {}
        return kept[1]

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` stands in the passage as it was given."""
        return self._rest.original_span(start, end)

    @property
    def companies(self) -> list[Company]:
        """Those that the records are about."""
        return [company for _, company in self._records if company]

    @cached_property
    def tables(self) -> list[tuple[PlacedTable, Company | None]]:
        """The records, then the printed tables. Each has the company that it names, if it does."""
        return [*self._records, *((placed, None) for placed in self._printed)]

    def span_of(self, table: int, cell: Cell) -> tuple[int, int]:
        """Where a cell's digits stand in the passage as it was given."""
        span = self.tables[table][0].spans[cell.row, cell.column]
        return span if table < len(self._records) else self.locate(*span)

    @cached_property
    def cells(self) -> list[tuple[int, Cell]]:
        """Every cell, with the position of its table."""
        return [(at, cell) for at, (placed, _) in enumerate(self.tables) for cell in placed.table.cells]

    @cached_property
    def cell_sizes(self) -> SizeIndex:
        return SizeIndex(cell.quantity for _, cell in self.cells)

    @cached_property
    def prose(self) -> str:
        """`text` with the digits of cells overwritten. The numbers within a row's label stay."""
        return blank(self.text, (digits for placed in self._printed for digits in self._digits_of(placed)), "#")

    @cached_property
    def numbers(self) -> list[Figure]:
        """Every number of `prose`, years and references included."""
        return list(find_figures(self.prose))

    def has_numbers(self, start: int, end: int) -> bool:
        at = bisect_left(self.numbers, start, key=lambda number: number.start)
        return at < len(self.numbers) and self.numbers[at].start < end

    @cached_property
    def number_sizes(self) -> SizeIndex:
        return SizeIndex(figure.quantity for figure in self.numbers)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return [piece for span in sentence_spans(self.text, wrapped=True) for piece in self._pieces(*span)]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentences, offset, key=lambda span: span[0]) - 1

    @cached_property
    def stated_scales(self) -> set[int]:
        """The scales that the text gives for tables, wherever it does so."""
        return {SCALES[found["scale"].lower()] for found in _LOOSE_SCALE.finditer(self.text)}

    def numbered(self, period: Period | None) -> Period | None:
        """Three months with the number of their quarter, if the text says when the fiscal year ends."""
        if not (period and period.end and period.months == 3 and not period.quarter and self._last_month):
            return period
        return replace(period, quarter=round((period.end.month - self._last_month) % 12 / 3) or 4)

    @cached_property
    def _last_month(self) -> int | None:
        found = _YEAR_END.search(self.text)
        return MONTHS.index(found["month"][:3].lower()) + 1 if found else None

    @cached_property
    def _printed(self) -> list[PlacedTable]:
        return find_tables(self.text)

    def _digits_of(self, placed: PlacedTable) -> Iterator[Stretch]:
        """Converters print a cell that spans columns once for each, and the repeats are no prose either."""
        printed = {self.text[start:end] for start, end in placed.spans.values()}
        yield from (Stretch(*span) for span in placed.spans.values())
        for number in _NUMBER.finditer(self.text, placed.start, placed.end):
            yield from [Stretch(*number.span())] if number[0] in printed else ()

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cut a long sentence before a word, so that no figure is parted from its currency or its scale."""
        while end - start > LONGEST_SENTENCE:
            word = _CAPITALISED.search(self.text, start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
            cut = (
                word.end()
                if word
                else max(self.text.rfind(" ", start, start + LONGEST_SENTENCE), start + LONGEST_SENTENCE // 2)
            )
            yield start, cut
            start = cut
        yield start, end


_remembered = lru_cache(maxsize=128)(Contents)
_remembered_long = lru_cache(maxsize=4)(Contents)


def contents_of(text: str) -> Contents:
    """The steps of a trace, and questions on one subject, share passages, so the latest are remembered."""
    return _remembered(text) if len(text) <= LONG_PASSAGE else _remembered_long(text)
