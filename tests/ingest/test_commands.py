import os

from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from tests.ingest.made_up import report, write

ROW = {"document": "a.pdf", "issuer": "Harbor Quill Bancorp", "form": "10-K", "fiscal_year": 2025, "pages": 1}


def test_ingest_list_and_remove(cli, tmp_path):
    write(tmp_path / "in" / "a.pdf", report())
    done = cli("ingest", "in", "--embed", "none", "--json")
    assert done.returncode == 0, done.stderr
    assert done.rows[0].items() >= (ROW | {"status": "ingested"}).items()
    assert "Warning: a.pdf: No financial statements were found" in done.stderr
    assert cli("filings", "--json").rows[0].items() >= (ROW | {"status": "indexed"}).items()

    typo = cli("filings", "remove", "a.pdf", "A.pd")
    assert (typo.returncode, typo.stderr.endswith("has no filing A.pd. Did you mean a.pdf?\n")) == (2, True)
    assert "a.pdf Harbor Quill Bancorp 10-K FY2025" in " ".join(cli("filings").stdout.split())
    assert cli("filings", "--json", "remove", "in/a.pdf").rows[0].items() >= (ROW | {"status": "removed"}).items()
    empty = cli("filings", "--json")
    assert (empty.rows, "is empty" in empty.stderr) == ([], True)


def test_each_bad_file_names_its_cause_and_the_others_go_on(cli, tmp_path):
    good = write(tmp_path / "z.pdf", report())
    (tmp_path / "1.pdf").touch()
    (tmp_path / "2.pdf").write_bytes(good.read_bytes()[:1200])
    for name, encryption in (("3.pdf", StandardEncryption("password")), ("4.pdf", None)):
        page = Canvas(str(tmp_path / name), encrypt=encryption)
        page.drawInlineImage(Image.new("L", (60, 80)), 0, 0, 595, 842)
        page.save()
    with (tmp_path / "5.pdf").open("wb") as sparse:
        sparse.truncate(2**40)
    os.mkfifo(tmp_path / "6.pdf")
    (tmp_path / "7").mkdir()
    causes = {
        "1.pdf": "empty", "2.pdf": "truncated", "3.pdf": "encrypted", "4.pdf": "scan", "5.pdf": "too large",
        "6.pdf": "not a regular file", "7": "holds no PDF", "8.pdf": "No such file",
    }  # fmt: skip

    done = cli("ingest", *causes, good, "--embed", "none", "--json")

    assert done.returncode == 2
    assert [row["status"] for row in done.rows] == ["failed"] * len(causes) + ["ingested"]
    errors = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    for (name, cause), line in zip(causes.items(), errors, strict=True):
        assert name in line
        assert cause in line
