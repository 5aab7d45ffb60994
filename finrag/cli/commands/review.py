"""`finrag review`."""

import getpass
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, say, warn
from finrag.cli.times import moment
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.curation.queue import Waiting
    from finrag.curation.traced_answers import TracedAnswer
    from finrag.settings import Settings
    from finrag.tracing.phoenix import Phoenix
    from finrag.tracing.phoenix.reviews import Review

app = typer.Typer()


@app.command()
def review(
    trace: Annotated[
        str | None, typer.Argument(metavar="[TRACE_ID]", help="One trace, by id or link, instead of the queue.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the queue, and ask nothing.")] = False,
    since: options.Since = None,
    limit: Annotated[int, typer.Option(min=1, help="The most answers to show.")] = 20,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Add N answers drawn at random, to estimate the true rate.")
    ] = None,
    high_stakes: Annotated[
        list[str] | None, typer.Option(metavar="TERM", help="Replaces the built-in high-stakes terms. Repeatable.")
    ] = None,
    verdict: Annotated[str | None, typer.Option(help="Decide without being asked: correct or incorrect.")] = None,
    expected: Annotated[str | None, typer.Option(help="The right answer.")] = None,
    refuse: options.Refuse = False,
    note: Annotated[str, typer.Option(help="The reason for the verdict.", show_default=False)] = "",
    reviewer: Annotated[str | None, typer.Option(help="By default, your login name.")] = None,
    span: options.Span = None,
    project: options.Project = None,
    privacy: options.Privacy = None,
    as_json: options.Json = False,
) -> None:
    """Decide flagged, borderline and high-stakes answers. Each decision is a HUMAN annotation in Phoenix."""
    from finrag.cli.reviewing import ask_review, given_review
    from finrag.curation.queue import HIGH_STAKES, Waiting, reasons_for, review_queue
    from finrag.curation.sampling import draw_sample
    from finrag.curation.traced_answers import find_answer
    from finrag.settings import load_settings
    from finrag.tracing.phoenix import Phoenix

    given, terms = given_review(verdict, expected, refuse), high_stakes or HIGH_STAKES
    if (given or span) and not trace:
        raise InputError("--verdict, --expected, --refuse and --span need a TRACE_ID. `--list` shows those that wait.")
    if sample and trace:
        raise InputError("--sample draws from the whole project, so it takes no TRACE_ID.")
    if note and not given:
        raise InputError("--note goes with --verdict, --expected or --refuse.")
    start, settings = moment(since, "--since"), load_settings(project=project, privacy=privacy)
    with Phoenix.open(settings) as phoenix:
        if trace:
            answer = find_answer(phoenix, trace, span, settings.risk_threshold)
            queue = [Waiting(answer, reasons_for(answer, terms))]
        else:
            if sample:
                drawn = draw_sample(phoenix, sample, start)
                say(f"Answers drawn at random: {len(drawn)}, of which already decided: {sum(drawn.values())}.")
                limit += len(drawn) - sum(drawn.values())
            queue, total = review_queue(phoenix.traces(start), limit, terms, settings.risk_threshold)
            say(f"Answers waiting in project {settings.project!r}: {total}.")
        if given and not listing:
            _store(phoenix, settings, answer, replace(given, note=note), reviewer, as_json)
        elif as_json:
            for waiting in queue:
                print_json(_row(phoenix, waiting))
        else:

            def decide(answer: "TracedAnswer") -> None:
                if not listing and (decision := ask_review(answer)):
                    _store(phoenix, settings, answer, decision, reviewer, as_json)

            _walk(phoenix, queue, decide)


def _walk(phoenix: "Phoenix", queue: Sequence["Waiting"], decide: Callable[["TracedAnswer"], None]) -> None:
    from finrag.cli.reviewing import show_answer

    with suppress(EOFError):
        for number, waiting in enumerate(queue, 1):
            why = "; ".join(f"{kind.replace('_', ' ')}: {reason}" for kind, reason in waiting.reasons.items())
            link = phoenix.trace_url(waiting.answer.episode.trace_id)
            show_answer(waiting.answer, f"{number} of {len(queue)}", {"why": why, "trace": link})
            decide(waiting.answer)


def _store(
    phoenix: "Phoenix",
    settings: "Settings",
    answer: "TracedAnswer",
    decision: "Review",
    name: str | None,
    as_json: bool,
) -> None:
    from finrag.tracing.phoenix.reviews import decide

    episode, decision = answer.episode, replace(decision, who=name or _login())
    if settings.privacy and (decision.expected or decision.note):
        warn("In privacy mode only the verdict is stored. Give the right answer to `finrag promote --expected`.")
        decision = replace(decision, expected="", note="")
    decide(phoenix, episode.span_id, decision, private=settings.privacy)
    if as_json:
        print_json({"trace_id": episode.trace_id, "span_id": episode.span_id, "label": decision.label})
    promotion = shlex.join(["finrag", "promote", episode.trace_id, "--project", settings.project])
    say(f"Stored as {decision.label}. To keep it as a golden case: {promotion}")


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "anonymous"


def _row(phoenix: "Phoenix", waiting: "Waiting") -> dict[str, object]:
    episode = waiting.answer.episode
    return {
        "trace_id": episode.trace_id,
        "span_id": episode.span_id,
        "reasons": waiting.reasons,
        "question": episode.question,
        "history": [asdict(turn) for turn in episode.history],
        "answer": episode.answer,
        "suggested": waiting.answer.correction,
        "trace_url": phoenix.trace_url(episode.trace_id),
    }
