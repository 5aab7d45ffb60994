"""`finrag check`: verdicts on a file of answers, with no service and no model."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from finrag.cli import options
from finrag.cli.fail_on import FailOn, Gate
from finrag.cli.output import complain, out, print_json, say
from finrag.cli.verdicts import verdict_lines
from finrag.errors import FinragError, InputError
from finrag.files.answers import ANSWER_FIELDS, answer_episode, answer_id
from finrag.files.records import Record, read_records
from finrag.settings import load_settings
from finrag_evals import Annotation, evaluate

app = typer.Typer()

ERRORS_SHOWN = 20


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(
            help="Rows of id, question, answer, contexts and expected: JSON Lines, JSON, YAML or CSV; - for stdin."
        ),
    ],
    fail_on: FailOn = None,
    json: options.Json = False,
) -> None:
    """Check each figure in a file of answers against its passages, and each answer against the expected one."""
    gate = Gate.parse(fail_on)
    load_settings()
    errors: list[FinragError] = []
    records = read_records(file, ANSWER_FIELDS, errors.append)
    if not records and not errors:
        raise InputError(f"{file} holds no rows.")
    checked = 0
    for record in records:
        try:
            gate.count(_check_row(record, json, errors).values())
            checked += 1
        except InputError as error:
            errors.append(error)
    say(_summary(checked, gate.counts))
    for failure in errors[:ERRORS_SHOWN]:
        complain(str(failure))
    if len(errors) > ERRORS_SHOWN:
        complain(f"{len(errors) - ERRORS_SHOWN} more errors are not shown.")
    if errors:
        raise typer.Exit(max(failure.exit_code for failure in errors))
    gate.enforce()


def _check_row(record: Record, json: bool, errors: list[FinragError]) -> Mapping[str, Annotation]:
    name, episode = answer_id(record), answer_episode(record)
    evaluation = evaluate(episode)
    errors.extend(FinragError(f"{record.source}, line {record.line}: {error}") for error in evaluation.errors)
    annotations = evaluation.by_name
    if json:
        print_json({"id": name, "annotations": {key: _as_json(found) for key, found in annotations.items()}})
    else:
        for line in verdict_lines(str(name), episode, annotations):
            out.print(line, soft_wrap=True)
    return annotations


def _as_json(annotation: Annotation) -> dict[str, Any]:
    fields = {name: getattr(annotation, name) for name in ("label", "score", "explanation")}
    return fields | {"metadata": dict(annotation.metadata)}


def _summary(checked: int, counts: Counter[tuple[str, str]]) -> str:
    parts = [f"Checked {checked} answer{'s' * (checked != 1)}."]
    for name in ("figures", "correctness"):
        labels = [f"{count} {label}" for (of, label), count in counts.most_common() if of == name]
        if labels:
            parts.append(f"{name.capitalize()}: {', '.join(labels)}.")
    return " ".join(parts)
