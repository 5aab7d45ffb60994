"""Cuts into cells the lines that a data frame or an SQL client has padded with spaces."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from finrag_core.finance.quantities import parse_cell
from finrag_core.records.fields import is_just_a_period, names_a_period
from finrag_core.records.nodes import Scalar

IDENTIFIER = re.compile(r"[A-Za-z](?:[A-Za-z\d]*_\w+|[a-z\d]*(?<=[a-z])[A-Z][a-z]\w*)")

_WORD = re.compile(r"\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_DIGIT = re.compile(r"\d")
_ELLIPSES = ("...", "..")

Line = re.Match[str]
Cells = list[Scalar]


def find_frames(lines: Sequence[Line]) -> Iterator[tuple[list[Cells], int, int]]:
    """Yield each frame's header and rows, with its start and end.

    pandas prints a wide frame in parts, each but the last marked with a backslash, and a series as a column of fields.
    """
    levelled = list(_with_two_levels(lines))
    yield from levelled
    taken = {cell.start for rows, _, _ in levelled for row in rows for cell in row}
    lines = [line for line in lines if line.start() not in taken]
    held: list[Cells] = []
    start = 0
    following = {line.start(): after[0] for line, after in pairwise(lines)}
    for run in _runs(lines):
        if "dtype: " in following.get(run[-1].start(), "") and (series := _series(run)):
            yield series, run[0].start(), run[-1].end()
            continue
        rows = _without_ellipses(_aligned(run))
        if len(held) == len(rows):
            rows = [left + right[1:] for left, right in zip(held, rows, strict=True)]
        else:
            start = run[0].start()
        held = [row[:-1] for row in rows] if rows[0][-1].text == "\\" else []
        yield from () if held else [(rows, start, run[-1].end())]


def _with_two_levels(lines: Sequence[Line]) -> Iterator[tuple[list[Cells], int, int]]:
    """Frames with a line of fields, and under each field the same periods."""
    for at, (upper, lower) in enumerate(pairwise(lines)):
        if not upper[0].startswith("  ") or _DIGIT.search(upper[0]) or len(fields := _PHRASE.findall(upper[0])) < 2:
            continue
        periods = [word for word in lower[0].split() if _DIGIT.search(word)]
        own = list(dict.fromkeys(periods))
        if len(own) < 2 or periods != own * len(fields) or not all(map(is_just_a_period, own)):
            continue
        first = at + 2 + any(not _DIGIT.search(line[0]) for line in lines[at + 2 : at + 3])  # The index's name.
        body = list(takewhile(bool, (_row(lines[below], len(periods)) for below in range(first, len(lines)))))
        names = ["name", *(f"{field}_{period}" for field in fields for period in own)]
        yield from [([[Scalar(name, 0, 0) for name in names], *body], upper.start(), body[-1][-1].end)] if body else ()


def _row(line: Line, width: int) -> Cells:
    """A name and so many figures; nothing if the line is no such row."""
    values = [_stripped(line, *word.span()) for word in _WORD.finditer(line[0])][1:][-width:]
    name = _stripped(line, 0, values[0].start - line.start()) if len(values) == width else None
    is_row = name and name.text[0].isalpha() and all(value.text == "NaN" or parse_cell(value.text) for value in values)
    return [name, *values] if name and is_row and not names_a_period(name.text) else []


def _series(lines: Sequence[Line]) -> list[Cells]:
    """The fields as the header of one row."""
    cuts = [max(line[0].rfind("  "), 0) for line in lines]
    names = [_stripped(line, 0, cut) for line, cut in zip(lines, cuts, strict=True)]
    values = [_stripped(line, cut, len(line[0])) for line, cut in zip(lines, cuts, strict=True)]
    return [names, values] if all(cuts) else []


def _without_ellipses(rows: list[Cells]) -> list[Cells]:
    """Drop the row and the column that stand for those that were not printed."""
    kept = [at for at, name in enumerate(rows[0]) if name.text not in _ELLIPSES]
    return [[row[at] for at in kept] for row in rows if row[-1].text not in _ELLIPSES] or rows


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The runs of lines that are padded to one length, as a data frame's are. The index's name may be shorter."""
    run: list[Line] = []
    for line in lines:
        width = len(run[0][0]) if run else -1
        names_the_index = len(run) == 1 and not _DIGIT.search(line[0]) and len(line[0].rstrip()) < width
        is_padded_alike = abs(len(line[0]) - width) <= _ragged(run) and "  " in line[0] + run[0][0]
        if not (names_the_index or is_padded_alike) or line.string.endswith(("\n\n", "\n\r\n"), 0, line.start()):
            yield from [run] if len(run) > 1 else ()
            run = []
        run.append(line)
    yield from [run] if len(run) > 1 else ()


def _ragged(run: Sequence[Line]) -> int:
    """Columns that are set flush left end unevenly. Only a header that names fields makes that worth trying."""
    header = run[0][0] if run else ""
    names_fields = "  " in header and (IDENTIFIER.search(header) or any(map(names_a_period, _PHRASE.findall(header))))
    return 16 if names_fields else 0


def _aligned(lines: Sequence[Line]) -> list[Cells]:
    """Cut at wide gaps if all lines have as many. Else cut where all are blank, but not within a heading or a name."""
    if not lines[0][0].startswith(" "):
        phrases = [[_stripped(line, *found.span()) for found in _PHRASE.finditer(line[0])] for line in lines]
        if len(set(map(len, phrases))) == 1:
            return phrases
    header, *body = (line[0] for line in lines)
    named = not _DIGIT.search(body[0]) and len(body) > 1
    if named:
        # The names of the index stand on a line of their own.
        index = body.pop(0).partition("...")[0].rstrip()
        header = index + header[len(index) :]
    overlay = [" "] * max(len(line[0]) for line in lines)
    for word in (word for text in (header, *body) for word in _WORD.finditer(text)):
        overlay[word.start() : word.end()] = word[0]
    pieces = [piece.span() for piece in _WORD.finditer("".join(overlay))]
    edges = [0, *(one[1] for one, other in pairwise(pieces) if _are_apart(header, body, one, other)), len(overlay)]
    rows = [[_stripped(line, *span) for span in pairwise(edges)] for line in lines[1 + named :]]
    return [[Scalar(header[start:end].strip(), 0, 0) for start, end in pairwise(edges)], *rows]


def _are_apart(header: str, body: Sequence[str], one: tuple[int, int], other: tuple[int, int]) -> bool:
    left, right = ([text for line in body[:50] if (text := line[slice(*span)].strip())] for span in (one, other))
    if not left:
        return False
    if other[0] - one[1] > 1 or (header[slice(*one)].strip() and header[slice(*other)].strip()):
        return True
    return any(texts and all(parse_cell(text) or is_just_a_period(text) for text in texts) for texts in (left, right))


def _stripped(line: Line, start: int, end: int) -> Scalar:
    text = line[0][start:end]
    first = line.start() + start + len(text) - len(text.lstrip())
    return Scalar(text.strip(), first, first + len(text.strip()))
