import hashlib

import pytest

from finrag.curation.generation import generate
from finrag.index import FilingIndex
from finrag.ingest import ingest
from finrag.replay import load_cases

FILING = """<html><body><p>UNITED STATES SECURITIES AND EXCHANGE COMMISSION</p><h1>FORM 10-K</h1>
<p>For the fiscal year ended December 31, {year}</p><h1>{issuer}</h1>
<p>(Exact name of registrant as specified in its charter)</p><p>{prose}</p>
<h2>Item 8. Financial Statements and Supplementary Data</h2><h3>CONSOLIDATED STATEMENTS OF INCOME</h3>
<p>(In {scale})</p><table><tr><td></td><td colspan="2">Year ended December 31,</td></tr>
<tr><td></td><td>{year}</td><td>{prior}</td></tr>{rows}</table></body></html>"""


def filing(folder, issuer, year, rows, scale="millions", prose=""):
    cells = "".join(f"<tr><td>{label}</td><td>${new}</td><td>${old}</td></tr>" for label, new, old in rows)
    path = folder / f"{issuer.split()[0]}-{year}.html"
    path.write_text(FILING.format(issuer=issuer, year=year, prior=year - 1, rows=cells, scale=scale, prose=prose))
    return path


@pytest.fixture
def files(tmp_path):
    costs = [
        ("Cost of sales", "700", "650"),
        ("Operating income", "300", "250"),
        ("Income tax expense", "(60)", "(50)"),
    ]
    restated = [("Total revenue", "1,100", "900"), ("Cost of sales", "655", "600"), ("Operating income", "250", "240")]
    small = [("Total revenue", "986,000", "990,000"), ("Cost of sales", "500,000", "510,000")]
    owners = [("Net income", "90,000", "80,000"), ("Net income attributable to Brindle", "85,000", "76,000")]
    return [
        filing(tmp_path, "Alder Tools Inc.", 2025, [("Total revenue", "1,204", "1,100"), *costs]),
        filing(tmp_path, "Alder Tools Inc.", 2024, restated, prose="We spent little on research and development."),
        filing(tmp_path, "Brindle Mills Corp.", 2025, [*small, *owners], scale="thousands"),
    ]


def generated(files, settings, **options):
    for file in files:
        list(ingest(file, settings.model_copy(update={"workers": 1})))
    with FilingIndex(settings) as index:
        return generate(index, **options)


def test_answers_are_right_and_doubtful_ones_are_not_asked(files, settings):
    cases = generated(files, settings, seed=1, count=1000, trap_share=0.5).cases
    answers = {case.question: case.wanted for case in cases}
    known = {
        "What did Brindle Mills Corp. report as revenue in FY2025?": "$986,000 thousand",
        "By what percentage did Alder Tools Inc.'s revenue change from FY2024 to FY2025?": "9.5%",
        "Did Brindle Mills Corp.'s revenue increase from FY2024 to FY2025?": "No",
        "Did Brindle Mills Corp.'s revenue decrease from FY2024 to FY2025?": "Yes",
        "Which company had higher revenue in FY2025: Alder Tools Inc. or Brindle Mills Corp.?": "Alder Tools Inc.",
        "What did Alder Tools Inc. report as cost of revenue in FY2025?": "$700 million",
        "What did Alder Tools Inc. report as revenue in FY2032?": "A refusal.",
        "What did Brindle Mills Corp. report as research and development expense in FY2025?": "A refusal.",
    }
    assert {question: answers.get(question) for question in known} == known
    restated, rivalled, mentioned = "cost of revenue in FY2024", "net income", "research and development"
    assert not [q for q in answers if "Alder" in q and (restated in q or mentioned in q)]
    assert not [q for q in answers if rivalled in q or "income tax" in q]
    assert sum(case.expect_refusal for case in cases) <= len(cases) / 2


def test_the_group_s_column_is_asked_and_the_parent_s_is_not(settings, tmp_path):
    rows = [("Total revenue", "1,204", "88"), ("Cost of sales", "700", "9"), ("Operating income", "504", "79")]
    path = filing(tmp_path, "Alder Tools Inc.", 2025, [*rows, ("Net income", "400", "60")])
    columns = "<td>2025 Consolidated $'000</td><td>2025 Parent $'000</td>"
    path.write_text(path.read_text().replace("<td>2025</td><td>2024</td>", columns).replace("(In millions)", ""))
    cases = generated([path], settings, seed=1, trap_share=0).cases
    assert {case.expected for case in cases} == {f"${figure} thousand" for figure in ("1,204", 700, 504, 400)}


def test_the_seed_decides_and_the_order_of_ingestion_does_not(files, settings):
    other = settings.model_copy(update={"collection": f"{settings.collection}-reversed"})
    one, two = generated(files, settings, seed=3, subset=2), generated(files[::-1], other, seed=3, subset=2)
    assert (one.cases, one.checksums) == (two.cases, two.checksums)
    assert len(one.filings) == 2
    assert {quote.document for case in one.cases for quote in case.evidence} <= {f.document for f in one.filings}
    assert len({generated([], settings, seed=seed, subset=1).checksums for seed in range(8)}) > 1


def test_the_command_lists_the_filings_and_keeps_an_edited_file(files, finrag, settings, workplace):
    assert "is empty" in finrag("generate --seed 1").err
    list(ingest(files, settings))
    *listed, summary = finrag("generate --seed 1 --count 10 --json").rows
    assert {row["sha1"] for row in listed} == {hashlib.sha1(file.read_bytes()).hexdigest() for file in files}
    assert (workplace / "generated-1.sha1").read_text().splitlines()[0] == "{sha1}  {document}".format(**listed[0])
    assert (summary["cases"], summary["traps"], len(load_cases("generated-1.jsonl"))) == (10, 2, 10)
    assert finrag("generate --seed 1 --count 10").code == 0
    assert (finrag("generate --seed 1 --count 5").code, len(load_cases("generated-1.jsonl"))) == (2, 10)
    assert (finrag("generate --seed 1 --count 5 --force").code, len(load_cases("generated-1.jsonl"))) == (0, 5)
    assert finrag("generate --seed 1 --out cases.csv").code == finrag("generate --seed 1 --traps nan").code == 2


def test_filings_without_statements_are_bad_input(finrag, settings, workplace):
    (workplace / "letter.txt").write_text("Dear shareholders, it was a good year for all of us at the company.")
    list(ingest(workplace / "letter.txt", settings))
    run = finrag("generate --seed 1")
    assert (run.code, "dated statements" in run.err) == (2, True)
