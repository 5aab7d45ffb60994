"""`finrag ask`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finrag.cli import options
from finrag.cli.output import complain, print_json, print_line, say, warn
from finrag.errors import FinragError, InputError

if TYPE_CHECKING:
    from finrag.engine import Answer, FilingQueryEngine
    from finrag.files.questions import Question

app = typer.Typer()

_STORE_SECONDS = 15

_UNANSWERED: dict[str, Any] = {
    "answer": None, "value": None, "refused": False, "citations": [], "retrieved": [], "trace_id": None,
}  # fmt: skip


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument(help="The question, in quotes.", show_default=False)] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask each line, or row of id and question.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Also give a typed answer: number, name, names or boolean.")] = None,
    llm: options.Llm = None,
    guard: Annotated[bool | None, typer.Option(help="Check the figures first; retry once, then refuse.")] = None,
    routing: options.Routing = None,
    top_k: options.TopK = None,
    trace: options.Trace = None,
    privacy: options.Privacy = None,
    collection: options.Collection = None,
    project: options.Project = None,
    embed: options.Embed = None,
    as_json: options.Json = False,
) -> None:
    """Answer a question from the indexed filings, with citations, and trace it into Phoenix."""
    from finrag.files.questions import Question, read_questions
    from finrag.settings import load_settings

    if (question is None) == (batch is None):
        raise InputError("Give either a question or --batch FILE.")
    questions = read_questions(batch) if batch else [Question(1, question or "")]
    settings = load_settings(
        llm=llm, guard=guard, routing=routing, top_k=top_k, trace=trace, privacy=privacy,
        collection=collection, project=project, embed=embed,
    )  # fmt: skip

    from finrag.engine import FilingQueryEngine

    with FilingQueryEngine(settings) as engine:
        engine.index.require_filings()
        say(f"Answering with {'the reader (no model)' if settings.llm is None else settings.llm}.")
        last, exit_code = _ask_all(engine, questions, kind, as_json=as_json, in_batch=bool(batch))
        if last and settings.trace:
            _say_where(engine, last, in_batch=bool(batch))
    raise typer.Exit(exit_code)


def _ask_all(
    engine: "FilingQueryEngine", questions: Sequence["Question"], kind: str | None, *, as_json: bool, in_batch: bool
) -> tuple["Answer | None", int]:
    """In a batch, a question that fails is reported and the others go on."""
    answer, exit_code = None, 0
    for question in questions:
        try:
            answer = engine.ask(question.text, wanted := question.kind or kind)
        except FinragError as error:
            if not in_batch:
                raise
            exit_code = max(exit_code, error.exit_code)
            complain(f"Question {question.id}: {error}")
            if as_json:
                print_json({"id": question.id, **_UNANSWERED, "error": str(error)})
            continue
        typed = {"typed": "N/A" if answer.typed is None else answer.typed} if wanted else {}
        if as_json:
            print_json({"id": question.id, **answer.to_json(), **typed})
        else:
            _show(question.text if in_batch else None, answer, typed)
    return answer, exit_code


def _show(question: str | None, answer: "Answer", typed: dict[str, Any]) -> None:
    if question:
        print_line(f"\n{question}", style="bold")
    print_line(answer.text)
    if typed:
        print_line(f"Typed answer: {typed['typed']}")


def _say_where(engine: "FilingQueryEngine", answer: "Answer", *, in_batch: bool) -> None:
    """Phoenix stores spans a moment after it accepts them. Waiting for that lets the link, and `annotate`, work."""
    from finrag.tracing.phoenix import Phoenix

    if not engine.tracing.flush():
        return
    with Phoenix.open(engine.settings) as phoenix:
        try:
            phoenix.spans.wait_for([span.span_id for span in engine.tracing.take(answer.trace_id)], _STORE_SECONDS)
        except FinragError:
            warn("Phoenix has accepted the spans, but does not show them yet.")
        say(f"Traces: {phoenix.project_url()}" if in_batch else f"Trace: {phoenix.trace_url(answer.trace_id)}")
