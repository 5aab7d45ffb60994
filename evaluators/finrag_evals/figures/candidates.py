"""Everything that a claim could be, ranked by its words. Printed and computed candidates share one score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import exp, log
from typing import NamedTuple

from finrag_core.facts import Fact, TableFact
from finrag_core.facts.ranking import line_of, neighbours
from finrag_core.mentions.subjects import TOTAL
from finrag_core.weights import Features, Weights, weigh
from finrag_evals.figures.calculations import Calculation, Calculations
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.cues import Cues
from finrag_evals.figures.digits import DigitMatch, ScaleFit
from finrag_evals.figures.outright import facts_under
from finrag_evals.figures.recipes import DIFFERENCE, SUM
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.signs import AGAINST_CHANGE, currency_differs, sign_conflict
from finrag_evals.figures.values import Value, computed

MOST_RIVALS = 5
MOST_PRINTED = 16
PLAIN = 1.0
"""A match that scores within this of the best candidate so far ends the search."""

_COMMONEST = ("unexplained", "difference", "growth", "ratio", "sum", "product")
_NONE: Weights = {}


@dataclass(slots=True, eq=False)
class WeightedCue:
    """Some evidence, the group of weights that applies to it, and the score that it earns."""

    group: str
    features: Features
    score: float


class Sketch(NamedTuple):
    """A candidate before its value is worked out in full."""

    score: float
    calculation: Calculation
    cues: tuple[WeightedCue, ...]


@dataclass(slots=True, eq=False)
class Candidate:
    """A value that a claim could be. `agreement` is set if it has the claim's digits."""

    value: Value
    score: float
    cues: tuple[WeightedCue, ...]
    agreement: DigitMatch | None = None
    sign: str | None = None
    """How the claim contradicts its sign."""
    other_currency: bool = False

    @property
    def agrees(self) -> bool:
        """Whether the claim has its digits, in a scale and a direction that it could have."""
        turned = self.sign == AGAINST_CHANGE and bool(self.value.recipe)
        return self.agreement is not None and self.agreement.fit is not ScaleFit.OTHER_SCALE and not turned


@dataclass(slots=True)
class Candidates:
    """`matches` have the claim's digits, and `rivals` are the best that do not. Both are ranked, the best first.

    `unexplained` scores the chance that the claim is something else still. `total` is the log of the sum over all.
    """

    matches: list[Candidate]
    rivals: list[Candidate]
    unexplained: WeightedCue
    total: float
    worded: float
    """How much more its wording suggests a quoted figure than a computed one."""
    printed: float
    """The score of all the printed candidates together."""
    computed: float
    """That of all the others, and of being none."""


class CandidateSearch:
    """Lists and scores the candidates for one claim: printed facts, then close calculations, then far ones."""

    def __init__(self, claim: Claim, sheet: Sheet, weights: Mapping[str, Weights]) -> None:
        self._claim, self._sheet, self._weights = claim, sheet, weights
        self._digits, self._cues = sheet.digits[claim.position], Cues(claim, sheet)
        self._wording = self._cues.of_claim()
        self._known: dict[tuple[str, object], WeightedCue] = {}
        self._operands: dict[Value, Features] = {}
        self.unexplained = self._cue("unexplained")

    def run(self, is_worked_out: bool = False) -> Candidates:
        """If the answer shows how it came by the claim, no far calculation can be what it meant."""
        drafts = self.printed()
        printed = log_sum([self.unexplained.score - 20, *(draft.score for draft in drafts if self.is_alike(draft))])
        matches = self.matching(drafts)
        if not self._is_plain(matches, drafts):
            calculations = Calculations(self._claim, self._sheet)
            close = self.scored(calculations.close())
            matches, drafts = matches + self.matching(close), drafts + close
            if not is_worked_out and not self._is_plain(matches, drafts):
                matches += self.matching(self.scored(calculations.far()))
        matched = {id(one.cues) for one in matches}
        matches = self._without_identities(matches)
        others = [draft for draft in drafts if id(draft.cues) not in matched]
        alike = list(filter(self.is_alike, others))
        best = (*nlargest(MOST_RIVALS, others, key=_score), *nlargest(1, alike, key=_score))
        rivals = map(self._built, {id(draft): draft for draft in best}.values())
        counted: list[Sketch | Candidate] = [*alike, *matches]
        total = log_sum([self.unexplained.score, *(one.score for one in counted)])
        worded = self._cue("printed").score - log_sum([self._cue(name).score for name in _COMMONEST])
        unprinted = (one for one in counted if one.cues[-1].group != "fact")
        rest = log_sum([self.unexplained.score, *(one.score for one in unprinted)])
        matches.sort(key=lambda one: -one.score)
        return Candidates(matches, [one for one in rivals if one], self.unexplained, total, worded, printed, rest)

    def printed(self) -> list[Sketch]:
        """The facts that rank best, those with the claim's digits, and those beside what is quoted nearby."""
        sheet, at, wording = self._sheet, self._claim.position, self._cue("printed")
        quoted = (value.fact for value in sheet.stated[max(at - 1, 0) : at + 2])
        facts = [*(one.fact for one in sheet.rankings[at].best[:MOST_PRINTED]), *sheet.printed[at]]
        facts += [one for fact in quoted if fact for one in neighbours(fact)[:12]]
        drafts = []
        for fact in dict.fromkeys(facts):
            cue, value = self._weighed("fact", self._cues.of_printed(fact)), sheet.value(fact)
            drafts.append(
                Sketch(wording.score + cue.score, Calculation(None, (value,), (), value.size), (wording, cue))
            )
        return drafts

    def scored(self, calculations: Iterable[Calculation]) -> list[Sketch]:
        drafts, tags = [], dict[Sequence[Value], tuple[str, ...]]()
        for one in calculations:
            recipe, first = one.recipe, one.operands[0]
            if not recipe:
                name, group = (first.recipe.name, "combined") if first.recipe else ("repeated", "repeated")
                cues: tuple[WeightedCue, ...] = self._cue(name), self._operand(group, first)
            elif len(one.operands) == 1:
                cues = self._cue(recipe.name), self._operand(recipe.family, first)
            else:
                if one.operands not in tags:
                    tags[one.operands] = self._cues.of_pair(*one.operands)
                cues = (
                    self._cue(recipe.name),
                    self._pair(recipe.name, tags[one.operands]),
                    self._operand(f"{recipe.family} of", first),
                    self._operand(f"{recipe.family} {'by' if recipe.ordered else 'of'}", one.operands[1]),
                )
            cues = *cues, self._gives(one)
            drafts.append(Sketch(sum([cue.score for cue in cues]), one, cues))
        return drafts

    def is_alike(self, draft: Sketch) -> bool:
        """Whether a draft is of the claim's order of size. Chances are shared out among those that are."""
        return self._digits.is_within_reach(draft.calculation.size, *draft.calculation.inputs)

    def matching(self, drafts: Iterable[Sketch]) -> list[Candidate]:
        """The drafts that have the claim's digits."""
        near = (draft for draft in drafts if self._digits.is_near(draft.calculation.size, loosely=True))
        return [one for one in map(self._built, near) if one and one.agreement]

    def _without_identities(self, matches: list[Candidate]) -> list[Candidate]:
        """A total less one part is the other part. Unless the words call for arithmetic, the claim quotes that part."""
        claim = self._claim
        if claim.direction or claim.operand or claim.mention.arithmetic:
            return matches
        printed = [one.value.fact for one in matches if one.value.fact and one.agrees]
        return [one for one in matches if not any(_only_gives_back(one.value, fact) for fact in printed)]

    def _is_plain(self, matches: Sequence[Candidate], drafts: Sequence[Sketch]) -> bool:
        """A match must also be far likelier than chance, and rest on nothing that may itself be wrong."""
        best = max((draft.score for draft in drafts if self.is_alike(draft)), default=0.0)
        least = max(best - PLAIN, self.unexplained.score + log(self._digits.width or 1) + 4)
        likely = (one for one in matches if one.score >= least and one.agrees and not one.sign)
        return any(all(leaf.fact for leaf in one.value.leaves()) for one in likely)

    def _built(self, draft: Sketch) -> Candidate | None:
        recipe, inputs, _, _ = draft.calculation
        if not (value := computed(recipe, inputs) if recipe else inputs[0]):
            return None
        if not (agreement := self._digits.agreement(value)):
            return Candidate(value, draft.score, draft.cues)
        if value.inputs and any(
            self._digits.agreement(one) == agreement for one in value.inputs if len(value.inputs) == 2
        ):
            return None  # The other input changes nothing.
        is_other_money = currency_differs(self._claim, value.currency) and not value.may_be_converted
        conflicts = sign_conflict(self._claim, value), is_other_money
        return Candidate(value, draft.score + log(agreement.chance), draft.cues, agreement, *conflicts)

    def _cue(self, name: str) -> WeightedCue:
        if (cue := self._known.get((name, None))) is None:
            cue = self._known[name, None] = self._weighed(name, self._wording)
        return cue

    def _gives(self, calculation: Calculation) -> WeightedCue:
        """Whether the inputs are money, and have a scale, as the claim is and has."""
        name = calculation.recipe.name if calculation.recipe else "one value"
        key = name, *(one.sort for one in calculation.inputs)
        if (cue := self._known.get(("gives", key))) is None:
            cue = self._known["gives", key] = self._weighed(f"{self._claim.query.form} wanted", {", ".join(key): 1.0})
        return cue

    def _pair(self, name: str, tags: tuple[str, ...]) -> WeightedCue:
        if (cue := self._known.get((name, tags))) is None:
            cue = self._known[name, tags] = self._weighed(f"{name} between", dict.fromkeys(tags, 1.0))
        return cue

    def _operand(self, group: str, value: Value) -> WeightedCue:
        if (cue := self._known.get((group, value))) is None:
            if value not in self._operands:
                self._operands[value] = self._cues.of_operand(value)
            cue = self._known[group, value] = self._weighed(f"{group} operand", self._operands[value])
        return cue

    def _weighed(self, group: str, features: Features) -> WeightedCue:
        return WeightedCue(group, features, weigh(features, self._weights.get(group, _NONE)))


def _only_gives_back(value: Value, fact: Fact) -> bool:
    """Whether a sum or a difference is of figures that stand with a fact in one sentence, or in one column."""
    if value.recipe not in (SUM, DIFFERENCE):
        return False
    parts = list(facts_under(value))
    if not isinstance(fact, TableFact):
        return all(part and line_of(part) == line_of(fact) for part in parts)
    whole, part = parts[0], parts[-1]
    if value.recipe is not DIFFERENCE or not (isinstance(whole, TableFact) and isinstance(part, TableFact)):
        return False
    is_in_line = all(one.row.table is fact.row.table and one.cell.column == fact.cell.column for one in (whole, part))
    return is_in_line and TOTAL in whole.row.label


def _score(draft: Sketch) -> float:
    return draft.score


def log_sum(scores: Sequence[float]) -> float:
    """The score of several candidates together."""
    top = max(scores)
    return top + log(sum([exp(score - top) for score in scores]))
