"""The evidence for what a claim is: a printed figure, or a calculation on some values. Its size plays no part."""

import re
from bisect import bisect
from collections.abc import Sequence

from finrag_core import lexicon
from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import line_of
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import PeriodMatch, best_match, fits, time_between
from finrag_core.mentions.arithmetic import arithmetic_words
from finrag_core.mentions.subjects import TOTAL, subject_of
from finrag_core.text.words import terms_of
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.recipes import Dimension
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

SUPPOSING = lexicon.pattern("supposing")
INFERRING = lexicon.pattern("inferring")
_TOKEN = re.compile(r"[a-z]+|[%=≈(:/]")
_FAR = 8.0
_SCORES = (4, 7, 10, 13, 16)
_PROPORTIONS = (0.001, 0.2, 0.7, 1, 1.4, 5, 1000)
_REVENUE = terms_of("revenue")


class Cues:
    """One claim's view of the values around it."""

    def __init__(self, claim: Claim, sheet: Sheet) -> None:
        self._claim, self._sheet, self._ranking = claim, sheet, sheet.rankings[claim.position]
        best = self._ranking.best
        reaches = sheet.digits[claim.position].is_within_reach
        values = ((one, sheet.value(one.fact)) for one in best)
        self._best = next((one.score for one, value in values if reaches(value.size, value)), 0.0)
        self._best_name = max((one.name for one in best), default=0.0)
        self._best_time = max((one.time for one in best), default=0.0)
        self._after = terms_of(claim.phrase.after)
        self._said = self._ranking.wording.terms
        self._periods = tuple({*claim.span, *claim.query.when, *sheet.answer.question.mention.periods})
        self._quoted = self._quoted_by_others()
        self._leaves: dict[Value, Features] = {}
        self._role = "compared" if claim.query.comparative else "named" if claim.phrase.named else "unnamed"

    def of_claim(self) -> Features:
        """What the claim's words say of how it came about."""
        claim, query = self._claim, self._claim.query
        phrase, asked = claim.phrase, self._sheet.answer.question.mention.arithmetic
        form = query.form
        tags = ["any", form, f"{form} {'change' if claim.direction else 'level'}", self._role, str(claim.mention.basis)]
        tags += [f"names {kind.name.lower()}" for kind in claim.mention.arithmetic]
        tags += [f"{self._role}, asked for {kind.name.lower()}" for kind in asked]
        if not phrase.named:
            tags += [f'{form}, "{word}" asked' for word in arithmetic_words(self._sheet.answer.question.asking)]
        tags += [f"says {time}" for time in phrase.times]
        tags.append(f"best fact scores {bisect(_SCORES, self._best)}")
        if last := self._last_alike():
            tags.append(f"last {'cell' if claim.column else 'figure'} like it is {'' if last.fact else 'not '}printed")
        before, after = _TOKEN.findall(phrase.before[-60:].lower()), _TOKEN.findall(phrase.after[:40].lower())
        tags += [f'"{word}" before' for word in before[-4:]] + [f'"{word}" after' for word in after[:3]]
        flags = {
            "operand": claim.operand,
            "cell": claim.column,
            "hedged": self._sheet.digits[claim.position].hedged,
            "supposed": SUPPOSING.search(claim.lead),
            "inferred": INFERRING.search(f"{claim.lead[-80:]} {phrase.after}"),
            "range": phrase.bounds,
            "restated": phrase.link.name == "RESTATES",
        }
        return dict.fromkeys((*tags, *(name for name, found in flags.items() if found)), 1.0)

    def _last_alike(self) -> Value | None:
        claim = self._claim
        for value in reversed(self._sheet.stated[max(claim.position - 12, 0) : claim.position]):
            other = value.claim
            assert other
            is_alike = other.query.form == claim.query.form and bool(other.direction) == bool(claim.direction)
            if is_alike and other.column == claim.column and not other.given:
                return value
        return None

    def of_printed(self, fact: Fact) -> Features:
        """How well the words describe a fact, and where it stands to those that the other claims quote."""
        ranked = self._ranking.of(fact)
        found = {"name": ranked.name / 4, "time": ranked.time / 4, "kind": ranked.kind / 4}
        found["behind the best"] = min(max(self._best - ranked.score, 0), _FAR) / 4
        for where, quoted in self._quoted.items():
            if place := next((name for name, key in _places(fact) if key in quoted), None):
                found[f"{self._role}, {place} as {where}"] = 1.0
        return found

    def of_operand(self, value: Value) -> Features:
        """Where a value stands in the answer, and how well the words describe it."""
        if value.inputs:
            return self._of_combined(value)
        if value not in self._leaves:
            self._leaves[value] = self._of_leaf(value)
        return self._leaves[value]

    def _of_leaf(self, value: Value) -> Features:
        found: Features = {"change" if value.direction else "compared" if value.comparative else "level": 1.0}
        found["share"] = float(value.letter == "s")
        if value.claim:
            found |= self._of_stated(value.claim)
            found["printed" if value.fact else "not printed"] = 1.0
        elif not value.fact:
            found["from the question"] = 1.0
        if fact := value.fact:
            ranked = self._ranking.of(fact)
            label = fact.row.label | fact.column_terms if isinstance(fact, TableFact) else fact.subject.terms
            found["name"] = max(1 - (self._best_name - ranked.name) / _FAR, 0)
            found["best name"] = float(ranked.name > self._best_name - 0.5)
            found["time"] = max(1 - (self._best_time - ranked.time) / _FAR, 0)
            found["best time"] = float(ranked.time > self._best_time - 0.5)
            found["label said"] = len(label & self._said) / len(label) if label else 0.0
            found["named after the figure"] = float(bool(label & self._after))
            found["total"], found["revenue"] = float(TOTAL in label), float(label - {TOTAL, "net"} == _REVENUE)
            found["prose"] = float(isinstance(fact, ProseFact))
            for where, quoted in self._quoted.items() if not value.claim else ():
                if line_of(fact) in quoted:
                    found[f"same line as {where}"] = 1.0
        if value.period and self._claim.query.when:
            found[f"{best_match(value.period, self._claim.query.when).name.lower()} period"] = 1.0
        return found

    def of_pair(self, first: Value, second: Value) -> tuple[str, ...]:
        """How two operands stand to each other."""
        step = time_between(first.period, second.period)
        tags = [step, _proportion(first, second)]
        if first.kind is second.kind is Dimension.AMOUNT and bool(first.currency) != bool(second.currency):
            tags.append("money first" if first.currency else "money second")
        if first.fact and second.fact:
            tags += self._of_printed_pair(first.fact, second.fact, step)
        if first.claim and second.claim:
            tags += self._of_stated_pair(first.claim, second.claim)
        if first.recipe and second.recipe:
            tags.append(f"same recipe, {step}")
        if second.comparative and not first.comparative:
            tags.append("second is compared")
        if second.direction:
            tags.append(f"second is a {'rise' if second.direction > 0 else 'fall'}, {self._role}")
        if step == "a longer period" and leaves_a_quarter(first.period, second.period, self._claim.query.when):
            tags.append("leaves the period named")
        if step.startswith("after"):
            tags += [f"{step}, says {time}" for time in self._claim.query.times]
            if len(self._periods) > 1:
                tags.append("base is named" if fits(second.period, self._periods) else "base is not named")
        return tuple(tags)

    def _of_printed_pair(self, one: Fact, other: Fact, step: str) -> list[str]:
        if line_of(one) == line_of(other):
            if isinstance(one, TableFact) and isinstance(other, TableFact):
                heading = "same heading" if one.column_terms == other.column_terms else "other heading"
                return ["same row", f"same row, {step}", heading]
            return ["same sentence of a passage", f"same sentence of a passage, {step}"]
        tags = ["both are named"] if self._is_said(one) and self._is_said(other) else []
        if isinstance(one, TableFact) and isinstance(other, TableFact) and one.row.table is other.row.table:
            tags.append("same column" if one.cell.column == other.cell.column else "other row and column")
            tags += ["next row"] if abs(one.row.position - other.row.position) == 1 else []
            tags += ["same label"] if one.row.label == other.row.label else []
        elif one.origin is not other.origin:
            tags.append("other passage")
        return tags

    def _is_said(self, fact: Fact) -> bool:
        """Whether the claim's own words have some of a fact's name."""
        label = fact.row.label if isinstance(fact, TableFact) else fact.subject.terms
        return not label.isdisjoint(self._ranking.wording.name)

    def _of_combined(self, value: Value) -> Features:
        assert value.recipe
        each = [self.of_operand(leaf) for leaf in list(value.leaves())[:6]]
        found: Features = {f"is {value.recipe.name}": 1.0, "inputs": min(len(value.inputs), 6) / 4}
        for features in each:
            for name, size in features.items():
                found[f"inputs: {name}"] = found.get(f"inputs: {name}", 0.0) + size / len(each)
        found["least said"] = min(features.get("label said", 0.0) for features in each)
        if value.item:
            words = self._claim.query.words.items()
            place = next((at for at, subject in words if any(item is value.item for item, _ in subject.items)), "input")
            found[f"formula named by {place}"] = 1.0
        if value.period and self._claim.query.when:
            found[f"{best_match(value.period, self._claim.query.when).name.lower()} period"] = 1.0
        return found

    def _of_stated(self, other: Claim) -> Features:
        claim, apart = self._claim, other.position - self._claim.position
        found = {f"{min(abs(apart), 4)} {'after' if apart > 0 else 'before'}": 1.0, self._beside(other): 1.0}
        own, theirs = claim.query.subject.terms, other.query.subject.terms
        found["shared words"] = len(own & theirs) / len(own | theirs) if own else 0.0
        found["named after the figure"] = float(bool(theirs & self._after))
        found["given"], found["an operand"] = float(other.given), float(other.operand)
        if claim.column and other.column and other.sentence == claim.sentence:
            found["revenue"] = float(bool(subject_of(other.phrase.before).terms & _REVENUE))
        return found

    def _of_stated_pair(self, first: Claim, second: Claim) -> list[str]:
        tags = ["stated in order" if first.position < second.position else "stated in reverse"]
        if first.sentence == second.sentence:
            tags.append(f"stated together, {self._beside(first)}")
        if first.query.subject.terms == second.query.subject.terms:
            tags.append("stated under one name")
        if any(one.new is first and one.old is second for one in self._sheet.answer.comparisons):
            tags.append(f"compared, {self._beside(first)}")
        return tags

    def _beside(self, other: Claim) -> str:
        claim = self._claim
        if other.sentence == claim.sentence:
            return "in the row" if claim.column else "in the sentence"
        if claim.column and other.column == claim.column:
            return "in the column"
        return "in the sentence before" if other.sentence == claim.sentence - 1 else "elsewhere"

    def _quoted_by_others(self) -> dict[str, set[object]]:
        claim, quoted = self._claim, dict[str, set[object]]()
        for value in self._sheet.stated[max(claim.position - 30, 0) : claim.position + 30]:
            if (other := value.claim) and other is not claim and value.fact:
                where = self._beside(other)
                if where == "in the sentence" and abs(other.position - claim.position) == 1:
                    where = "the last" if other.position < claim.position else "the next"
                quoted.setdefault(where, set()).update(key for _, key in _places(value.fact))
        return quoted


def leaves_a_quarter(longer: Period | None, shorter: Period | None, named: Sequence[Period]) -> bool:
    """Whether a period less its first months is a quarter that is named, as a year less nine months is the fourth."""
    if not (longer and shorter and shorter.months):
        return False
    months = longer.months or 12
    quarter = Period(longer.fiscal_year, months // 3, 3)
    is_of_one_year = longer.fiscal_year == shorter.fiscal_year and months - shorter.months == 3
    return is_of_one_year and best_match(quarter, named) <= PeriodMatch.POSSIBLE


def _proportion(first: Value, second: Value) -> str:
    if first.letter != second.letter or not second.size:
        return "any sizes"
    return f"sizes {bisect(_PROPORTIONS, abs(first.size / second.size))}"


def _places(fact: Fact) -> list[tuple[str, object]]:
    """What a fact shares with others, the closest first. That another claim quotes the fact itself must not count
    against it, or two that have changed places would excuse each other."""
    places: list[tuple[str, object]] = [("same line", line_of(fact))]
    if isinstance(fact, TableFact):
        places += [("same column", (fact.row.table, fact.cell.column)), ("same table", fact.row.table)]
    return [*places, ("same passage", fact.origin)]
