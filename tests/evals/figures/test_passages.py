"""Look-ups in passages as pipelines hand them over: the right figure is verified, and its neighbour is not."""

import pytest

from finrag_evals import check

CASES = {
    "scientific notation in a frame": (
        "                2024-12-31    2023-12-31\nTotal Revenue  8.734200e+09  8.102600e+09\n"
        "Gross Profit   3.215800e+09  2.944100e+09",
        "Gross profit in 2024 was {}.",
        ("$3.22 billion", "$2.94 billion"),
    ),
    "the period after the value": (
        "(in thousands of dollars)\n| Account | Balance | Period |\n|---|---|---|\n"
        "| Goodwill | 58,420 | FY2024 |\n| Goodwill | 51,775 | FY2023 |",
        "Goodwill in FY2023 was {}.",
        ("$51,775 thousand", "$58,420 thousand"),
    ),
    "a year before a leap year's end": (
        "Net debt stood at €742 million on 31 December 2024, compared with €815 million a year before.",
        "Net debt in 2024 was {}.",
        ("€742 million", "€815 million"),
    ),
    "several notes on a row": (
        "€'000\nNotes\n2023\n2022\nInventories\n11\n7,925\n6,810\nTrade receivables\n12, 24\n9,346\n8,577",
        "Trade receivables in 2023 were {}.",
        ("€9.3m", "€8.6m"),
    ),
    "a filing's year beside a fact's dates": (
        '{"tag": "Revenues", "units": {"USD": ['
        '{"start": "2023-01-01", "end": "2023-12-31", "val": 142600000, "fy": 2024, "filed": "2025-02-20"},'
        '{"start": "2024-01-01", "end": "2024-12-31", "val": 167300000, "fy": 2024, "filed": "2025-02-20"}]}}',
        "Revenue in 2023 was {}.",
        ("$142.6 million", "$167.3 million"),
    ),
    "a year as an element": (
        '<r currency="USD" scale="millions"><year value="2024"><netIncome>305</netIncome></year>'
        '<year value="2023"><netIncome>262</netIncome></year></r>',
        "Net income in 2024 was {}.",
        ("$305 million", "$262 million"),
    ),
    "fractions": (
        '{"year": 2024, "grossMargin": 0.4127, "operatingMargin": 0.1583}',
        "Operating margin in 2024 was {}.",
        ("15.8%", "41.3%"),
    ),
    "group and company between pipes": (
        "| | Group | | Company | |\n|---|---|---|---|---|\n| £'000 | 2024 | 2023 | 2024 | 2023 |\n"
        "| Cash | 12,408 | 10,763 | 3,215 | 2,870 |\n| Total assets | 96,531 | 90,118 | 54,702 | 52,349 |",
        "Group total assets in 2024 were {}.",
        ("£96,531 thousand", "£54,702 thousand"),
    ),
    "ringgit": (
        "Group Company\n2025 2024 2025 2024\nRM'000 RM'000 RM'000 RM'000\nRevenue 614,270 570,835 48,100 41,650\n"
        "Profit before tax 72,946 63,418 39,207 33,584",
        "Group revenue in 2025 was {}.",
        ("RM614.27 million", "RM48.1 million"),
    ),
    "items that share a word": (
        "In 2024, operating income came to $391 million, and net income reached $268 million.",
        "Operating income in 2024 was {}.",
        ("$391 million", "$268 million"),
    ),
    "from and to": (
        "In 2025, interest expense decreased by $9.4 million to $48.7 million from $58.1 million.",
        "Interest expense in 2025 was {}.",
        ("$48.7 million", "$58.1 million"),
    ),
    "a range with one currency and one scale": (
        "Guidance for 2026: EBITDA of €180–195 million.",
        "EBITDA guidance for 2026 is {}.",
        ("€180 million to €195 million", "€180 billion to €195 billion"),
    ),
    "hundreds of millions of yuan": (
        "Unit: RMB 100 million\n\n| Item | 2025 | 2024 |\n|---|---|---|\n| Net profit | 215.6 | 198.3 |",
        "Net profit in 2025 was {}.",
        ("RMB 21.56 billion", "RMB 215.6 million"),
    ),
    "folded rows under a bold heading": (
        "|Millions of yen|FY2024|FY2025|\n|---|---|---|\n"
        "|**Assets**<br>Cash<br>Inventories|88,104<br>52,317|95,772<br>57,208|",
        "Inventories in FY2025 were {}.",
        ("¥57,208 million", "¥95,772 million"),
    ),
    "a short chunk in a list of documents": (
        '[{"page_content": "(¥ million)\\tFY2025\\tFY2024\\nNet sales\\t318,420\\t296,155", "page": 41}]',
        "Net sales in FY2025 were {}.",
        ("¥318.4 billion", "¥296.2 billion"),
    ),
    "an item that the vocabulary lacks": (
        "In 2025, fee income slipped to €611 million and operating expenses held at €1,207 million.",
        "Fee income in 2025 was {}.",
        ("€611 million", "€1,207 million"),
    ),
    "eps beside diluted eps": (
        '{"year": 2024, "eps": 1.25, "epsDiluted": 1.21}',
        "Diluted EPS was {} in 2024.",
        ("$1.21", "$1.25"),
    ),
    "a split year of two digits": (
        "| ₹ crore | FY24-25 | FY23-24 |\n|---|---|---|\n| Revenue | 500 | 400 |",
        "Revenue in FY2025 was {}.",
        ("₹500 crore", "₹400 crore"),
    ),
    "the year after last year's figure": (
        "Net sales were SEK 5,214 m (4,783) in 2024.",
        "Net sales in 2024 were {}.",
        ("SEK 5,214 million", "SEK 4,783 million"),
    ),
    "days before months": (
        "| £m | 31/03/2025 | 01/04/2024 |\n|---|---|---|\n| Cash | 500 | 400 |",
        "Cash was {} on 1 April 2024.",
        ("£400 million", "£500 million"),
    ),
    "current and prior": (
        '{"year": 2024, "unit": "USD millions", "revenue": {"current": 812.5, "prior": 700.2}}',
        "Revenue was {} in 2024.",
        ("$812.5 million", "$700.2 million"),
    ),
    "inline xbrl": (
        "<table><tr><td>(USD millions)</td><td>2024</td><td>2023</td></tr><tr><td>Revenue</td>"
        '<td><ix:nonFraction name="us-gaap:Revenues" contextRef="c1">500</ix:nonFraction></td>'
        '<td><ix:nonFraction name="us-gaap:Revenues" contextRef="c2">400</ix:nonFraction></td></tr></table>',
        "Revenue was {} in 2024.",
        ("$500 million", "$400 million"),
    ),
    "lakh crore": (
        "Advances reached ₹4.37 lakh crore in FY24, against ₹3.86 lakh crore in FY23.",
        "Advances in FY24 were {}.",
        ("₹4,37,000 crore", "₹3,86,000 crore"),
    ),
}


@pytest.mark.parametrize(("passage", "answer", "figures"), CASES.values(), ids=CASES)
def test_the_right_figure_passes_and_the_wrong_one_is_caught(passage, answer, figures):
    labels = [check(answer.format(figure), [passage])["figures"].label for figure in figures]
    assert labels == ["verified", "hallucinated"]


def test_a_fields_own_name_in_brackets_is_no_sign():
    passage = '{"year": 2024, "eps": 1.25, "epsDiluted": 1.21, "net_profit": 88000000}'
    assert check("EPS was $1.25 in 2024, and net profit was $88 million.", [passage])["figures"].label == "verified"
