"""`finrag bench checker`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, warn
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.benchmarks.checker import Outcome
    from finrag.benchmarks.moves import Move

app = typer.Typer()

Files = Annotated[
    list[Path],
    typer.Argument(
        help="Answers as for `finrag check`, each with a `truth` and, optionally, a `kind`.", show_default=False
    ),
]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Save each row's verdicts, without its text.")]
Against = Annotated[Path | None, typer.Option(metavar="FILE", help="List the verdicts that differ from those saved.")]


@app.command()
def checker(files: Files, save: Save = None, against: Against = None, json: options.Json = False) -> None:
    """Measure the figure checker and the grader on labelled answers, with 95% Wilson intervals."""
    from finrag.benchmarks import moves
    from finrag.benchmarks.checker import judge_file
    from finrag_evals import EVALUATORS

    if save and len({path.name for path in files}) < len(files):
        raise InputError("--save keeps rows by their file's name, so no two files may have the same name.")
    saved = moves.load(against) if against else None
    judged = {}
    for path in files:
        outcomes = judged[path.name] = judge_file(path, EVALUATORS if save else ())
        _print_rates(path.name, outcomes, json)
        if saved is not None:
            compared = sum((path.name, outcome.id) in saved for outcome in outcomes)
            _print_moves(path.name, list(moves.moves(saved, path.name, outcomes)), compared, json)
            if compared < len(outcomes):
                warn(f"{against} lacks {len(outcomes) - compared} of the rows of {path.name}.")
    if save:
        moves.save(save, judged)


def _print_rates(file: str, outcomes: Sequence["Outcome"], json: bool) -> None:
    from finrag.benchmarks.checker import groups, rates

    for name, group in groups(outcomes):
        if not (measured := rates(group)):
            continue
        if json:
            counts = {
                measure: {"share": rate.share, "hits": rate.hits, "total": rate.total, "interval": rate.interval}
                for measure, rate in measured.items()
            }
            print_json({"file": file, "rows": name, "n": len(group), **counts})
        else:
            shares = "; ".join(f"{measure.replace('_', ' ')} {rate}" for measure, rate in measured.items())
            print_line(f"{file}, {name}: {shares}")


def _print_moves(file: str, moves: Sequence["Move"], compared: int, json: bool) -> None:
    for move in moves:
        if json:
            print_json({"file": file, **asdict(move)})
        else:
            aside = ", set aside" * move.set_aside
            print_line(f"{move.direction:8}{move.id} ({move.truth}{aside}): {move.old} -> {move.new}")
    counts = {way: sum(move.direction == way for move in moves) for way in ("better", "worse", "neither")}
    if json:
        print_json({"file": file, "compared": compared, **counts})
    else:
        print_line(f"{file}, moved of {compared:,}: {', '.join(f'{count} {way}' for way, count in counts.items())}")
