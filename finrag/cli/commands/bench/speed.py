"""`finrag bench speed`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from finrag.benchmarks.speed.comparison import Comparison
from finrag.benchmarks.speed.run_parts import Skipped, part_names, run_parts
from finrag.cli import options
from finrag.cli.output import print_json, print_line
from finrag.errors import InputError

app = typer.Typer()

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Files or folders to measure on. Without any, the bundled samples.", show_default=False),
]
Parts = Annotated[
    list[str] | None,
    typer.Option("--part", help=f"Run only this part: {', '.join(part_names())}. Repeatable.", show_default=False),
]
Sample = Annotated[int, typer.Option(min=1, help="How many of the files a slow part takes, evenly spread.")]


@app.command()
def speed(paths: Paths = None, parts: Parts = None, sample: Sample = 3, json: options.Json = False) -> None:
    """Measure speed and memory, each beside a baseline from the same run."""
    from finrag.settings import load_settings

    measured = False
    for part, result in run_parts(parts or part_names(), paths or [], load_settings(), sample):
        measured |= isinstance(result, Comparison)
        if json:
            print_json({"part": part, **_as_json(result)})
        else:
            print_line(f"{part}: {_as_text(result)}")
    if not measured:
        raise InputError("Nothing was measured: every part lacks its input.")


def _as_json(result: Comparison | Skipped) -> dict[str, object]:
    if isinstance(result, Skipped):
        return {"skipped": result.reason}
    return asdict(result) | {"ratio": result.ratio}


def _as_text(result: Comparison | Skipped) -> str:
    if isinstance(result, Skipped):
        return f"skipped. {result.reason}"
    both = f"{result.ours:,.2f} {result.unit}; {result.baseline_name}: {result.baseline:,.2f} {result.unit}"
    if 0 < result.ratio < 1:
        return f"{result.name}: {both}, which is {1 / result.ratio:.1f} times as much."
    return f"{result.name}: {both}. The ratio is {result.ratio:.2f}."
