"""A figure to look for, and how a fact's kind and period stand to it."""

import re
from dataclasses import dataclass
from functools import cached_property

from finrag.engine.reader import fact_periods
from finrag_core import lexicon
from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.fact_query import form_of
from finrag_core.facts.row_items import is_part_of_item
from finrag_core.finance import timing
from finrag_core.finance.allowances import stage_of
from finrag_core.finance.basis import Basis, basis_of
from finrag_core.finance.periods import Period, parse_period
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Measure, vocabulary
from finrag_core.mentions.subjects import Subject
from finrag_core.weights import Features

_MOVES = lexicon.compiled(rf"(?i)\b(?:{lexicon.fragment('rise')}|{lexicon.fragment('fall')}|change)")
_UNITS = {
    "count": r"^number of(?! priorit)",
    "price": r"\bper\b(?!\s+(?:cent|year|annum))|/share"
    r"|\b(?:share|strike|conversion|exercise|average|IPO|offer\w*) price",
    "percent": r"(?<!\d)%|\b(?:percent(?:age)?|proportion|margin|yield|coupon|ownership|mix|spread|churn|retention"
    r"|(?:market )?share(?= of| in|$))\b",
    "rate": r"\b(?:rate|ratio|leverage|multiple|coverage)\b| / ",
    "length": r"\b(?:life|lives|(?<!-)term(?! loan)|duration|(?<![\d+] )(?:years|days|months)"
    r"|square f\w+|sq\.? ?ft|acres)\b",
    "money": r"\b(?:costs?|spend(?:ing)?|price|consideration|fees?|charges?|proceeds)\b",
}
_MEASURES = {Measure.PER_SHARE: "price", Measure.RATIO: "rate", Measure.DAYS: "length"}


@dataclass(frozen=True)
class Sought:
    """`hints` are the question's own words, which need not be met."""

    term: Subject
    period: Period | None
    """None takes the latest."""
    anchor: int | None = None
    """The fiscal year whose filing is preferred."""
    hints: str = ""
    growth: bool = False
    """Whether its change is wanted, as the filing states it."""
    guidance: bool = False

    @cached_property
    def is_change(self) -> bool:
        return self.growth or bool(self.term.item and self.term.item.name.endswith("growth"))

    @cached_property
    def unit(self) -> str:
        """What sort of figure its name suggests."""
        item = self.term.item
        if self.is_change:
            return "change"
        if "as a percentage" in self.term.text:
            return "percent"
        if item and item.measure is not Measure.MONEY and not re.search(_UNITS["price"], self.term.qualifier):
            return _MEASURES.get(item.measure, str(item.measure))
        named = (unit for unit, cue in _UNITS.items() if re.search(cue, self.term.text, re.IGNORECASE))
        return next(
            named, "money" if item else "amount" if re.search(r"(?i)how (?:much|big|large)", self.hints) else "any"
        )

    def on_kind(self, fact: Fact, *, is_due: bool) -> Features | None:
        """The evidence of a fact's unit and basis; None if they make it another figure."""
        quantity, unit = fact.quantity, self.unit
        above = (
            f"{fact.cell.full_label} {fact.cell.heading} {fact.row.table.printed.title[-80:]}"
            if isinstance(fact, TableFact)
            else ""
        )
        is_change = fact.is_change or (quantity.is_share and bool(_MOVES.search(above)))
        basis = (isinstance(fact, TableFact) and fact.row.table.basis) or fact.basis
        is_priced = bool(quantity.currency) and isinstance(fact, ProseFact)
        misfits = {
            "change": not is_change and not (quantity.is_share and not self.growth),
            "count": quantity.is_share or is_priced or (bool(quantity.currency) and _is_revenue(fact)),
            "money": (quantity.unit is not Unit.AMOUNT and "cost of" not in self.term.text)
            or (
                quantity.unit is Unit.AMOUNT
                and not is_priced
                and (isinstance(fact, ProseFact) or (quantity.is_bare and abs(quantity.number) < 100))
            ),
            "price": quantity.is_share or bool(quantity.scale and is_priced),
            "percent": bool(quantity.currency or quantity.scale) or (quantity.is_bare and isinstance(fact, ProseFact)),
            "rate": bool(quantity.currency and quantity.scale),
        }
        is_adjusted, wants_adjusted = (basis_of(one.text) is Basis.ADJUSTED for one in (fact.subject, self.term))
        is_a_result = basis.is_reported and isinstance(fact, TableFact) and bool(fact.origin.statement)
        if misfits.get(unit) or basis is Basis.PRIOR_GUIDANCE or (self.guidance and is_a_result):
            return None
        is_ahead = basis.looks_ahead or (isinstance(fact, ProseFact) and bool(fact.phrase.bounds))
        if is_ahead and self.term.item and not self.term.qualifier and not self.guidance:
            return None
        wanted, stage = "guidance" if self.guidance else "due" if is_due else "a result", stage_of(self.term.text)
        which = "no" if not stage else "same" if stage is fact.stage else "other"
        return {
            f"{unit} wanted, {form_of(quantity)} printed": 1,
            f"{wanted} wanted, {'actual' if basis.is_reported else basis} printed": 1,
            f"{'adjusted' if wants_adjusted else 'plain'} wanted, {'adjusted' if is_adjusted else 'plain'} printed": 1,
            "a change for a level": fact.is_change and not self.is_change,
            "a range": isinstance(fact, ProseFact) and bool(fact.phrase.bounds) and (1 if self.guidance else -1),
            f"{which} stage wanted, {'one' if fact.stage else 'none'} printed": 1,
        }

    def on_time(self, fact: Fact, period: Period | None, *, is_due: bool) -> Features | None:
        """The evidence of a fact's period; None if it is surely another."""
        passage, wanted = fact.origin.passage, self.period
        filed, source = fact_periods.filed_period(passage), "prose" if isinstance(fact, ProseFact) else "cell"
        is_compared = isinstance(fact, ProseFact) and fact.phrase.dating.comparative
        how = "dated" if fact_periods.is_dated(fact) else "undated" if not period else "dated by context"
        if is_due:
            when = None if wanted and filed.year != wanted.fiscal_year else "due"
        elif not wanted:
            age = min(max((filed.year or 0) - (period.fiscal_year or 9999), 0), 2) if period else 0
            when = f"latest wanted, {age} years old{', part of a year' * bool(period and (period.months or 12) < 12)}"
        else:
            when = (self._when_guided if self.guidance else self._when)(fact, period, wanted, filed)
        gap = min(abs((filed.year or 0) - (self.anchor or filed.year or 0)), 3)
        evidence = {f"{when}, {how} {source}": 1, "only compared with": is_compared}
        return evidence | {f"another year's filing, {'dated' if wanted else 'open'} question": gap} if when else None

    def _when(self, fact: Fact, period: Period | None, wanted: Period, filed: Period) -> str | None:
        """How a result's period stands to the one wanted."""
        is_prose = isinstance(fact, ProseFact)
        if period and timing.is_same(period, wanted):
            # Without a duration, a figure may be a balance, the quarter's or the year's so far.
            is_the_years = (
                wanted.months == 3 and not period.months and not filed.quarter and not fact_periods.names_a_day(fact)
            )
            return None if is_the_years else "same end" if not period.months and wanted.quarter else "same period"
        if (
            is_prose
            and period
            and period.end
            and not period.months
            and fact_periods.falls_within(period.end, wanted, fact.origin.passage)
        ):
            return "day within the period"
        if fact_periods.is_dated(fact) and period and period.fiscal_year:
            is_soon_after = (
                is_prose and period.end and filed.end and period.end > filed.end and Period(filed.year) == wanted
            )
            return "day after the period" if is_soon_after and not period.months else None
        column = parse_period(fact.cell.heading) if isinstance(fact, TableFact) else None
        is_compared = isinstance(fact, ProseFact) and fact.phrase.dating.comparative
        if is_compared or (column and column.months and column.months != (wanted.months or 12)):
            return None
        ends_with_it = not filed.conflicts(wanted) and (wanted.end or wanted.quarter == filed.quarter)
        if ends_with_it or (wanted.months != 3 and timing.latest([filed]) == wanted):
            return "the filing's period"
        return "an event's month" if wanted.months == 1 and is_prose else None

    def _when_guided(self, fact: Fact, period: Period | None, wanted: Period, filed: Period) -> str | None:
        """The same for guidance, which is given before its period ends."""
        next_year = (filed.year or 0) + ((filed.quarter or 4) == 4)
        if filed.year and (wanted.fiscal_year or next_year) < next_year:
            return None
        if (
            wanted.year
            and not wanted.quarter
            and isinstance(fact, TableFact)
            and fact_periods.is_due_in(wanted.year, fact)
        ):
            return "row of the year"
        if period and fact_periods.is_dated(fact):
            period = timing.completed(period, Period(next_year))
            is_wanted = timing.is_same(period, timing.completed(wanted, period))
            return "guided period" if is_wanted else None
        announced = fact_periods.last_named_before(fact)
        if announced and announced.fiscal_year == wanted.fiscal_year:
            return "guidance after its period" if timing.is_same(announced, wanted) else None
        return "guidance for the coming period" if (wanted.fiscal_year or next_year) == next_year else None


def _is_revenue(fact: Fact) -> bool:
    """A table's caption gives a currency to its counts too, but there are none among the parts of revenue."""
    return isinstance(fact, TableFact) and is_part_of_item(fact.row, vocabulary().items["revenue"])
