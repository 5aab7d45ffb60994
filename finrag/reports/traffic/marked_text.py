"""Short quotations with figures marked in them. They are plain data, and only the template makes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core.passages import place_of
from finrag_evals import Passage

_MARGIN = 110
_MOST_COLUMNS = 8
_CELL = re.compile(r"(?<=\|)[^|]*(?=\|)")
_TABLE = re.compile(r"(?m)^(?P<header>\|.*\|)[ \t\r]*\n\|[-:| ]+\|[ \t\r]*(?:\n\|.*)+")


@dataclass(frozen=True, slots=True, order=True)
class Mark:
    start: int
    end: int
    role: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class TextRun:
    """A stretch of text, which is marked if it has a `role`."""

    text: str
    role: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Exhibit:
    """Where marked figures are printed: rows of a table under its header or, without a header, lines of one cell."""

    place: str
    title: str
    header: list[str]
    rows: list[list[list[TextRun]]]


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def marked(text: str, marks: Iterable[Mark], margin: int = _MARGIN) -> list[TextRun]:
    """Split a text at its marks, and leave out what is more than `margin` characters from all of them."""
    runs: list[TextRun] = []
    at = 0
    for mark in sorted(marks):
        if mark.end > at:
            runs.append(TextRun(_abridged(text[at : mark.start], margin if runs else 0, margin)))
            runs.append(TextRun(clip(text[max(at, mark.start) : mark.end], 2 * margin), mark.role, mark.note))
            at = mark.end
    runs.append(TextRun(_abridged(text[at:], margin if runs else 2 * margin, 0)))
    return [run for run in runs if run.text]


def exhibits(passage: Passage, marks: Sequence[Mark]) -> Iterator[Exhibit]:
    """Quote the marked rows of each Markdown table, and the marked lines of any other text."""
    text, where = passage.text, place_of(passage)
    for table in _TABLE.finditer(text):
        inside = [mark for mark in marks if table.end("header") < mark.start < table.end()]
        if inside and (exhibit := _table(where, table, inside)):
            marks = [mark for mark in marks if mark not in inside]
            yield exhibit
    if marks:
        yield Exhibit(where, "", [], [[marked(line, on_line)] for line, on_line in _lines(text, marks)])


def _table(where: str, table: re.Match[str], marks: Sequence[Mark]) -> Exhibit | None:
    """None if its rows do not line up with its header."""
    header = [clip(cell.strip(), _MARGIN) for cell in _CELL.findall(table["header"])]
    rows = [
        [_cell(cell[0], _within(on_line, *cell.span())) for cell in _CELL.finditer(line)]
        for line, on_line in _lines(table.string, [replace(mark, note="") for mark in marks])
    ]
    if any(len(row) != len(header) for row in rows):
        return None
    needed = {0, *(column for row in rows for column, cell in enumerate(row) if any(run.role for run in cell))}
    kept = sorted(needed) if len(header) > _MOST_COLUMNS else range(len(header))
    above = table.string[: table.start()].strip().splitlines()[-2:]
    title = " ".join(line for line in above if len(line) <= _MARGIN and not line.startswith("|"))
    return Exhibit(where, title, [header[i] for i in kept], [[row[i] for i in kept] for row in rows])


def _cell(text: str, marks: Sequence[Mark]) -> list[TextRun]:
    """A cell that is one figure is marked whole, so that "(120)" keeps its brackets."""
    if marks and not re.search(r"[^\W_]", text[: marks[0].start] + text[marks[0].end :]):
        return [TextRun(clip(" ".join(text.split()), _MARGIN), min(marks).role)]
    return marked(text, marks)


def _lines(text: str, marks: Sequence[Mark]) -> Iterator[tuple[str, list[Mark]]]:
    """Each line that has marks, with those marks. A figure that a line break splits keeps both lines."""
    at = 0
    for mark in sorted(marks):
        if mark.start >= at:
            start = text.rfind("\n", 0, mark.start) + 1
            at = mark.end + len(text[mark.end :].partition("\n")[0])
            yield text[start:at], _within(marks, start, at)


def _within(marks: Iterable[Mark], start: int, end: int) -> list[Mark]:
    inside = (mark for mark in marks if start <= mark.start < end)
    return [replace(mark, start=mark.start - start, end=min(mark.end, end) - start) for mark in inside]


def _abridged(text: str, head: int, tail: int) -> str:
    """Keep about so many characters at each end. Cuts fall between words, so that no figure is shown in part."""
    if len(text) <= head + tail:
        return text
    opening, closing = text[:head], text[len(text) - tail :]
    return f"{opening.rpartition(' ')[0] or opening} … {closing.partition(' ')[2] or closing}"
