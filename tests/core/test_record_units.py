"""Which of a record's fields a scale, a currency or a date belongs to."""

import json

import pytest

from tests.core.reading import at

SALES = "year,revenue,subs\n2024,812.5,4120\n2025,930.2,4377\n"
FRAME = "        revenue  capex\nregion\nNorth     930.2   41.5\nSouth     412.8   17.3\n"


def record(**fields):
    return json.dumps({"year": 2025, **fields})


@pytest.mark.parametrize(
    ("text", "digits", "quantity"),
    [
        (f"# subscribers in thousands, revenue in USD millions\n{SALES}", "930.2", "$930.2 million"),
        (f"# subscribers in thousands, revenue in USD millions\n{SALES}", "4377", "4,377 thousand"),
        (f"# subscribers in thousands\n{SALES}", "930.2", "930.2"),
        (f"{SALES}# amounts in EUR millions", "930.2", "EUR 930.2 million"),
        (f"SELECT * FROM mart.sales_usd_thousands;\n{SALES}", "930.2", "$930.2 thousand"),
        (f"In [3]: regions  # EUR m\nOut[3]:\n{FRAME}", "930.2", "EUR 930.2 million"),
        (record(revenue_unit="USD millions", revenue=930.2, reviews=23), "23", "23"),
        (record(revenue_unit="USD millions", revenue=930.2, reviews=23), "930.2", "$930.2 million"),
        (record(units={"revenue": "USD millions", "users": "thousands"}, revenue=9.5, users=77), "9.5", "$9.5 million"),
        (record(units="revenue in EUR millions; volumes in thousands", revenue=9.5, volumes=77), "77", "77 thousand"),
        (record(currency="USD", close=41.2, volume=1204300), "1204300", "1,204,300"),
        (record(currency="CAD", copper_tonnes=48100), "48100", "48,100"),
        (record(unit="USD thousands", revenue=93020, homes_sold=417), "417", "417"),
        (record(unit="USD thousands", revenue=93020, avg_selling_price=412300), "412300", "$412,300"),
        (record(unit="USD thousands", dividend={"amount": 0.31}), "0.31", "0.31"),
        (record(unit="USD millions", interest_cover={"minimum": 3.5, "actual": 7.1}), "3.5", "3.5"),
        (record(unit="USD millions", loans=[{"name": "Facility B", "drawn": 340}]), "340", "$340 million"),
        (record(unit="GBP millions", dividend_p=13.5), "13.5", "GBP 0.135"),
        (record(metric="Dividend", unit="pence", value=13.5), "13.5", "GBP 0.135"),
        ("unit: GBP millions\nrevenue: 930.2\ndividend: 13.5  # pence\n", "13.5", "GBP 0.135"),
        ("year,revenue,shares (m)\n2024,812,498\n2025,930,512\n", "512", "512 million"),
    ],
)
def test_units_cover_their_own_fields(text, digits, quantity):
    assert str(at(text, digits).quantity) == quantity


@pytest.mark.parametrize(
    ("text", "period"),
    [
        (record(name="Term loan", principal=930.2, maturity="2031-04-15"), "FY2025"),
        (record(name="2031 senior notes", principal=930.2), "FY2025"),
        (json.dumps({"trade_date": "2025-03-04", "close": 930.2}), "2025-03-04"),
        ("region,sales_q2_25,sales_q2_24\nNorth,930.2,812.5\n", "Q2 FY2025"),
        ("SELECT * FROM sales WHERE fiscal_year = 2025;\nregion,net_sales\nNorth,930.2\n", "FY2025"),
        ("SELECT * FROM sales WHERE fiscal_year = 2025 OR audited;\nregion,net_sales\nNorth,930.2\n", "None"),
        ("product_line,region,q2_2025,q2_2024\nPumps,North,930.2,812.5\nPumps,South,41.5,39.9\n", "Q2 FY2025"),
    ],
)
def test_periods_are_the_figures_own(text, period):
    assert str(at(text, "930.2").period) == period


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (record(name="Term loan", value=930.2, maturity="2031-04-15"), "maturity April 15, 2031 > Term loan"),
        ("cash = 930.2\nloan.maturity = 2031-04-15\nloan.drawn = 41.5\n", "cash and cash equivalents (cash)"),
        (record(sector="Mining", impaired="Y", secured="N", exposure=930.2), "Mining > impaired > exposure"),
        (record(score_band="640-679", exposure=930.2), "score band 640-679 > exposure"),
        (record(metric="Output", value=930.2), "Output"),
        (record(netAssets=930.2), "net assets"),
    ],
)
def test_text_fields_tell_rows_apart(text, label):
    assert at(text, "930.2").cell.full_label == label


def test_a_frame_with_periods_under_each_field():
    text = (
        "         sales          capex\n"
        "year      2024   2025    2024  2025\n"
        "region\n"
        "North    812.5  930.2     NaN  41.5\n"
        "Group   9870.0 10412.0  311.0 352.0\n"
    )
    fact = at(text, "10412.0")
    assert (fact.cell.full_label, str(fact.period)) == ("Group > sales", "FY2025")


def test_rows_with_a_colon_are_no_record():
    text = "(in thousands)\n | 2025 | 2024\nFees | 9,410 | 8,120\n"
    text += "Less: refunds | 1,204 | 1,090\nAdd: grants | 2,310 | 1,870"
    fact = at(text, "1,090")
    assert (str(fact.quantity), str(fact.period)) == ("1,090 thousand", "FY2024")
