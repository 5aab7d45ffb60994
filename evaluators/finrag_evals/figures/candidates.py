"""Everything that a claim could be, ranked by its words. Printed and computed candidates share one score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import combinations, product
from math import exp, log, log10

from finrag_core.facts import TableFact
from finrag_core.facts.ranking import line_of, neighbours
from finrag_core.finance.quantities import Unit
from finrag_core.finance.timing import order
from finrag_core.weights import Features, Weights, weigh
from finrag_evals.figures import recipes
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.cues import Cues, time_between
from finrag_evals.figures.digits import Agreement, Fit
from finrag_evals.figures.operands import Operands, is_beside
from finrag_evals.figures.recipes import Kind, Recipe
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.signs import AGAINST_CHANGE, currency_differs, sign_conflict
from finrag_evals.figures.values import Value, computed

MOST_KEPT = 5
MOST_CROSSED = 6
"""How many of the best facts are tried against each stated figure."""
NEARLY = 0.06
"""How far apart, in powers of ten, a result and a claim may be for the rounding of operands to be tried."""
UNEXPLAINED = "unexplained"

_NONE: Weights = {}


@dataclass(slots=True, eq=False)
class Cue:
    """Some evidence, the group of weights that applies to it, and the score that it earns."""

    group: str
    features: Features
    score: float


Draft = tuple[float, Recipe | None, Sequence[Value], tuple[Cue, ...]]
"""A candidate before its value is worked out in full: its score, its recipe if any, its inputs and its cues."""


@dataclass(slots=True, eq=False)
class Candidate:
    """A value that a claim could be. `agreement` is set if it has the claim's digits."""

    value: Value
    score: float
    cues: tuple[Cue, ...]
    agreement: Agreement | None = None
    sign: str | None = None
    """How the claim contradicts its sign."""
    other_currency: bool = False

    @property
    def agrees(self) -> bool:
        """Whether the claim has its digits, in a scale and a direction that it could have."""
        turned = self.sign == AGAINST_CHANGE and bool(self.value.recipe)
        return bool(self.agreement) and self.agreement.fit is not Fit.OTHER_SCALE and not turned


@dataclass(slots=True)
class Candidates:
    """`matches` have the claim's digits, and `rivals` are the best that do not. Both are ranked, the best first.

    `unexplained` scores the chance that the claim is something else still. `total` is the log of the sum over all.
    """

    matches: list[Candidate]
    rivals: list[Candidate]
    unexplained: Cue
    total: float
    printed: float
    """The score of all the printed candidates together."""
    drafts: list[Draft] = field(default_factory=list)


class Search:
    """Lists and scores the candidates for one claim."""

    def __init__(self, claim: Claim, sheet: Sheet, weights: Mapping[str, Weights]) -> None:
        self._claim, self._sheet, self._weights = claim, sheet, weights
        self._digits, self._cues = sheet.digits[claim.position], Cues(claim, sheet)
        self._wording = self._cues.of_claim()
        self._known: dict[tuple[str, object], Cue] = {}
        self._operands: dict[Value, Features] = {}

    def run(self, thorough: bool = False) -> Candidates:
        """Calculations are not tried if the fact that the words name best has the claim's value, unless `thorough`."""
        printed = self._printed()
        matches = [one for draft in printed if draft[2][0].fact in self._own and (one := self._built(draft))]
        drafts = list(printed)
        searched = thorough or not self._is_plain(matches, printed)
        if searched:
            near, far = self._calculations()
            matches += [one for one in map(self._built, near) if one and one.agreement]
            drafts += near + far
        matched = {id(one.cues) for one in matches}
        others = nlargest(MOST_KEPT, (one for one in drafts if id(one[3]) not in matched), key=lambda one: one[0])
        unexplained = self._cue(UNEXPLAINED)
        scores = [unexplained.score, *(draft[0] for draft in drafts)]
        return Candidates(
            sorted(matches, key=lambda one: -one.score),
            [one for one in map(self._built, others) if one],
            unexplained,
            log_sum(scores),
            log_sum([unexplained.score - 20, *(draft[0] for draft in printed)]),
            drafts if thorough else [],
        )

    @property
    def _own(self) -> Mapping[object, Agreement]:
        return self._sheet.printed[self._claim.position]  # type: ignore[return-value]

    def _is_plain(self, matches: Sequence[Candidate], printed: Sequence[Draft]) -> bool:
        best = max((draft[0] for draft in printed), default=0.0)
        return any(one.score >= best and one.agrees and not one.sign for one in matches) and self._digits.width < 0.02

    def _printed(self) -> list[Draft]:
        ranking, wording = self._sheet.rankings[self._claim.position], self._cue("printed")
        at = self._claim.position
        beside = (value.fact for value in self._sheet.stated[max(at - 2, 0) : at + 3] if value.claim is not self._claim)
        facts = [*(one.fact for one in ranking.best[:30]), *self._sheet.printed[at]]
        facts += [one for fact in (*beside, self._sheet.stated[at].fact) if fact for one in neighbours(fact)[:12]]
        drafts: list[Draft] = []
        for fact in dict.fromkeys(facts):
            cue = self._weighed("fact", self._cues.of_printed(fact))
            drafts.append((wording.score + cue.score, None, (self._sheet.value(fact),), (wording, cue)))
        return drafts

    def _calculations(self) -> tuple[list[Draft], list[Draft]]:
        """Those whose result is near the claim's digits, and the others."""
        operands = Operands(self._claim, self._sheet)
        near: list[Draft] = []
        far: list[Draft] = []
        wanted, reach = self._digits.log, NEARLY + self._digits.width
        for size, draft in (*self._of_one(operands), *self._of_two(operands)):
            is_near = not size or abs((log10(abs(size)) - wanted + 0.5) % 1 - 0.5) < reach
            (near if is_near else far).append(draft)
        return near, far

    def _of_one(self, operands: Operands) -> Iterator[tuple[float, Draft]]:
        unprinted = [value for value in operands.others if not value.fact]
        for group, values in (("repeated", unprinted), ("combined", operands.combined)):
            for value in values:
                if self._could_be(value.kind, value.currency) or group == "repeated":
                    name = value.recipe.name if value.recipe else group
                    cues = self._cue(name), self._operand(group, value)
                    yield value.size, (cues[0].score + cues[1].score, None, (value,), cues)
        for value in dict.fromkeys((*operands.stated[:5], *self._best_facts(operands)[:3])):
            for recipe in recipes.OF_ONE:
                if (kind := recipe.gives.get(value.letter)) and self._could_be(kind, value.currency):
                    cues = self._cue(recipe.name), self._operand(recipe.family, value)
                    yield recipe.apply(value.size), (cues[0].score + cues[1].score, recipe, (value,), cues)

    def _of_two(self, operands: Operands) -> Iterator[tuple[float, Draft]]:
        usable: dict[tuple[str, bool], list[Recipe]] = {}
        for one, other in dict.fromkeys(self._pairs(operands)):
            for first, second, is_reversed in ((one, other, False), (other, one, True)):
                currency = first.currency or second.currency
                key = first.letter + second.letter, bool(currency)
                if key not in usable:
                    kinds = ((recipe, recipe.gives.get(key[0])) for recipe in recipes.OF_TWO)
                    usable[key] = [recipe for recipe, kind in kinds if kind and self._could_be(kind, currency)]
                if not (tried := usable[key]):
                    continue
                tags = self._cues.of_pair(first, second)
                if "after years" in tags and key[0] == "aa" and self._claim.quantity.is_share:
                    years = order(first.period)[0] - order(second.period)[0]
                    tried = [*tried, recipes.compound_growth(years)]
                for recipe in tried:
                    if is_reversed and not recipe.ordered:
                        continue
                    inputs = _as_taken(recipe, first, second)
                    try:
                        size = recipe.apply(inputs[0].size, inputs[1].size)
                    except ArithmeticError:
                        continue
                    cues = (
                        self._cue(recipe.name),
                        self._pair(recipe.name, tags),
                        self._operand(f"{recipe.family} of", first),
                        self._operand(f"{recipe.family} by" if recipe.ordered else f"{recipe.family} of", second),
                    )
                    yield size, (cues[0].score + cues[1].score + cues[2].score + cues[3].score, recipe, inputs, cues)

    def _pairs(self, operands: Operands) -> Iterator[tuple[Value, Value]]:
        best = self._best_facts(operands)
        rows = [line for line in operands.lines if isinstance(line[0].fact, TableFact)]
        prose = [value for line in operands.lines[len(rows) :] for value in line]
        pairs = [*combinations(operands.stated, 2), *product(operands.stated[:6], best), *combinations(best, 2)]
        for line in operands.lines:
            pairs += combinations(line, 2)
        for upper, lower in combinations(rows, 2):
            if upper is rows[0] or upper is rows[1] or any(value.claim for value in upper):
                pairs += ((one, other) for one, other in product(upper, lower) if is_beside(one, other))
        pairs += product(operands.stated[:2], prose)
        for one, other in combinations(operands.combined, 2):
            if one.recipe and other.recipe and one.recipe.text == other.recipe.text and _follow(one, other):
                pairs.append((one, other))
        steps = [one for one in operands.combined if one.item or (len(one.inputs) == 2 and one.kind is Kind.AMOUNT)]
        pairs += ((one, other) for one, other in product(steps[:10], (*operands.stated[:5], *best[:3])))
        seen: set[tuple[int, int]] = set()
        for one, other in pairs:
            if one is not other and (id(other), id(one)) not in seen and not _overlap(one, other):
                seen.add((id(one), id(other)))
                yield one, other

    def _best_facts(self, operands: Operands) -> list[Value]:
        ranking = self._sheet.rankings[self._claim.position]
        ranked = {value: ranking.of(value.fact) for line in operands.lines for value in line if value.fact}
        return nlargest(MOST_CROSSED, ranked, key=lambda value: ranked[value].name + ranked[value].time)

    def _could_be(self, kind: Kind, currency: str | None) -> bool:
        """Whether a claim of this form could state a result of some kind."""
        said = self._claim.quantity
        if said.is_share or said.unit is Unit.TIMES:
            return kind is not Kind.AMOUNT or not currency
        return kind is not Kind.SHARE or said.is_bare

    def _built(self, draft: Draft) -> Candidate | None:
        score, recipe, inputs, cues = draft
        if not (value := computed(recipe, inputs) if recipe else inputs[0]):
            return None
        if not (agreement := self._digits.agreement(value)):
            return Candidate(value, score, cues)
        claim = self._claim
        return Candidate(
            value, score, cues, agreement, sign_conflict(claim, value), currency_differs(claim, value.currency)
        )

    def _cue(self, name: str) -> Cue:
        if (cue := self._known.get((name, None))) is None:
            cue = self._known[name, None] = self._weighed(name, self._wording)
        return cue

    def _pair(self, name: str, tags: tuple[str, ...]) -> Cue:
        if (cue := self._known.get((name, tags))) is None:
            cue = self._known[name, tags] = self._weighed(f"{name} between", dict.fromkeys(tags, 1.0))
        return cue

    def _operand(self, group: str, value: Value) -> Cue:
        if (cue := self._known.get((group, value))) is None:
            if value not in self._operands:
                self._operands[value] = self._cues.of_operand(value)
            cue = self._known[group, value] = self._weighed(f"{group} operand", self._operands[value])
        return cue

    def _weighed(self, group: str, features: Features) -> Cue:
        return Cue(group, features, weigh(features, self._weights.get(group, _NONE)))


def log_sum(scores: Sequence[float]) -> float:
    """The score of several candidates together."""
    top = max(scores)
    return top + log(sum([exp(score - top) for score in scores]))


def _as_taken(recipe: Recipe, first: Value, second: Value) -> tuple[Value, Value]:
    """Costs are printed with either sign, so signs count only between the periods of one item and in a total."""
    if first.size >= 0 and second.size >= 0:
        return first, second
    if recipe.family == "change" and time_between(first.period, second.period) != "same period":
        return first, second
    if recipe is recipes.SUM or recipe is recipes.MEAN:
        return first, second
    return first.unsigned(), second.unsigned()


def _follow(one: Value, other: Value) -> bool:
    """Whether two results are of the same rows in different columns."""
    lines = [[leaf.fact and line_of(leaf.fact) for leaf in value.leaves()] for value in (one, other)]
    return (lines[0] == lines[1] and None not in lines[0]) or one.recipe is recipes.MEAN


def _overlap(one: Value, other: Value) -> bool:
    return one.fact is other.fact and one.fact is not None
