"""From a Phoenix project to its page."""

import logging
import shlex
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.files.text import new_folder, read_text
from finrag.reports.pages import write_page
from finrag.reports.traffic.evidence import PAGE, Evidence
from finrag.reports.traffic.links import Links
from finrag.reports.traffic.survey import WORST_SHOWN, Survey
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import span_filters
from finrag.tracing.phoenix.draws import stored_draws

PROGRESS_EVERY = 1000
_SLACK = timedelta(minutes=10)

log = logging.getLogger(__name__)


def write_report(
    settings: Settings,
    path: Path,
    since: datetime | None = None,
    until: datetime | None = None,
    worst: int = WORST_SHOWN,
) -> Survey:
    """Write the page about the project's traces that started in a period, and return what it says."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
    return _report(settings, path, since, until, worst)


def write_evidence(
    settings: Settings,
    folder: Path,
    since: datetime | None = None,
    until: datetime | None = None,
    worst: int = WORST_SHOWN,
) -> Survey:
    """Write the page and all that it rests on into a new or empty folder, which appears whole or not at all."""
    with new_folder(folder) as draft:
        evidence = Evidence(draft, settings)
        survey = _report(settings, draft / PAGE, since, until, worst, evidence)
        evidence.finish(survey, since, until)
    return survey


def _report(
    settings: Settings,
    path: Path,
    since: datetime | None,
    until: datetime | None,
    worst: int,
    evidence: Evidence | None = None,
) -> Survey:
    if since and until and since >= until:
        raise InputError("The period is empty: --since must be earlier than --until.")
    survey = Survey(private=settings.privacy, worst=worst)
    with Phoenix.open(settings) as phoenix:
        survey.sample.draws = stored_draws(phoenix)
        for trace in phoenix.traces(since, until):
            answers = survey.add(trace)
            if evidence:
                evidence.add(trace.trace_id, answers)
            if survey.traces % PROGRESS_EVERY == 0:
                log.info("%s traces so far.", f"{survey.traces:,}")
        write_survey(
            survey, phoenix, path, narrowed=bool(since or until), links=links_of(survey, phoenix, since, until)
        )
    return survey


def links_of(survey: Survey, phoenix: Phoenix, since: datetime | None = None, until: datetime | None = None) -> Links:
    """An open end of the period is closed just beyond the answers, or Phoenix would show the last 7 days."""
    if not survey.period:
        return Links(phoenix)
    first, last = survey.period
    blamed = {case.blamed for case in survey.listed.cases}
    return Links.looked_up(phoenix, since or first - _SLACK, until or last + _SLACK, blamed)


def write_survey(
    survey: Survey, phoenix: Phoenix, path: Path, *, narrowed: bool = False, links: Links | None = None
) -> None:
    """Phoenix is asked nothing here."""
    script = read_text(bundled("dashboards") / "templates" / "traffic" / "narrow.js")
    write_page(
        path,
        "traffic/page.html",
        survey=survey,
        project=phoenix.project.name,
        links=links or Links(phoenix),
        filters=span_filters(),
        annotate=annotate_command(phoenix.project.name, survey.private),
        narrowed=narrowed,
        written=datetime.now(UTC),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def annotate_command(project: str, private: bool) -> str:
    return shlex.join(["finrag", "annotate", "--project", project, *["--privacy"] * private])
