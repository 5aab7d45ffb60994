"""`finrag probe`: how many planted faults the checkers catch in the user's own answers."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from finrag.cli import options
from finrag.cli.output import out, print_json, print_line, say, warn
from finrag.cli.times import moment
from finrag.errors import FinragError, InputError
from finrag.plurals import counted

if TYPE_CHECKING:
    from finrag.training.probing import Answer, Probe
    from finrag_evals.rates import Rate

app = typer.Typer()

MISSES_SHOWN = 5
_WORDS_AROUND = 60


@app.command()
def probe(
    file: Annotated[Path | None, typer.Argument(help="Rows as for `finrag check`. Without it, the project.")] = None,
    project: options.Project = None,
    since: options.Since = None,
    limit: Annotated[int, typer.Option(min=1, help="The most verified answers to use, drawn at random.")] = 200,
    seed: Annotated[int, typer.Option(help="The same seed draws the same answers, and plants the same faults.")] = 0,
    risk_threshold: options.RiskThreshold = None,
    privacy: options.Privacy = None,
    json: options.Json = False,
) -> None:
    """Plant faults in your own verified answers, and count how many are caught. Nothing is written anywhere."""
    from finrag.settings import load_settings
    from finrag.tracing.phoenix import Phoenix
    from finrag.training import probing

    if file and (project or since):
        raise InputError("Give a file, or --project and --since, but not both.")
    settings = load_settings(project=project, risk_threshold=risk_threshold, privacy=privacy)
    if file:
        found = probing.probe(_file_answers(file, seed), limit, seed, settings.risk_threshold)
    else:
        start = moment(since, "--since")
        with Phoenix.open(settings) as phoenix:
            found = probing.probe(probing.project_answers(phoenix, start, seed), limit, seed, settings.risk_threshold)
    labels = ", ".join(f"{count:,} {label}" for label, count in found.labels.most_common())
    say(f"Read {counted(found.labels.total(), 'answer')}" + (f": {labels}." if labels else "."))
    if json:
        for trial in found.trials:
            text = {} if settings.privacy else {"answer": trial.planted.answer}
            print_json({"id": trial.name, "kind": trial.planted.kind, "label": trial.label, **text})
    elif found.trials:
        _show(found, quoting=not settings.privacy)
    print_json(_as_json(found.caught()) | {"by_kind": {kind: _as_json(rate) for kind, rate in found.by_kind.items()}})
    if not found.trials:
        raise FinragError("No fault could be planted. That takes a verified answer, with its passages.")


def _file_answers(file: Path, seed: int) -> list["Answer"]:
    from finrag.files.answers import read_answers

    rows = read_answers(file, lambda error: warn(str(error)))
    answers = [(str(row.name), row.episode) for row in rows if row.decision != "incorrect"]
    return random.Random(seed).sample(answers, len(answers))


def _as_json(rate: "Rate") -> dict[str, Any]:
    interval = [round(end, 4) for end in rate.interval]
    return {"planted": rate.total, "caught": rate.hits, "share": rate.share, "interval": interval}


def _show(found: "Probe", *, quoting: bool) -> None:
    from finrag.reports.pages import percent

    table = Table("Kind of fault", "Planted", "Caught", "Share", "95% interval", box=None, pad_edge=False)
    for kind, rate in {**found.by_kind, "all": found.caught()}.items():
        table.add_row(
            kind, str(rate.total), str(rate.hits), percent(rate.share), " to ".join(map(percent, rate.interval))
        )
    out.print(table)
    for trial in [trial for trial in found.trials if not trial.caught][:MISSES_SHOWN]:
        answer, (start, end) = trial.planted.answer, trial.planted.spans[0]
        words = f": {answer[:start][-_WORDS_AROUND:]}»{answer[start:end]}«{answer[end:][:_WORDS_AROUND]}"
        line = f"Missed {trial.planted.kind} in {trial.name} ({trial.label}){words if quoting else ''}"
        print_line(" ".join(line.split()))
    print_line("These shares are an upper bound: the checker was fitted on faults that were planted in the same way.")
