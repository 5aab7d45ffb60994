"""Grades an answer whose point is a figure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Self

from finrag_core import lexicon
from finrag_core.assertions import read_sentence
from finrag_core.finance.allowances import stage_of
from finrag_core.finance.directions import direction_of_figure, directions, is_level
from finrag_core.finance.quantities import Figure, Quantity, Unit
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.questions import read_question
from finrag_evals.correctness.conclusion import about_other_years, ranked
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.yes_no import denies
from finrag_evals.prose import CONCLUDING, amounts, asked, echo

_ASKS_CHANGE = re.compile(r"(?i)\bby (?:how|what)\b")
_TWO_DECIMALS = re.compile(r"(?i)\b(?:two|2) decimal")
_LOSS = re.compile(r"(?i)\b(?:an?|net) loss of $|\bnegative $")
_RESULT_WORD = re.compile(
    r"(?i)\b(?:(?P<loss>loss|lost|used|outflows?|deficit)|income|profit|earned|provided|generated|inflows?|positive)\b"
)
_RESULT = re.compile(r"[=≈]|\bequals?\b(?! to\b)|\bis equal to\b|\bgives\b")
_BASELINE = lexicon.pattern("before_a_baseline")
_OPERATOR = re.compile(r"^\)?\s?[/×*÷+]\s?[($\d]|^\)?\s[-x]\s[($\d]")
_CLAUSE = re.compile(r",? (?:and|while|whereas|but|so|which|resulting in|giving|making)\b|;|, (?=the )")
_ZERO = re.compile(r"(?i)(?<!-)\b(?:zero|nil|flat|unchanged|in line with|no (?:\w+ )?(?:change|growth))\b(?!-)")
_SHARES = {Unit.PERCENT: 0, Unit.POINTS: 0, Unit.BASIS_POINTS: -2}
_COARSEST = Decimal("0.05")
_NEAR = 40
_A_SERIES = 3
_ON_TOPIC = 0.3
_NAMED = 0.05
_CENT = Decimal("0.01")
_ROUGHLY = Decimal("0.02")
_DRIFT = Decimal("0.001")


@dataclass(frozen=True, slots=True)
class Stated:
    """A figure in its sentence. `direction` is -1 after words such as "fell" or "loss", 1 after "rose", else 0."""

    figure: Figure
    sentence: str

    @classmethod
    def alone(cls, quantity: Quantity) -> Self:
        return cls(Figure(quantity, str(quantity), 0, 0), "")

    @property
    def direction(self) -> int:
        if self.figure.quantity.number < 0:
            return -1
        return self._move or (0 if is_level(self._before) else sum(directions(self._before)[-1:]))

    @property
    def is_change(self) -> bool:
        """Whether it is the size of a move, as in "fell 4%", "a 4% fall" and "raised its limit by $4"."""
        return bool(self._move or self._before.endswith(" by "))

    @property
    def result(self) -> int:
        """-1 if the last word of its kind calls it a loss or an outflow, 1 if a profit or an inflow, else 0."""
        figure, text = self.figure, self.sentence
        if figure.quantity.is_share or self._move:
            return 0
        if figure.bracketed and text.strip() == f"({figure.text})":
            return -1
        before = _RESULT_WORD.finditer(text, max(figure.start - 2 * _NEAR, 0), figure.start)
        found = [*before, *filter(None, [_RESULT_WORD.match(text, figure.end + 1)])]
        return 0 if not found else -1 if found[-1]["loss"] else 1

    @property
    def is_level(self) -> bool:
        """Whether it is where a move starts or ends, as in "rose to $4"."""
        changes = read_sentence(self.sentence).changes
        return is_level(self._before) and any(one.start < self.figure.start for one in changes)

    @property
    def is_a_start(self) -> bool:
        return self._before.endswith("from ")

    @property
    def _move(self) -> int:
        return direction_of_figure(self._before, self.sentence[self.figure.end : self.figure.end + _NEAR])

    @property
    def _before(self) -> str:
        return re.split(r"[\d,;]\s", self.sentence[max(self.figure.start - _NEAR, 0) : self.figure.start])[-1]


def stated_in(statements: Sequence[str], question: str) -> list[Stated]:
    """Every figure of some statements but those that the question gave."""
    return [Stated(figure, statement) for statement in statements for figure in _own(statement, question)]


def concluding_figure(
    statements: Sequence[str], question: str, like: Quantity | None = None, of_a_change: bool = False
) -> Stated | None:
    """The figure that some statements arrive at; with `like`, among those of its kind."""
    results = {text: found for text in statements if (found := list(_results(text, question, like)))}
    if of_a_change or _ASKS_CHANGE.search(question):
        moves = {text: [f for f in found if Stated(f, text).is_change] for text, found in results.items()}
        results = {text: found for text, found in moves.items() if found} or results
    closest = {text: alike for text, found in results.items() if (alike := [f for f in found if is_alike(f, like)])}
    results = closest or results
    if not results:
        return None
    # "It was 3.1%, 2.4% and 2.6%" lists inputs, if anything else speaks to the question.
    single = {text: found for text, found in results.items() if len(found) < _A_SERIES}
    results = single if any(echo(question, text) >= _ON_TOPIC for text in single) else results
    marked = [text for text in results if CONCLUDING.search(text)]
    worked = [text for text in results if _RESULT.search(text)]
    best = next(iter(ranked(list(results), question)), None) or list(results)[-1]
    if marked and best not in marked:
        best = marked[-1]
    elif worked and not marked and _leads_up_to(best, worked[-1], statements, question):
        best = worked[-1]
    return Stated(_main(best, results[best], question), best)


def _leads_up_to(statement: str, working: str, statements: Sequence[str], question: str) -> bool:
    """Whether a statement only gives inputs, which the working after it then uses."""
    if statements.index(statement) >= statements.index(working):
        return False
    if statement != statements[0]:
        return True
    operands = {figure.quantity.number for figure in amounts(working)[:-1]}
    own = [figure.quantity.number for figure in _own(statement, question)]
    return operands.issuperset(own[-1:] if _RESULT.search(statement) else own)


def grade_figure(statements: Sequence[str], gold: Stated, question: str) -> Grade:
    """Compare the answer's conclusion, and no other of its figures, with the gold one."""
    if not gold.figure.quantity.number:
        return grade_zero(statements, question)
    like = gold.figure.quantity
    if like.unit is Unit.AMOUNT and not like.scale:
        like = replace(like, scale=read_question(question).scale)
    said = concluding_figure(statements, question, like, of_a_change=gold.is_change)
    if not said:
        return Grade("incorrect", "figure", f"The answer gives no figure, but {gold.figure.text} is expected.")
    given, expected = said.figure.text, gold.figure.text
    if agrees(said, gold, question):
        if gold.is_change and said.is_level and said.figure.quantity.unit in (like.unit, Unit.PERCENT):
            return Grade("incorrect", "figure", f"The answer gives {given} as a level, but a change is expected.")
        return Grade("correct", "figure", f"The answer's {given} agrees with the expected {expected}.")
    if _drifted(said, gold, question) and _reuses_rounded_results(statements):
        reason = f"The answer's {given} is the expected {expected}, but for rounding on the way."
        return Grade("correct", "figure", reason)
    sign = " with the opposite sign" * same_size(said, gold, question)
    return Grade("incorrect", "figure", f"The answer concludes {given}, but {expected} is expected{sign}.")


def _drifted(said: Stated, gold: Stated, question: str) -> bool:
    """Whether a figure is off by a thousandth, or by the gold's last digit if that is a small part of it."""
    expected = gold.figure.quantity
    slack = max((expected.step / abs(expected.value)).next_plus(), _DRIFT)
    close = slack <= _ROUGHLY and _same_size(said.figure.quantity, expected, question, slack)
    return close and _same_sign(said, gold, question)


def _reuses_rounded_results(statements: Sequence[str]) -> bool:
    """Whether one step's result, cut to a few decimals, is an operand of a later step."""
    results: set[Decimal] = set()
    for statement in filter(_RESULT.search, statements):
        numbers = [figure.quantity.number for figure in amounts(statement)]
        if results.intersection(numbers[:-1]):
            return True
        results.update(number for number in numbers[-1:] if number != int(number))
    return False


def grade_zero(statements: Sequence[str], question: str) -> Grade:
    """Nothing may be said in words, such as "flat", or as a figure."""
    said = concluding_figure(statements, question)
    in_words = any(map(is_zero, ranked(statements, question)[:1]))
    nil = in_words or (not said.figure.quantity.number if said else denies(statements, question))
    return Grade(right_if(nil), "figure", f"The answer {'comes' if nil else 'does not come'} to the expected zero.")


def roughly(said: Stated, gold: Stated, question: str) -> bool:
    """Whether two figures are of about the same size, whatever their signs."""
    return _same_size(said.figure.quantity, gold.figure.quantity, question, _ROUGHLY)


def same_size(said: Stated, gold: Stated, question: str) -> bool:
    """Whether two figures are the same, but for their signs."""
    return _same_size(said.figure.quantity, gold.figure.quantity, question)


def comparable(one: Stated, other: Stated) -> bool:
    """Levels are compared with levels, and changes with changes, but no total with an amount per share."""
    priced = {stated.figure.quantity.step <= _CENT and bool(stated.figure.quantity.currency) for stated in (one, other)}
    return len(priced) == 1 and one.is_change == other.is_change and is_alike(one.figure, other.figure.quantity)


def is_alike(figure: Figure, like: Quantity | None) -> bool:
    """Whether a figure is written as `like` is: as money, as a change in points, or as a share or ratio."""
    return like is not None and _form(figure.quantity) == _form(like)


def _form(quantity: Quantity) -> str:
    is_large = quantity.unit is Unit.AMOUNT and abs(quantity.number) >= 1000
    if quantity.currency or quantity.scale is not None or is_large:
        return "money"
    return "points" if quantity.unit in (Unit.POINTS, Unit.BASIS_POINTS) else "ratio"


def agrees(said: Stated, gold: Stated, question: str) -> bool:
    """Whether two figures are the same, but for unit, scale and rounding."""
    return _same_size(said.figure.quantity, gold.figure.quantity, question) and _same_sign(said, gold, question)


def is_in_full(said: Quantity, gold: Quantity) -> bool:
    """Whether one bare number is another that is given in thousands, millions or billions."""
    return said.is_bare and gold.is_bare and any(said.number == gold.number.scaleb(scale) for scale in (3, 6, 9))


def same_kind(said: Quantity, gold: Quantity) -> bool:
    """Money is never a percentage; a bare number may be either."""
    money = [bool(quantity.currency or quantity.scale) for quantity in (said, gold)]
    shares = [quantity.unit is not Unit.AMOUNT for quantity in (said, gold)]
    return not (any(money) and any(shares))


def is_zero(text: str) -> bool:
    return bool(_ZERO.search(text))


def _own(statement: str, question: str) -> list[Figure]:
    return [figure for figure in amounts(statement) if figure.quantity not in _given(question)]


@lru_cache(maxsize=16)
def _given(question: str) -> frozenset[Quantity]:
    return frozenset(figure.quantity for figure in amounts(question) if figure.quantity.number)


def _results(statement: str, question: str, like: Quantity | None) -> Iterator[Figure]:
    """The figures that could be a statement's point: no operands, and no baselines as in "up from 4,377"."""
    figures = _own(statement, question)
    last_sign = max(
        (sign.start() for sign in _RESULT.finditer(statement) if figures and sign.start() < figures[-1].start),
        default=0,
    )
    operand_ends = -9
    for figure in figures:
        follows_operator = figure.start - operand_ends <= 5
        if _OPERATOR.match(statement[figure.end : figure.end + 6]):
            operand_ends = figure.end
            continue
        baseline = _BASELINE.search(statement[max(figure.start - 30, 0) : figure.start])
        fits = like is None or same_kind(figure.quantity, like)
        if fits and figure.start >= last_sign and not follows_operator and not baseline:
            yield figure


def _main(statement: str, figures: list[Figure], question: str) -> Figure:
    """The first figure of the clause that best echoes the question."""
    cuts = [0, *(cut.start() for cut in _CLAUSE.finditer(statement)), len(statement)]
    phrases = {phrase.figure.start: phrase for phrase in read_sentence(statement).phrases} if len(figures) > 1 else {}
    stage, item = stage_of(asked(question)), read_question(question).mention.subject.item

    def weight(figure: Figure) -> float:
        clause = statement[max(c for c in cuts if c <= figure.start) : min(c for c in cuts if c > figure.start)]
        own = phrases.get(figure.start)
        is_the_one = bool(own and ((stage and own.stage is stage) or (item and own.mention.subject.item is item)))
        return echo(question, clause) - about_other_years(clause, question) + _NAMED * is_the_one

    return max(figures[:20], key=weight)


def _same_size(said: Quantity, gold: Quantity, question: str, slack: Decimal = Decimal(0)) -> bool:
    if not same_kind(said, gold) or (said.currency and gold.currency and said.currency != gold.currency):
        return False
    asked_scale = read_question(question).scale
    if gold.scale is None and gold.unit is Unit.AMOUNT and (asked_scale or gold.number == int(gold.number)):
        gold = _unpadded(gold)
    if not gold.currency and not asked_scale and _TWO_DECIMALS.search(question) and gold.step == _CENT * 10:
        # Spreadsheets also drop the last zero of 0.70.
        gold = replace(gold, number=gold.number * Decimal("1.0"))
    return any(_rounds_alike(*pair, slack) for pair in _readings(said, gold, asked_scale))


def _readings(said: Quantity, gold: Quantity, asked_scale: int | None) -> Iterator[tuple[Quantity, Quantity]]:
    """The two figures on one footing. One without a unit or scale takes the question's, or the other's."""
    if said.unit in _SHARES or gold.unit in _SHARES:
        for bare in (0, 2):
            yield replace(said, scale=_SHARES.get(said.unit, bare)), replace(gold, scale=_SHARES.get(gold.unit, bare))
        return
    yield said, gold
    # Cents mark a price, which is never short for so many millions.
    borrowed = None if gold.currency and gold.step == _CENT else said.scale
    for scale in [asked_scale] if asked_scale else [borrowed, gold.scale]:
        yield replace(said, scale=said.scale or scale), replace(gold, scale=gold.scale or scale)
    if asked_scale and not gold.scale:
        yield said, replace(gold, scale=asked_scale)


def _unpadded(gold: Quantity) -> Quantity:
    """Spreadsheets pad an amount that was rounded, so "$4.60" billion says no more than 4.6."""
    whole = gold.number.to_integral_value()
    return replace(gold, number=whole if whole == gold.number else gold.number.normalize())


def _rounds_alike(said: Quantity, gold: Quantity, slack: Decimal) -> bool:
    """Either may be the other rounded, but an answer cannot pass by being very coarse."""
    said, gold = (replace(quantity, number=abs(quantity.number)) for quantity in (said, gold))
    limit = _COARSEST if said.shows(gold.value) else slack
    return gold.shows(said.value) or abs(said.value - gold.value) <= limit * gold.value


def _same_sign(said: Stated, gold: Stated, question: str) -> bool:
    outflow = any(mention.item.outflow for mention in vocabulary().find(asked(question)))
    is_alike_in_words = said.result * gold.result >= 0 and said.direction * gold.direction >= 0
    if outflow and gold.figure.quantity.currency and is_alike_in_words:
        return True
    if gold.figure.quantity.number < 0 or gold.result < 0:
        is_plain = gold.figure.quantity.number > 0 or gold.figure.bracketed or gold.figure.text.startswith("(")
        return said.direction < 0 or said.result < 0 or (is_plain and not said.direction and not said.result)
    if said.figure.quantity.number < 0 and not said.figure.bracketed:
        return gold.direction < 0
    # A gold figure without a sign or a direction is a size, and the question says of what.
    implied = gold.direction or next(iter(directions(asked(question))), 0)
    if not implied and _LOSS.search(said.sentence[: said.figure.start]):
        return False
    return said.direction * implied >= 0
