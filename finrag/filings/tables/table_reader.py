"""A document's grids, each read with what stands above it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.filings.layout import Grid
from finrag.filings.model import Block, Metadata, PageTable, Paragraph
from finrag.filings.tables.joining import join_grids
from finrag.filings.tables.page_drafts import TableDraft, continued, draft_of
from finrag.filings.tables.period_in_prose import period_in_prose
from finrag.filings.tables.scales import known_scales, lacks_scale, matched_units, units_below
from finrag.filings.tables.surroundings import heading_texts, setting_of, standing_units
from finrag.filings.tables.tagged import with_tags
from finrag_core.finance.fiscal import Setting
from finrag_core.finance.units import Units
from finrag_core.tables.layout.aligned_table import raw_rows
from finrag_core.tables.layout.boxes import join_parts
from finrag_core.tables.layout.panels import find_panels
from finrag_core.tables.table import Table, build_table


def read_grids(blocks: Sequence[Paragraph | Grid], metadata: Metadata) -> list[Block]:
    """Replace each grid with its tables, or with paragraphs if it holds no figures."""
    grids = (block for block in blocks if isinstance(block, Grid))
    setting = setting_of(metadata, (text for grid in grids for text in heading_texts(grid)))
    read: list[Block] = []
    above: list[Paragraph] = []
    last: TableDraft | None = None
    standing = Units()
    unscaled: list[tuple[int, TableDraft, Units]] = []
    for block in join_grids(blocks):
        if isinstance(block, Paragraph) or not (panels := find_panels(block)):
            paragraphs = [block] if isinstance(block, Paragraph) else list(_as_paragraphs(block))
            above += paragraphs
            read += paragraphs
            continue
        standing = standing_units(above) or standing
        for panel in panels:
            draft = draft_of(panel, block, above)
            last = continued(draft, last, above) if last else draft
            table = _build(last, Units(), setting, metadata.currency)
            if not any(cell.period for cell in table.cells) and (period := period_in_prose(last.lead.title, read)):
                last = replace(last, lead=replace(last.lead, caption=f"{period.heading()}\n{last.lead.caption}"))
                table = _build(last, Units(), setting, metadata.currency)
            if lacks_scale(table):
                unscaled.append((len(read), last, standing))
            read.append(PageTable(block.page_index, table))
            above = []
    tables = {at: block.table for at, block in enumerate(read) if isinstance(block, PageTable)}
    known = known_scales(tables.values()) if unscaled else {}
    for at, draft, standing in unscaled:
        if (usual := units_below(read[at + 1 : at + 3]).over(matched_units(tables[at], known)).over(standing)).scale:
            read[at] = PageTable(draft.page_index, _build(draft, usual, setting, metadata.currency))
    return read


def _as_paragraphs(grid: Grid) -> Iterator[Paragraph]:
    for row in grid.rows:
        if text := " ".join(box.text for box in join_parts(row.boxes)):
            yield Paragraph(grid.page_index, text)


def _build(draft: TableDraft, usual: Units, setting: Setting, currency: str | None) -> Table:
    lead = draft.lead
    table = build_table(
        lead.title,
        lead.caption,
        draft.headings,
        raw_rows(draft.rows),
        stub=draft.stub,
        setting=setting,
        currency=currency,
        usual=usual,
    )
    return with_tags(table, [row.boxes for row in draft.rows if row.has_values], setting)
