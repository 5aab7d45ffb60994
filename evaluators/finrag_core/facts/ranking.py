"""Ranks facts by how well a query describes them. Values play no part, or swapped figures would excuse each other.

A score is a weighted sum of named evidence, in three parts: the name, the time, and the kind of figure.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import nlargest
from importlib.resources import files

from finrag_core.facts.fact import Fact, FactRow, ProseFact, TableFact
from finrag_core.facts.fact_query import Query, form_of
from finrag_core.facts.naming import Lexis, Wording
from finrag_core.facts.passage_facts import Facts, PassageFacts
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import PeriodMatch, best_match, order, years_before
from finrag_core.mentions.figure_periods import times_in
from finrag_core.text.words import terms_of
from finrag_core.weights import Features, Weights, weigh

MOST_ROWS = 8
MOST_SENTENCES = 4
MOST_COLUMNS = 40

_ENDS = {"low": "low", "min": "low", "high": "high", "max": "high"}


@cache
def fitted_weights() -> Weights:
    """The weights that `make weights` wrote."""
    weights: Weights = json.loads(files(__package__).joinpath("ranking.json").read_text("utf-8"))
    return weights


@dataclass(slots=True, eq=False)
class Ranked:
    """A fact with its score, and the three parts of that."""

    fact: Fact
    name: float
    time: float
    kind: float
    score: float


class Ranker:
    """Ranks the facts of some passages for any number of queries."""

    def __init__(self, facts: Facts, weights: Weights | None = None) -> None:
        self.facts, self.weights = facts, fitted_weights() if weights is None else weights
        self.sentences = [
            (passage, at, terms_of(passage.contents.prose[slice(*passage.contents.sentences[at])]))
            for passage in facts.passages
            for at in dict.fromkeys(passage.contents.sentence_at(one.start) for one in passage.contents.numbers)
        ]
        tables = [table for passage in facts.passages for table in passage.tables]
        self.lexis = Lexis(
            (
                *(row.terms for row in facts.rows),
                *(terms for table in tables for terms in (table.title, *table.columns) if terms),
                *(terms for _, _, terms in self.sentences),
            )
        )
        self._ages: dict[FactRow | tuple[PassageFacts, int], dict[Period | None, int]] = {}

    def rank(self, query: Query) -> "Ranking":
        return Ranking(self, query)

    def latest(self, fact: Fact) -> Period | None:
        """The last period of a fact's row or sentence that is as long as its own."""
        months = fact.period and fact.period.months
        return next((period for period in self._periods(fact) if period and period.months == months), None)

    def age(self, fact: Fact) -> int:
        """How many later periods of the same length a fact's row or sentence has."""
        return self._periods(fact).get(fact.period, 0)

    def _periods(self, fact: Fact) -> dict[Period | None, int]:
        line = line_of(fact)
        if line not in self._ages:
            periods = sorted({one.period for one in neighbours(fact) if one.period}, key=order, reverse=True)
            self._ages[line] = {
                period: sum(later.months == period.months for later in periods[:at])
                for at, period in enumerate(periods)
            }
        return self._ages[line]


class Ranking:
    """The facts as one query sees them. `best` holds the likely ones, and `of` scores any other."""

    def __init__(self, ranker: Ranker, query: Query) -> None:
        self.query, self.wording, self._ranker = query, Wording(query, ranker.lexis), ranker
        self._ranked: dict[Fact, Ranked] = {}
        self._scores: dict[object, float] = {}

    @cached_property
    def best(self) -> list[Ranked]:
        """The facts of the rows and sentences that share most with the query, the likeliest first."""
        return sorted(map(self.of, self.shortlist(MOST_ROWS, MOST_SENTENCES)), key=lambda one: -one.score)

    def shortlist(self, rows: int, sentences: int) -> Iterator[Fact]:
        pull, synonyms = self.wording.pull, self.wording.synonyms
        companies = self.query.mention.companies

        def of_row(row: FactRow) -> float:
            is_anothers = bool(companies and row.company and row.company not in companies)
            return pull(row.label | synonyms(row)) + pull(row.extra) / 2 - len(row.label) / 20 - is_anothers

        for row in nlargest(rows, self._ranker.facts.rows, key=of_row):
            yield from row.facts[:MOST_COLUMNS]
        for passage, at, _ in nlargest(sentences, self._ranker.sentences, key=lambda one: pull(one[2])):
            yield from passage.in_sentence(at).values()

    def of(self, fact: Fact) -> Ranked:
        if (ranked := self._ranked.get(fact)) is None:
            weights, scores = self._ranker.weights, self._scores
            if isinstance(fact, TableFact):
                # Cells share their name along a row, and their time down a column.
                keys = (fact.row, fact.column_terms), (fact.cell.heading, fact.period, self._ranker.age(fact))
                if keys[0] not in scores:
                    scores[keys[0]] = weigh(self.wording.features(fact), weights)
                if keys[1] not in scores:
                    scores[keys[1]] = weigh(self._time(fact), weights)
                name, time = scores[keys[0]], scores[keys[1]]
            else:
                name, time = weigh(self.wording.features(fact), weights), weigh(self._time(fact), weights)
            name += weigh(self._owner(fact), weights)
            kind = weigh(self._kind(fact), weights)
            ranked = self._ranked[fact] = Ranked(fact, name, time, kind, name + time + kind)
        return ranked

    def features(self, fact: Fact) -> Features:
        """All the evidence behind a fact's score."""
        return self.wording.features(fact) | self._owner(fact) | self._time(fact) | self._kind(fact)

    def _owner(self, fact: Fact) -> Features:
        mention = self.query.mention
        found = {f"{mention.basis} wanted, {fact.basis} printed": 1.0}
        if self.query.unadjusted:
            found[f"unadjusted wanted, {fact.basis} printed"] = 1.0
        if self.query.past and mention.basis.is_reported:
            found[f"past wanted, {fact.basis} printed"] = 1.0
        if self.query.stage:
            found["same stage" if fact.stage is self.query.stage else "other stage" if fact.stage else "no stage"] = 1.0
        if mention.companies and fact.company:
            found["same company" if fact.company in mention.companies else "other company"] = 1.0
        return found

    def _time(self, fact: Fact) -> Features:
        query = self.query
        role = "compared" if query.comparative else "current"
        if isinstance(fact, ProseFact):
            dating = fact.phrase.dating
            how = "stated" if dating.stated else "carried"
            times = fact.phrase.times
            found = {f"{role} wanted, {'compared' if dating.comparative else 'current'} in prose": 1.0}
        else:
            assert isinstance(fact, TableFact)
            how, times = "column", times_in(fact.cell.heading)
            found = {}
        named = [(place, periods) for place, periods in query.periods.items() if periods]
        for at, (place, periods) in enumerate(named):
            match = self._match(fact, periods).name.lower() if fact.period else "undated"
            found[f"{match} {how} period, by {place}" if not at else f"{match} period, also by {place}, {role}"] = 1.0
            if at and place == "question":
                found[f"{match} period, by the question after {named[0][0]}"] = 1.0
        if query.months and fact.period and fact.period.end:
            found["same month" if fact.period.end.month in query.months else "other month"] = 1.0
        if fact.period and fact.period.end and not fact.period.quarter:
            quarters = {one.quarter for one in query.when if one.months == 3 and one.quarter}
            if quarters:
                found[f"{'same' if (fact.period.end.month + 1) // 3 in quarters else 'other'} calendar quarter"] = 1.0
        if fact.period and query.taken and best_match(fact.period, query.taken) <= PeriodMatch.POSSIBLE:
            found["period of another figure"] = 1.0
        if fact.period:
            found[
                f"{role} wanted, age {min(self._ranker.age(fact), 2)}, dated by {named[0][0] if named else 'none'}"
            ] = 1.0
        found.update(
            (f"{wanted} wanted, {printed} printed", 1.0) for wanted in query.times or ["no time"] for printed in times
        )
        return found

    def _match(self, fact: Fact, periods: Sequence[Period]) -> PeriodMatch:
        """Where the latest period printed is the latest one named under another number, the others may be so too."""
        match, latest = best_match(fact.period, periods), self._ranker.latest(fact)
        named = max((*periods, *self.query.taken), key=order)
        if fact.period and latest and named.year and best_match(latest, [named]) is PeriodMatch.RENUMBERED:
            ahead = named.year - (latest.fiscal_year or 0)
            shifted = best_match(fact.period, [years_before(period, ahead) for period in periods])
            is_open = shifted <= PeriodMatch.POSSIBLE or (match <= PeriodMatch.POSSIBLE and ahead < 0)
            return PeriodMatch.POSSIBLE if is_open else PeriodMatch.OTHER
        return match

    def _kind(self, fact: Fact) -> Features:
        wanted = "change" if self.query.mention.direction else "level"
        where = "in prose" if isinstance(fact, ProseFact) else "in a cell"
        heading = fact.column_terms if isinstance(fact, TableFact) else frozenset()
        end = (
            fact.phrase.end_of_range
            if isinstance(fact, ProseFact)
            else _ENDS.get(min(heading & _ENDS.keys(), default=""))
        )
        return {
            f"{self.query.end_of_range or 'no'} end wanted, {end or 'no'} end printed": 1.0,
            f"{self.query.form} wanted, {form_of(fact.quantity)} printed": 1.0,
            f"{wanted} wanted, {'change' if fact.is_change else 'level'} {where}": 1.0,
        }


def line_of(fact: Fact) -> FactRow | tuple[PassageFacts, int]:
    """A fact's row or sentence."""
    if isinstance(fact, TableFact):
        return fact.row
    assert isinstance(fact, ProseFact)
    return fact.origin, fact.position


def neighbours(fact: Fact) -> list[Fact]:
    """The facts of a fact's row or sentence, itself among them."""
    if isinstance(fact, TableFact):
        return list(fact.row.facts[:MOST_COLUMNS])
    assert isinstance(fact, ProseFact)
    return list(fact.origin.in_sentence(fact.position).values())
