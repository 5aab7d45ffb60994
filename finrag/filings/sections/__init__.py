"""Parts a filing's blocks into sections. Every block ends up in exactly one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from finrag.filings.model import Block, DocumentType, Metadata, Paragraph, Section, Topic
from finrag.filings.sections.earnings_calls import find_call_parts, split_at_guidance
from finrag.filings.sections.items import find_items
from finrag.filings.sections.notes import NOTES_HEADING, find_notes
from finrag.filings.sections.outline import Start
from finrag.filings.sections.report_headings import (
    BACK_MATTER_HEADINGS,
    RELEASE_HEADINGS,
    REPORT_HEADINGS,
    find_headings,
)
from finrag.filings.sections.statements import StatementBlocks, find_statements

_STATEMENTS_ITEM = {"10-K": ("II", "8"), "10-Q": ("I", "1")}
"""Statements belong to this Part and Item even where it only points to pages after the signatures."""


def read_sections(blocks: Sequence[Block], metadata: Metadata) -> tuple[Section, ...]:
    if metadata.document_type is DocumentType.EARNINGS_CALL:
        blocks = split_at_guidance(blocks)
        starts = list(find_call_parts(blocks))
    else:
        starts = _outline(blocks, metadata)
    by_index = {start.index: start for start in starts if start.index < len(blocks)}
    bounds = pairwise([*sorted(by_index), len(blocks)])
    return tuple(_section(by_index[index], blocks[index:stop]) for index, stop in bounds)


def _section(start: Start, blocks: Sequence[Block]) -> Section:
    return Section(start.title, start.topic, tuple(blocks), start.part, start.item, start.statement)


def _outline(blocks: Sequence[Block], metadata: Metadata) -> list[Start]:
    """All starts. Of two at the same block, the later in the list wins."""
    items = find_items(blocks, metadata.form)
    is_release = metadata.document_type is DocumentType.EARNINGS_RELEASE
    outer = [Start(0, "Cover", Topic.COVER)]
    outer += _release_headings(blocks, items) if is_release else _report_headings(blocks, items)
    outer += items
    statements = find_statements(blocks, metadata.issuer or "", _discussion(items))
    if not statements:
        return outer
    inner = [start for found in statements for start in _statement_starts(found)]
    inner.sort(key=lambda start: start.statement is not None)
    notes = _notes_range(blocks, statements, items)
    taken = [range(found.start, found.stop) for found in statements]
    if not is_release and (note_starts := _note_starts(blocks, notes)):
        inner = [*note_starts[:1], *inner, *note_starts]
        taken.append(range(note_starts[0].index, notes.stop))
    part, item = _STATEMENTS_ITEM.get(metadata.form or "", (None, None))
    inner = [replace(start, part=part, item=item) for start in inner]
    outer = [start for start in outer if start.item or not any(start.index in span for span in taken)]
    titled = [start for start in inner if start.statement or start.topic is Topic.NOTES]
    return [*inner, *outer, *titled]


def _report_headings(blocks: Sequence[Block], items: Sequence[Start]) -> Iterator[Start]:
    """Headings count where no Item governs: before the first, and from the list of exhibits on."""
    if not items:
        yield from find_headings(blocks, range(len(blocks)), REPORT_HEADINGS)
        return
    yield from find_headings(blocks, range(items[0].index), REPORT_HEADINGS)
    yield from find_headings(blocks, range(items[-1].index, len(blocks)), REPORT_HEADINGS)
    for item, after in pairwise(items):
        if item.topic in (Topic.STATEMENTS, Topic.EXHIBITS):
            for start in find_headings(blocks, range(item.index, after.index), BACK_MATTER_HEADINGS):
                yield replace(start, part=item.part, item=item.item) if start.topic is Topic.AUDIT else start


def _release_headings(blocks: Sequence[Block], items: Sequence[Start]) -> Iterator[Start]:
    after_items = range(items[-1].index if items else 0, len(blocks))
    exhibits = (index for index in after_items if _text(blocks[index]).lower().startswith("exhibit 99"))
    first = next((index for index in exhibits if len(_text(blocks[index])) < 14), after_items.start) if items else 0
    yield Start(first, "Results", Topic.REMARKS)
    headline = 4
    yield from find_headings(blocks, range(first + headline, len(blocks)), RELEASE_HEADINGS)


def _discussion(items: Sequence[Start]) -> range:
    spans = (range(item.index, after.index) for item, after in pairwise(items) if item.topic is Topic.MDA)
    return next(spans, range(0))


def _statement_starts(found: StatementBlocks) -> Iterator[Start]:
    yield Start(found.start, found.title.text, Topic.STATEMENTS, statement=found.title.statement)
    yield Start(found.stop, "Other financial information", Topic.OTHER)


def _notes_range(blocks: Sequence[Block], statements: Sequence[StatementBlocks], items: Sequence[Start]) -> range:
    first = statements[-1].stop
    stop = next((item.index for item in items if item.index >= first), len(blocks))
    opened = next((index for index in range(first, stop) if NOTES_HEADING.fullmatch(_text(blocks[index]))), first)
    back_matter = next(find_headings(blocks, range(opened, stop), BACK_MATTER_HEADINGS), None)
    return range(opened, back_matter.index if back_matter else stop)


def _note_starts(blocks: Sequence[Block], within: range) -> list[Start]:
    notes = find_notes(blocks, within)
    if within and NOTES_HEADING.fullmatch(_text(blocks[within.start])):
        return [Start(within.start, "Notes to the financial statements", Topic.NOTES), *notes]
    return notes


def _text(block: Block) -> str:
    return block.text if isinstance(block, Paragraph) and len(block.text) < 200 else ""
