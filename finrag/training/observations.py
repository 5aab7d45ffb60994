"""What each of the three models learns from an example. The two rankers need only sound answers."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import log

from finrag.training.choices import NO_TARGET, Choice
from finrag.training.labelled_pairs import LabelledAnswer
from finrag_core.weights import Features, Weights
from finrag_evals import Passage
from finrag_evals.figures.calculations import Calculations
from finrag_evals.figures.candidates import CandidateSearch
from finrag_evals.figures.checker import lay_out
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import PRECISE, ScaleFit
from finrag_evals.figures.readings import SPREAD, read_figures
from finrag_evals.figures.risk_features import RiskFeatures
from finrag_evals.figures.sheet import Sheet

ALL_ROWS, ALL_SENTENCES = 25, 12
STRIDE = 7
"""Of the far calculations that miss a claim's value, one stands for this many."""
PLAIN_SHARE = 0.25
"""Most figures are plainly quoted. This share of them stands for all."""


@dataclass(frozen=True, slots=True)
class Observed:
    """The evidence on each claim of an answer. Each group of `suspects` holds the position of a faulty claim."""

    example: LabelledAnswer
    evidence: list[Features]
    suspects: list[list[int]]
    texts: list[str]


def fact_choices(example: LabelledAnswer) -> Iterator[Choice]:
    """For each figure that is surely quoted: the facts, of which those with its value are the right ones."""
    sheet = sheet_of(example, {})
    for claim in sheet.claims:
        printed, ranking = sheet.printed[claim.position], sheet.rankings[claim.position]
        is_precise = sheet.digits[claim.position].width < PRECISE
        right = [
            fact
            for fact, agreement in printed.items()
            if agreement.fit is not ScaleFit.OTHER_SCALE
            if is_precise
            or (agreement.fit is ScaleFit.SAME and abs(fact.quantity.number) == abs(claim.quantity.number))
        ]
        if right and not claim.given:
            choice = Choice()
            for at, fact in enumerate(dict.fromkeys((*right, *ranking.shortlist(ALL_ROWS, ALL_SENTENCES)))):
                choice.parts.append(("", ranking.features(fact)))
                choice.add([at], 0.0 if at < len(right) else NO_TARGET)
            yield choice


def candidate_choices(example: LabelledAnswer, ranking: Weights) -> Iterator[Choice]:
    """For each figure: all that it could be. Those with its value are right, and so by chance is being none of them."""
    sheet, chance = sheet_of(example, ranking), random.Random(example.id)
    for claim in (claim for claim in sheet.claims if not claim.given):
        best = sheet.rankings[claim.position].best
        is_plain = any(one.fact is sheet.stated[claim.position].fact for one in best[:1])
        if is_plain and chance.random() > PLAIN_SHARE:
            continue
        search, calculations = CandidateSearch(claim, sheet, {}), Calculations(claim, sheet)
        close = search.printed() + search.scored(calculations.close())
        near = search.scored(calculations.far())
        right = [one for one in search.matching(close + near) if one.agrees]
        choice, parts = Choice(weight=1 / PLAIN_SHARE if is_plain else 1.0), {search.unexplained: 0}
        choice.add([0], log(min(sheet.digits[claim.position].width / SPREAD, 1) or 1))
        for one in right:
            # With no weights, a match's score is the log of its chance to give just these digits.
            choice.add([parts.setdefault(cue, len(parts)) for cue in one.cues], one.score)
        matched = {id(one.cues) for one in right}
        sampled = [one for one in search.scored(calculations.far(STRIDE)) if not search.matching([one])]
        for drafts, count in ((close, 1), (sampled, STRIDE)):
            for draft in (draft for draft in drafts if id(draft.cues) not in matched and search.is_alike(draft)):
                choice.add([parts.setdefault(cue, len(parts)) for cue in draft.cues], NO_TARGET, log(count))
        choice.parts = [(cue.group, cue.features) for cue in parts]
        yield choice


def observe(example: LabelledAnswer, ranking: Weights, candidates: Mapping[str, Weights]) -> Observed:
    sheet = sheet_of(example, ranking)
    readings = read_figures(sheet, candidates)
    evidence = RiskFeatures(sheet, readings, candidates)
    claims = list(readings)
    suspects = _grouped(example, claims, _suspects(example, claims)) if example.fault else []
    return Observed(example, list(map(evidence.on, readings.values())), suspects, [one.figure.text for one in claims])


def _grouped(example: LabelledAnswer, claims: list[Claim], suspects: list[int]) -> list[list[int]]:
    """Each of two figures that have changed places is faulty, and so is each that was made up."""
    if (example.fault == "swap" and len(suspects) == 2) or example.fault == "unfounded":
        texts = dict.fromkeys(claims[at].figure.text for at in suspects)
        return [[at for at in suspects if claims[at].figure.text == text] for text in texts]
    return [suspects]


def _suspects(example: LabelledAnswer, claims: list[Claim]) -> list[int]:
    """The figures within the faulty words. Where the fault is in a word, those of its sentence."""
    if not example.wrong or example.fault == "asked":
        return list(range(len(claims)))
    inside = [
        at
        for at, claim in enumerate(claims)
        if any(claim.figure.start < end and start < claim.figure.end for start, end in example.wrong)
    ]
    if inside and example.fault not in ("direction", "basis", "scale"):
        return inside
    start = example.wrong[0][0]
    nearest = sorted(range(len(claims)), key=lambda at: abs(claims[at].figure.start - start))
    return sorted({*inside, *nearest[: 1 if inside and example.fault == "scale" else 2]})


def sheet_of(example: LabelledAnswer, ranking: Weights) -> Sheet:
    return lay_out(example.answer, [Passage(text) for text in example.contexts], example.question, ranking)
