import csv
import json

import pytest

from finrag.errors import InputError
from finrag.files.answers import ANSWER_FIELDS, answer_episode
from finrag.files.csv import write_csv
from finrag.files.records import read_records
from finrag.files.text import replacing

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
    assert [record.fields for record in read(name, text)] == ROWS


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
        ("a.xlsx", b"PK\x03\x04\x14\x00", "save it as CSV"),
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
