"""Cut a filing into chunks that never cross a section or a page."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal

from finrag.filings.model import Filing, PageTable, Paragraph, Section, Topic
from finrag_core.finance.vocabulary import Statement
from finrag_core.tables.markdown import to_markdown
from finrag_core.tables.table import Table

WHOLE_TABLE = 3
"""A table is split only above this many times the chunk size."""
WHOLE_STATEMENT = 8
"""The same for a page of a primary statement, whose lines are mostly read together."""

_GAP = "\n\n"
_BREAKS = (re.compile(r"(?<=[.!?:])\n\n"), re.compile(r"(?<=[.!?;])\s+(?![a-z\d])"), re.compile(r"\s+"))
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Kind = Literal["text", "table"]


@dataclass(frozen=True, slots=True)
class Chunk:
    """A piece of one page of one section.

    `start` and `end` count characters in the filing's blocks joined by blank lines, with tables as Markdown.
    `heading` is the last one above the chunk in its section, which may be on an earlier page.
    """

    id: str
    text: str
    kind: Kind
    page_index: int
    start: int
    end: int
    section: str
    heading: str
    topic: Topic
    item: str | None
    statement: Statement | None
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    @property
    def metadata(self) -> dict[str, Any]:
        names = ("kind", "page_index", "start", "end", "section", "heading", "topic", "item", "statement")
        return {name: getattr(self, name) for name in names} | ({"xbrl": dict(self.tags)} if self.tags else {})


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    start: int
    end: int


def chunk_filing(filing: Filing, size: int, overlap: int) -> list[Chunk]:
    """The filing's chunks in reading order. The same filing and settings always give the same ids."""
    chunks = []
    offset = 0
    for section in filing.sections:
        headings = [(0, "")]
        for run in _runs(section):
            first = run[0]
            if isinstance(first, PageTable):
                limit = size * (WHOLE_STATEMENT if section.statement else WHOLE_TABLE)
                pieces = list(_table_pieces(first.table, limit))
            else:
                paragraphs = [block for block in run if isinstance(block, Paragraph)]
                pieces = list(_text_pieces(_GAP.join(p.text.strip() for p in paragraphs), size, overlap))
                headings = [headings[-1], *_headings(paragraphs, offset)]
            for piece in pieces:
                start, end, text = offset + piece.start, offset + piece.end, storable(piece.text)
                chunk = Chunk(
                    id=_chunk_id(filing, start, end),
                    text=text,
                    kind="table" if isinstance(first, PageTable) else "text",
                    page_index=first.page_index,
                    start=start,
                    end=end,
                    section=storable(section.title),
                    heading=storable(next(heading for at, heading in reversed(headings) if at <= start)),
                    topic=section.topic,
                    item=section.item,
                    statement=section.statement,
                    tags={row: names for row, names in first.tags.items() if f"| {row} |" in text}
                    if isinstance(first, PageTable)
                    else {},
                )
                chunks.append(chunk)
            offset += pieces[-1].end + len(_GAP)
    return chunks


def storable(text: str) -> str:
    """The text with a space for each character that Postgres refuses: NUL and lone surrogates."""
    return _UNSTORABLE.sub(" ", text)


def _runs(section: Section) -> Iterator[Sequence[Paragraph | PageTable]]:
    """Each table alone, and the paragraphs between them, page by page."""
    blocks = (block for block in section.blocks if isinstance(block, PageTable) or block.text.strip())
    for (_, tables), run in groupby(blocks, lambda block: (block.page_index, isinstance(block, PageTable))):
        if tables:
            yield from ([table] for table in run)
        else:
            yield list(run)


def _headings(paragraphs: Sequence[Paragraph], offset: int) -> Iterator[tuple[int, str]]:
    for paragraph in paragraphs:
        text = paragraph.text.strip()
        if paragraph.heading:
            yield offset, text
        offset += len(text) + len(_GAP)


def _text_pieces(text: str, size: int, overlap: int) -> Iterator[_Piece]:
    """End each piece at a paragraph if one is near, else at a sentence, else at a word."""
    start = 0
    while len(text) - start > size:
        breaks = _best_breaks(text, start + size * 2 // 3, start + size)
        end, after = breaks[-1].span() if breaks else (start + size, start + size)
        yield _Piece(text[start:end], start, end)
        breaks = _best_breaks(text, end - overlap, end)
        start = breaks[0].end() if breaks else after
    yield _Piece(text[start:], start, len(text))


def _best_breaks(text: str, start: int, end: int) -> list[re.Match[str]]:
    return next(filter(None, (list(pattern.finditer(text, start, end)) for pattern in _BREAKS)), [])


def _table_pieces(table: Table, limit: int) -> Iterator[_Piece]:
    """Runs of whole rows, each under the table's title, scale and header."""
    head, lines = to_markdown(table)
    rows: list[str] = []
    start, end, length = 0, len(head), len(head)
    for line in lines:
        if rows and length + len(line) >= limit:
            yield _Piece("\n".join([head, *rows]), start, end)
            rows, start, length = [], end + 1, len(head)
        rows.append(line)
        end += len(line) + 1
        length += len(line) + 1
    yield _Piece("\n".join([head, *rows]), start, end)


def _chunk_id(filing: Filing, start: int, end: int) -> str:
    return hashlib.sha256(ascii((filing.name, filing.sha1, start, end)).encode()).hexdigest()[:32]
