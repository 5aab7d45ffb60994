"""Showing an answer to a person, and taking their decision."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from finrag.cli.output import err, out, print_line
from finrag.cli.verdict_display import field_line, verdict_lines
from finrag.curation.traced_answers import TracedAnswer
from finrag.errors import InputError
from finrag.replay.cases import transcript
from finrag.replay.tool_calls import as_expected
from finrag.tracing.phoenix.reviews import Review

_CHOICES = ("correct", "incorrect", "refuse", "skip", "quit")
_PROMPT = "[c]orrect, [i]ncorrect, should [r]efuse, [s]kip or [q]uit"


def given_review(verdict: str | None, expected: str | None, refuse: bool) -> Review | None:
    """The decision that flags give, if they give one. A correction says by itself that the answer was wrong."""
    if verdict not in (None, "correct", "incorrect"):
        raise InputError(f"--verdict must be correct or incorrect, not {verdict!r}.")
    if expected is not None and refuse:
        raise InputError("Give either --expected or --refuse.")
    if expected is not None and not expected.strip():
        raise InputError("--expected is empty. In a shell, put an answer with a $ in single quotes.")
    if not (verdict or expected or refuse):
        return None
    return Review(verdict == "correct", expected=(expected or "").strip(), expect_refusal=refuse)


def show_answer(answer: TracedAnswer, heading: str, fields: Mapping[str, str | None]) -> None:
    episode, diagnosis = answer.episode, answer.verdicts.get("diagnosis")
    first, *findings = verdict_lines(heading, replace(episode, question=""), answer.verdicts)
    out.print()
    print_line(first)
    calls = "\n".join(str(as_expected(call)) for call in episode.tool_calls)
    asked = {"history": transcript(episode.history), "question": episode.question}
    show_fields({**asked, "calls": calls, "full answer": episode.answer})
    for line in findings:
        print_line(line)
    said = diagnosis.explanation if diagnosis and not findings else None
    earlier = "\n".join(
        f"{one.label} ({one.who or 'in Phoenix'}, {one.when:%Y-%m-%d %H:%M} UTC) {one.note}".strip()
        for one in answer.stored.decisions
    )
    show_fields({"diagnosis": said, "reviewed": earlier, **fields})


def show_fields(fields: Mapping[str, str | None]) -> None:
    for name, text in fields.items():
        for number, line in enumerate((text or "").splitlines()):
            print_line(field_line("" if number else name, line))


def ask_review(answer: TracedAnswer) -> Review | None:
    """None for a skip. Raises EOFError if the person quits, or the input ends."""
    choice = None
    while choice is None:
        typed = _ask(_PROMPT).lower()
        choice = next((choice for choice in _CHOICES if typed and choice.startswith(typed)), None)
    if choice == "quit":
        raise EOFError
    if choice == "skip":
        return None
    expected = _ask_expected(answer.correction) if choice == "incorrect" else ""
    note = ""
    with suppress(EOFError):  # The decision is made, whether or not a note follows.
        note = _ask("Note (optional)")
    return Review(choice == "correct", expected=expected, expect_refusal=choice == "refuse", note=note)


def _ask_expected(suggestion: str | None) -> str:
    return _ask(f"The right answer (Enter: {suggestion or 'not known'})") or suggestion or ""


def _ask(prompt: str) -> str:
    err.print(f"{prompt}: ", style="bold", end="", soft_wrap=True)
    line = sys.stdin.readline()
    if not line or not sys.stdin.isatty():
        err.print()
    if not line:
        raise EOFError
    return line.strip()
