"""Takes the records out of a passage, and leaves its running text and printed tables."""

import re
from collections.abc import Iterator
from dataclasses import replace

from finrag_core.companies import Company
from finrag_core.records.captions import above_comments, title_of, under_title
from finrag_core.records.headed_rows import find_rows
from finrag_core.records.key_values import find_key_values
from finrag_core.records.literals import find_literals
from finrag_core.records.nodes import Document, Scalar
from finrag_core.records.record_figures import RecordFigure, Text, figures_of
from finrag_core.records.record_scope import RecordScope
from finrag_core.records.shapes import column_names, with_header
from finrag_core.records.tabulation import as_tables
from finrag_core.records.xml import find_xml
from finrag_core.tables.passages import PlacedTable
from finrag_core.text.markup import PlainText
from finrag_core.text.places import blank

LEAD_CHARACTERS = 200
QUERY_CHARACTERS = 600
MOST_NESTING = 3
"""How many times records may stand within a string of other records."""

_DIGIT = re.compile(r"\d")
_QUERY_OR_COMMENT = re.compile(r"\bSELECT |^# ", re.MULTILINE)

Records = list[tuple[PlacedTable, Company | None]]


def read_records(passage: str) -> tuple[Records, PlainText]:
    """The records of a passage as tables, each with its company, and the rest of the passage.

    In the rest, the records give way to the texts that they hold, such as the chunks that a search returned.
    """
    whole = PlainText(passage, range(len(passage)))
    tables: Records = []
    pieces = list(_read(whole, RecordScope(), tables, MOST_NESTING))
    if len(pieces) == 1:
        return tables, pieces[0]
    origins = [origin for piece in pieces for origin in (*piece.origins, *[piece.origins[-1]] * 2)]
    return tables, PlainText("".join(f"{piece.text}\n\n" for piece in pieces), origins)


def _read(source: PlainText, outer: RecordScope, tables: Records, nesting: int) -> Iterator[PlainText]:
    """Add the tables of a text's records to `tables`, and yield the pieces of text that are left."""
    text, position = source.text, 0
    for group in _groups(text) if nesting and _DIGIT.search(text) else ():
        start, end = group[0].start, group[-1].end
        above = text[max(start - QUERY_CHARACTERS, position) : start]
        title, names = title_of(_last_lines(above)), column_names(above)
        scope = under_title(outer, title)
        scope = above_comments(scope, text[end:]) if len(text) - end < QUERY_CHARACTERS else scope
        found = list(figures_of([with_header(document.root, names) for document in group], scope))
        if not found:
            continue
        yield from _piece(source, position, start)
        entries = [replace(one, value=_placed(one.value, source)) for one in found if isinstance(one, RecordFigure)]
        tables += as_tables(entries, title.replace("\n", " "), *source.original_span(start, end))
        for inner in (one for one in found if isinstance(one, Text)):
            yield from _read(_labelled(inner, source), inner.scope, tables, nesting - 1)
        position = end
    yield from _piece(source, position, len(text)) if position else [source]


def _groups(text: str) -> Iterator[list[Document]]:
    """Each format is looked for in what the stricter ones left. Documents in a row, as JSON Lines are, go together."""
    documents: list[Document] = []
    for find in (find_literals, find_xml, find_rows, find_key_values):
        documents += find(blank(text, documents, "\n"))
    group: list[Document] = []
    for document in sorted(documents, key=lambda document: document.start):
        if group and text[group[-1].end : document.start].strip(" \t\r\n,"):
            yield group
            group = []
        group.append(document)
    yield from [group] if group else ()


def _last_lines(above: str) -> str:
    """The text just above some records. A query or a comment is taken from its start, however long."""
    opening = _QUERY_OR_COMMENT.search(above)
    return above[min(opening.start() if opening else len(above), max(len(above) - LEAD_CHARACTERS, 0)) :]


def _piece(source: PlainText, start: int, end: int) -> Iterator[PlainText]:
    if source.text[start:end].strip():
        yield PlainText(source.text[start:end], source.origins[start:end])


def _placed(value: Scalar, source: PlainText) -> Scalar:
    """A value of a text within the passage, placed in the passage itself."""
    if source.origins == range(len(source.text)):
        return value
    origins = [source.origins[offset] for offset in value.offsets]
    return Scalar(value.text, origins[0], origins[-1] + 1, origins)


def _labelled(inner: Text, source: PlainText) -> PlainText:
    """A short value such as "$4.2 to $4.4 billion" needs its field's name, and its record's period, to be read."""
    value, period = _placed(inner.value, source), inner.scope.period
    words = (period.heading() if period else "", *inner.scope.path[-1:], inner.scope.item, inner.key.words)
    is_short = len(value.text) < LEAD_CHARACTERS and "\n" not in value.text and value.text[0] not in "[{"
    label = f"{' '.join(filter(None, words))} – " if is_short and any(words) else ""
    return PlainText(label + value.text, [*[value.start] * len(label), *value.offsets])
