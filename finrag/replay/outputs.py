"""The files that a replay leaves: CSV, JUnit XML, Markdown and HTML."""

from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

from finrag.files.csv import write_csv
from finrag.files.text import write_text
from finrag.plurals import counted
from finrag.replay.cases import Scoring, transcript
from finrag.replay.fixes import ranked_fixes
from finrag.replay.gate import Gate
from finrag.replay.results import CaseResult
from finrag.replay.tool_calls import as_expected
from finrag.reports.junit import JUnitCase, Outcome, junit_xml
from finrag.reports.pages import percent, write_page
from finrag_evals.rates import Rate

_VERDICTS = {0: "The gate passed", 1: "The gate failed", 3: "The run broke"}
_MEASURES = {
    "retrieval_precision": "share of the retrieved passages that are relevant",
    "retrieval_recall": "share of the evidence that was retrieved",
    "hop_quality": "score of a hop, from 0 to 1",
    "figures": "share of an answer's figures that are sound",
}
_JUNIT_DETAILS = ("history", "question", "expected", "answer", "tools", "tool_calls", "trace_url", "origin")
_JUNIT_OUTCOMES: dict[str, Outcome] = {"passed": None, "failed": "skipped", "skipped": "skipped", "error": "error"}


def write_outputs(gate: Gate, name: str, folder: Path) -> list[Path]:
    """Each run adds a CSV file, and replaces the others. The Markdown report comes first."""
    context = _context(gate, name)
    pages = [folder / "report.md", folder / "report.html"]
    for page in pages:
        write_page(page, f"replay/{page.name}", **context)
    write_text(junit := folder / "junit.xml", junit_xml(name, gate.run.started, _junit_cases(gate)))
    stem = f"results-{gate.run.started:%Y%m%dT%H%M%SZ}"
    table = next(path for n in count() if not (path := folder / f"{stem}{f'-{n}' * bool(n)}.csv").exists())
    rows = [case_row(gate, result) for result in gate.run.shown]
    write_csv(table, list(rows[0]), rows)
    return [*pages, junit, table]


def case_row(gate: Gate, result: CaseResult) -> dict[str, Any]:
    """One case, as the CSV file and `--json` give it."""
    case, measures = result.case, result.measures
    row = {
        "id": case.id,
        "status": result.status,
        "change": gate.changes.get(case.id),
        "category": case.category,
        "document_type": case.document_type,
        "score": _rounded(result.score),
        "threshold": result.threshold,
        "stage": result.stage,
        "suspicion": result.suspicion and result.suspicion.kind,
        "reason": result.explanation,
        "question": case.question,
        "expected": case.expected if case.method is Scoring.CONTAINS else case.wanted,
        "answer": result.answer,
        "seconds": _rounded(result.seconds),
        "trace_id": result.trace_id,
        "trace_url": result.trace_url,
    }
    # These come last, so that the columns before them keep their places.
    repeats = {"attempts": result.attempts, "passes": result.passes, "flaky": result.flaky}
    last = {**agent_fields(result), "origin": result.origin, "tokens": result.tokens, **repeats}
    scores = {name: _rounded(measures.get(name)) for name in gate.run.measure_names if name not in row}
    return row | scores | {name: text for name, text in last.items() if name not in scores}


def agent_fields(result: CaseResult) -> dict[str, str | None]:
    """A case's earlier turns, the calls that it expects and those that were made, as text of one a line."""
    made = result.episode.tool_calls if result.episode else ()
    return {
        "history": transcript(result.case.history) or None,
        "tools": "\n".join(map(str, result.case.tools)) or None,
        "tool_calls": "\n".join(str(as_expected(call)) for call in made) or None,
    }


def verdict(gate: Gate) -> str:
    untested = gate.exit_code == 3 and not gate.run.broken
    return "Every case was skipped, so nothing was tested" if untested else _VERDICTS[gate.exit_code]


def labelled(rate: Rate) -> str:
    """Such as "80% (8 of 10 cases; 95% interval 49% to 94.3%)"."""
    interval = " to ".join(map(percent, rate.interval))
    counts = f"{rate.hits} of {counted(rate.total, 'case')}"
    return f"{percent(rate.share)} ({counts}; 95% interval {interval})" if rate.total else "no cases"


def rate_tables(gate: Gate) -> dict[str, dict[str, Rate]]:
    return {
        "Category": gate.run.rates_by(lambda case: case.category),
        "Document type": gate.run.rates_by(lambda case: case.document_type),
    }


def skip_reasons(gate: Gate) -> Counter[str]:
    return Counter(result.reason for result in gate.run.results if result.status == "skipped")


def _context(gate: Gate, name: str) -> dict[str, Any]:
    shown = gate.run.shown
    return {
        "name": name,
        "gate": gate,
        "run": gate.run,
        "verdict": verdict(gate),
        "labelled": labelled,
        "meanings": _MEASURES,
        "rates": rate_tables(gate),
        "fixes": ranked_fixes(gate),
        "suspected": [result for result in shown if result.suspicion],
        "errors": [result for result in shown if result.status == "error"],
        "skips": skip_reasons(gate),
        "agent_fields": agent_fields,
    }


def _junit_cases(gate: Gate) -> list[JUnitCase]:
    """The file agrees with the exit code: a failure that the baseline accepts is a skip, as pytest's xfail is."""
    blocking = {result.case.id for result in gate.blocking}
    cases = []
    for result in gate.run.shown:
        row = case_row(gate, result) | {"expected": result.case.wanted}
        details = "\n".join(f"{key}: {row[key]}" for key in _JUNIT_DETAILS if row[key])
        flaky = f"flaky, passed {result.passes} of {result.attempts}" if result.flaky else None
        message = ": ".join(filter(None, (row["change"], flaky, result.stage, row["reason"])))
        outcome: Outcome = "failure" if result.case.id in blocking else _JUNIT_OUTCOMES[result.status]
        cases.append(JUnitCase(result.case.id, result.case.category, result.seconds, outcome, message, details))
    problems = gate.run.problems or ([verdict(gate)] if gate.exit_code == 3 and not gate.run.broken else [])
    return [*cases, *(JUnitCase("run", "replay", 0, "error", problem) for problem in problems)]


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 4)
