"""Tables whose every figure knows its row, period, scale and currency."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_evals.finance.periods import Period, parse_period
from finrag_evals.finance.quantities import SCALES, Quantity, Unit, parse_cell

PARENT_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class RawRow:
    """A row as printed: its label, and one text a column (empty where the column is blank)."""

    label: str
    values: tuple[str, ...]
    indent: float = 0


@dataclass(frozen=True, slots=True)
class Cell:
    """One figure of a table. `row` and `column` index the table's rows and headings."""

    label: str
    parents: tuple[str, ...]
    heading: str
    period: Period | None
    quantity: Quantity
    text: str
    row: int
    column: int

    @property
    def full_label(self) -> str:
        return PARENT_SEPARATOR.join((*self.parents, self.label))


@dataclass(frozen=True, slots=True)
class Row:
    """A row under its parent headings: all of its texts, and the cells of those that are figures."""

    label: str
    parents: tuple[str, ...]
    values: tuple[str, ...]
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A table with one flattened heading a column. `caption` states scale and currency."""

    title: str
    caption: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row.cells)


def build_table(title: str, caption: str, headings: Sequence[str], rows: Sequence[RawRow]) -> Table:
    """Give meaning to printed rows. Every reader of tables, from files or from passages, ends here."""
    word = re.search(r"thousands|millions|billions", caption.lower())
    scale = SCALES[word[0]] if word else None
    periods = [parse_period(heading) for heading in headings]
    built: list[Row] = []
    group: tuple[str, ...] = ()
    for raw in rows:
        if not any(raw.values):
            group = (raw.label.rstrip(":"),)
            continue
        *path, label = raw.label.split(PARENT_SEPARATOR)
        parents = tuple(path) or group
        per_share = "per share" in " ".join((*parents, label)).lower()
        cells = []
        for column, (heading, text) in enumerate(zip(headings, raw.values, strict=False)):
            if quantity := parse_cell(text):
                if quantity.unit is Unit.AMOUNT and quantity.scale is None:
                    quantity = replace(quantity, scale=0 if per_share else scale)
                cells.append(Cell(label, parents, heading, periods[column], quantity, text, len(built), column))
        built.append(Row(label, parents, raw.values, tuple(cells)))
        if label.lower().startswith("total"):
            group = ()
    return Table(title, caption, tuple(headings), tuple(built))
