"""What the passages show of the thing that a clause says has changed: the moves of its figures, and their own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Term, senses_of, words_among
from finrag_core.assertions.changes import Change
from finrag_core.facts import Fact, TableFact
from finrag_core.facts.fact_query import Query
from finrag_core.facts.series import Move, moves_of, moves_over_years
from finrag_core.finance.periods import named_years
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import order
from finrag_core.mentions.figure_periods import times_in
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import subject_of
from finrag_evals.statements.clauses import Clause
from finrag_evals.statements.grounds import Grounds, PassageLine, share

MOST_FACTS = 40
_QUOTED_FIGURE = 7.0
"""What it adds to a fact's rank that the clause states its value."""
_NAMED = 3.0
"""The same, that its full name has all of the subject."""
_SCALES = (1, 1000, 1_000_000)
_TOTAL = lexicon.pattern("total_label")
_TAIL = lexicon.pattern("tail_of_a_change")
_LONG_RUN = lexicon.pattern("over_several_years")


@dataclass(frozen=True, slots=True)
class Shown:
    """A move that a passage's figures show. `shortfall` is how much better the clause names another figure."""

    move: Move
    score: float
    shortfall: float
    is_quoted: bool


@dataclass(frozen=True, slots=True)
class Told:
    """A change that a passage puts in words, with the share of each one's subject that the other has."""

    line: PassageLine
    change: Change
    score: float
    subject_share: float
    own_share: float


def what_changes(clause: Clause, change: Change) -> list[Term]:
    """A change without a subject has that of the change, or else the clause, before it. A label adds to either."""
    sentence, first = clause.sentence, clause.sentence.assertions[0]
    earlier = [one.subject for one in sentence.changes if one.start < change.start and one.subject]
    before = sentence.between(0, change.start) or (clause.previous.terms if clause.previous else ())
    subject = change.subject or (earlier[-1] if earlier else words_among(before)[:6])
    is_labelled = first is not clause.assertion and sentence.text.startswith(":", first.end) and len(first.terms) < 5
    return [*subject, *words_among(first.terms if is_labelled else ())]


def shown_moves(clause: Clause, change: Change, subject: Sequence[Term], grounds: Grounds) -> list[Shown]:
    """The moves of the facts that the clause names or quotes, the best named first."""
    ranking = grounds.ranker.rank(_query(clause, change, subject, grounds))
    quoted = _quoted(_levels(clause, change), grounds)
    facts = dict.fromkeys((*(one.fact for one in ranking.best[:MOST_FACTS]), *quoted))
    scores = {fact: (one := ranking.of(fact)).name + one.time + _QUOTED_FIGURE * (fact in quoted) for fact in facts}
    weights = grounds.weights(subject)
    scores = {
        fact: score + _NAMED * (share(weights, senses_of(full_name(fact))) > 0.9) for fact, score in scores.items()
    }
    times, spans_years = times_in(clause.text), _spans_years(clause, change, grounds)
    found = [
        Shown(move, score, max(scores.values()) - score, fact in quoted)
        for fact, score in scores.items()
        for move in (*moves_of(fact, times), *(moves_over_years(fact) if spans_years else ()))
    ]
    return sorted(found, key=lambda one: -one.score)


def told_changes(clause: Clause, subject: dict[str, float], grounds: Grounds) -> list[Told]:
    """The changes that the passages state of some of a subject's words, the closest first."""
    nearby = grounds.weights((*clause.terms, *clause.around, *grounds.question.terms))
    found = []
    for line in grounds.closest({sense: weight / 4 for sense, weight in nearby.items()} | subject):
        printed: frozenset[str] = frozenset()
        for change in line.sentence.changes:
            printed = senses_of(change.subject) or printed or line.previous
            if ours := share(subject, printed):
                theirs = grounds.size(printed & nearby.keys()) / grounds.size(printed)
                score = ours * (1 + theirs) / 2 + share(nearby, line.sentence.senses | line.previous) / 2
                found.append(Told(line, change, score, ours, theirs))
    return sorted(found, key=lambda one: -one.score)


def full_name(fact: Fact) -> str:
    """A row is also named by the total below it: "Valves" by "Total revenue"."""
    if isinstance(fact, TableFact):
        table = fact.row.table
        total = next(
            (row.printed.label for row in table.rows[fact.row.position :] if _TOTAL.search(row.printed.label)), ""
        )
        return f"{fact.cell.full_label} {fact.cell.heading} {total} {table.printed.title[-200:]}"
    return fact.subject.text


def _query(clause: Clause, change: Change, terms: Sequence[Term], grounds: Grounds) -> Query:
    marked, own, question = clause.sentence.marked, clause.assertion, grounds.question.marked
    subject = subject_of(" ".join(term.text for term in terms))
    words = {
        "own" if change.subject else "carried": subject,
        "heading": subject_of(clause.lead.marked.words if clause.lead else ""),
        "previous": subject_of(clause.previous.text if clause.previous else ""),
        "question": subject_of(question.words),
        "sentence": subject_of(marked.words),
    }
    periods = {
        "own": marked.mention([(own.start, own.end)]).periods,
        "sentence": marked.mention().periods,
        "question": question.mention().periods,
    }
    latest = {place: (max(some, key=order),) if some else () for place, some in periods.items()}
    times = times_in(own.text) - {"last_year", "before"}
    return Query(Mention(subject, periods=latest["own"]), words, latest, times=times)


def _levels(clause: Clause, change: Change) -> list[Quantity]:
    """The figures of a change: those up to the next one, in its clause or in a tail such as "ending at $5"."""
    sentence, own = clause.sentence, clause.assertion
    start = own.start if change == clause.changes[0] else change.start
    later = (one.start for one in sentence.changes if one.start > change.start)
    others = (one.start for one in sentence.assertions if one.start > own.start and not _TAIL.match(one.text))
    end = min((*later, *others, len(sentence.text)))
    return [one.quantity for one in sentence.figures if start <= one.start < end][:3]


def _quoted(levels: Sequence[Quantity], grounds: Grounds) -> list[Fact]:
    sizes = [abs(float(level.number)) * scale for level in levels for scale in _SCALES]
    ranges = [(size * 0.99, size * 1.01) for size in sizes]
    near = [*grounds.facts.cells_within(ranges), *grounds.facts.prose_within(ranges)][:MOST_FACTS]
    return [fact for fact in near if any(states(level, fact) for level in levels)]


def states(said: Quantity, fact: Fact) -> bool:
    """Whether a figure is a fact's, if rounded or in another scale."""
    printed, step = abs(fact.quantity.number), said.step / 10 ** (said.scale or 0)
    return said.unit is fact.quantity.unit and any(abs(abs(said.number) - printed / one) <= step / 2 for one in _SCALES)


def _spans_years(clause: Clause, change: Change, grounds: Grounds) -> bool:
    """Whether the change may be since a period before the last."""
    text = f"{clause.sentence.text} {grounds.question.text}"
    years = named_years(text)
    return bool(change.factor or _LONG_RUN.search(text) or (years and max(years) - min(years) > 1))
