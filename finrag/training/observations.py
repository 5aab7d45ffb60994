"""What each of the three models learns from an example. The two rankers need only sound answers."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from math import log

from finrag.training.choices import NO_TARGET, Choice
from finrag.training.corpus import Example
from finrag_core.weights import Features, Weights
from finrag_evals import Passage
from finrag_evals.figures.candidates import Cue, Search
from finrag_evals.figures.checker import lay_out
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import Fit
from finrag_evals.figures.evidence import Evidence
from finrag_evals.figures.readings import SPREAD, read_figures
from finrag_evals.figures.sheet import Sheet

ALL_ROWS, ALL_SENTENCES = 25, 12
MOST_UNLIKELY = 60
"""How many of a claim's calculations that miss its value stand for the rest."""
LOOSE_MATCH = log(0.3)


@dataclass(frozen=True, slots=True)
class Observed:
    """The evidence on each claim of an answer, and the positions of those among which its fault is."""

    example: Example
    evidence: list[Features]
    suspects: list[int]
    texts: list[str]


def fact_choices(example: Example) -> Iterator[Choice]:
    """For each figure that is surely quoted: the facts, of which those with its value are the right ones."""
    sheet = _sheet(example, {})
    for claim in sheet.claims:
        printed, ranking = sheet.printed[claim.position], sheet.rankings[claim.position]
        is_precise = sheet.digits[claim.position].width < 0.011
        right = [
            fact
            for fact, agreement in printed.items()
            if agreement.fit is not Fit.OTHER_SCALE
            if is_precise or (agreement.fit is Fit.SAME and abs(fact.quantity.number) == abs(claim.quantity.number))
        ]
        if right and not claim.operand:
            choice = Choice()
            for at, fact in enumerate(dict.fromkeys((*right, *ranking.shortlist(ALL_ROWS, ALL_SENTENCES)))):
                choice.parts.append(("", ranking.features(fact)))
                choice.add([at], 0.0 if at < len(right) else NO_TARGET)
            yield choice


def candidate_choices(example: Example, ranking: Weights) -> Iterator[Choice]:
    """For each figure: all that it could be. Those with its value are right, and so by chance is being none of them."""
    sheet, chance = _sheet(example, ranking), random.Random(example.id)
    for claim in (claim for claim in sheet.claims if not claim.given):
        found = Search(claim, sheet, {}).run(thorough=True)
        targets = {
            id(one.cues): LOOSE_MATCH * one.agreement.loose for one in found.matches if one.agreement and one.agrees
        }
        choice, parts = Choice(), dict[Cue, int]()
        width = sheet.digits[claim.position].width
        choice.add([parts.setdefault(found.unexplained, 0)], log(min(width / SPREAD, 1) or 1))
        kept = min(MOST_UNLIKELY / (1 + sum(draft[1] is not None for draft in found.drafts)), 1)
        for _, recipe, inputs, cues in found.drafts:
            is_likely = not recipe or id(cues) in targets
            share = 1.0 if is_likely else max(kept, _salience(recipe.family, cues))
            if share == 1 or chance.random() < share:
                members = [parts.setdefault(cue, len(parts)) for cue in cues]
                choice.add(members, targets.get(id(cues), NO_TARGET), -log(share))
        choice.parts = [(cue.group, cue.features) for cue in parts]
        yield choice


def _salience(family: str, cues: tuple[Cue, ...]) -> float:
    """Calculations on neighbours are the hard ones to tell apart, so more of them are kept."""
    tags = cues[1].features
    close = any(
        tag.startswith(("same row", "same recipe", "same column", "stated together", "same sentence")) for tag in tags
    )
    return (0.6 if family in ("change", "ratio") else 0.2) * close


def observe(example: Example, ranking: Weights, candidates: Mapping[str, Weights]) -> Observed:
    sheet = _sheet(example, ranking)
    readings = read_figures(sheet, candidates)
    evidence = Evidence(sheet, readings)
    claims = list(readings)
    suspects = _suspects(example, claims) if example.fault else []
    return Observed(example, list(map(evidence.on, readings.values())), suspects, [one.figure.text for one in claims])


def changed_spans(sound: str, faulty: str) -> tuple[tuple[int, int], ...]:
    """Where a twin differs from its sound answer."""
    matcher = SequenceMatcher(None, sound, faulty, autojunk=False)
    return tuple((start, end) for kind, _, _, start, end in matcher.get_opcodes() if kind != "equal")


def _suspects(example: Example, claims: list[Claim]) -> list[int]:
    """The figures within the faulty words. Where the fault is in a word, those of its sentence."""
    if not example.wrong or example.fault == "asked":
        return list(range(len(claims)))
    inside = [
        at
        for at, claim in enumerate(claims)
        if any(claim.figure.start <= end and start <= claim.figure.end for start, end in example.wrong)
    ]
    if inside and example.fault not in ("direction", "basis"):
        return inside
    start = example.wrong[0][0]
    nearest = sorted(range(len(claims)), key=lambda at: abs(claims[at].figure.start - start))
    return sorted({*inside, *nearest[:2]})


def _sheet(example: Example, ranking: Weights) -> Sheet:
    return lay_out(example.answer, [Passage(text) for text in example.contexts], example.question, ranking)
