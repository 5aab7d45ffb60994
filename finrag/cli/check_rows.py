"""Runs `finrag check`: a bad row is reported at the end, and stops no other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import typer

from finrag.cli.fail_on import FailOnGate
from finrag.cli.output import complain, print_json, print_line, say
from finrag.cli.verdict_display import explanation_lines, verdict_lines
from finrag.errors import FinragError
from finrag.files.answers import read_answers
from finrag.plurals import counted
from finrag_evals import Annotation, ClaimJudge, Episode, Evaluation, Evaluator, evaluate
from finrag_evals.conversation import full_question
from finrag_evals.figures.explanations import Explanation, explain_figures
from finrag_evals.listed_claims import CHECKS, claims_of, labels_of

ERRORS_SHOWN = 20


def check_file(
    file: Path,
    evaluators: Sequence[Evaluator],
    gate: FailOnGate,
    json: bool,
    risk_threshold: float | None = None,
    explain: bool = False,
    claim_judge: ClaimJudge | None = None,
) -> None:
    """Print each row's verdicts. Errors decide the exit code before the gate does, since they may hide faults."""
    errors: list[FinragError] = []
    labels: Counter[tuple[str, str]] = Counter()
    reasons: Counter[str] = Counter()
    checked = decided = 0
    for row in read_answers(file, errors.append):
        episode = replace(row.episode, risk_threshold=risk_threshold or row.episode.risk_threshold)
        evaluation = evaluate(episode, evaluators, claim_judge=claim_judge)
        _print_row(row.name, episode, evaluation, json, explain)
        errors += [FinragError(f"{row.record.source}, line {row.record.line}: {error}") for error in evaluation.errors]
        annotations = evaluation.by_name
        labels.update(labels_of(annotations))
        reasons.update(one.explanation for one in annotations.values() if one.label == "not_evaluable")
        gate.count(annotations.values(), row.decision)
        checked, decided = checked + 1, decided + bool(row.decision)
    overridden = f" The gate follows a person's review of {counted(decided, 'answer')}."
    say(_summary(checked, labels) + (overridden if decided and gate.limits else ""))
    _exit_on(errors)
    gate.enforce(checked, max(reasons, key=reasons.__getitem__, default=""))


def _print_row(name: str | float, episode: Episode, evaluation: Evaluation, json: bool, explain: bool) -> None:
    explanations = _explanations(episode, evaluation) if explain else []
    if json:
        row = {"id": name, "annotations": {key: _as_json(found) for key, found in evaluation.by_name.items()}}
        print_json(row | {"explain": list(map(asdict, explanations))} if explain else row)
        return
    for line in verdict_lines(str(name), episode, evaluation.by_name):
        print_line(line)
    for line in explanation_lines(episode.answer, explanations) if explanations else ():
        print_line(line)


def _explanations(episode: Episode, evaluation: Evaluation) -> list[Explanation]:
    """An answer whose figures could not be judged has none."""
    if not claims_of(evaluation.by_name.get("figures")):
        return []
    return explain_figures(episode.answer, episode.passages, full_question(episode), episode.risk_threshold)


def _exit_on(errors: Sequence[FinragError]) -> None:
    for failure in errors[:ERRORS_SHOWN]:
        complain(str(failure))
    if len(errors) > ERRORS_SHOWN:
        complain(f"{len(errors) - ERRORS_SHOWN} more errors are not shown.")
    if errors:
        raise typer.Exit(max(failure.exit_code for failure in errors))


def _as_json(annotation: Annotation) -> dict[str, Any]:
    fields = {name: getattr(annotation, name) for name in ("label", "score", "explanation")}
    return fields | {"metadata": dict(annotation.metadata)}


def _summary(checked: int, counts: Counter[tuple[str, str]]) -> str:
    parts = [f"Checked {counted(checked, 'answer')}."]
    for name in (*CHECKS, "correctness"):
        labels = [f"{count} {label}" for (of, label), count in counts.most_common() if of == name]
        if labels:
            parts.append(f"{name.capitalize()}: {', '.join(labels)}.")
    return " ".join(parts)
