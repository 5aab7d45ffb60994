"""`finrag ask`."""

import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, astuple, dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finrag.cli import options
from finrag.cli.output import complain, err, print_json, print_line, say, warn
from finrag.errors import FinragError, InputError
from finrag.plurals import counted

if TYPE_CHECKING:
    from finrag.engine import Answer
    from finrag.engine.drafts import TableRow
    from finrag.engine.engine import Engine
    from finrag.files.question_files import QuestionRow

app = typer.Typer()

_STORE_SECONDS = 15

_UNANSWERED: dict[str, Any] = {
    "answer": None, "value": None, "refused": False, "citations": [], "retrieved": [], "trace_id": None, "table": [],
}  # fmt: skip


@app.command()
def ask(
    question: Annotated[
        str | None,
        typer.Argument(help="The question, in quotes. Without one, a conversation starts.", show_default=False),
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask each line, or row of id and question.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Also give a typed answer: number, name, names or boolean.")] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the answers' figures, with their pages.")
    ] = None,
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
    from finrag.files.question_files import QuestionRow, read_questions
    from finrag.settings import load_settings

    is_a_conversation = question is None and batch is None and sys.stdin.isatty()
    if (question is None) == (batch is None) and not is_a_conversation:
        raise InputError("Give either a question or --batch FILE, or run it in a terminal for a conversation.")
    if csv and batch and csv.resolve() == batch.resolve():
        raise InputError(f"--csv would replace the questions in {batch}. Name another file.")
    questions = read_questions(batch) if batch else _typed() if is_a_conversation else [QuestionRow(1, question or "")]
    settings = load_settings(
        llm=llm, guard=guard, routing=routing, top_k=top_k, trace=trace, privacy=privacy,
        collection=collection, project=project, embed=embed,
    )  # fmt: skip

    from openinference.instrumentation import using_session

    from finrag.engine.engine import Engine

    with Engine(settings) as engine:
        engine.index.require_filings()
        say(f"Answering with {'the reader (no model)' if settings.llm is None else settings.llm}.")
        asking = _Asking(engine, kind, as_json, in_batch=bool(batch), in_conversation=is_a_conversation)
        with using_session(f"ask-{uuid.uuid4().hex[:12]}") if is_a_conversation else nullcontext():
            for one in questions:
                asking.ask(one)
        if csv:
            _save(csv, asking.rows)
        if asking.last and settings.trace:
            _say_where(engine, asking.last, in_batch=question is None)
    raise typer.Exit(0 if is_a_conversation else asking.exit_code)


@dataclass
class _Asking:
    """Among several questions, one that fails is reported and the others go on."""

    engine: "Engine"
    kind: str | None
    as_json: bool
    in_batch: bool
    in_conversation: bool
    earlier: list[str] = field(default_factory=list)
    rows: list["TableRow"] = field(default_factory=list)
    last: "Answer | None" = None
    exit_code: int = 0

    def ask(self, question: "QuestionRow") -> None:
        try:
            answer = self.last = self.engine.ask(
                question.text, wanted := question.kind or self.kind, earlier=self.earlier
            )
        except FinragError as error:
            if not self.in_batch and not self.in_conversation:
                raise
            self.exit_code = max(self.exit_code, error.exit_code)
            complain(f"Question {question.id}: {error}")
            if self.as_json:
                print_json({"id": question.id, **_UNANSWERED, "error": str(error)})
            return
        self.earlier += [answer.read_as or question.text] * self.in_conversation
        self.rows += answer.table
        typed = {"typed": "N/A" if answer.typed is None else answer.typed} if wanted else {}
        if self.as_json:
            print_json({"id": question.id, **answer.to_json(), **typed})
        else:
            _show(question.text if self.in_batch else None, answer, typed)


def _typed() -> Iterator["QuestionRow"]:
    from finrag.files.question_files import QuestionRow

    say("Ask away; a follow-up may leave out the company, the figure or the period. Ctrl-D ends.")
    for number in count(1):
        try:
            text = err.input("\n> ").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if text.lower() in ("exit", "quit"):
            return
        yield from [QuestionRow(number, text)] if text else ()


def _show(question: str | None, answer: "Answer", typed: dict[str, Any]) -> None:
    from finrag_core.passages import place

    if question:
        print_line(f"\n{question}", style="bold")
    if answer.read_as:
        print_line(f"Read as: {answer.read_as}", style="dim")
    print_line(answer.text)
    for row in answer.nearest:
        print_line(f"- {row.item}, {row.period}: {row.value:,.15g} {row.unit} [{place(*astuple(row.citation))}]")
    if typed:
        print_line(f"Typed answer: {typed['typed']}")


def _save(path: Path, rows: Sequence["TableRow"]) -> None:
    from finrag.files.csv import write_csv

    cells = (
        asdict(row)
        | {"value": f"{row.value:.15g}", "document": row.citation.document, "page": (row.citation.page_index or 0) + 1}
        for row in rows
    )
    write_csv(path, ("issuer", "item", "period", "value", "unit", "document", "page"), cells)
    say(f"Saved {counted(len(rows), 'row')} in {path}.")


def _say_where(engine: "Engine", answer: "Answer", *, in_batch: bool) -> None:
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
