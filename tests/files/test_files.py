import csv
import json
import os

import openpyxl
import pandas as pd
import pytest

from finrag.errors import InputError
from finrag.files.answers import ANSWER_FIELDS, answer_episode
from finrag.files.csv import write_csv
from finrag.files.question_files import read_questions
from finrag.files.records import read_records
from finrag.files.text import replacing, write_text
from finrag_evals import Gold, evaluate

ROWS = [{"id": "007", "answer": "€46.20, “net”"}, {"id": "b", "answer": "No"}]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CSV = 'id,answer\n007,"€46.20, “net”"\nb,No\n'
SEMICOLONS = "id;answer\n007;€46.20, “net”\nb;No\n"


@pytest.fixture
def read(tmp_path):
    def saved_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_records(path, ANSWER_FIELDS, **options)

    return saved_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_end(read, encoding, line_end):
    for name, text in (("a.csv", CSV), ("a.jsonl", JSONL)):
        assert [record.fields for record in read(name, text.replace("\n", line_end).encode(encoding))] == ROWS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CSV.replace("No", "No,")),
        *(("a.json", pd.DataFrame(ROWS).to_json(orient=orient)) for orient in ("columns", "index", "split", "table")),
        ("a.CSV", SEMICOLONS),
        ("a.csv", f"sep=;\n{SEMICOLONS}"),
        ("a.txt", SEMICOLONS.replace(";", "\t")),
        ("a.csv", f"Answers, third quarter\n,\n{CSV}\n,\n\n"),
        ("a.csv", CSV.replace("id,answer", " ID , Answer ,,")),
        ("a.csv", CSV.replace("b,No", "id,answer\nb,No") + "\x1a"),
        ("a.jsonl", "# exported\n" + JSONL.replace("\n", ",\n\n\ufeff")),
        ("a.jsonl", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"version": 1, "results": ROWS})),
        ("a.jsonl", f"```json\n{JSONL}```\n"),
        ("answers", JSONL.replace('"answer"', '"Answer"')),
        ("a.yaml", "- id: 007\n  answer: €46.20, “net”\n- {id: b, answer: No, expected: }"),
    ],
)
def test_files_as_people_and_spreadsheets_save_them(read, name, text):
    assert [
        {key: record.fields[key] for key in record.fields.keys() - {"index"}} for record in read(name, text)
    ] == ROWS


def test_a_workbook_is_read_from_the_sheet_and_row_that_hold_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "Checked in March", "by the audit team", "draft"])
    sheet = book.create_sheet()
    for row in (["Third quarter"], [], ["ID", "Answer", "Expected"], ["007", "€46.20", 391035000000], [2, "No", 6.08]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")

    assert [(record.line, record.fields) for record in read_records(tmp_path / "a.xlsx", ANSWER_FIELDS)] == [
        (4, {"id": "007", "answer": "€46.20", "expected": "391035000000"}),
        (5, {"id": "2", "answer": "No", "expected": "6.08"}),
    ]


@pytest.mark.parametrize("heading", [[], ["Question"]])
def test_a_workbook_may_be_a_plain_list_of_questions(tmp_path, heading):
    pd.Series([*heading, "Revenue?", "Who audits it?"]).to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert [question.text for question in read_questions(tmp_path / "a.xlsx")] == ["Revenue?", "Who audits it?"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"answer": "x", "ground_truths": ["Costs rose.", "Sales fell."]}'),
        ("a.csv", "answer,ground_truths\nx,\"['Costs rose.', 'Sales fell.']\""),
    ],
)
def test_a_list_of_ground_truths_is_one_expected_answer(read, name, text):
    assert answer_episode(read(name, text)[0]).gold == Gold("Costs rose.\nSales fell.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,answer\na,$4,812 million\n", "line 2: 3 cells under 2 headings"),
        ("a.csv", 'id,answer\na,"open\nb,No\n', "line 2: not valid CSV"),
        ("a.csv", "answer,Answer\na,b\n", "two columns named 'answer'"),
        ("a.jsonl", JSONL + '{"id": \n', "line 3: not valid JSON"),
        ("a.jsonl", "[" * 100_000, "line 1: not valid JSON"),
        ("a.jsonl", '{"id": 1, }', "remove the comma"),
        ("a.jsonl", '"text"', "a row must be an object"),
        ("a.yaml", "- a: [\n", "not valid YAML"),
        ("a.csv", "id,answer,expected\na,$391,035,\n", "line 2: 4 cells under 3 headings"),
        ("a.xlsx", b"PK\x03\x04\x14\x00", "cannot be opened as a workbook"),
        ("a.csv", b"PK\x03\x04\x14\x00", "binary file .application/zip"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_its_line(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("cell", "texts"),
    [('"[""a"", ""b""]"', ["a", "b"]), ("\"['a', 'b']\"", ["a", "b"]), ("[1] a passage", ["[1] a passage"])],
)
def test_a_cell_holds_one_context_or_a_list(read, cell, texts):
    [record] = read("a.csv", f"answer,contexts\nx,{cell}\n")
    assert [passage.text for passage in answer_episode(record).passages] == texts


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1+1", "@SUM(A1)", " =1+1", "\t=1+1", "\r=1+1", "'=1+1"])
def test_a_written_cell_cannot_become_a_formula_and_reads_back(tmp_path, text):
    path = tmp_path / "out.csv"
    write_csv(path, ["answer", "id"], [{"answer": text, "id": "-4.5"}])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == [f"'{text}", "-4.5"]
    assert read_records(path, ANSWER_FIELDS)[0].fields == {"answer": text.strip(), "id": "-4.5"}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fill_the_disk():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError("No space left")

    path = tmp_path / "baseline.json"
    path.write_text("old")
    with pytest.raises(OSError, match="No space"):
        fill_the_disk()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "header",
    ["user_input,response,retrieved_contexts,reference", "Input,Actual output,Retrieval context,Expected output"],
)
def test_other_tools_names_for_the_fields(read, header):
    [record] = read("a.csv", f"{header}\nWhy?,Rates.,['Rates rose.'],Costs")
    episode = answer_episode(record)
    assert (episode.question, episode.answer, episode.gold) == ("Why?", "Rates.", Gold("Costs"))
    assert [passage.text for passage in episode.passages] == ["Rates rose."]


@pytest.mark.parametrize(
    ("saved", "right", "wrong"),
    [
        ("3.91035E+11", "$391,035,123,456", "$391,135 million"),
        ("3,91035E+11", "$391,035 million", "$3 billion"),
        ("1.23457E+13", "12,345,678 million", "11"),
        ("2.5e-03", "0.0025", "2.5"),
        ("391\u202f035", "391,035", "391"),
    ],
)
def test_an_expected_number_as_a_spreadsheet_saves_it(read, saved, right, wrong):
    records = read("a.csv", f"answer;expected\nIt was {right}.;{saved}\nIt was {wrong}.;{saved}")
    labels = [evaluate(answer_episode(record)).by_name["correctness"].label for record in records]
    assert labels == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# Mine\nRevenue, in 2024?\n\nWho audits it?\n"),
        ("a.csv", '"Revenue, in 2024?"\nWho audits it?\n'),
        ("a.csv", 'Questions\n"Revenue, in 2024?"\nWho audits it?\n'),
        ("a.csv", "ID;Query\n1;Revenue, in 2024?\n2;Who audits it?\n"),
        ("a.json", '["Revenue, in 2024?", "Who audits it?"]'),
        ("a.txt", "- Revenue, in 2024?\n- Who audits it?\n"),
    ],
)
def test_a_plain_list_of_questions(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert [question.text for question in read_questions(tmp_path / name)] == ["Revenue, in 2024?", "Who audits it?"]


@pytest.mark.parametrize("text", ["", "id,question\n"])
def test_a_file_without_questions_is_refused(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="holds no questions"):
        read_questions(tmp_path / "a.csv")


def test_a_table_with_unknown_headings_is_not_taken_for_a_list(tmp_path):
    (tmp_path / "a.csv").write_text("No,Prompt\n1,Who audits it?\n")
    with pytest.raises(InputError, match="'question': missing; the row has no, prompt"):
        read_questions(tmp_path / "a.csv")


def test_writing_through_a_link_keeps_the_link_and_the_files_permissions(tmp_path):
    real, link = tmp_path / "shared.jsonl", tmp_path / "cases.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "report.html")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(pipe, "page")
        assert (reader.read(), pipe.is_fifo()) == ("page", True)
