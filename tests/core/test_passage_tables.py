"""Tables that have lost more than their grid."""

from tests.core.reading import at, told


def test_a_page_without_line_breaks_keeps_its_headings():
    passage = (
        "Orders were strong. The table shows our results (in millions): Years ended June 30, 2025 2024 "
        "Net sales $ 6,418 $ 5,902 Cost of sales 4,011 3,870 Net income 914 768"
    )
    assert [period for _, period in told(passage)] == ["2025-06-30", "2024-06-30"] * 3
    assert str(at(passage, "768").quantity) == "$768 million"


def test_wrapped_names_tell_prices_from_counts():
    passage = (
        "Restricted share activity for the year ended December 31, 2025 is summarized in the table below:\n"
        "(shares in millions) Shares\nWeighted-Average\nGrant Date\nFair Value\nper Share\n"
        "Nonvested at beginning of period 6 $ 312\nGranted 3 355\nVested (2) 298\nNonvested at end of period 7 334"
    )
    assert at(passage, "355").quantity.value == 355
    assert at(passage, "3 355").quantity.value == 3_000_000


def test_a_currencys_code_may_label_a_row():
    passage = "| Debt by currency | 2025 | 2024 |\n|---|---|---|\n| EUR | 120 | 110 |\n| USD | 95 | 80 |"
    fact = at(passage, "120")
    assert (fact.cell.label, fact.period.fiscal_year) == ("EUR", 2025)


def test_a_title_dates_columns_that_name_no_period():
    passage = "FY2024 peer comparison\n| | Alder | Birch |\n|---|---|---|\n| Revenue ($M) | 842.6 | 317.9 |"
    assert told(passage) == [("$842.6 million", "FY2024"), ("$317.9 million", "FY2024")]
