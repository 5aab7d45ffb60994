"""Files of golden cases, as people and spreadsheets save them."""

import json
from pathlib import Path

import pytest

from finrag.errors import InputError
from finrag.replay import Case, append_cases, load_cases
from finrag.replay.datasets import select_cases

FULL = {
    "id": "7",
    "question": "Did revenue rise?",
    "expected": "No",
    "category": "happy_path",
    "document_type": "10k_filing",
    "must_cite": True,
    "evidence": [{"text": "Revenue 4,812", "page_index": 2}],
    "tags": ["bank", "year_on_year"],
}
REFUSAL = {"question": "Should I buy?", "expect_refusal": True}
SPREADSHEET = """Our golden set;;
ID;Question;Expected Answer;Expect refusal;Category;Doc type;Must cite;Evidence;Tags
7;Did revenue rise?;No;FALSE;Happy path;10-K;yes;"[{""quote"": ""Revenue 4,812"", ""page"": 3.0}]";bank, Year on year
;;;;
;Should I buy?;;TRUE
"""
YAML = """version: 1
cases:
  - id: 7
    question: Did revenue rise?
    expected: No
    category: happy-path
    document_type: 10k_filing
    must_cite: yes
    evidence: {text: "Revenue 4,812", page: 3}
    tags: [bank, year_on_year]
  - {question: "Should I buy?", expect_refusal: true}
"""


@pytest.fixture
def load(tmp_path):
    def read(text, name="cases.jsonl", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return load_cases(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (
            f'{{"version": 1}}\n{json.dumps(FULL | {"id": 7, "expected": False})}\n\n{json.dumps(REFUSAL)}',
            "a.jsonl",
            "utf-8-sig",
        ),
        (json.dumps({"version": 1, "cases": [FULL, REFUSAL]}, indent=2), "a.json", "utf-16"),
        (SPREADSHEET.replace("\n", "\r\n"), "a.csv", "cp1252"),
        (YAML, "a.yaml", "utf-8"),
    ],
)
def test_every_format_gives_the_same_cases(load, text, name, encoding):
    assert load(text, name, encoding) == [Case(**FULL), Case(**REFUSAL)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"expected": "5"}, "field 'question': missing"),
        ({"question": "Why?"}, "field 'expected': missing; give the answer"),
        ({"question": "Why?", "expected": "5", "scoring": "vibes"}, "field 'scoring'.*'match', 'exact'"),
        ({"question": "Why?", "expect_refusal": "perhaps"}, "field 'expect_refusal'"),
        ({"question": "Why?", "expected": "5", "evidence": [{"txt": "a", "page": 1}]}, "field 'evidence.0.txt'"),
        ({"question": "Why?", "expected": "5", "evidence": [{"page": 0}]}, "field 'evidence.0': page counts from 1"),
        ({"question": "Why?", "expected": "5", "hops": '[{"question": '}, "field 'hops'.*not valid JSON"),
        ({"question": "Why?", "expected": "5", "id": 7}, "field 'id': line 1 has the same id"),
        ({"question": "Why?", "expected": "5", "version": 3}, "field 'version'.*versions 1 and 2 of the format only"),
        ({"question": "Why?", "expected": "5", "history": [{"content": "Hi"}]}, "field 'history': turn 1 must be"),
        ({"question": "Why?", "expected": "5", "history": "Hi", "version": 2}, "field 'history': turn 1 must be"),
        ({"question": "Why?", "tools": [{"arguments": {"year": 2024}}]}, "field 'tools.0.name': missing"),
        ({"question": "Why?", "tools": [{"name": "a", "argumnts": {}}]}, "field 'tools.0.argumnts'"),
        ({"question": "Why?", "tools": "revenue(year=2024)"}, "field 'tools': give names"),
        ({"question": "Why?", "expected": "5", "scoring": "tools"}, "field 'expected': scoring by tools needs"),
    ],
)
def test_an_error_names_file_line_and_field(load, row, message):
    with pytest.raises(InputError, match=f"cases.jsonl, line 2, {message}"):
        load(f"{json.dumps(FULL)}\n{json.dumps(row)}")


@pytest.mark.parametrize(
    ("text", "name"),
    [(YAML.replace("version: 1", "version: 3"), "a.yml"), (json.dumps({"version": 3, "cases": [FULL]}), "a.json")],
)
def test_a_newer_version_of_the_whole_file_is_refused(load, text, name):
    with pytest.raises(InputError, match="versions 1 and 2 of the format only"):
        load(text, name)


def test_a_file_without_cases_cannot_pass(load):
    with pytest.raises(InputError, match="holds no cases"):
        load("question,expected\n", "a.csv")


def test_a_misspelt_field_is_pointed_out(load, caplog):
    load(json.dumps(REFUSAL | {"must_site": True, "owner": "me"}))
    [warning] = caplog.messages
    assert "line 1, field 'must_site'" in warning
    assert "'must_cite'" in warning


def test_default_ids_survive_reordering(load):
    rows = [json.dumps({"question": question, "expected": "5"}) for question in ("Why?", "How?")]
    assert load("\n".join(rows)) == load("\n".join(reversed(rows)))[::-1]


def test_default_ids_survive_a_word_processor():
    typed, saved = "Nestlé's revenue?", "Nestle\u0301’s\u00a0revenue?"
    assert Case(question=typed, expected="5").id == Case(question=saved, expected="5").id


def test_appended_cases_come_back_and_leave_the_file_as_it_was(tmp_path, golden):
    path = tmp_path / "new" / "cases.jsonl"
    append_cases(path, golden[:1])
    path.write_text("# Ours\n" + path.read_text("utf-8").strip(), "utf-8")
    append_cases(path, golden[1:])
    assert load_cases(path.parent) == golden
    assert path.read_text("utf-8").startswith("# Ours\n")
    with pytest.raises(InputError, match="already has"):
        append_cases(path, golden[:1])


def test_a_selection_that_matches_nothing_is_an_error():
    cases = [Case(**FULL), Case(**REFUSAL)]
    assert select_cases(cases, ["Happy path"]) == cases[:1]
    with pytest.raises(InputError, match="'bnak'"):
        select_cases(cases, ["bank", "bnak"])


def test_opens_cases_of_version_1():
    path = Path(__file__).with_name("golden_v1.jsonl")
    full, refusal, other = load_cases(path)
    assert (full, refusal) == (Case(**FULL), Case(**REFUSAL))
    assert {"version": 1, **other.to_json()} == json.loads(path.read_text().splitlines()[-1])


def test_a_long_number_that_excel_shortened_keeps_its_size(load):
    assert load("question,expected\nRevenue?,3.91035E+11", "a.csv")[0].expected == "391,035 million"
