"""Whether what is called the largest, larger than another, or most of a whole is so among its peers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Term, senses_of
from finrag_core.assertions.comparisons import Comparison
from finrag_core.assertions.terms import terms_in
from finrag_core.facts import TableFact
from finrag_core.facts.peers import Member, Peers, peers_in_prose, peers_in_table
from finrag_core.finance.periods import without_periods
from finrag_core.finance.quantities import Unit
from finrag_core.finance.timing import Match, best_match
from finrag_core.weights import Features
from finrag_evals.statements.clauses import Answer, Clause
from finrag_evals.statements.doubts import Doubt, Proof, clipped
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds, share, shared

MOST_TABLES = 6
_ABOUT = 0.08
"""How far a share may be from "half" or "a third"."""
_NAMED = 0.3
"""The least share of a member's own words that names it."""
_OF_A_RATE = re.compile(r"(?i)\b(?:margins?|rates?|coupons?|yields?|ratio)\b")
_AMONG = lexicon.pattern("among_some")
_OF_PACE = lexicon.pattern("pace")


@dataclass(frozen=True, slots=True)
class _Named:
    member: Member
    fit: float
    senses: frozenset[str]


@dataclass(frozen=True, slots=True)
class _Reading:
    """One way to take a comparison: among which peers, of which member, and against which other."""

    peers: Peers
    subject: _Named
    other: Member
    holds: bool
    naming: float
    measure: float
    score: float
    unexplained: float
    column: float


def check_comparisons(answer: Answer, grounds: Grounds) -> Iterator[Doubt | Proof]:
    for clause in answer.clauses:
        for comparison in clause.sentence.comparisons:
            if clause.assertion.holds(comparison.start) and not clause.assertion.negations:
                yield from _Contest(clause, comparison, grounds).outcomes()


class _Contest:
    def __init__(self, clause: Clause, comparison: Comparison, grounds: Grounds) -> None:
        self._clause, self._said, self._grounds = clause, comparison, grounds
        self._own, self._nearby = (
            grounds.weights(clause.terms),
            grounds.weights((*clause.around, *grounds.question.terms)),
        )
        changes = [one for one in clause.sentence.changes if clause.assertion.holds(one.start)]
        moving = [
            one for one in changes if not comparison.start <= one.start < comparison.end and not one.text.endswith("er")
        ]
        self._of_change = bool(moving or _OF_PACE.search(clause.assertion.text))
        self._way = moving[0].way or 1 if moving else 1

    def outcomes(self) -> Iterator[Doubt | Proof]:
        readings = sorted(filter(None, map(self._read, self._peers())), key=lambda one: -one.score)
        against = next((one for one in readings if not one.holds), None)
        backing = next((one for one in readings if one.holds), None)
        lead = (against.score if against else 0.0) - (backing.score if backing else 0.0)
        span = self._clause.span(self._said.start, self._said.end)
        if against and lead > -0.2:
            explanation = f"The answer says {quoted(self._said.text)}, but {_figures(against)}."
            evidence = self._evidence(against) | {
                "lead over a reading that holds": clipped(lead, -0.2, 1.0),
                "some reading holds": bool(backing),
                "a reading that holds is as good": lead <= 0.02,
            }
            yield Doubt(
                "comparison",
                Kind.COMPARISON,
                Verdict.CONTRADICTED,
                self._clause.span(),
                against.subject.member.fact,
                explanation,
                evidence,
            )
        elif backing and not against and backing.naming >= 0.9:
            names = f"{backing.subject.member.name} {backing.other.name} {backing.peers.measure} {self._said.text}"
            yield Proof(
                Kind.COMPARISON,
                span,
                backing.subject.member.fact,
                f"In the passage, {_figures(backing)}.",
                senses_of(names),
            )

    def _peers(self) -> Iterator[Peers]:
        grounds, wanted = self._grounds, self._nearby | self._own
        tables = [table for passage in grounds.facts.passages for table in passage.tables]
        tables.sort(
            key=lambda table: (
                -shared(
                    wanted, senses_of(" ".join((*table.printed.headings, *(row.printed.label for row in table.rows))))
                )
            )
        )
        for table in tables[:MOST_TABLES]:
            yield from peers_in_table(table)
        sentences = [
            grounds.facts_in(line)
            for line in grounds.closest({sense: weight / 3 for sense, weight in self._nearby.items()} | self._own, 6)
        ]
        for facts in sentences:
            yield from peers_in_prose(facts)
        yield from peers_in_prose(fact for facts in sentences for fact in facts)

    def _read(self, peers: Peers) -> _Reading | None:
        said = self._said
        if peers.of_change != self._of_change and (
            self._of_change is False or _OF_PACE.search(self._clause.assertion.text)
        ):
            return None
        is_a_rate = peers.members[0].fact.quantity.unit is not Unit.AMOUNT
        if (
            _OF_A_RATE.search(self._clause.assertion.text) and not is_a_rate and not _OF_A_RATE.search(peers.measure)
        ) or (len(peers.members) < 2 and said.form != "portion"):
            return None
        members = peers.members if said.form == "than" else peers.parts
        words = said.subject if said.form != "portion" else (*said.subject, *said.other)
        rival = self._named(members, said.other) if said.form == "than" else None
        others = [one for one in members if not rival or one is not rival.member]
        stated = [one for one in others if self._is_stated(one) and not self._grounds.senses(words).isdisjoint(senses_of(one.name))]
        subject = self._named(members, words, stated if len(stated) == 1 else others) or self._carried(members, others)
        if subject and said.form == "extreme" and _is_the_measure(subject, self._clause, said):
            return None
        if not subject or (said.form == "than" and not rival) or not subject.member.value:
            return None
        sign = said.sign * (self._way if peers.of_change else 1)
        if rival:
            other, holds = rival.member, (subject.member.value - rival.member.value) * sign > 0
        elif said.form == "extreme":
            ranked = sorted(members, key=lambda one: -sign * one.value)
            other = ranked[min(said.rank, len(ranked)) - 1]
            holds = other.value == subject.member.value
        else:
            other, holds = _portion(peers, subject.member, said)
        used = subject.senses | (rival.senses if rival else frozenset())
        left = {
            sense: weight
            for sense, weight in ({s: w / 2 for s, w in self._nearby.items()} | self._own).items()
            if sense not in used
        }
        measure, naming = share(left, senses_of(peers.measure)), min(subject.fit, rival.fit) if rival else subject.fit
        column = _column_share(peers, subject.member, left.keys() | used, self._grounds)
        explained = senses_of(f"{peers.measure} {subject.member.name} {other.name} {said.text}")
        unexplained = self._grounds.size(
            {
                term.sense
                for term in self._clause.terms
                if not term.is_plain and not term.is_number and self._grounds.holding(term.sense)
            }
            - explained
        )
        score = -0.15 * unexplained + (
            naming
            + measure
            + column / 2
            + self._timing(peers, subject.member)
            + 0.5 * self._is_quoted(subject.member)
            + 0.2 * (peers.of_change == self._of_change)
            + 0.1 * min(self._grounds.size(used), 3)
        )
        return _Reading(peers, subject, other, holds, naming, measure, score, unexplained, column)

    def _named(
        self, members: Sequence[Member], words: Sequence[Term], among: Sequence[Member] | None = None
    ) -> _Named | None:
        """The member whose own words are most fully among some words."""
        grounds, said = self._grounds, self._grounds.senses(words)
        names = [senses_of(member.name) for member in members]
        common = frozenset.intersection(*names) if len(names) > 1 else frozenset()
        found = []
        for member, name in zip(members, names, strict=True):
            if (own := name - common) & said and (among is None or member in among):
                size = grounds.size(own & said)
                found.append((size / min(grounds.size(own), size + 1.5), size, member, own & said))
        found.sort(key=lambda one: (-one[0], -one[1]))
        if not found or found[0][0] < _NAMED or (len(found) > 1 and found[0][:2] == found[1][:2]):
            return None
        return _Named(found[0][2], found[0][0], found[0][3])

    def _carried(self, members: Sequence[Member], among: Sequence[Member]) -> _Named | None:
        """As in "It has overtaken Europe"."""
        previous = self._clause.previous
        among = [one for one in among if not one.is_total]
        named = self._named(members, previous.terms, among) if previous else None
        named = named or self._named(members, self._grounds.question.terms, among)
        return named and _Named(named.member, named.fit * 0.6, named.senses)

    def _timing(self, peers: Peers, member: Member) -> float:
        periods = self._clause.sentence.marked.mention().periods or self._grounds.question.marked.mention().periods
        if periods and peers.period and best_match(peers.period, periods) > Match.PART:
            return -0.6
        return -0.3 * min(self._grounds.ranker.age(member.fact), 1)

    def _is_stated(self, member: Member) -> bool:
        return any(abs(one.quantity.number) == abs(member.fact.quantity.number) for one in self._clause.figures)

    def _is_quoted(self, member: Member) -> bool:
        return any(
            abs(one.quantity.number) == abs(member.fact.quantity.number) for one in self._clause.sentence.figures
        )

    def _misses_the_measure(self, reading: _Reading) -> bool:
        """As a reading of sales does for "more operating profit than"."""
        said, own = self._said, self._clause.assertion
        beside = own.between(said.start, said.end)[1:] or [term for term in own.between(said.end, said.end + 20)[:1] if said.form == "extreme"]
        known = {term.sense for term in beside if self._grounds.holding(term.sense)}
        fact = reading.subject.member.fact
        name = f"{fact.cell.full_label} {fact.cell.heading}" if isinstance(fact, TableFact) else reading.peers.measure
        return bool(known) and known.isdisjoint(senses_of(name))

    def _evidence(self, reading: _Reading) -> Features:
        peers, member = reading.peers, reading.subject.member
        return {
            f"is of the form {self._said.form}": 1.0,
            "fit of the names": reading.naming,
            "the names are whole": reading.naming > 0.95,
            "the measure beside the word is not the reading's": self._misses_the_measure(reading),
            "is among some of the peers": bool(_AMONG.search(self._clause.sentence.text)),
            "the peers are two": len(peers.parts) == 2,
            "the other is named in the answer": bool(senses_of(reading.other.name) & self._nearby.keys() - reading.subject.senses),
            "the subject is carried": not reading.subject.senses & self._own.keys(),
            "fit of the measure": reading.measure,
            "score of the reading": reading.score,
            "words that the reading leaves unexplained": min(reading.unexplained, 3.0),
            "it states another figure": bool(self._clause.figures) and not self._is_quoted(member),
            "a label has other words": 1 - reading.column,
            "it states the figure": self._is_quoted(member),
            "the peers are in a table": isinstance(member.fact, TableFact),
            "the peers are changes": peers.of_change,
            "it speaks of a change, and the peers are levels": self._of_change and not peers.of_change,
            "the peers are many": len(peers.members) > 7,
            "the other is a total": reading.other.is_total,
            "is of a lower rank": self._said.rank > 1,
            "is hedged": bool(self._clause.assertion.hedges),
            "is in a vague word": self._said.text.lower().removeprefix("the ")
            in ("best", "top", "leading", "led", "mostly", "worst", "behind", "above", "below"),
        }


def _is_the_measure(subject: _Named, clause: Clause, said: Comparison) -> bool:
    """In "had the highest net income", net income is not what is highest among its peers."""
    following = clause.assertion.between(said.end, said.end + 30)[:3]
    is_named_there = bool(following) and following[0].start == said.end + 1 and subject.senses <= senses_of(following)
    return is_named_there or subject.senses <= senses_of(clause.sentence.text[said.start : said.end])


def _column_share(peers: Peers, member: Member, said: frozenset[str] | set[str], grounds: Grounds) -> float:
    """The share of a cell's heading, and of its label, that is said."""
    if not isinstance(member.fact, TableFact):
        return 0.5
    cell = member.fact.cell
    words = grounds.weights(
        term for term in terms_in(f"{cell.label} {without_periods(cell.heading)}") if not term.is_number
    )
    return share(words, said) if words else 1.0


def _portion(peers: Peers, member: Member, said: Comparison) -> tuple[Member, bool]:
    """The whole that a member is part of, and whether its share is as said."""
    whole = next((one for one in peers.members if one.is_total), None)
    largest = max(peers.members, key=lambda one: one.value)
    if member.fact.quantity.unit is Unit.PERCENT:
        part = member.value / 100
    elif (
        whole
        or 2 * largest.value < sum(one.value for one in peers.members)
        or len(peers.members) == 2
        or largest is member
    ):
        part = member.value / ((whole.value if whole else sum(one.value for one in peers.members)) or 1)
    else:
        whole, part = largest, member.value / (largest.value or 1)
    holds = (part - said.share) * said.sign > 0 if said.sign else abs(part - said.share) <= _ABOUT
    return whole or member, holds


def _figures(reading: _Reading) -> str:
    def shown(member: Member) -> str:
        fact = member.fact
        size = (
            f"changed by {member.value:+.1%}"
            if reading.peers.of_change and not fact.is_change
            else f"has {fact.quantity}"
        )
        return f"{quoted(member.name) if member.name.strip() else 'the total'} {size}"

    member, other = reading.subject.member, reading.other
    return shown(member) if other is member else f"{shown(member)} and {shown(other)}"
