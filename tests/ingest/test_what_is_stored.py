import os
import shutil

import pytest

from finrag.errors import InputError
from finrag.ingest import ingest, parse_task
from tests.ingest.made_up import cover, prose, report, write


def documents(index):
    return [filing.document for filing in index.filings()]


def test_a_second_ingest_writes_nothing_even_after_the_folder_moves(run, index, tmp_path):
    write(tmp_path / "in" / "a.htm", report())
    write(tmp_path / "in" / "older" / "b.pdf", report(year=2024))
    assert run(tmp_path / "in") == [("a.htm", "ingested"), ("b.pdf", "ingested")]
    stamp = index.catalog().stamp
    assert run(tmp_path / "in", tmp_path / "in" / "a.htm") == [("a.htm", "unchanged"), ("b.pdf", "unchanged")]
    assert run((tmp_path / "in").rename(tmp_path / "moved")) == [("a.htm", "unchanged"), ("b.pdf", "unchanged")]
    assert index.catalog().stamp == stamp


def test_a_change_of_content_overrides_or_chunking_replaces_the_filing(run, settings, index, stored_text, tmp_path):
    path = write(tmp_path / "a.htm", report())
    run(path)
    assert run(write(path, report("O'Dell Trust", income="977"))) == [("a.htm", "replaced")]
    assert ("4,812" in stored_text(), stored_text().count("$977")) == (False, 1)
    assert run(path, overrides={"fiscal_year": "FY2026"}) == [("a.htm", "replaced")]
    [before] = index.filings()
    assert (before.metadata.issuer, before.metadata.fiscal_year) == ("O'Dell Trust", 2026)
    run(path, overrides={"fiscal_year": 2026}, settings=settings.model_copy(update={"chunk_size": 400}))
    assert index.filings()[0].chunks > before.chunks


def test_a_file_that_turns_bad_leaves_its_stored_version(run, stored_text, tmp_path):
    path = write(tmp_path / "a.htm", report())
    run(path)
    path.write_text("")
    assert run(path) == [("a.htm", "failed")]
    assert "4,812" in stored_text()


def test_the_same_filing_as_html_pdf_and_a_copy_is_stored_once(run, index, tmp_path):
    shutil.copy(write(tmp_path / "a.htm", report()), tmp_path / "c.html")
    write(tmp_path / "b.pdf", report("HARBOR QUILL BANCORP, INC."))
    assert run(tmp_path) == [("a.htm", "ingested"), ("b.pdf", "duplicate"), ("c.html", "duplicate")]
    stamp = index.catalog().stamp
    assert run(tmp_path) == [("a.htm", "unchanged"), ("b.pdf", "duplicate"), ("c.html", "duplicate")]
    assert (documents(index), index.catalog().stamp) == (["a.htm"], stamp)


def test_like_text_of_another_year_or_issuer_is_no_twin(run, tmp_path):
    for name, paragraphs in {"a": report(), "b": report(year=2024), "c": report("O'Dell Trust")}.items():
        write(tmp_path / f"{name}.htm", paragraphs)
    assert {status for _, status in run(tmp_path)} == {"ingested"}


@pytest.mark.parametrize("order", ["012", "210", "102"])
def test_the_last_full_amendment_stands_alone_in_any_order(run, index, stored_text, tmp_path, order):
    paths = [write(tmp_path / f"{n}.htm", report(amendment=int(n), income=f"4,81{n}")) for n in order]
    run(*paths)
    assert documents(index) == ["2.htm"]
    assert "4,812" in stored_text()
    assert run(tmp_path) == [("0.htm", "superseded"), ("1.htm", "superseded"), ("2.htm", "unchanged")]


def test_an_amendment_that_only_adds_part_iii_stays_beside_its_original(run, index, tmp_path):
    run(write(tmp_path / "a.htm", report()))
    run(write(tmp_path / "b.htm", [*cover(amendment=1), "Item 11. Executive Compensation", prose("pay")]))
    assert documents(index) == ["a.htm", "b.htm"]


def test_a_whole_filing_displaces_an_excerpt_of_it(run, index, tmp_path):
    excerpt, whole = write(tmp_path / "a.htm", report()[:-3]), write(tmp_path / "b.htm", report())
    run(excerpt, whole)
    assert documents(index) == ["b.htm"]
    assert run(excerpt) == [("a.htm", "duplicate")]


def test_different_files_with_one_name_are_both_kept_and_told_apart(run, index, tmp_path):
    first, second = (write(tmp_path / str(year) / "10-K.htm", report(year=year)) for year in (2024, 2025))
    assert run(first) + run(second) == [("10-K.htm", "ingested"), ("2025/10-K.htm", "ingested")]
    assert run(second, first) == [("2025/10-K.htm", "unchanged"), ("10-K.htm", "unchanged")]
    assert run(write(second, report(income="5"))) == [("2025/10-K.htm", "replaced")]
    assert [filing.metadata.fiscal_year for filing in index.filings()] == [2024, 2025]


def test_a_new_download_in_another_folder_replaces_its_namesake(run, stored_text, tmp_path):
    run(write(tmp_path / "old" / "a.htm", report()))
    assert run(write(tmp_path / "new" / "a.htm", report(income="4,821"))) == [("a.htm", "replaced")]
    assert "4,812" not in stored_text()


def test_a_namesake_with_other_text_for_the_same_period_replaces_nothing(run, tmp_path):
    run(write(tmp_path / "main" / "a.htm", report()))
    exhibit = write(tmp_path / "exhibit" / "a.htm", [*cover(), prose("statements", 30)])
    assert run(exhibit) == [("exhibit/a.htm", "ingested")]


def test_a_folder_is_read_without_its_clutter(run, tmp_path):
    write(tmp_path / os.fsdecode(b"Soci\xe9t\xe9.HTM"), report())
    write(tmp_path / "saved.html", report(year=2024))
    for name in ("._a.htm", ".git/a.txt", "__MACOSX/a.pdf", "saved_files/frame.htm", "notes.xlsx"):
        write(tmp_path / name, ["Not a filing."])
    assert run(tmp_path) == [("Soci t .HTM", "ingested"), ("saved.html", "ingested")]


def test_flags_win_over_the_manifest_and_an_unlisted_file_is_named(run, settings, tmp_path):
    paths = [write(tmp_path / f"{year}.htm", report(year=year)) for year in (2024, 2025)]
    (tmp_path / "m.csv").write_text("document,issuer,ticker\n2024.htm,Quill,OLD\n")
    listed, unlisted = ingest(paths, settings, manifest=tmp_path / "m.csv", overrides={"ticker": "hqb"})
    assert (listed.metadata.issuer, listed.metadata.ticker) == ("Quill", "HQB")
    assert [any("manifest" in text for text in one.warnings) for one in (listed, unlisted)] == [False, True]


def test_a_fault_in_the_parser_fails_that_file_alone(run, monkeypatch, tmp_path):
    real = parse_task.read_filing
    monkeypatch.setattr(parse_task, "read_filing", lambda path, **o: real(path, **o) if path.stem == "b" else 1 / 0)
    paths = [write(tmp_path / f"{name}.htm", report()) for name in "ab"]
    assert run(*paths) == [("a.htm", "failed"), ("b.htm", "ingested")]


def test_an_unknown_embedder_is_refused_before_any_work(run, settings, index, tmp_path):
    with pytest.raises(InputError, match="no embedder 'bert'"):
        run(write(tmp_path / "a.htm", report()), settings=settings.model_copy(update={"embed": "bert"}))
    assert index.filings() == []


def test_a_copy_is_known_though_it_spells_out_the_issuers_ampersand(settings, tmp_path):
    write(tmp_path / "a.html", report("Harbor & Quill Bancorp"))
    write(tmp_path / "b.html", report("Harbor and Quill Bancorp"))
    assert [outcome.status for outcome in ingest(tmp_path, settings)] == ["ingested", "duplicate"]
