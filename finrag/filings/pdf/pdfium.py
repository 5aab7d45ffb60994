"""Text and positions from PDFium.

A call into PDFium costs more than anything done with its answer. So only the first and last character of
each word are measured, in bulk, and the font is looked up once for a whole run of evenly spaced words.
"""

import ctypes
import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from finrag.filings.pdf.files import open_pdf
from finrag.filings.pdf.fonts import has_bold_name, is_bold_file, is_numbered
from finrag.filings.pdf.geometry import PageText, TextSpan, quarter_turns, upright

Indexes = NDArray[np.intp]
Boxes = NDArray[np.float32]

_PAGES_AT_A_TIME = 100
_LONGEST_FONT_NAME = 256
_LINE_END_HYPHEN = 0xFFFE
_LEFT, _TOP, _RIGHT, _BOTTOM = range(4)
# As shares of the height of a word's box.
_PLAIN_SPACE = (0.14, 0.42)
_TIGHT_SPACE = 0.03
"""Between letters: the box of an f reaches over most of the space after it."""
_WIDEST_LETTER = 0.62

_IS_INK = np.ones(0x2100, np.bool_)
_IS_INK[[0, 9, 10, 13, 32, 0xA0, 0x2002, 0x2003, 0x2007, 0x2009, 0x200A, 0x200B, 0x202F]] = False


def _unchecked(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The same C function, taking addresses as integers, which halves the cost of a call."""
    prototype = ctypes.CFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *arguments)
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


_ADDRESS = ctypes.c_void_p
_get_box = _unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int, _ADDRESS)
_get_matrix = _unchecked(raw.FPDFText_GetMatrix, ctypes.c_int, _ADDRESS)
_get_origin = _unchecked(raw.FPDFText_GetCharOrigin, ctypes.c_int, _ADDRESS, _ADDRESS)
_get_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_get_unicode = _unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_get_font_name = _unchecked(raw.FPDFText_GetFontInfo, ctypes.c_ulong, _ADDRESS, ctypes.c_ulong, _ADDRESS)


def read_pages(path: Path, count: int) -> Iterator[PageText | None]:
    """Each page's text, or None if it is damaged. Opening the file anew now and then empties PDFium's caches."""
    for first in range(0, count, _PAGES_AT_A_TIME):
        with open_pdf(path) as document:
            for index in range(first, min(first + _PAGES_AT_A_TIME, count)):
                yield read_page(document, index)


def read_page(document: pypdfium2.PdfDocument, index: int) -> PageText | None:
    try:
        with closing(document[index]) as page:
            return PageText(_TextPage(page.get_textpage()).spans(), page.get_bbox())
    except pypdfium2.PdfiumError:
        return None


class _TextPage:
    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page = page
        self._handle = ctypes.cast(page.raw, _ADDRESS).value
        self._font_name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
        self._bold_fonts: dict[bytes, bool] = {}
        self._text = self._characters()
        self._codes = np.frombuffer(self._text.encode("utf-32-le", "replace"), np.uint32)

    def spans(self) -> dict[int, list[TextSpan]]:
        firsts, lasts = self._words()
        if not len(firsts):
            return {}
        firsts, lasts, heads, tails = self._split_at_gaps(firsts, lasts)
        joined = self._plainly_spaced(firsts, lasts, heads, tails)
        starts, ends = np.append(True, ~joined), np.append(~joined, True)
        return self._styled(firsts[starts], lasts[ends], heads[starts], tails[ends])

    def _characters(self) -> str:
        """The text, with each character at its own index. PDFium's bulk text leaves some characters out."""
        count = self._page.count_chars()
        text: str = self._page.get_text_range(errors="replace") if count > 0 else ""
        if len(text) == count:
            return text
        codes = map(_get_unicode, repeat(self._handle), range(count))
        return "".join([chr(_LINE_END_HYPHEN if code == 2 else min(code, 0x10FFFF)) for code in codes])

    def _words(self) -> tuple[Indexes, Indexes]:
        """The index of the first and of the last character of each word."""
        codes = self._codes
        ink = _IS_INK[np.minimum(codes, len(_IS_INK) - 1)]
        continues = ink[:-1] & ink[1:] & (codes[:-1] != _LINE_END_HYPHEN)
        return np.flatnonzero(ink & ~np.append(False, continues)), np.flatnonzero(ink & ~np.append(continues, False))

    def _fill(self, function: Callable[..., int], indexes: Indexes, width: int) -> Boxes:
        """Have `function` write `width` floats about each of the characters."""
        rows = np.zeros((len(indexes), width), np.float32)
        addresses = range(rows.ctypes.data, rows.ctypes.data + rows.nbytes, 4 * width)
        deque(map(function, repeat(self._handle), indexes.tolist(), addresses), maxlen=0)
        return rows

    def _split_at_gaps(self, firsts: Indexes, lasts: Indexes) -> tuple[Indexes, Indexes, Boxes, Boxes]:
        """Measure the words. One too wide for its letters, or not level, is taken letter by letter instead."""
        heads, tails = self._fill(_get_box, firsts, 4), self._fill(_get_box, lasts, 4)
        height = heads[:, _TOP] - heads[:, _BOTTOM]
        inner_width = tails[:, _LEFT] - heads[:, _RIGHT]
        too_wide = inner_width > (lasts - firsts - 0.6) * _WIDEST_LETTER * height
        not_level = np.abs(tails[:, _BOTTOM] - heads[:, _BOTTOM]) > 0.2 * height
        odd = (lasts > firsts) & (too_wide | not_level | (inner_width < -height))
        if not odd.any():
            return firsts, lasts, heads, tails
        letters = np.concatenate([np.arange(a, b + 1) for a, b in zip(firsts[odd], lasts[odd], strict=True)])
        boxes = self._fill(_get_box, letters, 4)
        order = np.argsort(np.append(firsts[~odd], letters))
        return (
            np.append(firsts[~odd], letters)[order],
            np.append(lasts[~odd], letters)[order],
            np.vstack((heads[~odd], boxes))[order],
            np.vstack((tails[~odd], boxes))[order],
        )

    def _plainly_spaced(self, firsts: Indexes, lasts: Indexes, heads: Boxes, tails: Boxes) -> NDArray[np.bool_]:
        """Whether each word and the next are level and an ordinary space apart, and not both parts of figures."""
        before, after = tails[:-1], heads[1:]
        height = before[:, _TOP] - before[:, _BOTTOM]
        gap = after[:, _LEFT] - before[:, _RIGHT]
        level = np.abs(after[:, _BOTTOM] - before[:, _BOTTOM]) < 0.1 * height
        ends_in_letter, starts_with_letter = self._codes[lasts[:-1]] >= ord("A"), self._codes[firsts[1:]] >= ord("A")
        narrowest = np.where(ends_in_letter & starts_with_letter, _TIGHT_SPACE, _PLAIN_SPACE[0])
        spaced = (firsts[1:] - lasts[:-1] > 1) & (gap > narrowest * height) & (gap < _PLAIN_SPACE[1] * height)
        return np.asarray(level & (ends_in_letter | starts_with_letter) & spaced)

    def _styled(self, firsts: Indexes, lasts: Indexes, heads: Boxes, tails: Boxes) -> dict[int, list[TextSpan]]:
        matrices = self._fill(_get_matrix, firsts, 6).tolist()
        x, y = ctypes.c_double(), ctypes.c_double()
        origin = ctypes.addressof(x), ctypes.addressof(y)
        spans = defaultdict(list)
        for first, last, head, tail, (a, b, c, d, _, _) in zip(
            firsts.tolist(), lasts.tolist(), heads.tolist(), tails.tolist(), matrices, strict=True
        ):
            size = _get_size(self._handle, first)
            if (turns := quarter_turns(a * size, b * size)) is None:
                continue
            _get_origin(self._handle, first, *origin)
            left, baseline = upright(x.value, y.value, turns)
            right = (tail[_RIGHT], tail[_TOP], -tail[_LEFT], -tail[_BOTTOM])[turns]
            size = abs(size * (a * d - b * c)) / math.hypot(a, b) or head[_TOP] - head[_BOTTOM]
            bold = self._is_bold(first) and self._is_bold(last)
            spans[turns].append(TextSpan(self._text[first : last + 1], left, right, baseline, size, bold))
        return spans

    def _is_bold(self, index: int) -> bool:
        if not _get_font_name(self._handle, index, self._font_name, _LONGEST_FONT_NAME, None):
            return False
        if (key := self._font_name.value) not in self._bold_fonts:
            name = key.decode("latin-1")
            self._bold_fonts[key] = is_bold_file(self._font_file(index)) if is_numbered(name) else has_bold_name(name)
        return self._bold_fonts[key]

    def _font_file(self, index: int) -> bytes:
        font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(self._page, index))
        size = ctypes.c_size_t()
        raw.FPDFFont_GetFontData(font, None, 0, size)
        data = (ctypes.c_uint8 * size.value)()
        raw.FPDFFont_GetFontData(font, data, size.value, size)
        return bytes(data)
