"""Reads a sentence into one `Phrase` a figure. Answers and the prose of passages are read alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.companies import Company
from finrag_core.finance.allowances import AllowancePart, stage_of
from finrag_core.finance.basis import Basis, basis_of, stated_basis
from finrag_core.finance.directions import is_level
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Figure
from finrag_core.finance.timing import closing_quarter, completed, order
from finrag_core.mentions.arithmetic import arithmetic_named
from finrag_core.mentions.clause_subjects import subjects_of
from finrag_core.mentions.context import Context
from finrag_core.mentions.figure_clauses import ClauseLink, FigureClause, read_clauses
from finrag_core.mentions.figure_periods import Dating, date_clauses, is_in_passing, times_in
from finrag_core.mentions.in_turn import Span, turns
from finrag_core.mentions.mention import MarkedText, Mention
from finrag_core.mentions.subjects import NOTHING
from finrag_core.text.words import terms_of

_FROM = lexicon.pattern("before_a_starting_level")
_PREVIOUSLY = lexicon.pattern("previously")
_NOW = lexicon.pattern("now")
_WAS_MET = lexicon.pattern("before_guidance_that_was_met")
_RESULT = lexicon.pattern("result_after_a_figure")
_WILL_MOVE = lexicon.pattern("level_that_will_move")
_FINITE_VERB = lexicon.pattern("finite_verb")
_PAST = lexicon.pattern("past_tense")
_PRESENT = lexicon.pattern("present_tense")
_IN_THE_SAME_ORDER = lexicon.pattern("in_the_same_order")
_CONDITION = lexicon.pattern("condition")
_POINTING_BACK = lexicon.pattern("pointing_back")
_STILL_TO_COME = lexicon.pattern("still_to_come")
_OLD_RANGE = lexicon.pattern("before_the_range_it_replaces")
_LONGEST_TRAILING_BASIS = 40
_CLOSEST_WORDS = 5


@dataclass(slots=True)
class Phrase:
    """A figure and what its sentence says of it. `before` and `after` are its own words, with periods marked."""

    figure: Figure
    before: str
    after: str
    mention: Mention
    named: bool
    """Whether its own words say what it is. If not, it has the subject of the figure before it."""
    dating: Dating
    bounds: tuple[Figure, ...] = ()
    """The two ends of the range that it is one end of."""
    times: frozenset[str] = frozenset()
    """The ways in which its words say when."""
    link: ClauseLink = ClauseLink.NONE

    @property
    def closest(self) -> frozenset[str]:
        """The terms of the few words to either side."""
        return terms_of(" ".join((*self.before.split()[-_CLOSEST_WORDS:], *self.after.split()[:_CLOSEST_WORDS])))

    @property
    def stage(self) -> AllowancePart | None:
        return stage_of(self.before, self.after)

    @property
    def end_of_range(self) -> str | None:
        return None if not self.bounds else "low" if self.figure is self.bounds[0] else "high"

    @property
    def words(self) -> str:
        return f"{self.before} ; {self.after}"


def read_phrases(
    marked: MarkedText, start: int, end: int, figures: Sequence[Figure], context: Context | None = None
) -> Iterator[Phrase]:
    """Yield a phrase for each figure of the sentence between two offsets. `context` is what came before it."""
    context = context or Context()
    clauses = read_clauses(marked.words, start, end, figures)
    listed = turns(marked, start, end, clauses) if len(clauses) > 1 else {}
    goes_on = context.guiding and _has_no_verb(marked, start, end, clauses[0])
    bases = _bases(marked, start, clauses, Basis.GUIDANCE if goes_on else context.basis)
    contexts = {
        basis: _under_discussion(marked, (start, end), clauses[bases.index(basis)], basis, context)
        for basis in set(bases)
    }
    datings = date_clauses(marked, (start, end), clauses, listed, bases, contexts)
    _settle_comparisons(clauses, bases, datings)
    if not listed and not marked.periods_between(start, end) and _IN_THE_SAME_ORDER.search(marked.words, start, end):
        _date_in_the_same_order(clauses, datings, context.listed)
    companies: tuple[Company, ...] = ()
    earlier = context.subject if points_back(marked, start) else NOTHING
    for at, (subject, own) in enumerate(subjects_of(marked, clauses, listed, earlier)):
        clause, span = clauses[at], listed[at].own if at in listed else None
        spans = [span] if span else [(clause.end, clause.right), (clause.left, clause.start)]
        own_companies = next(filter(None, (marked.companies_between(*span) for span in spans)), companies)
        if companies and own_companies != companies:
            _compare_at_one_time(datings[at])  # "$5 million, against $4 million at Acme"
        companies = own_companies
        before = clause.head.before if at in listed or clause.link is ClauseLink.RESTATES else clause.before
        arithmetic = frozenset() if is_level(before) else arithmetic_named(f"{before} ; {clause.after}")
        basis = basis_of(subject.text, bases[at])
        mention = Mention(subject, companies, datings[at].periods, basis, clause.direction, arithmetic)
        bounds = tuple(clause.figures) if len(clause.figures) > 1 else ()
        times = times_in(marked.text[clause.left : clause.tail.right])
        for figure in clause.figures:
            yield Phrase(figure, before, clause.after, mention, own, datings[at], bounds, times, clause.link)


def context_after(context: Context, sentence: MarkedText, phrases: Sequence[Phrase]) -> Context:
    """The context after a sentence: its figures' first period in their latest year, or else the first it names."""
    told = [phrase.mention for phrase in phrases if not phrase.dating.comparative]
    basis = told[0].basis if told else stated_basis(sentence.words)
    is_prose, looks_ahead = sentence.text.endswith("."), bool(basis and basis.looks_ahead)
    is_heading = sentence.text.endswith(":") or not any(map(str.isdigit, sentence.words))
    guiding = is_prose and (looks_ahead or (context.guiding and not _FINITE_VERB.search(sentence.words)))
    heading = None if is_prose else basis if is_heading else context.basis
    subject = phrases[0].mention.subject if phrases else NOTHING
    context = replace(context, basis=heading, guiding=guiding, subject=subject)
    if len(listed := tuple(dict.fromkeys(period for one in told for period in one.periods))) > 1 or sentence.periods:
        context = replace(context, listed=listed)
    only_compares = phrases and not told
    period = _discussed(context, sentence, told, basis or Basis.ACTUAL) if sentence.periods else None
    if not period or only_compares or (told and _glances_back(context, sentence, period)):
        return context
    is_open = is_prose and not period.end and not _PAST.search(sentence.words)
    is_later = context.reported and _ending(period) > _ending(context.reported)
    if looks_ahead or (is_open and is_later and not told):
        return replace(context, ahead=period)  # As after "Now for the fourth quarter."
    has_a_year = any(found.period.fiscal_year for found in sentence.periods)
    is_elsewhen = is_later or not context.reported or not has_a_year
    is_a_plan = is_open and told and is_elsewhen and _PRESENT.search(sentence.words)
    return context if basis is Basis.LIMIT or is_a_plan else replace(context, reported=period)


def _glances_back(context: Context, sentence: MarkedText, period: Period) -> bool:
    """Whether figures of an earlier year are only given on the way: "It was 9% in 2022", or a list's "2022: 9%".

    A sentence that opens with the year, as "In 2022, sales were" does, turns to it.
    """
    year = context.reported and context.reported.fiscal_year
    if not year or (period.fiscal_year or year) >= year:
        return False
    return not sentence.text.endswith(".") or any(map(str.isdigit, sentence.words[: sentence.periods[0].start]))


def points_back(marked: MarkedText, start: int = 0) -> bool:
    """Whether a sentence goes on about the figure of the one before, as "That's up from 4.1" does."""
    return bool(_POINTING_BACK.match(marked.words, start))


def _has_no_verb(marked: MarkedText, start: int, end: int, first: FigureClause) -> bool:
    """Whether a sentence gives its first figure as "Gross margin of about 58%." does."""
    statement = first.before + marked.words[first.end : end].partition(",")[0]
    return marked.text.endswith(".", start, end) and not _FINITE_VERB.search(statement)


def _discussed(context: Context, sentence: MarkedText, told: Sequence[Mention], basis: Basis) -> Period | None:
    """The period that a sentence is about, leaving aside those of comparisons and events."""
    mentions = sentence.periods_between(0, len(sentence.text))
    named = [found.period for found in mentions if not is_in_passing(sentence, found, has_figures=bool(told))]
    if not named:
        return None
    if not told:
        # In "the fourth quarter and fiscal year 2025", the year comes last.
        year = next((one for one in named if one.fiscal_year), None)
        return completed(named[0], year or context.period_for(basis, "", named[0]))
    passing = {found.period for found in mentions}.difference(named)
    own = [max(one.periods, key=order) for one in told if one.periods and one.basis.looks_ahead == basis.looks_ahead]
    own = [period for period in own if period not in passing] if told[0].periods else []
    return max(own, key=lambda one: (one.fiscal_year or 0, one == context.reported), default=None)


def _ending(period: Period) -> tuple[int, int]:
    return period.fiscal_year or 0, closing_quarter(period) or 4


def _date_in_the_same_order(
    clauses: Sequence[FigureClause], datings: Sequence[Dating], listed: Sequence[Period]
) -> None:
    """In "it was $5 and $4, respectively", the figures follow the periods that an earlier sentence listed."""
    for clause, dating in zip(clauses, datings, strict=True):
        members = [one for one in clause.group if one.link is not ClauseLink.RESTATES]
        if clause in members and len(members) > 1 and " and " not in clause.head.before:
            dating.periods = (listed[members.index(clause)],) if len(members) == len(listed) else ()


def _under_discussion(
    marked: MarkedText, span: Span, first: FigureClause, basis: Basis, context: Context
) -> Period | None:
    """The period that completes those of a sentence's figures on one basis. `first` is the first of them."""
    named = marked.periods_between(first.left, span[1]) or marked.periods_between(*span)
    return context.period_for(basis, marked.words[slice(*span)], named[0].period if named else None)


def _bases(marked: MarkedText, start: int, clauses: Sequence[FigureClause], heading: Basis | None) -> list[Basis]:
    """A stated basis holds until the sentence states another. Words after a figure, or in brackets, are its own."""
    bases: list[Basis] = []
    running = heading or Basis.ACTUAL
    for clause in clauses:
        lead = marked.words[max(start, clause.left - 80) : clause.start]
        stated = stated_basis(clause.before) or stated_basis(lead) if clause.link is not ClauseLink.RESTATES else None
        running = stated or (
            Basis.GUIDANCE if running is Basis.PRIOR_GUIDANCE and _NOW.search(clause.before) else running
        )
        trailing = stated_basis(clause.after[:_LONGEST_TRAILING_BASIS])
        if not trailing and running is Basis.ACTUAL and _STILL_TO_COME.match(marked.words, clause.end):
            trailing = Basis.GUIDANCE
        basis = trailing if trailing and trailing is not Basis.ACTUAL else running
        follows_guidance = basis.looks_ahead or (bases and bases[-1].looks_ahead)
        if follows_guidance and _PREVIOUSLY.search(f"{clause.before[-40:]};{clause.after}"):
            basis = Basis.PRIOR_GUIDANCE
        elif basis.looks_ahead and _RESULT.match(clause.after):
            basis = Basis.ACTUAL
        bases.append(Basis.LIMIT if _CONDITION.search(clause.before) else basis)
        if len(bases) > 1 and _replaces_a_range(marked, clauses[len(bases) - 2], clause):
            bases[-2:] = Basis.GUIDANCE, Basis.PRIOR_GUIDANCE
        elif bases[-2:] == [Basis.ACTUAL, Basis.PRIOR_GUIDANCE] and _is_the_new_view(clauses[len(bases) - 2]):
            bases[-2] = Basis.GUIDANCE
        start = clause.right
    return bases


def _is_the_new_view(clause: FigureClause) -> bool:
    """As the first figure of "the cost is now $9 million, we had said $8 million" is."""
    return bool(_NOW.search(f"{clause.before} {clause.after}")) and not _PAST.search(clause.before[-30:])


def _replaces_a_range(marked: MarkedText, new: FigureClause, old: FigureClause) -> bool:
    """Only guidance is revised from one range to another: "EBITDA is now 41 to 43 million, it was 42 to 45"."""
    return len(new.figures) == len(old.figures) == 2 and bool(_OLD_RANGE.fullmatch(marked.words, new.end, old.start))


def _settle_comparisons(clauses: Sequence[FigureClause], bases: list[Basis], datings: Sequence[Dating]) -> None:
    """What guidance is compared with is a result if it has another period, and else the guidance before it.

    What a result is compared with is the guidance that there was for its period.
    """
    for at, (clause, dating) in enumerate(zip(clauses, datings, strict=True)):
        follows_a_result = at and bases[at].looks_ahead and bases[at - 1].is_reported
        if follows_a_result and _WAS_MET.search(clause.before) and not _is_later(dating, datings[at - 1]):
            result = datings[at - 1]
            bases[at], dating.periods, dating.stated = Basis.PRIOR_GUIDANCE, result.periods, result.stated
            dating.comparative = False
        if bases[at].is_reported or not dating.comparative:
            continue
        last = clauses[max(at - 1, 0)]
        if not dating.is_of_another_time and not last.direction and _WILL_MOVE.search(last.before):
            bases[at], dating.periods = Basis.ACTUAL, ()
        elif not dating.is_of_another_time:
            if bases[at] is Basis.GUIDANCE and _FROM.search(clause.before[-30:]):
                bases[at] = Basis.PRIOR_GUIDANCE
            _compare_at_one_time(dating)
        elif bases[at] is Basis.GUIDANCE and _is_a_result(clause):
            bases[at] = Basis.ACTUAL


def _compare_at_one_time(dating: Dating) -> None:
    """A figure that another is compared with has that one's period, unless its words say when."""
    if dating.comparative and not dating.is_of_another_time:
        dating.comparative, dating.periods = False, tuple(filter(None, [dating.compared_with]))


def _is_a_result(clause: FigureClause) -> bool:
    """Whether the words nearest to a figure leave it so."""
    return (stated_basis(f"{clause.before[-30:]};{clause.after[:30]}") or Basis.ACTUAL).is_reported


def _is_later(one: Dating, other: Dating) -> bool:
    """Whether a figure is of a later year than another."""
    year, others = (max((period.fiscal_year or 0 for period in each.periods), default=0) for each in (one, other))
    return year > others > 0
