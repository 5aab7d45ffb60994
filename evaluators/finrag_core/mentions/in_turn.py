"""Pairs a list of figures with a list of periods, companies or items, as "respectively" does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from finrag_core import lexicon
from finrag_core.finance.periods import Period, PeriodMention
from finrag_core.finance.quantities import RANGE_JOINT
from finrag_core.finance.timing import order
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.figure_clauses import LIST_JOINT, LONGEST_CLAUSE, ClauseLink, FigureClause
from finrag_core.mentions.figures import have_one_form
from finrag_core.mentions.mention import MarkedText
from finrag_core.text.words import terms_of

_END_OF_NAMES = lexicon.pattern("end_of_listed_names")
_NAMES_AFTER = lexicon.pattern("names_after_a_list")
_FROM = lexicon.pattern("before_a_starting_level")
_TO = lexicon.pattern("before_a_level_reached")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class ListShare:
    """What a list gives one figure: its period, or its own stretch of the words in `whole`."""

    periods: tuple[Period, ...] = ()
    own: Span | None = None
    whole: Span | None = None
    comparative: bool = False


def turns(marked: MarkedText, start: int, end: int, clauses: Sequence[FigureClause]) -> dict[int, ListShare]:
    """The turn of each listed figure of a sentence, by the position of its clause.

    A list of as many periods needs no "respectively". Where no list has the right length, each figure could be
    of any of the periods.
    """
    found: dict[int, ListShare] = {}
    says_so = marked.words.find("respectively", start, end) >= 0
    names: list[ListShare] = []
    for run in _lists(clauses):
        first, last = clauses[run[0]], clauses[run[-1]]
        if periods := _periods(marked, start, end, last, len(run), says_so):
            found |= {at: ListShare((one.period,)) for at, one in zip(run, periods, strict=True)}
        elif says_so and (changes := _changes_before(clauses, run)):
            found |= dict(zip(run, changes, strict=True))
        elif says_so and (names := _names(marked, first, last, end, len(run)) or names) and len(names) == len(run):
            # A second list, as of last year's figures, goes by the names of the first.
            found |= dict(zip(run, names, strict=True))
        elif says_so and len(every := marked.periods_between(start, end)) > 1:
            found |= dict.fromkeys(run, ListShare(tuple(one.period for one in every)))
    if found or len(named := marked.periods_between(start, end)) < 2:
        return found
    return _in_groups(marked, named, clauses) if says_so else _over_a_span(marked, named, clauses)


def _over_a_span(
    marked: MarkedText, named: Sequence[PeriodMention], clauses: Sequence[FigureClause]
) -> dict[int, ListShare]:
    """In "from 2020 to 2024, sales rose from $4 to $5", each level is of one end of the span.

    A level that is reached is of its end, even with none to start from.
    """
    joint = RANGE_JOINT.fullmatch(marked.text, named[0].end, named[1].start) if len(named) == 2 else None
    if not joint or (joint[0] == " and " and not marked.text.endswith(("between ", "Between "), 0, named[0].start)):
        return {}
    first, last = sorted((one.period for one in named), key=order)
    found: dict[int, ListShare] = {}
    for pair in pairwise(range(len(clauses))):
        for old, new in (pair, pair[::-1]):
            is_a_move = _FROM.search(clauses[old].before[-30:]) and _TO.search(clauses[new].before[-30:])
            if is_a_move and old not in found and new not in found:
                found |= {old: ListShare((first,), comparative=True), new: ListShare((last,))}
    return found or {at: ListShare((last,)) for at, one in enumerate(clauses) if _TO.search(one.before[-30:])}


def _in_groups(
    marked: MarkedText, named: Sequence[PeriodMention], clauses: Sequence[FigureClause]
) -> dict[int, ListShare]:
    """In "5 shares at $3 and 6 shares at $4 in 2024 and 2023, respectively", each period has a group of figures."""
    size, left_over = divmod(len(clauses), len(named))
    are_listed = all(LIST_JOINT.fullmatch(marked.text, one.end, other.start) for one, other in pairwise(named))
    repeats = (
        have_one_form(one.figures[0], other.figures[0]) for one, other in zip(clauses, clauses[size:], strict=False)
    )
    if left_over or not are_listed or not all(repeats):
        return {}
    return {at: ListShare((named[at // size].period,)) for at in range(len(clauses))}


def _lists(clauses: Sequence[FigureClause]) -> Iterator[list[int]]:
    """The positions of each list's members."""
    runs: list[list[int]] = []
    for at, clause in enumerate(clauses):
        if clause.link is ClauseLink.LISTS:
            runs[-1].append(at)
        elif clause.link is not ClauseLink.RESTATES:
            runs.append([at])
    return (run for run in runs if len(run) > 1)


def _changes_before(clauses: Sequence[FigureClause], run: Sequence[int]) -> list[ListShare]:
    """In "A rose 3% and B 4%, to $5 and $6 respectively", the levels are named by the changes."""
    changes = clauses[max(run[0] - len(run), 0) : run[0]]
    are_named = all(one.direction and terms_of(one.before) for one in changes)
    if len(changes) < len(run) or not are_named or terms_of(clauses[run[0]].before):
        return []
    return [ListShare(own=(one.left, one.start), whole=(one.left, one.start)) for one in changes]


def _names(marked: MarkedText, first: FigureClause, last: FigureClause, end: int, count: int) -> list[ListShare]:
    for whole in _name_spans(marked, first, last, end):
        parts = [part for part in _parts(marked, whole) if marked.words[slice(*part)].strip()]
        if len(parts) >= count and (first.link is not ClauseLink.COMPARES or whole[0] > first.start):
            return [ListShare(own=part, whole=whole) for part in parts[-count:]]
    return []


def _periods(
    marked: MarkedText, start: int, end: int, last: FigureClause, count: int, says_so: bool
) -> list[PeriodMention]:
    """The list of that many periods which follows the figures or, failing that, the nearest before them."""
    lists: list[list[PeriodMention]] = []
    for found in marked.periods_between(start, end):
        if lists and LIST_JOINT.fullmatch(marked.text, lists[-1][-1].end, found.start):
            lists[-1].append(found)
        else:
            lists.append([found])
    fitting = [periods for periods in lists if len(periods) == count]
    if not fitting and says_so and sum(map(len, lists)) == count:
        return [found for periods in lists for found in periods]
    following = [periods for periods in fitting if last.end <= periods[0].start <= last.end + 60]
    before = [periods for periods in fitting if periods[0].start < last.start]
    return next(iter(following or before[::-1] or (fitting if says_so else ())), [])


def _name_spans(marked: MarkedText, first: FigureClause, last: FigureClause, end: int) -> Iterator[Span]:
    """Where the names may be listed: after the figures ("5% and 7% in Europe and Asia"), or before their verb."""
    if after := _NAMES_AFTER.match(marked.words, last.end, min(end, last.end + LONGEST_CLAUSE)):
        yield after.span("names")
    verb = _END_OF_NAMES.search(marked.words, first.left, first.start)
    yield first.left, verb.start() if verb else first.start


def _parts(marked: MarkedText, span: Span) -> list[Span]:
    """Cut a list at its commas and "and"s, but not within an item's name, such as "research and development"."""
    start, end = span
    items = [(start + found.start, start + found.end) for found in vocabulary().find(marked.words[start:end])]
    parts = []
    for joint in LIST_JOINT.finditer(marked.words, start, end):
        if not any(first < joint.start() < last for first, last in items):
            parts.append((start, joint.start()))
            start = joint.end()
    return [*parts, (start, end)]
