"""An answer without its Markdown, LaTeX and citations, and the way back to the original's offsets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from finrag_core import lexicon

_COMMANDS = {"times": "×", "cdot": "×", "div": "/", "approx": "≈", "%": "%", "$": "$", "&": "&", "\\": "\n"}
_MARKUP = lexicon.pattern("markup")
_SPACES = re.compile(r"(?<=\S)[ \t]{2,}")
_ESCAPE = re.compile(r"\\(?=[$%&])")


@dataclass(frozen=True, slots=True)
class PlainText:
    """`origins` holds the original offset of each character of `text`."""

    text: str
    origins: Sequence[int]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` stood."""
        if start == end:
            return (self.origins[min(start, len(self.origins) - 1)],) * 2
        return self.origins[start], self.origins[end - 1] + 1


def strip_markup(text: str) -> PlainText:
    r"""Read `\frac{4{,}812}{2}` as `{4,812}/{2}` and `**$5** million [a.pdf, p. 3]` as `$5 million`."""
    return _rewritten(_rewritten(PlainText(text, range(len(text))), _MARKUP), _SPACES)


def _rewritten(plain: PlainText, pattern: re.Pattern[str]) -> PlainText:
    parts: list[str] = []
    origins: list[int] = []
    position = 0
    for match in pattern.finditer(plain.text):
        new = " " if pattern is _SPACES else _replacement(match)
        first = match.start("text") if match.lastgroup == "text" else max(match.end() - len(new), match.start())
        parts += plain.text[position : match.start()], new
        origins += plain.origins[position : match.start()]
        origins += (plain.origins[min(first + at, match.end() - 1)] for at in range(len(new)))
        position = match.end()
    if not parts:
        return plain
    return PlainText("".join(parts) + plain.text[position:], [*origins, *plain.origins[position:]])


def _replacement(match: re.Match[str]) -> str:
    if match["underscore"]:
        return " "
    if match["over"]:
        return "}/{"
    if command := match["command"]:
        return _COMMANDS.get(command, " " if command in ", ;quad" else "")
    return _ESCAPE.sub("", match["text"] or match["mark"] or "")
