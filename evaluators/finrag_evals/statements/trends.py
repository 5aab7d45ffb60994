"""Whether what is said to have risen, fallen, stayed flat or doubled did so, by the figures and by the words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Mood, Term, senses_of
from finrag_core.assertions.changes import Change
from finrag_core.assertions.comparisons import bound_before
from finrag_core.assertions.terms import terms_in
from finrag_core.facts import Fact, TableFact
from finrag_core.facts.naming import name_of as words_of
from finrag_core.facts.query import Query
from finrag_core.facts.series import Move, move_between, moves_of
from finrag_core.finance.directions import is_a_judgement, is_better_if_lower
from finrag_core.finance.periods import named_years
from finrag_core.finance.quantities import Quantity
from finrag_core.finance.timing import order, time_between
from finrag_core.mentions.dating import times_in
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import subject_of
from finrag_core.weights import Features
from finrag_evals.figures.sources import name_of
from finrag_evals.statements.clauses import Answer, Clause
from finrag_evals.statements.doubts import Doubt, Proof, clipped
from finrag_evals.statements.excerpts import around, quoted
from finrag_evals.statements.findings import Kind, Verdict
from finrag_evals.statements.grounds import Grounds, Line, share

FLAT = 0.03
"""The most that something flat may have moved, as a share."""
MOST_FACTS = 40
_LOOSENESS = 0.15
"""How far from a multiple a ratio may be."""
import os

_QUOTED_FIGURE = float(os.environ.get("QF", 7))
"""What it adds to a fact's rank that the clause states its value."""
_SURE_LEAD = 2.0
_OF_PACE = lexicon.pattern("change_of_pace")
_LARGE = lexicon.pattern("large_change")
_YEAR = lexicon.pattern("year")
_TAIL = re.compile(r"[a-z]+ing\b|and (?:was|stood|finished|ended|reached|closed)\b")
_LONG_RUN = re.compile(r"\b(?:since|(?:two|three|four|five|recent|several)[ -]years?)\b")
_NEW_NOUN = re.compile(r"\ban? (?:\w+ )?$")
_SLIGHT = 0.015


@dataclass(frozen=True, slots=True)
class _Shown:
    """A move that a passage's figures show, and how well the statement's words name it."""

    move: Move
    score: float
    is_quoted: bool


@dataclass(frozen=True, slots=True)
class _Told:
    """A change that a passage puts in words, and how much of its subject is the statement's."""

    line: Line
    change: Change
    score: float
    subject_share: float
    own_share: float


def check_trends(answer: Answer, grounds: Grounds) -> Iterator[Doubt | Proof]:
    for clause in answer.clauses:
        for change in clause.sentence.changes:
            if clause.assertion.holds(change.start) and _is_a_trend(clause, change):
                yield from _Trend(clause, change, grounds).outcomes()


class _Trend:
    def __init__(self, clause: Clause, change: Change, grounds: Grounds) -> None:
        self._clause, self._change, self._grounds = clause, change, grounds
        self._subject = _subject_of(clause, change)
        self._subject = (*self._subject, *_label_of(clause))
        self._weights = grounds.weights(self._subject or grounds.question.terms)
        self._is_large = bool(_LARGE.search(clause.sentence.text, max(change.start - 15, 0), change.end + 15))
        self._best = -99.0
        self._span = clause.span(change.start, change.end)

    def outcomes(self) -> Iterator[Doubt | Proof]:
        shown, told = [] if _OF_PACE.fullmatch(self._change.text) else self._shown(), self._told()
        against = next((one for one in shown if not self._agrees(one.move)), None)
        backing = next((one for one in shown if self._agrees(one.move)), None)
        denying = next((one for one in told if one.change.way != self._change.way), None)
        echoing = next((one for one in told if one.change.way == self._change.way), None)
        words_lead = (denying.score if denying else 0.0) - (echoing.score if echoing else 0.0)
        figures_lead = (against.score - backing.score) if against and backing else 6.0 * (bool(against) - bool(backing))
        both = self._form() | {
            "lead of the figures against it": clipped(figures_lead, -3.0, 5.0),
            "figures for it are as well named": bool(backing) and figures_lead <= 0.3,
            "lead of the words against it": 0.0 if self._change.factor else clipped(words_lead, -1.0, 1.0),
            "words for it": echoing.score if echoing and not self._change.factor else 0.0,
        }
        if self._clause.has_its_figures(self._change):
            if against and against.is_quoted and figures_lead > 0:
                yield self._doubt("trend with its figures", against.move.fact, _figures(against.move), both | self._naming(against))
            return
        if against and figures_lead > -1:
            yield self._doubt(
                "trend against figures", against.move.fact, _figures(against.move), both | self._naming(against)
            )
        if denying and words_lead > 0:
            shown_words = around(denying.line, denying.change.start, denying.change.end)
            evidence = {
                "share of its subject in the passage's": denying.subject_share,
                "share of the passage's subject in it": denying.own_share,
                "fit of the words against it": denying.score,
                "weight of its subject": min(sum(self._weights.values()), 2.0),
                "both describe a noun": self._change.describes and denying.change.describes,
                "the passage calls it flat": not denying.change.way,
                "the passage is hedged": denying.line.sentence.assertion_at(denying.change.start).mood is not Mood.FACT,
            }
            yield self._doubt("trend against words", denying.line, f"the passage says {shown_words}", both | evidence)
        word = senses_of(self._clause.sentence.between(self._change.start, self._change.end))
        if (
            echoing
            and not (denying or self._change.factor or figures_lead > 0)
            and min(echoing.subject_share, echoing.own_share) > 0.99
        ):
            yield Proof(
                Kind.TREND,
                self._span,
                echoing.line,
                f"The passage says {around(echoing.line, echoing.change.start, echoing.change.end)}.",
                word,
            )
        elif backing and figures_lead <= -_SURE_LEAD and words_lead <= 0 and self._is_named(backing.move.fact):
            senses = word | senses_of(self._subject)
            explanation = f"{_figures(backing.move)}."
            yield Proof(Kind.TREND, self._span, backing.move.fact, explanation[0].upper() + explanation[1:], senses)

    def _doubt(self, check: str, source: Line | Fact, reason: str, evidence: Features) -> Doubt:
        explanation = f"The answer says {quoted(self._change.text)}, but {reason}."
        return Doubt(check, Kind.TREND, Verdict.CONTRADICTED, self._span, source, explanation, evidence)

    def _agrees(self, move: Move) -> bool:
        change = self._change
        if not change.way:
            return not move.way or (move.ratio is not None and abs(move.ratio - 1) <= FLAT)
        is_a_cost = is_a_judgement(change.text) and is_better_if_lower(_name_text(move.fact)) and not is_better_if_lower(self._clause.assertion.text)
        way = -change.way if is_a_cost else change.way
        if move.ratio is not None and abs(move.ratio - 1) < _SLIGHT and self._is_large:
            return False
        if not change.factor or move.ratio is None or move.way != way:
            return move.way == way
        beyond = (move.ratio / change.factor) ** change.way if move.ratio else float("inf")
        bound = bound_before(self._clause.sentence.text, change.start)
        low, high = {"over": (1, 9e9), "under": (0, 1), "near": (1 - _LOOSENESS, 1.03)}.get(
            bound or "", (1 - _LOOSENESS, 1.3)
        )
        return bool(low <= beyond <= high)

    def _shown(self) -> list[_Shown]:
        """The moves of the facts that the words name best."""
        clause, grounds = self._clause, self._grounds
        ranking, times = grounds.ranker.rank(self._query()), times_in(clause.assertion.text)
        figures = self._levels()
        ranges = [
            (abs(float(one.number)) * scale * 0.99, abs(float(one.number)) * scale * 1.01)
            for one in figures
            for scale in (1, 1e3, 1e6)
        ]
        holding = [*grounds.facts.cells_within(ranges), *grounds.facts.prose_within(ranges)][:MOST_FACTS]
        quoted_facts = {fact for fact in holding if any(_states(one, fact) for one in figures)}
        facts = dict.fromkeys(
            (*(one.fact for one in ranking.best[:MOST_FACTS]), *(fact for fact in holding if fact in quoted_facts))
        )
        found = []
        for fact in facts:
            ranked, is_quoted = ranking.of(fact), fact in quoted_facts
            score = ranked.name + ranked.time + _QUOTED_FIGURE * is_quoted
            moves = moves_of(fact, times)
            if self._spans_years() and isinstance(fact, TableFact):
                moves += [
                    move_between(fact, old)
                    for old in fact.siblings
                    if old.column_terms == fact.column_terms and time_between(fact.period, old.period) == "after years"
                ]
            found += [_Shown(move, score, is_quoted) for move in moves]
            self._best = max(self._best, score)
        return sorted(found, key=lambda one: -one.score)

    def _spans_years(self) -> bool:
        """Whether the change may be since a period before the last."""
        years = named_years(f"{self._clause.sentence.text} {self._grounds.question.text}")
        return (
            bool(self._change.factor or _LONG_RUN.search(f"{self._clause.sentence.text} {self._grounds.question.text}"))
            or len(years) > 2
            or (len(years) == 2 and years[1] - years[0] > 1)
        )

    def _levels(self) -> list[Quantity]:
        """The figures that belong to the change: those up to the next, in its clause or in a tail such as "at $5"."""
        sentence, own = self._clause.sentence, self._clause.assertion
        others = [one.start for one in sentence.changes]
        start = max((at for at in others if own.start <= at < self._change.start), default=None)
        tails = (one for one in sentence.assertions if one.start > own.start and not _TAIL.match(one.text))
        end = min(
            (*(at for at in others if at > self._change.start), *(one.start for one in tails), len(sentence.text))
        )
        return [
            one.quantity
            for one in sentence.figures
            if (own.start if start is None else self._change.start) <= one.start < end
        ][:3]

    def _query(self) -> Query:
        clause, question = self._clause, self._grounds.question
        marked, own = clause.sentence.marked, clause.assertion
        subject = subject_of(" ".join(term.text for term in self._subject))
        words = {
            "own" if self._change.subject else "carried": subject,
            "heading": subject_of(clause.lead.marked.words if clause.lead else ""),
            "previous": subject_of(clause.previous.assertion.text if clause.previous else ""),
            "question": subject_of(question.marked.words),
            "sentence": subject_of(marked.words),
        }
        periods = {
            "own": marked.mention([(own.start, own.end)]).periods,
            "sentence": marked.mention().periods,
            "question": question.marked.mention().periods,
        }
        latest = {place: (max(some, key=order),) if some else () for place, some in periods.items()}
        return Query(
            Mention(subject, periods=latest["own"]), words, latest, times=times_in(own.text) - {"last_year", "before"}
        )

    def _told(self) -> list[_Told]:
        grounds, weights = self._grounds, self._weights
        nearby = grounds.weights((*self._clause.terms, *self._clause.around, *grounds.question.terms))
        found = []
        for line in grounds.closest({sense: weight / 4 for sense, weight in nearby.items()} | weights):
            subject: frozenset[str] = frozenset()
            for change in line.sentence.changes:
                subject = senses_of(change.subject) or subject or line.previous
                if ours := share(weights, subject):
                    theirs = grounds.size(subject & nearby.keys()) / grounds.size(subject)
                    score = ours * (1 + theirs) / 2 + share(nearby, line.sentence.senses | line.previous) / 2
                    found.append(_Told(line, change, score, ours, theirs))
        return sorted(found, key=lambda one: -one.score)

    def _form(self) -> Features:
        change, clause = self._change, self._clause
        return {
            "is flat": not change.way,
            "is a multiple": bool(change.factor),
            "is a judgement": is_a_judgement(change.text),
            "is large": self._is_large,
            "describes a noun": change.describes,
            "is a noun": change.is_a_noun,
            "leaves out its subject": not change.subject,
            "is hedged": clause.assertion.mood is not Mood.FACT,
            "is compared with something else": any(
                one.form == "than" and one.other and clause.assertion.holds(one.start)
                for one in clause.sentence.comparisons
            ),
            "stands with a figure": bool(clause.figures),
            "is one of several": sum(clause.assertion.holds(one.start) for one in clause.sentence.changes) > 1,
        }

    def _naming(self, shown: _Shown) -> Features:
        move, (ours, theirs) = shown.move, self._shares(shown.move.fact)
        return {
            "rank of the figures against it": clipped(shown.score / 5, -1.0, 4.0),
            "another figure is better named": clipped(self._best - shown.score, 0.0, 5.0),
            "it states the figure": shown.is_quoted,
            "it states another figure": bool(self._clause.figures) and not shown.is_quoted,
            "share of its subject in the figure's name": ours,
            "share of the figure's name in it": theirs,
            "the figure is a cell": isinstance(move.fact, TableFact),
            "the figure is a change": move.fact.is_change,
            "the figure is negative": move.fact.quantity.number < 0 and not move.fact.is_change,
            "the move is slight": move.ratio is not None and abs(move.ratio - 1) < FLAT,
            "the move has no size": move.ratio is None,
        }

    def _shares(self, fact: Fact) -> tuple[float, float]:
        """The share of the subject that a fact's name has, and the share of that name that the answer has."""
        name, grounds = _name_text(fact), self._grounds
        said = grounds.senses((*self._clause.terms, *self._clause.around, *grounds.question.terms))
        label = grounds.weights(term for term in terms_in(words_of(fact).text) if not term.is_number)
        return share(self._weights, senses_of(name)), share(label, said)

    def _is_named(self, fact: Fact) -> bool:
        return min(self._shares(fact)) >= 0.8


def _is_a_trend(clause: Clause, change: Change) -> bool:
    """Not if it is denied, compares two things, or only refers back as "this decline" does."""
    before = clause.sentence.text[clause.assertion.start : change.start]
    is_denied = any(cue.start < change.start for cue in clause.assertion.negations)
    refers_back = change.is_a_noun and not change.describes and not _NEW_NOUN.search(before)
    return not (is_denied or refers_back or _is_against_a_peer(clause, change))


def _is_against_a_peer(clause: Clause, change: Change) -> bool:
    """As "lower" is in "lower than Europe's", but not in "lower than last year's"."""
    pairs = (one for one in clause.sentence.comparisons if one.form == "than" and one.start <= change.start < one.end)
    others = (clause.sentence.text[one.end : clause.assertion.end][:40] for one in pairs)
    return any(not times_in(other) and not _YEAR.search(other) for other in others)


def _subject_of(clause: Clause, change: Change) -> Sequence[Term]:
    """A change without a subject of its own has that of the change, or else the clause, before it."""
    if change.subject:
        return change.subject
    earlier = [one.subject for one in clause.sentence.changes if one.start < change.start and one.subject]
    before = clause.sentence.between(0, change.start) or (clause.previous.terms if clause.previous else ())
    return earlier[-1] if earlier else [term for term in before if not term.is_number][:6]


def _label_of(clause: Clause) -> Sequence[Term]:
    """The words before a colon, as in "Europe: sales fell"."""
    first = clause.sentence.assertions[0]
    is_a_label = first is not clause.assertion and clause.sentence.text.startswith(":", first.end) and len(first.terms) < 5
    return [term for term in first.terms if not term.is_number] if is_a_label else []


def _name_text(fact: Fact) -> str:
    if isinstance(fact, TableFact):
        return f"{fact.cell.full_label} {fact.cell.heading} {fact.row.table.printed.title[-200:]}"
    return fact.subject.text


def _states(said: Quantity, fact: Fact) -> bool:
    """Whether a figure is a fact's, if rounded or in another scale."""
    printed = abs(fact.quantity.number)
    return said.unit is fact.quantity.unit and any(
        abs(abs(said.number) - printed / scale) <= said.step / 10 ** (said.scale or 0) / 2
        for scale in (1, 1000, 1_000_000)
    )


def _figures(move: Move) -> str:
    fact, went = move.fact, {1: "rose", -1: "fell", 0: "did not change"}[move.way]
    if not isinstance(fact, TableFact):
        return f"the passage has {name_of(fact)}"
    if move.old:
        return f"{name_of(fact)} went from {move.old.quantity} to {fact.quantity}"
    return f"{name_of(fact)} {went} ({fact.quantity})"
