from finrag.benchmarks.speed.inputs import Inputs
from finrag.benchmarks.speed.made_up_report import write_report
from finrag.filings.pdf import read_pdf
from tests.filings.pdf.printing import contents


def test_parsing_is_measured_on_the_readable_files_of_a_folder(cli, tmp_path, printer):
    write_report(tmp_path / "good.PDF", pages=2)
    (tmp_path / "empty.pdf").touch()
    printer.text(50, 100, "The other pages are scans.")
    for _ in range(3):
        printer.next_page()
    printer.save()
    run = cli("bench", "speed", tmp_path, "--part", "parsing", "--json")
    (row,) = run.rows
    assert (run.returncode, row["part"], row["name"]) == (0, "parsing", "finrag on 2 pages of 1 PDF")
    assert row["ratio"] == row["ours"] / row["baseline"]
    assert "empty.pdf is empty" in run.stderr
    assert "report.pdf has no readable text on most" in run.stderr


def test_a_part_without_its_input_says_so(cli, tmp_path):
    run = cli("bench", "speed", tmp_path, "--part", "parsing")
    assert run.returncode == 2
    assert "parsing: skipped. It needs .pdf files" in run.stdout


def test_an_unknown_part_or_path_is_refused(cli):
    for arguments, message in (
        (["--part", "pasring"], "no part called 'pasring'"),
        (["gone"], "no file or folder gone"),
    ):
        run = cli("bench", "speed", *arguments)
        assert run.returncode == 2
        assert message in run.stderr


def test_a_sample_is_spread_over_the_files(tmp_path, settings):
    for name in "abcdef":
        (tmp_path / f"{name}.pdf").touch()
    assert [path.stem for path in Inputs([tmp_path], settings, tmp_path, 2).sample(".pdf")] == ["b", "e"]


def test_the_generated_report_has_prose_and_tables(tmp_path):
    found = contents(read_pdf(write_report(tmp_path / "a.pdf", pages=1)))
    assert found[0] == "Note 1. Results of Example Corporation"
    assert [grid[0] for grid in found if isinstance(grid, list)] == [["(In millions)", "2024", "2023", "2022"]] * 2
