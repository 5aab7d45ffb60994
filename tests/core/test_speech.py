"""Spoken results, which leave out subjects, units and years, and words that give a figure its direction or basis."""

import pytest

from finrag_core.finance.periods import Period
from finrag_core.mentions.context import Context
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.phrases import context_after, read_phrases
from tests.core.reading import at


@pytest.mark.parametrize(
    ("text", "digits", "terms"),
    [
        ("Churn was 5.2%. That's up from 4.4.", "4.4", {"churn"}),
        ("Backlog is $90 million. It was 70 when we talked in May.", "70", {"backlog"}),
        ("Churn was 5.2%. It has 70 depots.", "70", {"depot"}),
        ("Of that, about $3 million is freight.", "3", {"freight"}),
        ("Ada Voss: So churn was 5.2%.", "5.2", {"churn"}),
        ("As a rule of thumb, churn is maybe 5.2%.", "5.2", {"churn"}),
        ("We lent $6 million for barns and silos, $2 million for tractors.", "2", {"lent", "tractor"}),
    ],
)
def test_a_figure_is_named_by_the_words_that_are_about_it(text, digits, terms):
    assert at(text, digits).subject.terms == terms


@pytest.mark.parametrize(
    ("text", "digits", "quantity"),
    [
        ("Pumps were 40 million, valves 18.", "18", "18 million"),
        ("Pumps were up 9%, and valves down 2.", "2", "2%"),
        ("We spent 80 million on plant, 15 of that in Peru.", "15", "15 million"),
        ("The margin was 41.0%, up 120 basis points from 39.8.", "39.8", "39.8%"),
        ("Peru grew 4%, and Chile minus 6%.", "6", "-6%"),
        ("Sales were 40 million, and we opened 18.", "18", "18"),
        ("It is sales minus $4 million.", "4", "$4 million"),
    ],
)
def test_a_number_takes_the_unit_and_sign_that_speech_gives_it(text, digits, quantity):
    assert str(at(text, digits).quantity) == quantity


@pytest.mark.parametrize(
    ("text", "digits", "period"),
    [
        ("We booked $9 million in '24.", "9", "FY2024"),
        ("Q2 2025 was good. We hedged 40% for '27. Sales were $9 million.", "9", "Q2 FY2025"),
        ("Q3 2025 churn was 5%, down from 8% a year ago and 6% in the second quarter.", "8", "Q3 FY2024"),
        ("Q4 2025 churn was 5%, down from 8% in the third.", "8", "Q3 FY2025"),
        (
            "Q3 2025 was good. Arriving in the first quarter is a $4 million order. Sales were $9 million.",
            "9",
            "Q3 FY2025",
        ),
    ],
)
def test_a_spoken_period_is_read_and_not_carried_too_far(text, digits, period):
    assert str(at(text, digits).period) == period


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("The drought cost us 7 cents.", -1),
        ("Mix gave us about $7 million.", 1),
        ("There was a $7 million currency headwind.", -1),
        ("The barn cost $7 million.", 0),
        ("Of the rent, $7 million falls in 2026.", 0),
        ("Debt was pushed up by a $7 million loan.", 0),
    ],
)
def test_an_effect_has_a_direction(text, direction):
    assert at(text, "7").direction == direction


@pytest.mark.parametrize(
    ("text", "digits", "basis"),
    [
        ("The barn is now $9 million, we had said $8 million.", "9", "guidance"),
        ("EPS was guided to $1.70.", "1.70", "guidance"),
        ("Of the backlog, $7 million is expected to be billed soon.", "7", "guidance"),
        ("EBITDA is now 41 to 43 million, it was 45 to 47.", "41", "guidance"),
        ("EBITDA is now 41 to 43 million, it was 45 to 47.", "45", "prior guidance"),
        ("We're going after 70 million of savings, and we've banked 20 million.", "20", "actual"),
    ],
)
def test_guidance_is_told_without_its_usual_words(text, digits, basis):
    assert at(text, digits).basis == basis


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("We borrowed under our $70 million revolving credit facility.", "allowed"),
        ("We had $70 million drawn on the facility.", "used"),
        ("There is $70 million left on the authorization.", "left"),
        ("The utility requested $70 million.", "requested"),
        ('{"utility": "Norby Gas", "req_incr_musd": 70}', "requested"),
        ("Sales were $70 million.", None),
    ],
)
def test_an_allowance_is_told_from_its_use(text, stage):
    assert at(text, "70").stage == stage


@pytest.mark.parametrize(
    ("text", "year"), [("- FY2023: 9%", 2025), ("Churn was 9% in 2023.", 2025), ("In 2023, churn was 9%.", 2023)]
)
def test_a_glance_at_an_earlier_year_leaves_the_period_under_discussion(text, year):
    marked, context = MarkedText(text), Context(Period(2025))
    phrases = list(read_phrases(marked, 0, len(text), figures_in(marked), context))
    assert context_after(context, marked, phrases).reported.fiscal_year == year
