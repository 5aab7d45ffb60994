"""Text and positions from pdfplumber: far slower than PDFium, and a second opinion on an odd file."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pdfplumber
from pdfplumber.page import Page

from finrag.filings.pdf.geometry import PageText, Span, quarter_turns, upright
from finrag.filings.pdf.glyphs import is_bold


def read_pages(path: Path) -> Iterator[PageText]:
    """Each page's characters, by the quarter turns of their direction."""
    with pdfplumber.open(path) as document:
        for page in document.pages:
            yield _spans(page)
            page.close()


def _spans(page: Page) -> PageText:
    spans = defaultdict(list)
    for char in page.chars:
        a, b, *_ = char["matrix"]
        if not char["text"].isspace() and (turns := quarter_turns(a, b)) is not None:
            spans[turns].append(_span(char, turns))
    return spans


def _span(char: dict[str, Any], turns: int) -> Span:
    a, b, _, _, x, y = char["matrix"]
    left, baseline = upright(x, y, turns)
    size = char["width"] if turns % 2 else char["height"]
    text = "\ufffd" if char["text"].startswith("(cid:") else char["text"]
    return Span(text, left, left + char["adv"] * math.hypot(a, b), baseline, size, is_bold(str(char["fontname"])))
