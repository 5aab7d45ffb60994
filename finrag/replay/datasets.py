"""Files of golden cases."""

import json
import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from finrag.errors import InputError
from finrag.files import answers
from finrag.files.bundled import bundled
from finrag.files.csv import field_name
from finrag.files.records import Record, read_records, warn_of_typos
from finrag.files.text import read_text, write_text
from finrag.replay.cases import Case

VERSION = 2
_BUDGETS = ("budget_seconds", "budget_tokens")
_ADDED_IN_2 = ("history", "tools", *_BUDGETS)
"""A finrag that reads only version 1 would ignore these, and pass a case without testing them."""
BUNDLED_NAME = "golden"
_IN_A_FOLDER = "cases.jsonl"
_LISTS = ("evidence", "hops", "tags", "must_cite", "history", "tools")
OTHER_NAMES = {
    "question": answers.OTHER_NAMES["question"],
    "expected": (*answers.OTHER_NAMES["expected"], "answer"),
    "expect_refusal": ("expected_refusal", "should_refuse"),
    "document_type": ("doc_type",),
}
_FIELDS = (*Case.model_fields, "version", *(name for names in OTHER_NAMES.values() for name in names))

log = logging.getLogger(__name__)


def find_dataset(name: str | Path) -> Path:
    """A file, a folder that holds `cases.jsonl`, or `golden` for the bundled set."""
    path = Path(name)
    if str(name) == BUNDLED_NAME and not path.exists():
        path = bundled("datasets") / BUNDLED_NAME
    return path / _IN_A_FOLDER if path.is_dir() else path


def dataset_name(dataset: str | Path) -> str:
    """What reports and Phoenix call a set: its file's name or, for a `cases.jsonl`, its folder's."""
    path = find_dataset(dataset).absolute()
    return path.parent.name if path.name == _IN_A_FOLDER and path.parent.name else path.stem


def load_cases(dataset: str | Path) -> list[Case]:
    """Read a file of cases. Any fault raises InputError, since a dropped case would flatter the run."""
    path = find_dataset(dataset)
    records = read_records(path, _FIELDS)
    warn_of_typos(records, _FIELDS, OTHER_NAMES)
    cases: dict[str, tuple[int, Case]] = {}
    for record in _without_old_notes(records):
        if record.fields.keys() == {"version"}:
            continue
        case = _case(record)
        if case.id in cases:
            field, cure = ("id", "") if "id" in record.fields else ("question", "; remove one, or give each an id")
            raise record.error(f"line {cases[case.id][0]} has the same {field}{cure}", field)
        cases[case.id] = record.line, case
    if not cases:
        raise InputError(f"{path} holds no cases.")
    return [case for _, case in cases.values()]


def append_cases(path: Path, cases: Iterable[Case]) -> None:
    """Add cases to a JSON Lines file, which is made if need be. The lines that it has stay as they are.

    Each line states the lowest version that holds its case, so an earlier finrag reads all that it can.
    """
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise InputError(f"Cases can only be added to a .jsonl file, not to {path}.")
    text = read_text(path).rstrip() if path.exists() else ""
    taken = {case.id for case in load_cases(path)} if text else set()
    lines = [text] if text else []
    for case in cases:
        if case.id in taken:
            raise InputError(f"{path} already has a case with the id {case.id!r}.")
        taken.add(case.id)
        fields = case.to_json()
        version = VERSION if fields.keys() & _ADDED_IN_2 else 1
        lines.append(json.dumps({"version": version, **fields}, ensure_ascii=False))
    write_text(path, "".join(f"{line}\n" for line in lines))


def select_cases(cases: Sequence[Case], wanted: Collection[str]) -> list[Case]:
    """The cases with any of these ids, tags, categories or document types; all of them, if none is named."""

    def matches(case: Case, name: str) -> bool:
        return name == case.id or field_name(name) in (case.category, case.document_type, *case.tags)

    for name in wanted:
        if not any(matches(case, name) for case in cases):
            raise InputError(f"No case has the id, tag, category or document type {name!r}.")
    return [case for case in cases if not wanted or any(matches(case, name) for name in wanted)]


def _case(record: Record) -> Case:
    record = record.renamed(OTHER_NAMES)
    fields = dict(record.fields)
    if isinstance(fields.get("expected"), str) or "ground_truths" in fields:
        fields["expected"] = answers.expected_answer(record)
    for name in _LISTS:
        if isinstance(value := fields.get(name), str) and value.lstrip().startswith(("[", "{")):
            if (items := record.items(name)) == [value]:
                raise record.error("starts like a list or an object, but is not valid JSON", name)
            fields[name] = items
    return replace(record, fields=fields).parse(Case)


def _version(record: Record) -> int | None:
    stated = record.text("version", "").removesuffix(".0")
    if stated not in ("", "1", str(VERSION)):
        raise record.error(f"this finrag reads versions 1 and {VERSION} of the format only", "version")
    return int(stated) if stated else None


def _without_old_notes(records: Sequence[Record]) -> list[Record]:
    """Version 1 left `history` and `tools` free for people's notes, so plain text in them is still ignored there.

    A list is read in any version, since to ignore it would weaken the case. Each kind of warning is given once.
    """
    kept = []
    warnings: dict[tuple[str, str], InputError] = {}
    for record in records:
        version, fields = _version(record), dict(record.fields)
        for name in (name for name in _ADDED_IN_2 if fields.get(name) and version != VERSION):
            is_text = not isinstance(fields[name], list | dict) and not str(fields[name]).lstrip().startswith(
                ("[", "{")
            )
            if is_text and name not in _BUDGETS and (version == 1 or name == "history"):
                del fields[name]
                problem = "ignored, since it is not a list"
            elif version == 1:
                problem = f"set version to {VERSION}, so that an earlier finrag does not pass the case without it"
            else:
                continue
            warnings.setdefault((name, problem), record.error(problem, name))
        kept.append(replace(record, fields=fields))
    for warning in warnings.values():
        log.warning("%s", warning)
    return kept
