"""`finrag bench checker`."""

from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line

app = typer.Typer()

Files = Annotated[
    list[Path],
    typer.Argument(
        help="Answers as for `finrag check`, each with a `truth` and, optionally, a `kind`.", show_default=False
    ),
]


@app.command()
def checker(files: Files, json: options.Json = False) -> None:
    """Measure the figure checker and the grader on labelled answers, with 95% Wilson intervals."""
    from finrag.benchmarks.checker import groups, judge_file, rates

    for path in files:
        for name, outcomes in groups(judge_file(path)):
            if not (measured := rates(outcomes)):
                continue
            if json:
                counts = {
                    measure: {"share": rate.share, "hits": rate.hits, "total": rate.total, "interval": rate.interval}
                    for measure, rate in measured.items()
                }
                print_json({"file": path.name, "rows": name, "n": len(outcomes), **counts})
            else:
                shares = "; ".join(f"{measure.replace('_', ' ')} {rate}" for measure, rate in measured.items())
                print_line(f"{path.name}, {name}: {shares}")
