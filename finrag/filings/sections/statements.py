"""The primary statements. Their titles recur in summaries and notes, so the fullest set in one place wins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag.filings.model import Block, PageTable, Paragraph
from finrag.filings.sections.outline import plain
from finrag.filings.sections.statement_kinds import could_be, is_long, reports_earnings, statement_by_rows
from finrag.filings.sections.titles import Title, find_titles, is_separate
from finrag_core.finance.vocabulary import Statement
from finrag_core.tables.table import Table

MAIN = {
    Statement.INCOME: "income statement",
    Statement.BALANCE_SHEET: "balance sheet",
    Statement.CASH_FLOW: "cash flow statement",
}

_OTHER_MATTER = re.compile(
    r"^(?:notes? to|note \d|\(?\d{1,2}[.)] |item \d)|non-gaap|segment|selected|statistic|highlights"
    r"|reconciliation of (?!cash|net (?:income|earnings|loss) to (?:net )?cash)"
    r"|^supplemental (?!.*(?:cash|disclosure)|information)"
)
_CITES_NOTES = re.compile(r"(?i)accompanying notes|notes\b.{0,80}(?:integral|form) part|^see notes to")
_MAX_LEAD = 7
"""Paragraphs between a title and its table: company, period, scale and stray headings."""
_MAX_COMPANY_LINES = 3
_MAX_ASIDE = 250
_MAX_PAGE_GAP = 3
_MIN_ROWS = 3


@dataclass(frozen=True, slots=True)
class StatementBlocks:
    """A statement in the blocks from `start` up to `stop`."""

    title: Title
    start: int
    stop: int
    tables: tuple[Table, ...]
    pages: range


Group = dict[Statement, StatementBlocks]


def find_statements(blocks: Sequence[Block], issuer: str, discussion: range) -> list[StatementBlocks]:
    """Each primary statement once, in order. `discussion` is where the MD&A is, whose tables only summarise."""
    titles = find_titles(blocks, issuer)
    titled = list(_titled(blocks, titles))
    candidates = [found for found in (*titled, *_untitled(blocks, titled, titles)) if _is_plausible(found, blocks)]
    candidates.sort(key=lambda found: found.start)
    groups = [group for near in _near_each_other(candidates) if _is_credible(group := _one_of_each(near), discussion)]
    groups.sort(key=lambda group: _rank(group, blocks, discussion), reverse=True)
    chosen = groups[0] if groups else {}
    for group in groups[1:]:
        chosen = {kind: found for kind, found in group.items() if _may_stand_alone(found, chosen, discussion)} | chosen
    return sorted(chosen.values(), key=lambda found: found.start)


def _titled(blocks: Sequence[Block], titles: dict[int, Title]) -> Iterator[StatementBlocks]:
    done = 0
    for index, title in titles.items():
        if index >= done and (found := _extent(blocks, index, title, titles)):
            yield replace(found, start=_with_company_line(blocks, index, done))
            done = found.stop


def _untitled(
    blocks: Sequence[Block], titled: Sequence[StatementBlocks], titles: dict[int, Title]
) -> Iterator[StatementBlocks]:
    """A title may be a picture, or be lost among the running heads."""
    taken = {index for found in titled for index in range(found.start, found.stop)}
    for index, block in enumerate(blocks):
        if isinstance(block, PageTable) and index not in taken and (kind := statement_by_rows(block.table)):
            title = Title(kind, MAIN[kind].capitalize(), consolidated=False, printed=False)
            pages = range(block.page_index, block.page_index + 1)
            yield StatementBlocks(title, index, _with_footnotes(blocks, index, titles), (block.table,), pages)


def _extent(blocks: Sequence[Block], index: int, title: Title, titles: dict[int, Title]) -> StatementBlocks | None:
    """Follow a statement over its tables, which headings and page breaks may part."""
    tables: list[Table] = []
    last = index
    for at in range(index, len(blocks)):
        block, other = blocks[at], titles.get(at, title)
        if other.statement is not title.statement or at - last > _MAX_LEAD + bool(tables) * 3:
            break
        if block.page_index > blocks[last].page_index + 1 or (tables and other.consolidated < title.consolidated):
            break
        if isinstance(block, PageTable):
            if tables and not _continues(tables[-1], block.table, title):
                break
            tables.append(block.table)
            last = at
        elif at > index and _interrupts(block, bool(tables)):
            break
    pages = range(blocks[index].page_index, blocks[last].page_index + 1)
    return (
        StatementBlocks(title, index, _with_footnotes(blocks, last, titles), tuple(tables), pages) if tables else None
    )


def _interrupts(paragraph: Paragraph, after_table: bool) -> bool:
    if len(paragraph.text) > _MAX_ASIDE:
        return not paragraph.text.startswith("(")
    if is_separate(paragraph.text) and (paragraph.heading or not after_table):
        return True
    if not after_table:
        return False
    return bool(_OTHER_MATTER.search(plain(paragraph.text))) and not paragraph.text.startswith(("(", "See", "The"))


def _continues(before: Table, table: Table, title: Title) -> bool:
    if statement_by_rows(table) not in (None, title.statement):
        return False
    return len(before.headings) == len(table.headings) or (before.title == table.title and is_long(table))


def _with_company_line(blocks: Sequence[Block], index: int, limit: int) -> int:
    """Short lines above a title at the top of its page belong to the statement."""
    start = index
    while start > limit and blocks[start - 1].page_index == blocks[index].page_index:
        above = blocks[start - 1]
        if not isinstance(above, Paragraph) or len(above.text) > 100 or index - start >= _MAX_COMPANY_LINES:
            return index
        if re.match(r"(?i)item|part", above.text):
            break
        start -= 1
    return start


def _with_footnotes(blocks: Sequence[Block], last: int, titles: dict[int, Title]) -> int:
    stop = last + 1
    while stop < len(blocks) and stop not in titles and blocks[stop].page_index == blocks[last].page_index:
        block = blocks[stop]
        if not isinstance(block, Paragraph) or (block.heading and not re.search(r"(?i)accompanying|^see ", block.text)):
            break
        stop += 1
    return stop


def _is_plausible(found: StatementBlocks, blocks: Sequence[Block]) -> bool:
    first = found.start if found.title.printed else max(0, found.start - _MAX_COMPANY_LINES)
    opening = [block for block in blocks[first : found.stop][:_MAX_LEAD] if block.page_index == found.pages[0]]
    if any(isinstance(block, Paragraph) and block.heading and is_separate(block.text) for block in opening):
        return False
    rows = sum(bool(row.cells) for table in found.tables for row in table.rows)
    return rows >= _MIN_ROWS and could_be(found.title.statement, found.tables)


def _near_each_other(candidates: Sequence[StatementBlocks]) -> list[list[StatementBlocks]]:
    runs: list[list[StatementBlocks]] = []
    for found in candidates:
        if runs and found.pages[0] - runs[-1][-1].pages[-1] <= _MAX_PAGE_GAP:
            runs[-1].append(found)
        else:
            runs.append([found])
    return runs


def _one_of_each(near: Sequence[StatementBlocks]) -> Group:
    """The first consolidated statement of each kind. One of comprehensive income may be the income statement too."""
    chosen: Group = {}
    for found in sorted(near, key=lambda found: (not found.title.printed, not found.title.consolidated)):
        chosen.setdefault(found.title.statement, found)
    income, combined = chosen.get(Statement.INCOME), chosen.get(Statement.COMPREHENSIVE_INCOME)
    if combined and not (income and income.title.printed) and reports_earnings(combined.tables):
        del chosen[Statement.COMPREHENSIVE_INCOME]
        chosen[Statement.INCOME] = replace(combined, title=replace(combined.title, statement=Statement.INCOME))
    return chosen


def _is_credible(group: Group, discussion: range) -> bool:
    """Without a title, or inside the MD&A, only a full set is believed."""
    outside = any(found.title.printed and found.start not in discussion for found in group.values())
    return outside or group.keys() >= MAIN.keys()


def _rank(group: Group, blocks: Sequence[Block], discussion: range) -> tuple[int, ...]:
    """Sorting is stable, so of equal sets the first wins: a subsidiary's statements follow its parent's."""
    titles = [found.title for found in group.values()]
    inside = (block for found in group.values() for block in blocks[found.start : found.stop])
    return (
        len(group.keys() & MAIN) if any(title.printed for title in titles) else 1,
        all(found.start not in discussion for found in group.values()),
        sum(title.printed and title.statement in MAIN for title in titles),
        any(title.consolidated for title in titles),
        min(len(group), len(MAIN) + 1),
        any(isinstance(block, Paragraph) and _CITES_NOTES.search(block.text) for block in inside),
    )


def _may_stand_alone(found: StatementBlocks, chosen: Group, discussion: range) -> bool:
    """Some reports put commentary between their statements. A consolidated set takes in only its like."""
    alike = found.title.consolidated or not any(other.title.consolidated for other in chosen.values())
    return alike and found.title.printed and found.title.statement in MAIN and found.start not in discussion
