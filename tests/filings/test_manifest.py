"""Manifests and flags, and the benchmark that scores against them."""

from pathlib import Path

import pytest

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.filings import DocumentType, file_sha1, read_filing, read_manifest

SAMPLES = bundled("datasets") / "samples"
SAMPLE = SAMPLES / "apple_fy2024_10k_sample.html"


@pytest.fixture
def manifest(tmp_path):
    def write(text):
        (tmp_path / "manifest").write_text(text, "utf-8")
        return tmp_path / "manifest"

    return write


@pytest.mark.parametrize(
    "text",
    [
        f"File;Company;Form;Fiscal Year\nC:\\filings\\{SAMPLE.name};Pear;10k;FY2023\n",
        f'[{{"doc_name": "{SAMPLE.stem}", "company": "Pear", "doc_type": "10k", "doc_period": 2023}}]',
        f'{{"sha1": "{file_sha1(SAMPLE)}", "issuer": "Pear", "form": "10-K", "fiscal_year": "2023"}}\n',
    ],
    ids=["csv by name", "json by stem", "json lines by sha1"],
)
def test_a_row_is_found_by_name_stem_or_content(manifest, text):
    rows = read_manifest(manifest(text))

    assert rows.overrides_for(SAMPLE) == {"issuer": "Pear", "form": "10-K", "fiscal_year": 2023}
    assert rows.overrides_for(SAMPLES / "apple_fy2025_10k_sample.html") == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("document,fiscal_year\na.pdf,last year\n", "'last year' is not a fiscal year"),
        ("document,period_end\na.pdf,01/02/2024\n", "2024-09-28"),
        ("issuer,fiscal_year\nPear,2023\n", "names no file"),
        ("document,colour\na.pdf,red\n", "says nothing"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, text, message):
    with pytest.raises(InputError, match=message):
        read_manifest(manifest(text))


def test_accents_match_however_they_are_stored_and_missing_values_are_skipped(manifest):
    rows = read_manifest(manifest("document,issuer,cik\ncaf\u00e9.pdf,Cafe\u0301 plc,NaN\n"))

    assert rows.overrides_for(Path("cafe\u0301.pdf")) == {"issuer": "Caf\u00e9 plc"}


def test_an_override_relabels_the_filing_but_not_its_tables():
    own, overridden = read_filing(SAMPLE), read_filing(SAMPLE, overrides={"issuer": "Pear", "fiscal_year": "FY2023"})

    assert (overridden.metadata.issuer, overridden.metadata.fiscal_year) == ("Pear", 2023)
    assert "Apple Inc." in overridden.metadata.aliases
    assert list(overridden.tables) == list(own.tables)


def test_the_public_benchmarks_manifests_are_read_as_they_are(shared_data):
    financebench = read_manifest(shared_data / "financebench/data/financebench_document_information.jsonl")
    erc = read_manifest(shared_data / "erc/subset.csv")

    assert financebench.overrides_for(Path("3M_2018_10K.pdf")) == {"issuer": "3M", "form": "10-K", "fiscal_year": 2018}
    release = financebench.overrides_for(Path("AMCOR_2023Q4_EARNINGS.pdf"))
    assert release["document_type"] is DocumentType.EARNINGS_RELEASE
    assert all(erc.overrides_for(path).keys() == {"issuer"} for path in (shared_data / "erc/pdfs").iterdir())


def test_the_reading_benchmark_counts_wrong_covers_and_unreadable_files_as_misses(cli, manifest, tmp_path):
    (tmp_path / "empty.html").touch()
    truth = manifest(
        f"document,issuer,fiscal_year\n{SAMPLE.name},Apple,2024\napple_fy2025_10k_sample,Apple,2026\n"
        "microsoft_fy2025_10k_sample,Micro,2025\n"
    )

    rows = cli("bench", "reading", SAMPLES, "empty.html", "--truth", truth, "--json").rows

    assert rows[-1] == {"covers_agree": 1, "covers": 3, "reports_complete": 3, "reports": 4}


def test_folders_tell_files_of_one_name_apart(manifest):
    rows = read_manifest(manifest("file,issuer\nC:\\old\\Pear\\10-k.pdf,Pear\nfig/10-k.pdf,Fig\n"))

    found = [rows.overrides_for(Path("new", folder, "10-k.pdf")) for folder in ("pear", "fig", "plum")]
    assert found == [{"issuer": "Pear"}, {"issuer": "Fig"}, {}]
