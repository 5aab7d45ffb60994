"""Formats and encodings are told from the content, and what cannot be read is named."""

import gzip
from email.message import EmailMessage
from email.policy import SMTP

import pytest

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.filings import read_filing

SAMPLE = (bundled("datasets") / "samples" / "apple_fy2024_10k_sample.html").read_text("utf-8")
TYPED = """\
                 CONSOLIDATED STATEMENTS OF INCOME
                           (In thousands)

                                         2023        2022
                                      -------     -------
Revenue .........................     $ 4,812     $ 4,100
Cost of sales ...................       3,000       2,900
Net income (loss) ...............         (62)        120
"""
MARKDOWN = """\
# Consolidated Statements of Income

(In thousands)

| | 2023 | 2022 |
|---|--:|--:|
| Revenue | $4,812 | $4,100 |
| Cost of sales | 3,000 | 2,900 |
| Net income (loss) | (62) | 120 |
"""


def submission(**documents):
    header = "<SEC-DOCUMENT>\nCONFORMED SUBMISSION TYPE:\t10-K\nCOMPANY CONFORMED NAME:\tHARBOR QUILL CORP /DE/\n"
    parts = (f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n" for kind, text in documents.items())
    return header + "".join(parts)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        path = tmp_path / "misnamed.pdf"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_filing(path)

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [TYPED, MARKDOWN, f"<html><body><pre>{TYPED}</pre></body></html>", submission(**{"10-K": "See.", "EX-13": TYPED})],
    ids=["text", "markdown", "pre", "submission"],
)
def test_every_format_gives_the_same_statement(read, content):
    filing = read(content)
    cells = {(c.label, c.period.year): c.quantity.value for block in filing.tables for c in block.table.cells}

    assert (cells["Revenue", 2023], cells["Net income (loss)", 2023], len(cells)) == (4_812_000, -62_000, 6)
    assert filing.sections[-1].statement == "income"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_encoding_comes_from_the_content(read, encoding):
    assert read(SAMPLE.replace("\n", "\r\n").encode(encoding)).sections == read(SAMPLE).sections


def test_a_page_in_a_declared_asian_encoding(read):
    page = '<html><head><meta charset="Shift_JIS"></head><body><p>Net sales rose (売上高).</p></body></html>'
    assert "売上高" in read(page.encode("shift_jis")).sections[0].blocks[0].text


def test_a_submission_keeps_its_header_and_drops_other_exhibits(read):
    filing = read(submission(**{"10-K": "We make pens.", "EX-10.1": "A lease."}))

    assert (filing.metadata.issuer, filing.metadata.form) == ("Harbor Quill Corp", "10-K")
    assert [block.text for section in filing.sections for block in section.blocks] == ["We make pens."]
    assert "EX-13" in filing.warnings[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        (SAMPLE[: SAMPLE.index("391,035")], "truncated"),
        (submission(**{"10-K": TYPED})[:-40], "truncated"),
        ("<html><body></body></html>", "no text"),
        (gzip.compress(SAMPLE.encode()), "gzip"),
        (b"PK\x03\x04 and so on", "zip"),
        ("{\\rtf1\\ansi Revenue}", "RTF"),
        (bytes(range(256)) * 8, "binary"),
        ('{"cik": 1}', "JSON data"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_what_cannot_be_read_is_named_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"misnamed.pdf.*{cause}"):
        read(content)


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr("finrag.filings.formats.MAX_TEXT_BYTES", len(TYPED) - 1)

    with pytest.raises(InputError, match="too large"):
        read(TYPED)


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
def test_a_page_saved_as_one_file_is_read_like_the_page(read, transfer):
    archive = EmailMessage(policy=SMTP)
    archive["From"], archive["Subject"] = "Saved by Blink", "A title that is folded " * 5
    archive.make_related()
    for page in ("<html><body><iframe></iframe></body></html>", SAMPLE):
        archive.add_related(page, subtype="html", cte=transfer)
    archive.add_related(b"\x89PNG" * 9000, "image", "png")

    assert read(archive.as_bytes()).sections == read(SAMPLE).sections


@pytest.mark.parametrize(
    "table",
    [
        "| 2025 | 2024 |\n|---|---|\n| Revenue | $6,418 | $5,902 |\n| Net income | 914 | 768 |",
        "2025 | 2024\n---|---|---\nRevenue | $6,418 | $5,902\nNet income | 914 | 768",
        "| | 2025 | 2024 |\n|---|---|---|\n| Revenue | $ | 6,418 | $ | 5,902 |\n| Net income | 914 | 768 |",
        "| Item | 2025 | 2024 |\n|---|---|---|\n| Revenue<br>Net income | 6,418<br>914 | 5,902<br>768 |",
    ],
    ids=["no corner", "longer rule", "cells for signs", "folded rows"],
)
def test_an_uneven_markdown_table_keeps_each_figure_under_its_year(tmp_path, table):
    path = tmp_path / "report.md"
    path.write_text(f"# Statements of Income\n\n(In millions)\n\n{table}\n")
    cells = [cell for found in read_filing(path).tables for cell in found.table.cells]
    assert [(cell.label, cell.period.fiscal_year, cell.quantity.value / 10**6) for cell in cells] == [
        ("Revenue", 2025, 6418),
        ("Revenue", 2024, 5902),
        ("Net income", 2025, 914),
        ("Net income", 2024, 768),
    ]
