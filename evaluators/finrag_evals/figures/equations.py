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
from finrag_evals.figures.notation import Role, Token, tokenize
from finrag_evals.figures.sides import Aside, Side, read_sides, set_aside
from finrag_evals.figures.worded import Outline

LONGEST_NAME = 120

_BEFORE_A_RESULT = lexicon.pattern("before_a_result")
_RESTATEMENT = lexicon.pattern("restatement")
_COMPARISON = lexicon.pattern("after_a_comparison")
_MORE_RESULTS = re.compile(r", [-−]?\d[\d.]*%?(?:,| and|\.?$)", re.MULTILINE)
_NAME = re.compile(r"(?:[-*•]|\d\d?[.)])?\s*(?P<name>.*?)[\s&]*")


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
    found = list(_equations(marked.text, read_sides(tokens), figures))
    for aside in asides:
        found += _in_brackets(marked.text, aside, figures)
    results = {equation.result for equation in found if equation.link > Link.POSSIBLE}
    operands = {position for equation in found if equation.in_symbols for position in equation.operands}
    found += (one for one in _in_words(marked, figures) if one.result not in results and one.result not in operands)
    return sorted(found, key=lambda equation: equation.operands.start)


def _in_words(marked: MarkedText, figures: Sequence[Figure]) -> Iterator[Equation]:
    def equation(expression: Expression, result: int, link: Link) -> Equation:
        return Equation(expression, range(min(positions(expression)), result), result, link, in_symbols=False)

    outline = Outline(marked.words, figures)
    for expression, result in outline.sentences():
        yield equation(expression, result, Link.STATED)
    for expression, result, is_plain in outline.totals():
        yield equation(expression, result, Link.LIKELY if is_plain else Link.POSSIBLE)


def _equations(text: str, sides: Sequence[Side], figures: Sequence[Figure]) -> Iterator[Equation]:
    for chain in _chains(text, sides):
        for at, side in enumerate(chain):
            before, after = chain[at - 1] if at else None, chain[at + 1] if at + 1 < len(chain) else None
            if side.is_a_calculation and not (_is_a_range(side) and not before and not _is_equated(after)):
                yield _calculation(text, before, side, after)
            elif side.is_a_figure and after and after.is_a_figure and before and before.figures:
                yield _conversion(side, after, figures)


def _chains(text: str, sides: Sequence[Side]) -> list[list[Side]]:
    """Sides that are said to be equal. A line that repeats the name of an unfinished chain goes on with it."""
    chains: list[list[Side]] = []
    named: dict[str, list[Side]] = {}
    chain: list[Side] = []
    for side in sides:
        if not side.joint or (side.joint.role is Role.CELL and not chain[-1].is_a_calculation):
            chains.append(chain := [side])
            continue
        if len(chain) == 1 and _is_equated(side) and (name := _name(text, side.joint)):
            earlier = named.get(name)
            if earlier and earlier is not chain and earlier[-1].is_a_calculation and side.figures:
                between = side.figures.start - earlier[-1].figures.stop - len(chain[0].figures)
                chain, side = earlier, replace(side, is_sure=side.is_sure and not between)
            named[name] = chain
        chain.append(side)
    return chains


def _name(text: str, equals: Token) -> str:
    """What a line says before its first equals sign."""
    line = text[max(equals.start - LONGEST_NAME, 0) : equals.start].rpartition("\n")[2].rpartition(":")[2].strip()
    found = _NAME.fullmatch(line)
    return found["name"].lower() if found else ""


def _calculation(text: str, before: Side | None, side: Side, after: Side | None) -> Equation:
    equation = Equation(side.expression, side.figures)
    if before and before.is_a_calculation and before.is_sure and side.is_sure and _is_equated(side):
        equation = replace(equation, simplifies=before.expression)
    if after and after.is_a_figure:
        return replace(equation, result=after.figures.start, link=_link(text, side, after))
    if before and before.is_a_figure and not before.joint and not after and _is_equated(side):
        link = Link.LIKELY if side.is_sure and before.is_sure and not before.lead else Link.POSSIBLE
        return replace(equation, result=before.figures.start, link=link)
    return equation


def _link(text: str, side: Side, result: Side) -> Link:
    assert result.joint
    end = result.tokens[-1].end
    is_plain = _BEFORE_A_RESULT.fullmatch(result.lead) and not _MORE_RESULTS.match(text, end)
    if not (side.is_sure and result.is_sure and is_plain) or _RESTATEMENT.fullmatch(result.joint.text):
        return Link.POSSIBLE
    if _has_no_clear_order(side) or (result.joint.in_words and _COMPARISON.match(text, end)):
        return Link.POSSIBLE
    return Link.LIKELY if result.joint.role is Role.CELL else Link.STATED


def _conversion(side: Side, after: Side, figures: Sequence[Figure]) -> Equation:
    """A result in a second form, as in "= 0.0996 ≈ 10%"."""
    one, other = figures[side.figures.start].quantity, figures[after.figures.start].quantity
    is_alike = (one.is_bare and other.is_share) or (one.unit, one.currency) == (other.unit, other.currency)
    is_firm = is_alike and _is_equated(after) and after.is_sure and _BEFORE_A_RESULT.fullmatch(after.lead)
    link = Link.LIKELY if is_firm else Link.POSSIBLE
    return Equation(figure_at(side.figures.start), side.figures, after.figures.start, link, in_symbols=False)


def _in_brackets(text: str, aside: Aside, figures: Sequence[Figure]) -> Iterator[Equation]:
    """The equations of an aside. If it is one calculation and no more, it explains the figure before it."""
    sides = read_sides(aside.tokens)
    for equation in _equations(text, sides, figures):
        if len(sides) == 1 and aside.after is not None:
            link = Link.LIKELY if sides[0].is_sure and not _has_no_clear_order(sides[0]) else Link.POSSIBLE
            yield replace(equation, result=aside.after, link=link)
        else:
            yield equation


def _is_equated(side: Side | None) -> bool:
    """Whether an equals sign stands before a side."""
    return bool(side and side.joint and side.joint.role is Role.EQUALS and not side.joint.in_words)


def _is_a_range(side: Side) -> bool:
    """As "30-149" may be."""
    return len(side.tokens) == 3 and side.tokens[1].text in ("-", "+") and not side.tokens[1].spaced


def _has_no_clear_order(side: Side) -> bool:
    """As in "8 minus 5 divided by 5", which is seldom meant as it is written."""
    operators = [token for token in side.tokens if token.role is Role.OPERATOR]
    is_mixed = len({token.text in "+-" for token in operators}) > 1
    is_grouped = any(token.role is Role.OPEN for token in side.tokens)
    return is_mixed and not is_grouped and any(token.end - token.start > 1 for token in operators)
