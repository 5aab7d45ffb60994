"""Files of answers to check: one question, its answer and the passages behind it, a row."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from finrag.errors import InputError
from finrag.files.records import Record, read_records, warn_of_typos
from finrag_evals import Episode, Gold, to_passages
from finrag_evals.correctness.spreadsheets import as_typed
from finrag_evals.episode import Citation, Turn
from finrag_evals.spans import turns_in
from finrag_evals.spans.messages import read_messages
from finrag_evals.tally import Decision

OTHER_NAMES = {
    "question": ("query", "input", "user_input"),
    "answer": ("response", "actual_output", "output"),
    "contexts": ("retrieved_contexts", "retrieval_context", "context"),
    "expected": ("expected_answer", "expected_output", "ground_truth", "reference", "ground_truths"),
}
"""What Ragas, DeepEval and Phoenix call these fields."""
ANSWER_FIELDS = ("id", "history", *OTHER_NAMES, *(name for names in OTHER_NAMES.values() for name in names))
_FIELDS_READ = (*ANSWER_FIELDS, "citations", "refused", "unreadable", "trace", "review")
_DECISIONS: dict[str, Decision] = {"correct": "correct", "incorrect": "incorrect"}

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class AnswerRow:
    """`decision` is what a person said of the answer, in the field `review`."""

    record: Record
    name: str | int | float
    episode: Episode
    decision: Decision | None


def read_answers(file: Path, on_error: Callable[[InputError], None]) -> Iterator[AnswerRow]:
    """Yield the rows that can be read, and warn of fields that are ignored by mistake. An empty file is refused."""
    unreadable: list[InputError] = []
    records = read_records(file, ANSWER_FIELDS, unreadable.append)
    if not records and not unreadable:
        raise InputError(f"{file} holds no rows.")
    for error in unreadable:
        on_error(error)
    warn_of_typos(records, _FIELDS_READ, OTHER_NAMES)
    if odd := next((one for one in records if one.fields.get("review") and not _decision(one)), None):
        log.warning("%s", odd.error("ignored, since it is neither correct nor incorrect", "review"))
    for record in records:
        try:
            yield AnswerRow(record, answer_id(record), answer_episode(record), _decision(record))
        except InputError as error:
            on_error(error)


def _decision(record: Record) -> Decision | None:
    return _DECISIONS.get(str(record.fields.get("review")).strip().lower())


def answer_id(record: Record) -> str | int | float:
    """The row's own id or, without one, its line."""
    given = record.fields.get("id", record.line)
    return given if isinstance(given, int | float) else record.text("id")


def answer_episode(record: Record) -> Episode:
    """Read a row. `citations`, `refused`, `unreadable` and `trace` are used where they look as finrag exports them."""
    record = record.renamed(OTHER_NAMES)
    try:
        passages = to_passages(record.items("contexts"))
    except ValueError as error:
        raise record.error(str(error), "contexts") from error
    expected = expected_answer(record)
    refused, unreadable = record.fields.get("refused"), record.fields.get("unreadable")
    return replace(
        _trace(record),
        question=record.text("question", ""),
        answer=record.text("answer"),
        passages=passages,
        history=_history(record),
        citations=tuple(filter(None, map(to_citation, record.items("citations")))),
        gold=Gold(expected) if expected else None,
        refused=refused if isinstance(refused, bool) else None,
        unreadable=unreadable if isinstance(unreadable, str) else None,
    )


def expected_answer(record: Record) -> str:
    """Ragas's `ground_truths` is a list of statements, which together are the answer."""
    if "ground_truths" in record.fields and record.fields["expected"] is record.fields["ground_truths"]:
        return as_typed("\n".join(map(str, record.items("ground_truths"))).strip())
    return as_typed(record.text("expected", "").strip())


def _history(record: Record) -> tuple[Turn, ...]:
    listed = record.items("history")
    if not all(isinstance(turn, Mapping) and read_messages(turn) for turn in listed):
        raise record.error('each turn must be {"role": "user" or "assistant", "content": "..."}', "history")
    return turns_in(listed)


def _trace(record: Record) -> Episode:
    """The work behind an answer, as `finrag annotate --evidence` writes it. Other tools' `trace` fields are ignored."""
    trace = record.fields.get("trace")
    if not isinstance(trace, Mapping) or not {"hops", "span_id"} <= trace.keys():
        return Episode("", "")
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Episode).validate_python({**trace, "question": "", "answer": "", "gold": None})
    except ValidationError as error:
        first = error.errors()[0]
        raise record.error(first["msg"], ".".join(map(str, ("trace", *first["loc"])))) from error


def to_citation(value: object) -> Citation | None:
    if not isinstance(value, Mapping) or not isinstance(document := value.get("document"), str):
        return None
    page = str(value.get("page_index"))
    return Citation(document, int(page) if page.isdecimal() and len(page) < 9 else None)
