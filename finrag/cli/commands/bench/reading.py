"""`finrag bench reading`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import out, print_json, print_line
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.benchmarks.covers import CoverResult

app = typer.Typer()

Paths = Annotated[list[Path], typer.Argument(help="Filings, or folders of them.", show_default=False)]
Truths = Annotated[
    list[Path] | None,
    typer.Option("--truth", help="A manifest to score covers against. Repeatable.", show_default=False),
]


@app.command()
def reading(paths: Paths, truths: Truths = None, parser: options.Parser = None, json: options.Json = False) -> None:
    """Measure how often issuer, form, fiscal year and the three main statements are found from content alone."""
    from finrag.benchmarks.covers import read_all
    from finrag.filings import read_manifest
    from finrag.ingest.source_files import find_files
    from finrag.settings import load_settings

    manifests = [read_manifest(path) for path in truths or ()]
    readings = []
    for result in read_all(find_files(paths), manifests, load_settings(parser=parser)):
        readings.append(result)
        if json:
            print_json(_as_json(result))
        else:
            print_line(f"{result.document}: {result.error or _as_text(result)}")
    covers, with_truth = _tally(result.cover_agrees for result in readings)
    complete, reports = _tally(result.has_statements for result in readings)
    if json:
        print_json({"covers_agree": covers, "covers": with_truth, "reports_complete": complete, "reports": reports})
    else:
        out.print(f"Covers agree in {covers} of {with_truth}; all three statements in {complete} of {reports} reports.")
    if any(result.error for result in readings):
        raise typer.Exit(InputError.exit_code)


def _tally(verdicts: Iterable[bool | None]) -> tuple[int, int]:
    judged = [verdict for verdict in verdicts if verdict is not None]
    return sum(judged), len(judged)


def _as_json(result: "CoverResult") -> dict[str, object]:
    cover = {name: getattr(result.metadata, name) for name in ("issuer", "form", "document_type", "fiscal_year")}
    found = {name: getattr(result, name) for name in ("disagreements", "statements", "error")}
    return {"document": result.document, **cover, **found}


def _as_text(result: "CoverResult") -> str:
    own = result.metadata
    pages = ", ".join(f"{name.replace('_', ' ')} p. {index + 1}" for name, index in result.statements.items())
    cover = f"{own.issuer}, {own.form or own.document_type}, {own.fiscal_year}"
    return "; ".join((cover, pages or "no statements", *result.disagreements))
