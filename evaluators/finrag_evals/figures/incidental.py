"""Figures that an answer uses without claiming them: the question's own, constants, counts and rules of thumb."""

import re
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.finance.constants import CONSTANTS, DAYS_A_YEAR, FRACTIONS, LARGEST_COUNT
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.vocabulary import Measure
from finrag_core.mentions.figures import is_duration
from finrag_core.mentions.phrases import Phrase

_ROUND_RATIOS = (1, 1.5, 2, 3)
_OPERATOR_BEFORE = re.compile(r"(?i)(?:[*×/÷+^(]|\b(?:x|times|by)|[a-z)] -) ?$")
_OPERATOR_AFTER = re.compile(r" ?[*×/÷x] ")
_SCALE_LESSON = lexicon.compiled(
    rf"(?i)\b1(?:,000)? {lexicon.fragment('scale_name')}s? (?:is|equals|=|in a)\b|there are 1,000 "
)
_RULE_OF_THUMB = re.compile(
    r"""\b(?:typically | generally | usually | often | commonly | normally | tends?\ to
           | considered | rule\ of\ thumb | benchmark | ideal\w*)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_CONFIDENCE = lexicon.pattern("before_a_confidence")
_DENIED = lexicon.pattern("before_a_denied_figure")
_COUPON = lexicon.pattern("after_a_coupon")
_PERIODS_BEFORE = lexicon.pattern("before_a_count_of_periods")
_PERIODS_AFTER = lexicon.pattern("after_a_count_of_periods")
_THRESHOLD = re.compile(r"(?i)\b(?:above|below|over|under|than|least|exceeds?|to) $")
_OPEN_ENDED = re.compile(r"x? (?:or|and) (?:more|less|higher|lower|above|below|greater|better)\b")
_RANGE_START = re.compile(r"\d[%x]? ?(?:and|to|[-–]) ?$")
_EACH = re.compile(r"(?i)\b(?:every|each|per) $")


def is_supplied(said: Quantity, supplied: Sequence[Quantity]) -> bool:
    """Whether the question gave a figure. Its "3" does not give "$3"."""
    alike = (given for given in supplied if given.unit is said.unit and given.is_bare <= said.is_bare)
    return any(given.value == said.value or (given.number == said.number and said.scale is None) for given in alike)


def is_about_the_answer(before: str) -> bool:
    """Whether the words before a figure make it a confidence or the like."""
    return bool(_CONFIDENCE.search(before[-40:]))


def is_incidental(text: str, phrase: Phrase, operand: bool = False, exponent: bool = False) -> bool:
    """Whether a figure of a text is no claim about the company.

    An `operand` stands within written arithmetic, and an `exponent` within a power there.
    """
    figure, quantity, subject = phrase.figure, phrase.figure.quantity, phrase.mention.subject
    lead = text[max(figure.start - 40, 0) : figure.start]
    if is_about_the_answer(lead) or _DENIED.search(lead) or (quantity.is_share and _COUPON.match(text, figure.end)):
        return True
    number, whole = quantity.number, quantity.is_bare and "." not in figure.text
    lesson = _SCALE_LESSON.search(text, max(figure.start - 40, 0), figure.end + 20) if number in (1, 1000) else None
    if lesson and not quantity.currency:
        return True
    if whole and (exponent or _counts_periods(text, phrase)):
        return True
    if operand and quantity.is_bare and number in FRACTIONS:
        return True
    if operand or (number >= 100 and number in CONSTANTS and _is_in_a_formula(text, phrase)):
        return abs(number) in CONSTANTS and (whole or (number == 100 and quantity.unit is Unit.PERCENT))
    if whole and is_duration(text, figure):
        return number in DAYS_A_YEAR or not any(item.measure is Measure.DAYS for item, _ in subject.items)
    return (whole and abs(number) <= LARGEST_COUNT) or (quantity.scale is None and _is_a_yardstick(text, phrase))


def _counts_periods(text: str, phrase: Phrase) -> bool:
    """As in "n = 60" and "60 monthly payments"."""
    start, end = phrase.figure.start, phrase.figure.end
    return bool(_PERIODS_BEFORE.search(text, max(start - 40, 0), start) or _PERIODS_AFTER.match(text, end))


def _is_in_a_formula(text: str, phrase: Phrase) -> bool:
    """As the 100 in "(Profit / Revenue) * 100"."""
    return bool(_OPERATOR_BEFORE.search(phrase.before[-8:]) or _OPERATOR_AFTER.match(text, phrase.figure.end))


def _is_a_yardstick(text: str, phrase: Phrase) -> bool:
    """As in "a ratio above 1.0", "for every $1" and "1.5 is generally considered sound"."""
    figure, quantity = phrase.figure, phrase.figure.quantity
    lead, rest = phrase.before[-12:], text[figure.end : figure.end + 80].partition(". ")[0]
    is_round = quantity.is_bare and quantity.number in _ROUND_RATIOS
    is_limit = _THRESHOLD.search(lead) or _OPEN_ENDED.match(rest)
    if is_round and (is_limit or rest.startswith((" or ", ":1"))):
        return True
    if (is_round or (is_limit and not quantity.currency and not phrase.mention.periods)) and _RULE_OF_THUMB.search(
        rest
    ):
        return True
    before = text[max(figure.start - 80, 0) : figure.start].rpartition(". ")[2]
    words = before if _RANGE_START.search(before[-8:]) else phrase.before
    return bool((quantity.number == 1 and _EACH.search(lead)) or _RULE_OF_THUMB.search(words))
