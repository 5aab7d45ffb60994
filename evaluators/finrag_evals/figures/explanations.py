"""How the checker came to each verdict, as plain data for `finrag check --explain`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from finrag_core.finance.vocabulary import vocabulary
from finrag_core.text.words import terms_of
from finrag_evals.episode import Passage
from finrag_evals.figures.candidates import Candidate
from finrag_evals.figures.checker import examine
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import ScaleFit
from finrag_evals.figures.faults import worked
from finrag_evals.figures.findings import Finding
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.recipes import Dimension

CANDIDATES_SHOWN = 3

_DIRECTIONS = {1: "up", -1: "down"}
_WORD = re.compile(r"(?<![\w'’])\w[\w&/'’-]*")


@dataclass(frozen=True, slots=True)
class ReadAs:
    """What the words around a figure say that it is. What they leave open is empty."""

    item: str
    periods: tuple[str, ...]
    companies: tuple[str, ...]
    basis: str
    direction: str | None


@dataclass(frozen=True, slots=True)
class Possibility:
    """A printed or computed value that a figure could be, and the chance of that by the words alone.

    One with the figure's digits but another scale, sign or currency names that as its `conflict`.
    """

    text: str
    chance: float
    has_value: bool
    conflict: str | None


@dataclass(frozen=True, slots=True)
class WrittenWorking:
    """Arithmetic that the answer writes out, recomputed, and how the figure stands to it."""

    text: str
    outcome: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """One figure of an answer, from its reading to its verdict."""

    text: str
    start: int
    end: int
    verdict: str
    risk: float
    reasons: tuple[str, ...]
    read_as: ReadAs
    candidates: tuple[Possibility, ...]
    working: WrittenWorking | None


def explain_figures(
    answer: str, passages: Sequence[Passage], question: str = "", threshold: float | None = None
) -> list[Explanation]:
    """Return an explanation for each finding of `check_figures`, in the same order."""
    return [_explanation(reading, finding) for reading, finding in examine(answer, passages, question, threshold)]


def _explanation(reading: Reading, finding: Finding) -> Explanation:
    figure, working = finding.claim, reading.working
    return Explanation(
        text=figure.text,
        start=figure.start,
        end=figure.end,
        verdict=finding.verdict.value,
        risk=finding.risk,
        reasons=finding.reasons,
        read_as=_read_as(reading.claim),
        candidates=_possibilities(reading),
        working=WrittenWorking(worked(working.value, reading), working.outcome.name.lower()) if working else None,
    )


def _read_as(claim: Claim) -> ReadAs:
    return ReadAs(
        item=_item_words(claim),
        periods=tuple(filter(None, map(str, claim.query.when))),
        companies=tuple(company.name for company in claim.mention.companies),
        basis=claim.mention.basis.value,
        direction=_DIRECTIONS.get(claim.direction),
    )


def _item_words(claim: Claim) -> str:
    """The nearest words that name anything, as they are written: those of known line items, and other telling ones."""
    text = claim.query.subject.text
    in_items = {at for found in vocabulary().find(text) for at in range(found.start, found.end)}
    words = (word[0] for word in _WORD.finditer(text) if word.start() in in_items or terms_of(word[0]))
    return " ".join(dict.fromkeys(words))


def _possibilities(reading: Reading) -> tuple[Possibility, ...]:
    """The likeliest few candidates and, however unlikely, the best that has the figure's digits."""
    matches, rivals = reading.candidates.matches, reading.candidates.rivals
    chances = {one: exp(reading.chance(one)) for one in (*matches, *rivals)}
    # A reading shares out its chances among candidates of the figure's size, so others can take the sum past 1.
    whole = max(sum(chances.values()), 1.0)
    by_text: dict[str, Candidate] = {}
    for one in sorted(chances, key=lambda one: -one.score):
        by_text.setdefault(_text(one, reading), one)
    closest = reading.match or next(iter(matches), None)
    kept = {*list(by_text)[:CANDIDATES_SHOWN], closest and _text(closest, reading)}
    return tuple(_possibility(text, one, chances[one] / whole) for text, one in by_text.items() if text in kept)


def _text(candidate: Candidate, reading: Reading) -> str:
    """A calculation's result is left out if it cannot be put in the figure's unit, as an amount in per cent."""
    value = candidate.value
    other_kind = Dimension.AMOUNT if reading.claim.quantity.is_share else Dimension.SHARE
    return (
        str(value) if value.inputs and value.kind is other_kind and not candidate.agreement else worked(value, reading)
    )


def _possibility(text: str, candidate: Candidate, chance: float) -> Possibility:
    conflict = _conflict(candidate)
    return Possibility(text, round(chance, 4), candidate.agrees and not conflict, conflict)


def _conflict(candidate: Candidate) -> str | None:
    if candidate.agreement and candidate.agreement.fit is ScaleFit.OTHER_SCALE:
        return "scale"
    return "sign" if candidate.sign else "currency" if candidate.other_currency else None
