"""Whether what is said to have risen, fallen, stayed flat or doubled did so, by the figures and by the words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from finrag_core import lexicon
from finrag_core.assertions import Mood, senses_of, words_among
from finrag_core.assertions.changes import Change
from finrag_core.assertions.content_words import terms_in
from finrag_core.assertions.stated_comparisons import bound_before
from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.naming import name_of as words_of
from finrag_core.facts.series import Move
from finrag_core.finance.directions import is_a_judgement, is_better_if_lower
from finrag_core.finance.periods import named_years
from finrag_core.finance.timing import fits, order
from finrag_core.mentions.figure_periods import times_in
from finrag_core.weights import Features
from finrag_evals.figures.fact_display import name_of
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt, Proof, clipped
from finrag_evals.statements.excerpts import around, quoted
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, PassageLine, share
from finrag_evals.statements.movements import Shown, Told, full_name, shown_moves, told_changes, what_changes

FLAT = 0.03
"""The most that something flat may have moved, as a share."""
_SLIGHT = 0.015
"""A move of less than this is never sharp."""
_MULTIPLES = {"over": (1, inf), "under": (0, 1), "near": (0.85, 1.03), None: (0.85, 1.3)}
"""The bounds of a ratio over the multiple that is said, by the word before that."""
_SURE_LEAD = 2.0
_DENIED_WITHIN = 3
"""How many terms may stand between a negation and the change that it denies."""
_OF_PACE = lexicon.pattern("change_of_pace")
_LARGE = lexicon.pattern("large_change")
_YEAR = lexicon.pattern("year")
_WOULD = re.compile(r"\b(?:would|could|might)\b")
_NEW_NOUN = re.compile(r"\ban? (?:\w+ )?$")


def check_trends(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt | Proof]:
    for clause in answer.clauses:
        for change in clause.changes:
            if _is_a_trend(clause, change):
                trend = _Trend(clause, _forwards(clause, change), grounds)
                yield from trend.doubts()
                yield from trend.proofs()


class _Trend:
    """A change of the answer, with the best figures and the best words both for it and against it."""

    def __init__(self, clause: Clause, change: Change, grounds: Grounds) -> None:
        self._clause, self._change, self._grounds = clause, change, grounds
        self._span, self._subject = clause.span(change.start, change.end), what_changes(clause, change)
        self._weights = grounds.weights(self._subject or grounds.question.terms)
        self._is_large = bool(_LARGE.search(clause.sentence.text, max(change.start - 15, 0), change.end + 15))
        self._has_a_subject = bool(change.subject) or clause.sentence.text[: change.start].endswith(": ")
        self._is_sized = clause.has_its_figures(change)

        shown = [] if _OF_PACE.fullmatch(change.text) else shown_moves(clause, change, self._subject, grounds)
        self._against = against = next((one for one in shown if not self._agrees(one.move)), None)
        self._backing = backing = next((one for one in shown if self._agrees(one.move)), None)
        unopposed = 6.0 * (bool(against) - bool(backing))
        self._figures_lead = against.score - backing.score if against and backing else unopposed

        told = told_changes(clause, self._weights, grounds)
        self._denying = denying = next((one for one in told if one.change.way != change.way), None)
        self._echoing = echoing = next((one for one in told if one.change.way == change.way), None)
        self._words_lead = (denying.score if denying else 0.0) - (echoing.score if echoing else 0.0)

    def doubts(self) -> Iterator[Doubt]:
        """A change with its figures is for the figure checker, unless the level that it quotes moved the other way."""
        against, denying = self._against, self._denying
        if _WOULD.search(self._clause.sentence.text, self._clause.assertion.start, self._change.start):
            against = None  # What was reported says nothing of what would happen.
        if against and (against.is_quoted and self._figures_lead > 0 if self._is_sized else self._figures_lead > -1):
            check = "trend with its figures" if self._is_sized else "trend against figures"
            doubt = self._doubt(check, against.move.fact, _figures(against.move), self._of_figures(against))
            yield replace(doubt, is_plain=self._is_plain(against))
        if denying and self._words_lead > 0 and (not self._is_sized or denying.subject_share > 0.99):
            doubt = self._doubt("trend against words", denying.line, _words(denying), self._of_words(denying))
            is_undisputed = not self._echoing and self._figures_lead >= 0 and bool(self._change.way)
            yield replace(doubt, is_plain=is_undisputed and self._is_bare and self._is_of_the_same(denying))

    def proofs(self) -> Iterator[Proof]:
        if self._is_sized or self._words_lead > 0 or self._clause.assertion.hedges:
            return
        echoing, backing = self._echoing, self._backing
        word = senses_of(self._clause.sentence.between(self._change.start, self._change.end))
        is_undisputed = not (self._denying or self._change.factor or self._figures_lead > 0)
        if echoing and is_undisputed and self._is_of_the_same(echoing):
            yield Proof(StatementKind.TREND, self._span, echoing.line, _sentence(_words(echoing)), word)
        elif backing and self._figures_lead <= -_SURE_LEAD and self._is_named(backing.move.fact):
            senses = word | senses_of(self._subject)
            yield Proof(StatementKind.TREND, self._span, backing.move.fact, _sentence(_figures(backing.move)), senses)

    def _agrees(self, move: Move) -> bool:
        change, ratio = self._change, move.ratio
        if not change.way:
            return not move.way or (ratio is not None and abs(ratio - 1) <= FLAT)
        if self._is_large and ratio is not None and abs(ratio - 1) < _SLIGHT:
            return False
        is_a_cost = is_better_if_lower(full_name(move.fact)) and not is_better_if_lower(self._clause.text)
        way = -change.way if is_a_judgement(change.text) and is_a_cost else change.way
        if not change.factor or ratio is None or move.way != way:
            return move.way == way
        low, high = _MULTIPLES[bound_before(self._clause.sentence.text, change.start)]
        return bool(low <= ((ratio / change.factor) ** change.way if ratio else inf) <= high)

    @property
    def _is_bare(self) -> bool:
        """Whether the clause only says, as a fact, that its own subject changed."""
        clause, change = self._clause, self._change
        compares = any(not _YEAR.search(clause.text, one.end - clause.assertion.start) for one in clause.comparisons)
        says_more = clause.figures or clause.assertion.hedges or compares or len(clause.changes) > 1
        return self._has_a_subject and not (says_more or change.describes or is_a_judgement(change.text))

    def _is_plain(self, shown: Shown) -> bool:
        """Whether a bare statement names a figure in full, and that clearly did otherwise."""
        move = shown.move
        is_clear = move.ratio is not None and abs(move.ratio - 1) > (0 if self._change.way else 2 * FLAT)
        is_undisputed = self._figures_lead >= _SURE_LEAD and self._words_lead >= 0 and not shown.shortfall
        return self._is_bare and is_clear and is_undisputed and bool(move.old) and self._is_named(move.fact)

    def _is_named(self, fact: Fact) -> bool:
        """Whether the clause has all of a figure's name and no other subject, and its period if it has any."""
        own = self._clause.assertion
        periods = self._clause.sentence.marked.mention([(own.start, own.end)]).periods
        is_timely = not periods or bool(fact.period and fits(fact.period, [max(periods, key=order)]))
        return is_timely and min(self._shares(fact)) > 0.9

    def _is_of_the_same(self, told: Told) -> bool:
        """Whether a passage gives its change as a fact, of the very subject, and with the clause's numbers."""
        printed, grounds = told.line.sentence, self._grounds
        clause = printed.assertion_at(told.change.start)
        ours, theirs = grounds.senses(self._subject), senses_of(told.change.subject)
        numbers = senses_of(term for term in self._clause.terms if term.is_number)
        is_a_fact = not (clause.hedges or clause.negations or told.change.describes != self._change.describes)
        return (
            is_a_fact
            and theirs <= ours
            and ours - theirs <= grounds.given
            and bool(theirs)
            and numbers <= clause.senses
        )

    def _doubt(self, check: str, source: PassageLine | Fact, reason: str, evidence: Features) -> Doubt:
        explanation = f"The answer says {quoted(self._change.text)}, but {reason}."
        return Doubt(
            check,
            StatementKind.TREND,
            StatementVerdict.CONTRADICTED,
            self._span,
            source,
            explanation,
            self._form() | evidence,
        )

    def _form(self) -> Features:
        change, clause, echoing = self._change, self._clause, self._echoing
        return {
            "lead of the figures against it": clipped(self._figures_lead, -3.0, 5.0),
            "figures for it are as well named": bool(self._backing) and self._figures_lead <= 0.3,
            "lead of the words against it": 0.0 if change.factor else clipped(self._words_lead, -1.0, 1.0),
            "words for it": echoing.score if echoing and not change.factor else 0.0,
            "is flat": not change.way,
            "is a multiple": bool(change.factor),
            "is a judgement": is_a_judgement(change.text),
            "is large": self._is_large,
            "is sized": self._is_sized,
            "describes a noun": change.describes,
            "is a noun": change.is_a_noun,
            "leaves out its subject": not self._has_a_subject,
            "is hedged": clause.assertion.mood is not Mood.FACT,
            "is compared with something else": any(one.form == "than" and one.other for one in clause.comparisons),
            "stands with a figure": bool(clause.figures),
            "is one of several": len(clause.changes) > 1,
        }

    def _of_figures(self, shown: Shown) -> Features:
        move, (ours, theirs) = shown.move, self._shares(shown.move.fact)
        return {
            "rank of the figures against it": clipped(shown.score / 5, -1.0, 4.0),
            "another figure is better named": min(shown.shortfall, 5.0),
            "it states the figure": shown.is_quoted,
            "it states another figure": bool(self._clause.figures) and not shown.is_quoted,
            "share of its subject in the figure's name": ours,
            "share of the figure's name in it": theirs,
            "the names are the same": min(ours, theirs) > 0.9,
            "the figure is a cell": isinstance(move.fact, TableFact),
            "the figure is a change": move.fact.is_change,
            "the figure is negative": move.fact.quantity.number < 0 and not move.fact.is_change,
            "the move is slight": move.ratio is not None and abs(move.ratio - 1) < FLAT,
            "the move has no size": move.ratio is None,
        }

    def _of_words(self, told: Told) -> Features:
        printed = told.line.sentence
        return {
            "share of its subject in the passage's": told.subject_share,
            "share of the passage's subject in it": told.own_share,
            "the subjects are the same": min(told.subject_share, told.own_share) > 0.9,
            "fit of the words against it": told.score,
            "weight of its subject": min(sum(self._weights.values()), 2.0),
            "both describe a noun": self._change.describes and told.change.describes,
            "the passage calls it flat": not told.change.way,
            "the passage is hedged": printed.assertion_at(told.change.start).mood is not Mood.FACT,
            "the passage has both ways": any(one.way == self._change.way for one in printed.changes),
        }

    def _shares(self, fact: Fact) -> tuple[float, float]:
        """The share of the subject that a fact's name has, and the share of that name that the answer has."""
        grounds = self._grounds
        said = grounds.senses((*self._clause.terms, *self._clause.around, *grounds.question.terms))
        label = grounds.weights(words_among(terms_in(words_of(fact).text)))
        return share(self._weights, senses_of(full_name(fact))), share(label, said)


def _is_a_trend(clause: Clause, change: Change) -> bool:
    """Not if it is denied, compares two things, or only refers back as "this decline" does."""
    own = clause.assertion
    cues = (cue for cue in own.negations if cue.start < change.start)
    is_denied = any(len(own.between(cue.end, change.start)) <= _DENIED_WITHIN for cue in cues)
    is_new = change.describes or _NEW_NOUN.search(clause.sentence.text[own.start : change.start])
    return not (is_denied or (change.is_a_noun and not is_new) or _is_against_a_peer(clause, change))


def _forwards(clause: Clause, change: Change) -> Change:
    """What was "higher in 2023 than in 2024" fell."""
    first, than, second = clause.sentence.text[change.end : clause.assertion.end].partition(" than ")
    before, after = named_years(clause.sentence.text[clause.assertion.start : change.end] + first), named_years(second)
    return replace(change, way=-change.way) if than and before and after and max(before) < min(after) else change


def _is_against_a_peer(clause: Clause, change: Change) -> bool:
    """As "lower" is in "lower than Europe's", but not in "lower than last year's"."""
    pairs = (one for one in clause.comparisons if one.form == "than" and one.start <= change.start < one.end)
    others = (clause.sentence.text[one.end : clause.assertion.end][:40] for one in pairs)
    return any(not times_in(other) and not _YEAR.search(other) for other in others)


def _figures(move: Move) -> str:
    fact = move.fact
    if isinstance(fact, ProseFact):
        levels = f", which is a move from {move.old.quantity} to {fact.quantity}" if move.old else ""
        return f"the passage says {quoted(fact.sentence)}{levels}"
    if move.old:
        return f"{name_of(fact)} went from {move.old.quantity} to {fact.quantity}"
    went = {1: "rose", -1: "fell", 0: "did not change"}[move.way]
    return f"{name_of(fact)} {went} ({fact.quantity})"


def _words(told: Told) -> str:
    return f"the passage says {around(told.line, told.change.start, told.change.end)}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
