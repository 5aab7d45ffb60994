"""Reads an answer's conclusion again as if it were the whole answer, so that only the question says what it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.facts import Fact
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.questions import Question
from finrag_core.weights import Features, Weights
from finrag_evals.figures.answer_parser import read_answer
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.contradictions import LIKELY, NOT_ASKED, as_evidence, contradictions
from finrag_evals.figures.outright import cells_of_a_row, facts_under
from finrag_evals.figures.readings import NEVER, Reading, read_figures
from finrag_evals.figures.recipes import average
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value, computed

LEFT_OUT = {
    kind: f"question asks for what is left out: {kind.name.lower()}"
    for kind in (Arithmetic.AVERAGE, Arithmetic.SUM, Arithmetic.CHANGE, Arithmetic.RATIO)
}

_AVERAGING = frozenset((Arithmetic.AVERAGE, Arithmetic.SUM))
_CONCLUDING = lexicon.pattern("before_a_conclusion")


@dataclass(frozen=True, slots=True)
class Conclusion:
    """The claim that answers the question, and the value that the question points to if the answer lacks it."""

    claim: Claim
    wanted: Value | None
    evidence: Features


def read_conclusion(sheet: Sheet, readings: Mapping[Claim, Reading], weights: Mapping[str, Weights]) -> Conclusion:
    """The conclusion is the figure that is called one, or the last that is worked out, or else the first."""
    said = [claim for claim in readings if _CONCLUDING.search(claim.lead) and not claim.operand]
    results = [claim for claim, reading in readings.items() if reading.working and not reading.working.step]
    last = (said or results or list(readings)[:1])[-1]
    claim = next(one for one in readings if one is last or (one.quantity == last.quantity and not one.operand))
    evidence: Features = {"conclusion is marked": 1 + bool(results) + 2 * bool(said)}
    question = sheet.answer.question
    if question.asks_for_words or not question.mention.subject:
        return Conclusion(claim, None, evidence)
    sources = [source for one in readings.values() if (source := one.source)]
    done = frozenset().union(*(source.arithmetic for source in sources))
    evidence |= {LEFT_OUT[kind]: 1.0 for kind in question.mention.arithmetic - done if kind in LEFT_OUT}
    lacks_its_average = question.mention.arithmetic <= _AVERAGING and LEFT_OUT[Arithmetic.AVERAGE] in evidence
    mean = _mean_of_a_row(sources) if said and lacks_its_average else None
    if mean and not any(one.digits.states(mean) for one in readings.values()):
        return Conclusion(claim, mean, evidence | as_evidence(NOT_ASKED))
    alone = Sheet(read_answer(last.figure.text, question.text, sheet.answer.companies), sheet.ranker)
    if not (reading := next(iter(read_figures(alone, weights).values()), None)):
        return Conclusion(claim, None, evidence)
    evidence["conclusion is as asked"] = reading.chance(*reading.founded) - NEVER + 1
    rival = reading.rival
    if not rival or any(one.digits.states(rival.value) for one in readings.values()):
        return Conclusion(claim, None, evidence)
    lead = rival.score - (reading.match.score if reading.match else reading.by_chance)
    evidence["question leads to another value"] = reading.chance(rival) - NEVER
    evidence["question leads away"] = max(min(lead, 12), -4) + 5
    evidence["asked value is computed"] = 1 + bool(rival.value.inputs)
    evidence["asked value is far"] = reading.digits.distance(rival.value)
    evidence["asked value over unexplained"] = rival.score - reading.candidates.unexplained.score + 10
    used = {leaf.fact for source in sources for leaf in source.leaves()}
    leaves = [leaf.fact in used for leaf in rival.value.leaves()]
    evidence["asked value has the answer's inputs"] = 1 + sum(leaves) / len(leaves)
    if ((said or results) and _is_misapplied(reading, used, question)) or (said and contradictions(reading, alone)):
        evidence |= as_evidence(NOT_ASKED)
    return Conclusion(claim, rival.value, evidence)


def _is_misapplied(reading: Reading, used: set[Fact | None], question: Question) -> bool:
    """Whether the question asks for a ratio of the vocabulary, and the answer gets another value from its rows."""
    rival, mention = reading.rival, question.mention
    if not (rival and rival.value.item) or rival.value.item is not mention.subject.item:
        return False
    is_a_level = Arithmetic.CHANGE not in mention.arithmetic
    return is_a_level and reading.chance(rival) > LIKELY and used <= {None, *facts_under(rival.value)}


def _mean_of_a_row(sources: Sequence[Value]) -> Value | None:
    """The average of the figures that an answer quotes, if they are one row's for different periods."""
    quoted = {leaf.fact: leaf for source in sources for leaf in source.leaves() if leaf.fact}
    mean = computed(average(len(quoted)), list(quoted.values())) if len(quoted) > 1 else None
    return mean if mean and len({cell.period for cell in cells_of_a_row(mean)}) == len(quoted) else None
