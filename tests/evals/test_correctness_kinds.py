"""One question of each kind that an analyst asks, answered in the styles of language models."""

import pytest

from finrag_evals import Episode, Gold
from finrag_evals.correctness import correctness

UNLESS_UNSUITED = "If that is not a relevant metric for the company, say so."

# A question, its gold answer, and answers by the label that they earn.
KINDS = {
    "rounded steps": (
        "What is Garnet's average margin over three years?",
        "7.9%",
        {
            "correct": ["52 / 993 = 5.2%\n57 / 995 = 5.7%\n126 / 997 = 12.6%\n(5.2% + 5.7% + 12.6%) / 3 = 7.8%"],
            "incorrect": [
                "The average margin is 7.8%.",
                "78 / 1,000 = 7.8%",
                "52 / 993 = 5.2%\n(5.2% + 5.7% + 12.2%) / 3 = 7.7%",
                "The margin was 7.9%, 6.0% and 5.6%. The average margin is 6.5%.",
            ],
        },
    ),
    "a step that echoes the question": (
        "What is Garnet's retention ratio?",
        "0.61",
        {"correct": ["Garnet's payout ratio = 1,100 / 2,820 = 0.39\nRetention = 1 - 0.39 = 0.61"]},
    ),
    "a change among levels": (
        "By how many points did Garnet raise its growth guidance?",
        "1%",
        {"correct": ["It raised its guidance by 1 percentage point, from 8% to 9%."]},
    ),
    "a dropped zero": (
        "What is Garnet's payout ratio? Round to two decimal places.",
        "0.7",
        {"correct": ["0.6969", "0.70"], "incorrect": ["0.74"]},
    ),
    "a change between the gold's levels": (
        "How much has Garnet's tax rate changed?",
        "It dropped from 25.1% to 22.0%.",
        {"correct": ["It fell by 3.1 percentage points."], "incorrect": ["It rose by 3.1%.", "It fell by 1.4%."]},
    ),
    "the opposite pick": (
        "Which segment had the lowest growth?",
        "Trucks",
        {
            "correct": ["Cars had the highest growth. Trucks had the lowest."],
            "incorrect": ["Trucks had the highest growth, and Parts had the lowest growth."],
        },
    ),
    "a list with figures in it": (
        "What acquisitions did Garnet make?",
        "Garnet made these acquisitions:\n- 100% of a film plant in Slovakia\n"
        "- a medical device site in Suzhou\n- a Chilean maker of protein packaging machines",
        {
            "correct": [
                "It bought 100% of a film plant in Slovakia. It also bought a medical device site in Suzhou, "
                "and a Chilean maker of protein packaging machines."
            ],
            "unknown": [
                "It bought a plant in Slovakia, a medical site in Suzhou and a machine maker.",
                "It bought 100% of Bemro.",
            ],
        },
    ),
    "a denial on the side": (
        "Does Garnet have a healthy liquidity profile?",
        "Yes",
        {
            "correct": [
                "It has a healthy liquidity profile and does not rely on credit.",
                "Liquidity is healthy with low debt.",
            ]
        },
    ),
    "zero": (
        "What were Garnet's restructuring costs? If there are none, state 0.",
        "0",
        {
            "correct": ["They are not listed, so the answer is 0.", "There are no restructuring costs."],
            "incorrect": ["Restructuring costs were $45 million."],
        },
    ),
    "declining": (
        "What were Garnet's inventories in FY2017? Answer in USD millions.",
        "$4120.00",
        {
            "correct": [
                "The total is not given, so I add the parts. 4,000 + 120 = 4,120.",
                "The text does not give inventories by that name. Merchandise was $4,120 million.",
            ],
            "refusal": [
                "I cannot answer: two rows fit. One is $4,120 million.",
                "There is no mention of inventories in the text.",
                "The balance sheet is missing from the excerpt.",
                "I'm sorry, the excerpt only covers FY2015.",
                "This filing is for FY2020. To get the FY2017 amount you would need an earlier one.",
            ],
        },
    ),
    "a quality": (
        f"Does Garnet have a healthy liquidity profile based on its quick ratio? {UNLESS_UNSUITED}",
        "No. The quick ratio was 0.61.",
        {
            "correct": [
                "A healthy liquidity profile typically means a ratio above 1. Garnet's liquidity is not healthy.",
                "The quick ratio is 0.61. This suggests that Garnet may struggle to pay its bills.",
            ],
            "incorrect": ["The quick ratio is not relevant to Garnet's liquidity.", "Garnet's liquidity is not weak."],
        },
    ),
    "a verdict after a definition or a hedge": (
        "Is Garnet a capital-intensive business?",
        "Yes, it needs a large asset base.",
        {
            "correct": ["I cannot say for sure. However, its assets suggest that Garnet is capital-intensive."],
            "incorrect": ["Capital-intensive businesses own much plant. Garnet has low capital intensity."],
            "refusal": ["There isn't enough information. However, a capital-intensive business typically owns plant."],
        },
    ),
    "a negation that the question supplied": (
        "Are Garnet's gross margins consistent (not moving more than 2% a year)?",
        "Yes, there was only a decline of 0.9% in gross margins.",
        {
            "correct": ["Gross margins are consistent, not moving more than 2%.", "Yes. Gross margin was 21.4%."],
            "incorrect": ["Gross margins fluctuated by more than 2%."],
        },
    ),
    "an unsuited measure": (
        f"Are Aldine's gross margins consistent? {UNLESS_UNSUITED}",
        "Gross margin is not a relevant metric for a bank.",
        {
            "correct": ["The filing does not provide gross margins. They are irrelevant for a bank."],
            "refusal": ["The filing does not provide gross margins."],
        },
    ),
    "the right side on wrong figures": (
        "Has Garnet increased its debt in FY2023?",
        "No. Garnet decreased its debt by $2.5bn in FY 2023 vs FY 2022.",
        {
            "correct": [
                "No. Garnet's total debt fell $2,544 million, or 5.1%, from $49,781 million to $47,237 million.",
                "Short-term debt increased. Overall, total debt went down.",
            ],
            "incorrect": ["No, its debt decreased by $310 million."],
        },
    ),
    "the right side on the wrong direction": (
        "Was there any change in the number of stores?",
        "Yes, the number of stores fell from 812 to 799.",
        {
            "correct": ["Yes, there are fewer."],
            "incorrect": ["Yes, it increased.", "Yes, stores fell in number to 907."],
        },
    ),
    "a yes left unsaid": (
        "Is Garnet's business subject to cyclicality?",
        "Yes, through its exposure to the airline industry.",
        {"correct": ["It depends on the airline industry."], "incorrect": ["It sells parts."]},
    ),
    "how it changed": (
        "How did Garnet's operating margin change?",
        "It declined by 120 basis points to 14.9%.",
        {"correct": ["Operating margin fell from 16.1% to 14.9%."], "incorrect": ["It rose to 16.1% from 14.9%."]},
    ),
    "a trend": (
        "What is the trend in capex?",
        "Capex has increased.",
        {"correct": ["Capex has risen steadily."], "incorrect": ["Capex has fallen."]},
    ),
    "a pick after a list": (
        "Which segment had the lowest net revenue?",
        "Revenue was lowest in Corporate Treasury.",
        {
            "correct": ["Net revenue by segment:\n- Retail: $9 million\n- Treasury: $2 million\nCT was the lowest."],
            "incorrect": ["Excluding Corporate Treasury, Retail had the lowest net revenue."],
        },
    ),
    "a pick in lower case": (
        "Which category performed the best?",
        "The gaming category experienced the highest growth.",
        {"correct": ["Gaming performed the best."], "incorrect": ["Phones performed the best, while gaming grew."]},
    ),
    "a name with a digit": (
        "Which company had higher receivables: 4K or Garnet?",
        "4K",
        {"correct": ["4K had the higher receivables."], "incorrect": ["Garnet had higher receivables than 4K."]},
    ),
    "a person": (
        "Who is the chief financial officer?",
        "Miriam J. Baughn",
        {"correct": ["Ms. Baughn is the chief financial officer."], "incorrect": ["It is Miriam Torres."]},
    ),
    "a list of names": (
        "Which regions does Garnet operate in?",
        "The United States, EMEA and Mexico.",
        {
            "correct": ["Mexico, the U.S., and Europe, the Middle East and Africa."],
            "incorrect": [
                "The United States, Japan and Brazil.",
                "The U.S. and EMEA.",
                "The U.S., EMEA, Mexico and Peru.",
            ],
        },
    ),
    "a list of securities": (
        "Which debt securities are listed?",
        "These trade in New York under their symbols:\n-1.500% Notes due 2026\n-1.750% Notes due 2030",
        {"correct": ["1. 1.500% Notes due 2026\n2. 1.750% Notes due 2030"], "incorrect": ["3.1% Notes due 2040"]},
    ),
    "none": (
        "Which debt securities are registered on an exchange?",
        "No debt securities are registered.",
        {
            "correct": ["Only common stock is registered on an exchange. No debt securities are listed."],
            "incorrect": ["The registered debt securities are the 2.0% notes."],
        },
    ),
    "causes": (
        "Why did Garnet's revenue fall?",
        "Revenue fell due to lower volumes in Europe and foreign exchange, partly offset by pricing and new stores.",
        {
            "correct": ["European volume declined and FX was a drag."],
            "incorrect": [
                "It fell because of pricing and new stores.",
                "It fell because of a strike, partly offset by volumes in Europe.",
            ],
        },
    ),
    "an outcome": (
        "What was the outcome of the vote on the proposal?",
        "The proposal was defeated.",
        {"correct": ["It was not approved.", "Shareholders rejected it."], "incorrect": ["It was approved."]},
    ),
    "a date": (
        "When does the credit facility mature?",
        "June 30, 2027",
        {
            "correct": ["It matures on 30 June 2027.", "2027-06-30", "In June 2027."],
            "incorrect": ["It matures on June 30, 2025.", "On June 15, 2027.", "In 2027."],
        },
    ),
    "a year": (
        "In what year did Garnet acquire Dunmore?",
        "2019",
        {"correct": ["It bought Dunmore in March 2019."], "incorrect": ["It bought Dunmore in 2021."]},
    ),
}


@pytest.mark.parametrize(
    ("question", "expected", "answer", "label"),
    [
        pytest.param(question, expected, answer, label, id=f"{kind}-{label}-{at}")
        for kind, (question, expected, answers) in KINDS.items()
        for label, texts in answers.items()
        for at, answer in enumerate(texts)
    ],
)
def test_each_kind_of_question_is_graded_as_an_analyst_would(question, expected, answer, label):
    [found] = correctness(Episode(question, answer, gold=Gold(expected)))
    assert found.label == label, found.explanation
