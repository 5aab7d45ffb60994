"""Arithmetic that an answer writes out, such as "(4,812 - 4,377) / 4,377 = 9.9%"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from finrag_core import lexicon
from finrag_core.finance.formulas import Expression, Operation
from finrag_core.finance.quantities import Figure
from finrag_core.mentions.mention import MarkedText
from finrag_evals.figures.expressions import figure_at, parts, positions
from finrag_evals.figures.notation import Token, TokenRole, tokenize
from finrag_evals.figures.sides import Aside, Side, read_sides, set_aside
from finrag_evals.figures.worded import SkeletonText

LONGEST_NAME = 120

_BEFORE_A_RESULT = lexicon.pattern("before_a_result")
_RESTATEMENT = lexicon.pattern("restatement")
_COMPARISON = lexicon.pattern("after_a_comparison")
_MORE_RESULTS = re.compile(r", [-−]?\d[\d.]*%?(?:,| and|\.?$)", re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*•]|\d\d?[.)])\s*")
_EXPLAINS = lexicon.pattern("before_an_explanation")
_OTHER_CASE = lexicon.pattern("another_case")


class Link(IntEnum):
    """How firmly the text says that an expression gives its result."""

    POSSIBLE = auto()
    """It can bear the result out, but not refute it."""
    LIKELY = auto()
    """It can refute a result that nothing else explains."""
    STATED = auto()


@dataclass(frozen=True, slots=True)
class Equation:
    """An expression over the figures at `operands`, and the figure said to equal it, if there is one.

    Figures are given by their position among the answer's. Each operand of the expression is named by that position.
    """

    expression: Expression
    operands: range
    result: int | None = None
    link: Link = Link.POSSIBLE
    simplifies: Expression | None = None
    """The expression before it, if the two are said to be equal."""
    in_symbols: bool = True

    @property
    def is_sure(self) -> bool:
        return self.link is Link.STATED

    @property
    def exponents(self) -> list[int]:
        powers = (part for part in parts(self.expression) if isinstance(part, Operation) and part.symbol == "^")
        return [position for power in powers for position in positions(power.right)]


def find_equations(marked: MarkedText, figures: Sequence[Figure]) -> list[Equation]:
    """The equations of a text with these figures, in the order of their first operands."""
    tokens, asides = set_aside(tokenize(marked, figures))
    finder = _Finder(marked, figures)
    found = list(finder.among(read_sides(tokens)))
    for aside in asides:
        found += finder.in_brackets(aside)
    results = {equation.result for equation in found if equation.link > Link.POSSIBLE}
    operands = {position for equation in found if equation.in_symbols for position in equation.operands}
    found += (one for one in finder.in_words() if one.result not in results and one.result not in operands)
    return sorted(found, key=lambda equation: equation.operands.start)


class _Finder:
    """Decides which figure is the result of each calculation, and how firmly."""

    def __init__(self, marked: MarkedText, figures: Sequence[Figure]) -> None:
        self._marked, self._figures = marked, figures

    def among(self, sides: Sequence[Side]) -> Iterator[Equation]:
        for chain in self._chains(sides):
            for before, side, after in zip([None, *chain], chain, [*chain[1:], None], strict=False):
                if side.is_a_calculation and (not _is_a_range(side) or _is_equated(side) or _is_equated(after)):
                    yield self._calculation(before, side, after)
                elif side.is_a_figure and after and after.is_a_figure and before and before.figures:
                    yield self._conversion(side, after)

    def in_brackets(self, aside: Aside) -> Iterator[Equation]:
        """The equations of an aside. If it is one calculation and no more, it explains the figure before it."""
        sides = read_sides(aside.tokens)
        for equation in self.among(sides):
            if len(sides) == 1 and aside.after is not None:
                side = sides[0]
                is_clear = _is_clear(side) and not self._may_be_a_pair(side) and _EXPLAINS.fullmatch(side.lead)
                yield replace(equation, result=aside.after, link=Link.LIKELY if is_clear else Link.POSSIBLE)
            else:
                yield equation

    def in_words(self) -> Iterator[Equation]:
        def equation(expression: Expression, result: int, link: Link) -> Equation:
            return Equation(expression, range(min(positions(expression)), result), result, link, in_symbols=False)

        outline = SkeletonText(self._marked.words, self._figures)
        for expression, result in outline.sentences():
            yield equation(expression, result, Link.STATED)
        for expression, result, is_plain in outline.totals():
            yield equation(expression, result, Link.LIKELY if is_plain else Link.POSSIBLE)

    def _chains(self, sides: Sequence[Side]) -> list[list[Side]]:
        """Sides that are said to be equal. A line that repeats the name of an unfinished chain goes on with it."""
        chains: list[list[Side]] = []
        named: dict[str, list[Side]] = {}
        chain: list[Side] = []
        for side in sides:
            if not side.joint or (side.joint.role is TokenRole.CELL and not chain[-1].is_a_calculation):
                chains.append(chain := [side])
                continue
            if len(chain) == 1 and _is_equated(side) and (name := self._name(side.joint)):
                earlier = named.get(name)
                if earlier and earlier[-1].is_a_calculation and side.figures:
                    is_next = self._is_next(earlier[-1], chain[0], side)
                    chain, side = earlier, replace(side, is_sure=side.is_sure and is_next)
                named[name] = chain
            chain.append(side)
        return chains

    def _name(self, equals: Token) -> str:
        """What a line says before an equals sign."""
        line = self._marked.text[max(equals.start - LONGEST_NAME, 0) : equals.start].rpartition("\n")[2]
        return _BULLET.sub("", line.rpartition(":")[2].strip()).lower()

    def _is_next(self, earlier: Side, name: Side, side: Side) -> bool:
        """Whether nothing between two lines of one name could have changed the subject."""
        if side.figures.start - earlier.figures.stop > len(name.figures):
            return False
        start, end = (self._figures[at].start for at in (earlier.figures[-1], side.figures[0]))
        between = self._marked.text[start:end].partition("\n")[2].rpartition("\n")[0]
        return not _OTHER_CASE.search(between)

    def _calculation(self, before: Side | None, side: Side, after: Side | None) -> Equation:
        equation = Equation(side.expression, side.figures)
        if before and before.is_a_calculation and _is_clear(before) and _is_clear(side) and _is_equated(side):
            equation = replace(equation, simplifies=before.expression)
        if after and after.is_a_figure:
            return replace(equation, result=after.figures.start, link=self._link(side, after))
        if before and before.is_a_figure and not before.joint and not after and _is_equated(side):
            link = Link.LIKELY if _is_clear(side) and before.is_sure and not before.lead else Link.POSSIBLE
            return replace(equation, result=before.figures.start, link=link)
        return equation

    def _link(self, side: Side, result: Side) -> Link:
        assert result.joint
        text, end = self._marked.text, result.tokens[-1].end
        is_plain = result.is_sure and _BEFORE_A_RESULT.fullmatch(result.lead) and not _MORE_RESULTS.match(text, end)
        if not (_is_clear(side) and is_plain) or _RESTATEMENT.fullmatch(result.joint.text):
            return Link.POSSIBLE
        if not _is_equated(result) and (self._may_be_a_pair(side) or _COMPARISON.match(text, end)):
            return Link.POSSIBLE
        return Link.LIKELY if result.joint.role is TokenRole.CELL else Link.STATED

    def _conversion(self, side: Side, after: Side) -> Equation:
        """A result in a second form, as in "= 0.0996 ≈ 10%"."""
        one, other = self._figures[side.figures.start].quantity, self._figures[after.figures.start].quantity
        is_alike = (one.is_bare and other.is_share) or (one.unit, one.currency) == (other.unit, other.currency)
        is_firm = is_alike and _is_equated(after) and after.is_sure and _BEFORE_A_RESULT.fullmatch(after.lead)
        link = Link.LIKELY if is_firm else Link.POSSIBLE
        return Equation(figure_at(side.figures.start), side.figures, after.figures.start, link, in_symbols=False)

    def _may_be_a_pair(self, side: Side) -> bool:
        """Whether two figures could be a range, as "4.5 - 4.7" could, or a split, as "60/40" could."""
        if len(side.figures) != 2 or len(side.operators) != 1 or side.operators[0].is_spelt_out:
            return False
        one, other = (self._figures[at].quantity for at in side.figures)
        if side.operators[0].text == "/":
            return one.number + other.number == 100 or (one.is_share and other.is_share)
        return side.operators[0].text == "-" and one.value < other.value


def _is_equated(side: Side | None) -> bool:
    """Whether an equals sign stands before a side."""
    return bool(side and side.joint and side.joint.role is TokenRole.EQUALS and not side.joint.in_words)


def _is_a_range(side: Side) -> bool:
    """As "30-149" is, unless an equals sign says otherwise."""
    return len(side.tokens) == 3 and side.tokens[1].text in ("-", "+") and not side.tokens[1].spaced


def _is_clear(side: Side) -> bool:
    """Words do not group as symbols do: see "8 minus 5 divided by 5" and "8 and 5 divided by 2"."""
    if not any(token.is_spelt_out for token in side.operators):
        return side.is_sure
    is_mixed = len({token.text in "+-" for token in side.operators}) > 1
    is_grouped = any(token.role is TokenRole.OPEN for token in side.tokens)
    return side.is_sure and (is_grouped or not is_mixed) and side.lead.split()[:1] != ["and"]
