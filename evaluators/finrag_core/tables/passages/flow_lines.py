"""Splits each line of a passage into its words and the figures that end it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from finrag_core import lexicon
from finrag_core.tables.layout.boxes import is_numbered_mark, is_year
from finrag_core.tables.layout.grid import Box
from finrag_core.tables.layout.panels import names_period
from finrag_core.tables.passages.cell_markup import LINE_BREAK
from finrag_core.tables.passages.flattened import lost_lines
from finrag_core.tables.passages.repairs import repaired
from finrag_core.tables.passages.spacing import has_run_on_words, restore_spaces
from finrag_core.tables.passages.years import are_amounts, as_amount, groups_digits

PROSE_WORDS = 13
_LONGEST_LABEL = 120

_GAP = r"[ \t\u00a0]"
_VALUE_TEXT = rf"""
    (?:\d[\d.]{{0,6}}\ ?%\ ?[-–]\ ?\d[\d.]{{0,6}}\ ?%
     | {lexicon.fragment("range_of_years")} | {lexicon.fragment("term")} | (?<=\d\ )\d\d?-\d\d?
     | \d\d?(?:,\ \d\d?){{1,5}} | -?\d\.\d{{1,20}}[eE][+-]\d\d
     | [-−–+]?\(?(?:(?:US)?[$€£¥₹]{_GAP}{{0,60}}+)?\(?[-−–]?
       (?:\d(?:[\d,.'\u2009\u202f]{{0,30}}\d)?|\.\d{{1,6}})(?:\ ?\))?(?:{_GAP}{{0,2}}%\)?|x|p\)?|pp|p?pts?|bps)?
       (?:\*+|(?<=[\d)])\(\w\)|\ ?\([a-zA-Z]\))?
     | (?:[$€£¥]{_GAP}{{0,60}}+)?(?:[-–—−]{{1,3}}(?:\ ?%)?|N/?[AM]|n/?[am]|n\.[am]\.|(?<=\s)\*{{1,2}})
     | (?<=[\d)%–]\ )Flat | (?<=[\d–]\ [\d–]\ )\.$)
    (?=[\s$€£¥(]|$|(?<=\d{{3}})[A-Z][a-z])"""
_VALUE = re.compile(_VALUE_TEXT, re.VERBOSE)
_RUN = lexicon.compiled(
    rf"""(?=[-–—−+($€£¥₹.\dUNn])(?:(?<=[\s.])(?<!\d\.)|^|(?=\$)|(?<=[a-z]{{2}}[a-z)])(?=[(—]|\d|-\d{{1,3}},\d{{3}}))
    (?:{_VALUE_TEXT}{_GAP}*+){{1,60}}+(?:[$€£¥%]{_GAP}*+)*+""",
    re.VERBOSE,
)
_LONE_FIGURE = re.compile(r"\s*+((\()?\d{1,3}(?:,\d{3}){0,6}(?:\.\d{1,6})?(?(2)\))|[–—])\s*+\$?\s*+")
"""Most lines, where each cell has one. They need none of the slower patterns."""
_MAY_HOLD_VALUES = re.compile(r"[\d–—−]|-(?![A-Za-z])|N/?[AM]|n/?[am](?![a-z])")
_STUB = lexicon.pattern("scale_before_headings")
_TERM = lexicon.pattern("term")
_YEARS = lexicon.pattern("years_in_a_row")
_PERIOD_COLUMN = lexicon.pattern("heading_of_periods")
_BEFORE_A_NUMBER = lexicon.pattern("word_before_a_number")
_BEFORE_A_YEAR = lexicon.pattern("word_before_a_year")
_RANGE_START = lexicon.pattern("start_of_a_range")
_UNFINISHED = lexicon.pattern("unfinished_label")
_INTRODUCES = lexicon.pattern("introduces_a_table")
_MARK = re.compile(r"(?<=[\d)%—–]) ?\([A-Za-z]\)$|(?<=\))\(\d\)$")
_OPEN_ASIDE = re.compile(r"\([A-Za-z][^()]*$")
_NAME_START = re.compile(r"\s+(?=[A-Z])")
_UNSEEN = re.compile(r"[\xa0\u200b\ufeff]|\*\*")
_RUN_OF_YEARS = lexicon.pattern("run_of_years")
_LEADER = re.compile(r"(?:\s?\.){3,}\s*$")
_RULE = re.compile(r"[-=_\s]{4,}|\s*(?:\([a-z]\))+\s*")
"""A ruling line, or a footnote mark that stood beside a figure."""
_WIDE_GAP = re.compile(r"\s{2,}|\t")


@dataclass(slots=True)
class FlowLine:
    """A line's words and the figures that end it. `blanks` counts the empty lines below."""

    label: str
    values: tuple[Box, ...]
    start: int
    indent: int
    blanks: int = 0
    goes_on: bool = False
    """Whether it is the rest of the line above."""
    mid_line: bool = False
    """Whether it was cut from a line that holds several rows."""
    ends_prose: bool = False
    """Whether it is the end of a wrapped sentence, however short."""

    @property
    def in_prose(self) -> bool:
        return (
            self.ends_prose or is_prose(self.label) or (self.label[-1] in ".:" and bool(_INTRODUCES.search(self.label)))
        )

    @property
    def pieces(self) -> list[str]:
        """The texts that wide gaps keep apart."""
        return _WIDE_GAP.split(self.label)

    @property
    def has_stub(self) -> bool:
        """Whether it opens with the table's scale, and goes on with the headings of columns."""
        return bool(_STUB.match(self.label)) and self.label[-1] not in ".:"

    def names(self, width: int) -> list[str]:
        """One name for each column, if wide gaps or capitals part the line into that many, or into one more."""
        if len(pieces := self.pieces) in (width, width + 1):
            return pieces[-width:]
        words = _NAME_START.split(_STUB.sub("", self.label))
        headed = len(words) == width + 1 and _PERIOD_COLUMN.fullmatch(words[0])
        return words[-width:] if headed or (len(words) == width and (width > 3 or len(set(words)) < width)) else []


def is_prose(label: str) -> bool:
    """Whether a line has many words, a good part of them in lower case, and hardly any wide gaps."""
    if label.count(" ") < PROSE_WORDS - 1 or len(words := label[:400].split()) < PROSE_WORDS:
        return False
    return 3 * sum(word[0].islower() for word in words) > len(words) > 4 * len(_WIDE_GAP.findall(label[:400]))


def read_lines(text: str, start: int, end: int) -> list[FlowLine]:
    """Return the lines that hold anything. A line that holds several rows is cut after each."""
    # Each replacement is as long as what it replaces, so that the offsets hold.
    text = LINE_BREAK.sub(lambda mark: "\n".rjust(len(mark[0])), text[start:end])
    text = repaired(_UNSEEN.sub(lambda mark: " " * len(mark[0]), text))
    run_on, grouped = has_run_on_words(text), groups_digits(text)
    lines: list[FlowLine] = []
    offset = start
    heads: list[str] | None = None
    for line in text.split("\n"):
        bare = line.strip()
        if not bare:
            if lines:
                lines[-1].blanks += 1
        elif not bare.strip(" \t\u00a0$€£¥%)"):
            if bare in (")", "%", ")%") and lines and lines[-1].values:
                lines[-1] = _closed(lines[-1], bare)
        elif lone := _LONE_FIGURE.fullmatch(line):
            lines.append(FlowLine("", (_value(lone, offset, 1),), offset, 0))
        elif not _RULE.fullmatch(line):
            own = [_line(*segment, run_on) for segment in _segments(line.rstrip(), offset, grouped, heads)]
            heads = (
                heads
                if own[-1].values
                else _years_at_the_end(own[-1].label) or (heads if own[-1].label.endswith(":") else None)
            )
            lines += own if len(own) == 1 else (replace(one, mid_line=True) for one in own)
        offset += len(line) + 1
    return _with_wraps([line for line in lines if line.label or line.values])


def _with_wraps(lines: list[FlowLine]) -> list[FlowLine]:
    """Mark the lines that go on from the one above."""
    for above, line in pairwise(lines):
        if line.label and above.label and not above.values and not above.label.endswith((".", ":")):
            unfinished = _UNFINISHED.search(above.label[-14:]) and not above.label[-2:-1].isdigit()
            line.goes_on = line.label[0].islower() or bool(unfinished)
            line.ends_prose = not line.values and line.label.endswith((".", ":")) and is_prose(above.label)
    return lines


def _years_at_the_end(label: str) -> list[str]:
    return list(takewhile(is_year, reversed(label[-80:].split()))) if label[-1:].isdigit() else []


def _value(match: re.Match[str], offset: int, group: int = 0) -> Box:
    return Box(
        _MARK.sub("", " ".join(match[group].split())),
        0,
        0,
        None,
        (offset + match.start(group), offset + match.end(group)),
    )


def _line(label: str, values: tuple[Box, ...], start: int, run_on: bool) -> FlowLine:
    words = label.strip()
    words = _LEADER.sub("", words).strip() if words.endswith(("..", ". .")) else words
    indent = len(label) - len(label.lstrip(" "))
    return FlowLine(restore_spaces(words) if run_on else words, values, start, indent if indent > 1 else 0)


def _closed(line: FlowLine, suffix: str) -> FlowLine:
    """Join a bracket or percent sign on a line of its own to the figure above it."""
    *others, last = line.values
    if last.text.endswith(("%", suffix)):
        return line
    return FlowLine(line.label, (*others, last.reading(last.text + suffix)), line.start, line.indent)


def _segments(
    line: str, offset: int, grouped: bool | None, heads: Sequence[str] | None
) -> Iterator[tuple[str, tuple[Box, ...], int]]:
    position = 0
    runs = list(_RUN.finditer(line)) if _MAY_HOLD_VALUES.search(line) else []
    for run in runs:
        at_end, stop = run.end() == len(line), run.end()
        ends_row = at_end or line[stop].isupper()
        beside = 0 if ends_row else _figures_beside(line, runs[-1])
        if not ends_row and not beside:
            continue
        values = [_value(found, offset) for found in _VALUE.finditer(line, *run.span())]
        if not at_end and (len(values) < 2 or (ends_row and _opens_an_aside(values[-1].text))):
            continue
        label = line[max(position, run.start() - _LONGEST_LABEL) : run.start()]
        values, label_end = _without_label(label, values, offset + run.start(), grouped, heads)
        values, label_end = _without_marks(values), label_end - offset
        if beside:
            if len(values) not in (beside, beside + 1):
                continue
            values, stop = values[:beside], values[beside - 1].place[1] - offset + 1
        while grouped and not at_end and len(values) > 2 and is_year(values[-1].text):
            stop = values.pop().place[0] - offset  # It heads the next table.
        if values and not at_end and (len(values) < 2 or is_year(values[-1].text)):
            continue
        if len(values) == 1 and (is_prose(line[position:label_end]) or _is_in_a_word(line, label_end, values[0].text)):
            break
        if len(values) == 1 and _RANGE_START.search(line, max(label_end - 30, 0), label_end):
            break
        words = line[position:label_end]
        is_flat = position or not at_end or (len(values) > 1 and _holds_several_lines(words))
        *upper, (left, _) = lost_lines(words) if is_flat and len(words) > 12 else [(0, 0)]
        yield from ((words[a:b].strip(), (), offset + position + a) for a, b in upper)
        yield words[left:].lstrip() if left else words, tuple(values), offset + position + left
        position = stop
    if position < len(line):
        yield line[position:], (), offset + position


def _opens_an_aside(text: str) -> bool:
    """As the day does in "$412 (30 June 2024: $398)"."""
    return text.startswith("(") and ")" not in text and len(text) < 4


def _holds_several_lines(words: str) -> bool:
    return len(words) > _LONGEST_LABEL or bool(_RUN_OF_YEARS.search(words))


def _figures_beside(line: str, last: re.Match[str]) -> int:
    """How many figures end a line, if that is several: a table in two halves has as many in the middle of it."""
    if last.end() < len(line) or len(line) > 2 * _LONGEST_LABEL or is_prose(line):
        return 0
    count = sum(not is_year(found[0]) for found in _VALUE.finditer(line, *last.span()))
    return count if count > 1 else 0


def _without_marks(values: list[Box]) -> list[Box]:
    """Where every figure has a currency sign, a "(1)" among them is a footnote's mark."""
    signed = [box for box in values if box.text[0] in "$€£"]
    marks = sum(box.text[0] == "(" and is_numbered_mark(box.text) for box in values)
    return signed if len(signed) > 1 and len(signed) + marks == len(values) and values[-1] is signed[-1] else values


def _is_in_a_word(line: str, start: int, text: str) -> bool:
    """Whether a lone number that clings to a word is a footnote's, or part of a name."""
    return line[start - 1 : start].isalpha() and len(text) < 4 and text[0] != "$"


def _without_label(
    label: str, values: list[Box], end: int, grouped: bool | None, heads: Sequence[str] | None
) -> tuple[list[Box], int]:
    """Leave to a label the numbers that end it. Returns the other values, and where the label ends."""
    texts = [box.text for box in values]
    may_be_amounts = not grouped and len(values) > 1 and label.strip() and not _BEFORE_A_YEAR.search(label[-12:])
    if may_be_amounts and all(map(is_year, texts)):
        if are_amounts(label.strip(), texts, grouped, heads):
            return [box.reading(as_amount(box.text)) for box in values], end
    elif may_be_amounts and is_year(texts[0]) and not names_period(label):
        return values, end
    count = int(len(texts) > 2 and is_numbered_mark(texts[0]) and all(map(is_year, texts[1:])))
    while count < len(values) and _belongs_to_label(texts[count:], label[-12:]):
        label, end, count = f"{label} {texts[count]} ", values[count].place[1], count + 1
    return values[count:], end


def _belongs_to_label(texts: Sequence[str], before: str) -> bool:
    """Years head columns or end labels, and so do the numbers in "June 30", "Level 1" and "net of tax of $9"."""
    text = texts[0]
    numbered = len(text) <= 2 and text.isdigit() and _BEFORE_A_NUMBER.search(before)
    dated = _YEARS.fullmatch(text) and (text[-1] != "%" or all(map(_YEARS.fullmatch, texts)))
    numbered = numbered or (text.endswith(")") and "(" not in text and _OPEN_ASIDE.search(before))
    return bool(dated or numbered or _TERM.fullmatch(text) or (text[0] in "$€£" and before.endswith((" and ", " of "))))
