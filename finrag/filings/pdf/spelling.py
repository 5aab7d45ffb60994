"""Words that the printing broke, mended by how the rest of the document spells them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from finrag.filings.layout import Grid
from finrag.filings.model import Paragraph

LINE_BREAK = "\ufffe"
"""Stands for a hyphen at the end of a line, until it is known whether it belongs to the word."""

_PUNCTUATION = ".,;:()“”\"'’"
_SECOND_HALF = re.compile(r"[^\W\d_]*-?")
_FIRST_HALF = re.compile(r"[^\W\d_]*$")
_LONGEST_WORD = 30
_MOST_STRAYS = 3


def mend_words(blocks: Sequence[Paragraph | Grid]) -> tuple[Paragraph | Grid, ...]:
    """Settle each LINE_BREAK, and close the gap that a link's anchor leaves in a heading ("Balance Shee t")."""
    spelling = _Spelling([block.text for block in blocks if isinstance(block, Paragraph)])
    return tuple(spelling.mend(block) if isinstance(block, Paragraph) else block for block in blocks)


class _Spelling:
    def __init__(self, texts: list[str]) -> None:
        printed: Counter[str] = Counter()
        for text in texts:
            printed.update(text.split())
        self._counts: Counter[str] = Counter()
        for word, count in printed.items():
            self._counts[word.strip(_PUNCTUATION).lower()] += count
        breaks = [word.split(LINE_BREAK)[:2] for word in self._counts if LINE_BREAK in word]
        self._hyphenates = sum(first + second in self._counts for first, second in breaks) > len(breaks) / 2

    def mend(self, paragraph: Paragraph) -> Paragraph:
        text = paragraph.text
        if LINE_BREAK in text:
            text, *rest = text.split(LINE_BREAK)
            for part in rest:
                text += part if self._is_one_word(text[-_LONGEST_WORD:], part) else f"-{part}"
        if paragraph.heading:
            text = self._without_stray_spaces(text)
        return paragraph if text == paragraph.text else replace(paragraph, text=text)

    def _is_one_word(self, before: str, after: str) -> bool:
        first, second = _FIRST_HALF.findall(before)[0].lower(), _SECOND_HALF.findall(after)[0]
        if not first or not second.islower() or second.endswith("-"):
            return False
        joined, hyphenated = self._counts[first + second], self._counts[f"{first}-{second}"]
        if joined or hyphenated:
            return joined > hyphenated
        return self._hyphenates and not (first in self._counts and second in self._counts)

    def _without_stray_spaces(self, heading: str) -> str:
        words: list[str] = []
        for word in heading.split():
            if words and self._is_split_word(words[-1], word):
                words[-1] += word
            else:
                words.append(word)
        return " ".join(words)

    def _is_split_word(self, first: str, second: str) -> bool:
        """Whether the whole is a word of the document, and one of the pieces hardly occurs."""
        whole = first + second
        if not whole.isalpha() or not (second.islower() or whole.isupper()):
            return False
        rarest = min(self._counts[first.lower()], self._counts[second.lower()])
        return rarest <= _MOST_STRAYS and self._counts[whole.lower()] > rarest
