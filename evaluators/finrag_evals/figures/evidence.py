"""The figures that passages hold, in tables and in prose, indexed by their digits."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from math import inf

from finrag_core.finance.periods import Period, find_periods, parse_period, without_periods
from finrag_core.finance.quantities import Figure, Quantity
from finrag_core.finance.timing import order
from finrag_core.tables.dating import is_change
from finrag_core.tables.model import Cell, Row, Table
from finrag_core.text.words import terms_of, weight
from finrag_evals.episode import Passage
from finrag_evals.figures.contents import Contents, contents_of
from finrag_evals.figures.findings import Source
from finrag_evals.figures.issuers import Issuer, issuer_of
from finrag_evals.figures.numbers import figures_in, is_bare
from finrag_evals.figures.phrases import LONGEST_PHRASE, Phrase, periods_in, read_phrases
from finrag_evals.figures.terms import TOTAL

MOST_ECHOES = 100

_DATED = re.compile(r"(?i)\d|quarter")
_ASIDE = re.compile(r"\([^()]*\)|,? (?:net of|less) (?:allowance|accumulated|reserve).*|[$€£]\s?\d.*")
_FOOTNOTE = re.compile(r"\(\w\)|(?<=[a-z)])\d(?:,\d)*$")


@dataclass(eq=False)
class Origin:
    """A passage, with its position among those given."""

    position: int
    passage: Passage
    issuer: Issuer | None

    @cached_property
    def contents(self) -> Contents:
        return contents_of(self.passage.text)

    def source(self, start: int, end: int, quantity: Quantity, row: str, column: str, period: Period | None) -> Source:
        metadata = self.passage.metadata
        document, page = metadata.get("document"), metadata.get("page_index")
        return Source(
            *(self.position, start, end, self.passage.text[start:end], str(quantity), row, column),
            period=str(period) if period else None,
            issuer=self.issuer.name if self.issuer else None,
            document=document if isinstance(document, str) else None,
            page_index=page if isinstance(page, int) else None,
        )


@dataclass(eq=False)
class Grid:
    """A table of a passage. `title` holds the terms above it, and `columns` those of each heading."""

    origin: Origin
    position: int
    table: Table
    title: frozenset[str]
    columns: list[frozenset[str]]
    changes: dict[int, Period]


@dataclass(eq=False)
class Line:
    """A row of a table. `label` holds the terms that name it, `extra` those of asides and parents, `terms` both."""

    grid: Grid
    position: int
    row: Row
    label: frozenset[str]
    extra: frozenset[str]
    terms: frozenset[str]

    @property
    def origin(self) -> Origin:
        return self.grid.origin

    @cached_property
    def cells(self) -> list["CellFact"]:
        changes = self.grid.changes
        return [CellFact(self, cell, cell.quantity, cell.period or changes.get(cell.column)) for cell in self.row.cells]


@dataclass(eq=False, slots=True)
class CellFact:
    """A figure in a table."""

    line: Line
    cell: Cell
    quantity: Quantity
    period: Period | None

    @property
    def origin(self) -> Origin:
        return self.line.grid.origin

    @property
    def siblings(self) -> list["CellFact"]:
        """The cells of its row that measure the same thing, itself among them."""
        kind = self.cell.change, self.quantity.unit
        return [other for other in self.line.cells if (other.cell.change, other.quantity.unit) == kind]

    @property
    def name(self) -> str:
        column = (
            without_periods(self.cell.heading) if self.line.grid.columns[self.cell.column] or self.cell.change else ""
        )
        label = self.cell.label or "the unlabelled row"
        parent = self.cell.parents[-1] if self.cell.parents and len(label.split()) < 2 else ""
        return ", ".join(filter(None, (parent, label, column)))

    @property
    def source(self) -> Source:
        start, end = self.origin.contents.spans[self.line.grid.position][self.cell.row, self.cell.column]
        return self.origin.source(start, end, self.quantity, self.cell.full_label, self.cell.heading, self.period)


@dataclass(eq=False)
class ProseFact:
    """A figure in running text. Its sentence is read only if a claim has its digits."""

    origin: Origin
    figure: Figure

    @property
    def quantity(self) -> Quantity:
        return self.figure.quantity

    @cached_property
    def bounds(self) -> tuple[int, int]:
        spans, figure = self.origin.contents.sentences, self.figure
        start, end = spans[bisect_right(spans, (figure.start, inf)) - 1]
        return max(start, figure.start - 2 * LONGEST_PHRASE), min(max(end, figure.end), figure.end + LONGEST_PHRASE)

    @property
    def terms(self) -> frozenset[str]:
        """Those of its whole sentence."""
        return terms_of(self.origin.passage.text[slice(*self.bounds)])

    @cached_property
    def phrase(self) -> Phrase | None:
        """None if the number is no figure, but a year or a reference."""
        phrases = _phrases(self.origin.passage.text, *self.bounds)
        return next((phrase for phrase in phrases if phrase.figure.start == self.figure.start), None)

    @property
    def period(self) -> Period | None:
        return self.phrase.periods[0] if self.phrase and len(self.phrase.periods) == 1 else None

    @property
    def name(self) -> str:
        text, figure, (start, end) = self.origin.passage.text, self.figure, self.bounds
        words = (*text[start : figure.start].split()[-10:], figure.text, *text[figure.end : end].split()[:5])
        return f'"{" ".join(words).replace(" ,", ",")}"'

    @property
    def source(self) -> Source:
        return self.origin.source(self.figure.start, self.figure.end, self.quantity, self.name[1:-1], "", self.period)


Fact = CellFact | ProseFact


Ranges = Sequence[tuple[float, float]]


class Evidence:
    """Some passages. Nothing is read before it is asked for."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.issuers: list[Issuer] = []
        self.origins = [Origin(at, passage, self._known(issuer_of(passage))) for at, passage in enumerate(passages)]
        self._scales: dict[Grid, int | None] = {}
        self._prose: dict[tuple[int, int], ProseFact] = {}

    @cached_property
    def lines(self) -> list[Line]:
        return [line for tables in self._tables for lines in tables for line in lines if line.row.cells]

    @cached_property
    def marked_prose(self) -> list[ProseFact]:
        """The figures in prose that have a currency, a scale or a unit."""
        every = ((origin, at, figure) for origin in self.origins for at, figure in enumerate(origin.contents.prose))
        return [self._prose_fact(origin, at) for origin, at, figure in every if not is_bare(figure.quantity)]

    def cells_within(self, ranges: Ranges) -> Iterator[CellFact]:
        """The cells whose printed number, without its sign, lies in one of some ranges."""
        for origin in self.origins:
            for table, cell in map(origin.contents.cells.__getitem__, origin.contents.cell_sizes.within(ranges)):
                yield from (fact for fact in self._tables[origin.position][table][cell.row].cells if fact.cell is cell)

    def prose_within(self, ranges: Ranges) -> Iterator[ProseFact]:
        for origin in self.origins:
            yield from (self._prose_fact(origin, at) for at in origin.contents.prose_sizes.within(ranges))

    def lines_below(self, line: Line) -> list[Line]:
        return self._tables[line.origin.position][line.grid.position][line.position + 1 :]

    def implied_scale(self, grid: Grid) -> int | None:
        """The scale of a table without a caption: the only one that its passage states, or gives a cell in prose."""
        if grid not in self._scales:
            scales = grid.origin.contents.stated_scales or _echoed_scales(grid)
            self._scales[grid] = min(scales) if len(scales) == 1 else None
        return self._scales[grid]

    @cached_property
    def _tables(self) -> list[list[list[Line]]]:
        """The rows of each table of each passage."""
        return [[_lines(origin, at) for at in range(len(origin.contents.tables))] for origin in self.origins]

    def _prose_fact(self, origin: Origin, at: int) -> ProseFact:
        if (origin.position, at) not in self._prose:
            self._prose[origin.position, at] = ProseFact(origin, origin.contents.prose[at])
        return self._prose[origin.position, at]

    def _known(self, issuer: Issuer | None) -> Issuer | None:
        """One object an issuer, however the passages spell it."""
        if issuer and not any(map(issuer.is_same, self.issuers)):
            self.issuers.append(issuer)
        return issuer and next(filter(issuer.is_same, self.issuers))


def _lines(origin: Origin, position: int) -> list[Line]:
    table = origin.contents.tables[position].table
    terms = [_row_terms(row.label, row.parents) for row in table.rows]
    # A title that lists its rows, as "Products and Services margin" does, says nothing of the other rows.
    listed = (label for label, _, _ in terms if len(label) == 1 and weight(label) == 1)
    title = terms_of(f"{table.title} {table.stub}").difference(*listed)
    grid = Grid(
        origin, position, table, title, list(map(_heading_terms, table.headings)), change_periods(table.headings)
    )
    return [Line(grid, at, row, *terms[at]) for at, row in enumerate(table.rows)]


def _echoed_scales(grid: Grid) -> set[int]:
    """The scales of the figures in prose that have the very digits of a cell."""
    contents = grid.origin.contents
    sizes = {abs(float(cell.quantity.number)) for cell in grid.table.cells}
    echoes = contents.prose_sizes.within((size, size) for size in sizes if size >= 100 or size % 1)
    return {scale for at in islice(echoes, MOST_ECHOES) if (scale := contents.prose[at].quantity.scale)}


@lru_cache(maxsize=2048)
def _heading_terms(heading: str) -> frozenset[str]:
    return terms_of(without_periods(_FOOTNOTE.sub("", heading)))


@lru_cache(maxsize=8192)
def _row_terms(label: str, parents: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    words = _FOOTNOTE.sub("", label)
    undated = without_periods(words) if _DATED.search(words) else words
    needed = terms_of(_ASIDE.sub(" ", undated)) or terms_of(undated) or frozenset((TOTAL,))
    # A day without its year, as in "At 1 April", is no period but still tells rows apart.
    aside = terms_of(undated if undated == words or parse_period(words) else words) - needed
    extra = aside.union(*map(terms_of, parents))
    return needed, extra, needed | extra


@lru_cache(maxsize=64)
def _phrases(text: str, start: int, end: int) -> list[Phrase]:
    periods = periods_in(text, start, end)
    return list(read_phrases(text, start, end, list(figures_in(text, start, end, periods)), periods))


@lru_cache(maxsize=512)
def change_periods(headings: tuple[str, ...]) -> dict[int, Period]:
    """For each column of changes, the period in which the change came about, where the headings show it.

    That is the later of the two periods that the column names, or stands between, or that are the table's only ones.
    """
    dated = {at: period for at, text in enumerate(headings) if not is_change(text) and (period := parse_period(text))}
    found = {}
    for at in (at for at, text in enumerate(headings) if is_change(text)):
        named = [mention.period for mention in find_periods(headings[at])]
        around = [dated[near] for near in (at - 1, at + 1) if near in dated]
        for pair in (named, around, list(set(dated.values()))):
            if len(pair) == 2 and len({period.fiscal_year for period in pair} - {None}) == 2:
                found[at] = max(pair, key=order)
                break
    return found if len({period.months for period in dated.values()}) < 2 else {}
