"""Grades an answer whose point is a range. Both ends must be right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.assertions import Sentence, read_sentence
from finrag_core.finance.quantities import Figure, Quantity, Unit
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.grade_trends import asks_trend
from finrag_evals.correctness.numbers import Stated, agrees, grade_figure, is_in_full
from finrag_evals.correctness.shared_words import in_digits, read_all
from finrag_evals.prose import echo

_JOINT = lexicon.pattern("between_the_ends_of_a_range")
_SPREAD = lexicon.pattern("plus_or_minus")
_OPENS = lexicon.pattern("before_the_low_end")
_REPLACED = lexicon.pattern("before_a_range_that_was")
_LOSS = lexicon.pattern("sign_of_a_range")
_ASKS_A_RANGE = re.compile(r"(?i)\b(?:range|guid\w+|outlook|expect\w*|forecast\w*|target\w*|between|plan\w*)\b")
_LONGEST_GOLD = 16
_ASKS_A_LOSS = re.compile(r"(?i)\bloss|\bdeclin")
_LEAD = 45


@dataclass(frozen=True, slots=True)
class _Range:
    low: Quantity
    high: Quantity
    text: str
    is_replaced: bool
    fit: float


def grade_range(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """The answer's range is the one whose words fit the question best, unless it is said to be an earlier one."""
    sentence = read_sentence(gold)
    wanted = [one for one in _ranges(sentence, question) if not one.is_replaced]
    is_a_move = asks_trend(question) and not _ASKS_A_RANGE.search(f"{question} {gold}")
    if not wanted or (is_a_move and " to " in wanted[0].text) or len(sentence.terms) > _LONGEST_GOLD:
        return None
    said = [one for sentence in read_all(list(map(in_digits, statements))) for one in _ranges(sentence, question)]
    current = [one for one in said if not one.is_replaced] or said
    if not current and not wanted[0].low.number:
        return grade_figure(statements, Stated.alone(wanted[0].high), question)  # "Up to $45 million."
    if not current:
        return Grade("incorrect", "range", f"The answer gives no range, but {wanted[0].text} is expected.")
    candidates = current if len(wanted) > 1 else [max(current, key=lambda one: one.fit)]
    for expected in wanted:
        if not any(_is_same(one, expected, question) for one in candidates):
            reason = f"The answer gives {candidates[0].text}, but {expected.text} is expected."
            return Grade("incorrect", "range", reason)
    return Grade("correct", "range", f"Both ends agree with the expected {wanted[0].text}.")


def _is_same(said: _Range, gold: _Range, question: str) -> bool:
    """Neither end may be rounded, or "$2.9 to $3" would pass for any range nearby."""

    def is_equal(one: Quantity, other: Quantity) -> bool:
        ours, theirs = (Stated.alone(replace(each, number=abs(each.number))) for each in (one, other))
        digits = {each.number.normalize().as_tuple().digits for each in (one, other)}
        is_unrounded = len(digits) == 1 or one.step < other.step
        has_its_size = is_in_full(one, other) or agrees(ours, theirs, question)
        return has_its_size and is_unrounded and (one.number < 0) == (other.number < 0)

    return is_equal(said.low, gold.low) and is_equal(said.high, gold.high)


def _ranges(sentence: Sentence, question: str) -> Iterator[_Range]:
    text, reached = sentence.text, 0
    for first, second in pairwise(sentence.figures):
        before, gap = text[reached : first.start], text[first.end : second.start]
        if first.start < reached or not (ends := _ends(before, first, gap, second, text[second.end :], question)):
            continue
        low, high = sorted(ends, key=lambda end: end.value)
        fit = echo(question, before + text[second.end : second.end + _LEAD].partition(",")[0])
        yield _Range(low, high, text[first.start : second.end], bool(_REPLACED.search(before[-_LEAD:])), fit)
        reached = second.end


def _ends(
    before: str, first: Figure, gap: str, second: Figure, after: str, question: str
) -> tuple[Quantity, Quantity] | None:
    one, other = first.quantity, second.quantity
    if _SPREAD.fullmatch(gap):
        spread = _spread(one, other)
        return replace(one, number=one.number - spread), replace(one, number=one.number + spread)
    joint = _JOINT.fullmatch(gap)
    if not joint or (joint["listed"] and not _OPENS.search(before[-_LEAD:])):
        return None
    if one.is_bare or (one.scale is None and other.scale and one.number <= other.number):
        one = replace(other, number=one.number, currency=one.currency or other.currency)
    if one.unit is not other.unit:
        return None
    if _ASKS_A_LOSS.search(question):
        return one, other
    own, _, lead = gap.partition(" to ")
    last = _sign(lead) or _sign(" ".join(after.split()[:1])) or int("+" in second.text)
    sign = _sign(own) or _sign(before[-_LEAD:]) or (0 if _sign(lead) else last) or 1
    return _signed(one, sign), _signed(other, last or sign)


def _spread(middle: Quantity, margin: Quantity) -> Decimal:
    """The margin of "$5 billion, plus or minus 2%", in the unit and the scale of the middle."""
    if margin.unit is Unit.BASIS_POINTS:
        return margin.number.scaleb(-2)
    if margin.unit is Unit.PERCENT and not middle.is_share:
        return middle.number * margin.number / 100
    return margin.number.scaleb(margin.scale - (middle.scale or 0) if margin.scale else 0)


def _sign(words: str) -> int:
    """That of the last word which says a loss or a profit, a fall or a rise."""
    found = list(_LOSS.finditer(words))
    return 0 if not found else -1 if found[-1]["loss"] else 1


def _signed(quantity: Quantity, sign: int) -> Quantity:
    return replace(quantity, number=-abs(quantity.number)) if sign < 0 else quantity
