"""`finrag annotate`: judges the traces of a Phoenix project, and writes the verdicts onto their spans."""

import signal
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.fail_on import FailOn, FailOnGate
from finrag.cli.output import say
from finrag.cli.times import duration, moment
from finrag.errors import FinragError, InputError

if TYPE_CHECKING:
    from finrag.monitor import Job, Outcome, Summary
    from finrag.monitor.outcomes import Observer

app = typer.Typer()

Sample = Annotated[float, typer.Option(min=0, max=1, help="The share of traces to judge; the same ones each run.")]
Settle = Annotated[str, typer.Option(help="How long to wait for the rest of an unfinished trace.")]
Watch = Annotated[bool, typer.Option("--watch", help="Keep running, and judge traces as they come.")]
Every = Annotated[str, typer.Option(help="How often --watch looks.")]
Metrics = Annotated[str | None, typer.Option(metavar="[HOST:]PORT", help="With --watch, serve Prometheus metrics.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Judge every trace, and write nothing.")]
Again = Annotated[bool, typer.Option("--again", help="Forget the checkpoint, and look at every trace again.")]
File = Annotated[Path | None, typer.Option(help="Judge exported spans (JSON or CSV), without Phoenix.")]
Evidence = Annotated[Path | None, typer.Option(help="Write each answer and its passages here, for `finrag check`.")]
Configs = Annotated[bool, typer.Option("--add-configs", help="Let people review answers in Phoenix's form.")]
_OVERWRITES = "--evidence would overwrite the spans of --file. Name another file."


@app.command()
def annotate(
    project: options.Project = None,
    since: options.Since = None,
    sample: Sample = 1.0,
    settle: Settle = "10m",
    watch: Watch = False,
    every: Every = "5s",
    metrics: Metrics = None,
    dry_run: DryRun = False,
    again: Again = False,
    file: File = None,
    evidence: Evidence = None,
    add_configs: Configs = False,
    judge: options.Judge = None,
    privacy: options.Privacy = None,
    ray: options.Ray = None,
    fail_on: FailOn = None,
    json: options.Json = False,
) -> None:
    """Judge the traces of any OpenInference app in Phoenix, and write the verdicts onto their spans."""
    from finrag.cli.annotate_display import Display
    from finrag.monitor import Job, Panel, Scope, Summary
    from finrag.monitor.offline import evidence_writer, file_outcomes
    from finrag.settings import load_settings
    from finrag.tracing.phoenix import configs

    gate, pause = FailOnGate.parse(fail_on), duration(every, "--every").total_seconds()
    scope = Scope(moment(since, "--since"), sample, duration(settle, "--settle"))
    settings = load_settings(project=project, judge=judge, privacy=privacy, ray=ray)
    _refuse(
        (metrics and not watch, "--metrics needs --watch."),
        (watch and (file or evidence), "--watch goes with neither --file nor --evidence."),
        (file and evidence and file.exists() and evidence.exists() and file.samefile(evidence), _OVERWRITES),
        (add_configs and (file or dry_run), "--add-configs writes to Phoenix, which --file and --dry-run do not."),
        (evidence and settings.privacy, "--evidence quotes questions and passages; it needs --no-privacy."),
    )
    panel, display = Panel.of(settings), Display(json=json, privacy=settings.privacy, endless=watch)
    with ExitStack() as stack:
        observers = [display.show, *([stack.enter_context(evidence_writer(evidence))] if evidence else [])]

        def observe(outcome: "Outcome") -> None:
            for observer in observers:
                observer(outcome)

        if file:
            summary = standing = Summary.of(file_outcomes(settings, file, scope, panel), observe)
            display.sum_up(summary)
        else:
            job = stack.enter_context(Job(settings, scope, panel=panel, dry_run=dry_run, again=again or bool(evidence)))
            display.link = job.phoenix.span_url
            if add_configs:
                say(f"The project has configs for {', '.join(configs.add_configs(job.phoenix.project))}.")
            summary = _watch(job, pause, observe, metrics) if watch else job.run(observe)
            display.sum_up(summary)
            if not dry_run:
                display.point_to(job.phoenix.project_url(), summary)
            standing = job.standing() if gate.limits else summary
    if summary.statuses["errors"]:
        raise typer.Exit(FinragError.exit_code)
    gate.counts.update(standing.labels)
    gate.enforce(standing.statuses.total(), _unjudged(standing))


def _unjudged(standing: "Summary") -> str:
    meanings = {
        "skipped": "were skipped, as they hold no answer or are outside the sample",
        "pending": "wait for more spans; --settle 0 judges them as they stand",
        "not_evaluable": "show no answer or no passages",
    }
    found = standing.as_json()
    return " ".join(f"{found[s]:,} of {found['traces']:,} traces {why}." for s, why in meanings.items() if found[s])


def _refuse(*conflicts: tuple[object, str]) -> None:
    for found, message in conflicts:
        if found:
            raise InputError(message)


def _watch(job: "Job", pause: float, observe: "Observer", address: str | None) -> "Summary":
    """Watch until Ctrl-C or SIGTERM."""
    from finrag.monitor import watching

    metrics = watching.Metrics(job.phoenix.project.name)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), metrics.served(address) if address else nullcontext() as url:
        say(f"Watching {job.phoenix.project_url()}" + (f", with metrics at {url}" if url else ""))
        watching.watch(job, pause, observe, metrics)
    return job.summary()
