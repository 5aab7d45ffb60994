"""The challenge's files. Round 1 has `question`, `schema` and `answer` where round 2 has `text`, `kind` and `value`."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from finrag.errors import InputError
from finrag.files.records import Record, read_records
from finrag.files.text import write_text

NOT_AVAILABLE = "N/A"
KINDS = ("number", "name", "names", "boolean")
_TEXT_FIELDS = ("question_text", "text", "question")
_FIELDS = (*_TEXT_FIELDS, "kind", "schema", "value", "answer", "references")

Round = Literal[1, 2]
Value = float | bool | str | list[str]


@dataclass(frozen=True, slots=True)
class ChallengeQuestion:
    text: str
    kind: str
    round: Round = 2


@dataclass(frozen=True, slots=True)
class ReportPage:
    """A page of a report, counted from 0."""

    sha1: str
    index: int


@dataclass(frozen=True, slots=True)
class SubmittedAnswer:
    """A submission's answer to one question. A submitted file may hold null for the value, and for the question."""

    value: Value | None
    pages: tuple[ReportPage, ...] = ()
    question: str | None = None


@dataclass(frozen=True, slots=True)
class ChallengeTruth:
    """Any of the `accepted` answers is right. One page of each pool should be cited.

    `position` is the question's place in the key, from 0 and with withdrawn questions counted.
    """

    question: ChallengeQuestion
    accepted: tuple[str, ...]
    pools: tuple[frozenset[ReportPage], ...] = ()
    position: int = 0


def read_questions(path: Path) -> list[ChallengeQuestion]:
    questions = [_question(record) for record in read_records(path, _FIELDS)]
    if not questions:
        raise InputError(f"{path} holds no question.")
    return questions


def read_key(path: Path) -> list[ChallengeTruth]:
    """The questions that count: one for which the key accepts no answer was withdrawn."""
    listed = (_truth(record, position) for position, record in enumerate(_key_records(path)))
    truths = [truth for truth in listed if truth.accepted]
    if not truths:
        raise InputError(f"{path} accepts no answer to any question; give the challenge's answers.json.")
    return truths


def read_submission(path: Path) -> list[SubmittedAnswer]:
    records = read_records(path, _FIELDS)
    if not any(record.fields.keys() & {"value", "answer"} for record in records):
        raise InputError(f"{path} holds no answer; give a submission.")
    return [_entry(record) for record in records]


def write_submission(
    path: Path, answered: Sequence[tuple[ChallengeQuestion, SubmittedAnswer]], name: str, email: str
) -> None:
    """In the format of the round that the questions came from. Round 2's scorer requires a signature and a time."""
    content: object
    if all(question.round == 1 for question, _ in answered):
        content = [{"question": asked.text, "schema": asked.kind, "answer": entry.value} for asked, entry in answered]
    else:
        answers = [answer_row(*pair) for pair in answered]
        content = {
            "submission_name": name,
            "team_email": email,
            "signature": hashlib.sha256(json.dumps(answers).encode()).hexdigest(),
            "time": f"{datetime.now(UTC):%Y-%m-%d, %H:%M:%S}",
            "answers": answers,
        }
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def answer_row(question: ChallengeQuestion, entry: SubmittedAnswer) -> dict[str, Any]:
    """One answer as round 2 writes it."""
    references = [{"pdf_sha1": page.sha1, "page_index": page.index} for page in entry.pages]
    return {"question_text": question.text, "kind": question.kind, "value": entry.value, "references": references}


def _text(record: Record) -> str:
    return record.text(next((name for name in _TEXT_FIELDS if name in record.fields), "question"))


def _question(record: Record) -> ChallengeQuestion:
    field = "schema" if "schema" in record.fields else "kind"
    kind = record.text(field).strip().lower()
    if kind not in KINDS:
        raise record.error(f"must be one of {', '.join(KINDS)}", field)
    return ChallengeQuestion(_text(record), kind, 1 if field == "schema" else 2)


def _key_records(path: Path) -> Iterator[Record]:
    """Round 2's key is one object, with the questions as its names."""
    for record in read_records(path, _FIELDS):
        if record.written and all(isinstance(truth, dict) for truth in record.written.values()):
            for text, truth in record.written.items():
                yield Record(f"{record.source}, at {text[:60]!r}", record.line, {**truth, "question": text})
        else:
            yield record


def _truth(record: Record, position: int) -> ChallengeTruth:
    question = _question(record)
    if "value" in record.fields:
        raise record.error("this is a submission; give the key first, then the submissions")
    answers = record.items("answer" if question.round == 1 else "answers")
    accepted = tuple(str(answer) for answer in answers if answer is not None)
    pools = tuple(_pool(record, pool) for pool in record.items("reference_pools") if pool)
    return ChallengeTruth(question, accepted, pools, position)


def _pool(record: Record, pages: object) -> frozenset[ReportPage]:
    if not isinstance(pages, list):
        raise record.error('each pool must be a list of "SHA1:PAGE"', "reference_pools")
    return frozenset(_page(record, "reference_pools", *str(page).partition(":")[::2]) for page in pages)


def _entry(record: Record) -> SubmittedAnswer:
    value = record.fields.get("value", record.fields.get("answer"))
    references = [cited for cited in record.items("references") if cited is not None]
    if not all(isinstance(cited, Mapping) for cited in references):
        raise record.error('each must be {"pdf_sha1", "page_index"}', "references")
    pages = (_page(record, "references", cited.get("pdf_sha1"), cited.get("page_index")) for cited in references)
    question = _text(record) if record.fields.keys() & _TEXT_FIELDS else None
    return SubmittedAnswer(
        [str(name) for name in value] if isinstance(value, list | dict) else value, tuple(pages), question
    )


def _page(record: Record, field: str, sha1: Any, index: Any) -> ReportPage:
    try:
        return ReportPage(sha1.strip().lower(), int(index))
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise record.error("a page needs its report's SHA-1 and a whole number", field) from None
