"""`finrag tables` and `finrag score-tables`: what was read from a file's tables, and how much of it is right."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Column, Table

from finrag.cli import options
from finrag.cli.output import out, print_json, print_line, say, warn
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.filings.model import Filing, PageTable
    from finrag_evals.extraction import ExtractionScore, FlatCell

app = typer.Typer()

MISSES_SHOWN = 20
File = Annotated[Path, typer.Argument(help="A filing: PDF, HTML, text or Markdown.")]


@app.command()
def tables(
    file: File,
    page: Annotated[list[int] | None, typer.Option(min=1, help="Only this page, counted from 1. Repeatable.")] = None,
    parser: options.Parser = None,
    json: options.Json = False,
) -> None:
    """Show a filing's tables, with each figure's row, period, scale and currency. Needs no service."""
    from finrag.filings.reader import read_filing
    from finrag.filings.tables.flat import flat_cells
    from finrag.settings import load_settings

    filing = read_filing(file, parser=load_settings(parser=parser).parser)
    if page and max(page) > filing.pages:
        raise InputError(f"{filing.name} has no page {max(page)}; its last is {filing.pages}.")
    shown = [part for part in filing.tables if not page or part.page_index + 1 in page]
    if json:
        for part, cell, flat in flat_cells(filing):
            if not page or part.page_index + 1 in page:
                print_json(_as_json(flat) | {"column": cell.heading, "text": cell.text, "table": part.table.title})
    else:
        for part in shown:
            _print_table(part)
    say(f"Tables: {len(shown):,}. Figures: {sum(len(row.cells) for part in shown for row in part.table.rows):,}.")
    for warning in filing.warnings:
        warn(warning)


@app.command()
def score_tables(
    file: File,
    truth: Annotated[
        Path | None, typer.Option(help="A ground-truth file, or an inline-XBRL filing: FILE itself or its HTML twin.")
    ] = None,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 if a smaller share is right in every way.")
    ] = None,
    parser: options.Parser = None,
    json: options.Json = False,
) -> None:
    """Score a filing's tables against true cells or, without --truth, check that its statements add up."""
    from finrag.filings.reader import read_filing
    from finrag.filings.tables import evaluation
    from finrag.settings import load_settings

    parser = load_settings(parser=parser).parser
    if truth:
        share = _report_score(evaluation.score_tables(file, truth, parser), json)
    else:
        share = _report_checks(read_filing(file, parser=parser), json)
    if fail_under is not None and share < fail_under:
        say(f"Failed: {share:.3f} is under {fail_under}.")
        raise typer.Exit(1)


def _print_table(part: "PageTable") -> None:
    table = part.table
    columns = (Column(heading, justify="right", overflow="fold") for heading in table.headings)
    shown = Table(Column(table.stub, overflow="fold"), *columns, box=box.SIMPLE_HEAD)
    for row in table.rows:
        shown.add_row(" > ".join((*row.parents, row.label)), *row.values)
    out.print(" ".join(filter(None, (f"Page {part.page_index + 1}:", table.title, table.caption))), style="bold")
    out.print(shown)


def _as_json(cell: "FlatCell") -> dict[str, Any]:
    return {
        "page_index": cell.page_index,
        "row": cell.row,
        "value": int(cell.value) if cell.value == int(cell.value) else float(cell.value),
        "period_end": cell.period_end and cell.period_end.isoformat(),
        "months": cell.months,
        "unit": cell.unit,
    }


def _report_score(score: "ExtractionScore", json: bool) -> float:
    rates = {"found": score.found, **score.aspects, "exact": score.exact}
    if json:
        for miss in score.misses:
            print_json(
                {"truth": _as_json(miss.truth), "found": miss.found and _as_json(miss.found), "faults": miss.faults}
            )
        counts = {name: {"right": rate.hits, "of": rate.total} for name, rate in rates.items()}
        print_json({"cells": score.found.total, "extracted": score.extracted} | counts)
    else:
        for miss in score.misses[:MISSES_SHOWN]:
            read = f"; read as {miss.found}" if miss.found else ""
            print_line(f"{', '.join(miss.faults)}: {miss.truth}{read}")
        if len(score.misses) > MISSES_SHOWN:
            out.print(f"{len(score.misses) - MISSES_SHOWN} more misses; --json lists them all.")
        for name, rate in rates.items():
            if rate.total:
                out.print(f"{name:<11}{rate}")
    return score.exact.share or 0


def _report_checks(filing: "Filing", json: bool) -> float:
    """Returns the share that passed, of the checks that have a verdict."""
    from finrag.filings.tables.audit import check_statements

    checks = list(check_statements(filing.sections))
    if not checks:
        raise InputError(f"{filing.name} has no financial statements to check; score its tables with --truth.")
    counts = Counter(check.outcome.value for _, check in checks)
    for page_index, check in checks:
        if json:
            verdict = {"outcome": check.outcome.value, "row": check.row, "explanation": check.explanation}
            print_json({"page_index": page_index, "check": check.name} | verdict)
        elif check.outcome != "passed":
            print_line(f"{check.outcome}, page {page_index + 1}: {check.explanation}")
    say(f"{counts['passed']} checks passed, {counts['failed']} failed, {counts['unknown']} unknown.")
    return counts["passed"] / (counts["passed"] + counts["failed"])
