"""The challenge's scores, by its published rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from finrag.benchmarks.erc.formats import NOT_AVAILABLE, ChallengeTruth, SubmittedAnswer, Value

STRAY_PAGE_COST = 0.1
MISSED_POOL_COST = 0.25
EXACT, NEAR = 0.01, 0.1


@dataclass(frozen=True, slots=True)
class ChallengeScore:
    """`generation` is the challenge's G and `references` its R, which round 1 lacks."""

    generation: float
    references: float | None
    score: float
    maximum: float
    missing: int
    """Questions of the key that the submission leaves out."""
    wrong_numbers: int
    """Numbers given where another number, or N/A, is right."""

    def to_json(self) -> dict[str, float | None]:
        return {
            "G": round(self.generation, 2),
            "R": None if self.references is None else round(self.references, 2),
            "score": round(self.score, 2),
            "maximum": self.maximum,
            "missing": self.missing,
            "wrong_numbers": self.wrong_numbers,
        }


def score(key: Sequence[ChallengeTruth], submission: Sequence[SubmittedAnswer]) -> ChallengeScore:
    """Score by the rules of the key's round. A question that was left out earns nothing."""
    pairs = _paired(key, submission)
    missing, wrong = len(key) - len(pairs), sum(_is_wrong_number(*pair) for pair in pairs)
    if key[0].question.round == 1:
        points = sum(_worth(truth) * match(truth, entry.value) for truth, entry in pairs)
        return ChallengeScore(points, None, int(100 * points / sum(map(_worth, key))), 100, missing, wrong)
    generation = sum(match(truth, entry.value) for truth, entry in pairs)
    references = sum(reference_credit(*pair) for pair in pairs)
    return ChallengeScore(generation, references, generation + references / 2, 1.5 * len(key), missing, wrong)


def match(truth: ChallengeTruth, value: Value | None) -> float:
    """From 0 to 1: the best match among the accepted answers. Null matches none, not even N/A."""
    return 0.0 if value is None else max(_match(truth, gold, value) for gold in truth.accepted)


def reference_credit(truth: ChallengeTruth, entry: SubmittedAnswer) -> float:
    stray = sum(all(page not in pool for pool in truth.pools) for page in entry.pages)
    missed = sum(pool.isdisjoint(entry.pages) for pool in truth.pools)
    return max(0.0, 1 - STRAY_PAGE_COST * stray - MISSED_POOL_COST * missed)


def _paired(
    key: Sequence[ChallengeTruth], submission: Sequence[SubmittedAnswer]
) -> list[tuple[ChallengeTruth, SubmittedAnswer]]:
    """Round 1 pairs by position, and round 2 by the question's exact text, double spaces included."""
    if key[0].question.round == 1:
        return [(truth, submission[truth.position]) for truth in key if truth.position < len(submission)]
    by_text = {entry.question: entry for entry in submission}
    return [(truth, by_text[truth.question.text]) for truth in key if truth.question.text in by_text]


def _match(truth: ChallengeTruth, gold: str, value: Value) -> float:
    if _is_absent(gold) or _is_absent(value):
        return float(_is_absent(gold) and _is_absent(value))
    if truth.question.kind == "number":
        return _number_credit(gold, value, truth.question.round)
    if truth.question.kind == "names":
        wanted, given = _names(gold), _names(value)
        return len(wanted & given) / len(wanted | given)
    return float(_folded(gold) == _folded(value))


def _number_credit(gold: str, value: Value, round_number: int) -> float:
    try:
        wanted, given = float(gold), float(str(value))
    except ValueError:
        return 0.0
    error = abs(given - wanted)
    if round_number == 2:
        return float(error < EXACT * wanted)  # As published: a gold of zero or less never matches.
    return 1.0 if error <= EXACT * abs(wanted) else 0.5 * (error <= NEAR * abs(wanted))


def _worth(truth: ChallengeTruth) -> int:
    return 1 if any(map(_is_absent, truth.accepted)) else 2


def _is_wrong_number(truth: ChallengeTruth, entry: SubmittedAnswer) -> bool:
    is_given = entry.value is not None and not _is_absent(entry.value)
    return truth.question.kind == "number" and is_given and match(truth, entry.value) < 1


def _is_absent(value: Value) -> bool:
    return _folded(value) == _folded(NOT_AVAILABLE)


def _names(value: Value) -> set[str]:
    return {_folded(name) for name in (value if isinstance(value, list) else str(value).split(","))}


def _folded(value: Value) -> str:
    return str(value).strip().lower()
