"""From a Phoenix project to its page."""

import logging
import shlex
from datetime import UTC, datetime
from pathlib import Path

from finrag.errors import InputError
from finrag.reports.pages import write_page
from finrag.reports.traffic.survey import WORST_SHOWN, Survey
from finrag.settings import Settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import span_filters
from finrag.tracing.phoenix.draws import stored_draws

PROGRESS_EVERY = 1000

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
    if since and until and since >= until:
        raise InputError("The period is empty: --since must be earlier than --until.")
    survey = Survey(private=settings.privacy, worst=worst)
    with Phoenix.open(settings) as phoenix:
        survey.sample.draws = stored_draws(phoenix)
        for trace in phoenix.traces(since, until):
            survey.add(trace)
            if survey.traces % PROGRESS_EVERY == 0:
                log.info("%s traces so far.", f"{survey.traces:,}")
        write_survey(survey, phoenix, path, narrowed=bool(since or until))
    return survey


def write_survey(survey: Survey, phoenix: Phoenix, path: Path, *, narrowed: bool = False) -> None:
    """Phoenix is asked nothing here: it only gives the links."""
    write_page(
        path,
        "traffic/page.html",
        survey=survey,
        project=phoenix.project.name,
        project_url=phoenix.project_url(),
        span_url=phoenix.span_url,
        filters=span_filters(),
        annotate=annotate_command(phoenix.project.name, survey.private),
        narrowed=narrowed,
        written=datetime.now(UTC),
    )


def annotate_command(project: str, private: bool) -> str:
    return shlex.join(["finrag", "annotate", "--project", project, *["--privacy"] * private])
