"""The ways to read a comparison against figures: among which peers, of which one, and whether it then holds."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.assertions import Term, senses_of, words_among
from finrag_core.assertions.content_words import terms_in
from finrag_core.assertions.stated_comparisons import StatedComparison
from finrag_core.facts import TableFact
from finrag_core.facts.fact import FactTable
from finrag_core.facts.peers import Member, Peers, peers_in_prose, peers_in_table
from finrag_core.finance.periods import without_periods
from finrag_core.finance.quantities import Figure, Unit
from finrag_core.finance.timing import PeriodMatch, best_match
from finrag_core.finance.vocabulary import vocabulary
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.grounds import Grounds, share, shared
from finrag_evals.statements.movements import states

MOST_TABLES = MOST_SENTENCES = 6
_ABOUT = 0.08
"""How far a share may be from "half" or "a third"."""
_NAMED = 0.3
"""The least share of a member's own words that names it."""
_OF_A_RATE = lexicon.pattern("measured_as_a_rate")
_HAS_THE = lexicon.pattern("before_the_winners_measure")
_OF_PACE = lexicon.pattern("pace")


@dataclass(frozen=True, slots=True)
class Named:
    """A member, with the share of its own words that the answer has, and those words."""

    member: Member
    fit: float
    senses: frozenset[str]


@dataclass(frozen=True, slots=True)
class Standing:
    """One reading. `other` is the member that the subject is set against, the one that has its rank, or the whole."""

    peers: Peers
    subject: Named
    other: Member
    holds: bool
    naming: float
    measure: float
    """The share of the clause's other words that are in what the peers measure."""
    label: float
    """The share of the subject's label and heading that is said."""
    unexplained: float
    """The weight of the clause's words that a passage has and the reading does not."""
    score: float = 0.0


class Standings:
    """Reads one comparison. With `of_change` it is of growth, and not of size."""

    def __init__(self, clause: Clause, comparison: StatedComparison, grounds: Grounds) -> None:
        self._clause, self._said, self._grounds = clause, comparison, grounds
        self._own = grounds.weights(clause.terms)
        self._nearby = grounds.weights((*clause.around, *grounds.question.terms))
        outside = (one for one in clause.changes if not comparison.start <= one.start < comparison.end)
        moving = [one for one in outside if not one.text.endswith("er")]
        self._of_pace = bool(_OF_PACE.search(clause.text))
        self.of_change = bool(moving) or self._of_pace
        self._way = moving[0].way or 1 if moving else 1

    def ranked(self) -> list[Standing]:
        """The likeliest first."""
        found = filter(None, map(self._read, filter(self._could_be_meant, self._peers())))
        return sorted((replace(one, score=self._score(one)) for one in found), key=lambda one: -one.score)

    def _peers(self) -> Iterator[Peers]:
        grounds, wanted = self._grounds, self._nearby | self._own

        def fit(table: FactTable) -> float:
            names = (*table.printed.headings, *(row.printed.label for row in table.rows))
            return shared(wanted, senses_of(" ".join(names)))

        tables = (table for passage in grounds.facts.passages for table in passage.tables)
        for table in sorted(tables, key=fit, reverse=True)[:MOST_TABLES]:
            yield from peers_in_table(table)
        sentences = [grounds.facts_in(line) for line in grounds.closest(self._words(1 / 3), MOST_SENTENCES)]
        for facts in sentences:
            yield from peers_in_prose(facts)
        yield from peers_in_prose(fact for facts in sentences for fact in facts)

    def _words(self, nearby: float) -> dict[str, float]:
        """The weights of the clause's words, and at a discount of those around it."""
        return {sense: weight * nearby for sense, weight in self._nearby.items()} | self._own

    def _could_be_meant(self, peers: Peers) -> bool:
        are_rates = peers.members[0].fact.quantity.unit is not Unit.AMOUNT or _OF_A_RATE.search(peers.measure)
        return (
            (self.of_change and self._said.form != "portion" if peers.of_change else not self._of_pace)
            and bool(are_rates or not _OF_A_RATE.search(self._clause.text))
            and (len(peers.members) > 1 or self._said.form == "portion")
        )

    def _read(self, peers: Peers) -> Standing | None:
        said, grounds = self._said, self._grounds
        members = peers.members if said.form == "than" else peers.parts
        rival = self._named(members, said.other, members) if said.form == "than" else None
        subject = self._subject(members, [one for one in members if not rival or one is not rival.member])
        if not subject or not subject.member.value or (said.form == "than" and not rival):
            return None
        other, holds = self._judge(peers, subject.member, rival)
        if not self._are_measured_alike(peers, subject, other):
            return None
        named = subject.senses | (rival.senses if rival else frozenset())
        words = self._words(1 / 2)
        measure = share({sense: words[sense] for sense in words if sense not in named}, senses_of(peers.measure))
        telling = senses_of(term for term in words_among(self._clause.terms) if not term.is_plain)
        explained = senses_of(f"{peers.measure} {subject.member.name} {other.name} {said.text}")
        unexplained = grounds.size({sense for sense in telling - explained if grounds.holding(sense)})
        naming, label = min(subject.fit, rival.fit if rival else 1), _label_share(subject.member, words.keys(), grounds)
        return Standing(peers, subject, other, holds, naming, measure, label, unexplained)

    def _subject(self, members: Sequence[Member], among: Sequence[Member]) -> Named | None:
        """A figure that the clause quotes settles which is meant. "It" is whichever was named before."""
        said, previous = self._said, self._clause.previous
        sides = [said.subject, said.other] if said.form == "portion" else [said.subject]
        for words in sides:
            senses = self._grounds.senses(words)
            stated = [one for one in among if quotes(self._clause.figures, one) and senses & senses_of(one.name)]
            if named := self._named(members, words, stated if len(stated) == 1 else among):
                return None if said.form == "extreme" and self._is_the_measure(named) else named
        parts = [one for one in among if not one.is_total]
        for words in (previous.terms if previous else (), self._grounds.question.terms):
            if (named := self._named(members, words, parts)) and not self._is_the_measure(named):
                return replace(named, fit=named.fit * 0.6)
        return None

    def _named(self, members: Sequence[Member], words: Sequence[Term], among: Sequence[Member]) -> Named | None:
        """The one member whose own words are most fully among some words."""
        grounds, said = self._grounds, self._grounds.senses(words)
        names = [senses_of(member.name) for member in members]
        common = frozenset.intersection(*names) if len(names) > 1 else frozenset()
        found = []
        for member, name in zip(members, names, strict=True):
            if (senses := (name - common) & said) and member in among:
                size = grounds.size(senses)
                found.append((size / min(grounds.size(name - common), size + 1.5), size, member, senses))
        found.sort(key=lambda one: one[:2], reverse=True)
        if not found or found[0][0] < _NAMED or (len(found) > 1 and found[0][:2] == found[1][:2]):
            return None
        fit, _, member, senses = found[0]
        return Named(member, fit, senses)

    def _is_the_measure(self, named: Named) -> bool:
        """In "had the highest net income", net income is not what is highest among its peers."""
        said = self._said
        following = self._clause.assertion.between(said.end, said.end + 30)[:3]
        follows = said.form == "extreme" and bool(following) and following[0].start == said.end + 1
        return named.senses <= senses_of(following if follows else ()) or named.senses <= senses_of(said.text)

    def _are_measured_alike(self, peers: Peers, subject: Named, other: Member) -> bool:
        """In "Europe had the highest sales", the words before say which is meant, and its rival has sales too."""
        said, own = self._said, self._clause.assertion
        if said.form != "extreme" or not _HAS_THE.search(self._clause.sentence.text, own.start, said.start):
            return True
        measure = subject.senses & self._grounds.senses(own.between(said.end, own.end))
        words = self._clause.sentence.text[said.end : own.end]
        items = senses_of(" ".join(words[one.start : one.end] for one in vocabulary().find(words)))
        is_measured = items <= senses_of(f"{peers.measure} {other.name}")
        return is_measured and measure != subject.senses and measure <= senses_of(other.name)

    def _judge(self, peers: Peers, member: Member, rival: Named | None) -> tuple[Member, bool]:
        said = self._said
        sign = said.sign * (self._way if peers.of_change else 1)
        if rival:
            return rival.member, (member.value - rival.member.value) * sign > 0
        if said.form == "extreme":
            other = sorted(peers.parts, key=lambda one: -sign * one.value)[: said.rank][-1]
            return other, other.value == member.value
        whole, part = _share_of_the_whole(peers, member)
        return whole, (part - said.share) * said.sign > 0 if said.sign else abs(part - said.share) <= _ABOUT

    def _score(self, one: Standing) -> float:
        grounds, sentence, member = self._grounds, self._clause.sentence, one.subject.member
        periods = sentence.marked.mention().periods or grounds.question.marked.mention().periods
        is_mistimed = periods and one.peers.period and best_match(one.peers.period, periods) > PeriodMatch.PART
        return (
            one.naming
            + one.measure
            + 0.5 * one.label
            + 0.5 * quotes(sentence.figures, member)
            + 0.2 * (one.peers.of_change == self.of_change)
            + 0.1 * min(grounds.size(one.subject.senses), 3)
            - 0.15 * one.unexplained
            - (0.6 if is_mistimed else 0.3 * min(grounds.ranker.age(member.fact), 1))
        )


def quotes(figures: Sequence[Figure], member: Member) -> bool:
    return any(states(figure.quantity, member.fact) for figure in figures)


def _label_share(member: Member, said: Set[str], grounds: Grounds) -> float:
    if not isinstance(member.fact, TableFact):
        return 0.5
    cell = member.fact.cell
    words = grounds.weights(words_among(terms_in(f"{cell.label} {without_periods(cell.heading)}")))
    return share(words, said) if words else 1.0


def _share_of_the_whole(peers: Peers, member: Member) -> tuple[Member, float]:
    """The whole is a printed total, a figure that outweighs all the others, or else their sum, which has no member."""
    if member.fact.quantity.unit is Unit.PERCENT:
        return member, member.value / 100
    total, largest = sum(one.value for one in peers.members), max(peers.members, key=lambda one: one.value)
    outweighs = 2 * largest.value >= total and len(peers.members) > 2 and largest is not member
    whole = next((one for one in peers.members if one.is_total), largest if outweighs else None)
    return whole or member, member.value / ((whole.value if whole else total) or 1)
