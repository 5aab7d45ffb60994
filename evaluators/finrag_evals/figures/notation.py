"""Splits an answer into the tokens of arithmetic: numbers, operators, brackets, equals signs, and the words between."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from finrag_core import lexicon
from finrag_core.finance.quantities import Figure
from finrag_core.mentions.mention import MARK, MarkedText


class TokenRole(Enum):
    """What a token does. The first few are named after the groups of the pattern that finds them."""

    LINE = auto()
    STOP = auto()
    EQUALS = auto()
    OVER = auto()
    """The bar of a LaTeX fraction."""
    OPERATOR = auto()
    FUNCTION = auto()
    OPEN = auto()
    CLOSE = auto()
    NUMBER = auto()
    WORD = auto()
    CELL = auto()
    """The border of a table's cell."""
    SYMBOL = auto()
    """Stands for a term that is no number."""
    DOUBT = auto()
    """Marks a place where the text could be read in another way."""


@dataclass(frozen=True, slots=True)
class Token:
    """Operators and functions have one spelling. A number that is a figure has its `position` among those."""

    role: TokenRole
    text: str = ""
    start: int = 0
    end: int = 0
    spaced: bool = True
    """Whether a space stands before it."""
    position: int | None = None

    @property
    def starts_a_value(self) -> bool:
        return self.role in (TokenRole.NUMBER, TokenRole.OPEN, TokenRole.FUNCTION)

    @property
    def ends_a_value(self) -> bool:
        return self.role in (TokenRole.NUMBER, TokenRole.CLOSE, TokenRole.SYMBOL)

    @property
    def is_spelt_out(self) -> bool:
        """Whether an operator was written as a word."""
        return self.end - self.start > 1

    @property
    def in_words(self) -> bool:
        return self.text[-1:].isalpha() or self.text.endswith((".", ","))


_OPERATORS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("*·⋅∗✕", "×"),
    **dict.fromkeys("÷⁄∕", "/"),
    **lexicon.meanings("operator_in_words"),
}
_FUNCTIONS = {"e^": "exp", **lexicon.meanings("function_name")}
_POWERS = lexicon.meanings("power_in_words")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_OPERATOR_IN_WORDS = rf"{lexicon.fragment('operator_in_words')}(?![\w-]|\ than|\ ?=)"
_TOKEN = lexicon.compiled(
    rf"""(?P<line>(?:\A|\n)\s*+(?:(?:[-*•]|\#{{1,6}}|\d\d?[.)])[ \t]++){{0,2}})
    | (?P<equals>(?:[=≈≅](?!>)|(?:{lexicon.fragment("equals_in_words")}|{lexicon.fragment("restatement")})(?![\w-])))
    | ,(?=\ {_OPERATOR_IN_WORDS})
    | (?P<stop>[<>!]=|=>|[,;:?<>≤≥≠→⇒—•]|\.(?!\.\.|\d))
    | (?P<over>(?<=\}})/(?=\{{))
    | (?P<function>[√∛∜]|e\^|{lexicon.fragment("function_name")}(?=\ ?(?:[(\[{{\d]|\Z)))
    | (?P<power>⁻?[⁰¹²³⁴-⁹]{{1,4}}|{lexicon.fragment("power_in_words")}\b)
    | (?P<unit>(?<=\S)/[a-z]{{2,}}|(?<=[a-z]{{3}})/[a-z]\b)
    | (?P<operator>[-+−–*×·⋅∗✕/÷⁄∕^]|{_OPERATOR_IN_WORDS})
    | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<bar>\|)
    | (?P<number>\d{{1,15}}(?:,\d{{3}}){{0,5}}(?:\.\d{{1,15}})?(?![\d{MARK}]|(?!e\^)[A-Za-z]))
    | [$€£¥%~"“”&]
    | (?P<word>[\w{MARK}](?:_\{{[^{{}}\n]{{0,40}}\}}|[\w{MARK}'’&]|[-.](?=[^\W\d]{{2}})|(?<=approx)\.)*+|\.\.\.|\S)""",
    re.VERBOSE,
)
_MARKED = lexicon.compiled(f"{MARK}+")
_ROW = re.compile(r"\|(?:\s|.*\|[ \t]*$)", re.MULTILINE)
_LETTER = re.compile(r"[^\W\d]")
_TIMES = ("×", "x", "times")
_OF_A_FIGURE = re.compile(r" of(?: [a-z]+){0,2} \(?\D{0,3}\d[\d,.]*(?: ?[A-Za-z]+){0,2}\)*(?: ?[=≈+×*/÷]| [-−–] \D?\d)")


def tokenize(marked: MarkedText, figures: Sequence[Figure]) -> list[Token]:
    """The tokens of a text with these figures. A line that only continues the one before has no `LINE` token."""
    text = _MARKED.sub(lambda found: _name_or_number(marked.text, found), marked.words)
    tokens: list[Token] = []
    in_a_row = in_bars = False
    for token in _scan(text, figures):
        last = tokens[-1] if tokens else Token(TokenRole.LINE)
        if token.role is TokenRole.LINE:
            in_a_row, in_bars = bool(_ROW.match(text, token.end)), False
        elif token.role is TokenRole.CELL and not in_a_row:
            in_bars = not in_bars
            tokens += [replace(token, role=TokenRole.FUNCTION, text="abs")] * in_bars
            token = replace(token, role=TokenRole.OPEN if in_bars else TokenRole.CLOSE)
        elif last.role is TokenRole.LINE and len(tokens) > 1 and _continues(tokens[-4:-1], token):
            tokens.pop()
        elif token.text == "(" and token.spaced and last.text == "×" and not last.spaced:
            tokens.pop()  # The x of "2.5x (5 / 2)" is a unit.
        elif _multiplies(last, token):
            tokens.append(Token(TokenRole.OPERATOR, "×"))
        elif token.role is TokenRole.NUMBER and last.ends_a_value and token.text[0] in "+-−–":
            tokens.append(Token(TokenRole.OPERATOR, "+", spaced=token.spaced))
        elif token.text == "of" and last.text.endswith("%") and _OF_A_FIGURE.match(text, last.end):
            token = replace(token, role=TokenRole.OPERATOR, text="×")
        tokens.append(token)
    return [_in_its_place(tokens, at) for at in range(len(tokens))]


def _name_or_number(text: str, found: re.Match[str]) -> str:
    """A period of digits alone may be an amount, as in "2000 + 3500"."""
    original = text[found.start() : found.end()]
    return found[0] if _LETTER.search(original) else original


def _multiplies(figure: Token, after: Token) -> bool:
    """Whether a multiple is really a figure and its operator, as the "4×" of "4×−5" is."""
    return figure.role is TokenRole.NUMBER and figure.text.endswith(_TIMES) and after.starts_a_value


def _continues(line: Sequence[Token], after: Token) -> bool:
    """Whether a line that opens with a token goes on from one that ends with others. A sign may also be a bullet."""
    last = line[-1]
    if after.role is TokenRole.EQUALS:
        return not after.in_words
    if after.role is TokenRole.OPERATOR:
        is_finished = any(token.role is TokenRole.EQUALS for token in line[-2:]) and after.text in "+-"
        return last.ends_a_value and not is_finished
    return last.role in (TokenRole.OPERATOR, TokenRole.EQUALS) and after.starts_a_value and not last.in_words


def _scan(text: str, figures: Sequence[Figure]) -> Iterator[Token]:
    reached = 0
    for position, figure in enumerate(figures):
        yield from _between(text, reached, figure.start)
        spaced, reached = text[figure.start - 1 : figure.start].isspace(), figure.end
        number = Token(TokenRole.NUMBER, figure.text, figure.start, figure.end, spaced, position)
        if figure.text.startswith("(") and figure.text.endswith(")"):
            yield Token(TokenRole.OPEN, "(", figure.start, figure.start, spaced)
            yield number
            yield Token(TokenRole.CLOSE, ")", figure.end, figure.end, spaced=False)
        else:
            yield number
    yield from _between(text, reached, len(text))


def _between(text: str, start: int, end: int) -> Iterator[Token]:
    for found in _TOKEN.finditer(text, start, end):
        spelt, kind = " ".join(found[0].casefold().split()), found.lastgroup
        place = found.start(), found.end(), text[found.start() - 1 : found.start()].isspace()
        if kind == "power":
            yield Token(TokenRole.OPERATOR, "^", *place)
            yield Token(TokenRole.NUMBER, str(_POWERS.get(spelt, spelt.translate(_SUPERSCRIPTS))), *place)
        elif kind in ("operator", "function"):
            yield Token(TokenRole[kind.upper()], _OPERATORS.get(spelt) or _FUNCTIONS.get(spelt, spelt), *place)
        elif kind == "unit":
            yield Token(TokenRole.WORD, found[0][1:], found.start(), found.end())
        elif kind:
            yield Token(TokenRole.CELL if kind == "bar" else TokenRole[kind.upper()], found[0], *place)


def _in_its_place(tokens: Sequence[Token], at: int) -> Token:
    """A number that is no figure is part of a name if a word or another number stands beside it, as in "Note 4"."""
    token = tokens[at]
    if token.role is not TokenRole.NUMBER or token.position is not None:
        return token
    before = tokens[at - 1] if at else Token(TokenRole.LINE)
    beside = [before, *tokens[at + 1 : at + 2]]
    is_signed = before.role is TokenRole.OPERATOR and not token.spaced
    is_a_name = (
        not is_signed and before.text != "^" and any(one.role in (TokenRole.WORD, TokenRole.NUMBER) for one in beside)
    )
    return replace(token, role=TokenRole.WORD) if is_a_name else token
