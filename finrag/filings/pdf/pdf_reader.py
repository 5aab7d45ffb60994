"""A PDF file, page by page, into a Layout."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from finrag.errors import InputError
from finrag.filings.layout import Grid, Layout
from finrag.filings.model import Paragraph
from finrag.filings.pdf import pdfium
from finrag.filings.pdf.breaks import with_whole_labels
from finrag.filings.pdf.files import count_pages
from finrag.filings.pdf.geometry import Leaf, PageText
from finrag.filings.pdf.glyphs import is_garbled
from finrag.filings.pdf.leaves import to_leaves
from finrag.filings.pdf.margins import without_margins
from finrag.filings.pdf.paragraphs import BodyText, to_paragraphs
from finrag.filings.pdf.reading_order import in_reading_order
from finrag.filings.pdf.spelling import mend_words
from finrag.filings.pdf.table_lines import find_grids, to_grid

_MOST_RANGES_NAMED = 10


@dataclass(frozen=True, slots=True)
class _Unread:
    """The numbers of the pages that gave no text, by cause."""

    blank: list[int] = field(default_factory=list)
    garbled: list[int] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)


def read_pdf(path: Path, parser: str = "pdfium") -> Layout:
    """Read a PDF's paragraphs and grids, in reading order. Only a few pages are held at a time."""
    count = count_pages(path)
    unread = _Unread()
    leaves = without_margins(_readable_leaves(_page_texts(path, parser, count), unread))
    ordered = (Leaf(leaf.page_index, in_reading_order(leaf.lines)) for leaf in leaves)
    blocks = mend_words([block for leaf in with_whole_labels(ordered) for block in _blocks(leaf)])
    if not blocks:
        raise InputError(f"{path.name} {_why_unreadable(unread)}")
    return Layout(blocks, count, warnings=tuple(_warnings(unread)))


def _page_texts(path: Path, parser: str, count: int) -> Iterator[PageText | None]:
    if parser == "pdfium":
        return pdfium.read_pages(path, count)
    if parser == "pdfplumber":
        from finrag.filings.pdf import plumber  # Slow to import, and seldom wanted.

        return plumber.read_pages(path)
    raise InputError(f"There is no PDF parser called {parser!r}. Use pdfium or pdfplumber.")


def _readable_leaves(pages: Iterable[PageText | None], unread: _Unread) -> Iterator[Leaf]:
    for index, page in enumerate(pages):
        if page is None:
            unread.damaged.append(index + 1)
        elif is_garbled(" ".join([span.text for spans in page.spans.values() for span in spans])):
            unread.garbled.append(index + 1)
        elif leaves := list(to_leaves(index, page)):
            yield from leaves
        else:
            unread.blank.append(index + 1)


def _blocks(leaf: Leaf) -> Iterator[Paragraph | Grid]:
    if not leaf.lines:
        return
    page_index, lines = leaf.page_index, leaf.lines
    body = BodyText.of(lines)
    done = 0
    for start, end in find_grids(lines):
        yield from to_paragraphs(page_index, lines[done:start], body)
        yield to_grid(page_index, lines[start:end])
        done = end
    yield from to_paragraphs(page_index, lines[done:], body)


def _why_unreadable(unread: _Unread) -> str:
    if unread.garbled:
        return "has garbled text: its fonts do not say which letters they draw. Run it through OCR first."
    if unread.damaged:
        return "is damaged. Download it again."
    return "has no text: it is scanned or blank. Run it through OCR first."


def _warnings(unread: _Unread) -> Iterator[str]:
    if unread.blank:
        yield f"No text on {_page_list(unread.blank)}: blank or scanned."
    if unread.garbled:
        yield f"Left out {_page_list(unread.garbled)}: a garbled font encoding hides the text. Run OCR on the file."
    if unread.damaged:
        yield f"Left out {_page_list(unread.damaged)}: damaged."


def _page_list(numbers: list[int]) -> str:
    """As in "pages 2, 7-9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RANGES_NAMED])
    more = sum(map(len, runs[_MOST_RANGES_NAMED:]))
    return f"page{'s' if numbers[1:] else ''} {named}{f' and {more} more' if more else ''}"
