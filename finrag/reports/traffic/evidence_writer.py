"""Writes the folder that a reviewer files, an answer at a time."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from finrag.files.evidence_folder import ANSWERS, RECORD, VERSION, VOCABULARY, evidence_row, write_manifest
from finrag.files.text import read_text
from finrag.plurals import counted
from finrag.reports.pages import write_page
from finrag.reports.traffic.judged_answers import JudgedAnswer
from finrag.reports.traffic.survey import Survey
from finrag.settings import Settings
from finrag.tracing.open_span import storable
from finrag.tracing.phoenix import StoredAnnotation
from finrag_evals import Annotation, Episode, versions, without_text
from finrag_evals.figures import DEFAULT_THRESHOLD
from finrag_evals.listed_claims import CHECKS
from finrag_evals.tally import decided

PAGE, VERDICTS, DECISIONS = "report.html", "verdicts.jsonl", "decisions.jsonl"
_SETTINGS = {"project", "privacy", "risk_threshold", "judge", "evaluators"}
"""Those that bear on a verdict. No address or key is among them."""
_WITHHELD = "This evidence was written in privacy mode, and holds no text to check."

log = logging.getLogger(__name__)


class EvidenceWriter:
    """Fills an empty folder."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self._settings = folder, settings
        self._versions: dict[str, set[str]] = defaultdict(set)
        self._caveats: Counter[str] = Counter()
        self._current = versions()
        for name in (ANSWERS, VERDICTS, DECISIONS):
            (folder / name).touch()

    def add(self, trace_id: str, answers: Sequence[JudgedAnswer]) -> None:
        for answer in answers:
            name = trace_id if len(answers) == 1 else f"{trace_id}/{answer.episode.span_id}"
            ours = [annotation for annotation in answer.annotations if annotation.ours]
            self._append(ANSWERS, evidence_row(name, _as_judged(answer)) | {"review": answer.decision})
            labels = {"label": answer.outcome, "counted_as": decided(answer.outcome, answer.decision)}
            annotations = [_verdict(annotation, answer.private) for annotation in ours]
            self._append(
                VERDICTS, {"id": name, "started": answer.started.isoformat(), **labels, "annotations": annotations}
            )
            for one in answer.decisions:
                said = {"decision": one.label, "who": one.who, "when": one.when.isoformat(), "note": one.note}
                self._append(DECISIONS, {"id": name, **said, "expected": one.expected})
            for annotation in ours:
                self._versions[annotation.name].add(str(annotation.metadata.get("version")))
            self._caveats.update(self._caveats_of(answer))

    def finish(self, survey: Survey, since: datetime | None, until: datetime | None) -> None:
        """Call it once the page is in the folder."""
        settings = self._settings
        if settings.vocabulary and not settings.privacy:
            (self.folder / VOCABULARY).write_text(read_text(settings.vocabulary), "utf-8")
        record = {
            "finrag_evidence": VERSION,
            "finrag": version("finrag"),
            "written": datetime.now(UTC).isoformat(timespec="seconds"),
            "period": {"since": since and since.isoformat(), "until": until and until.isoformat()},
            "settings": settings.model_dump(mode="json", include=_SETTINGS),
            "evaluators": {name: sorted(found) for name, found in sorted(self._versions.items())},
            "counts": survey.as_json(),
            "may_differ": self._caveats,
        }
        (self.folder / RECORD).write_text(json.dumps(record, indent=2) + "\n", "utf-8")
        write_page(self.folder / "README.txt", "traffic/evidence.txt", private=settings.privacy)
        write_manifest(self.folder)
        for caveat, count in self._caveats.items():
            log.warning("`finrag check` may give other verdicts for %s: %s.", counted(count, "answer"), caveat)

    def _caveats_of(self, answer: JudgedAnswer) -> Iterator[str]:
        """Why checking an answer again may not give its filed verdicts."""
        checks = [ours for name in CHECKS if (ours := answer.ours(name))]
        if answer.private or not checks:
            return
        if any(ours.metadata.get("version") != self._current[ours.name] for ours in checks):
            yield "another version of the evaluators judged them"
        if any(ours.annotator == "LLM" for ours in checks):
            yield "a judge model decided some claims"
        if answer.episode.unreadable and answer.outcome != "not_evaluable":
            yield "Phoenix does not hold their text"

    def _append(self, name: str, row: dict[str, Any]) -> None:
        with (self.folder / name).open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(storable(row)) + "\n")


def _as_judged(answer: JudgedAnswer) -> Episode:
    """The episode with the threshold that its verdict was given at, which may not be today's setting."""
    episode, figures = answer.episode, answer.ours("figures")
    if answer.private:
        return Episode("", "", span_id=episode.span_id, trace_id=episode.trace_id, unreadable=_WITHHELD)
    threshold = figures.metadata.get("risk_threshold", DEFAULT_THRESHOLD) if figures else None
    return replace(episode, risk_threshold=threshold)


def _verdict(stored: StoredAnnotation, private: bool) -> dict[str, Any]:
    said = Annotation(stored.span_id, stored.name, stored.label, stored.score, stored.explanation, stored.metadata)
    more = {"annotator": stored.annotator, "document_position": stored.document_position}
    return asdict(without_text(said) if private else said) | more
