"""One walk through a page's elements, without recursion, since old filings nest their tags thousands deep."""

import re
from collections.abc import Callable
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from finrag.errors import InputError
from finrag.filings.html.furniture import without_furniture
from finrag.filings.html.html_tables import flatten, holds_data, read_rows
from finrag.filings.html.styles import BLOCKS, Style, style_of
from finrag.filings.html.visible_text import as_footnote, clean
from finrag.filings.html.xbrl import Tags, cover_facts
from finrag.filings.layout import Grid, Layout
from finrag.filings.model import Paragraph

_LONGEST_HEADING = 250
_FONT_TAG = re.compile(r"(?i)</?font\b[^<>]*>")


def read_html(html: str, read_pre: Callable[[str], Layout] | None = None) -> Layout:
    """Pages end where the styles ask for a page break. `read_pre` reads the typed columns inside `<pre>`."""
    root = _parse(html)
    if root is None:
        return Layout((), 0)
    page = _Pages(Tags(root), read_pre)
    # Some generators close <html> early, and the parser then puts the rest in siblings.
    for top in (root, *root.itersiblings("*")):
        walk = etree.iterwalk(top, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                page.leave(element)
            elif not page.enter(element):
                walk.skip_subtree()
    page.end_paragraph()
    blocks = page.blocks
    return Layout(tuple(without_furniture(blocks)), blocks[-1].page_index + 1 if blocks else 0, cover_facts(root))


def _parse(html: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root: Element | None = etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if not any("depth" in error.message for error in parser.error_log):
        return root
    # Old filings open a <font> in each paragraph and never close it.
    if (plainer := _FONT_TAG.sub("", html)) != html and not _FONT_TAG.search(plainer):
        return _parse(plainer)
    raise InputError("The HTML nests its tags too deeply to be read (over 2,000). Print it to PDF and use that.")


class _Pages:
    """Collects blocks as the walk enters and leaves elements."""

    def __init__(self, tags: Tags, read_pre: Callable[[str], Layout] | None) -> None:
        self.blocks: list[Paragraph | Grid] = []
        self._tags = tags
        self._read_pre = read_pre
        self._page_index = 0
        self._open: list[tuple[Style, bool]] = [(Style(), False)]
        self._parts: list[str] = []
        self._all_bold = True
        self._cell_start = False
        self._soft_break = False

    def enter(self, element: Element) -> bool:
        """Start an element. Returns whether its children are still to be read."""
        style = style_of(element)
        self._open.append((style, self._open[-1][1] if style.bold is None else style.bold))
        if style.hidden:
            return False
        if style.break_before:
            self._end_page()
        self._separate(element)
        if element.tag == "table" and self._add_grid(element):
            return False
        if element.tag == "pre" and self._read_pre:
            self._add_layout(self._read_pre("".join(element.itertext())))
            return False
        if style.raised and element.tag not in BLOCKS:
            self._add_text(as_footnote("".join(element.itertext())))
            return False
        self._add_text(element.text)
        return True

    def leave(self, element: Element) -> None:
        style, _ = self._open.pop()
        if not style.hidden:
            self._separate(element)
        if style.break_after:
            self._end_page()
        self._add_text(element.tail)

    def end_paragraph(self) -> None:
        if self._parts and (text := clean("".join(self._parts))):
            heading = self._all_bold and len(text) <= _LONGEST_HEADING and any(map(str.isalpha, text))
            self.blocks.append(Paragraph(self._page_index, text, heading))
        self._parts, self._all_bold, self._soft_break = [], True, False

    def _separate(self, element: Element) -> None:
        """A block ends a paragraph only once more text follows in its cell, so a layout table's row stays whole."""
        if element.tag in ("td", "th"):
            self._parts.append(" ")
            self._cell_start, self._soft_break = True, False
        elif element.tag in ("tr", "table", "pre"):
            self.end_paragraph()
        elif element.tag in BLOCKS and not self._cell_start:
            self._soft_break = True

    def _add_text(self, text: str | None) -> None:
        if not text:
            return
        if not text.isspace():
            if self._soft_break:
                self.end_paragraph()
            self._cell_start = False
            self._all_bold = self._all_bold and (self._open[-1][1] or not any(map(str.isalpha, text)))
        self._parts.append(text)

    def _add_grid(self, table: Element) -> bool:
        if not flatten(table):
            return False
        rows = read_rows(table, self._tags)
        if not holds_data(rows):
            return False
        for caption in table.iter("caption"):
            self._add_text("".join(caption.itertext()))
            self.end_paragraph()
        self.blocks.append(Grid(self._page_index, rows, exact_spans=True))
        return True

    def _add_layout(self, layout: Layout) -> None:
        self.blocks += [replace(block, page_index=self._page_index + block.page_index) for block in layout.blocks]
        self._page_index += max(layout.pages - 1, 0)

    def _end_page(self) -> None:
        """Two breaks in a row make no empty page."""
        self.end_paragraph()
        if self.blocks and self.blocks[-1].page_index == self._page_index:
            self._page_index += 1
