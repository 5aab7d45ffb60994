"""The table-extraction evaluator and its commands."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.filings import read_filing
from finrag.filings.tables.evaluation import score_tables
from finrag.filings.tables.flat import flat_cells
from finrag.filings.tables.truth import read_truth
from finrag_evals.extraction import FlatCell, check_balance, check_totals, score_cells
from tests.filings.tables.typed import grid, tables

SAMPLES = bundled("datasets") / "samples"
TRUTH = bundled("datasets") / "tables" / "samples.csv"
APPLE = SAMPLES / "apple_fy2024_10k_sample.html"
SOURCES = {
    "apple_fy2024_10k_sample.html": "AAPL_FY2024_10-K.htm",
    "apple_fy2025_10k_sample.html": "AAPL_FY2025_10-K.htm",
    "microsoft_fy2025_10k_sample.html": "MSFT_FY2025_10-K.pdf",
}
CELL = FlatCell(Decimal(-62_000_000), "Gains > Securities", date(2025, 6, 30), 12, "USD", 3)
SHEET = """
                                     2025      2024
    Cash                              100        90
    Receivables                       350       340
    Total current assets              450       430
    Plant                             900       800
    Less accumulated depreciation     200       100
    Total assets                    1,150     1,130
    Debt                              400       400
    Total liabilities                 400       400
    Capital                           500       500
    Reserves                          250       230
    Total equity                      750       730
    Total liabilities and equity    1,150     1,130
"""


@pytest.mark.parametrize(
    ("fault", "change"),
    [
        ("scale", {"value": Decimal(-62_000)}),
        ("sign", {"value": Decimal(62_000_000)}),
        ("period_end", {"period_end": date(2024, 6, 30)}),
        ("months", {"months": 3}),
        ("row", {"row": "Losses > Securities"}),
        ("unit", {"unit": "EUR"}),
        ("page", {"page_index": 4}),
        ("missing", {"value": Decimal(-63_000_000)}),
    ],
)
def test_each_way_of_being_wrong_is_named(fault, change):
    score = score_cells([replace(CELL, **change)], [CELL])

    assert [miss.faults for miss in score.misses] == [(fault,)]
    assert score.exact.hits == 0


def test_truth_need_not_name_parents_marks_or_every_aspect():
    assert score_cells([CELL], [FlatCell(CELL.value, "SECURITIES (1)")]).exact.share == 1


def test_one_extracted_cell_answers_for_one_true_cell():
    score = score_cells([CELL], [replace(CELL, row="Other"), CELL])

    assert [(miss.truth.row, miss.faults) for miss in score.misses] == [("Other", ("missing",))]


def test_a_sound_balance_sheet_passes_every_check():
    (table,) = tables(grid(SHEET))

    assert [check.outcome for check in (*check_totals(table.rows), *check_balance([table]))] == ["passed"] * 7


def test_a_misread_figure_fails_its_total():
    (table,) = tables(grid(SHEET.replace("350", " 35")))

    failed = [check.explanation for check in check_totals(table.rows) if check.outcome == "failed"]

    assert failed == [
        '"Total current assets" under Year ended June 30, 2025 (FY2025) is 450, but its rows add up to 135.'
    ]


def test_a_balance_sheet_that_does_not_balance_is_a_warning(tmp_path):
    path = tmp_path / "report.html"
    path.write_text(APPLE.read_text("utf-8").replace("364,980", "346,980", 1), "utf-8")

    assert any("liabilities and equity are 364,980,000,000" in warning for warning in read_filing(path).warnings)


@pytest.mark.parametrize(
    "text",
    [
        "row,value,period_end,unit\nSales,1234.5,2025-06-30,EUR\n",
        "My labels\n\nRow;Value;Period End;Unit\r\nSales;1.234,5;30.06.2025;€\r\n",
        'Row,Value,Period end,Unit\nSales,"1,234.50",6/30/2025,eur\n',
        '{"version": 1, "cells": [{"row": "Sales", "value": 1234.5, "period_end": "2025-06-30", "unit": "EUR"}]}',
        "- row: Sales\n  value: 1234.5\n  period_end: June 30, 2025\n  unit: EUR\n",
    ],
)
def test_truth_is_read_as_people_save_it(tmp_path, text):
    (path := tmp_path / "truth").write_text(text, "utf-8-sig")

    assert read_truth(path, "a.pdf") == [FlatCell(Decimal("1234.5"), "Sales", date(2025, 6, 30), unit="EUR")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row,value\nSales,lots", "line 2, field 'value'"),
        ("row,value\nSales,3.91E+11", "spreadsheets round"),
        ("row,value,period_end\nSales,1,01/02/2025", "day or month first"),
        ("row,value,version\nSales,1,2", "version 1"),
        ('{"version": 2, "cells": [{"row": "Sales", "value": 1}]}', "version 1"),
        ("row,value,document\nSales,1,b.pdf", "no cells for a.pdf"),
    ],
)
def test_unusable_truth_is_named(tmp_path, text, message):
    (path := tmp_path / "truth").write_text(text, "utf-8")

    with pytest.raises(InputError, match=message):
        read_truth(path, "a.pdf")


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.html")), ids=lambda path: path.stem)
def test_the_samples_are_read_as_labelled(sample):
    assert score_tables(sample, TRUTH).misses == ()


@pytest.mark.parametrize(("sample", "source"), SOURCES.items())
def test_the_labels_agree_with_the_real_filings(shared_data, sample, source):
    labelled = [replace(cell, row=None, page_index=None) for cell in read_truth(TRUTH, sample)]
    real = [flat for _, _, flat in flat_cells(read_filing(shared_data / "filings" / source))]

    assert score_cells(real, labelled).misses == ()


@pytest.mark.parametrize(
    ("name", "twin", "floor"),
    [
        ("AAPL_FY2025_10-K.pdf", "AAPL_FY2025_10-K.htm", 0.96),
        ("NVDA_FY2025_10-K.htm", "NVDA_FY2025_10-K.htm", 0.97),
        ("ORCL_FY2025Q1_10-Q.htm", "ORCL_FY2025Q1_10-Q.htm", 0.98),
        ("AEON_2023Q3_10-Q.htm", "AEON_2023Q3_10-Q.htm", 0.9),
    ],
)
def test_real_filings_are_read_as_their_tags_say(shared_data, name, twin, floor):
    score = score_tables(shared_data / "filings" / name, shared_data / "filings" / twin)

    assert score.found.total > 400
    assert score.exact.share >= floor


def test_the_tables_command_prints_cells_that_stand_by_themselves(cli):
    rows = {(row["row"], row["period_end"]): row for row in cli("tables", APPLE, "--json").rows}
    fields = ("page_index", "value", "months", "unit")

    assert [rows["Net income", "2024-09-28"][name] for name in fields] == [5, 93_736_000_000, 12, "USD"]
    assert [rows["Gross margin percentage > Services", "2024-09-28"][name] for name in fields] == [
        4,
        73.9,
        12,
        "percent",
    ]


def test_the_tables_command_shows_one_page(cli):
    shown = cli("tables", APPLE, "--page", 7).stdout

    assert "Page 7: CONSOLIDATED BALANCE SHEETS (USD in millions)" in shown
    assert "Net sales" not in shown


def test_scoring_can_gate(cli, tmp_path):
    (tmp_path / "truth.csv").write_text("row,value\nNet income,93736000000\nNet income,96995000\n")

    run = cli("score-tables", APPLE, "--truth", "truth.csv", "--fail-under", 0.9, "--json")

    assert run.returncode == 1
    assert run.rows[0]["faults"] == ["scale"]
    assert run.rows[-1]["exact"] == {"right": 1, "of": 2}


def test_without_truth_the_statements_are_checked(cli):
    run = cli("score-tables", APPLE, "--fail-under", 1, "--json")

    assert run.returncode == 0
    assert {(row["check"], row["outcome"]) for row in run.rows} == {
        (name, "passed") for name in ("total", "balance", "periods")
    }
