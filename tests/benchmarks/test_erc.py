import json
import re
import shutil

import pytest

from finrag.benchmarks.collection import load_filings, own_collection
from finrag.benchmarks.erc.formats import SubmittedAnswer, read_questions, write_submission
from finrag.benchmarks.erc.reports import find_reports
from finrag.errors import InputError
from finrag.filings.formats import file_sha1
from finrag.index import FilingIndex

COMPANIES = {"Lumen Works, Inc.": (4812, 5444), "Tern Harbour plc": (2307, 3961)}
QUESTIONS = [
    ("What was the Total revenue (in USD) for Lumen Works, Inc.? If data is not available, return 'N/A'.", "number"),
    ('Which of the companies had the lowest total assets in USD: "Lumen Works, Inc.", "Tern Harbour plc"?', "name"),
    ("Did Marrow Lane Corp. mention any mergers or acquisitions? If there is no mention, return False.", "boolean"),
    ("Did Marrow Lane Corp. mention any mergers or acquisitions?", "boolean"),
    ("What were the Total assets (in EUR) for Lumen Works, Inc.?", "number"),
]


@pytest.fixture
def challenge(tmp_path, print_report):
    folder = tmp_path / "round 2"
    lines = ["sha1,cur,company_name"]
    for company, figures in COMPANIES.items():
        path = print_report(folder / "pdfs" / "new.pdf", company, 2022, *figures)
        lines.append(f'{path.rename(path.with_stem(file_sha1(path))).stem},EUR,"{company}"')
    (folder / "subset.csv").write_text("\n".join(lines))
    (folder / "questions.json").write_text(json.dumps([{"text": text, "kind": kind} for text, kind in QUESTIONS]))
    return folder


def sha1s(challenge):
    return [line[:40] for line in (challenge / "subset.csv").read_text().splitlines()[1:]]


def test_a_submission_holds_typed_answers_and_their_pages(cli, challenge, settings, tmp_path):
    run = cli("bench", "erc", challenge, "--out", "entry.json", "--embed", "none", "--no-trace")
    assert run.returncode == 0, run.stderr
    submission = json.loads((tmp_path / "entry.json").read_text())
    answers = submission["answers"]
    assert re.fullmatch(r"[0-9a-f]{64}", submission["signature"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\d, \d\d:\d\d:\d\d", submission["time"])
    assert [(one["question_text"], one["kind"]) for one in answers] == QUESTIONS
    assert [one["value"] for one in answers] == [4812e6, "Tern Harbour plc", False, "N/A", "N/A"]
    assert answers[0]["references"] == [{"pdf_sha1": sha1s(challenge)[0], "page_index": 2}]
    assert [one["references"] for one in answers[2:]] == [[], [], []]
    with FilingIndex(settings) as users_own:
        assert not users_own.filings()


def test_a_model_that_fails_is_an_error_and_never_a_false(cli, challenge, model_server, tmp_path):
    asked = "Did Lumen Works, Inc. mention any acquisitions? If there is no mention, return False."
    (tmp_path / "two.json").write_text(json.dumps([{"text": asked, "kind": "boolean"}] * 2))
    model_server.replies = [500, json.dumps({"explanation": "It says so.", "passages": [1], "answer": True})]
    run = cli(
        "bench", "erc", challenge, "--questions", "two.json", "--out", "entry.json", "--llm", "ollama:tiny",
        "--embed", "none", "--no-trace", "--json", env={"FINRAG_OLLAMA_URL": model_server.url},
    )  # fmt: skip
    assert run.returncode == 3
    assert [(row["value"], bool(row["error"])) for row in run.rows] == [("N/A", True), (True, False)]
    assert len(json.loads((tmp_path / "entry.json").read_text())["answers"]) == 2


def test_round_1_questions_get_a_round_1_submission(tmp_path):
    asked = {"question": "How many lanterns?", "schema": "number"}
    (tmp_path / "questions.json").write_text(json.dumps([asked | {"answer": None}]))
    [question] = read_questions(tmp_path / "questions.json")
    write_submission(tmp_path / "entry.json", [(question, SubmittedAnswer(7.0))], "finrag", "")
    assert json.loads((tmp_path / "entry.json").read_text()) == [asked | {"answer": 7}]


def test_a_pdf_that_does_not_match_its_sha1_is_refused(challenge):
    damaged = challenge / "pdfs" / f"{sha1s(challenge)[0]}.pdf"
    damaged.write_bytes(damaged.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{damaged.name} is damaged"):
        find_reports(challenge)


def test_reports_are_found_by_content_and_a_missing_one_is_only_reported(challenge, print_report, caplog):
    first, second = (challenge / "pdfs" / f"{sha1}.pdf" for sha1 in sha1s(challenge))
    renamed = first.rename(first.with_stem("lumen"))
    second.unlink()
    print_report(challenge / "pdfs" / "stray.pdf", "Stray Ltd", 2022, 1000, 2000)
    assert find_reports(challenge).files == (renamed,)
    assert "1 of 2 reports are missing" in caplog.text


def test_a_benchmarks_collection_holds_only_what_its_folder_does(challenge, settings, tmp_path):
    def documents(folder, files):
        with FilingIndex(own_collection(settings, "erc", folder, files)) as index:
            return [filing.document for filing in index.filings()]

    files = find_reports(challenge).files
    load_filings(files, None, own_collection(settings, "erc", challenge, files))
    assert documents(shutil.copytree(challenge, tmp_path / "copy"), files) == []
    assert documents(challenge, files[:1]) == [files[0].name]
