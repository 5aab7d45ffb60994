"""The primary statements. Their titles recur in summaries and notes, so the fullest set in one place wins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag.filings.model import Block, PageTable, Paragraph
from finrag.filings.sections.outline import plain
from finrag.filings.sections.titles import Title, is_separate, read_title
from finrag_evals.finance.tables import Table
from finrag_evals.finance.vocabulary import Statement

MAIN = (Statement.INCOME, Statement.BALANCE_SHEET, Statement.CASH_FLOW)

_ROWS = {
    Statement.INCOME: re.compile(r"revenue|sales|income|expense|loss|profit|earnings"),
    Statement.BALANCE_SHEET: re.compile(r"total (?:\S+ )?(?:assets|liabilities|equity)|net assets|cash (?:and|at|on)"),
    Statement.CASH_FLOW: re.compile(r"operat\w+ activities|(?:from|by|in) operations|(?:invest|financ)ing activities"),
    Statement.COMPREHENSIVE_INCOME: re.compile(r"comprehensive"),
    Statement.EQUITY: re.compile(r"balance|\b(?:19|20)\d\d\b|beginning|dividend"),
}
_EARNINGS_ROW = re.compile(
    r"(?:before|provision for) (?:\w+ )?tax|(?:income )?tax(?:ation|es)? expense|per (?:\w+ )?share"
)
_OTHER_MATTER = re.compile(
    r"^(?:notes? to|note \d|\(?\d{1,2}[.)] |item \d)|reconciliation of (?!cash|net (?:income|earnings|loss) to (?:net )?cash)"
    r"|non-gaap|segment|selected|statistic|highlights|^supplemental (?!.*(?:cash|disclosure|information))"
)
_MAX_LEAD = 7
"""Paragraphs between a title and its table: company, period, scale and stray headings."""
_MAX_ASIDE = 250
_MAX_PAGE_GAP = 2
_MIN_ROWS = 3


@dataclass(frozen=True, slots=True)
class Found:
    """A statement in the blocks from `start` up to `stop`."""

    title: Title
    start: int
    stop: int
    tables: tuple[PageTable, ...]

    @property
    def labels(self) -> str:
        rows = (row for block in self.tables for row in block.table.rows)
        return plain(" | ".join(" ".join((*row.parents, row.label)) for row in rows))

    @property
    def rows(self) -> int:
        return sum(bool(row.cells) for block in self.tables for row in block.table.rows)


def find_statements(blocks: Sequence[Block], issuer: str, discussion: range) -> list[Found]:
    """Each primary statement once, in order. `discussion` is where the MD&A is, whose tables only summarise."""
    candidates = [found for found in _candidates(blocks, issuer) if _is_plausible(found)]
    groups = [_one_of_each(group) for group in _groups(candidates)]
    groups.sort(key=lambda group: _rank(group, discussion), reverse=True)
    chosen = groups[0] if groups else {}
    if not any(found.start not in discussion for found in chosen.values()) and len(chosen.keys() & MAIN) < len(MAIN):
        return []
    for group in groups[1:]:
        strays = {kind: found for kind, found in group.items() if kind in MAIN and found.start not in discussion}
        chosen = strays | chosen
    return sorted(chosen.values(), key=lambda found: found.start)


def _candidates(blocks: Sequence[Block], issuer: str) -> Iterator[Found]:
    titles = dict(_titles(blocks, issuer))
    done = 0
    for index, title in titles.items():
        if index >= done and (found := _extent(blocks, index, title, titles)):
            start = _with_company_line(blocks, index, done)
            if not any(isinstance(b, Paragraph) and is_separate(b.text) for b in blocks[start : index + 1]):
                yield replace(found, start=start)
            done = found.stop


def _titles(blocks: Sequence[Block], issuer: str) -> Iterator[tuple[int, Title]]:
    for index, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            texts = [block.text]
        else:
            texts = [block.table.title, *block.table.caption.split("\n"), *(row.label for row in block.table.rows[:1])]
        if title := next(filter(None, (read_title(text, issuer) for text in texts)), None):
            yield index, title


def _extent(blocks: Sequence[Block], index: int, title: Title, titles: dict[int, Title]) -> Found | None:
    """Follow a statement over its tables, which headings and page breaks may part."""
    tables: list[PageTable] = []
    last = index
    for at in range(index, len(blocks)):
        block, other = blocks[at], titles.get(at, title)
        if other.statement is not title.statement or at - last > _MAX_LEAD + bool(tables) * 3:
            break
        if block.page_index > blocks[last].page_index + 1 or (tables and other.consolidated < title.consolidated):
            break
        if isinstance(block, PageTable):
            if tables and not _continues(tables[-1].table, block.table):
                break
            tables.append(block)
            last = at
        elif at > index and _interrupts(block, bool(tables)):
            break
    return Found(title, index, _with_footnotes(blocks, last, titles), tuple(tables)) if tables else None


def _interrupts(paragraph: Paragraph, after_table: bool) -> bool:
    if len(paragraph.text) > _MAX_ASIDE:
        return not paragraph.text.startswith("(")
    if not after_table:
        return is_separate(paragraph.text)
    return bool(_OTHER_MATTER.search(plain(paragraph.text))) and not paragraph.text.startswith(("(", "See", "The"))


def _continues(before: Table, table: Table) -> bool:
    return len(before.headings) == len(table.headings) or before.title == table.title


def _with_company_line(blocks: Sequence[Block], index: int, limit: int) -> int:
    """Short lines above a title at the top of its page belong to the statement."""
    start = index
    while start > limit and blocks[start - 1].page_index == blocks[index].page_index:
        above = blocks[start - 1]
        if not isinstance(above, Paragraph) or len(above.text) > 100 or index - start >= 3:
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


def _is_plausible(found: Found) -> bool:
    return found.rows >= _MIN_ROWS and bool(_ROWS[found.title.statement].search(found.labels))


def _groups(candidates: Sequence[Found]) -> list[list[Found]]:
    groups: list[list[Found]] = []
    for found in candidates:
        if groups and found.tables[0].page_index - groups[-1][-1].tables[-1].page_index <= _MAX_PAGE_GAP:
            groups[-1].append(found)
        else:
            groups.append([found])
    return groups


def _one_of_each(group: Sequence[Found]) -> dict[Statement, Found]:
    """The first consolidated statement of each kind. One of comprehensive income may be the income statement too."""
    chosen: dict[Statement, Found] = {}
    for found in sorted(group, key=lambda found: not found.title.consolidated):
        chosen.setdefault(found.title.statement, found)
    combined = chosen.get(Statement.COMPREHENSIVE_INCOME)
    if combined and Statement.INCOME not in chosen and _EARNINGS_ROW.search(combined.labels):
        del chosen[Statement.COMPREHENSIVE_INCOME]
        chosen[Statement.INCOME] = replace(combined, title=replace(combined.title, statement=Statement.INCOME))
    return chosen


def _rank(group: dict[Statement, Found], discussion: range) -> tuple[int, bool, bool, int]:
    """Sorting is stable, so of equal sets the first wins: a subsidiary's statements follow its parent's."""
    return (
        len(group.keys() & MAIN),
        all(found.start not in discussion for found in group.values()),
        any(found.title.consolidated for found in group.values()),
        min(len(group), len(MAIN) + 1),
    )
