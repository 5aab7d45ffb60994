"""What a single box holds, and how `$`, `)` and footnote marks rejoin their figures."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.row_outline import figure_in

_OPENER = lexicon.pattern("before_a_figure")
_CLOSER = lexicon.pattern("after_a_figure")
_MARK = re.compile(r"(?:(?:\([a-z]\)|\[\w\]|[*†‡]+),? ?)+")
_NUMBERED_MARK = re.compile(r"(?:\(\d\),? ?)+|\d")
_TRAILING_MARKS = re.compile(r"(?:,? ?(?:\((?:\d\d?|[a-rt-z])(?:, ?\w)*\)(?<!\([mp]\))|\[\w\]|[*†‡¹²³⁴⁵⁶⁷⁸⁹]))+(?=:?$)")
_END = r"\$? ?\d{1,3}(?:,\d{3})*(?:\.\d+)?"
RANGE = lexicon.compiled(rf"(?P<low>{_END}) ?%? ?(?:[-–—]|to) ?(?P<high>{_END}) ?(?P<percent>%?)")
_STARS = "*†‡"
_PENCE = re.compile(r"\(?[\d.,]+\)?p\)?")
_LEADER = re.compile(r"(?: ?[.…]){3,}|…")
_YEAR = re.compile(lexicon.fragment("year") + r"(?: ?(?:\(\w{1,2}\)|[*†‡¹²³]),?)*")
_UNIT = lexicon.pattern("heading_like_a_figure")
_NO_FIGURE = lexicon.pattern("stand_in_for_a_figure")
_REFERENCE = lexicon.pattern("note_numbers")


def join_parts(boxes: Sequence[Box]) -> list[Box]:
    """Make one box of each figure and the signs around it."""
    joined: list[Box] = []
    for box in _mended(boxes):
        last = joined[-1] if joined else None
        if (
            last
            and len(last.text) <= 5
            and _OPENER.fullmatch(last.text)
            and not (len(joined) == 1 and _names_its_row(last, boxes))
            and figure_in(box.text.rstrip("(") + _unclosed(box))
        ):
            joined[-1] = Box(last.text + box.text, last.left, box.right, box.tag, box.place)
        elif (
            last
            and _CLOSER.fullmatch(box.text)
            and (last.text[-1].isdigit() or last.text[-1] in ")—–-" or (last.text[-1], box.text) == ("%", ")"))
        ):
            if is_year(last.text) or (box.text[0] != ")" and not is_amount(last.text + _unclosed(last))):
                joined.append(box)
            else:
                joined[-1] = Box(last.text + box.text, last.left, box.right, last.tag, last.place)
        elif not (last and _is_mark(box, last)):
            joined.append(box)
    return joined


@lru_cache(maxsize=16384)
def is_amount(text: str) -> bool:
    """A figure or a range of them, but not one that heads columns: a year, `$000`, or the "1 - 3" of years."""
    if figure_in(text) is None:
        return ("%" in text or "." in text) and RANGE.fullmatch(text) is not None
    return not is_year(text) and not _UNIT.fullmatch(text)


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(text) is not None


def is_stand_in(text: str) -> bool:
    """What fills the place of a figure that does not apply, such as "n/a"."""
    return _NO_FIGURE.fullmatch(text) is not None


def is_reference(text: str) -> bool:
    """The number of a note or page: "4", "5(a)", "3.2, 7"."""
    return len(text) <= 20 and _REFERENCE.fullmatch(text) is not None


def is_numbered_mark(text: str) -> bool:
    """Whether a text could be a footnote's number as well as a small negative figure."""
    return _NUMBERED_MARK.fullmatch(text) is not None


def without_marks(text: str) -> str:
    """A label or heading without its footnote marks."""
    return (_TRAILING_MARKS.sub("", text) or text) if len(text) < 400 and not text[-1:].isalpha() else text


def _mended(boxes: Sequence[Box]) -> Iterator[Box]:
    """Without dot leaders, with "p" spelt as pence, and with a `$` that clung to the box before set free."""
    for box in boxes:
        text = box.text
        if ".." in text or ". ." in text or "…" in text:
            text = _LEADER.sub("", text).strip()
        if text.endswith(" $") and box is not boxes[-1] and figure_in(text[:-2]):
            cut = box.right - (box.right - box.left) / len(text)
            yield from (Box(text[:-2], box.left, cut, None, box.place), Box("$", cut, box.right))
        elif text[-1:] in _STARS and figure_in(bare := text.rstrip(f"{_STARS} ")):
            yield box.reading(bare)
        elif text.endswith(("p", "p)")) and _PENCE.fullmatch(text):
            yield box.reading(f"{text.replace('p', '')} pence")
        elif text:
            yield box if text is box.text else box.reading(text)


def _names_its_row(first: Box, boxes: Sequence[Box]) -> bool:
    """Whether a currency's code labels its row, as in a table of debt by currency. A sign would come again."""
    return first.text.isalpha() and sum(box.text == first.text for box in boxes) == 1


def _unclosed(box: Box) -> str:
    return ")" if box.text.count("(") > box.text.count(")") else ""


def _is_mark(box: Box, last: Box) -> bool:
    """A lone asterisk after a figure may stand for "not meaningful", but it is no figure either way."""
    return _MARK.fullmatch(box.text) is not None and not _MARK.fullmatch(last.text)
