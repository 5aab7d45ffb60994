"""Saved verdicts on labelled answers, and which of them have moved since. No text of an answer is saved."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from finrag.benchmarks.checker import LabelledOutcome
from finrag.files.records import read_records
from finrag.files.text import write_text
from finrag_evals.listed_claims import claims_of

Direction = Literal["better", "worse", "neither"]

_RIGHT = {"sound": "verified", "faulty": "hallucinated"}
_WRONG = {
    "sound": ("hallucinated",),
    "faulty": ("verified", "no_figures", "no_statements"),
    "correct": ("incorrect", "refusal"),
    "incorrect": ("correct",),
    "refusal": ("correct",),
}


class Saved(BaseModel):
    """One row's labels by annotation, and the start, end and verdict of each of its figures."""

    file: str
    id: str
    labels: dict[str, str | None]
    claims: list[tuple[int, int, str]] = []

    @classmethod
    def of(cls, file: str, outcome: LabelledOutcome) -> "Saved":
        found = outcome.annotations
        claims = [(claim["start"], claim["end"], claim["verdict"]) for claim in claims_of(found.get("figures"))]
        return cls(file=file, id=outcome.id, labels={name: one.label for name, one in found.items()}, claims=claims)


@dataclass(frozen=True, slots=True)
class LabelChange:
    """A row whose label changed. `claims` are its figures whose verdicts differ; None where one side has no figure."""

    id: str
    truth: str
    old: str | None
    new: str | None
    direction: Direction
    set_aside: bool
    claims: list[dict[str, Any]]


def save(path: Path, outcomes: Mapping[str, Sequence[LabelledOutcome]]) -> None:
    """Write the outcomes of each file, by its name, as JSON Lines."""
    rows = (Saved.of(file, outcome) for file, found in outcomes.items() for outcome in found)
    write_text(path, "".join(row.model_dump_json(exclude_defaults=True) + "\n" for row in rows))


def load(path: Path) -> dict[tuple[str, str], Saved]:
    """The saved rows by file name and id."""
    rows = (record.parse(Saved) for record in read_records(path, Saved.model_fields))
    return {(row.file, row.id): row for row in rows}


def moves(
    saved: Mapping[tuple[str, str], Saved], file: str, outcomes: Sequence[LabelledOutcome]
) -> Iterator[LabelChange]:
    """Rows that were not saved are passed over."""
    for outcome in outcomes:
        if (before := saved.get((file, outcome.id))) and (old := before.labels.get(outcome.judged_by)) != outcome.said:
            gain = _merit(outcome.truth, outcome.said) - _merit(outcome.truth, old)
            direction: Direction = "better" if gain > 0 else "worse" if gain < 0 else "neither"
            claims = _moved_claims(before, Saved.of(file, outcome))
            yield LabelChange(outcome.id, outcome.truth, old, outcome.said, direction, outcome.set_aside, claims)


def _merit(truth: str, label: str | None) -> int:
    """An undecided label lies between the right one and a wrong one."""
    return (label == _RIGHT.get(truth, truth)) - (label in _WRONG[truth])


def _moved_claims(before: Saved, after: Saved) -> list[dict[str, Any]]:
    old, new = ({(start, end): verdict for start, end, verdict in row.claims} for row in (before, after))
    return [
        {"start": place[0], "end": place[1], "old": old.get(place), "new": new.get(place)}
        for place in sorted(old.keys() | new.keys())
        if old.get(place) != new.get(place)
    ]
