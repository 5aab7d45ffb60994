"""Arithmetic that an answer writes out, such as "(4,812 - 4,377) / 4,377 = 9.9%"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core.finance.formulas import Expression, Operand, Operation
from finrag_core.finance.quantities import Figure

MAX_OPERANDS = 40
LONGEST_GAP = 120

_SYMBOLS = {
    **dict.fromkeys(("+", "plus"), "+"),
    **dict.fromkeys(("-", "−", "–", "minus", "less"), "-"),
    **dict.fromkeys(("*", "×", "x", "·", "times", "multiplied by"), "×"),
    **dict.fromkeys(("/", "÷", "divided by"), "/"),
    "^": "^",
}
_RANKS = {"+": 1, "-": 1, "×": 2, "/": 2, "^": 3}
_SIGN = r"[+−–*×·/÷^]|(?<![a-z])-|-(?![a-z])|\b(?:plus|minus|less(?! than)|x|times|multiplied by|divided by)\b"
_ASIDE = re.compile(r"\([A-Za-z\0][^()=]*\)")
_WORDS = r"(?:[ ]?[A-Za-z&\0]++){0,4}?"
_JOINT = re.compile(rf"{_WORDS}(?P<close>[ )\]}}]*+)(?:\n ?(?=\+))?(?P<sign>{_SIGN})(?P<open>[ (\[{{]*+){_WORDS} ?")
_HEDGE = r"(?:\s*(?:approximately|approx\.?|about|roughly|around|~))?[\s(]*"
_EQUALS = re.compile(
    rf"{_WORDS}[\s)\]}},]*(?:[=≈]|(?:which |that )?(?:is|equals|gives|yields|results in|comes to)(?: us)?){_HEDGE}"
)
_NEXT_LINE = re.compile(rf"[^\n=]*\n\s*(?P<label>[^\n=≈]*)[=≈]{_HEDGE}")
_LEADS_IN = re.compile(r" ?\([( ]*| ?[=≈] ?[({ ]*")
_DANGLING_BEFORE = re.compile(r"(?:[\w)] ?[+×/÷^]|[\w)] [-*])[ (\[{]*$")
_DANGLING_AFTER = re.compile(r"[ )\]}]*[+×*/÷^][ (]*[A-Za-z]")
_BRACKETS = str.maketrans("[{]}", "(())", " ")


@dataclass(frozen=True, slots=True)
class Equation:
    """An expression over the figures at `operands`, and the figure said to equal it, if there is one.

    Figures are given by their position among the answer's. Each operand of the expression is named by that position.
    """

    expression: Expression
    operands: range
    result: int | None
    continues: bool = False
    """Whether it is said to equal the expression before it."""


def find_equations(text: str, figures: Sequence[Figure]) -> Iterator[Equation]:
    """Yield each expression of a text whose periods are blanked out."""
    runs = list(_runs(text, figures))
    in_a_run = {position for operands, _ in runs for position in operands}
    equated = None
    for operands, tokens in runs:
        first, last = figures[operands[0]], figures[operands[-1]]
        partial = _follows_an_operator(text, first) or _DANGLING_AFTER.match(text, last.end)
        if len(operands) <= MAX_OPERANDS and not partial:
            result = _result(text, figures, operands)
            yield Equation(_parse(tokens), operands, None if result in in_a_run else result, equated == operands.start)
            equated = result


def _runs(text: str, figures: Sequence[Figure]) -> Iterator[tuple[range, list[str]]]:
    """Figures that operators join, and their tokens."""
    first, tokens = 0, ["0"]
    for position in range(1, len(figures) + 1):
        joint = _joint(text, *figures[position - 1 : position + 1]) if position < len(figures) else None
        if joint:
            tokens += (*joint, str(position))
            continue
        if position - first > 1:
            yield range(first, position), tokens
        first, tokens = position, [str(position)]


def _joint(text: str, left: Figure, right: Figure) -> list[str] | None:
    if right.start - left.end > LONGEST_GAP:
        return None
    gap = _ASIDE.sub("", text[left.end : right.start])
    if gap == " " and right.text[0] in "-−+":
        return ["+"]
    if not (match := _JOINT.fullmatch(gap)):
        return None
    return [*match["close"].translate(_BRACKETS), _SYMBOLS[match["sign"]], *match["open"].translate(_BRACKETS)]


def _result(text: str, figures: Sequence[Figure], operands: range) -> int | None:
    first, last = figures[operands[0]], figures[operands[-1]]
    if operands.stop < len(figures) and (following := figures[operands.stop]).start - last.end <= LONGEST_GAP:
        gap = _ASIDE.sub("", text[last.end : following.start])
        below = _NEXT_LINE.fullmatch(gap)
        line = text[max(first.start - 2 * LONGEST_GAP, 0) : first.start].rpartition("\n")[2]
        if _EQUALS.fullmatch(gap) or (below and f"{below['label'].strip().lower()} =" in f" {line.lower()}"):
            return operands.stop
    if operands.start and _LEADS_IN.fullmatch(text, (previous := figures[operands.start - 1]).end, first.start):
        return None if _follows_an_operator(text, previous) else operands.start - 1
    return None


def _follows_an_operator(text: str, figure: Figure) -> bool:
    return bool(_DANGLING_BEFORE.search(text[max(figure.start - 8, 0) : figure.start]))


def _parse(tokens: Sequence[str]) -> Expression:
    """Shunting-yard. Brackets before the first figure and after the last are implied by those in between."""
    values: list[Expression] = []
    waiting: list[str] = []

    def reduce(rank: int) -> None:
        while waiting and _RANKS.get(waiting[-1], 0) >= rank:
            right = values.pop()
            values.append(Operation(waiting.pop(), values.pop(), right))

    for token in tokens:
        if token.isdigit():
            values.append(Operand(token))
        elif token == ")":
            reduce(1)
            del waiting[-1:]
        else:
            reduce(_RANKS.get(token, len(_RANKS)))
            waiting.append(token)
    while waiting:
        reduce(1)
        del waiting[-1:]
    return values[0]
