"""The summary annotation of each session."""

from collections.abc import Mapping
from typing import Any

from finrag.batches import batches
from finrag.tracing.phoenix.annotations import IDENTIFIER, stored_annotation
from finrag.tracing.phoenix.project import Project
from finrag_evals.sessions import NAME, session_summary

SESSIONS_PER_REQUEST = 50


def update_summaries(project: Project, labels: Mapping[str, Mapping[str, str]]) -> None:
    """Add the labels of some answers, by session and span, to what each session's summary holds already.

    A summary that a person has edited is theirs. The client cannot read the annotations of sessions.
    """
    for batch in batches(labels, SESSIONS_PER_REQUEST):
        pages = project.pages("session_annotations", None, limit=1000, session_ids=batch)
        rows = (row for page in pages for row in page if (row["name"], row.get("identifier")) == (NAME, IDENTIFIER))
        stored = {row["session_id"]: stored_annotation(row, "") for row in rows}
        changed = []
        for session_id in batch:
            old = stored.get(session_id)
            known = dict(old.metadata.get("answers") or {}) if old else {}
            if (old is None or old.ours) and (merged := known | dict(labels[session_id])) != known:
                changed.append(_row(session_id, merged))
        if changed:
            with project.connection.client() as client:
                client.sessions.log_session_annotations(session_annotations=changed, sync=True)


def _row(session_id: str, labels: Mapping[str, str]) -> Any:
    summary = session_summary(session_id, labels)
    return {
        "session_id": session_id,
        "name": summary.name,
        "annotator_kind": summary.annotator,
        "identifier": IDENTIFIER,
        "result": {"label": summary.label, "score": summary.score, "explanation": summary.explanation},
        "metadata": summary.metadata,
    }
