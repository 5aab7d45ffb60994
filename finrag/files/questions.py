"""Files of questions to ask, one a row."""

from dataclasses import dataclass
from pathlib import Path

from finrag.files.answers import answer_id
from finrag.files.records import read_records


@dataclass(frozen=True, slots=True)
class Question:
    id: str | int | float
    text: str
    kind: str | None = None


def read_questions(path: Path) -> list[Question]:
    """All of the rows, so that a faulty one is found before any is asked."""
    records = read_records(path, ("id", "question", "kind"))
    return [Question(answer_id(row), row.text("question"), row.text("kind", "").lower() or None) for row in records]
