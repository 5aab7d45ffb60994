"""Lines of running text, joined into paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from finrag.filings.model import Paragraph
from finrag.filings.pdf.geometry import Line
from finrag.filings.pdf.spelling import LINE_BREAK
from finrag.filings.pdf.text_shapes import is_page_number, names_scale, word_count

_LONGEST_HEADING = 200
_LARGER = 1.15

_BULLET = re.compile(r"[•●▪■◦○·‣➢►☐☒]")
_NUMBERED = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|[-–—*]) ")
_PLAIN_HEADING = re.compile(r"[a-z]?[A-Z][A-Za-z ,&/’'-]{1,60}[a-z]")
_CONTINUES_TITLE = re.compile(r"(?:OF|AND|IN|&) ")
_ITEM = re.compile(r"(?:item\s?\d{1,2}(?:\.\d\d)?[A-C]?|part [IV]+|note \d{1,2})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class BodyText:
    """How a page's ordinary text is set: its size and width in points, and its line spacing in ems."""

    size: float
    width: float
    spacing: float

    @classmethod
    def of(cls, lines: list[Line]) -> "BodyText":
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[round(line.size, 1)] += len(line.spans[0].text)
        spacings = sorted(
            spacing
            for above, below in pairwise(lines)
            if below.spans[0].text[0].islower()
            and 0.8 < (spacing := (below.baseline - above.baseline) / below.size) < 2.6
        )
        width = max([line.right - line.left for line in lines])
        return cls(sizes.most_common(1)[0][0], width, spacings[len(spacings) // 2] if spacings else 1.2)


def to_paragraphs(page_index: int, lines: list[Line], body: BodyText) -> Iterator[Paragraph]:
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or _breaks_before(lines, index, start, body):
            text = _joined(lines[start:index])
            emphasised = len(text) <= _LONGEST_HEADING and all(_stands_out(line, body) for line in lines[start:index])
            heading = emphasised or (index < len(lines) and _introduces(text, lines[index]))
            # A web page that was printed has the page numbers of the original anywhere on the sheet.
            if not is_page_number(text) or lines[start].size > _LARGER * body.size:
                yield Paragraph(page_index, text, heading)
            start = index


def _stands_out(line: Line, body: BodyText) -> bool:
    return line.bold or line.size > _LARGER * body.size or (line.text.isupper() and len(line.text) > 3)


def _introduces(text: str, below: Line) -> bool:
    """A few words that stand alone above running text: a heading in italics, in colour or in a font with no name."""
    return _PLAIN_HEADING.fullmatch(text) is not None and word_count(below.text) >= 10 and not starts_small(below.text)


def _breaks_before(lines: list[Line], index: int, start: int, body: BodyText) -> bool:
    above, line = lines[index - 1], lines[index]
    before, text = above.text, line.text
    runs_on = starts_small(text) and before[-1] not in ".:;" and not _NUMBERED.match(text)
    spacing = (line.baseline - above.baseline) / line.size
    if abs(line.size - above.size) > 0.08 * line.size or _BULLET.match(text):
        return True
    if spacing < 0:
        return not runs_on
    if spacing > max(body.spacing, 1.15) + 0.25:
        return not (runs_on and spacing < 2.1)
    if runs_on or (is_unfinished(before) and above.bold == line.bold and not _NUMBERED.match(text)):
        return False
    if _opens_block(above, line) or (above.bold and not line.bold and index - start <= 2 and before[-1] != ","):
        return True
    return _ends_short(above, line, lines[max(index - 4, 0) : index + 3], body)


def starts_small(text: str) -> bool:
    """Whether the text starts in mid-sentence, which one that starts with "iPhone" need not."""
    return text[0].islower() and not text[1:2].isupper()


def _opens_block(above: Line, line: Line) -> bool:
    """Whether the line is a list item, a caption or a title, even if the line above is full."""
    text = line.text
    if _NUMBERED.match(text) or _ITEM.match(text):
        return above.text[-1] in ".:;" or line.bold or word_count(above.text) < 5
    if text[0] == "(" and text[-1] == ")" and names_scale(text):
        return True
    return line.bold and not above.bold and above.text[-1] in ".:)"


def _ends_short(above: Line, line: Line, near: list[Line], body: BodyText) -> bool:
    """Whether the first word of `line` would have fitted on the line above, so that the break was meant."""
    margin = max(
        other.right
        for other in near
        if (other.left < above.right and other.right > above.left - 1e-3) or other is above
    )
    first_word = (len(line.text.partition(" ")[0]) + 2) * 0.6 * line.size
    if above.right + first_word < margin - line.size:
        return True
    width = above.right - above.left
    had_room = width < 30 * above.size and width + first_word < 0.85 * body.width
    is_title = above.bold or above.text.isupper() or _are_centred(above, line)
    return had_room and is_title and not _CONTINUES_TITLE.match(line.text)


def _are_centred(above: Line, line: Line) -> bool:
    shift_left, shift_right = above.left - line.left, line.right - above.right
    return abs(shift_left) > 0.2 * line.size and abs(shift_left - shift_right) < 0.3 * line.size


def is_unfinished(text: str) -> bool:
    return text[-1] in ",-&" or text.rpartition(" ")[2].lower() in {"of", "and", "the", "in", "to", "for", "on"}


def _joined(lines: list[Line]) -> str:
    parts = [lines[0].text]
    for line in lines[1:]:
        before, text = parts[-1], line.text
        if before.endswith("-") and before[-2:-1].strip() and not text.startswith(("and ", "or ")):
            parts[-1] = before[:-1] + LINE_BREAK
        else:
            parts.append(" ")
        parts.append(text)
    return "".join(parts)
