"""What the text above a passage's table says of it: its title, its units and its period."""

import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.finance.units import Units, read_units
from finrag_core.text.sentences import split_sentences

_REACH = 600
_LONGEST_TITLE = 120
_MOST_TITLE_LINES = 4
_AMOUNT = re.compile(r"[$€£] ?\d")
_SHORTEST_WRAPPED = 60
_ENDS_A_SENTENCE = re.compile(r"(?::|(?: [a-z]+ ?|[\d)])\.)$")
_TAG = re.compile(r"<[^<>]*>")
_CAPTION = lexicon.pattern("caption_in_text")
_COUNTS = lexicon.pattern("counts_in_a_header")
_LEADS_IN = lexicon.pattern("leads_into_a_table")


def last_units(text: str) -> Units:
    """The units of the last caption that gives a scale."""
    captions = [found[0] for found in _CAPTION.finditer(text)]
    return next((units for units in map(read_units, reversed(captions)) if units.scale), Units())


def title_of(above: str) -> str:
    """The short lines just above a table, or else the sentence there."""
    lines = _lines(above)
    if lines and len(lines[-1]) > _LONGEST_TITLE:
        return lines[-1].rpartition(". ")[2][-400:]
    first = max((at + 1 for at, line in enumerate(lines) if len(line) > _LONGEST_TITLE), default=0)
    return " ".join(lines[first:][-_MOST_TITLE_LINES:])


def caption_of(above: str, notes: Sequence[str], stub: str, standing: Units, has_money: bool) -> str:
    """All that may state a table's units or period, a line each.

    `standing` are the units of the tables before it. `has_money`: it prints a currency on more than prices.
    """
    lines = _lines(above)
    titles: list[str] = []
    while lines and len(titles) < _MOST_TITLE_LINES and _is_title(lines[-1]):
        titles.insert(0, lines.pop())
    introduction = _introduction(lines) if lines and len(titles) < _MOST_TITLE_LINES else ""
    if not _LEADS_IN.search(introduction) and (titles or _AMOUNT.search(introduction)):
        introduction = ""
    caption = "\n".join(filter(None, (*notes, introduction, *titles)))
    stated = [read_units(text) for text in (stub, *caption.split("\n"))]
    if any(units.scale is not None for units in stated):
        return caption
    # "Shares in thousands" over nothing but counts and prices is the scale of the whole table.
    shares = next((units.share_scale for units in stated if units.share_scale), None)
    if not has_money and _COUNTS.search(caption):
        standing = Units()  # The scale of the amounts above is not that of a table of counts.
    return f"{caption}\n{Units(shares, per_share=True) if shares and not has_money else standing}"


def _lines(above: str) -> list[str]:
    return [text for line in _TAG.sub("\n", above[-_REACH:]).split("\n") if (text := line.strip(" #*\r\xa0\u200b"))]


def _is_title(line: str) -> bool:
    """Whether a line stands by itself, rather than ending a sentence."""
    return len(line) <= _LONGEST_TITLE and not _ENDS_A_SENTENCE.search(line)


def _introduction(lines: Sequence[str]) -> str:
    """The sentence that leads into a table: the last, unless the one before it speaks of the table."""
    first = max((at + 1 for at, line in enumerate(lines[:-1]) if len(line) < _SHORTEST_WRAPPED), default=0)
    text = " ".join(f"{line}\n" if line.endswith(":") else line for line in lines[first:])
    *_, before, last = "", "", *split_sentences(text)
    return before if not _LEADS_IN.search(last) and _LEADS_IN.search(before) and not read_units(last) else last
