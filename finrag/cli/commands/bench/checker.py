"""`finrag bench checker`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, warn
from finrag.errors import InputError
from finrag.plurals import counted

if TYPE_CHECKING:
    from finrag.benchmarks.checker import LabelledOutcome
    from finrag.benchmarks.moves import LabelChange
    from finrag.files.records import Record
    from finrag_evals.rates import Rate

app = typer.Typer()

Groups = Iterable[tuple[str, Sequence["LabelledOutcome"]]]

Files = Annotated[
    list[Path],
    typer.Argument(
        help="Answers as for `finrag check`, each with a `truth` and, optionally, a `kind` and a `pair`; "
        "or folders of labelled pairs.",
        show_default=False,
    ),
]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Save each row's verdicts, without its text.")]
Against = Annotated[Path | None, typer.Option(metavar="FILE", help="List the verdicts that differ from those saved.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The real filings that the folders' pairs point into.")]
Thresholds = Annotated[
    str | None, typer.Option(metavar="LIST", help="Also measure at these risk thresholds, as in 0.5,0.7,0.9.")
]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the folders' pairs as rows for `finrag check`.")]
Peer = Annotated[bool, typer.Option("--groundlens", help="Also measure groundlens on the same answers.")]

PAIRS = "pairs"
"""The name under which the pairs of all folders are reported together."""


@app.command()
def checker(
    files: Files,
    data: Data = None,
    thresholds: Thresholds = None,
    rows: Rows = None,
    save: Save = None,
    against: Against = None,
    json: options.Json = False,
    groundlens: Peer = False,
) -> None:
    """Measure the checkers and the grader on labelled answers, with 95% Wilson intervals."""
    from finrag.benchmarks import moves
    from finrag.benchmarks.checker import as_groundlens_judges, batch_groups, groups, judge, read_labelled
    from finrag_evals import EVALUATORS

    folders, files = [path for path in files if path.is_dir()], [path for path in files if not path.is_dir()]
    names = [path.name for path in files] + [PAIRS] * bool(folders)
    if save and len(set(names)) < len(names):
        raise InputError("--save keeps rows by their file's name, so no two files may have the same name.")
    if rows and not folders:
        raise InputError("--rows writes out the pairs of folders. Name one, such as datasets/pairs/01.")
    limits, also = _thresholds(thresholds), EVALUATORS if save else ()
    saved = moves.load(against) if against else None
    judged = {}

    def report(
        name: str, records: Sequence["Record"], grouped: Callable[[Sequence["LabelledOutcome"]], Groups]
    ) -> None:
        judged[name] = outcomes = judge(records, also, limits)
        found = list(grouped(outcomes))
        if groundlens:
            found.append(("groundlens", as_groundlens_judges(records, outcomes)))
        (_print_json if json else _print_text)(name, outcomes, found, limits)
        if saved is not None:
            compared = sum((name, outcome.id) in saved for outcome in outcomes)
            _print_moves(name, list(moves.moves(saved, name, outcomes)), compared, json)
            if compared < len(outcomes):
                warn(f"{against} lacks {len(outcomes) - compared} of the rows of {name}.")

    for path in files:
        report(path.name, read_labelled(path), groups)
    if folders:
        report(PAIRS, _read_pairs(folders, data, rows), batch_groups)
    if save:
        moves.save(save, judged)


def _thresholds(listed: str | None) -> list[float]:
    if listed is None:
        return []
    with suppress(ValueError):
        thresholds = sorted({float(part) for part in listed.split(",")})
        if all(0 < threshold <= 1 for threshold in thresholds):
            return thresholds
    raise InputError(f"--thresholds {listed}: give numbers above 0 and at most 1, as in 0.5,0.7,0.9.")


def _read_pairs(folders: Sequence[Path], data: Path | None, rows: Path | None) -> list["Record"]:
    from finrag.benchmarks.pairs import read_pairs

    pairs = read_pairs(folders, data)
    if pairs.left_out:
        warn(f"Left out {counted(pairs.left_out, 'pair')} on real filings. Name the filings' folder with --data.")
    if rows:
        pairs.write(rows)
    return pairs.records


def _print_text(file: str, outcomes: Sequence["LabelledOutcome"], groups: Groups, thresholds: Sequence[float]) -> None:
    from finrag.benchmarks.checker import calibration, rates, rates_at

    by_group = [(name, rates(group)) for name, group in groups]
    by_threshold = [(f"at threshold {threshold:g}", rates_at(outcomes, threshold)) for threshold in thresholds]
    for name, measured in (*by_group, *by_threshold):
        if measured:
            shares = "; ".join(f"{measure.replace('_', ' ')} {rate}" for measure, rate in measured.items())
            print_line(f"{file}, {name}: {shares}")
    if bands := calibration(outcomes):
        print_line(f"{file}, calibration:\n  risk     answers  mean risk  share faulty")
    for band in bands:
        means = f"{band.mean_risk:11.2f}{band.share_faulty:14.2f}" if band.count else ""
        print_line(f"  {band.low:.1f}-{band.high:.1f}{band.count:9,}{means}")


def _print_json(file: str, outcomes: Sequence["LabelledOutcome"], groups: Groups, thresholds: Sequence[float]) -> None:
    """A line for each group. That of all rows also holds the calibration and the other thresholds."""
    from finrag.benchmarks.checker import calibration, rates, rates_at

    overall = {
        "calibration": list(map(asdict, calibration(outcomes))),
        "thresholds": [{"threshold": one, **_counts(rates_at(outcomes, one))} for one in thresholds],
    }
    for name, group in groups:
        if measured := rates(group):
            row = {"file": file, "rows": name, "n": len(group), **_counts(measured)}
            print_json(row | overall if name == "all" else row)


def _counts(measured: Mapping[str, "Rate"]) -> dict[str, Any]:
    return {
        measure: {"share": rate.share, "hits": rate.hits, "total": rate.total, "interval": rate.interval}
        for measure, rate in measured.items()
    }


def _print_moves(file: str, moves: Sequence["LabelChange"], compared: int, json: bool) -> None:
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
