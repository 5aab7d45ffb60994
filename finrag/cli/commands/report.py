"""`finrag report`: one HTML page about the annotated traces of a Phoenix project."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, warn
from finrag.cli.times import moment

if TYPE_CHECKING:
    from finrag.reports.traffic import Survey

app = typer.Typer()

DEFAULT_PAGE = Path("finrag-report.html")

Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE.html", help="Where to write the page.", show_default=str(DEFAULT_PAGE)),
]
EvidenceFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write the page and all that it rests on into a new folder.")
]
Until = Annotated[str | None, typer.Option(help="Only traces before an age or a date.", show_default=False)]
Worst = Annotated[int, typer.Option(min=1, max=500, help="How many answers to show at a time.")]


@app.command()
def report(
    project: options.Project = None,
    path: Out = None,
    since: options.Since = None,
    until: Until = None,
    worst: Worst = 12,
    privacy: Annotated[bool | None, typer.Option(help="Keep questions, passages and quoted text off the page.")] = None,
    json: options.Json = False,
    evidence: EvidenceFolder = None,
) -> None:
    """Write one self-contained HTML page about a project: rates, causes and the answers, riskiest first."""
    from finrag.files.text import replacing
    from finrag.reports.traffic.evidence_writer import PAGE
    from finrag.reports.traffic.page import annotate_command, write_evidence, write_report
    from finrag.settings import load_settings

    period = moment(since, "--since"), moment(until, "--until")
    settings = load_settings(project=project, privacy=privacy)
    path, evidence = (given and given.expanduser() for given in (path, evidence))
    if evidence:
        survey = write_evidence(settings, evidence, *period, worst=worst)
        if path:
            with replacing(path) as draft:
                shutil.copyfile(evidence / PAGE, draft)
    else:
        survey = write_report(settings, path or DEFAULT_PAGE, *period, worst=worst)
    path = path or (evidence / PAGE if evidence else DEFAULT_PAGE)
    if not survey.total.answers:
        cure = "Widen --since or --until." if since or until else "Send it traces, or name another with --project."
        warn(f"Found no answers in project {settings.project!r}. {cure}")
    elif waiting := survey.total.outcomes["not_annotated"]:
        command = annotate_command(settings.project, settings.privacy)
        warn(f"Answers not annotated: {waiting:,} of {survey.total.answers:,}. Run `{command}`, then report again.")
    if json:
        print_json({"file": str(path), **survey.as_json(), **({"evidence": str(evidence)} if evidence else {})})
    else:
        print_line(f"{_headline(survey)}Wrote {path.absolute()}")
        if evidence:
            print_line(f"The evidence is in {evidence.absolute()}")


def _headline(survey: "Survey") -> str:
    rate = survey.total.hallucinated
    return f"Hallucinated: {rate.hits:,} of {rate.total:,} checked answers.\n" if rate.total else ""
