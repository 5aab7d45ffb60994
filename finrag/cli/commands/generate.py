"""`finrag generate`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, say
from finrag.errors import InputError

app = typer.Typer()


@app.command()
def generate(
    seed: Annotated[int, typer.Option(help="The same seed and filings give the same cases.")],
    count: Annotated[int, typer.Option(min=1, help="How many cases.")] = 30,
    subset: Annotated[int, typer.Option(min=1, help="How many filings to ask about.")] = 5,
    traps: Annotated[float, typer.Option(min=0, max=1, help="The share of questions without an answer.")] = 0.2,
    path: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="By default, generated-SEED.jsonl.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that holds something else.")] = False,
    collection: options.Collection = None,
    as_json: options.Json = False,
) -> None:
    """Make typed questions, with unanswerable traps, on a reproducible subset of the indexed filings."""
    from finrag.curation import generation
    from finrag.files.text import read_text, replacing, write_text
    from finrag.index import FilingIndex
    from finrag.replay import append_cases
    from finrag.settings import load_settings

    path = path or Path(f"generated-{seed}.jsonl")
    if path.suffix.lower() != ".jsonl":
        raise InputError(f"--out must name a .jsonl file, not {path}.")
    if math.isnan(traps):
        raise InputError("--traps must be between 0 and 1.")
    with FilingIndex(load_settings(collection=collection)) as index:
        made = generation.generate(index, seed, count, subset, traps)
    with replacing(path) as draft:
        append_cases(draft, made.cases)
        if path.exists() and not force and read_text(path) != read_text(draft):
            raise InputError(f"{path} exists, and holds other cases. Name another file with --out, or add --force.")
    write_text(checksums := path.with_suffix(".sha1"), made.checksums)
    trap_count = sum(case.expect_refusal for case in made.cases)
    if as_json:
        for filing in made.filings:
            print_json({"document": filing.document, "sha1": filing.sha1})
        print_json({"seed": seed, "cases": len(made.cases), "traps": trap_count, "file": str(path)})
    else:
        print_line(made.checksums, end="")
    say(f"Wrote {len(made.cases)} cases, {trap_count} of them traps, to {path}, and the filings to {checksums}.")
