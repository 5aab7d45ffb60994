"""The bundled cases themselves. Their figures are checked against the filings' raw text, not through our parsers."""

import json
import re
from collections import Counter
from decimal import Decimal

import lxml.html
import pypdfium2
import pytest

from finrag.files.bundled import bundled
from finrag.replay import Baseline, run_cases
from finrag.replay.cases import Scoring

GOLDEN = bundled("datasets") / "golden"
FILINGS = {
    "Apple": ("AAPL_FY2024_10-K.pdf", "AAPL_FY2025_10-K.pdf", "AAPL_FY2025Q3_10-Q.htm"),
    "Microsoft": ("MSFT_FY2025_10-K.pdf",),
    "Bridgewater Bancshares": ("BWB_FY2022_10-K_bank.pdf",),
}
NUMBER = re.compile(r"(?<![\d.,])\d+(?:,\d{3})*(?:\.\d+)?")
CONSTANTS = {"1", "2", "3", "4", "100", "1000", "10000"}
NEAR = 400


def words(text):
    return re.findall(r"[a-z]+", text.lower())


def raw_text(path):
    if path.suffix == ".htm":
        return " ".join(lxml.html.fromstring(path.read_bytes()).itertext())
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(page.get_textpage().get_text_range() for page in pdf)


@pytest.fixture(scope="module")
def printed(shared_data):
    texts = {
        issuer: " ".join(raw_text(shared_data / "filings" / f) for f in files) for issuer, files in FILINGS.items()
    }
    return {issuer: " ".join(re.sub(r"( ?\.){3,}|®", " ", text).split()) for issuer, text in texts.items()}


def stands_in(quote, text):
    """Whether the quote is there word for word or, if it has a figure, with its words near that figure."""
    if not (figures := NUMBER.findall(quote)):
        return quote in text
    figure = re.escape(figures[-1])
    places = (at.start() for at in re.finditer(rf"{figure}(?<![\d.,]{figure})(?![.,]?\d)", text))
    return any(set(words(quote)) <= set(words(text[max(at - NEAR, 0) : at + NEAR])) for at in places)


def unconfirmed(case, working, printed):
    """The quotes and figures of a case that the filings neither print nor, by its working, imply."""
    evidence = case.gold.evidence
    text = " ".join(printed[issuer] for issuer in {piece.issuer for piece in evidence})
    known = set()
    for figure, formula in working.items():
        yield from (n for n in NUMBER.findall(formula) if n not in known | CONSTANTS and not stands_in(n, text))
        stated = Decimal(figure.replace(",", ""))
        if Decimal(eval(formula.replace(",", ""))).quantize(stated) != stated:
            yield formula
        known.add(figure)
    for piece in evidence:
        figures = set(NUMBER.findall(piece.text))
        if not (figures and figures <= known) and not stands_in(piece.text, printed[piece.issuer]):
            yield piece.text
    quoted = {figure for piece in evidence for figure in NUMBER.findall(piece.text)}
    for answer in (case.expected, *(hop.expected for hop in case.hops)):
        yield from set(NUMBER.findall(answer)) - known - quoted


def test_each_figure_is_in_the_real_filings_or_follows_from_them(golden, printed):
    rows = map(json.loads, (GOLDEN / "cases.jsonl").read_text("utf-8").splitlines())
    workings = {row["id"]: row.get("working", {}) for row in rows}
    faults = {case.id: list(unconfirmed(case, workings[case.id], printed)) for case in golden}
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_set_covers_what_it_claims(golden):
    categories = Counter(case.category for case in golden)
    assert len(golden) >= 80
    assert categories["edge"] + categories["adversarial"] >= 20
    assert sum(len(case.hops) > 1 for case in golden) >= 15
    assert {case.document_type for case in golden} == {"10k_filing", "balance_sheet", "annual_report", "earnings_call"}
    assert all(case.gold.evidence for case in golden if case.method in (Scoring.MATCH, Scoring.CONTAINS))


@pytest.mark.parametrize("name", ["sample", "real"])
def test_the_baselines_are_of_todays_cases(golden, name):
    entries = Baseline.read(GOLDEN / f"baseline-{name}.json").cases
    assert {key: entry.fingerprint for key, entry in entries.items()} == {case.id: case.fingerprint for case in golden}


def test_each_expected_answer_passes_and_a_changed_one_fails(golden, offline):
    cases = [case.model_copy(update={"must_cite": False}) for case in golden if case.method is Scoring.MATCH]
    expected = {case.question: case.expected for case in cases}
    swaps = {"Apple": "Microsoft", "Microsoft": "Apple", "No": "Yes", "Productivity and Business Processes": "Gaming"}

    def changed(question):
        answer = expected[question]
        return swaps.get(answer) or re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), answer, count=1)

    right = run_cases(cases, offline, lambda question: f"The answer is: {expected[question]}")
    assert [result.case.id for result in right.results if result.status != "passed"] == []
    assert [r.case.id for r in run_cases(cases, offline, changed).results if r.status != "failed"] == []
