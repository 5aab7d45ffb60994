"""Undoes what PDF converters do to the text of a table. Each repair keeps the text's length, so offsets hold."""

import re

from finrag_core import lexicon

_FEWEST_STRAYS = 3
_FEWEST_INITIALS = 2

_LONE_LETTER = re.compile(r"^[a-z]$", re.MULTILINE)
_STRAY_LETTER = lexicon.pattern("stray_letter")
_SPLIT_INITIAL = lexicon.pattern("split_initial")
_GLUED_MARK = lexicon.pattern("mark_on_a_heading")
_BROKEN_DAY = lexicon.pattern("day_over_two_lines")
_BROKEN_ORDINAL = lexicon.pattern("ordinal_over_two_lines")


def repaired(text: str) -> str:
    """The text without a watermark's letters and the footnote marks of headings, and with broken words joined."""
    if len(set(_LONE_LETTER.findall(text))) >= _FEWEST_STRAYS:
        text = _STRAY_LETTER.sub(_blanked, text)
    if len(set(_SPLIT_INITIAL.findall(text))) >= _FEWEST_INITIALS:
        text = _SPLIT_INITIAL.sub(r" \g<initial>", text)
    text = _GLUED_MARK.sub(r"\g<heading> ", text)
    text = _BROKEN_DAY.sub(lambda found: found[0].replace("\n", " "), text)
    return _BROKEN_ORDINAL.sub(r" \g<digit>", text)


def _blanked(stray: re.Match[str]) -> str:
    """The blanks go to the end of the line above, where they neither indent the next one nor make an empty line."""
    return " " * len(stray[0]) if stray["alone"] else "\n".rjust(len(stray[0]))
