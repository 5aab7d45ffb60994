"""Files of answers to check: one question, its answer and the passages behind it, a row."""

from collections.abc import Mapping
from dataclasses import replace

from finrag.files.records import Record
from finrag_evals import Episode, Gold, to_passages
from finrag_evals.correctness.spreadsheets import as_typed
from finrag_evals.episode import Citation, Turn
from finrag_evals.spans import turns_in
from finrag_evals.spans.messages import read_messages

OTHER_NAMES = {
    "question": ("query", "input", "user_input"),
    "answer": ("response", "actual_output", "output"),
    "contexts": ("retrieved_contexts", "retrieval_context", "context"),
    "expected": ("expected_answer", "expected_output", "ground_truth", "reference"),
}
"""What Ragas, DeepEval and Phoenix call these fields."""
ANSWER_FIELDS = ("id", "history", *OTHER_NAMES, *(name for names in OTHER_NAMES.values() for name in names))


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
    expected = as_typed(record.text("expected", "").strip())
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
