"""What a judge model is asked about one answer, and what it proposes. No proposal counts until code has verified it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from finrag_core.passages import Passage

_WORD = re.compile(r"[^\W_]+")
LONGEST_QUOTATION = 2_000


@dataclass(frozen=True, slots=True)
class Brief:
    """What the rules left undecided. Statements and figures are keyed by their offset in the answer.

    `passages` come the most relevant first, and `expected` is the gold answer only if that could not be compared.
    """

    question: str
    answer: str
    passages: Sequence[str]
    statements: Mapping[int, str]
    figures: Mapping[int, str]
    expected: str | None


@dataclass(frozen=True, slots=True)
class Ruling:
    """That a statement is borne out or contradicted, or an answer right or wrong, with the words that show it."""

    holds: bool
    quotation: str


@dataclass(frozen=True, slots=True)
class Printed:
    """A figure as a passage prints it, and some words of that passage around it."""

    figure: str
    quotation: str


@dataclass(frozen=True, slots=True)
class Derivation:
    """What a figure should be: a formula in which a, b, c and so on stand for the `facts`, in order."""

    holds: bool
    facts: Sequence[Printed]
    formula: str


@dataclass(frozen=True, slots=True)
class Opinion:
    """A judge's proposals, under the keys of its brief."""

    statements: Mapping[int, Ruling] = field(default_factory=dict)
    figures: Mapping[int, Derivation] = field(default_factory=dict)
    grade: Ruling | None = None


ClaimJudge = Callable[[Brief], Opinion]
"""Asked at most once an answer."""


def find_quotation(quotation: str, text: str) -> tuple[int, int] | None:
    """Where a text has all the words of a quotation in a row, whatever their case and the marks between them."""
    words = _WORD.findall(quotation)
    if not words or len(quotation) > LONGEST_QUOTATION:
        return None
    found = re.search(r"(?<![^\W_])" + r"[\W_]{0,40}+".join(map(re.escape, words)) + r"(?![^\W_])", text, re.IGNORECASE)
    return found.span() if found else None


def find_in_passages(quotation: str, passages: Sequence[Passage]) -> tuple[int, int, int] | None:
    """The position of the first passage that has a quotation, and the offsets there."""
    spans = (find_quotation(quotation, passage.text) for passage in passages)
    return next(((at, *span) for at, span in enumerate(spans) if span), None)
