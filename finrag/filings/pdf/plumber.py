"""Text and positions from pdfplumber: far slower than PDFium, and a second opinion on an odd file."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pdfplumber
from pdfplumber.page import Page

from finrag.errors import InputError
from finrag.filings.pdf.fonts import has_bold_name
from finrag.filings.pdf.geometry import PageText, TextSpan, quarter_turns, upright


def read_pages(path: Path) -> Iterator[PageText | None]:
    """Each page's text, or None if it is damaged. On a damaged file pdfminer may raise any kind of error."""
    try:
        with pdfplumber.open(path) as document:
            yield from map(_read_page, document.pages)
    except Exception as error:
        raise InputError(f"pdfplumber cannot open {path.name}. Try --parser pdfium.") from error


def _read_page(page: Page) -> PageText | None:
    try:
        return PageText(_spans(page), _box(page))
    except Exception:
        return None
    finally:
        page.close()


def _box(page: Page) -> tuple[float, float, float, float]:
    """The crop box, which pdfplumber measures from the top, in the space of the characters' matrices."""
    x, _, _, y = page.mediabox
    left, top, right, bottom = page.cropbox
    return left - x, y - bottom, right - x, y - top


def _spans(page: Page) -> dict[int, list[TextSpan]]:
    spans: dict[int, list[TextSpan]] = defaultdict(list)
    spaced = False
    for char in page.chars:
        a, b, *_ = char["matrix"]
        if char["text"].isspace():
            spaced = True
        elif char["text"] and (turns := quarter_turns(a, b)) is not None:
            span = _span(char, turns)
            if spans[turns] and _extends_word(spans[turns][-1], span, spaced):
                spans[turns][-1].text += " " * spaced + span.text
                spans[turns][-1].right = span.right
            else:
                spans[turns].append(span)
            spaced = False
    return spans


def _extends_word(word: TextSpan, letter: TextSpan, spaced: bool) -> bool:
    """Characters that all but touch are joined here, where it is still known if a space was drawn between them."""
    alike = (word.baseline, word.size, word.bold) == (letter.baseline, letter.size, letter.bold)
    joinable = (word.text[-1] + letter.text).isalpha() if spaced else letter.text != "$"
    return alike and joinable and abs(letter.left - word.right) < 0.12 * word.size


def _span(char: dict[str, Any], turns: int) -> TextSpan:
    a, b, _, _, x, y = char["matrix"]
    left, baseline = upright(x, y, turns)
    size = char["width"] if turns % 2 else char["height"]
    text = "\ufffd" if char["text"].startswith("(cid:") else char["text"]
    return TextSpan(
        text, left, left + char["adv"] * math.hypot(a, b), baseline, size, has_bold_name(str(char["fontname"]))
    )
