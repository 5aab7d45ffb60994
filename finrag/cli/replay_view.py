"""A replay's result, on the terminal."""

from collections.abc import Sequence
from textwrap import shorten

from rich.table import Table
from rich.text import Text

from finrag.cli.output import out, print_line
from finrag.replay import CaseResult, Gate
from finrag.replay.fixes import ranked_fixes
from finrag.replay.outputs import agent_fields, labelled, rate_tables, skip_reasons, verdict

_CASES_SHOWN = 10
_LINES_SHOWN = 6
_LONGEST_LINE = 300


def show_replay(gate: Gate) -> None:
    """The verdict comes last, where a CI log ends."""
    shown = gate.run.shown
    _show_cases("Errors", [result for result in shown if result.status == "error"])
    _show_cases("Regressions" if gate.baseline else "Failed", [one for one in gate.blocking if not one.flaky])
    _show_cases("Flaky", gate.flaky)
    _show_rates(gate)
    if gate.changed_settings:
        _line("Settings since the baseline", "; ".join(gate.changed_settings.values()))
    for fix in ranked_fixes(gate):
        _line(f"{len(fix.results):>3} {fix.stage}", f"{fix.cause} {fix.advice}")
    if suspected := [result.case.id for result in shown if result.suspicion]:
        _line(f"{len(suspected):>3} suspected faults of the eval", ", ".join(suspected))
    for reason, count in skip_reasons(gate).items():
        _line(f"{count:>3} skipped", reason)
    changes = {change: [result.case.id for result in gate.having(change)] for change in ("fixed", "new")}
    for change, ids in {**changes, "removed": gate.removed}.items():
        if ids:
            _line(f"{len(ids):>3} {change} since the baseline", ", ".join(ids))
    print_line(f"\nPass rate {labelled(gate.run.rate)}")
    style = "bold red" if gate.exit_code else "bold green"
    print_line(f"{verdict(gate)}: {gate.headline}.", style=style)


def _show_cases(title: str, results: Sequence[CaseResult]) -> None:
    if results:
        out.print(title, style="bold underline")
    for result in results[:_CASES_SHOWN]:
        _line(result.case.id, result.case.question)
        if result.flaky:
            _line("  passed", f"{result.passes} of {result.attempts} attempts")
        agent = agent_fields(result)
        _lines("  after", agent["history"])
        if result.answer:
            _line("  expected", result.case.wanted)
            _line("  answer", result.answer)
        _lines("  expected call", agent["tools"])
        _lines("  call", agent["tool_calls"])
        _line(f"  {result.stage or result.status}", result.explanation)
        _lines("  promoted from", result.origin)
    if len(results) > _CASES_SHOWN:
        out.print(f"The report has {len(results) - _CASES_SHOWN} more.")


def _show_rates(gate: Gate) -> None:
    for title, groups in rate_tables(gate).items():
        table = Table(title, "Pass rate", box=None, pad_edge=False)
        for group, rate in groups.items():
            table.add_row(group, labelled(rate))
        out.print("", table)
    out.print()


def _lines(label: str, text: str | None) -> None:
    """The last few lines of a text, each under the label."""
    for line in (text or "").splitlines()[-_LINES_SHOWN:]:
        _line(label, line)


def _line(label: str, text: str) -> None:
    print_line(Text.assemble((f"{label}: ", "bold"), shorten(text, _LONGEST_LINE)))
