"""A document's grids, each read with what stands above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag.filings.layout import Grid
from finrag.filings.model import Block, Metadata, PageTable, Paragraph
from finrag.filings.tables.boxes import is_reference, join_parts
from finrag.filings.tables.columns import NOTE, Column, find_columns, tidy_columns
from finrag.filings.tables.context import Lead, heading_texts, read_lead, setting_of, standing_units
from finrag.filings.tables.headings import name_columns
from finrag.filings.tables.labels import BodyRow, read_rows
from finrag.filings.tables.panels import Panel, find_panels
from finrag.filings.tables.tagged import with_tags
from finrag_evals.finance.dating import Setting
from finrag_evals.finance.periods import without_periods
from finrag_evals.finance.tables import RawRow, Table, build_table
from finrag_evals.finance.units import Units, read_units

_MOST_LINES_BETWEEN_PARTS = 4
_LONGEST_LINE_BETWEEN_PARTS = 120
_FEWEST_CONTENTS_ROWS = 4


@dataclass(frozen=True, slots=True)
class _Draft:
    """A panel with its columns lined up, before it is given meaning."""

    page_index: int
    lead: Lead
    stub: str
    headings: tuple[str, ...]
    rows: tuple[BodyRow, ...]


def read_grids(blocks: Sequence[Paragraph | Grid], metadata: Metadata) -> list[Block]:
    """Replace each grid with its tables, or with paragraphs if it holds no figures."""
    grids = (block for block in blocks if isinstance(block, Grid))
    setting = setting_of(metadata, (text for grid in grids for text in heading_texts(grid)))
    read: list[Block] = []
    above: list[Paragraph] = []
    last: _Draft | None = None
    standing = Units()
    for block in blocks:
        if isinstance(block, Paragraph) or not (panels := find_panels(block)):
            paragraphs = [block] if isinstance(block, Paragraph) else list(_as_paragraphs(block))
            above += paragraphs
            read += paragraphs
            continue
        standing = standing_units(above) or standing
        for panel in panels:
            draft = _draft(panel, block, above)
            last = _continued(draft, last, above) if last else draft
            read.append(PageTable(block.page_index, _build(last, standing, setting, metadata.currency)))
            above = []
    return read


def _as_paragraphs(grid: Grid) -> Iterator[Paragraph]:
    for row in grid.rows:
        if text := " ".join(box.text for box in join_parts(row.boxes)):
            yield Paragraph(grid.page_index, text)


def _draft(panel: Panel, grid: Grid, above: Sequence[Paragraph]) -> _Draft:
    columns = find_columns(panel.body)
    captions = name_columns(panel.header, columns, grid.exact_spans)
    columns = tidy_columns(columns)
    top = next((at for at, row in enumerate(panel.header) if row.boxes), 0)
    lead = read_lead(above, [*(row.text for row in panel.header[:top]), *captions])
    stub = " ".join(row.text for row in panel.header[top:] if row.label)
    rows = read_rows(panel.body, columns, grid.exact_spans)
    headings = ("Page",) if _is_contents(columns) else tuple(column.heading for column in columns)
    return _Draft(grid.page_index, lead, stub, headings, tuple(rows))


def _is_contents(columns: Sequence[Column]) -> bool:
    """One column of page numbers that never fall."""
    if len(columns) != 1 or columns[0].heading not in ("", "Page No.", "PAGE", "Page Number"):
        return False
    texts = [box.text for _, box in sorted(columns[0].boxes.items())]
    pages = [int(text) for text in texts if text.isdecimal() and is_reference(text)]
    return len(pages) >= max(_FEWEST_CONTENTS_ROWS, len(texts) / 2) and pages == sorted(pages)


def _continued(draft: _Draft, last: _Draft, between: Sequence[Paragraph]) -> _Draft:
    """Carry title, caption and headings on to the next part of the same table, as over a page break."""
    if len(between) > _MOST_LINES_BETWEEN_PARTS or draft.page_index > last.page_index + 1:
        return draft
    if any(len(line.text) > _LONGEST_LINE_BETWEEN_PARTS for line in between):
        return draft
    named = [heading for heading in last.headings if heading != NOTE]
    own = [heading for heading in draft.headings if heading != NOTE]
    if not any(own) and len(own) == len(named) and not any(line.text.endswith("follows:") for line in between):
        headings = (*(heading for heading in draft.headings if heading == NOTE), *named)
        return replace(draft, lead=last.lead, stub=last.stub, headings=headings)
    alike = list(map(without_periods, own)) == list(map(without_periods, named))
    if between and not (alike and (own == named or not draft.lead.title)):
        return draft
    inherited = str(read_units(f"{last.stub}\n{last.lead.caption}"))
    caption = last.lead.caption if own == named and not draft.lead.title else inherited
    return replace(draft, lead=Lead(draft.lead.title or last.lead.title, f"{draft.lead.caption}\n{caption}"))


def _build(draft: _Draft, standing: Units, setting: Setting, currency: str | None) -> Table:
    rows = [RawRow(row.label, _values(row), row.indent) for row in draft.rows]
    lead = draft.lead
    table = build_table(
        lead.title,
        lead.caption,
        draft.headings,
        rows,
        stub=draft.stub,
        setting=setting,
        currency=currency,
        usual=standing,
    )
    return with_tags(table, [row.boxes for row in draft.rows if row.has_values], setting)


def _values(row: BodyRow) -> tuple[str, ...]:
    return tuple(box.text if box and row.has_values else "" for box in row.boxes)
