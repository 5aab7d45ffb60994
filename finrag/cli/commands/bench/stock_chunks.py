"""`finrag bench stock-chunks`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line
from finrag.errors import InputError

app = typer.Typer()


@app.command()
def stock_chunks(file: Annotated[Path, typer.Argument(help="A filing, as PDF.")], json: options.Json = False) -> None:
    """Measure the share of table figures that can be bound on the chunks of a stock LlamaIndex app."""
    from finrag.benchmarks.stock_chunks import KINDS, trials
    from finrag.filings.reader import read_filing
    from finrag.settings import load_settings

    if file.suffix.lower() != ".pdf":
        raise InputError(f"{file} is not a PDF.")
    made = list(trials(file, read_filing(file, parser=load_settings().parser)))
    if not made:
        raise InputError(f"{file} has no table that sets years side by side.")
    if json:
        for trial in made:
            print_json(asdict(trial))
        return
    for tables, chosen in (("Main statements", [trial for trial in made if trial.in_statement]), ("All tables", made)):
        for kind in KINDS if chosen else ():
            verdicts = Counter(trial.verdict for trial in chosen if trial.kind == kind)
            shares = ", ".join(f"{count / verdicts.total():.1%} {name}" for name, count in verdicts.most_common())
            print_line(f"{tables}, {verdicts.total()} {kind} answers: {shares}.")
