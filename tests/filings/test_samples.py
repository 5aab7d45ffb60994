"""The bundled samples say only what the real filings say."""

import functools
from decimal import Decimal

import pytest

from finrag.files.bundled import bundled
from finrag.filings import read_filing
from finrag.filings.sections.statements import MAIN

SAMPLES = bundled("datasets") / "samples"
RELEASE = "apple_fy2025_q4_earnings_sample.html"
SOURCES = {
    "apple_fy2024_10k_sample.html": "AAPL_FY2024_10-K.pdf",
    "apple_fy2025_10k_sample.html": "AAPL_FY2025_10-K.pdf",
    "microsoft_fy2025_10k_sample.html": "MSFT_FY2025_10-K.pdf",
    RELEASE: "AAPL_FY2025_10-K.pdf",
}

read = functools.cache(read_filing)


def figures(path, months=None):
    """Each figure, under the first word of its row (the samples shorten labels) and its period."""
    cells = [cell for block in read(path).tables for cell in block.table.cells]
    return [
        (cell.label.replace("®", "").partition(" ")[0].rstrip(",s"), cell.period, cell.quantity.value)
        for cell in cells
        if months is None or (cell.period and cell.period.months == months)
    ]


def by_year(found):
    return {(row, period and period.year, value) for row, period, value in found}


@pytest.mark.parametrize("name", SOURCES)
def test_a_sample_is_marked_and_has_the_three_statements(name):
    filing = read(SAMPLES / name)

    assert {section.statement for section in filing.sections} >= MAIN.keys()
    assert not filing.warnings
    assert "Abridged sample" in (SAMPLES / name).read_text("utf-8")


@pytest.mark.parametrize(("name", "source"), SOURCES.items())
def test_every_yearly_figure_is_in_the_real_filing(shared_data, name, source):
    yearly = by_year(figure for figure in figures(SAMPLES / name) if figure[1].months != 3)

    assert len(yearly) > 100
    assert yearly <= by_year(figures(shared_data / "filings" / source))


def test_the_fourth_quarter_is_the_year_less_nine_months(shared_data):
    nine_months = by_year(figures(shared_data / "filings" / "AAPL_FY2025Q3_10-Q.htm", months=9))
    quarters, years = figures(SAMPLES / RELEASE, months=3), figures(SAMPLES / RELEASE, months=12)
    implied = {
        (row, period.year, whole - part) for (row, period, part), (_, _, whole) in zip(quarters, years, strict=False)
    }

    assert len(implied) > 40
    # Earnings per share do not add up to the cent, as the share count changes: $7.46 - $1.85 against $5.62.
    assert implied - nine_months == {("Diluted", 2025, Decimal("5.61"))}
