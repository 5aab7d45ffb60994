"""A panel with its columns lined up and named, and what it takes over from the table before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from finrag.filings.layout import Box, Grid
from finrag.filings.model import Paragraph
from finrag.filings.tables.surroundings import Lead, read_lead
from finrag_core.finance.periods import parse_period, without_periods
from finrag_core.finance.units import is_caption, read_units
from finrag_core.tables.layout.aligned_table import lay_out
from finrag_core.tables.layout.boxes import is_year
from finrag_core.tables.layout.columns import NOTE, find_columns
from finrag_core.tables.layout.panels import PrintedRow, TablePanel, names_period
from finrag_core.tables.layout.row_labels import BodyRow
from finrag_core.tables.measures import meaning_of

_MOST_LINES_BETWEEN_PARTS = 4
_LONGEST_LINE_BETWEEN_PARTS = 120


@dataclass(frozen=True, slots=True)
class TableDraft:
    """A panel with its columns lined up, before it is given meaning."""

    page_index: int
    lead: Lead
    stub: str
    headings: tuple[str, ...]
    rows: tuple[BodyRow, ...]
    edges: tuple[float, ...]
    """Where each column of figures ends."""

    @property
    def named(self) -> list[str]:
        return [heading for heading in self.headings if heading != NOTE]


def draft_of(panel: TablePanel, grid: Grid, above: Sequence[Paragraph]) -> TableDraft:
    laid = lay_out(TablePanel(panel.header or _header_in_text(above, panel), panel.body), grid.fit, grid.fit)
    return TableDraft(grid.page_index, read_lead(above, laid.notes), laid.stub, laid.headings, laid.rows, laid.edges)


def _header_in_text(above: Sequence[Paragraph], panel: TablePanel) -> list[PrintedRow]:
    """A line that ends in the years of the columns, and was taken for a paragraph."""
    endings = (list(takewhile(is_year, reversed(paragraph.text.split())))[::-1] for paragraph in above[-2:])
    years = max(endings, key=len, default=[])
    if len(years) < 2 or len(years) > len(columns := find_columns(panel.body)):
        return []
    boxes = [Box(year, column.left, column.right) for year, column in zip(years, columns[-len(years) :], strict=True)]
    return [PrintedRow(None, boxes, 0)]


def continued(draft: TableDraft, last: TableDraft, between: Sequence[Paragraph]) -> TableDraft:
    """Carry title, caption and headings on to the next part of the same table, as over a page break."""
    if len(between) > _MOST_LINES_BETWEEN_PARTS or draft.page_index > last.page_index + 1:
        return draft
    if draft.lead.names_statement and not _same_title(draft.lead.title, last.lead.title):
        shares_headings = not any(draft.named) and len(draft.named) == len(last.named) and _aligned(draft, last)
        return _under_headings_of(draft, last) if shares_headings else draft
    adjoins = all(len(line.text) <= _LONGEST_LINE_BETWEEN_PARTS for line in between)
    if len(draft.named) == len(last.named) and all(map(_says_no_more_than_units, draft.named)):
        straight_on = adjoins and not any(line.heading or line.text.endswith(":") for line in between)
        if straight_on or _same_title(draft.lead.title, last.lead.title) or _aligned(draft, last):
            return _under_headings_of(draft, last)
    alike = list(map(without_periods, draft.named)) == list(map(without_periods, last.named))
    if between and not (alike and adjoins and (draft.named == last.named or not draft.lead.title)):
        return draft
    same = draft.named == last.named and not names_period(draft.lead.caption)
    caption = last.lead.caption if same else str(read_units(f"{last.stub}\n{last.lead.caption}"))
    return replace(draft, lead=Lead(draft.lead.title or last.lead.title, f"{draft.lead.caption}\n{caption}"))


def _same_title(title: str, before: str) -> bool:
    """Equal but for an ending such as "(continued)"."""
    return bool(before) and title.casefold().startswith(before.casefold())


def _says_no_more_than_units(heading: str) -> bool:
    minor_unit = len(heading) < 20 and bool(meaning_of(heading).minor_unit)
    return not heading or ((is_caption(heading) or minor_unit) and not parse_period(heading))


def _aligned(draft: TableDraft, last: TableDraft) -> bool:
    """Whether several columns stand just where those above them on the page do."""
    if len(draft.edges) < 2 or draft.page_index != last.page_index:
        return False
    slack = (draft.edges[-1] - draft.edges[0]) / (len(draft.edges) - 1) / 4
    return all(abs(one - other) <= slack for one, other in zip(draft.edges, last.edges, strict=True))


def _under_headings_of(draft: TableDraft, last: TableDraft) -> TableDraft:
    """Columns that are headed only by a unit, such as "Cents", keep it and take just the period."""
    earlier = iter(last.named)
    headings = []
    for own in draft.headings:
        if own == NOTE or not own:
            headings.append(own or next(earlier))
        else:
            period = parse_period(next(earlier))
            headings.append(f"{period.heading()} {own}" if period else own)
    lead = Lead(draft.lead.title or last.lead.title, f"{draft.lead.caption}\n{last.lead.caption}")
    return replace(draft, lead=lead, stub=draft.stub or last.stub, headings=tuple(headings))
