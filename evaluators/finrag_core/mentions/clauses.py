"""Divides a sentence among its figures: which stretch of words before and after each is about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from finrag_core import lexicon
from finrag_core.finance.basis import Basis, stated_basis
from finrag_core.finance.directions import direction_of_figure
from finrag_core.finance.quantities import RANGE_JOINT, Figure
from finrag_core.finance.vocabulary import vocabulary

LONGEST_CLAUSE = 300

_WIDEST_RANGE = 4
"""The most times by which the ends of a range differ, where "up 2% to 45%" could be a change and a level."""
_BOUNDARY = lexicon.pattern("end_of_a_figures_words")
_BRACKETS = lexicon.pattern("bracketed_aside")
_NEW_CLAUSE = lexicon.pattern("new_clause")
_REST_OF_THE_LAST = lexicon.pattern("rest_of_the_last_clause")
_CAUSE = lexicon.pattern("cause_between_commas")
_IN_OTHER_WORDS = lexicon.pattern("in_other_words")
_PART_LINK = lexicon.pattern("link_to_a_part")
_OPENS_A_RANGE = lexicon.pattern("before_a_range")
_FROM = lexicon.pattern("before_a_starting_level")


@dataclass(slots=True)
class Clause:
    """One figure, or the two ends of a range. Its words run from `left` to the figures, and on to `right`."""

    figures: Sequence[Figure]
    left: int
    right: int
    before: str
    after: str
    restates: bool = False
    """Whether it says the figure before it in other words, as in "or 4%". It then has that one's `before`."""

    @property
    def start(self) -> int:
        return self.figures[0].start

    @property
    def end(self) -> int:
        return self.figures[-1].end


def read_clauses(words: str, start: int, end: int, figures: Sequence[Figure]) -> list[Clause]:
    """The clauses of the sentence between two offsets of a text whose periods and companies are marked."""
    groups = list(_with_ranges(words, start, figures))
    clauses: list[Clause] = []
    left = start
    for at, group in enumerate(groups):
        is_last = at + 1 == len(groups)
        first, last = group[0].start, group[-1].end
        right = _clause_end(words, last, end if is_last else groups[at + 1][0].start, is_last)
        left = _clause_start(words, max(left, first - LONGEST_CLAUSE), first, follows_another=bool(at))
        before = _CAUSE.sub(lambda cause: " " * len(cause[0]), words[left:first])
        restates = bool(at and _IN_OTHER_WORDS.fullmatch(before))
        clauses.append(
            Clause(group, left, right, clauses[-1].before if restates else before, words[last:right], restates)
        )
        left = right
    return clauses


def _with_ranges(words: str, start: int, figures: Sequence[Figure]) -> Iterator[Sequence[Figure]]:
    at = 0
    while at < len(figures):
        pair = figures[at : at + 2]
        size = 2 if len(pair) == 2 and _is_a_range(words, start, *pair) else 1
        yield figures[at : at + size]
        at += size


def _is_a_range(words: str, start: int, low: Figure, high: Figure) -> bool:
    """As "$4 to $5 billion" is, unlike "rose 8% to 45%", "from $4 to $5 billion" and "4 - 5"."""
    joint = RANGE_JOINT.fullmatch(words, low.end, high.start)
    if not joint or low.quantity.unit is not high.quantity.unit or low.quantity.value > high.quantity.value:
        return False
    before = words[max(low.start - LONGEST_CLAUSE, start) : low.start]
    if _OPENS_A_RANGE.search(before[-40:]) or joint[0] in ("-", "–"):
        return True
    ahead = stated_basis(before) in (Basis.GUIDANCE, Basis.PRIOR_GUIDANCE)
    if joint[0] != " to ":
        return ahead and joint[0] != " and "
    if _FROM.search(before[-30:]):
        # "From $4 to $5 billion" is a change, unless it is one of two ranges: "to $5 to $6, from $4 to $5".
        return ahead and (words.startswith(" to ", high.end) or " to " in before[-60:].rpartition("from")[0][-30:])
    if direction_of_figure(before, ""):
        return ahead and high.quantity.value <= max(_WIDEST_RANGE * low.quantity.value, Decimal(_WIDEST_RANGE))
    return True


def _clause_start(words: str, start: int, figure: int, follows_another: bool) -> int:
    start = max((found.end() for found in _NEW_CLAUSE.finditer(words, start, figure)), default=start)
    rest = _REST_OF_THE_LAST.match(words, start, figure) if follows_another else None
    return rest.end() if rest else start


def _clause_end(words: str, start: int, limit: int, is_last: bool) -> int:
    """Where the words after a figure stop being about it."""
    limit = min(limit, start + LONGEST_CLAUSE)
    skipped = _BRACKETS.match(words, start, limit) or _PART_LINK.match(words, start, limit)
    boundary = _BOUNDARY.search(words, skipped.end() if skipped else start + words.startswith(")", start), limit)
    if boundary and boundary[0] in ("and", ",") and words[start : boundary.start()].strip():
        # The "and" of "cash and cash equivalents" parts nothing.
        spans = ((start + term.start, start + term.end) for term in vocabulary().find(words[start:limit]))
        if resume := next((end for first, end in spans if first < boundary.start() < end), None):
            boundary = _BOUNDARY.search(words, resume, limit)
    return boundary.start() if boundary else limit if is_last else skipped.end() if skipped else start
