"""The figures that passages hold, in tables and in prose, indexed by their digits."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from finrag_evals.episode import Passage
from finrag_evals.figures.contents import Contents, contents_of
from finrag_evals.figures.findings import Source
from finrag_evals.figures.issuers import Issuer, issuer_of
from finrag_evals.figures.numbers import figures_in, is_bare
from finrag_evals.figures.phrases import LONGEST_PHRASE, SENTENCE_END, Phrase, periods_in, read_phrases
from finrag_evals.figures.terms import TOTAL, terms_of, weight
from finrag_evals.figures.timing import change_periods
from finrag_evals.finance.periods import Period, parse_period, without_periods
from finrag_evals.finance.quantities import Figure, Quantity
from finrag_evals.finance.tables import Cell, Row, Table

_SENTENCE_END = re.compile(rf"\n\s*\n|\n(?=[•●▪|])|{SENTENCE_END}")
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
    lines: list["Line"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Line:
    """A row of a table. `label` holds the terms that name it, and `extra` those of its asides and parents."""

    grid: Grid
    row: Row
    label: frozenset[str]
    extra: frozenset[str]
    cells: list["CellFact"] = field(default_factory=list)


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
        text, figure = self.origin.passage.text, self.figure
        first, last = max(figure.start - 2 * LONGEST_PHRASE, 0), figure.end + LONGEST_PHRASE
        start = max((found.end() for found in _SENTENCE_END.finditer(text, first, figure.start + 1)), default=first)
        end = _SENTENCE_END.search(text, figure.end, last)
        return min(start, figure.start), end.start() if end else min(last, len(text))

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


class _Index:
    def __init__(self, facts: Sequence[Fact]) -> None:
        sizes = [abs(float(fact.quantity.number)) for fact in facts]
        order = sorted(range(len(facts)), key=sizes.__getitem__)
        self._facts, self._sizes = [facts[at] for at in order], [sizes[at] for at in order]

    def between(self, low: float, high: float) -> list[Fact]:
        return self._facts[bisect_left(self._sizes, low * (1 - 1e-12)) : bisect_right(self._sizes, high * (1 + 1e-12))]


class Evidence:
    """Some passages. Nothing is read before it is asked for."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.issuers: list[Issuer] = []
        self._scales: dict[Grid, int | None] = {}
        self.origins = [Origin(at, passage, self._known(issuer_of(passage))) for at, passage in enumerate(passages)]

    @cached_property
    def lines(self) -> list[Line]:
        grids = (_grid(origin, at) for origin in self.origins for at in range(len(origin.contents.tables)))
        return [line for grid in grids for line in grid.lines]

    @cached_property
    def cells(self) -> _Index:
        return _Index([cell for line in self.lines for cell in line.cells])

    @cached_property
    def prose(self) -> _Index:
        return _Index(self._prose)

    @cached_property
    def marked_prose(self) -> list[ProseFact]:
        """The figures in prose that have a currency, a scale or a unit."""
        return [fact for fact in self._prose if not is_bare(fact.quantity)]

    def implied_scale(self, grid: Grid) -> int | None:
        """The scale of a table without a caption: the only one that its passage states, or gives a cell in prose."""
        if grid not in self._scales:
            scales = grid.origin.contents.stated_scales or {fact.quantity.scale for fact in self._echoes(grid)} - {None}
            self._scales[grid] = next(iter(scales)) if len(scales) == 1 else None
        return self._scales[grid]

    def _echoes(self, grid: Grid) -> Iterator[Fact]:
        """The figures in prose that have the very digits of a cell."""
        for cell in (cell for line in grid.lines for cell in line.cells):
            if (size := abs(float(cell.quantity.number))) >= 100 or size % 1:
                yield from (fact for fact in self.prose.between(size, size)[:9] if fact.origin is grid.origin)

    @cached_property
    def _prose(self) -> list[ProseFact]:
        return [ProseFact(origin, figure) for origin in self.origins for figure in origin.contents.prose]

    def _known(self, issuer: Issuer | None) -> Issuer | None:
        """One object an issuer, however the passages spell it."""
        if issuer and not any(map(issuer.is_same, self.issuers)):
            self.issuers.append(issuer)
        return issuer and next(filter(issuer.is_same, self.issuers))


def _grid(origin: Origin, position: int) -> Grid:
    table = origin.contents.tables[position].table
    columns = [terms_of(without_periods(heading)) for heading in table.headings]
    grid = Grid(origin, position, table, terms_of(f"{table.title} {table.stub}"), columns)
    changes = change_periods(table.headings)
    for row in table.rows:
        if row.cells:
            label, aside = _label_terms(row.label)
            line = Line(grid, row, label, aside.union(*map(terms_of, row.parents)))
            line.cells = [
                CellFact(line, cell, cell.quantity, cell.period or changes.get(cell.column)) for cell in row.cells
            ]
            grid.lines.append(line)
    # A title that lists its rows, as "Products and Services margin" does, says nothing of the other rows.
    grid.title -= {term for line in grid.lines if len(line.label) == 1 for term in line.label if weight([term]) == 1}
    return grid


@lru_cache(maxsize=8192)
def _label_terms(label: str) -> tuple[frozenset[str], frozenset[str]]:
    if not label:
        return frozenset((TOTAL,)), frozenset()
    words = _FOOTNOTE.sub("", label)
    undated = without_periods(words) if _DATED.search(words) else words
    needed = terms_of(_ASIDE.sub(" ", undated)) or terms_of(undated) or frozenset((TOTAL,))
    # A day without its year, as in "At 1 April", is no period but still tells rows apart.
    return needed, terms_of(undated if undated == words or parse_period(words) else words) - needed


@lru_cache(maxsize=64)
def _phrases(text: str, start: int, end: int) -> list[Phrase]:
    periods = periods_in(text, start, end)
    return list(read_phrases(text, start, end, list(figures_in(text, start, end, periods)), periods))
