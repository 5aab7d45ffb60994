"""What a record's other fields, and the records around it, say of its figures."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta

from finrag_core import lexicon
from finrag_core.companies import Company, companies_in
from finrag_core.finance.basis import stated_basis
from finrag_core.finance.currencies import CURRENCY_CODES
from finrag_core.finance.period_clues import MONTH_NAMES, Clues
from finrag_core.finance.periods import DAYS_A_MONTH, Period, period_of, read_clues, without_periods
from finrag_core.finance.quantities import SCALES, Unit
from finrag_core.finance.timing import years_before
from finrag_core.finance.units import HUNDRED_MILLION, Units, is_caption, read_units
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.records.fields import Key, Role, counts_things, period_clues, read_key, spaced, terms_in_key
from finrag_core.tables.layout.boxes import is_stand_in

LONGEST_LABEL = 100
MOST_PARENTS = 6
MOST_NOTES = 12

_EXCHANGE = re.compile(r"^[A-Za-z ]+: ?| ?\([^()]*\)$")
"""As in "NYSE: HQB" and "HQB (Nasdaq)"."""
_BLANK = lexicon.pattern("blank_in_a_frame")
_PREVIOUS = lexicon.pattern("previous_in_a_key")
_TICKER = lexicon.pattern("ticker")
_PERCENT = lexicon.pattern("percent_unit")
_MULTIPLE = lexicon.pattern("multiple_of_a_scale")
_YEAR_AND_MONTH = lexicon.pattern("year_and_month")
_INTERVAL = re.compile(r"(?P<first>\d{4}-\d\d-\d\d)[^/]*/(?P<last>\d{4}-\d\d-\d\d)(?P<time>T[\d:]{8})?.*")
_EVENT = lexicon.pattern("event_in_a_key")
_CLASS = lexicon.pattern("classifying_field")
_UNITS_OF = lexicon.pattern("units_of_some_fields")
_UNIT_OF = lexicon.pattern("unit_of_a_field")
_MINOR_UNIT = lexicon.pattern("minor_unit_in_a_field")
_YES = lexicon.pattern("flag_that_is_set")
_NO = lexicon.pattern("flag_that_is_not_set")
_BAND = lexicon.pattern("band")
_POWERS = {"3": 3, "6": 6, "9": 9, "1000": 3, "1000000": 6, "1000000000": 9}


@dataclass(frozen=True, slots=True)
class RecordScope:
    """All that is known so far. `item` is what a field has called the figures, `path` the headings above.

    `units` are for all the figures, and `units_of` for the fields that have one of some terms in their names.
    `remarks` tell records apart without naming their figures. That of `loan_maturity` is only for the loan's fields.
    """

    item: str = ""
    path: tuple[str, ...] = ()
    remarks: tuple[tuple[frozenset[str], str], ...] = ()
    clues: Clues = field(default_factory=Clues)
    start: date | None = None
    units: Units = field(default_factory=Units)
    units_of: tuple[tuple[frozenset[str], Units], ...] = ()
    unit: Unit = Unit.AMOUNT
    name: str = ""
    ticker: str = ""

    @property
    def company(self) -> Company | None:
        return (
            Company(self.name or self.ticker, tickers=(self.ticker,) * bool(self.ticker))
            if self.name or self.ticker
            else None
        )

    @property
    def period(self) -> Period | None:
        """A year that is named beside a date counts only if that date could be in it."""
        clues = self.clues
        if clues.end and self.start:
            clues = replace(clues, months=round((clues.end - self.start).days / DAYS_A_MONTH) or None)
        if clues.end and clues.year and abs(clues.year - clues.end.year) > 1:
            clues = replace(clues, year=None)
        if clues.quarter and clues.months == 12:
            clues = replace(clues, quarter=None) if self.start or clues.quarter == 4 else replace(clues, months=3)
        return period_of(clues)

    def under(self, key: Key, written: str) -> "RecordScope":
        """The scope of what a field holds. Its name may be a period, a unit, a company or a heading."""
        scope = self.with_key(key)
        if key.role or not key.words:
            return scope
        if is_a_ticker(written):
            return replace(scope, name="", ticker=written)
        if company := next((company for company, start in companies_in(written) if not start), None):
            return replace(scope, name=written if len(written) < len(company.name) + 6 else company.name, ticker="")
        return scope.with_heading(key.words)

    def with_key(self, key: Key) -> "RecordScope":
        """Add the period and the units that a field's name holds."""
        is_previous = _PREVIOUS.search(key.words) and not stated_basis(" ".join((*self.path, self.item, key.words)))
        if is_previous and (self.clues.quarter or self.clues.months not in (None, 12) or "quarter" in key.words):
            # Before a quarter comes the last one, or that of a year ago.
            return replace(self, clues=Clues(), start=None).with_key(replace(key, words=""))
        years_back = key.years_back or bool(is_previous)
        if not (key.clues or key.units or years_back) and key.unit is Unit.AMOUNT:
            return self
        scope = self.with_clues(key.clues) if key.clues else self
        dated = self.period if self.clues.end else scope.period
        if key.clues and key.clues.year and dated and dated.fiscal_year != key.clues.year:
            scope = replace(self, clues=key.clues, start=None)
        if years_back and not (key.clues and key.clues.year):
            period = years_before(scope.period or Period(), years_back)
            scope = replace(scope, clues=Clues(period.year, period.quarter, period.months, period.end), start=None)
        unit = key.unit if key.unit is not Unit.AMOUNT or key.units else scope.unit
        return replace(scope, units=key.units.over(scope.units), unit=unit)

    def with_note(self, note: str) -> "RecordScope":
        """Add the units of a note. In "users in thousands, sales in USD millions", each is for the fields it names.

        A note's only scale for money is for all the amounts.
        """
        scope, general = self, read_units(note.replace("\n", " "))
        clauses = [(found["fields"].strip(), read_units(found["units"])) for found in _UNITS_OF.finditer(note)]
        of_money = [(fields, units) for fields, units in clauses if units.currency or not counts_things(fields)]
        if general.share_scale is None and (of_money != clauses or len({units.scale for _, units in clauses}) > 1):
            for fields, units in clauses:
                scope = scope._with_units_of(terms_in_key(fields), units)
            rest = (units for fields, units in of_money if len(of_money) == 1 or not terms_in_key(fields))
            general = next(rest, Units()).over(Units(currency=general.currency))
        return replace(scope, units=general.over(scope.units))

    def _with_units_of(self, terms: frozenset[str], units: Units) -> "RecordScope":
        return replace(self, units_of=(*self.units_of, (terms, units))[-MOST_NOTES:])

    def units_named_for(self, label: str) -> Units:
        """The units of the note that has the most terms in common with a label, if any has one."""
        own = terms_in_key(label) if self.units_of else frozenset()
        terms, units = max(self.units_of, key=lambda note: len(note[0] & own), default=(own, Units()))
        return units if terms & own else Units()

    def remarks_on(self, words: str) -> list[str]:
        return [remark for about, remark in self.remarks if about <= terms_in_key(words)]

    def with_heading(self, words: str) -> "RecordScope":
        return self if words in self.path else replace(self, path=(*self.path, words)[-MOST_PARENTS:])

    def with_clues(self, clues: Clues) -> "RecordScope":
        """Clues add up. Where they contradict each other, the nearer one holds."""
        return replace(
            self,
            clues=self.clues.joined(clues)
            or replace(clues, months=clues.months or (None if clues.quarter else self.clues.months)),
        )

    def with_field(self, key: Key, value: str) -> "RecordScope":
        """Add a field that holds no figure of its own."""
        match key.role:
            case _ if key.role is Role.IGNORED or "://" in value or _BLANK.fullmatch(value) or is_stand_in(value):
                return self
            case None | Role.UNIT if len(_UNITS_OF.findall(value)) > 1:
                return self.with_note(value)
            case Role.START:
                return replace(self, start=clues.end) if (clues := _clues(key, value)) else self
            case Role.PERIOD:
                return self._with_period(key, value)
            case Role.UNIT:
                return self._with_unit(key, value)
            case Role.TICKER:
                return replace(self, ticker=_EXCHANGE.sub("", value))
            case Role.COMPANY:
                return replace(self, ticker=value) if is_a_ticker(value) else replace(self, name=value)
        if (event := _EVENT.search(key.words)) and (clues := read_clues(value)) and (clues.year or clues.end):
            # The day on which a bond falls due tells it from the others, but does not date its figures.
            day = period_of(clues)
            when = day.heading() if day and day.end else value
            return self._with_remark(f"{event[0]} {when}", terms_in_key(key.words[: event.start()]))
        if _CLASS.fullmatch(key.words):
            return self._with_remark(value)
        if (field := _UNIT_OF.fullmatch(key.words)) and (units := RecordScope()._with_unit(key, value).units):
            return self._with_units_of(terms_in_key(field["name"]), units)
        if key.role is None and (_YES.fullmatch(value) or _NO.fullmatch(value)):
            return self._with_remark(key.words) if _YES.fullmatch(value) else self
        return self._with_words(key, value)

    def _with_remark(self, words: str, about: frozenset[str] = frozenset()) -> "RecordScope":
        return replace(self, remarks=(*self.remarks, (about, words))[-MOST_PARENTS:])

    def _with_period(self, key: Key, value: str) -> "RecordScope":
        """Words beside the period, as in "2026 (forecast)", head the record's figures."""
        value = _YEAR_AND_MONTH.sub(lambda found: f"{MONTH_NAMES[int(found['month']) - 1]} {found['year']}", value)
        if clues := _clues(key, value):
            return self.with_clues(clues)
        if not (clues := read_clues(value)):
            return self
        words = without_periods(value).strip("() ")
        return self.with_clues(clues).with_heading(words) if stated_basis(words) else self.with_clues(clues)

    def _with_words(self, key: Key, value: str) -> "RecordScope":
        if clues := period_clues(value):
            return self if "date" in key.words.lower() else self.with_clues(clues)
        if _BAND.fullmatch(value):
            return self.with_heading(f"{key.words} {value}".strip())
        named = read_key(value)
        scope = self.with_key(key).with_key(named)
        is_idle = named.role is Role.CONTAINER and key.role is not Role.ITEM
        if is_idle or (named.units and is_caption(f"in {value}")):
            return scope
        if key.role is Role.ITEM:
            # Of a concept and its label, the first that is a known item names the figures.
            first, second = scope.item, named.words or spaced(value)
            if first and vocabulary().identify(first):
                return scope
            return replace(scope.with_heading(first) if first else scope, item=second)
        if key.role in (Role.NAME, Role.VALUE) and (company := self.under(named, value).company) != self.company:
            return replace(
                self,
                name=company.name if company and not company.tickers else self.name,
                ticker=value if company and company.tickers else self.ticker,
            )
        return (
            scope.with_heading(named.words or spaced(value))
            if any(map(str.isalpha, value)) and not named.clues
            else scope
        )

    def _with_unit(self, key: Key, value: str) -> "RecordScope":
        if value in _POWERS:
            return replace(self, units=Units(_POWERS[value]).over(self.units))
        if _PERCENT.fullmatch(value):
            return replace(self, unit=Unit.PERCENT)
        if minor := _MINOR_UNIT.fullmatch(value):
            return replace(
                self.with_heading("pence" if minor["pence"] else "cents"), units=Units(0, self.units.currency)
            )
        if _MULTIPLE.search(value):
            stated, currency = read_units(f"unit: {value}"), read_units(_MULTIPLE.sub("", value)).currency
            return replace(self, units=stated if stated.scale == HUNDRED_MILLION else Units(currency=currency))
        named = read_key(f"value {spaced(value.replace('/', ' per '))}")
        units = read_units(value).over(named.units).over(Units(SCALES.get(value.lower())))
        is_whole = units.scale is None and ("per" in named.words.split() or value.lower() in ("pure", "ratio", "x"))
        units = Units(0, units.currency) if is_whole else units.over(self.units)
        return replace(self, units=units, unit=named.unit)


def is_a_ticker(text: str) -> bool:
    return bool(_TICKER.fullmatch(text)) and text not in CURRENCY_CODES and not any(vocabulary().find(text))


def _clues(key: Key, value: str) -> Clues | None:
    """In a field for periods, a lone number may be a quarter, a count of months, or a date without its dashes.

    A slash between two dates makes an interval, as in ISO 8601. One that ends at midnight ends the day before.
    """
    if interval := _INTERVAL.fullmatch(value):
        last = period_clues(interval["last"])
        end = last and last.end and last.end - timedelta(days=interval["time"] == "T00:00:00")
        return period_clues(f"{interval['first']} to {end}")
    number, words = value.removesuffix(".0"), key.words.lower()
    if not number.isdecimal() or len(number) == 4:
        return period_clues(value)
    if len(number) == 8:
        return period_clues(f"{number[:4]}-{number[4:6]}-{number[6:]}")
    if len(number) in (10, 13):
        return Clues(end=datetime.fromtimestamp(int(number[:10]), UTC).date())
    if "month" in words:
        return Clues(months=int(number)) if number in ("3", "6", "9", "12") and "months" in words else None
    return period_clues(f"Q{number}" if "q" in words else f"H{number}" if "half" in words else f"FY{number}")
