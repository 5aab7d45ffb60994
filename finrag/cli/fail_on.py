"""`--fail-on LABEL[=RATE]`: turns labels into an exit code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Self

import typer

from finrag.cli.output import complain, warn
from finrag.errors import FinragError, InputError

if TYPE_CHECKING:
    from finrag_evals import Annotation
    from finrag_evals.tally import Decision

FailOn = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LABEL[=RATE]",
        help="Exit 1 if any answer has this label (hallucinated), or more than a share (hallucinated=0.05); "
        "exit 3 if no answer could be judged on it.",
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

    @property
    def subject(self) -> str:
        return "figures or statements" if self.name == "overall" else self.name


@dataclass(slots=True)
class FailOnGate:
    """Counts answers by label. A rate is a share of the answers that got a verdict on that point."""

    limits: tuple[Limit, ...] = ()
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def parse(cls, values: Iterable[str] | None) -> Self:
        return cls(tuple(_limit(part) for value in values or () for part in _parts(value)))

    def add(self, name: str, label: str | None, answers: int = 1) -> None:
        if label:
            self.counts[name, label] += answers

    def count(self, annotations: Iterable["Annotation"], decision: "Decision | None" = None) -> None:
        """Count one answer's annotations, as any decision of a person's overrides them."""
        from finrag_evals.listed_claims import labels_of
        from finrag_evals.tally import decided_labels

        self.counts.update(decided_labels(labels_of({one.name: one for one in annotations}), decision))

    def breaches(self) -> Iterator[str]:
        return filter(None, map(self._breach, self.limits))

    def enforce(self, given: int, detail: str = "") -> None:
        """Exit 1 if a limit is passed, and 3 if one had nothing to go by, unless another found a real fault.

        `given` counts the rows or traces of the input, and `detail` says what kept them from being judged.
        """
        from finrag_evals.tally import NO_VERDICT

        if self.limits and not given:
            warn("There is no trace in scope, so --fail-on had nothing to check.")
            return
        breached = [limit for limit in self.limits if self._breach(limit)]
        unchecked = [why for limit in self.limits if limit not in breached and (why := self._unchecked(limit))]
        for message in (*self.breaches(), *(f"{why} {detail}".strip() for why in dict.fromkeys(unchecked))):
            complain(message)
        if unchecked and all(limit.label in NO_VERDICT for limit in breached):
            raise typer.Exit(FinragError.exit_code)
        if breached:
            raise typer.Exit(1)

    def _labels(self, limit: Limit) -> Counter[str]:
        names = {name for name, _ in self.counts}
        name = "figures" if limit.name == "overall" and "overall" not in names else limit.name
        return Counter({label: count for (of, label), count in self.counts.items() if of == name})

    def _breach(self, limit: Limit) -> str | None:
        from finrag_evals.tally import rate_of

        labels = self._labels(limit)
        rate = rate_of(limit.label, labels)
        if rate.hits <= limit.rate * rate.total:
            return None
        allowed = f"at most {float(limit.rate) * 100:g}%" if limit.rate else "none"
        share = f"{rate.hits} of {rate.total} answers ({rate.hits / rate.total:.1%})"
        others = f" Not counted, for lack of a verdict: {left}." if (left := labels.total() - rate.total) else ""
        return f"{limit.subject} is {limit.label} for {share}; {allowed} may be.{others}"

    def _unchecked(self, limit: Limit) -> str | None:
        """Why a limit holds only because nothing was judged."""
        from finrag_evals.tally import rate_of

        labels = self._labels(limit)
        if rate_of(limit.label, labels).total and labels.keys() != {"not_evaluable"}:
            return None
        found = ", ".join(f"{count:,} {label}" for label, count in labels.most_common())
        why = found or ("none has an expected answer" if limit.name == "correctness" else "none has that annotation")
        return f"Nothing was checked: no answer got a verdict on {limit.subject} ({why})."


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
