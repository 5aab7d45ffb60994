"""`finrag replay`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import complain, print_json, say, warn
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.replay import Gate

app = typer.Typer()


@app.command()
def replay(
    dataset: Annotated[
        str, typer.Argument(help="JSON Lines, JSON, YAML, CSV or a workbook; `golden` for the bundled set.")
    ],
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Fail only on what passed in this.")] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Accept this run as the baseline.")
    ] = False,
    target: Annotated[str | None, typer.Option(help="Test module:function or a URL instead of finrag.")] = None,
    filings: options.Filings = None,
    only: options.Only = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the reports go.")] = None,
    jobs: options.Jobs = 1,
    repeat: Annotated[int, typer.Option(min=1, max=100, help="Ask each case this often, to find flaky ones.")] = 1,
    llm: options.Llm = None,
    judge: options.Judge = None,
    recording: Annotated[Path | None, typer.Option(metavar="FILE", help="Replay the model replies in this.")] = None,
    record: Annotated[bool | None, typer.Option("--record", help="Add the replies that the recording lacks.")] = None,
    routing: options.Routing = None,
    top_k: options.TopK = None,
    trace: options.Trace = None,
    privacy: options.Privacy = None,
    collection: options.Collection = None,
    project: options.Project = None,
    embed: options.Embed = None,
    as_json: options.Json = False,
) -> None:
    """Replay golden cases. Exit 1 on a regression or, with no baseline, on any failure; 3 if the run broke."""
    from finrag.files.text import make_folder
    from finrag.replay import Baseline, Gate, load_cases, prepare_collection, run_cases
    from finrag.replay.datasets import dataset_name, select_cases
    from finrag.replay.gate import baseline_for
    from finrag.settings import load_settings

    if update_baseline and not baseline:
        raise InputError("--update-baseline needs --baseline FILE.")
    if filings and (target or collection):
        raise InputError("--filings makes a collection for finrag's own engine; leave out --target and --collection.")
    settings = load_settings(
        llm=llm, judge=judge, recording=recording, record=record or None, routing=routing, top_k=top_k, trace=trace,
        privacy=privacy, collection=collection, project=project, embed=embed,
    )  # fmt: skip
    every_case, name = load_cases(dataset), dataset_name(dataset)
    cases = select_cases(every_case, only or ())
    accepted = baseline_for(every_case, baseline, updating=update_baseline) if baseline else None
    folder = out or settings.home / "replays" / name
    make_folder(folder)
    if not (target or collection):
        settings = prepare_collection(settings, every_case, filings or ())
    with _progress() as progress:
        run = run_cases(cases, settings, target, experiment=name, jobs=jobs, progress=progress, repeat=repeat)
    gate = Gate(run, accepted, partial=bool(only))
    _report(gate, name, folder, as_json=as_json)
    if baseline and update_baseline:
        Baseline.of(run, accepted if only else None).write(baseline)
        say(f"Accepted this run as the baseline {baseline}.")
    else:
        raise typer.Exit(gate.exit_code)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], object]]:
    """Whatever a target prints goes to standard error, so that `--json` stays JSON."""
    from finrag.cli.progress import progress_bar

    with progress_bar() as bar, redirect_stdout(sys.stderr):
        task = bar.add_task("Replaying", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _report(gate: "Gate", name: str, folder: Path, *, as_json: bool) -> None:
    from finrag.cli.replay_view import show_replay
    from finrag.replay.outputs import case_row, write_outputs

    files = write_outputs(gate, name, folder)
    if as_json:
        for result in gate.run.shown:
            print_json(case_row(gate, result))
        print_json(gate.summary())
        for reason, count in Counter(one.reason for one in gate.run.shown if one.status == "error").most_common(5):
            complain(f"{reason} (cases: {count})")
    else:
        show_replay(gate)
    for problem in gate.run.problems:
        complain(problem)
    if not gate.run.rate.total:
        warn("Every case was skipped, so nothing was tested.")
    say(f"Reports in {folder}: {', '.join(file.name for file in files)}")
    if gate.run.experiment_url:
        say(f"Experiment: {gate.run.experiment_url}")
