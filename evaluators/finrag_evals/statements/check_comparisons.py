"""Whether what is called the largest, larger than another, or most of a whole is so among its peers."""

from collections.abc import Iterator

from finrag_core import lexicon
from finrag_core.assertions import senses_of, words_among
from finrag_core.assertions.stated_comparisons import StatedComparison
from finrag_core.facts import TableFact
from finrag_core.facts.peers import Member
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt, Proof, clipped
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, share
from finrag_evals.statements.standings import Standing, Standings, quotes

_AMONG = lexicon.pattern("among_some")
_VAGUE = lexicon.pattern("vague_comparison")
_VERB = lexicon.pattern("verb")
_LONGEST_NAME = 8


def check_comparisons(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt | Proof]:
    for clause in answer.clauses:
        for comparison in () if clause.assertion.negations else clause.comparisons:
            yield from _outcomes(clause, comparison, grounds)


def _outcomes(clause: Clause, said: StatedComparison, grounds: Grounds) -> Iterator[Doubt | Proof]:
    standings = Standings(clause, said, grounds)
    ranked = standings.ranked()
    against = next((one for one in ranked if not one.holds), None)
    backing = next((one for one in ranked if one.holds), None)
    lead = (against.score if against else 0.0) - (backing.score if backing else 0.0)
    if against and lead > -0.2:
        evidence = {
            "lead over a reading that holds": clipped(lead, -0.2, 1.0),
            "some reading holds": bool(backing),
            "a reading that holds is as good": lead <= 0.02,
            "it speaks of a change, and the peers are levels": standings.of_change and not against.peers.of_change,
        }
        evidence |= _of_the_words(clause, said, grounds) | _of_the_reading(clause, said, against, grounds)
        explanation = f"The answer says {quoted(said.text)}, but {_figures(against)}."
        span, fact = clause.span(), against.subject.member.fact
        is_plain = not backing and _is_plain(clause, said, against, grounds)
        yield Doubt(
            "comparison",
            StatementKind.COMPARISON,
            StatementVerdict.CONTRADICTED,
            span,
            fact,
            explanation,
            evidence,
            is_plain,
        )
    elif backing and not against and backing.naming >= 0.9:
        span, explanation = clause.span(said.start, said.end), f"In the passage, {_figures(backing)}."
        yield Proof(StatementKind.COMPARISON, span, backing.subject.member.fact, explanation, _senses(backing, said))


def _senses(reading: Standing, said: StatedComparison) -> frozenset[str]:
    """The words that a reading accounts for."""
    total = " ".join(one.name for one in reading.peers.members if one.is_total)
    return senses_of(f"{reading.subject.member.name} {reading.other.name} {reading.peers.measure} {total} {said.text}")


def _is_plain(clause: Clause, said: StatedComparison, reading: Standing, grounds: Grounds) -> bool:
    """Whether a whole sentence says no more than how a row that it names stands among the parts of a total."""
    is_bare = not (clause.sentence.figures or clause.assertion.hedges or clause.sentence.assertions[1:])
    words = grounds.senses(term for term in words_among(clause.terms) if not _VERB.fullmatch(term.text))
    is_named = reading.naming > 0.95 and words <= _senses(reading, said) and not _VAGUE.fullmatch(said.text)
    are_parts = isinstance(reading.subject.member.fact, TableFact) and reading.peers.parts != reading.peers.members
    return is_bare and is_named and are_parts


def _of_the_words(clause: Clause, said: StatedComparison, grounds: Grounds) -> Features:
    subject = grounds.weights(said.subject)
    printed = (one for line in grounds.closest(subject) for one in line.sentence.comparisons)
    alike = (one for one in printed if (one.form, one.sign) == (said.form, said.sign))
    return {
        f"is of the form {said.form}": 1.0,
        "a passage says the like of its subject": max(
            (share(subject, senses_of(one.subject)) for one in alike), default=0
        ),
        "is among some of the peers": bool(_AMONG.search(clause.sentence.text)),
        "is of a lower rank": said.rank > 1,
        "is hedged": bool(clause.assertion.hedges),
        "is in a vague word": bool(_VAGUE.fullmatch(said.text)),
    }


def _of_the_reading(clause: Clause, said: StatedComparison, reading: Standing, grounds: Grounds) -> Features:
    peers, subject, other = reading.peers, reading.subject, reading.other
    is_quoted, is_a_portion = quotes(clause.sentence.figures, subject.member), said.form == "portion"
    nearby = grounds.senses((*clause.around, *grounds.question.terms))
    return {
        "score of the reading": reading.score,
        "fit of the names": reading.naming,
        "the names are whole": reading.naming > 0.95,
        "a name is a run of prose": max(len(one.name.split()) for one in (subject.member, other)) > _LONGEST_NAME,
        "fit of the measure": reading.measure,
        "the measure beside the word is not the reading's": _misses_the_measure(clause, said, reading, grounds),
        "a label has other words": 1 - reading.label,
        "words that the reading leaves unexplained": min(reading.unexplained, 3.0),
        "the subject is carried": not subject.senses & grounds.senses(clause.terms),
        "it states the figure": is_quoted,
        "it states another figure": bool(clause.figures) and not is_quoted,
        "it states the figure, and another first": is_quoted
        and bool(clause.figures)
        and not quotes(clause.figures[:1], subject.member),
        "the other is named in the answer": bool(senses_of(other.name) & nearby - subject.senses),
        "the other is a total": other.is_total and not is_a_portion,
        "the whole is printed": is_a_portion and (other.is_total or subject.member.fact.quantity.is_share),
        "the peers are in a table": isinstance(subject.member.fact, TableFact),
        "the peers are changes": peers.of_change,
        "the peers are two": len(peers.parts) == 2,
        "the peers are many": len(peers.members) > 7,
        "the peers have a total": len(peers.parts) < len(peers.members),
    }


def _misses_the_measure(clause: Clause, said: StatedComparison, reading: Standing, grounds: Grounds) -> bool:
    """As a reading of sales does for "more operating profit than"."""
    own, fact = clause.assertion, reading.subject.member.fact
    following = own.between(said.end, said.end + 20)[:1] if said.form == "extreme" else []
    known = {term.sense for term in own.between(said.start, said.end)[1:] or following if grounds.holding(term.sense)}
    name = f"{fact.cell.full_label} {fact.cell.heading}" if isinstance(fact, TableFact) else reading.peers.measure
    return bool(known) and known.isdisjoint(senses_of(name))


def _figures(reading: Standing) -> str:
    def shown(member: Member) -> str:
        fact = member.fact
        has_grown = reading.peers.of_change and not fact.is_change
        if not isinstance(fact, TableFact) and len(member.name.split()) > _LONGEST_NAME // 2:
            name = "another figure" if member is not reading.subject.member else "the figure meant"
            return f"{name} changed by {member.value:+.1%}" if has_grown else f"{name} is {fact.quantity}"
        name = quoted(member.name) if member.name.strip() else "the total"
        return f"{name} changed by {member.value:+.1%}" if has_grown else f"{name} has {fact.quantity}"

    return " and ".join(dict.fromkeys(map(shown, (reading.subject.member, reading.other))))
