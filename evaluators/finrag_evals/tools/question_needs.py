"""The companies, periods and items that it takes to answer a question."""

from collections.abc import Iterator
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.companies import Company, named_companies
from finrag_core.finance.formulas import Operand, operands
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import PeriodMatch, match, order, quarter_before, years_before
from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_core.mentions.arithmetic import COMPARING, Arithmetic
from finrag_core.mentions.questions import read_question
from finrag_core.mentions.subjects import Subject, subject_of
from finrag_evals.tools.tickers import is_company

_OTHER_COMPANIES = lexicon.pattern("about_other_companies")
_OTHER_TIME = lexicon.pattern("other_time")
_OTHER_PERIODS = lexicon.pattern("over_unnamed_periods")


@dataclass(frozen=True, slots=True)
class Needs:
    """What a question names. Where it names nothing of a kind, or asks beyond what it names, that kind is empty.

    `earlier` are the periods that a change or an average also takes, and `inputs` the items that a formula does.
    """

    companies: tuple[Company, ...]
    periods: tuple[Period, ...]
    earlier: tuple[Period, ...]
    items: tuple[Item, ...]
    inputs: tuple[Item, ...]
    subject: Subject

    @classmethod
    def of(cls, text: str) -> "Needs":
        question = read_question(text)
        mention = question.mention
        companies = () if _OTHER_COMPANIES.search(text) else tuple(one.company for one in named_companies(text))
        if any(one.tickers and one.name not in one.tickers for one in companies):
            # Beside a name with its ticker, a single capitalised word is more likely a product.
            companies = tuple(one for one in companies if one.tickers or " " in one.name or f"{one.name}'s" in text)
        items = () if question.asks_for_words else tuple(item for item, _ in mention.subject.items)
        parts = [part for item in items for part in _operands(item)]
        periods = tuple(period for period in mention.periods if period.fiscal_year)
        spans_years = mention.arithmetic & {Arithmetic.AVERAGE, Arithmetic.COMPOUND_GROWTH}
        periods = () if len(periods) < 2 and (spans_years or _OTHER_PERIODS.search(text)) else periods
        compares = len(periods) == 1 and (
            mention.arithmetic & COMPARING or mention.direction or question.asks_for_words
        )
        looks_back = compares or _OTHER_TIME.search(text) or any(part.years_back for part in parts)
        earlier = [years_before(period, 1) for period in periods if looks_back]
        earlier += [quarter_before(period) for period in periods if looks_back and period.months == 3]
        inputs = tuple(dict.fromkeys(vocabulary().items[part.item] for part in parts))
        return cls(companies, tuple(sorted(periods, key=order)), tuple(earlier), items, inputs, mention.subject)

    def has_company(self, company: Company, *, loosely: bool = True) -> bool | None:
        """Whether it is one of those asked about. Like the next two, it is None where that cannot be told."""
        verdicts = {is_company(company, named, loosely=loosely) for named in self.companies}
        return True in verdicts or (None if None in verdicts else False)

    def has_period(self, period: Period) -> bool:
        needed = (*self.periods, *self.earlier)
        return any(min(match(period, one), match(one, period)) < PeriodMatch.OTHER for one in needed)

    def has_item(self, subject: Subject) -> bool | None:
        wanted = [subject_of(item.key) for item in (*self.items, *self.inputs)]
        if subject.terms <= self.subject.terms or any(subject.terms_also_in(one) for one in wanted):
            return True
        return False if all(map(subject.is_other_than, wanted)) else None


def _operands(item: Item) -> Iterator[Operand]:
    for operand in (operand for formula in item.formulas for operand in operands(formula)):
        yield operand
        yield from _operands(vocabulary().items[operand.item])
