"""`finrag bench financebench`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finrag.cli import options
from finrag.cli.output import complain, print_json, print_line, say
from finrag.errors import FinragError, InputError

if TYPE_CHECKING:
    from finrag.benchmarks.financebench.question_results import QuestionResult
    from finrag.benchmarks.financebench.summary import BenchSummary

app = typer.Typer()

Modes = Annotated[
    list[str] | None,
    typer.Option(
        "--mode",
        help="closedBook, oracle, oracle_reverse, inContext, inContext_reverse, singleStore, sharedStore or all. "
        "Repeatable.",
        show_default="sharedStore",
    ),
]
Models = Annotated[
    list[str] | None,
    typer.Option("--llm", help="reader, or a model such as ollama:MODEL. Repeatable.", show_default="reader"),
]
_HEADINGS = ("Type", "Questions", "Correct", "Incorrect", "Refused", "Ungraded", "Recall@5", "Errors", "Trimmed")


@app.command()
def financebench(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds FinanceBench's data/ and pdfs/.")],
    modes: Modes = None,
    models: Models = None,
    retrieval_only: Annotated[bool, typer.Option("--retrieval-only", help="Search, but answer nothing.")] = False,
    target: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where results go.")] = Path(
        "financebench-results"
    ),
    questions: Annotated[Path | None, typer.Option(metavar="FILE", help="Other questions of the same form.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many questions.")] = None,
    embed: options.Embed = None,
    routing: options.Routing = None,
    trace: options.Trace = None,
    collection: options.Collection = None,
    project: options.Project = "financebench",
    as_json: options.Json = False,
) -> None:
    """Run FinanceBench with each model in each mode, and grade the answers against its gold."""
    from finrag.benchmarks.collection import own_collection
    from finrag.benchmarks.financebench.asking import prepare, run_cases
    from finrag.benchmarks.financebench.dataset import read_dataset
    from finrag.benchmarks.financebench.modes import Mode, parse_modes
    from finrag.benchmarks.financebench.question_results import write_results
    from finrag.benchmarks.financebench.runs import answering_runs, retrieval_runs
    from finrag.cli.progress import progress_bar
    from finrag.engine import FilingQueryEngine
    from finrag.files.text import make_folder
    from finrag.settings import load_settings

    if retrieval_only and models:
        raise InputError("--retrieval-only asks no model; leave out --llm.")
    settings = load_settings(embed=embed, routing=routing, trace=trace, collection=collection, project=project)
    chosen = parse_modes(_split(modes) or [Mode.SHARED_STORE])
    answerers = _split(models) or [settings.llm or "reader"]
    runs = retrieval_runs(chosen) if retrieval_only else answering_runs(answerers, chosen, settings)
    dataset = read_dataset(folder, questions)
    dataset = replace(dataset, cases=dataset.cases[:limit])
    make_folder(target)
    if collection is None:
        settings = own_collection(settings, "financebench", folder, dataset.pdfs)

    errors: Counter[str] = Counter()
    with FilingQueryEngine(settings) as engine:
        cases = prepare(engine, dataset, runs)
        setup = {
            "skipped": len(dataset.cases) - len(cases),
            "routing": settings.routing,
            "embed": engine.index.embedder(),
        }
        for run in runs:
            title = f"{run.answerer.name}, {run.mode}"
            with progress_bar() as bar:
                results = run_cases(engine, run, bar.track(cases, description=title))
            write_results(target / run.file_name, results, settings.temperature)
            _report(title, results, setup, as_json=as_json)
            errors.update(result.error for result in results if result.error)
    say(f"Results are in {target}" + (f", and traces in the Phoenix project {project}." if settings.trace else "."))
    for message, count in errors.most_common():
        complain(f"{message} (questions: {count})")
    raise typer.Exit(FinragError.exit_code if errors else 0)


def _split(values: Sequence[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def _report(title: str, results: Sequence["QuestionResult"], setup: dict[str, Any], *, as_json: bool) -> None:
    from finrag.benchmarks.financebench.summary import summarise
    from finrag.benchmarks.relevance import relevance_agreement

    *by_type, overall = summaries = summarise(results)
    episodes = [result.episode for result in results if result.episode]
    agreement = relevance_agreement(episodes) if episodes else None
    if as_json:
        for summary in by_type:
            print_json(asdict(summary))
        print_json(asdict(overall) | setup | {"relevance_agreement": agreement and asdict(agreement)})
        return
    searched = f", routing {'on' if setup['routing'] else 'off'}, embeddings {setup['embed']}" if agreement else ""
    print_line(f"\n{title}{searched}; skipped for lack of a PDF: {setup['skipped']}", style="bold")
    _print_table(summaries)
    if agreement:
        print_line(f"Estimates against gold evidence\n{agreement}")


def _print_table(summaries: Sequence["BenchSummary"]) -> None:
    """Without the columns that do not apply, and never squeezed, since a figure that is cut short misleads."""
    rows = [_HEADINGS, *([_cell(value) for value in astuple(summary)[-len(_HEADINGS) :]] for summary in summaries)]
    types, *figures = (column for column in zip(*rows, strict=True) if any(column[1:]))
    width = max(map(len, types))
    for name, *cells in zip(types, *figures, strict=True):
        padded = (cell.rjust(len(column[0])) for cell, column in zip(cells, figures, strict=True))
        print_line(name.ljust(width), *padded, sep="  ")


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
