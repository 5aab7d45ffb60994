"""Finds where the sides of equations begin and end among an answer's words, and what joins each to the one before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.finance.formulas import Expression
from finrag_evals.figures.expressions import DEEPEST, MOST_TOKENS, parse
from finrag_evals.figures.notation import Token, TokenRole

LONGEST_UNIT = 4
"""How many words may follow a term, as in "$19M from vendors + ..."."""
LONGEST_LABEL = 7
"""How many words may lead up to a term, as in "... / purchase price of $60M"."""

_TIMES, _SYMBOL, _DOUBT = Token(TokenRole.OPERATOR, "×"), Token(TokenRole.SYMBOL), Token(TokenRole.DOUBT)
_VARIABLE = re.compile(r"[b-z]|.*[Ͱ-Ͽ₀-ₜ²³ⁿ_].*|[^\w\0]+")
_UNREAD = lexicon.pattern("unread_operation")
_NEW_CLAUSE = lexicon.pattern("between_calculations")
_YEAR = lexicon.pattern("year")


@dataclass(frozen=True, slots=True)
class Side:
    """An expression, a lone figure or a name.

    `joint` is the equals sign or cell border that joins it to the side before, and `lead` the words after that.
    It `is_sure` unless something about it could be read in another way.
    """

    tokens: Sequence[Token]
    expression: Expression
    joint: Token | None
    lead: str
    is_sure: bool

    @property
    def figures(self) -> range:
        found = [token.position for token in self.tokens if token.position is not None]
        return range(found[0], found[-1] + 1) if found else range(0)

    @property
    def is_a_figure(self) -> bool:
        """Whether it is one figure, with a sign or brackets at most."""
        rest = [token for token in self.tokens if token.role not in (TokenRole.OPEN, TokenRole.CLOSE)]
        return bool(self.figures) and (len(rest) == 1 or (len(rest) == 2 and rest[0].text in ("+", "-")))

    @property
    def operators(self) -> list[Token]:
        return [token for token in self.tokens if token.role is TokenRole.OPERATOR]

    @property
    def is_a_calculation(self) -> bool:
        has_an_operator = any(
            token.role in (TokenRole.OPERATOR, TokenRole.OVER, TokenRole.FUNCTION) for token in self.tokens
        )
        return has_an_operator and bool(self.figures) and not self.is_a_figure


@dataclass(frozen=True, slots=True)
class Aside:
    """What stands in brackets, and the figure that it follows. That may be its result, as in "3 (8 - 5)"."""

    tokens: Sequence[Token]
    after: int | None


def set_aside(tokens: Sequence[Token]) -> tuple[list[Token], list[Aside]]:
    """Take out the brackets that remark on a term, and leave those that group."""
    closes, kept, asides, at = _closes(tokens), list[Token](), [], 0
    while at < len(tokens):
        token, close = tokens[at], closes.get(at, at)
        inner, following = tokens[at + 1 : close], tokens[close + 1 : close + 2]
        goes_on = any(one.role in (TokenRole.OPERATOR, TokenRole.EQUALS) and not one.in_words for one in following)
        if inner and kept and token.text == "(" and token.spaced and _is_a_remark(kept, inner, goes_on):
            term = _term_before(kept)
            asides.append(Aside(inner, term.position if term and not goes_on else None))
            has_words = any(one.role is TokenRole.WORD for one in inner)
            computes = any(one.role is TokenRole.OPERATOR and one.spaced for one in inner)
            if goes_on and _has_a_figure(inner) and (computes or not has_words):
                kept.append(_DOUBT)  # It may be a factor.
            at = close
        else:
            kept.append(token)
        at += 1
    return kept, asides


def _closes(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes, if it does so on its line."""
    closes, opened = {}, []
    for at, token in enumerate(tokens):
        if token.role is TokenRole.OPEN:
            opened.append(at)
        elif token.role is TokenRole.CLOSE and opened and at - (start := opened.pop()) <= MOST_TOKENS:
            closes[start] = at
        elif token.role is TokenRole.LINE:
            opened.clear()
    return closes


def _is_a_remark(before: Sequence[Token], inner: Sequence[Token], goes_on: bool) -> bool:
    last = before[-1]
    if not _has_a_figure(inner):
        return last.ends_a_value or last.role is TokenRole.WORD
    if last.role is TokenRole.CLOSE:
        return any(token.role is TokenRole.WORD for token in inner) or not goes_on
    return last.role is TokenRole.NUMBER or (_term_before(before) is not None and not goes_on)


def _term_before(tokens: Sequence[Token]) -> Token | None:
    """The number that some tokens end with, but for its unit."""
    last = next((token for token in reversed(tokens[-3:]) if token.role is not TokenRole.WORD), None)
    return last if last and last.role is TokenRole.NUMBER else None


def _has_a_figure(tokens: Sequence[Token]) -> bool:
    return any(token.position is not None for token in tokens)


def read_sides(tokens: Sequence[Token]) -> list[Side]:
    reader = _Reader()
    for token in (*tokens, Token(TokenRole.STOP, ".")):
        reader.read(token)
    return reader.sides


class _Reader:
    """Words are held until the next token shows whether they are a unit, a label, a symbol or prose."""

    def __init__(self) -> None:
        self.sides: list[Side] = []
        self._run: list[Token] = []
        self._words: list[Token] = []
        self._joint: Token | None = None
        self._lead = ""
        self._is_sure = True

    def read(self, token: Token) -> None:
        if token.role is TokenRole.WORD:
            self._words.append(token)
        elif token.role is TokenRole.DOUBT:
            self._is_sure = False
        else:
            words, self._words = self._words, []
            if token.starts_a_value:
                self._value(words, token)
            elif token.role in (TokenRole.OPERATOR, TokenRole.OVER, TokenRole.CLOSE):
                self._end_term(words)
                self._run.append(token)
            else:
                self._boundary(words, token)

    @property
    def _after_a_value(self) -> bool:
        return bool(self._run) and self._run[-1].ends_a_value

    def _value(self, words: Sequence[Token], token: Token) -> None:
        if self._after_a_value:
            self._beside(words, token)
        elif len(self._run) == 1 and self._run[0].role is TokenRole.OPERATOR and token.spaced and not self._joint:
            self._is_sure = False  # A loose sign may go on from the line above.
        if words and (_is_a_variable(words[-1]) or (not token.spaced and words[-1].end == token.start)):
            self._run += _SYMBOL, _TIMES
        elif self._run and (len(words) > LONGEST_LABEL or _NEW_CLAUSE.search(_text(words))):
            self._run.append(_SYMBOL)
            self._close(is_cut=True)
        elif len(self._run) < DEEPEST and all(one.role is TokenRole.OPEN for one in self._run):
            self._lead += _text(words)
        self._is_sure &= not _UNREAD.search(_text(words[-2:]))
        self._run.append(token)

    def _beside(self, words: Sequence[Token], token: Token) -> None:
        """Two values with no operator between them are factors, or belong to different sides."""
        if len(words) == 1 and _is_a_symbol(words[0]):
            self._run.append(_TIMES)
        elif words or (token.spaced and token.role is TokenRole.NUMBER):
            self._close(is_cut=not words)  # As in "1 1/2".
        else:
            follows_a_divisor = any(one.text == "/" and one.role is TokenRole.OPERATOR for one in self._run[-2:-1])
            may_be_a_fraction = token.text == "{" and self._run[-1].text.isdigit()
            is_tight = not token.spaced or token.role is TokenRole.FUNCTION
            self._is_sure &= is_tight and not follows_a_divisor and not may_be_a_fraction
            self._run.append(_TIMES)

    def _end_term(self, words: Sequence[Token]) -> None:
        if not words:
            return
        if self._after_a_value:
            if _is_a_symbol(words[0]):
                self._run.append(_TIMES)
            elif len(words) <= LONGEST_UNIT:
                return
            else:
                self._close()
        self._run.append(_SYMBOL)

    def _boundary(self, words: Sequence[Token], token: Token) -> None:
        is_equals = token.role is TokenRole.EQUALS
        if self._joint and len(words) > 1 and not is_equals and [one.text for one in self._run[1:]] in (["+"], ["-"]):
            self._run.pop()  # As in "= 8% - a record".
        self._end_term(words)
        ends_in_a_symbol = len(self._run) > 1 and self._run[-1] is _SYMBOL and _has_a_figure(self._run)
        has_a_side = bool(self._run)
        self._close(is_cut=ends_in_a_symbol and token.text in (",", ":"))
        if token.role is TokenRole.LINE and token.text.strip() == "-" and self.sides and has_a_side:
            self._is_sure = not self.sides[-1].is_a_calculation  # The bullet may be a minus.
        if token.role in (TokenRole.EQUALS, TokenRole.CELL) and has_a_side:
            self._joint = token

    def _close(self, is_cut: bool = False) -> None:
        """End a side. If it `is_cut` in the middle of a term, the next may be only the rest of it."""
        if self._run:
            tokens, is_whole = _balanced(self._run)
            is_sure = self._is_sure and not any(_is_a_year(token) for token in tokens)
            side = Side(tokens, parse(tokens), self._joint, self._lead, is_sure and (is_whole or len(tokens) == 1))
            self.sides.append(side)
        self._run, self._joint, self._lead, self._is_sure = [], None, "", not is_cut


def _balanced(run: Sequence[Token]) -> tuple[Sequence[Token], bool]:
    """A run without the brackets at its ends that belong to the sentence, and whether none closed after it."""
    excess = sum((token.role is TokenRole.OPEN) - (token.role is TokenRole.CLOSE) for token in run)
    if excess > 0 and all(token.role is TokenRole.OPEN for token in run[:excess]):
        return run[excess:], True
    if excess < 0 and all(token.role is TokenRole.CLOSE for token in run[excess:]):
        return run[:excess], False
    return run, True


def _is_a_variable(word: Token) -> bool:
    return bool(_VARIABLE.fullmatch(word.text))


def _is_a_symbol(word: Token) -> bool:
    """Whether a word after a value multiplies it."""
    return _is_a_variable(word) or not word.spaced


def _is_a_year(token: Token) -> bool:
    return token.role is TokenRole.NUMBER and token.position is None and bool(_YEAR.fullmatch(token.text))


def _text(words: Sequence[Token]) -> str:
    return " ".join(word.text for word in words)
