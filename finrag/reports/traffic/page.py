"""From a Phoenix project to its page."""

import logging
import shlex
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

from finrag.errors import InputError
from finrag.files.bundled import bundled
from finrag.files.text import new_folder, read_text
from finrag.reports.pages import write_page
from finrag.reports.traffic.evidence_writer import PAGE, EvidenceWriter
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
        evidence = EvidenceWriter(draft, settings)
        survey = _report(settings, draft / PAGE, since, until, worst, evidence)
        evidence.finish(survey, since, until)
    return survey


def _report(
    settings: Settings,
    path: Path,
    since: datetime | None,
    until: datetime | None,
    worst: int,
    evidence: EvidenceWriter | None = None,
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
        write_survey(survey, phoenix, path, bool(since or until), spans_url(survey, phoenix, since, until))
    return survey


def spans_url(survey: Survey, phoenix: Phoenix, since: datetime | None = None, until: datetime | None = None) -> str:
    """An open end of the period is closed just beyond the answers. Without answers there is no link."""
    if not survey.period:
        return ""
    first, last = survey.period
    return phoenix.spans_url(since or first - _SLACK, until or last + _SLACK)


def write_survey(survey: Survey, phoenix: Phoenix, path: Path, narrowed: bool = False, spans: str = "") -> None:
    """Phoenix is asked nothing here. `spans` is the address of the period's spans, if it is known."""
    script = read_text(bundled("dashboards") / "templates" / "traffic" / "narrow.js")
    write_page(
        path,
        "traffic/page.html",
        survey=survey,
        project=phoenix.project.name,
        spans_url=lambda condition="parent_id is None": (
            f"{spans}&{urlencode({'spanFilterCondition': condition})}" if spans else phoenix.project_url()
        ),
        span_url=phoenix.span_url,
        filters=span_filters(),
        annotate=annotate_command(phoenix.project.name, survey.private),
        narrowed=narrowed,
        written=datetime.now(UTC),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def annotate_command(project: str, private: bool) -> str:
    return shlex.join(["finrag", "annotate", "--project", project, *["--privacy"] * private])
