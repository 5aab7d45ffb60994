"""`finrag bench erc` and `finrag bench erc-score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import complain, print_json, print_line, say, warn
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.benchmarks.erc.answering import AnsweredQuestion
    from finrag.benchmarks.erc.challenge_scores import ChallengeScore

app = typer.Typer()


@app.command()
def erc(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds pdfs/, subset.csv and questions.json.")],
    target: Annotated[Path, typer.Option("--out", metavar="FILE", help="Where to write the submission.")],
    questions: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of DIR/questions.json.")] = None,
    name: Annotated[str, typer.Option(help="The submission's name.")] = "finrag",
    email: Annotated[str, typer.Option(help="The team's e-mail address.", show_default=False)] = "",
    llm: options.Llm = None,
    embed: options.Embed = None,
    routing: options.Routing = None,
    trace: options.Trace = None,
    collection: options.Collection = None,
    project: options.Project = "erc",
    as_json: options.Json = False,
) -> None:
    """Answer the Enterprise RAG Challenge's questions, and write a submission in the format of their round."""
    from finrag.benchmarks.collection import load_filings, own_collection
    from finrag.benchmarks.erc.formats import read_questions, write_submission
    from finrag.benchmarks.erc.reports import find_reports
    from finrag.settings import load_settings

    source = questions or folder / "questions.json"
    if target.is_dir() or target.resolve() == source.resolve():
        raise InputError(f"The submission cannot replace {target}; give --out another name.")
    asked, reports = read_questions(source), find_reports(folder)
    settings = load_settings(llm=llm, embed=embed, routing=routing, trace=trace, collection=collection, project=project)
    if collection is None:
        settings = own_collection(settings, "erc", folder, reports.files)

    from finrag.benchmarks.erc.answering import answer_all
    from finrag.engine import FilingQueryEngine

    attempts = []
    with FilingQueryEngine(settings) as engine:
        load_filings(reports.files, reports.listing, settings)
        for attempt in answer_all(engine, asked):
            attempts.append(attempt)
            _show(attempt, as_json=as_json)
    write_submission(target, [(attempt.question, attempt.entry) for attempt in attempts], name, email)
    say(f"Wrote {len(attempts)} answers by {engine.answerer.name} to {target}.")
    raise typer.Exit(max((attempt.error.exit_code for attempt in attempts if attempt.error), default=0))


@app.command()
def erc_score(
    answers: Annotated[Path, typer.Argument(metavar="ANSWERS.json", help="The key, of either round.")],
    submissions: Annotated[list[Path], typer.Argument(metavar="SUBMISSION.json...", help="The files to score.")],
    as_json: options.Json = False,
) -> None:
    """Score submissions to the Enterprise RAG Challenge by its published rules. Needs no service."""
    from finrag.benchmarks.erc.challenge_scores import score
    from finrag.benchmarks.erc.formats import read_key, read_submission

    key, exit_code = read_key(answers), 0
    for path in submissions:
        try:
            result = score(key, read_submission(path))
        except InputError as error:
            complain(str(error))
            exit_code = error.exit_code
            continue
        if result.missing:
            warn(f"{path} leaves out {result.missing} of the key's {len(key)} questions.")
        if as_json:
            print_json({"file": str(path), **result.to_json()})
        else:
            print_line(f"{path}: {_described(result)}")
    raise typer.Exit(exit_code)


def _show(attempt: "AnsweredQuestion", *, as_json: bool) -> None:
    from finrag.benchmarks.erc.formats import answer_row

    answer, error = attempt.answer, attempt.error
    if error:
        complain(f"{attempt.question.text[:80]}: {error}")
    if as_json:
        details = {"answer": answer and answer.text, "trace_id": answer and answer.trace_id}
        print_json(answer_row(attempt.question, attempt.entry) | details | {"error": error and str(error)})
    elif answer:
        print_line(attempt.question.text, style="bold")
        print_line(f"{answer.text}\nEntered: {attempt.entry.value}\n")


def _described(result: "ChallengeScore") -> str:
    parts = "" if result.references is None else f" (G {result.generation:.2f}, R {result.references:.2f})"
    return f"{round(result.score, 2):g} of {result.maximum:g}{parts}; wrong numbers: {result.wrong_numbers}"
