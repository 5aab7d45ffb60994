"""Tables as PDF converters leave them."""

import pytest

from tests.core.reading import at, facts

HEAD = "£m 2025 2024\nRevenue 412.5 398.1\n"


@pytest.mark.parametrize(
    ("text", "digits", "label"),
    [
        (f"{HEAD}y\nRoyalties 12.4 11.9\nl\nn\noInterest 7.7 6.1\n", "7.7", "Interest"),
        (f"{HEAD}R oyalties 12.4 11.9\nD epreciation 7.7 6.1\n", "7.7", "Depreciation"),
        (f"{HEAD}1\nst Quarter 12.4 11.9\n2\nnd Quarter 7.7 6.1\n", "7.7", "2nd Quarter"),
        (f"{HEAD}Overdue more than 90\ndays 7.7 6.1\n", "7.7", "Overdue more than 90 days"),
        (f"{HEAD}Trading profit\n(Note 3)\n40.1 38.2\n", "40.1", "Trading profit"),
        (f"{HEAD}Earnings per share 31.2p 28.4p\nTax 7.7 6.1\n", "7.7", "Tax"),
        (
            "Note 2025 2024\n£m £m\nAssets\nCurrent assets\nCash 8 41.5 39.9\nStock 9 7.7 6.1\n",
            "7.7",
            "Assets > Current assets > Stock",
        ),
    ],
)
def test_labels(text, digits, label):
    assert at(text, digits).cell.full_label.removesuffix(" (Note 3)") == label


@pytest.mark.parametrize(
    ("text", "digits", "quantity", "period"),
    [
        ("€m1 30.06.2025 30.06.20242\nLoans 812 790\nBonds 417 402\n", "402", "EUR 402 million", "2024-06-30"),
        (
            "(in millions)\nMay\n31,\nJune\n1,\n2025 2024\nCash $ 812 $ 790\nDebt 417 402\n",
            "402",
            "$402 million",
            "2024-06-01",
        ),
        ("€m 2025 2024\nFees 1,812 1,790\nHedging – 417 402\nOther 12 14\n", "417", "-EUR 417 million", "FY2025"),
        ("€m 2025 2024\nFees 812 790\nHedging – 417\nOther 12 14\n", "417", "EUR 417 million", "FY2024"),
        (
            "Fiscal 2025 vs. 2024\nIn Millions Fiscal 2025 Percentage Change Fiscal 2024\n"
            "Pumps $ 812.5 Flat $ 811.9\nValves 417.2 4 % 401.3\nSeals 90.4 2 % 88.7\n",
            "417.2",
            "$417.2 million",
            "FY2025",
        ),
        (
            "2025\nExposure\n€bn\nLosses\n€m\nCost\nbp\nRetail 64 91 14\nTrade 30 53 18\n",
            "53",
            "EUR 53 million",
            "FY2025",
        ),
        (
            "2025\nExposure\n€bn\nLosses\n€m\nCost\nbp\nRetail 64 91 14\nTrade 30 53 18\n",
            "18",
            "18 basis points",
            "FY2025",
        ),
        (f"{HEAD}Operating days 8,120 7,940\n", "8,120", "8,120", "FY2025"),
        (f"{HEAD}Net debt / EBITDA 1.8 2.1\n", "1.8", "1.8", "FY2025"),
        (f"{HEAD}Charter rate per day 21,400 19,850\n", "21,400", "GBP 21,400", "FY2025"),
    ],
)
def test_figures(text, digits, quantity, period):
    fact = at(text, digits)
    assert (str(fact.quantity), str(fact.period)) == (quantity, period)


def test_a_table_of_counts_does_not_take_the_scale_above_it():
    text = (
        "(in thousands)\n2025 2024\nCash $ 8,120 $ 7,940\nDebt 4,170 4,020\n"
        "Number of depots\n2025 2024\nNorth 312 305\nSouth 207 199\n"
    )
    assert not at(text, "312").quantity.scale


def test_shares_beside_amounts_in_thousands():
    text = (
        "31 March 2025\nDetails Date Shares Issue price $'000\nOpening balance 412,500,300 98,120\n"
        "Placement 61,200,000 12,240\nClosing balance 473,700,300 110,360\n"
    )
    assert [str(at(text, digits).quantity) for digits in ("473,700,300", "110,360")] == [
        "473,700,300",
        "$110,360 thousand",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Outlook\nGrowth 3% to 4%\nMargin 11.5% to 12.0%\nDiluted EPS $3.10 to $3.30\n",
        "Loans rose by $1,204,000\nor 12.5% to $10,836,000 (30 June 2024: $9,632,000). Most were new.\n",
    ],
)
def test_ranges_and_wrapped_sentences_are_no_rows(text):
    assert not any(hasattr(fact, "cell") for fact in facts(text))


def test_digits_glued_to_a_short_word():
    assert str(at("The fee is a margin of0.375 percent.", "0.375").quantity) == "0.375%"
