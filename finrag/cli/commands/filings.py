"""`finrag filings` and `finrag filings remove`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rapidfuzz import process
from rich.table import Table

from finrag.cli import options
from finrag.cli.output import out, print_json, print_line, say
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.index import IndexedFiling

app = typer.Typer(name="filings")


@app.callback(invoke_without_command=True)
def filings(context: typer.Context, collection: options.Collection = None, json: options.Json = False) -> None:
    """List the filings of a collection, or remove some."""
    if context.invoked_subcommand:
        return
    from finrag.index import FilingIndex
    from finrag.settings import load_settings

    settings = load_settings(collection=collection)
    with FilingIndex(settings) as index:
        stored = index.filings()
    if not stored:
        say(f"Collection {settings.collection} is empty. Add filings with `finrag ingest PATH`.")
    elif json:
        for filing in stored:
            print_json(_row(filing, "indexed"))
    else:
        out.print(_table(stored))


@app.command()
def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As `finrag filings` lists them.")],
    collection: options.Collection = None,
    json: options.Json = False,
) -> None:
    """Remove filings from the collection. Their files stay."""
    from finrag.index import FilingIndex
    from finrag.settings import load_settings

    before = context.parent.params if context.parent else {}
    settings = load_settings(collection=collection or before.get("collection"))
    with FilingIndex(settings) as index:
        stored = {filing.document: filing for filing in index.filings()}
        for document in dict.fromkeys([_match(name, list(stored), settings.collection) for name in names]):
            index.remove(document)
            if json or before.get("json"):
                print_json(_row(stored[document], "removed"))
            else:
                print_line(f"Removed {document}.")


def _match(name: str, documents: Sequence[str], collection: str) -> str:
    """A path stands for its longest end that names a filing."""
    parts = Path(name).parts
    for start in range(len(parts)):
        if (document := "/".join(parts[start:])) in documents:
            return document
    near = process.extractOne(name, documents, processor=str.casefold, score_cutoff=70)
    cure = f"Did you mean {near[0]}?" if near else "`finrag filings` lists them."
    raise InputError(f"Collection {collection} has no filing {name}. {cure}")


def _row(filing: "IndexedFiling", status: str) -> dict[str, Any]:
    from finrag.cli.filing_rows import filing_row

    row = filing_row(filing.document, status, filing.metadata, filing.pages)
    return row | {"chunks": filing.chunks, "embedded": filing.embedded, "sha1": filing.sha1}


def _table(stored: Sequence["IndexedFiling"]) -> Table:
    from finrag.cli.filing_rows import kind_of, period_of

    table = Table(box=None, pad_edge=False)
    for heading in ("Document", "Issuer", "Form", "Period", "Pages", "Chunks", "Vectors"):
        table.add_column(heading, justify="right" if heading in ("Pages", "Chunks") else "left", overflow="fold")
    for filing in stored:
        about = filing.metadata.issuer, kind_of(filing.metadata), period_of(filing.metadata)
        table.add_row(
            filing.document, *about, str(filing.pages), str(filing.chunks), "yes" if filing.embedded else "no"
        )
    return table
