"""Periods and units as headings, captions and questions name them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finrag_core.finance.fiscal import FiscalCalendar
from finrag_core.finance.periods import Period, find_periods, named_years, parse_period
from finrag_core.finance.units import Units, read_units
from finrag_core.tables.column_periods import is_change


@pytest.mark.parametrize(
    ("heading", "period"),
    [
        ("2024", Period(2024)),
        ("FY24", Period(2024)),
        ("F19", Period(2019)),
        ("2021/22", Period(2022)),
        ("Q3 2025", Period(2025, 3, 3)),
        ("H1 2023", Period(2023, 2, 6)),
        ("Year Ended June 30, 2024", Period(months=12, end=date(2024, 6, 30))),
        ("53 weeks ended 3 February 2024", Period(months=12, end=date(2024, 2, 3))),
        ("12 Weeks Ended 3/25/2023", Period(months=3, end=date(2023, 3, 25))),
        ("31.12.2022", Period(end=date(2022, 12, 31))),
        ("1.1.-31.12.2022", Period(months=12, end=date(2022, 12, 31))),
        ("Nine months ended September 30, 2023 January 1 to July 21", Period(months=7, end=date(2023, 7, 21))),
        ("June 30, 2024 Less than 12 Months", Period(end=date(2024, 6, 30))),
        ("2024 vs. 2023", None),
        ("Total", None),
    ],
)
def test_a_heading_names_its_period(heading, period):
    assert parse_period(heading) == period


def test_the_members_of_a_list_share_what_one_of_them_says():
    found = [mention.period for mention in find_periods("for the three months ended June 30, 2023 and 2022")]

    assert found == [Period(months=3, end=date(2023, 6, 30)), Period(months=3, end=date(2022, 6, 30))]


def test_a_range_names_the_years_inside_it_and_an_amount_names_none():
    assert named_years("from FY2019 to FY2022") == [2019, 2020, 2021, 2022]
    assert named_years("$2019 million, or 2020.5") == []


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from([None, 3, 6, 9, 12]),
    st.dates(date(2000, 1, 1), date(2050, 1, 1)),
)
def test_a_written_heading_reads_back(day, months, year_end):
    period = FiscalCalendar.of(year_end).resolve(Period(months=months, end=day))

    assert parse_period(period.heading()) == period


def test_december_is_no_decrease():
    assert not any(map(is_change, ("Dec 29, 2018", "Dec. 31, 2018")))
    assert all(map(is_change, ("Inc (Dec)", "% Change", "2024 vs. 2023")))


def test_a_year_of_weeks_ends_on_its_weekday():
    calendar = FiscalCalendar.of(date(2024, 9, 28), 2024)

    assert calendar.end_of(2023) == date(2023, 9, 30)
    assert calendar.end_of(2024, 3) == date(2024, 6, 29)


def test_the_year_before_tells_weeks_from_months_when_both_fit():
    saturday = date(2022, 12, 31)

    assert FiscalCalendar.of(saturday, ends=[date(2021, 12, 25)]).end_of(2020) == date(2020, 12, 26)
    assert FiscalCalendar.of(saturday, ends=[date(2021, 12, 31), date(2022, 1, 1)]).end_of(2020) == date(2020, 12, 31)


def test_a_retailer_may_name_a_year_after_its_start():
    assert FiscalCalendar.of(date(2023, 1, 28), 2022).locate(date(2022, 1, 29)) == (2021, 4)


@pytest.mark.parametrize(
    ("caption", "units"),
    [
        ("(In millions, except per share data)", Units(6, per_share=True)),
        ("(In millions, except shares, which are in thousands)", Units(6, share_scale=3)),
        ("(in thousands, except share amounts)", Units(3, share_scale=0)),
        ("(shares and $ in millions)", Units(6, "$")),
        ("£m", Units(6, "GBP")),
        ("A$’000", Units(3, "AUD")),
        ("TEUR", Units(3, "EUR")),
        ("RMB’Million", Units(6, "CNY")),
        ("Millions of yen", Units(6, "JPY")),
        ("We paid $5 million to millions of customers", Units()),
    ],
)
def test_a_caption_states_its_units(caption, units):
    assert read_units(caption) == units
