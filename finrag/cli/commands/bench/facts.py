"""`finrag bench facts`."""

from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line

app = typer.Typer()

Files = Annotated[list[Path], typer.Argument(help="Passages with labelled figures.", show_default=False)]


@app.command()
def facts(files: Files, json: options.Json = False) -> None:
    """Measure how often a passage's figures are read with the right value, period, basis and item."""
    from finrag.benchmarks.fact_reading import read_labelled, score
    from finrag_evals.rates import Rate

    for file in files:
        rates = {measure: Rate.of(outcomes) for measure, outcomes in score(list(read_labelled(file))).items()}
        if json:
            print_json({"file": file.name, **{measure: rate.share for measure, rate in rates.items()}})
            continue
        print_line(file.name)
        for measure, rate in rates.items():
            print_line(f"  {measure.replace('_', ' '):13} {rate}")
