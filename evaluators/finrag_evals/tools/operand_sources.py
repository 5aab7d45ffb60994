"""Traces the operands of a calculation to the figures that the agent had been given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import combinations, islice

from finrag_core import lexicon
from finrag_core.facts import Fact, Facts
from finrag_core.finance.constants import is_a_constant
from finrag_core.finance.quantities import find_figures
from finrag_core.finance.timing import PeriodMatch, best_match, order
from finrag_core.mentions.mention import MarkedText
from finrag_evals.episode import Episode
from finrag_evals.prose import sentences
from finrag_evals.tools.calculators import operands_of
from finrag_evals.tools.mismatches import Mismatch
from finrag_evals.tools.question_needs import Needs

FEWEST_DIGITS = 3
"""A number with fewer, such as a tax rate of 0.21, may be an assumption, or equal another by chance."""
MOST_COMBINED = 60
_LARGEST_RATE = 2
_SUPPOSING = lexicon.pattern("supposing")
_POWERS = (0, 2, -2, 3, -3, 6, -6, 9, -9)


def shows(number: Decimal, text: str) -> bool:
    """Whether a number is one of a text's, rounded, as a percentage or in another scale."""
    return any(_is_rounded(number, other) for other in _numbers(text))


def is_telling(number: Decimal) -> bool:
    return len(number.normalize().as_tuple().digits) >= FEWEST_DIGITS or len(number.as_tuple().digits) == FEWEST_DIGITS


@dataclass(frozen=True)
class OperandSources:
    """All that a calculation may rightly use: the passages, the conversation, and earlier calculations' results."""

    episode: Episode
    needs: Needs

    def mismatches(self, operands: Sequence[Decimal], results: Sequence[str]) -> Iterator[Mismatch]:
        episode = self.episode
        said = [episode.question, *(turn.content for turn in episode.history), *results]
        for number in operands:
            # 1.07 is a growth of 7%, and 0.85 a fall of 15%.
            forms = (number, abs(number - 1)) if number < _LARGEST_RATE else (number,)
            if is_a_constant(number) or any(shows(form, text) for form in forms for text in said):
                continue
            if not any(shows(number, passage.text) for passage in episode.passages):
                is_assumed = number < _LARGEST_RATE or not is_telling(number) or self._is_supposed(number)
                is_sure = bool(episode.passages or episode.whole) and not is_assumed and not self._follows(number)
                yield Mismatch("operand", "", f"{number:,f}", "in none of the sources", is_sure)
            elif is_telling(number) and not self._is_a_quote(number) and (facts := self._printed(number)):
                if all(map(self._is_of_another_period, facts)):
                    yield Mismatch("operand", "", f"{number:,f}", f"a figure of {facts[0].period}")
                elif all(map(self._is_of_another_item, facts)) and not any(map(self._is_a_quote, operands)):
                    yield Mismatch(
                        "operand", "", f"{number:,f}", facts[0].subject.name.strip(), self._is_all_there_is(operands)
                    )

    def _printed(self, number: Decimal) -> list[Fact]:
        sizes = [(float(number - _step(number) / 2), float(number + _step(number) / 2))]
        ranges = [(low * 10**power, high * 10**power) for low, high in sizes for power in _POWERS]
        return [*self._facts.cells_within(ranges), *self._facts.prose_within(ranges)]

    def _is_a_quote(self, number: Decimal) -> bool:
        """A figure of one later day that is no line item, as a share price is. A multiple sets it against any year."""
        latest = max(map(order, self.needs.periods), default=None)
        days = (fact.period for fact in self._printed(number) if fact.period and not fact.subject.items)
        return any(day.end and not day.months and (latest is None or order(day) > latest) for day in days)

    def _is_of_another_period(self, fact: Fact) -> bool:
        """Whether a fact is of a period that neither the question needs nor the answer names."""
        if not (fact.period and fact.period.fiscal_year and self.needs.periods) or self.needs.has_period(fact.period):
            return False
        return (
            best_match(fact.period, [found.period for found in MarkedText(self.episode.answer).periods])
            is PeriodMatch.OTHER
        )

    def _is_of_another_item(self, fact: Fact) -> bool:
        is_known = self.needs.items and fact.subject.items
        return bool(is_known) and self.needs.has_item(fact.subject) is False

    def _is_all_there_is(self, operands: Sequence[Decimal]) -> bool:
        """In more steps than one, or with more figures than two, another item may be a step towards the right one."""
        calculations = [call for call in self.episode.tool_calls if operands_of(call.name, call.arguments)]
        return len(calculations) == 1 and sum(not is_a_constant(number) for number in operands) <= 2

    def _is_supposed(self, number: Decimal) -> bool:
        return any(_SUPPOSING.search(one) and shows(number, one) for one in sentences(self.episode.answer))

    def _follows(self, number: Decimal) -> bool:
        """Whether the model may have worked it out in its head, as a sum, a difference or a mean."""
        sizes = [abs(fact.quantity.number) for fact in islice(self._facts, MOST_COMBINED)]
        steps = (step for a, b in combinations(sizes, 2) for step in (a + b, abs(a - b), (a + b) / 2))
        return number in steps

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self.episode.passages)


@lru_cache(maxsize=64)
def _numbers(text: str) -> frozenset[Decimal]:
    """JSON's commas would join its numbers, so they are also read without them."""
    figures = (figure for spelling in (text, text.replace(",", " ")) for figure in find_figures(spelling))
    return frozenset(abs(figure.quantity.number) for figure in figures)


def _is_rounded(number: Decimal, other: Decimal) -> bool:
    powers = _POWERS if is_telling(number) else _POWERS[:3]
    return any(abs(other.scaleb(power) - number) <= _step(number) / 2 for power in powers) if number else not other


def _step(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))
