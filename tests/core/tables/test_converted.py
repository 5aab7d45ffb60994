"""Tables as converters leave them. Where the columns cannot be told, the period is unknown rather than guessed."""

import pytest

from finrag_core.tables.passages import find_tables, read_tables
from tests.core.tables.converted import FORMS, converted

ROWS = (
    ("Revenue", "$6,418", "$5,902"),
    ("Selling, general and administrative", "1,236", "1,047"),
    ("Other, net", "(62)", "18"),
    ("Diluted EPS", "$3.18", "$2.79"),
)
HEADINGS = {
    ("2025", "2024"): ("FY2025", "FY2024"),
    ("June 30, 2025", "December 31, 2024"): ("2025-06-30", "2024-12-31"),
    ("Q1 2024", "Q1 2025"): ("Q1 FY2024", "Q1 FY2025"),
}


def cells(text):
    every = (cell for found in read_tables(text) for cell in found.cells)
    return [f"{cell.label} / {cell.period or '?'} / {cell.quantity}" for cell in every]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("headings", HEADINGS)
def test_every_form_gives_the_same_cells(form, headings):
    first, second = HEADINGS[headings]
    assert cells(converted(form, ROWS, headings)) == [
        f"Revenue / {first} / $6,418 million",
        f"Revenue / {second} / $5,902 million",
        f"Selling, general and administrative / {first} / $1,236 million",
        f"Selling, general and administrative / {second} / $1,047 million",
        f"Other, net / {first} / -$62 million",
        f"Other, net / {second} / $18 million",
        f"Diluted EPS / {first} / $3.18",
        f"Diluted EPS / {second} / $2.79",
    ]


CASES = {
    # Headings without their places
    "durations over years": (
        "| Three Months Ended June 30, | Six Months Ended June 30, |\n| 2025 | 2024 | 2025 | 2024 |\n"
        "| Sales | $ | 410 | $ | 380 | $ | 800 | $ | 750 |\n| Costs | 210 | 190 | 420 | 385 |",
        "Costs / 3 months to 2024-06-30 / $190",
        "Costs / 6 months to 2025-06-30 / $420",
    ),
    "changes that the figures give away": (
        "| Year Ended December 31, | Change |\n| 2025 | 2024 |\n"
        "| Sales | $ | 440 | $ | 400 | $ | 40 | 10 | % |\n| Costs | 210 | 175 | 35 | 20 | % |",
        "Costs / 2024-12-31 / $175",
        "Costs / ? / $35",
    ),
    "a prefix before the first pipe": (
        "[source 3] | 2025 | 2024 |\n| Cash | $ | 523 | $ | 356 |\n| Loans | 132 | 114 |",
        "Loans / FY2025 / $132",
    ),
    "a total without a label": (
        "| 2025 | 2024 |\n| Cash | $ | 523 | $ | 356 |\n| Loans | 132 | 114 |\n| $ | 655 | $ | 470 |",
        "Total / FY2025 / $655",
    ),
    "a short row among dropped blanks": (
        "| 2025 | 2024 |\n| Cash | $ | 523 | $ | 356 |\n| Goodwill | 55 |\n| Loans | 132 | 114 |",
        "Goodwill / ? / $55",
    ),
    "years that do not divide the columns": ("2025 2024\nCash 510 620 730\nLoans 140 250 360", "Cash / ? / 620"),
    "terms before the years": (
        "Term Rate 2025 2024\nSenior notes 1.6 3.31% 1,000 900\nTerm loan 3.4 1.64% 1,250 1,100",
        "Term loan / FY2025 / 1,250",
        "Term loan / ? / 1.64%",
    ),
    "a fiscal year and its last day": (
        "FY2021: Year ended March 31, 2022\nRevenue 779 159 182 938\nProfit 106 15 23 144",
        "Revenue / 2022-03-31 / 159",
    ),
    "a successor's days": (
        "2023 2022\nJanuary 1 to May 16 to January 1 to\nMay 15 June 30 June 30\nSales 410 130 505\nCosts 200 70 260",
        "Sales / 1 months to 2023-06-30 / 130",
        "Sales / 6 months to 2022-06-30 / 505",
    ),
    "the end of a sentence is no heading": (
        "The table shows the fair value of each class of security that the company held as of June 30, 2025 and\n"
        "June 30, 2024 (in millions):\n2025\nCost Gains Losses Value\nBonds 500 12 (3) 509\nShares 200 40 (9) 231",
        "Bonds / 2025-06-30 / 509 million",
    ),
    # Folded and flattened
    "a section among folded rows": (
        "||2025|2024|\n|---|---|---|\n|Net sales:<br>Products<br>Services|294<br>96|298<br>85|",
        "Services / FY2024 / 85",
    ),
    "folded figures that are too few for their labels": (
        "||2025|2024|\n|---|---|---|\n|Sales<br>Fees<br>Rent|294<br>96<br>12|298<br>85|",
        "Fees / FY2025 / 96",
        "Sales Fees Rent / FY2024 / 85",
    ),
    "a blank cell on one line": (
        "### Results ||2025|2024| |---|---|---| |Revenue|$6,418|$5,902| |Restructuring| |$41| Costs fell.",
        "Restructuring / FY2024 / $41",
    ),
    "two tables on one line": (
        "| | 2025 | 2024 | |---|---|---| | Cash | 10 | 20 | Before: | | 2023 | 2022 | |---|---|---| | Cash | 30 | 40 |",
        "Cash / FY2024 / 20",
        "Cash / FY2023 / 30",
    ),
    "one line without a rule": ("| | 2025 | 2024 | | Cash | 10 | 20 | | Loans | 30 | 40 |", "Loans / FY2024 / 40"),
    "triplets with levels and signs": (
        "Sales, Years ended.June 30, 2025 = $. Sales, Years ended.June 30, 2025 = 6,418. Sales, Years ended.June 30, "
        "2024 = $. Sales, Years ended.June 30, 2024 = 5,902. Costs, Years ended.June 30, 2025 = . Costs, Years ended."
        "June 30, 2025 = 914. Costs, Years ended.June 30, 2024 = . Costs, Years ended.June 30, 2024 = 768",
        "Costs / 2024-06-30 / $768",
    ),
    "triplets with numbered columns": (
        ", 1 = 2025. , 2 = 2024. Sales, 1 = 6,418. Sales, 2 = 5,902. EPS, 1 = 3.18. EPS, 2 = 2.79.",
        "EPS / FY2024 / 2.79",
    ),
    "bold formulas": (
        "| | $\\mathbf{2 0 2 5}$ | $\\mathbf{2 0 2 4}$ |\n|---|---|---|\n"
        "| Sales ${ }^{(1)}$ | $\\mathbf{6 , 4 1 8}$ | $5{,}902$ |\n| Margin | $46.2 \\%$ | $(1.5) \\%$ |",
        "Sales / FY2025 / 6,418",
        "Sales / FY2024 / 5,902",
        "Margin / FY2024 / -1.5%",
    ),
    "labels glued on one line": (
        "(in millions) 2025 2024 Receivables8,310 7,952Inventories11,461 10,218",
        "Inventories / FY2025 / 11,461 million",
    ),
    # Notes, shares and entities
    "notes, a cell a line": (
        "£'000\nNotes\n2025\n2024\nCash\n17\n3,104\n2,650\nPrepayments\n18\n1,512\n1,390",
        "Cash / FY2025 / GBP 3,104 thousand",
    ),
    "notes on some rows": (
        "Note 2025 2024\nRevenue 4 812 790\nCost of sales (410) (395)\nTax 7, 8 (52) (48)\nFees 9(a) 31 29",
        "Revenue / FY2025 / 812",
        "Cost of sales / FY2025 / -410",
        "Fees / FY2024 / 29",
    ),
    "notes without a heading": ("2025 2024\nCash 17 3,104 2,650\nLoans 18 1,512 1,390", "Loans / FY2025 / 1,512"),
    "notes between pipes": (
        "| Notes | 2025 | 2024 |\n| Cash | 17 | 3,104 | 2,650 |\n| Loans | 1,512 | 1,390 |",
        "Cash / FY2025 / 3,104",
        "Loans / FY2025 / 1,512",
    ),
    "a share beside each year": (
        "in million euros Q1/2024 % Q1/2025 %\nSales 3,102 100.0 3,288 100.0\nEBIT 402 13.0 455 13.8",
        "EBIT / Q1 FY2025 / EUR 455 million",
        "EBIT / Q1 FY2024 / 13.0%",
    ),
    "a share beside each year, between pipes": (
        "| EUR m | 2025 | % | 2024 | % |\n|---|---|---|---|---|\n| Sales | 3,288 | 100.0 | 3,102 | 100.0 |\n"
        "| EBIT | 455 | 13.8 | 402 | 13.0 |",
        "EBIT / FY2024 / 13.0%",
    ),
    "one percentage after the years": (
        "€m 2025 2024 %\nSales 3,288 3,102 6.0\nEBIT 455 402 13.2\nEPS 3.18 2.79",
        "EBIT / FY2024 / EUR 402 million",
        "EBIT / ? / 13.2%",
    ),
    "years as rows": ("Year Revenue Net income\n2025 6,418 914\n2024 5,902 768", "2024 / FY2024 / 768"),
    "years still to come": (
        "Maturities as of June 30, 2025 are as follows:\n2026 1,820\n2027 1,914\nThereafter 5,563\nTotal 9,297",
        "2027 / FY2027 / 1,914",
        "Total / 2025-06-30 / 9,297",
    ),
    # Frames
    "floats for years": (
        "| Acme | Unnamed: 1 | Unnamed: 2 | Unnamed: 3 |\n|---|---|---|---|\n"
        "| USD in millions | NaN | NaN | NaN |\n"
        "| NaN | NaN | 2025.0 | 2024.0 |\n| Revenue | NaN | 6418.0 | 5902.0 |\n| Tax | NaN | 2019.0 | 2001.0 |",
        "Revenue / FY2024 / $5,902 million",
        "Tax / FY2025 / $2,019 million",
    ),
    "a numbered frame": (
        "         Item  2025  2024\n0     Revenue  6418  5902\n1  Net income   914   768",
        "Net income / FY2024 / 768",
    ),
    "a blank in a printed frame": (
        "2025    2024\nRevenue        6418.0  5902.0\nRestructuring     NaN    41.0\nNet income      914.0   768.0",
        "Restructuring / FY2024 / 41",
    ),
    "a heading that comes twice": (
        ",2025,2025.1,2024,2024.1\nRevenue,$,6418,$,5902\nCosts,,3771,,3540",
        "Costs / FY2024 / $3,540",
    ),
    "equal figures are not copies": (
        "| | 2025 | 2024 |\n|---|---|---|\n| Land | 500 | 500 |\n| Brands | 75 | 75 |",
        "Land / FY2024 / 500",
    ),
    # Digits
    "spaces in figures": (
        "SEK million 2025 2024\nNet sales 12 418 11 902\nCosts -8 771 -8 540\nProfit 936 847\nOther 1 236 947",
        "Net sales / FY2024 / SEK 11,902 million",
        "Costs / FY2025 / -SEK 8,771 million",
        "Profit / FY2025 / SEK 936 million",
        "Other / FY2025 / SEK 1,236 million",
    ),
    "spaces in figures beside notes": (
        "MSEK Note 2025 2024\nNet sales 4 12 418 11 902\nCosts 8 771 8 540\nMargin 14,2% 13,1%",
        "Net sales / FY2025 / SEK 12,418 million",
        "Costs / FY2025 / SEK 8,771 million",
    ),
    "small figures are not joined": ("2025 2024 2023\nStores 12 418 390\nStaff 95 100 120", "Stores / FY2024 / 418"),
    "scattered years are amounts": (
        "| Interest income | 2019 | 2024 |\n|---|---|---|\n| Net income | 914 | 768 |",
        "Interest income / ? / 2,019",
        "Net income / ? / 914",
    ),
    "amounts like years between pipes": (
        "| | 2025 | 2024 |\n|---|---|---|\n| Revenue | 6418 | 5902 |\n| Fees | 2019 | 2018 |\n| Tax | 914 | 768 |",
        "Fees / FY2025 / 2,019",
        "Tax / FY2025 / 914",
    ),
    "amounts like years in lines": (
        "2025 2024\nRevenue 6418 5902\nFees 2019 2018\nRent 1998 1875\nTax 914 768",
        "Fees / FY2024 / 2,018",
        "Rent / FY2025 / 1,998",
        "Tax / FY2025 / 914",
    ),
    "footnote marks among signed figures": (
        "2025 2024 2023\nReturns $ 109 $ 151 (2) $ (178)\nDebts $ 4 $ — (1) $ 4",
        "Returns / FY2023 / -$178",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_converters_do_to_tables(name):
    text, *expected = CASES[name]
    found = cells(text)
    assert [cell for cell in expected if cell not in found] == [], found


@pytest.mark.parametrize(
    "text",
    [
        "Group Company\n2025 2024 2025 2024\nCash 310 290 41 38\nLoans 720 650 95 80",
        "The Group\nThe Company\nNote\n2025\n2024\n2025\n2024\nCash\n5\n310\n290\n41\n38\nLoans\n720\n650\n95\n80",
        "| Group | Company |\n| 2025 | 2024 | 2025 | 2024 |\n| Cash | 310 | 290 | 41 | 38 |",
        "| | Group | | Company | |\n|---|---|---|---|---|\n"
        "| | 2025 | 2024 | 2025 | 2024 |\n| Cash | 310 | 290 | 41 | 38 |",
    ],
)
def test_group_and_company_keep_their_columns(text):
    [table] = read_tables(text)
    headings = {cell.text: cell.heading.removeprefix("The ") for cell in table.cells}
    assert [headings[text] for text in ("310", "290", "41")] == ["Group 2025", "Group 2024", "Company 2025"]


def test_years_as_rows_keep_the_names_of_their_columns():
    assert read_tables(CASES["years as rows"][0])[0].headings == ("Revenue", "Net income")


@pytest.mark.parametrize(("name", "digits"), [("spaces in figures", "12 418"), ("bold formulas", "6 , 4 1 8")])
def test_a_span_covers_digits_that_stand_apart(name, digits):
    text = CASES[name][0]
    start, end = find_tables(text)[0].spans[0, 0]
    assert text[start:end] == digits


@pytest.mark.parametrize(
    "text",
    [
        "Sales rose to $6,418 million, or 8%,\nand costs fell to $3,771 million, or 2%.",
        "If growth, in percent = 5. Then margin, in percent = 7.",
    ],
)
def test_prose_is_no_table(text):
    assert [cell for table in read_tables(text) for cell in table.cells if cell.period] == []
