"""`finrag ablate`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import complain, out, print_json, print_line, say
from finrag.errors import FinragError

if TYPE_CHECKING:
    from finrag.ablation import Recommendation, Study, Trial, Verification

app = typer.Typer()

_STYLES = {"confirmed": "green", "rejected": "red"}


@app.command()
def ablate(
    dataset: Annotated[str, typer.Argument(help="A file of golden cases, or `golden` for the bundled set.")],
    axes: Annotated[
        list[str] | None,
        typer.Option("--grid", metavar="NAME=A,B", help="Compare these values of a setting. Repeat for a grid."),
    ] = None,
    verifying: Annotated[bool, typer.Option("--verify", help="Try each recommendation.")] = False,
    filings: options.Filings = None,
    only: options.Only = None,
    jobs: options.Jobs = 1,
    llm: options.Llm = None,
    judge: options.Judge = None,
    trace: Annotated[bool, typer.Option(help="Record each variant as a Phoenix experiment.")] = False,
    collection: options.Collection = None,
    project: options.Project = None,
    embed: options.Embed = None,
    as_json: options.Json = False,
) -> None:
    """Compare raw, deduplicated and routed retrieval, or any grid of settings, and recommend changes."""
    from finrag.ablation import RETRIEVAL_LADDER, Study, grid
    from finrag.replay.datasets import dataset_name, load_cases, select_cases
    from finrag.settings import load_settings

    cases = select_cases(load_cases(dataset), only or ())
    settings = load_settings(llm=llm, judge=judge, trace=trace, collection=collection, project=project, embed=embed)
    study = Study(cases, settings, filings or (), experiment=dataset_name(dataset), jobs=jobs)
    trials = study.compare(grid(axes) if axes else RETRIEVAL_LADDER)
    current = study.trial()
    if all(trial.settings != current.settings for trial in trials):
        trials.append(current)
    _show_trials(trials, current, as_json)
    verified = _show_advice(study, verifying, as_json)
    broken = [trial for trial in trials if trial.run.broken]
    for trial in broken:
        errors = (f"Case {result.case.id}: {result.reason}" for result in trial.run.shown if result.status == "error")
        complain(f"{trial.variant.name}: {next(iter((*trial.run.problems, *errors)))}")
    raise typer.Exit(FinragError.exit_code if broken or not verified else 0)


def _show_trials(trials: Sequence["Trial"], current: "Trial", as_json: bool) -> None:
    from finrag.cli.ablation_table import ablation_table

    if as_json:
        for trial in trials:
            print_json({**trial.to_json(current), "current": trial.settings == current.settings})
    else:
        out.print(ablation_table(trials, current))
    for trial in trials:
        if trial.run.experiment_url:
            say(f"{trial.variant.name}: {trial.run.experiment_url}")


def _show_advice(study: "Study", verifying: bool, as_json: bool) -> bool:
    """Returns False if a recommendation could not be tried for an error."""
    from finrag.ablation import advise, verify

    sound, recommendations = True, advise(study.trial())
    for recommendation in recommendations:
        verification = verify(study, recommendation) if verifying else None
        sound = sound and not (verification and verification.outcome == "error")
        (_print_json if as_json else _print_text)(recommendation, verification)
    if not recommendations:
        say("No recommendation: no setting is known to mend what is weak, if anything is.")
    else:
        say("No setting was changed." + " Add --verify to try each recommendation." * (not verifying))
    return sound


def _print_json(recommendation: "Recommendation", verification: "Verification | None") -> None:
    fields = asdict(recommendation)
    tried = asdict(verification) if verification else {"outcome": None, "reason": None}
    print_json({"recommendation": fields.pop("variant")["changes"], **fields, **tried})


def _print_text(recommendation: "Recommendation", verification: "Verification | None") -> None:
    out.print(f"Try {recommendation.variant.name}", style="bold")
    print_line(f"  {recommendation.symptom} {recommendation.rationale}")
    if verification:
        style = _STYLES.get(verification.outcome, "yellow")
        print_line(f"  {verification.outcome}: {verification.reason}", style=style)
