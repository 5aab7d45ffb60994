"""Files of questions to ask, one a row."""

from dataclasses import dataclass
from pathlib import Path

from finrag.errors import InputError
from finrag.files.answers import OTHER_NAMES, answer_id
from finrag.files.records import read_records


@dataclass(frozen=True, slots=True)
class QuestionRow:
    id: str | int | float
    text: str
    kind: str | None = None


def read_questions(path: Path) -> list[QuestionRow]:
    """All of the rows, so that a faulty one is found before any is asked."""
    other_names = {"question": (*OTHER_NAMES["question"], "questions")}
    fields = ("id", "kind", "question", *other_names["question"])
    records = [record.renamed(other_names) for record in read_records(path, fields, bare="question")]
    if not records:
        raise InputError(f"{path} holds no questions.")
    return [QuestionRow(answer_id(row), row.text("question"), row.text("kind", "").lower() or None) for row in records]
