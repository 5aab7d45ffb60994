"""`finrag report`: one HTML page about the annotated traces of a Phoenix project."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, warn
from finrag.cli.times import moment

if TYPE_CHECKING:
    from finrag.reports.traffic import Survey

app = typer.Typer()

Out = Annotated[Path, typer.Option("--out", metavar="FILE.html", help="Where to write the page.")]
Until = Annotated[str | None, typer.Option(help="Only traces before an age or a date.", show_default=False)]
Worst = Annotated[int, typer.Option(min=1, max=500, help="How many failed answers to show.")]


@app.command()
def report(
    project: options.Project = None,
    path: Out = Path("finrag-report.html"),
    since: options.Since = None,
    until: Until = None,
    worst: Worst = 12,
    privacy: Annotated[bool | None, typer.Option(help="Keep questions, passages and quoted text off the page.")] = None,
    json: options.Json = False,
) -> None:
    """Write one self-contained HTML page about a project: rates, causes and the worst answers."""
    from finrag.reports.traffic.page import annotate_command, write_report
    from finrag.settings import load_settings

    period = moment(since, "--since"), moment(until, "--until")
    settings, path = load_settings(project=project, privacy=privacy), path.expanduser()
    survey = write_report(settings, path, *period, worst=worst)
    if not survey.total.answers:
        cure = "Widen --since or --until." if since or until else "Send it traces, or name another with --project."
        warn(f"Found no answers in project {settings.project!r}. {cure}")
    elif waiting := survey.total.outcomes["not_annotated"]:
        command = annotate_command(settings.project, settings.privacy)
        warn(f"Answers not annotated: {waiting:,} of {survey.total.answers:,}. Run `{command}`, then report again.")
    if json:
        print_json({"file": str(path), **survey.as_json()})
    else:
        print_line(f"{_headline(survey)}Wrote {path.absolute()}")


def _headline(survey: "Survey") -> str:
    rate = survey.total.hallucinated
    return f"Hallucinated: {rate.hits:,} of {rate.total:,} checked answers.\n" if rate.total else ""
