"""`finrag ingest`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import complain, print_json, print_line, say, warn
from finrag.errors import InputError
from finrag.plurals import counted

if TYPE_CHECKING:
    from finrag.ingest import Outcome, Progress

app = typer.Typer()

_STAGES = {"files": "Reading files", "vectors": "Embedding chunks"}


def _override(help: str) -> object:
    return typer.Option(help=help, show_default=False, rich_help_panel="Overrides, for every file")


@app.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders: PDF, HTML, text, Markdown.", readable=False)],
    manifest: Annotated[
        Path | None, typer.Option(help="CSV, JSON or YAML that gives each file's issuer, form and year.")
    ] = None,
    issuer: Annotated[str | None, _override("Whose filing it is.")] = None,
    ticker: Annotated[str | None, _override("The issuer's ticker.")] = None,
    form: Annotated[str | None, _override("Such as 10-K or 10-Q/A.")] = None,
    document_type: Annotated[str | None, _override("Such as annual_report or earnings_call.")] = None,
    fiscal_year: Annotated[str | None, _override("Such as 2024.")] = None,
    fiscal_quarter: Annotated[str | None, _override("1 to 4.")] = None,
    period_end: Annotated[str | None, _override("Such as 2024-09-28.")] = None,
    currency: Annotated[str | None, _override("Such as USD.")] = None,
    collection: options.Collection = None,
    embed: options.Embed = None,
    parser: options.Parser = None,
    workers: Annotated[int | None, typer.Option(help="How many files to read at once. Default: all cores.")] = None,
    ray: options.Ray = None,
    json: options.Json = False,
) -> None:
    """Read filings into a collection. Files that are already there are passed over."""
    import finrag.ingest
    from finrag.settings import load_settings

    settings = load_settings(collection=collection, embed=embed, parser=parser, workers=workers, ray=ray)
    overrides = {
        "issuer": issuer, "ticker": ticker, "form": form, "document_type": document_type, "currency": currency,
        "fiscal_year": fiscal_year, "fiscal_quarter": fiscal_quarter, "period_end": period_end,
    }  # fmt: skip
    counts: Counter[str] = Counter()
    with _progress() as progress:
        for outcome in finrag.ingest.ingest(paths, settings, manifest=manifest, overrides=overrides, progress=progress):
            counts[outcome.status] += 1
            _print(outcome, json)
    say(f"Collection {settings.collection}: {', '.join(f'{count} {status}' for status, count in counts.items())}.")
    if counts[finrag.ingest.Status.FAILED]:
        raise typer.Exit(InputError.exit_code)


@contextmanager
def _progress() -> Iterator["Progress"]:
    """Where there is no terminal, one line announces the embedding, which may take minutes."""
    from finrag.cli.progress import progress_bar

    with progress_bar() as bar:
        task = bar.add_task(_STAGES["files"], total=None)

        def show(stage: str, done: int, total: int) -> None:
            if done:
                bar.update(task, completed=done)
                return
            bar.reset(task, total=total, description=_STAGES[stage])
            if stage == "vectors":
                say(f"The filings can be searched now. Embedding {total:,} chunks; if stopped, a rerun resumes.")

        yield show


def _print(outcome: "Outcome", json: bool) -> None:
    from finrag.cli.filing_rows import filing_row

    failed = outcome.status == "failed"
    if json:
        row = filing_row(outcome.document, outcome.status, outcome.metadata, outcome.pages)
        found = asdict(outcome.found) if outcome.found else {}
        print_json(row | found | {"message": outcome.message, "warnings": outcome.warnings})
    elif not failed:
        print_line(f"{outcome.status:10} {outcome.document}: {' '.join(_sentences(outcome))}")
    if failed:
        complain(outcome.message or outcome.document)
    for warning in outcome.warnings:
        warn(f"{outcome.document}: {warning}")


def _sentences(outcome: "Outcome") -> Iterator[str]:
    from finrag.cli.filing_rows import kind_of, period_of

    metadata = outcome.metadata
    parts = [metadata.issuer, kind_of(metadata), period_of(metadata), counted(outcome.pages or 0, "page")]
    if found := outcome.found:
        parts += [counted(found.sections, "section"), counted(found.tables, "table")]
    yield ", ".join(filter(None, parts)) + "."
    if found and found.statements:
        yield f"Statements: {', '.join(found.statements).replace('_', ' ')}."
    if outcome.message:
        yield outcome.message
