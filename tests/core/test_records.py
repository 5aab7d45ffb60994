"""What tools return, read into facts."""

import json

import pytest

from finrag_core.facts.ranker import rank
from finrag_core.finance.basis import Basis
from finrag_core.mentions.mention import MarkedText
from tests.core.reading import at, facts, told

ROWS = [
    {"fiscalYear": 2024, "revenueUsdM": 812.5, "netIncomeUsdM": 64.1},
    {"fiscalYear": 2025, "revenueUsdM": 930.2, "netIncomeUsdM": 77.3},
]
SAME_FIGURES = {
    "json": json.dumps(ROWS),
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "json in a string": json.dumps({"role": "tool", "content": json.dumps({"data": ROWS}, indent=1)}),
    "json in a fence": f"The tool said:\n```json\n{json.dumps(ROWS)}\n```",
    "numbers as strings": json.dumps([{key: str(value) for key, value in row.items()} for row in ROWS]),
    "years as keys": '{"unit": "USD millions", "revenue": {"2024": 812.5, "2025": 930.2}, '
    '"net_income": {"2024": 64.1, "2025": 77.3}}',
    "python": repr(ROWS),
    "csv": "year,revenue_usd_m,net_income_usd_m\n2024,812.5,64.1\n2025,930.2,77.3\n",
    "csv in capitals": "FY,REVENUE_USD_M,NET_INCOME_USD_M\r\n2024,812.5,64.1\r\n2025,930.2,77.3\r\n",
    "long table": "item;year;value;unit\nRevenue;2024;812.5;USD m\nRevenue;2025;930.2;USD m\n"
    "Net income;2024;64.1;USD m\nNet income;2025;77.3;USD m",
    "yaml": "years:\n  - year: 2024\n    revenue_usd_m: 812.5\n    net_income_usd_m: 64.1\n"
    "  - year: 2025\n    revenue_usd_m: 930.2\n    net_income_usd_m: 77.3\n",
    "yaml with a comment": "results:  # USD millions\n  2024:\n    revenue: 812.5\n    net_income: 64.1\n"
    "  2025:\n    revenue: 930.2\n    net_income: 77.3\n",
    "xml": '<years unit="USD millions"><row fy="2024"><Revenue>812.5</Revenue><NetIncome>64.1</NetIncome></row>'
    '<row fy="2025"><Revenue>930.2</Revenue><NetIncome>77.3</NetIncome></row></years>',
    "psql": " fy   | revenue_usd_m | net_income_usd_m\n------+---------------+-----------------\n"
    " 2024 |         812.5 |             64.1\n 2025 |         930.2 |             77.3\n(2 rows)",
    "sqlcmd": "FiscalYear  RevenueUsdM  NetIncomeUsdM\n----------- ------------ -------------\n"
    "2024              812.5           64.1\n2025              930.2           77.3",
    "data frame": "   fiscal_year  revenue_usd_m  net_income_usd_m\n0         2024          812.5              64.1\n"
    "1         2025          930.2              77.3",
    "tibble": "# A tibble: 2 × 3\n     fy revenue_usd_m net_income_usd_m\n  <int>         <dbl>            <dbl>\n"
    "1  2024         812.5             64.1\n2  2025         930.2             77.3",
    "lines": "year: 2024\nrevenue: $812.5 million\nnet income: $64.1 million\n\n"
    "year: 2025\nrevenue: $930.2 million\nnet income: $77.3 million",
}


@pytest.mark.parametrize("passage", SAME_FIGURES.values(), ids=SAME_FIGURES)
@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("revenue in 2024", "812.5"),
        ("sales in 2025", "930.2"),
        ("net income in 2024", "64.1"),
        ("2025 net income", "77.3"),
    ],
)
def test_every_format_gives_the_same_facts(passage, words, digits):
    mention = MarkedText(words).mention()
    fact, _ = rank(mention, facts(passage))[0]
    assert passage[fact.start : fact.end] == digits
    assert str(fact.quantity) == f"${digits} million"
    assert fact.period.fiscal_year == mention.periods[0].fiscal_year


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ('{"period": {"fy": 2024, "q": 4}, "sales": 12.5}', ("12.5", "Q4 FY2024")),
        ('{"year": 2024, "item": "capex", "value": 1950}', ("1,950", "FY2024")),
        ('{"year": 2024, "prior_year_sales": 310}', ("310", "FY2023")),
        ('{"year": 2024, "gross_margin_pct": 41.2}', ("41.2%", "FY2024")),
        ('{"year": 2024, "margin_change_pp": 1.7}', ("1.7 percentage points", "FY2024")),
        ('{"year": 2024, "revenue": 1.4185e+09}', ("1,418,500,000", "FY2024")),
        ('{"year": 2025, "quarter": 2, "outlook": {"q3_fy2025": {"sales": 296}}}', ("296", "Q3 FY2025")),
        ('{"period": "2024-01-01T00:00:00/2025-01-01T00:00:00", "sales": 18}', ("18", "2024-12-31")),
        ("debt:\n  year: 2024\n  secured: 936_480_000\n", ("936,480,000", "FY2024")),
        ('{"year": 2024, "half": 1, "sales": 120}', ("120", "6 months of FY2024")),
        ('{"year": 2024, "quarter": 3, "sales_prev": 120}', ("120", "None")),
        ('{"year": 2024, "guidance": {"prior": 120}}', ("120", "FY2024")),
        ('{"year": 2024, "marketCap": "$1.2T"}', ("$1.2 trillion", "FY2024")),
        (
            '<ix:nonFraction name="ProfitLoss" contextRef="FY2024" scale="6" sign="-">5</ix:nonFraction>',
            ("-5 million", "FY2024"),
        ),
        ('Generated on 2025-08-07\n{"revenue": 418}', ("418", "None")),
    ],
)
def test_a_figure_takes_its_period_and_unit_from_its_record(passage, expected):
    assert told(passage) == [expected]


def test_a_unit_for_the_whole_record_spares_prices_and_ratios():
    passage = '{"year": 2025, "units": "millions", "currency": "USD", "sales": 930, "eps": 3.12, "op_margin": 0.18}'
    assert [quantity for quantity, _ in told(passage)] == ["$930 million", "$3.12", "0.18"]


def test_a_unit_beside_an_item_holds_for_its_figures():
    passage = "metric,unit,FY24 actual,FY25 guidance\nNet sales,USD bn,4.18,4.35\nCapex,USD m,171,190"
    assert str(at(passage, "4.35").quantity) == "$4.35 billion"
    assert at(passage, "4.35").basis is Basis.GUIDANCE


def test_the_secs_company_facts_are_dated_by_the_figure_and_not_by_the_filing():
    fact = {"start": "2023-01-01", "end": "2023-12-31", "val": 884216000, "accn": "01-25-08", "fy": 2024, "fp": "FY"}
    passage = json.dumps({"cik": 17, "facts": {"us-gaap": {"NetIncomeLoss": {"units": {"USD": [fact]}}}}})
    assert told(passage) == [("$884,216,000", "2023-12-31")]
    assert facts(passage)[0].period.months == 12
    assert facts(passage)[0].subject.item.key == "net_income"


def test_each_company_keeps_its_own_figures():
    passage = "ticker,year,revenue\nALDR,2025,410\nBRCH,2025,975"
    assert [(fact.company.name, str(fact.quantity)) for fact in facts(passage)] == [("ALDR", "410"), ("BRCH", "975")]


def test_bookkeeping_is_no_figure():
    assert told('{"id": 77, "page": 3, "limit": 20, "score": 0.82, "sales": 41}') == [("41", "None")]
    assert at('{"second_lien": {"current": "11.2%", "limit": "20%"}}', "20").basis is Basis.LIMIT


def test_text_within_a_record_is_read_at_its_place_despite_escapes():
    passage = json.dumps({"hits": [{"text": 'The "Nordé" unit.\nIts sales were $41.5 million in 2025.'}]})
    [fact] = facts(passage)
    assert passage[fact.start : fact.end] == "$41.5 million"
    assert fact.period.fiscal_year == 2025


def test_a_result_that_was_cut_off_keeps_its_whole_values():
    assert ("$930.2 million", "FY2025") in told(json.dumps(ROWS)[:-8])


def test_a_literal_is_never_run(tmp_path):
    target = tmp_path / "made"
    facts(f"{{'sales': open({str(target)!r}, 'w'), 'year': 2025}}")
    assert not target.exists()


@pytest.mark.parametrize(
    "passage",
    [
        '{"a":' * 3000 + "1",
        "<a>" * 3000 + "12" + "</a>" * 3000,
        "".join(f"{' ' * depth}k:\n" for depth in range(600)) + " " * 600 + "v: 1\n",
        "a: &a [1, 2]\n" + "".join(f"b{n}: &b{n} [*{'a' if not n else f'b{n - 1}'}, *a]\n" for n in range(60)),
        '<!DOCTYPE r [<!ENTITY e "9999">]><r><sales>&e;</sales></r>',
        '{"sales": 1e999999999, "cost": ' + "9" * 6000 + "}",
        '{"date": 9999999999999, "period": "9999-99-99/0000-00-00", "sales": 4}',
        '{"note": "\\ud800 5%", "x": "\ud800", "sales": 4}',
    ],
    ids=["deep json", "deep xml", "deep yaml", "aliases", "entity", "huge numbers", "no dates", "lone surrogates"],
)
def test_odd_records_give_few_facts_and_no_error(passage):
    found = facts(passage)
    assert len(found) < 200
    assert all(0 <= fact.start <= fact.end <= len(passage) for fact in found)


def test_a_title_above_the_header_leaves_the_rows_their_periods():
    assert told("Alder report,,\n,,\nticker,period_end,revenue\nALDR,2025-12-31,410") == [("410", "2025-12-31")]


def test_records_share_one_number_format():
    passage = "year;revenue_eur;net_income_eur\n2025;18.125.000;641.000"
    assert [fact.quantity.value for fact in facts(passage)] == [18_125_000, 641_000]


def test_a_header_of_dates_with_a_blank_corner_is_no_title():
    passage = ",2025-09-30,2024-09-30\nsymbol,ALDR,ALDR\nGoodwill,1466.5,982.5\nTotal Assets,8214.5,7690.5"
    assert str(at(passage, "982.5").period) == "2024-09-30"


def test_a_known_amount_takes_its_records_scale_even_with_two_decimals():
    passage = '{"unit": "RMB 100 million", "revenue": 386.52, "dividend_per_share": 1.25}'
    assert [fact.quantity.value for fact in facts(passage)] == [38_652_000_000, 1.25]


def test_a_missing_value_names_nothing():
    [fact] = facts('{"year": 2024, "cost": NaN, "tax": "N/A", "revenue": 12.5}')
    assert fact.cell.full_label == "revenue"
