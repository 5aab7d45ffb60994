"""Running text, read into facts: each figure with its own clause's item, period, basis and direction."""

import pytest

from finrag_core.facts import Facts, Passage
from finrag_core.facts.ranker import rank
from finrag_core.mentions.mention import MarkedText
from tests.core.reading import at, facts


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("Sales were $50 million and $40 million in 2025 and 2024, respectively.", "FY2025; FY2024"),
        ("Sales rose from $40 million in 2024 to $50 million in 2025.", "FY2024; FY2025"),
        ("In 2025 sales were $50 million, against $40 million a year earlier.", "FY2025; FY2024"),
        ("In 2025 sales rose to $50 million from $40 million.", "FY2025; FY2024"),
        ("Sales in 2025 were SEK 5,214 m (4,783).", "FY2025; FY2024"),
        ("Q1 2025 sales were $50 million, up from $40 million in the prior quarter.", "Q1 FY2025; Q4 FY2024"),
        ("Q2 2025 sales rose to $50 million from $40 million.", "Q2 FY2025; None"),
        ("Sales were $50 million in 2025. The year before, they were $40 million.", "FY2025; FY2024"),
        ("Sales rose 8% and profit was $5 million in 2025.", "FY2025; FY2025"),
        (
            "Sales were $50 million in 2025. We spent $4 million and plan to spend $6 million in 2026.",
            "FY2025; FY2025; FY2026",
        ),
        (
            "Sales were $50 million in 2025. Costs were $4 million, whereas in 2024 they were $3 million. "
            "Tax was $2 million.",
            "FY2025; FY2025; FY2024; FY2025",
        ),
        (
            "Q1 2025 went well. The margin was 13%, against 9% in Q1 2024 and 14% in Q4 2024. The loss was $2 million.",
            "Q1 FY2025; Q1 FY2024; Q4 FY2024; Q1 FY2025",
        ),
        ("Q4 2025 sales were $50 million. For the first quarter we expect $52 million.", "Q4 FY2025; Q1 FY2026"),
        (
            "Rent was $9 million in 2025 and $8 million in 2024. Fees were $3 and $2, respectively.",
            "FY2025; FY2024; FY2025; FY2024",
        ),
        (
            "DOVER, Feb. 12, 2026 - Alder today reported on its fourth quarter of 2025. Sales were $9 million.",
            "Q4 FY2025",
        ),
        ("Credits were $4 million in 2025. They expire in 2035. The allowance was $2 million.", "FY2025; FY2025"),
        ("We repaid $300 million of notes due 2030.", "None"),
    ],
)
def test_each_figure_has_its_own_period(text, periods):
    assert "; ".join(str(fact.period) for fact in facts(text)) == periods


@pytest.mark.parametrize(
    ("text", "bases"),
    [
        ("Sales were $50 million, and we expect $55 million next year.", "actual; guidance"),
        (
            "We now expect EPS of $4.10 to $4.20, up from $3.90 to $4.00.",
            "guidance; guidance; prior guidance; prior guidance",
        ),
        ("Sales of $50 million beat our guidance of $48 million.", "actual; prior guidance"),
        ("Net income was $9 million and adjusted EBITDA was $21 million.", "actual; adjusted"),
        ("Leverage must not exceed 3.5x, and was 2.1x at year end.", "limit; actual"),
        ("Expected credit losses were $12 million.", "actual"),
        ("We approved a plan to close two sites, and recorded $7 million of charges.", "actual"),
    ],
)
def test_each_figure_has_its_own_basis(text, bases):
    assert "; ".join(fact.basis for fact in facts(text) if not fact.quantity.is_bare) == bases


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        ("Sales surged 32% to $50 million.", [1, 0]),
        ("Sales fell to $40 million from $50 million, a 20% decline.", [0, 0, -1]),
        ("Unit costs were 4% lower at $1.62.", [-1, 0]),
        ("Cash flow was $74 million more than a year earlier.", [1]),
        ("Sales were up 18% as reported and 7% organically.", [1, 1]),
        ("The operating margin improved by 2.3 points.", [1]),
        ("The combined ratio improved by 2.3 points.", [-1]),
    ],
)
def test_a_change_has_a_direction_and_a_level_has_none(text, directions):
    assert [fact.direction for fact in facts(text)] == directions


@pytest.mark.parametrize(
    ("words", "figure"),
    [
        ("net income", "$9 million"),
        ("revenue", "$50 million"),
        ("capex", "$6 million"),
        ("free cash flow", "$11 million"),
        ("revenue guidance", "$55 million"),
    ],
)
def test_words_find_the_figure_of_their_own_clause(words, figure):
    text = (
        "Revenue was $50 million, while net income fell to $9 million. Capital expenditures and free cash flow were "
        "$6 million and $11 million, respectively. We expect revenue of $55 million."
    )
    fact, _ = rank(MarkedText(words).mention(), facts(text))[0]
    assert text[fact.start : fact.end] == figure


def test_the_ends_of_a_range_share_their_scale():
    low, high = facts("We expect sales of $4.2 to $4.4 billion.")
    assert (str(low.quantity), str(high.quantity)) == ("$4.2 billion", "$4.4 billion")
    assert low.phrase.bounds == high.phrase.bounds != ()


def test_names_and_references_are_no_figures():
    assert facts("See Note 12 on page 48 of Form 10-K for the 401(k) plan, and Level 3 inputs in 2025.") == []


def test_pence_and_euro_cents_become_the_main_unit():
    assert [str(fact.quantity) for fact in facts("We paid 12.6p, or 15 euro cents.")] == [
        "GBP 0.126",
        "EUR 0.15",
    ]


def test_a_minus_may_be_spelt_out():
    assert [str(fact.quantity) for fact in facts("The margin was negative 3.2%, plus or minus 1%.")] == ["-3.2%", "1%"]


def test_numbers_in_words_are_figures():
    assert str(at("Orders were up eleven percent.", "eleven").quantity) == "11%"


def test_a_sentence_gives_each_figure_to_the_company_that_it_names():
    known = [Passage("", {"company": name}) for name in ("Alder Mills Inc.", "Birch Foods Corp.")]
    read = Facts([*known, Passage("Alder Mills earned $4 million, while Birch Foods earned $7 million.")])
    assert [fact.company.name for fact in read] == ["Alder Mills Inc.", "Birch Foods Corp."]
