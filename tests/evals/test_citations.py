import pytest

from finrag_evals import Passage, check
from finrag_evals.episode import Citation
from tests.evals.bank import (
    INCOME,
    INVENTED,
    LARK_INCOME,
    OLD_INCOME,
    PROPERTIES,
    QUESTION,
    RIGHT,
    episode,
    passage,
    said,
)

CLAIM = RIGHT.rstrip(".")
LARK_CLAIM = "Larkspur's net interest income in 2025 was $2,264 million"


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        (f"{CLAIM} [harbor-2025.pdf, p. 41].", "supported"),
        (f"{CLAIM}. [harbor-2025.pdf, page 41]", "supported"),
        (f"{CLAIM} [harbor-2025.pdf, p. 19; harbor-2025.pdf, p. 41].", "supported"),
        (f"{CLAIM} [harbor-2025.pdf].", "supported"),
        (f"{CLAIM} [Annual report, p. 41].", "supported"),
        (f"{CLAIM} [1].", "supported"),
        (f"{CLAIM} [1]. {LARK_CLAIM} [3].", "supported"),
        (f"{CLAIM} [3]. {LARK_CLAIM} [1].", "unsupported"),
        (f"{CLAIM} [harbor-2025.pdf, p. 19].", "unsupported"),
        (f"{CLAIM} [harbor-2025.pdf, p. 41] [harbor-2025.pdf, p. 99].", "unsupported"),
        (f"{CLAIM} [7].", "unsupported"),
        (f"{INVENTED} [harbor-2025.pdf, p. 41]", "unsupported"),
        ("The head office is in Portland [harbor-2025.pdf, p. 19].", "unverified"),
        (RIGHT, "missing"),
    ],
)
def test_a_citation_must_hold_the_figure_of_its_sentence(answer, label):
    assert check(answer, [INCOME, PROPERTIES, LARK_INCOME], QUESTION)["citations"].label == label


def test_a_wrong_page_is_explained_with_the_right_one():
    traced = episode(citations=(Citation("harbor-2025.pdf", 18),))
    [found] = said(traced, "citations")
    assert found.explanation == "4,812 is in harbor-2025.pdf, p. 41, but the answer cites harbor-2025.pdf, p. 19."
    assert said(traced, "diagnosis")[0].label == "generation"


def test_any_page_that_prints_the_figure_will_do():
    summary = passage("Net interest income rose to $4,812 million in 2025.", page=2)
    assert check(f"{CLAIM} [harbor-2025.pdf, p. 3].", [INCOME, summary], QUESTION)["citations"].label == "supported"


def test_other_pipelines_metadata_is_understood():
    stock = Passage(INCOME.text, {"file_path": r"C:\filings\harbor.pdf", "page_label": "41"})
    assert check(f"{CLAIM} [harbor.pdf, p. 41].", [stock])["citations"].label == "supported"


def test_what_cannot_be_compared_and_refusals_get_no_annotation():
    assert "citations" not in check(f"{CLAIM} [harbor.pdf, p. 41].", [INCOME.text])
    assert "citations" not in check("I cannot answer: Tesla is not indexed.", [INCOME])


def test_a_figure_printed_on_one_page_may_be_worked_out_from_the_cited_one():
    summary = passage("Net interest income grew 9.9% in 2025.", page=2)
    answer = "Net interest income grew 9.9% in 2025 [harbor-2025.pdf, p. 41]."
    assert check(answer, [summary, INCOME])["citations"].label == "supported"


def test_the_same_digits_for_another_year_do_not_bear_a_figure_out():
    other = passage(OLD_INCOME.text.replace("3,106", "4,812"), page=2)
    assert check(f"{CLAIM} [harbor-2025.pdf, p. 3].", [INCOME, other], QUESTION)["citations"].label == "unsupported"


@pytest.mark.parametrize("ticker", ["HQB (Nasdaq)", "NYSE: HQB"])
def test_a_ticker_with_its_exchange_is_no_other_company(ticker):
    glance = f"2025 AT A GLANCE\n\nTicker: {ticker}\n\nAssets: $4.3 billion\n\nBranches: 7\n\nEfficiency Ratio: 41.5%"
    page = Passage(glance, {"document": "a.pdf", "page_index": 1, "issuer": "Harbor Quill Bancorp"})
    found = check("Harbor Quill Bancorp's efficiency ratio in 2025 was 41.5% [a.pdf, p. 2].", [page])
    assert (found["figures"].label, found["citations"].label) == ("verified", "supported")
