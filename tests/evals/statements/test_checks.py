"""Each kind of fault in words is found, and its sound twin is left alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag_evals import Episode, Passage, evaluate, without_text
from finrag_evals.statements import check_statements
from finrag_evals.statements.clauses import MOST_SENTENCES
from tests.evals.statements.northwind import CONTRACTED, PASSAGES, REVIEW, REWORDED, WIDENED, said

# The kind, the question, a faulty answer with its verdict, and the sound twin.
TWINS = [
    ("trend", "How did Europe do?", "Europe net sales rose in 2025.", "contradicted", "Europe net sales fell in 2025."),
    ("trend", "How did Asia do?", "Asia net sales tripled in 2025.", "contradicted", "Asia net sales doubled in 2025."),
    ("trend", "How did Europe do?", "Europe net sales were flat.", "contradicted", "Europe net sales were lower."),
    ("trend", "What of the margin?", CONTRACTED, "contradicted", "Gross margin widened."),
    (
        "comparison",
        "Which region had the highest net sales in 2025?",
        "Europe was the largest region, with net sales of $905 million.",
        "contradicted",
        "The Americas was the largest region, with net sales of $1,420 million.",
    ),
    ("comparison", "", "Europe is the majority of net sales.", "contradicted", "Europe is a minority of net sales."),
    ("trend", "", "Europe was higher in 2025 than in 2024.", "contradicted", "Europe was higher in 2024 than in 2025."),
    (
        "quotation",
        "What did the CEO say?",
        'Voss said "we are very confident about demand in the second half".',
        "misquoted",
        'Voss said "we remain cautious ... in the second half".',
    ),
    (
        "date",
        "When do the senior notes mature?",
        "The senior notes mature on June 30, 2027.",
        "contradicted",
        "The senior notes mature in March 2029.",
    ),
    (
        "name",
        "Who is Northwind's auditor?",
        "Northwind is audited by Brandt Okafor LLP.",
        "unsupported",
        "Northwind is audited by Halloran Pike.",
    ),
    (
        "polarity",
        "Was there a material weakness?",
        "Management identified a material weakness in internal control.",
        "contradicted",
        "Management identified no material weakness.",
    ),
    (
        "polarity",
        "Does it meet its covenants?",
        "It is in breach of its debt covenants.",
        "contradicted",
        "It has not breached its debt covenants.",
    ),
    (
        "modality",
        "What of the Dayton plant?",
        "Northwind has sold the Dayton plant.",
        "contradicted",
        "Northwind may sell the Dayton plant.",
    ),
    (
        "cause",
        "Why did gross margin rise?",
        "Gross margin rose mainly because of tariff refunds.",
        "unsupported",
        "Gross margin rose mainly because of cheaper freight.",
    ),
]


@pytest.mark.parametrize(("kind", "question", "faulty", "verdict", "sound"), TWINS)
def test_a_fault_is_named_and_its_twin_is_not(kind, question, faulty, verdict, sound):
    found = said(faulty, question)
    faults = [(one["kind"], one["verdict"]) for one in found.metadata["claims"] if one["verdict"] == verdict]
    assert (found.label, faults) == ("hallucinated", [(kind, verdict)])
    assert said(sound, question).label in ("verified", "unverified")


def test_a_claim_has_its_words_and_its_source():
    answer = f"In short:\n- **{CONTRACTED}**"
    [claim] = said(answer).metadata["claims"]
    source = claim["source"]
    assert answer[claim["start"] : claim["end"]] == claim["text"] == "contracted"
    assert PASSAGES[source["passage"]].text[source["start"] : source["end"]] == source["text"]
    assert (source["document"], source["page_index"], claim["by"]) == ("northwind.pdf", 22, "rules")


@pytest.mark.parametrize(
    ("answer", "label", "score"),
    [
        (WIDENED, "verified", 1),
        ("Management did not identify a material weakness in internal control.", "verified", 1),
        (REWORDED, "unverified", 0),
        (f"{WIDENED} {REWORDED}", "unverified", 0.5),
        ("Yes.", "unverified", 0),
        ("Europe's net sales were $905 million in 2025.", "no_statements", None),
        ("I cannot answer that from the passages.", "no_statements", None),
        ("905 / 3,125 = 29.0%", "no_statements", None),
    ],
)
def test_the_label_promises_no_more_than_was_checked(answer, label, score):
    assert ((found := said(answer)).label, found.score) == (label, score)


@pytest.mark.parametrize(
    "answer",
    [
        "Halloran Pike LLP's statements were audited by management.",
        "Freight costs were lower due to gross margin.",
        "The Dayton plant is evaluating a sale.",
    ],
)
def test_shared_words_are_no_support(answer):
    assert said(answer).label != "verified"


def test_a_name_may_come_from_the_question_or_the_metadata():
    answer, text = "The statements of Corvane Holdings were audited by Halloran Pike LLP.", REVIEW.text
    assert said(answer, "Who audits Corvane Holdings?", [text]).label != "hallucinated"
    assert said(answer, "Who is the auditor?", [Passage(text, {"issuer": "Corvane Holdings"})]).label != "hallucinated"


def test_a_company_that_calls_itself_we_may_have_any_name():
    answer = "Corvane Holdings leased two warehouses."
    assert said(answer, passages=["We leased two warehouses."]).label == "unverified"


def test_what_cannot_be_checked_has_no_score():
    too_long = "It sold a plant. " * (MOST_SENTENCES + 1)
    for found in (said(CONTRACTED, passages=[]), said(too_long)):
        assert (found.label, found.score) == ("not_evaluable", None)


def test_privacy_mode_keeps_the_verdict_and_drops_the_words():
    private = without_text(said("Northwind is audited by Brandt Okafor LLP.", "Who is Northwind's auditor?"))
    assert [(one["kind"], one["verdict"]) for one in private.metadata["claims"]] == [("name", "unsupported")]
    assert not any(name in repr(private) for name in ("Brandt", "Halloran"))


PIECES = st.sampled_from(
    [
        *("Europe", "Asia", "Total", "net sales", "rose", "doubled", "was flat", "the largest", "more than", "half of"),
        *("not", "no", "may", "because of", "offset by", "and", "but", "the", "Halloran Pike LLP", "in March 2029"),
        *("0", "$0", "-5", "41.2%", "2025", '"', "“", "(", ")", ":", ",", ".", ";", "\n", "\n- ", "|", "**", "—", "…"),
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=25).map(" ".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_no_text_breaks_the_checker_and_offsets_hold(answer, passage, question):
    passages = (*PASSAGES, Passage(passage))
    assert not evaluate(Episode(question, answer, passages)).errors
    assert all(answer[one.start : one.end] == one.text for one in check_statements(answer, passages, question))


@pytest.mark.parametrize(
    ("answer", "passage"),
    [
        ("Zentra was acquired by Borvik.", "Zentra acquired Borvik."),
        ("The merger closed after March 5, 2024.", "The merger closed before March 5, 2024."),
        ("All plants were closed.", "Some plants were closed."),
        ("Zentra filed for bankruptcy.", "Zentra's largest supplier filed for bankruptcy."),
        ("Zentra complied with all covenants.", "We complied with all covenants except one."),
        ("Zentra has no customers.", "We have no customers in Russia."),
        ("Zentra repaid the loan.", "We partially repaid the loan."),
        ("Zentra closes the plant.", "If demand falls, Zentra closes the plant."),
    ],
)
def test_a_small_word_can_take_support_away(answer, passage):
    assert said(answer, "What does Zentra report?", [passage]).label != "verified"
    assert said(passage, "What does Zentra report?", [passage]).label != "hallucinated"


@pytest.mark.parametrize(
    ("answer", "passage"),
    [
        ("Revenue increased in 2024.", "Revenue decreased in 2024."),
        ("Revenue doubled in 2024.", "Revenue was $500 million in 2024, compared with $400 million in 2023."),
        ("Zentra acquired Borvik.", "We plan to acquire Borvik."),
        ("Revenue rose due to higher prices.", "Revenue rose due to higher volumes."),
        (
            "The merger closed on March 5, 2024.",
            "The merger was announced on March 5, 2024 and closed on June 1, 2024.",
        ),
    ],
)
def test_a_plain_contradiction_is_always_a_fault(answer, passage):
    assert said(answer, "What does Zentra report?", [passage]).label == "hallucinated"


def test_reported_figures_do_not_contradict_what_would_happen():
    passage = "Net interest income was $79.6 million, up from $76.8 million in the linked quarter."

    assert said("Rate cuts would reduce net interest income.", passages=[passage]).label == "unverified"


def test_what_has_the_highest_of_an_item_is_not_set_against_other_items():
    segments = ("Pumps", 900, 300), ("Valves", 700, 100)
    rows = "".join(f"| {name} | |\n| Revenue | {a} |\n| Operating income | {b} |\n" for name, a, b in segments)
    found = said("Pumps had the highest operating income.", passages=[f"| | 2025 |\n|---|---|\n{rows}"])

    assert found.label != "hallucinated"


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("Lark Mills did.", "verified"),
        ("Lark Mills had the higher revenue.", "verified"),
        ("Harbor Quill had less revenue than Lark Mills.", "verified"),
        ("Harbor Quill did.", "hallucinated"),
        ("Harbor Quill had more revenue than Lark Mills.", "hallucinated"),
        ("Harbor Quill had the higher revenue growth.", "unverified"),
    ],
)
def test_the_company_that_has_more_is_held_to_the_figures(answer, label):
    passages = [
        Passage(f"Revenue was {figure} in 2025.", {"issuer": issuer})
        for issuer, figure in (("Harbor Quill Inc.", "$812 million"), ("Lark Mills Corp.", "$1.4 billion"))
    ]

    assert said(answer, "Who had more revenue in 2025, Harbor Quill or Lark Mills?", passages).label == label
