"""A figure of a passage, with all that the passage says of it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from finrag_core import lexicon
from finrag_core.companies import Company
from finrag_core.finance.allowances import AllowancePart, stage_of
from finrag_core.finance.basis import Basis, basis_of, stated_basis
from finrag_core.finance.periods import Period, find_periods, parse_period, without_periods
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import order
from finrag_core.mentions.phrases import Phrase
from finrag_core.mentions.subjects import TOTAL, Subject, subject_of
from finrag_core.tables.column_periods import is_change
from finrag_core.tables.table import Cell, Row, Table
from finrag_core.text.words import terms_of, weight

if TYPE_CHECKING:
    from finrag_core.facts.passage_facts import PassageFacts

MOST_ECHOES = 100

_DATED = lexicon.pattern("period_hint")
_ASIDE = lexicon.pattern("aside_in_a_label")
_FOOTNOTE = lexicon.pattern("footnote_mark")


@dataclass(eq=False, slots=True)
class Fact:
    """A figure from a table, a record or a sentence. What is unknown or ambiguous is None.

    `start` and `end` are its offsets in the passage as that was given. `direction` is 1 if it is the size of a rise,
    -1 if of a fall, and 0 if it is a level.
    """

    origin: "PassageFacts"
    start: int
    end: int
    quantity: Quantity
    company: Company | None
    period: Period | None
    basis: Basis
    direction: int

    @property
    def subject(self) -> Subject:
        """What the passage calls it."""
        raise NotImplementedError

    @property
    def stage(self) -> AllowancePart | None:
        """Whether it is requested, allowed, used or left, if its words say."""
        raise NotImplementedError

    @property
    def is_change(self) -> bool:
        return bool(self.direction)


@dataclass(eq=False, slots=True)
class ProseFact(Fact):
    """A figure in running text. Its phrase's offsets are within `sentence`, the passage's `position`th."""

    sentence: str
    position: int
    phrase: Phrase

    @property
    def subject(self) -> Subject:
        return self.phrase.mention.subject

    @property
    def stage(self) -> AllowancePart | None:
        return self.phrase.stage


@dataclass(eq=False, slots=True)
class TableFact(Fact):
    """A figure in a table. Records are read as tables, with a row for each item and a column for each period."""

    row: "FactRow"
    cell: Cell

    @property
    def subject(self) -> Subject:
        return subject_of(" ".join((*self.cell.parents, self.cell.label, without_periods(self.cell.heading))))

    @property
    def stage(self) -> AllowancePart | None:
        return stage_of(self.cell.heading) or stage_of(self.cell.label.rpartition(" > ")[2].partition(" (")[0])

    @property
    def is_change(self) -> bool:
        return bool(self.direction or self.cell.change)

    @property
    def column_terms(self) -> frozenset[str]:
        return self.row.table.columns[self.cell.column]

    @property
    def siblings(self) -> list["TableFact"]:
        """The facts of its row that measure the same thing, itself among them."""
        kind = self.cell.change, self.quantity.unit
        return [other for other in self.row.facts if (other.cell.change, other.quantity.unit) == kind]


@dataclass(eq=False)
class FactRow:
    """A row of a table. `label` holds the terms that name it, `extra` those of asides and parents, `terms` both."""

    table: "FactTable"
    position: int
    printed: Row
    label: frozenset[str]
    extra: frozenset[str]
    terms: frozenset[str]

    @property
    def company(self) -> Company | None:
        return self.table.company

    @cached_property
    def facts(self) -> list[TableFact]:
        return [self._fact(cell) for cell in self.printed.cells]

    def _fact(self, cell: Cell) -> TableFact:
        table, origin = self.table, self.table.origin
        start, end = origin.contents.span_of(table.position, cell)
        period = origin.contents.numbered(cell.period or table.changes.get(cell.column))
        basis = basis_of(
            f"{cell.full_label} {cell.heading}".strip(), table.bases[cell.column] or _stated_by_label(cell.full_label)
        )
        direction = int(cell.quantity.number.compare(0)) if cell.change else 0
        return TableFact(origin, start, end, cell.quantity, table.company, period, basis, direction, self, cell)


class FactTable:
    """A table of a passage. `title` holds the terms above it, and `columns` those of each heading."""

    def __init__(self, origin: "PassageFacts", position: int, printed: Table, company: Company | None) -> None:
        self.origin, self.position, self.printed, self.company = origin, position, printed, company
        self.rows = [FactRow(self, at, row, *_row_terms(row.label, row.parents)) for at, row in enumerate(printed.rows)]
        # A title that lists its rows, as "Products and Services margin" does, says nothing of the other rows.
        listed = (row.label for row in self.rows if len(row.label) == 1 and weight(row.label) == 1)
        self.title = terms_of(f"{printed.title} {printed.stub}").difference(*listed)
        self.columns = list(map(_heading_terms, printed.headings))

    @cached_property
    def changes(self) -> dict[int, Period]:
        return _change_periods(self.printed.headings)

    @cached_property
    def bases(self) -> list[Basis | None]:
        """What each column's heading says of its basis."""
        return list(map(_stated_by_label, self.printed.headings))

    @cached_property
    def basis(self) -> Basis | None:
        """What a short title says, as "Fiscal 2026 outlook" does."""
        return _stated_by_label(self.printed.title) if len(self.printed.title) < 80 else None

    @cached_property
    def implied_scale(self) -> int | None:
        """For a table with no caption: the passage's only scale, or the one with which its prose repeats a cell."""
        contents = self.origin.contents
        if not (scales := contents.stated_scales):
            sizes = {abs(float(cell.quantity.number)) for cell in self.printed.cells}
            echoes = contents.number_sizes.within((size, size) for size in sizes if size >= 100 or size % 1)
            scales = {scale for at in islice(echoes, MOST_ECHOES) if (scale := contents.numbers[at].quantity.scale)}
        return min(scales) if len(scales) == 1 else None


_stated_by_label = lru_cache(maxsize=4096)(stated_basis)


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


@lru_cache(maxsize=512)
def _change_periods(headings: tuple[str, ...]) -> dict[int, Period]:
    """For each column of changes, the period in which the change came about, where the headings show it.

    That is the later of the two periods that the column names, or stands between, or that are the table's only ones.
    """
    dated = {at: period for at, text in enumerate(headings) if not is_change(text) and (period := parse_period(text))}
    every = list(set(dated.values()))
    found = {}
    for at in (at for at, text in enumerate(headings) if is_change(text)):
        named = [mention.period for mention in find_periods(headings[at])]
        around = [dated[near] for near in (at - 1, at + 1) if near in dated]
        for pair in (named, around, every):
            if len(pair) == 2 and len({period.fiscal_year for period in pair} - {None}) == 2:
                found[at] = max(pair, key=order)
                break
    return found if len({period.months for period in every}) < 2 else {}
