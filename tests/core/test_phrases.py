"""Wordings of answers and calls that are easily misread, each with a figure's period, basis, direction or subject."""

import pytest

from finrag_core.text.words import terms_of
from tests.core.reading import at, facts

CALL = "Q3 2025 went well. "


@pytest.mark.parametrize(
    "aside",
    [
        "We have $9 million left under the plan approved in February 2023.",
        "We took a $3 million charge in March 2024.",
        "Margins rose steadily from 2019 to 2023.",
        "That was lower than in Q2.",
        "That compares with $40 million in the second quarter.",
        "Orders rose 6% compared with an increase of 9% in Q3 2024.",
        "The large 2022 contracts ran out.",
        "The plan is $8 billion for 2026 through 2030.",
        "Capex was $5 million in the quarter, 14 million for the nine months.",
        "Freight cost $4 million in Q2 and $1 million in Q3.",
    ],
)
def test_a_period_in_passing_is_not_carried_on(aside):
    assert str(facts(f"{CALL}{aside} Tax was $2 million.")[-1].period) == "Q3 FY2025"


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        (CALL + "Capex was $5 million in the quarter and $14 million year to date.", "Q3 FY2025; 9 months of FY2025"),
        ("Q2 2025 went well. Fees were $7 million in the half.", "6 months of FY2025"),
        (CALL + "Now for the fourth quarter. We expect sales of $60 million.", "Q4 FY2025"),
        (CALL + "The return was 11%, short of our 2027 goal of 14%.", "Q3 FY2025; FY2027"),
        ("From 2020 to 2024, sales rose from $40 million to $50 million.", "FY2020; FY2024"),
        ("Sales rose to $50 million from $40 million between 2020 and 2024.", "FY2024; FY2020"),
        ("Q2 2025 went well. Fees grew 4% in the half to $7 million.", "6 months of FY2025; 6 months of FY2025"),
        (CALL + "In the prior year, we borrowed $5 million and repaid $2 million.", "Q3 FY2024; Q3 FY2024"),
        ("Capex falls to $9 million before rising to $15 million in 2026.", "None; FY2026"),
        ("In 2025 we held $6 million in the U.S. In 2024 it was $5 million.", "FY2025; FY2024"),
        ("Between 2018 and 2022, fees grew 16% to $65,000.", "FY2022; FY2022"),
        (CALL + "A year earlier the stake had gained $4 million.", "Q3 FY2024"),
        (CALL + "Churn rose 5 bps from Q2 to 0.9%.", "Q3 FY2025; Q3 FY2025"),
        (
            "Profit rose 5% in 2025, to $9 million, helped by fees, which were $1 million in 2024.",
            "FY2025; FY2025; FY2024",
        ),
        ("2025 was hard. Sales fell 9%, leaving them 3% under the 2022 level.", "FY2025; FY2025"),
        ("We wrote off $51,000 (2024: $14,000) of debts during 2025.", "FY2025; FY2024"),
        ("Costs fell in 2024. Sales were $5 million, against $4 million in 2024.", "None; FY2024"),
        ("We have $9 million left under the plan approved in February 2023.", "None"),
        (
            "We bought 2 million shares at $30 and 3 million shares at $28 in 2025 and 2024, respectively.",
            "FY2025; FY2025; FY2024; FY2024",
        ),
    ],
)
def test_a_period_goes_to_its_own_figure(text, periods):
    assert "; ".join(str(fact.period) for fact in facts(text)) == periods


@pytest.mark.parametrize(
    ("text", "compared"),
    [
        ("Cash is down $5 million from a year ago, at $14 million.", [False, False]),
        ("Profit was 1% lower than the year before, on sales of $9 million.", [False, False]),
        ("In 2025 we had a benefit from taxes of $6 million.", [False]),
        ("Sales were $5 million, and that's against, uh, $4 million.", [False, True]),
        ("A margin of 14% was down on last year's 15%.", [False, True]),
        ("Loans were €605m (previous year: €693m), €572m were secured.", [False, True, False]),
    ],
)
def test_only_the_figure_compared_with_is_comparative(text, compared):
    assert [fact.phrase.dating.comparative for fact in facts(text)] == compared


@pytest.mark.parametrize(
    ("text", "bases"),
    [
        ("Management now looks for sales of $60 million, after $45 million so far.", "guidance; actual"),
        ("We're taking capex to $90 million from $80 million.", "guidance; prior guidance"),
        ("We're raising the dividend to $0.40.", "actual"),
        ("We expect EPS of $3.04, we were at $2.92.", "guidance; prior guidance"),
        ("The margin is expected to fall to 14% from 16%.", "guidance; actual"),
        (
            "We expect sales of $60 million. Gross margin of about 41%. Debt is $9 million.",
            "guidance; guidance; actual",
        ),
        ("Costs should be $55 million, versus the $53 million we just reported.", "guidance; actual"),
    ],
)
def test_a_basis_reaches_as_far_as_it_is_meant(text, bases):
    assert "; ".join(fact.basis for fact in facts(text)) == bases


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        ("Pumps grew 18% organically and Flow Meters 5%, while Drives advanced 7%.", [1, 1, 1]),
        ("Sales grew 18%, a 13% margin.", [1, 0]),
        ("Pumps added $5 million to reach $60 million.", [1, 0]),
        ("Fees of $40 million increased by $5 million.", [0, 1]),
        ("Output was 3.6% above the 500 tonnes planned.", [1, 0]),
        ("It had lower income of €3bn.", [0]),
        ("Profit fell due to lower fees of $2 million.", [-1]),
        ("Despite a rise in volumes, profit was $4 million.", [0]),
        ("The combined ratio was 91.3%, an improvement of 2 points.", [0, -1]),
        ("The cost ratio was 170 bps better than a year ago.", [-1]),
        ("Unit costs improved 3%.", [-1]),
    ],
)
def test_only_the_size_of_a_change_has_a_direction(text, directions):
    assert [fact.direction for fact in facts(text)] == directions


@pytest.mark.parametrize(
    ("text", "digits", "words"),
    [
        ("Profit rose 4% to $5 million, or 3% of sales.", "3%", "profit sales"),
        ("We have $2 million of bonds and loans and $3 million of cash.", "3", "cash"),
        ("Interest was $5 million, and the first-half total was $9 million.", "9", "interest"),
        ("The margin was 31% as reported, 35% adjusted.", "35", "adjusted margin"),
        ("Pumps rose 13% and Valves 21%, reaching $60 million and $30 million respectively.", "60", "pumps"),
        ("Deposits grew 5%, and advances went from $60 million to $42 million.", "42", "advances"),
        ("The provision, which fell $7 million to $23 million, helped.", "23", "provision"),
        ("We have 4 million shares at an average price of $9.", "4", "shares"),
        ("Results call\nAda Voss, CFO: Yes, um, debt actually went to, you know, $11 billion.", "11", "debt"),
        ("Rent(2) of $87 million was flat.", "87", "rent"),
    ],
)
def test_a_subject_has_its_own_words_and_no_others(text, digits, words):
    assert at(text, digits).subject.terms == terms_of(words)


def test_an_accent_is_the_same_typed_apart_from_its_letter():
    assert terms_of("Socie\u0301te\u0301 cafe\u0301 sales") == terms_of("Soci\u00e9t\u00e9 caf\u00e9 sales")


@pytest.mark.parametrize(
    ("text", "quantities"),
    [
        ("Losses were 17 basis points, down from 18.", "17 basis points; 18 basis points"),
        ("Freight cost us 90 basis points, markdowns another 40.", "90 basis points; 40 basis points"),
        ("Output went from 9.4 to 3.8 million tonnes.", "9.4 million; 3.8 million"),
        ("Sales were $1.6 billion versus, uh, 1.1.", "$1.6 billion; $1.1 billion"),
        ("Stores rose 12% to 14, from 12.", "12%; 14; 12"),
        ("Sales were $20 million from 14 stores.", "$20 million; 14"),
        ("The margin is 3.50%–3.55%.", "3.50%; 3.55%"),
    ],
)
def test_a_bare_number_shares_the_unit_of_the_figure_that_it_is_set_beside(text, quantities):
    assert "; ".join(str(fact.quantity) for fact in facts(text)) == quantities
