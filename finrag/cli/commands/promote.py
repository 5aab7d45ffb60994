"""`finrag promote`."""

from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, say

app = typer.Typer()


@app.command()
def promote(
    trace: Annotated[str, typer.Argument(metavar="TRACE_ID", help="A trace's id or link.")],
    to: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to add the case to.")] = Path(
        "cases.jsonl"
    ),
    expected: Annotated[str | None, typer.Option(help="The right answer, if not the review's.")] = None,
    refuse: options.Refuse = False,
    case_id: Annotated[str | None, typer.Option("--id", help="The case's id.")] = None,
    category: Annotated[str | None, typer.Option(help="By default, production.")] = None,
    document_type: Annotated[str | None, typer.Option(help="By default, that of the evidence.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="A further tag. Repeatable.")] = None,
    span: options.Span = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the case, and write nothing.")] = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Turn a trace into a golden case, and print it."""
    from finrag.cli.reviewing import given_review, show_fields
    from finrag.curation import promotion
    from finrag.curation.traced_answers import find_answer
    from finrag.replay.cases import transcript
    from finrag.settings import load_settings
    from finrag.tracing.phoenix import Phoenix

    given, settings = given_review(None, expected, refuse), load_settings(project=project)
    with Phoenix.open(settings) as phoenix:
        answer = find_answer(phoenix, trace, span, settings.risk_threshold)
        link = phoenix.span_url(answer.episode.span_id)
    case = promotion.promote(answer, given, tags or (), id=case_id, category=category, document_type=document_type)
    if not dry_run:
        promotion.add_case(to, case)
    if as_json:
        print_json(case.to_json())
    else:
        evidence = "\n".join(quote.text or "" for quote in case.evidence)
        show_fields({"history": transcript(case.history), "question": case.question, "expected": case.wanted})
        show_fields({"tools": "\n".join(map(str, case.tools)), "evidence": evidence, "notes": case.notes, "span": link})
    say("Nothing was written." if dry_run else f"Added case {case.id} to {to}.")
