"""Arithmetic that an answer writes out is recomputed, however it is written."""

import time

import pytest

from finrag_evals import Passage
from finrag_evals.figures.checker import lay_out
from finrag_evals.figures.working import Workings, WorkingVerdict

PASSAGE = (
    "Larkspur's revenue was $4,812 million in 2024 and $4,377 million in 2023. Its loan bears interest at 5%. "
    "Its rent was $1,260 thousand, and its insurance was $345 thousand."
)


def outcomes(answer):
    """How each figure that has a working stands to it."""
    sheet = lay_out(answer, [Passage(PASSAGE)], "")
    workings = Workings(sheet)
    found = ((claim, workings.of(claim)) for claim in sheet.claims)
    return [(claim, working.outcome) for claim, working in found if working]


def outcome_of(number, answer):
    digits = float(number.replace(",", ""))
    return next((outcome for claim, outcome in outcomes(answer) if abs(float(claim.quantity.number)) == digits), None)


def faults(answer):
    return [claim.figure.text for claim, outcome in outcomes(answer) if outcome is not WorkingVerdict.HOLDS]


def claimed(answer):
    return [claim.figure.text for claim in lay_out(answer, [Passage(PASSAGE)], "").claims if not claim.given]


RESULTS = [
    # Symbols.
    ("(4,812 - 4,377) / 4,377 = @%", "9.9", "9.0"),
    ("(4,812 − 4,377) ÷ 4,377 × 100 ≈ @%", "9.94", "99.4"),
    ("4,812 -4,377 = @", "435", "445"),
    ("8,285 − (−4,156) = @", "12,441", "4,129"),
    ("−(0.0015 × 200,000) = −@", "300", "330"),
    ("|4,377 − 4,812| / 2 = @", "217.5", "227.5"),
    ("0.36*-2.5 + 40 = @", "39.1", "40.9"),
    ("2000 + 3500 + 5000 = @", "10,500", None),
    ("283,140 ÷ 1.21 = @", "234,000", "230,000"),
    ("15% of $4,812 million = $@ million", "721.8", "712.8"),
    ("4 times $345 = $@", "1,380", "1,480"),
    ("($66.80 − $55) × 19,000 bbl/d = $@", "224,200", "242,200"),
    ("4,812 - 4,377 / 4,377 = @%", "9.9", "8.9"),
    ("$200 less 15% is $@", "170", "175"),
    ("Loss of $300 million + gain of $100 million = a net loss of $@ million", "200", "250"),
    # Powers, roots and functions.
    ("4,377 × 1.05³ = @", "5,066.9", "4,825.6"),
    ("4,377 * 1.05**2 = @", "4,825.6", "4,595.9"),
    ("(1 + 0.05)⁻¹⁰ ≈ @", "0.6139", "0.6319"),
    ("(4,812 / 4,377)^(1/2) - 1 = @%", "4.85", "4.97"),
    ("√4,812 ≈ @", "69.37", "66.16"),
    ("∛4,812 ≈ @", "16.88", "69.37"),
    ("sqrt(4,812 - 4,377) = @", "20.86", "21.86"),
    ("ln(1 + 0.05) ≈ @", "0.04879", "1.05"),
    ("60e^(−0.05 × 2) ≈ @", "54.29", "57.07"),
    ("0.60(0.095) + 0.40(0.045) = @", "0.075", "0.095"),
    ("(1.05)(1.05)(4,377) = @", "4,825.6", "4,595.9"),
    # LaTeX.
    (r"$$\dfrac{4{,}812 - 4{,}377}{4{,}377} \times 100 = @\%$$", "9.94", "9.04"),
    (r"\[ 435 \div \frac{4,\!377}{4,\!812} = @ \]", "478.2", "395.7"),
    (r"\[ PV_3 = \frac{4,812}{\left(1 + 0.05\right)^{3}} \approx \boxed{@} \]", "4,156.8", "4,364.6"),
    (r"$$\sqrt[4]{4,812} \approx @$$", "8.329", "69.37"),
    (r"$$4,377 \cdot e^{0.05} = \mathbf{@}$$", "4,601.4", "4,701.4"),
    (r"$$\frac{\$1{,}260\text{ thousand}}{\$4{,}812\text{ million}} = @\%$$", "0.026", "0.029"),
    ("\\begin{aligned} g &= \\frac{435}{4,377} \\\\\n &\\approx @\\% \\end{aligned}", "9.9", "8.9"),
    # Several lines.
    ("Change = 4,812 - 4,377\n= @", "435", "453"),
    ("Change = 4,812 - 4,377\nChange = @", "435", "453"),
    ("4,812 + 4,377\n  + 1,260 + 345\n= @", "10,794", "1,605"),
    ("1,000 + 345\n− 100 + 20\n= @", "1,265", "1,365"),
    ("- North: $4,812 million\n- South: $4,377 million\n- Total: $@ million", "9,189", "9,289"),
    ("| Year | Working | Value |\n|---|---|---|\n| One | 4,812 / 1.05 | @ |", "4,582.86", "4,482.86"),
    # Labels and scales.
    ("Sales of $4,812 million ÷ prior sales of $4,377 million = @", "1.099", "1.199"),
    ("Rent ($1,260 thousand) + insurance ($345 thousand) = $@ thousand", "1,605", "1,705"),
    ("$848 million (30–149 days) + $1,150 million (2023) = $@ million", "1,998", "1,898"),
    ("$4.8 billion − $950 million = $@ billion", "3.85", "3.65"),
    ("(4,377 − 4,812) / 4,812 = a decrease of @%", "9.0", "9.9"),
    ("435 / 4,377 = 0.0994 = @%", "9.94", "9.49"),
    # Words.
    ("$4,812 million less $4,377 million leaves $@ million.", "435", "535"),
    ("$4,812M in all, less $420M of legal costs, less $599M = $@M", "3,793", "3,893"),
    ("Divide $4,812 million by $4,377 million to get @.", "1.10", "1.20"),
    ("Subtracting the $345 thousand of insurance from $1,260 thousand gives $@ thousand.", "915", "905"),
    ("The difference between $4,377 million and $4,812 million is $@ million.", "435", "425"),
    ("The average of 4,812, 4,377 and 345 is @.", "3,178", "3,278"),
    ("5% of $4,812 million is $@ million.", "240.6", "260.4"),
    ("Revenue rose by $@ million ($4,812 million − $4,377 million).", "435", "455"),
    ("Leverage is @x ($5,000M / $2,000M).", "2.5", "2.8"),
    ("435 / 4,377 = @%", "9.94", "99.4"),
    ("435 / 4,377 × 100 = @%", "9.94", "0.994"),
    # An expression that simplifies another.
    ("(4,812 - 4,377) / 4,377 = @ / 4,377", "435", "535"),
    ("g = (4,812 - 4,377) / 4,377\ng = @ / 4,377", "435", "535"),
    ("2(63.49) + 3(924.31) = 126.98 + @", "2,772.93", "2,672.93"),
]


@pytest.mark.parametrize(("answer", "right", "wrong"), RESULTS)
def test_a_right_result_holds_and_a_wrong_one_fails(answer, right, wrong):
    assert outcome_of(right, answer.replace("@", right)) is WorkingVerdict.HOLDS
    assert not faults(answer.replace("@", right))
    assert not wrong or outcome_of(wrong, answer.replace("@", wrong)) is WorkingVerdict.FAILS


@pytest.mark.parametrize(
    "answer",
    [
        "Revenue - 345 + 1,260 = 9,999",
        "4,812 - 4,377 + other income = 9,999",
        "N(4,812 / 4,377) = 0.864",
        "max(4,377 − 4,812, 345 - 1,260) = 77",
        r"$$4,812 \times \sigma \times 345 = 9,999$$",
        r"$$\Phi\left(\frac{345}{1,260}\right) = 0.608$$",
        r"$$(1+\pi_1)(1+\pi_2) = 1.032 \times 1.046$$",
        "1 + 2 + 3 + … + 14 = 105",
        "4,812 ± 345 × 2 = 5,000",
        "(4,812 - 4,377 / 4,377 + (345 = 77",
        "Half of 4,812 + 4,377 is 4,594.5.",
        "4,812 minus 4,377 divided by 4,377 is 9.9%.",
        "4,812 - 4,377 = 435 × 2 = 870",
        "(30-14), (20-14), (60-14) = 16, 6, 46",
        "Growth of 4-6% is 25% higher than before.",
        "Its margin was 19% (15%-25% is usual), or 17% (15-25).",
        "35% of needs are hedged at $2.38, which is 17 cents below the market.",
        "4,812 + 4,377\n- 1,260 + 345\n= 8,274",
        "- North: 14%\n- South: 23%\n- Total: 18%",
        "- Cash: $345 thousand\n- Rent: $1,260 thousand\n- Total assets: $7,777 thousand",
        "Revenue rose 9.9% to $4,900 million (435 / 4,377).",
        "$345 + cost of sales, net of returns 1,260 + 4,812 = 6,417",
        "4,812 / 0 = 77",
        "Guidance of $4.5 - $4.7 billion is 15% up on last year.",
        "| Item | Guidance | Change |\n|---|---|---|\n| Sales | $1.93B–$1.95B | +$35M |",
        "The split was 60/40, which gives $2,887 million to the parent.",
        "EPS was $2.40 (up from $2.10 + $0.05 of one-offs).",
        "Margin = 345 / 4,812\n\nFor the prior year:\nMargin = 6.5%",
        "Margin = 345 / 4,812\nMargin = 300 / 4,377",
        "+ 345 + 100 = 445\n+ 200 + 300 = 500",
        "The sum of $345 million and $100 million divided by $200 million is 2.2.",
        "The difference between 4,812 and 4,377 is 9.9%.",
        "$345 million + $100 million results in a 12% margin.",
        r"$$2\frac{1}{2} \times 400 = 1,000$$",
        "1 1/2 × 400 = 600",
    ],
)
def test_what_is_only_partly_understood_never_fails(answer):
    assert not faults(answer)


def test_a_result_may_follow_from_a_rounded_intermediate_or_from_the_unrounded_one():
    working = "4,812 / 4,377 = 1.10, and 1.10 × 1,260 = "
    assert not faults(working + "1,386")
    assert not faults(working + "1,385.2")
    assert faults(working + "1,399") == ["1,399"]


def test_a_rate_as_a_decimal_is_exact():
    answer = "At 7%: 345 × 0.07 + 345 × 1.07 + 345 × 0.95"
    assert {outcome_of(rate, answer) for rate in ("0.07", "1.07", "0.95")} == {WorkingVerdict.HOLDS}
    assert faults("4,377 × 1.05^10 = 7,250") == ["7,250"]


def test_a_printed_total_may_miss_the_sum_of_its_rounded_parts():
    assert not faults("4,377 + 345 + 88 = 4,812")
    assert faults("4,377 + 424 = 4,812") == ["4,812"]


def test_a_slip_is_blamed_once():
    assert faults("4,812 - 4,377 = 535, and 535 / 4,377 = 12.2%") == ["535"]


@pytest.mark.parametrize(
    ("answer", "number", "outcome"),
    [
        ("4,377 / 4,812 = 0.9095", "0.9095", WorkingVerdict.SLIGHTLY_OFF),
        ("$4,812 million - $4,377 million = $435 billion", "435", WorkingVerdict.OTHER_SCALE),
        ("1,260 - 345 = $915 million", "915", WorkingVerdict.OTHER_SCALE),
        ("$4,812 million × 5% = $240.6 thousand", "240.6", WorkingVerdict.OTHER_SCALE),
        ("$435 million / $4,377 million = 0.099%", "0.099", WorkingVerdict.OTHER_SCALE),
        ("4,812 - 4,377 = -435", "435", WorkingVerdict.OTHER_DIRECTION),
        ("(4,377 - 4,812) / 4,812 = 9.0% increase", "9.0", WorkingVerdict.OTHER_DIRECTION),
        ("435 / 4,812 = -9.0%", "9.0", WorkingVerdict.HOLDS),
        ("(4,377 - 4,812) / 4,812 × 100 = -0.0904 or -9.04%", "0.0904", WorkingVerdict.HOLDS),
        ("(4,377 - 4,812) / 4,812 × 100 = -0.0904 or -9.04%", "9.04", WorkingVerdict.HOLDS),
        ("4,812 / 4,377 = 1.0994, so growth was 9.94%.", "9.94", WorkingVerdict.HOLDS),
    ],
)
def test_outcomes(answer, number, outcome):
    assert outcome_of(number, answer) is outcome


def test_a_value_on_the_way_is_a_step():
    sheet = lay_out("It rose $435 million: (4,812 - 4,377) / 4,377 = 9.9%", [Passage(PASSAGE)], "")
    workings = Workings(sheet)
    assert [workings.of(sheet.claims[at]).step for at in (0, -1)] == [True, False]


@pytest.mark.parametrize(
    "answer",
    [
        r"$$\frac{\text{New} - \text{Old}}{\text{Old}} \times 100$$",
        r"Step 2: \( PV_{14} = C \cdot (1 + r)^{-48} \cdot \frac{t}{360} \)",
        "There are n = 300 of them, or 300 monthly payments.",
        "A current ratio above 1.5 is generally considered sound.",
    ],
)
def test_constants_counts_and_rules_of_thumb_are_no_claims(answer):
    assert claimed(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "99^99^99^99 = 15",
        "0.5^1070 = 15",
        "(-44)^0.5 = 15 and ln(0) = 15 and e^(99999999) = 15",
        "(" * 3000 + "44 + 55" + ")" * 3000 + " = 15",
        "√" * 3000 + "44 = 15",
        "44 + " + "- " * 3000 + "55 = 15",
        "|" * 3000 + "44 - 55| = 15",
        " + ".join(f"{number}.5" for number in range(100, 210)) + " = 15",
        "Divide " + "the long word " * 1000 + "44 by 55",
        " × ".join(f"1.{number}^0.{number}" for number in range(11, 61)) + " = 15",
        "(word " * 8000 + "44",
        "ſqrt 44 = 15",
        "= = 44 = ( = ) 55 ^ = √",
    ],
    ids=lambda answer: answer[:12],
)
def test_no_text_is_too_much(answer):
    start = time.process_time()
    outcomes(answer)
    assert time.process_time() - start < 3
