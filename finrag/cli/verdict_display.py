"""Verdicts for people: each doubtful figure and faulty statement highlighted in its sentence, beside its source."""

import re
from collections.abc import Iterable, Iterator, Mapping
from textwrap import shorten
from typing import Any

from rich.text import Text

from finrag.plurals import counted
from finrag_evals import Annotation, Episode
from finrag_evals.figures.explanations import Explanation, Possibility, ReadAs
from finrag_evals.listed_claims import CHECKS, claims_of, is_fault, is_sound, is_undecided, worst_of

_MARGIN = 70
_LONGEST_MARK = 240
_CLAIMS_SHOWN = 12
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_STYLES = {
    **dict.fromkeys(("verified", "correct", "supported", "ok"), "green"),
    **dict.fromkeys(("hallucinated", "incorrect", "unsupported"), "bold red"),
}


def styled_label(annotation: Annotation) -> Text:
    return Text(annotation.label or "", _STYLES.get(annotation.label or "", "yellow"))


def verdict_lines(name: str, episode: Episode, annotations: Mapping[str, Annotation]) -> Iterator[Text]:
    """A heading with the labels, then whatever needs a look."""
    figures, statements, correctness, citations = map(annotations.get, (*CHECKS, "correctness", "citations"))
    checked = worst_of(annotations) if episode.passages or not correctness else None
    shown = [checked, correctness]
    labels = [styled_label(annotation) + "  " for annotation in shown if annotation]
    yield Text.assemble((_plain(name), "bold"), "  ", *labels, (_plain(episode.question[:100]), "dim"))
    doubtful = [
        *(claim for claim in claims_of(figures) if not is_sound(claim)),
        *filter(is_fault, claims_of(statements)),
    ]
    for claim in sorted(doubtful, key=is_fault, reverse=True)[:_CLAIMS_SHOWN]:
        yield from _claim_lines(claim, episode)
    if len(doubtful) > _CLAIMS_SHOWN:
        yield _line("", Text(f"and {len(doubtful) - _CLAIMS_SHOWN} more; --json lists all", "dim"))
    if undecided := list(filter(is_undecided, claims_of(statements))):
        share = f"{len(undecided)} of {counted(len(claims_of(statements)), 'statement')}"
        yield field_line("undecided", f"{share}: {shorten(undecided[0]['text'], _MARGIN, placeholder='…')}")
    for annotation in (*shown, citations):
        if annotation and annotation.label in ("not_evaluable", "incorrect", "unknown", "unsupported"):
            yield field_line(annotation.name, annotation.explanation)


def _claim_lines(claim: Mapping[str, Any], episode: Episode) -> Iterator[Text]:
    style = "bold white on red" if is_fault(claim) else "black on yellow"
    yield _line("answer", _excerpt(episode.answer, claim["start"], claim["end"], style))
    marked = (("source", "source", "bold black on cyan"), ("right value", "expected_source", "bold black on green"))
    for heading, key, mark in marked:
        if source := claim.get(key):
            text = episode.passages[source["passage"]].text
            yield _line(heading, _excerpt(text, source["start"], source["end"], mark))
    yield field_line(claim["verdict"], claim["explanation"])


def explanation_lines(answer: str, explanations: Iterable[Explanation]) -> Iterator[Text]:
    """A block for each figure: how it was read, what it could be, and what decided its verdict."""
    for one in explanations:
        yield Text()
        yield _line("figure", _excerpt(answer, one.start, one.end, "bold"))
        yield field_line("read as", _read_as(one.read_as))
        for at, candidate in enumerate([*map(_candidate, one.candidates)] or ["none"]):
            yield field_line("" if at else "could be", candidate)
        if one.working:
            yield field_line("working", f"{one.working.text} ({one.working.outcome.replace('_', ' ')})")
        yield field_line("verdict", f"{one.verdict}, at a risk of {one.risk:.2f}")
        if one.reasons:
            yield field_line("reasons", "; ".join(one.reasons))
    yield Text()


def _read_as(read: ReadAs) -> str:
    parts = {
        "item": read.item or "not named",
        "period": ", ".join(read.periods) or "not named",
        "company": ", ".join(read.companies),
        "basis": read.basis,
        "direction": read.direction,
    }
    return "; ".join(f"{name}: {said}" for name, said in parts.items() if said)


def _candidate(candidate: Possibility) -> str:
    value = "same value" if candidate.has_value else f"other {candidate.conflict or 'value'}"
    return f"{candidate.chance:4.0%}  {value:<11}  {candidate.text}"


def _excerpt(text: str, start: int, end: int, style: str) -> Text:
    """The marked text within its own line. Brackets keep the mark visible where there is no colour."""
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    before, after = (re.sub(r"\s+", " ", _plain(side)) for side in (before, after))
    return Text.assemble(
        "…" * (len(before) > _MARGIN) + before[-_MARGIN:].lstrip(),
        (f"»{shorten(_plain(text[start:end]), _LONGEST_MARK, placeholder='…')}«", style),
        after[:_MARGIN] + "…" * (len(after) > _MARGIN),
    )


def field_line(heading: str, text: str) -> Text:
    """Users' text under a heading, aligned with the lines of a verdict."""
    return _line(heading, Text(_plain(text)))


def _line(heading: str, text: Text) -> Text:
    return Text.assemble((f"  {heading:<15}", "dim"), text)


def _plain(text: str) -> str:
    """Users' text must not move the cursor or recolour the terminal."""
    return _CONTROL.sub(" ", text)
