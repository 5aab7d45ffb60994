"""`--fail-on LABEL[=RATE]`: turns labels into an exit code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Self

import typer

from finrag.cli.output import complain
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag_evals import Annotation

FailOn = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LABEL[=RATE]",
        help="Exit 1 if any answer has this label (hallucinated), or more than a share (hallucinated=0.05).",
        show_default=False,
    ),
]

# A label without a name is the first annotation's that has it. "overall" stands for figures and statements together.
LABELS = {
    "overall": ("hallucinated",),
    "figures": ("hallucinated", "unverified", "not_evaluable", "no_figures"),
    "statements": ("hallucinated", "unverified", "not_evaluable", "no_statements"),
    "correctness": ("incorrect", "refusal", "unknown"),
    "citations": ("unsupported", "missing", "unverified"),
    "weakest_hop": ("failed", "weak"),
    "diagnosis": (
        *("routing", "retrieval", "context_dropped", "tool_call", "generation"),
        *("justified_refusal", "needless_refusal", "loop", "error", "unknown"),
    ),
}


@dataclass(frozen=True, slots=True)
class Limit:
    """The share of answers that may have a label."""

    name: str
    label: str
    rate: Fraction


@dataclass(slots=True)
class Gate:
    """Counts answers by label. A rate is a share of the answers that have that annotation."""

    limits: tuple[Limit, ...] = ()
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def parse(cls, values: Iterable[str] | None) -> Self:
        return cls(tuple(_limit(part) for value in values or () for part in _parts(value)))

    def add(self, name: str, label: str | None, answers: int = 1) -> None:
        if label:
            self.counts[name, label] += answers

    def count(self, annotations: Iterable["Annotation"]) -> None:
        """Count one answer's annotations."""
        from finrag_evals.claims import labels_of

        for name, label in labels_of({annotation.name: annotation for annotation in annotations}):
            self.add(name, label)

    def breaches(self) -> Iterator[str]:
        counted = {name for name, _ in self.counts}
        for limit in self.limits:
            name = "figures" if limit.name == "overall" and "overall" not in counted else limit.name
            found = self.counts[name, limit.label]
            total = sum(count for (of, _), count in self.counts.items() if of == name)
            if found > limit.rate * total:
                allowed = f"at most {float(limit.rate) * 100:g}%" if limit.rate else "none"
                share = f"{found} of {total} answers ({found / total:.1%})"
                shown = "figures or statements" if name == "overall" else name
                yield f"{shown} is {limit.label} for {share}; {allowed} may be."

    def enforce(self) -> None:
        """Exit 1 if any limit is passed."""
        breaches = list(self.breaches())
        for breach in breaches:
            complain(breach)
        if breaches:
            raise typer.Exit(1)


def _parts(value: str) -> list[str]:
    """Split "hallucinated,incorrect", but not at a decimal comma."""
    return re.split(r",\s*(?=[A-Za-z])", value)


def _limit(text: str) -> Limit:
    target, equals, rate = (part.strip() for part in text.lower().partition("="))
    name, _, label = target.rpartition(":")
    name = name or next((name for name, labels in LABELS.items() if label in labels), "")
    if not name or label not in LABELS.get(name, (label,)):
        known = ", ".join(dict.fromkeys(label for labels in LABELS.values() for label in labels))
        raise InputError(f"--fail-on {text}: no such label. Use one of {known}, or NAME:LABEL for your own evaluator.")
    return Limit(name, label, _rate(rate, text) if equals else Fraction(0))


def _rate(rate: str, text: str) -> Fraction:
    if number := re.fullmatch(r"(\d{0,3}[.,]?\d{1,12})\s*(%?)", rate):
        share = Fraction(number[1].replace(",", ".")) / (100 if number[2] else 1)
        if share <= 1:
            return share
    raise InputError(f"--fail-on {text}: the rate must be a share from 0 to 1, such as 0.05 or 5%.")
