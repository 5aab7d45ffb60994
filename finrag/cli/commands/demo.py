"""`finrag demo`."""

from typing import TYPE_CHECKING

import typer
from rich import box
from rich.table import Column, Table
from rich.text import Text

from finrag.cli import options
from finrag.cli.output import out, print_json, print_line
from finrag.errors import FinragError

if TYPE_CHECKING:
    from finrag.demo import Result

app = typer.Typer()

_WHAT_NEXT = """\
In a trace, click Annotations, then Table, for each verdict and its explanation.
`finrag report --project finrag-demo --out report.html` writes the dashboard.
The services stay up until `finrag down`."""


@app.command()
def demo(embed: options.Embed = None, as_json: options.Json = False) -> None:
    """Start everything, ask about the sample filings, plant some faults, and show the verdicts."""
    from finrag.demo import run_demo
    from finrag.settings import load_settings

    results, project_url = run_demo(load_settings(embed=embed))
    if as_json:
        for result in results:
            labels = {name: annotation.label for name, annotation in result.evaluation.by_name.items()}
            asked = {"question": result.question, "planted": result.planted}
            print_json({**asked, **result.answer.to_json(), "labels": labels, "url": result.url})
    else:
        _show(results, project_url)
    if errors := [error for result in results for error in result.evaluation.errors]:
        raise FinragError(f"The {errors[0]}.")


def _show(results: list["Result"], project_url: str) -> None:
    from finrag.cli.verdict_display import styled_label

    table = Table(
        "#", Column("Question and answer", overflow="fold"), "Figures", "Diagnosis", box=box.SIMPLE_HEAD, leading=1
    )
    for number, result in enumerate(results, 1):
        figures, diagnosis = (result.evaluation.by_name[name] for name in ("figures", "diagnosis"))
        text = Text.assemble(("PLANTED FAULT " * result.planted, "magenta"), (result.question, "bold"), "\n")
        text.append(result.answer.text)
        if figures.label == "hallucinated":
            text.append(f"\n{figures.explanation}", "red")
        table.add_row(str(number), text, styled_label(figures), styled_label(diagnosis))
    out.print(table)
    for number, result in enumerate(results, 1):
        print_line(f"{number:>3}  {result.url}")
    print_line(f"\nAll traces: {project_url}\n{_WHAT_NEXT}")
