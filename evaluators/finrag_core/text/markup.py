"""An answer without its Markdown, LaTeX and citations, and the way back to the original's offsets."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from finrag_core import lexicon

_COMMANDS = lexicon.meanings("latex_command")
_LAYOUT = frozenset(lexicon.words("latex_layout"))
_MARKUP = lexicon.pattern("markup")
_WRAPPED = lexicon.compiled(rf"{lexicon.fragment('latex_text')}\{{(?P<text>[^{{}}]{{0,200}})\}}")
_WRAPPER = lexicon.pattern("latex_text")
_SPACES = re.compile(r"(?<=\S)[ \t]{2,}")
_RESPELT = {"thousands": ",", "over": "}/{", "underscore": " ", "power": "^"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_{}")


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
    plain = PlainText(text, range(len(text)))
    for pattern in (_MARKUP, _WRAPPED, _WRAPPED, _WRAPPER, _SPACES):  # A box often holds text.
        plain = _rewritten(plain, pattern)
    return plain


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
    kind = match.lastgroup
    if kind == "command":
        return _command(match[kind])
    if kind == "subscript":
        return match[kind].translate(_SUBSCRIPTS)
    return _RESPELT.get(kind, match[kind]) if kind else ""


def _command(name: str) -> str:
    """A command that is not known stays as a word, so that a formula never seems complete without it."""
    if name in _LAYOUT:
        return ""
    with suppress(KeyError):
        case = "capital" if name.istitle() else "small"
        return unicodedata.lookup(f"greek {case} letter {name.replace('ambda', 'amda')}")
    return str(_COMMANDS.get(name, f" {name}" if name.isalpha() else name))
