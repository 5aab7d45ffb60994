"""`finrag bench converters`."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line

app = typer.Typer()

Paths = Annotated[
    list[Path],
    typer.Argument(help="Inline-XBRL filings, PDFs of the same names, or folders of them.", show_default=False),
]
Converters = Annotated[
    list[str] | None,
    typer.Option("--converter", help="Run only this one, such as pypdf. Repeatable.", show_default=False),
]
Cache = Annotated[Path | None, typer.Option(help="A folder that keeps the converters' texts.", show_default=False)]


@app.command()
def converters(paths: Paths, names: Converters = None, cache: Cache = None, json: options.Json = False) -> None:
    """Measure how many tagged cells are read rightly from the text of pypdf, pdfplumber, markitdown and pandas."""
    from finrag.benchmarks.converters.cell_outcomes import CellOutcome
    from finrag.benchmarks.converters.converter_scores import CONVERTERS, score_converters
    from finrag.ingest.source_files import find_files

    totals: dict[str, Counter[CellOutcome]] = defaultdict(Counter)
    for score in score_converters(find_files(paths), names or CONVERTERS, cache):
        totals[score.converter] += score.outcomes
        _report(score.document, score.converter, {str(kind): score.outcomes[kind] for kind in CellOutcome}, json)
    for converter, outcomes in totals.items():
        _report(None, converter, {str(kind): outcomes[kind] for kind in CellOutcome}, json)


def _report(document: str | None, converter: str, counts: Mapping[str, int], json: bool) -> None:
    cells = sum(counts.values())
    if json:
        print_json({"document": document, "converter": converter, "cells": cells, **counts})
    else:
        shares = ", ".join(f"{kind.replace('_', ' ')} {count / cells:.3f}" for kind, count in counts.items())
        print_line(f"{document or 'All'}, {converter}: {cells:,} cells; {shares}")
