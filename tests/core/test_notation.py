"""Figures, captions and periods as they are written around the world."""

from decimal import Decimal

import pytest

from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.quantities import find_figures, parse_cell
from finrag_core.finance.units import Units, read_units


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("₹1,842.6 crore", "INR 1,842.6 crore"),
        ("Rs. 3.42 lakh", "INR 3.42 lakh"),
        ("Rs 540 Cr", "INR 540 crore"),
        ("₹2.1 lakh crore", "INR 2.1 trillion"),
        ("RMB3.2 billion", "CNY 3.2 billion"),
        ("48 million yuan", "CNY 48 million"),
        ("SEK 12 418 million", "SEK 12,418 million"),
        ("SEK 12 418.", "SEK 12,418"),
        ("12 418 MSEK", "SEK 12,418 million"),
        ("TEUR 940", "EUR 940 thousand"),
        ("1.4185e+09", "1,418,500,000"),
        ("-7.312E8", "-731,200,000"),
        ("$577,464 (in thousands)", "$577,464 thousand"),
        ("twenty-five percent", "25%"),
        ("one point two billion dollars", "$1.2 billion"),
        ("half a billion euros", "EUR 0.5 billion"),
        ("two and a half million", "2.5 million"),
        ("three hundred and ten basis points", "310 basis points"),
        ("forty-two cents", "0.42"),
    ],
)
def test_a_figure_in_running_text(text, read):
    assert [str(figure.quantity) for figure in find_figures(f"It came to {text} then")] == [read]


@pytest.mark.parametrize("text", ["three months", "one of our two segments", "millions of customers", "a percentage"])
def test_words_that_are_no_figure(text):
    assert list(find_figures(text)) == []


def test_numbers_side_by_side_stay_apart():
    assert [figure.text for figure in find_figures("Cost 418 902")] == ["418", "902"]


def test_scientific_notation_keeps_its_precision():
    assert parse_cell("4.81E+09").shows(Decimal(4_812_000_000))


@pytest.mark.parametrize(
    ("caption", "units"),
    [
        ("(₹ in lakhs)", Units(5, "INR")),
        ("Rs. crore", Units(7, "INR")),
        ("(All amounts in INR Cr)", Units(7, "INR")),
        ("(Rs in Lacs)", Units(5, "INR")),
        ("RMB'000", Units(3, "CNY")),
        ("in millions of Renminbi", Units(6, "CNY")),
        ("MSEK", Units(6, "SEK")),
        ("in million euros", Units(6, "EUR")),
    ],
)
def test_a_caption_and_its_stored_form(caption, units):
    assert read_units(caption) == read_units(str(units)) == units


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("FY 2024-25", Period(2025)),
        ("fiscal 2024/25", Period(2025)),
        ("2024–25", Period(2025)),
        ("Q1/2025", Period(2025, 1, 3)),
        ("2025/Q1", Period(2025, 1, 3)),
        ("Q2 FY2024-25", Period(2025, 2, 3)),
        ("Q2 FY 2024-25", Period(2025, 2, 3)),
    ],
)
def test_a_period(text, period):
    assert [found.period for found in find_periods(f"Sales in {text} rose")] == [period]
