"""The notes to the financial statements, each under its number."""

import re
from collections.abc import Iterator, Sequence

from finrag.filings.model import Block, Paragraph, Topic
from finrag.filings.sections.outline import CONTENTS_ENTRY, Start

NOTES_HEADING = re.compile(
    r"(?i)(?:.{0,80}\s)?notes\s+(?:to|on|forming part of)\s+(?:and forming part of\s+)?(?:the\s+)?"
    r"(?:\(?(?:unaudited|condensed|consolidated|interim|combined|group|and)\)?\s+)*(?:financial\s+statements|accounts)"
    r"(?:\W+(?:unaudited|continued|for the|\d).{0,60})?\W*"
)
_NOTE = re.compile(
    r"(?:(?P<word>Note|NOTE)\s*\(?(?P<label>\d{1,2}|[A-Z])\b\)?|\(?(?P<number>\d{1,2})(?:\.?\)|\.(?!\d)|(?=\s)))"
    r"[\s.:|–—-]*(?P<title>(?:[A-Z“\"]|\d{3}\().*)?",
    re.DOTALL,
)
_MAX_TITLE = 140
_MAX_SKIP = 3


def find_notes(blocks: Sequence[Block], within: range) -> list[Start]:
    """The longest run of headings that count upwards in one style, so that numbered lists start no note."""
    styles: dict[str, list[tuple[int, Start]]] = {}
    for style, number, start in _candidates(blocks, within):
        styles.setdefault(style, []).append((number, start))
    runs = {style: _counting_up(candidates) for style, candidates in styles.items()}
    best = max(runs, key=lambda style: len(runs[style]) * (3 if style == "word" else 1), default=None)
    return runs[best] if best and (best == "word" or len(runs[best]) > 1) else []


def _candidates(blocks: Sequence[Block], within: range) -> Iterator[tuple[str, int, Start]]:
    for index in within:
        block = blocks[index]
        if not isinstance(block, Paragraph) or not (match := _NOTE.fullmatch(block.text)):
            continue
        after = blocks[index + 1] if index + 1 < len(blocks) else None
        below = after.text if isinstance(after, Paragraph) and (match["word"] or after.heading) else ""
        text = match["title"] or below
        title = re.split(r"[.:](?: |$)", text)[0]
        set_apart = block.heading or title.isupper() or (len(text) <= 60 and not text.endswith("."))
        if not title or len(title) > _MAX_TITLE or CONTENTS_ENTRY.search(title) or not (set_apart or match["word"]):
            continue
        label = match["label"] or match["number"]
        number = int(label) if label.isdecimal() else ord(label) - ord("A") + 1
        style = "word" if match["word"] else "bracket" if block.text[0] == "(" else "number"
        yield style, number, Start(index, f"Note {label}. {title}", Topic.NOTES)


def _counting_up(candidates: Sequence[tuple[int, Start]]) -> list[Start]:
    chains: dict[int, list[Start]] = {0: []}
    for number, start in candidates:
        before = [chains[earlier] for earlier in range(number - _MAX_SKIP, number) if earlier in chains]
        if before and len(chain := [*max(before, key=len), start]) > len(chains.get(number, ())):
            chains[number] = chain
    return max(chains.values(), key=len)
