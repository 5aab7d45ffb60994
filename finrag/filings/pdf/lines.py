"""Loose pieces of text, put into lines and joined into spans. Distances are in ems."""

import re
from collections.abc import Callable
from itertools import pairwise
from operator import attrgetter

from finrag.filings.pdf.geometry import Line, TextSpan
from finrag.filings.pdf.glyphs import readable
from finrag.filings.pdf.text_shapes import SIGNS, is_figure, is_marker, word_count

_SAME_LINE = 0.45
_NEXT_LINE = 0.7
_NO_SPACE = 0.12
_UNDER_A_SPACE = 0.24
_BETWEEN_FIGURES = 0.42
_BETWEEN_CELLS = 0.75
_LOOSE_SPACE = 1.6

_LEADER = re.compile(r"(?: ?[.·…_]){4,} ?|…{2,}")
_TWO_DOTS = re.compile(r"[.·…_] ?[.·…_]")
"""Part of every leader, and far quicker to look for."""
_FOOTNOTE_MARK = re.compile(r"\(?(?:\d{1,2}(?:, ?\d{1,2})*|[a-z])\)?")
_REST_OF_NUMBER = re.compile(r",\d{3}(?!\d)|\.\d|\)|%")
_BRACKETED_MARKS = re.compile(r"(?:\(\w\w?\),? ?)+")
_GROUPED_NUMBER = re.compile(r"[($]*\d{1,3}(?:,\d{3})+(?:\.\d+)?\)?|[($]*\d+\.\d+\)?%?|[—–]")
_SPLIT_NUMBER = re.compile(rf"[-–−({SIGNS} ]*\d[\d,.]* [\d,. ]*\d[ )%]*")
_WHOLE_NUMBER = re.compile(r"\D*(?:\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+(?:\.\d\d?)?|(?:\.\d{3})+(?:,\d\d?)?|\.\d\d?))\D*")
_SPACED_THOUSANDS = re.compile(r"\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")
_SPLIT_DIGITS = re.compile(rf"[-–−({SIGNS}]*(?:\d \d\d?|\d\d \d)\)?%?")


def page_lines(pieces: list[TextSpan]) -> list[Line]:
    """Lines across the whole page, from the top down."""
    lines = group_lines(pieces)
    for line in lines:
        line.spans = _without_leaders(_join(line.spans))
    return [line for line in lines if line.spans]


def group_lines(spans: list[TextSpan]) -> list[Line]:
    """Put spans whose baselines nearly agree on one line."""
    lines: list[Line] = []
    longest = 0
    for span in sorted(spans, key=attrgetter("baseline")):
        if not lines or not _belongs(span, lines[-1]):
            lines.append(Line([], span.baseline, span.size))
            longest = 0
        line = lines[-1]
        line.spans.append(span)
        if span.size > 1.2 * line.size or (len(span.text) > longest and span.size > 0.85 * line.size):
            line.baseline, line.size, longest = span.baseline, span.size, len(span.text)
    for line in lines:
        line.spans.sort(key=attrgetter("left"))
    return lines


def _belongs(span: TextSpan, line: Line) -> bool:
    drop = span.baseline - line.baseline
    if drop < _SAME_LINE * min(span.size, line.size):
        return True
    under_superscripts = line.size < 0.85 * span.size and all(len(mark.text) <= 8 for mark in line.spans)
    return under_superscripts and drop < 0.6 * span.size


def _join(pieces: list[TextSpan]) -> list[TextSpan]:
    """Join neighbours: first those of one size and baseline, so that a superscript is whole when it is judged."""
    if len(pieces) == 1:
        return pieces
    spans = _join_where(_join_where(pieces, _level_addition), _addition)
    for span in spans:
        span.text = _without_gaps(span.text)
    return spans


def _without_gaps(text: str) -> str:
    """Close up a figure that was drawn in parts, such as "1, 906", if the parts make one well-formed number."""
    if not _SPLIT_NUMBER.fullmatch(text) or _SPACED_THOUSANDS.fullmatch(text):
        return text
    closed = text.replace(" ", "")
    return closed if _WHOLE_NUMBER.fullmatch(closed) else text


def _join_where(pieces: list[TextSpan], addition_of: Callable[[TextSpan, TextSpan], str | None]) -> list[TextSpan]:
    spans = [pieces[0]]
    for previous, piece in pairwise(pieces):
        span = spans[-1]
        if _is_overprint(previous, piece):
            span.bold = True
        elif (addition := addition_of(span, piece)) is None:
            spans.append(piece)
        else:
            if piece.size > 0.85 * span.size and len(piece.text) > 1:
                span.bold = piece.bold and (span.bold or len(span.text) == 1)
            if piece.size > span.size and len(piece.text) >= len(span.text):
                span.baseline, span.size = piece.baseline, piece.size
            span.text += addition
            span.right = max(span.right, piece.right)
    return spans


def _is_overprint(first: TextSpan, second: TextSpan) -> bool:
    """Text drawn twice, a hair apart, to look bold."""
    return (
        second.right - second.left > 0
        and second.left - first.left < min(0.1 * first.size, 0.4 * (second.right - second.left))
        and first.text.startswith(second.text)
        and first.right - first.left > 0
    )


def _level_addition(span: TextSpan, piece: TextSpan) -> str | None:
    return _addition(span, piece) if abs(span.baseline - piece.baseline) < 0.1 * piece.size else None


def _addition(span: TextSpan, piece: TextSpan) -> str | None:
    """What `piece` adds to the text of `span`, or None if it stands apart."""
    em = max(span.size, piece.size)
    gap = (piece.left - span.right) / em
    if gap > _BETWEEN_CELLS or abs(span.baseline - piece.baseline) > _NEXT_LINE * em:
        return None
    if _is_raised(piece, span) and _FOOTNOTE_MARK.fullmatch(piece.text):
        return f" ({piece.text.strip('()')})"  # In brackets, it cannot be read as one more digit.
    if _is_raised(piece, span) and _BRACKETED_MARKS.fullmatch(piece.text):
        return " " + piece.text
    if _is_raised(span, piece):
        return " " + piece.text
    if gap < _NO_SPACE:
        return None if piece.text[0] == "$" and is_figure(span.text) else piece.text
    if span.text[-1].isdigit() and _REST_OF_NUMBER.match(piece.text):
        return piece.text
    if gap < _UNDER_A_SPACE and _SPLIT_DIGITS.fullmatch(f"{span.text} {piece.text}"):
        return piece.text
    if is_figure(piece.text) and is_figure(span.text) and _are_two_figures(span.text, piece.text, gap):
        return None
    return " " + piece.text


def _is_raised(mark: TextSpan, text: TextSpan) -> bool:
    return mark.size < 0.85 * text.size and text.baseline - mark.baseline > 0.15 * text.size


def _are_two_figures(first: str, second: str, gap: float) -> bool:
    if not first[-1].isdigit() and first[-1] not in ")%—–":
        return False
    return gap > _BETWEEN_FIGURES or second[0] == "$" or all(map(_GROUPED_NUMBER.fullmatch, (first, second)))


def _without_leaders(spans: list[TextSpan]) -> list[TextSpan]:
    """Clean each span's text, and cut it where a row of dots leads from a label to its figure."""
    kept = []
    for span in spans:
        text = span.text = readable(span.text)
        if not (_TWO_DOTS.search(text) and _LEADER.search(text)):
            kept += [span] if text else []
            continue
        label, *rest = _LEADER.split(text)
        letter = min(0.5 * span.size, (span.right - span.left) / len(text) * 1.5)
        if label:
            kept.append(
                TextSpan(label, span.left, span.left + letter * len(label), span.baseline, span.size, span.bold)
            )
        if figure := " ".join(rest).strip():
            kept.append(
                TextSpan(figure, span.right - letter * len(figure), span.right, span.baseline, span.size, span.bold)
            )
    return kept


def close_up(line: Line) -> Line:
    """Within one column, join what only looks like cells: a bullet and its text, or widely spaced words."""
    if len(line.spans) == 1:
        return line
    justified = _is_justified(line)
    spans = [line.spans[0]]
    for span in line.spans[1:]:
        last = spans[-1]
        opens = len(spans) == 1 and is_marker(last.text) and _follows_marker(last, span)
        if justified or opens or _continues_sentence(last, span):
            bold = span.bold and (last.bold or opens)
            spans[-1] = TextSpan(f"{last.text} {span.text}", last.left, span.right, span.baseline, span.size, bold)
        else:
            spans.append(span)
    return Line(spans, line.baseline, line.size)


def _follows_marker(marker: TextSpan, span: TextSpan) -> bool:
    return not is_figure(span.text) and span.left - marker.right < (12 if len(marker.text) > 5 else 5) * span.size


def _is_justified(line: Line) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(line.spans)]
    return (
        len(gaps) >= 3
        and max(gaps) < min(min(gaps) + 0.15 * line.size, 3 * line.size)
        and sum(span.text[0].islower() for span in line.spans) >= 2
    )


def _continues_sentence(before: TextSpan, after: TextSpan) -> bool:
    if after.left - before.right > _LOOSE_SPACE * after.size or is_figure(after.text) or is_figure(before.text):
        return False
    return before.text[-1] in ".:;" or max(word_count(before.text), word_count(after.text)) >= 7
