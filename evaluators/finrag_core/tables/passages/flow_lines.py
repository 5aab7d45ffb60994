"""Splits each line of a passage into its words and the figures that end it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from finrag_core.finance.periods import MONTHS
from finrag_core.tables.passages.spacing import has_run_on_words, restore_spaces

PROSE_WORDS = 13

_GAP = r"[ \t\u00a0]"
_VALUE_TEXT = rf"""
    (?:[-−–]?\(?(?:(?:US)?[$€£¥]{_GAP}{{0,60}}+)?\(?[-−–]?
       (?:\d(?:[\d,.'\u202f]{{0,30}}\d)?|\.\d{{1,6}})(?:\ ?\))?(?:{_GAP}{{0,2}}%\)?|x)?
       (?:\*+|(?<=\d)\(\w\)|\ ?\([a-z]\))?
     | (?:[$€£¥]{_GAP}{{0,60}}+)?(?:[-–—−]{{1,3}}(?:\ ?%)?|N/?[AM]|n/?[am]))
    (?=[\s$€£¥(]|$)"""
_VALUE = re.compile(_VALUE_TEXT, re.VERBOSE)
_RUN = re.compile(
    rf"""(?=[-–—−($€£¥.\dUNn])(?:(?<=[\s.])(?<!\d\.)|^|(?=\$))
    (?:{_VALUE_TEXT}{_GAP}*+){{1,60}}+(?:[$€£¥%]{_GAP}*+)*+""",
    re.VERBOSE,
)
_LONE_FIGURE = re.compile(r"\s*+((\()?\d{1,3}(?:,\d{3}){0,6}(?:\.\d{1,6})?(?(2)\))|[–—])\s*+\$?\s*+")
"""Most lines, where each cell has one. They need none of the slower patterns."""
_MAY_HOLD_VALUES = re.compile(r"[\d–—−]|-(?![A-Za-z])|N/?[AM]|n/?[am](?![a-z])")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\(\w\)|\*+)?")
_BEFORE_A_NUMBER = re.compile(
    rf"(?i)(?:\b(?:(?:{'|'.join(MONTHS)})[a-z]*\.?|level|tier|note|item|page|series|phase|class|of|to|and)) *$"
)
_LEADING_DATES = re.compile(r"(?:[\w ]{1,40}? \d\d?, (?:19|20)\d\d ){2,8}(?=[A-Z])")
_LEADER = re.compile(r"(?:\s?\.){3,}\s*$")
_RULE = re.compile(r"[-=_\s]{4,}|\s*(?:\([a-z]\))+\s*")
"""A ruling line, or a footnote mark that stood beside a figure."""
_WIDE_GAP = re.compile(r"\s{2,}|\t")


class Value(NamedTuple):
    """One figure at the end of a line; `edge` is the place in the line where it ends."""

    text: str
    start: int
    end: int
    edge: int


@dataclass(slots=True)
class Line:
    """A line's words and the figures that end it. `blanks` counts the empty lines below."""

    label: str
    values: tuple[Value, ...]
    start: int
    indent: int
    blanks: int = 0

    @property
    def pieces(self) -> list[str]:
        """The texts that wide gaps keep apart."""
        return _WIDE_GAP.split(self.label)


def is_prose(label: str) -> bool:
    return label.count(" ") >= PROSE_WORDS - 1 and len(label.split()) >= PROSE_WORDS and "  " not in label


def read_lines(text: str, start: int, end: int) -> list[Line]:
    """Return the lines that hold anything. A line that holds several rows is cut after each."""
    run_on = has_run_on_words(text[start:end])
    lines: list[Line] = []
    offset = start
    for line in text[start:end].split("\n"):
        bare = line.strip()
        if not bare:
            if lines:
                lines[-1].blanks += 1
        elif not bare.strip(" \t\u00a0$€£¥%)"):
            if bare in (")", "%", ")%") and lines and lines[-1].values:
                lines[-1] = _closed(lines[-1], bare)
        elif lone := _LONE_FIGURE.fullmatch(line):
            value = Value(lone[1], offset + lone.start(1), offset + lone.end(1), lone.end(1))
            lines.append(Line("", (value,), offset, 0))
        elif not _RULE.fullmatch(line):
            lines += (_line(*segment, run_on) for segment in _segments(line.rstrip(), offset))
        offset += len(line) + 1
    return [line for line in lines if line.label or line.values]


def _line(label: str, values: tuple[Value, ...], start: int, run_on: bool) -> Line:
    words = label.strip()
    words = _LEADER.sub("", words).strip() if words.endswith(("..", ". .")) else words
    indent = len(label) - len(label.lstrip(" "))
    return Line(restore_spaces(words) if run_on else words, values, start, indent if indent > 1 else 0)


def _closed(line: Line, suffix: str) -> Line:
    """Join a bracket or percent sign on a line of its own to the figure above it."""
    *others, last = line.values
    if last.text.endswith(("%", suffix)):
        return line
    return Line(line.label, (*others, last._replace(text=last.text + suffix)), line.start, line.indent)


def _segments(line: str, offset: int) -> Iterator[tuple[str, tuple[Value, ...], int]]:
    position = 0
    for run in _RUN.finditer(line) if _MAY_HOLD_VALUES.search(line) else ():
        found = list(_VALUE.finditer(line, run.start(), run.end()))
        at_end = run.end() == len(line)
        if not at_end and (len(found) < 2 or not line[run.end()].isupper()):
            continue
        label_end = found[0].start()
        while found and _belongs_to_label(found[0][0], line[max(position, label_end - 12) : label_end]):
            label_end = found.pop(0).end()
        if found and not at_end and (len(found) < 2 or _YEAR.fullmatch(found[-1][0])):
            continue
        if len(found) == 1 and is_prose(line[position:label_end]):
            break
        values = (Value(" ".join(v[0].split()), offset + v.start(), offset + v.end(), v.end()) for v in found)
        if not position and (header := _LEADING_DATES.match(line, 0, label_end)):
            yield header[0], (), offset
            position = header.end()
        yield line[position:label_end], tuple(values), offset + position
        position = run.end()
    if position < len(line):
        yield line[position:], (), offset + position


def _belongs_to_label(text: str, before: str) -> bool:
    """Years head columns or end labels, and so do the numbers in "June 30", "Level 1" and "net of tax of $9"."""
    numbered = len(text) <= 2 and text.isdigit() and _BEFORE_A_NUMBER.search(before)
    return bool(_YEAR.fullmatch(text) or numbered or (text[0] in "$€£" and before.endswith((" and ", " of "))))
