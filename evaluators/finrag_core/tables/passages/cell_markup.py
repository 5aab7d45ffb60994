"""Markdown, HTML and LaTeX inside a cell: the text without them, and where its digits stand with them."""

import html
import re

from finrag_core import lexicon
from finrag_core.tables.layout.grid import Span

LINE_BREAK = re.compile(r"(?i)<br\s*/?>")

_MAY_HOLD_MARKUP = re.compile(r"[*_`\\<&{\u200b\ufeff]|\$.+\$")
_RUN_ON_DATE = lexicon.pattern("joint_before_a_date")
_RAISED = re.compile(r"(?i)<sup\b[^<>]*>\(?([^<>()]{1,8})\)?</sup>|(?:\{ ?\})?\^\{\(?([^{}()]{1,8})\)?\}")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_FORMULA = re.compile(r"(?<![\\\w])\$(?=[^\s)]|\s*\\)((?:\\.|[^$\\]){1,200}?(?<=[\w)}%$—–-]))\$(?![\d(]|\s*\(?\d)")
_COMMAND = re.compile(r"\\(?:multi(?:column|row)\{[^{}]*\}\{[^{}]*\}|[hv]space\*?\{[^{}]*\}|[a-zA-Z]+|[,;! ])|[{}]")
_SYMBOLS = {r"\pounds": "£", r"\euro": "€", r"\yen": "¥", r"\times": "x", r"\quad": " ", r"\,": " ", "\\ ": " "}
_SPREAD_DIGITS = re.compile(r"(?<=[\d,.]) (?=[\d,.])")
_EMPHASIS = re.compile(r"\*\*|__|`|\\(?=[$%*_&#()-])|[\u200b\ufeff]")
_TWICE = re.compile(r"((?:\$ ?)?-?([\d,.]+) ?%?) \( \2 ?%? \)")
"""A figure followed by how it was printed: "-62 ( 62 )"."""
_ITALIC = re.compile(r"([*_])([^*_]+)\1")
_SKIPPED = r"<[^<>]*>|&#?\w+;|\\(?:multi(?:column|row)|[hv]space)\{[^{}]*\}"
_DIGITS = lexicon.compiled(rf"{_SKIPPED}|(?P<digits>(?:(?<![\w.])\.)?\d(?:(?:[,.'’]|\{{,\}})?\d)*(?:[eE][+-]?\d\d?)?)")
_MORE_DIGITS = re.compile(r"(?:[ \xa0\u2009\u202f,.]|\\[,; ]|&nbsp;|&#160;){1,3}\d+(?:[.,]\d+)?")
_NUMBER = re.compile(r"\d(?:[\d,.'’ \xa0\u2009\u202f]*\d)?")


def plain(text: str) -> str:
    """A cell's text on one line, without markup. A raised mark comes out in brackets, as footnotes are printed."""
    if _MAY_HOLD_MARKUP.search(text):
        text = _TAG.sub("", LINE_BREAK.sub(" ", _RAISED.sub(_mark, _FORMULA.sub(_formula, text))))
        if "\\" in text:
            text = _COMMAND.sub(_symbol, text)
        text = _EMPHASIS.sub("", html.unescape(text)).strip()
        text = italic[2] if (italic := _ITALIC.fullmatch(text)) else text
    if text.endswith((" )", " ) ")) and (twice := _TWICE.fullmatch(text.strip())):
        return twice[1]
    return " ".join((_RUN_ON_DATE.sub(" ", text) if len(text) > 8 and not text[-1].isalpha() else text).split())


def digits_at(text: str, place: Span, figure: str) -> Span:
    """Where the digits of a figure stand within its cell's place. A figure without any gets an empty span."""
    number = _NUMBER.search(figure)
    found = next((match for match in _DIGITS.finditer(text, *place) if match["digits"]), None) if number else None
    if not number or not found:
        return place[0], place[0]
    start, end = found.span()
    while end - start < 2 * len(number[0]) and _count(text[start:end]) < _count(number[0]):
        if not (more := _MORE_DIGITS.match(text, end, place[1])):
            break
        end = more.end()
    return start, end


def _count(text: str) -> int:
    return sum(map(str.isdigit, text.replace("&#160;", "")))


def _formula(match: re.Match[str]) -> str:
    """Spaces mean nothing in a formula, and OCR puts them between digits."""
    return _SPREAD_DIGITS.sub("", _COMMAND.sub(_symbol, _RAISED.sub(_mark, match[1]).replace("~", " ")))


def _mark(match: re.Match[str]) -> str:
    return f" ({match[1] or match[2]})"


def _symbol(match: re.Match[str]) -> str:
    return _SYMBOLS.get(match[0], "")
