"""Divides a sentence among its figures: which stretch of words before and after each is about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from finrag_core import lexicon
from finrag_core.finance.basis import Basis, stated_basis
from finrag_core.finance.directions import direction_of_figure, is_a_judgement, without_directions
from finrag_core.finance.quantities import RANGE_JOINT, Figure
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.figures import have_one_form, is_last_years
from finrag_core.mentions.mention import MARK
from finrag_core.text.words import terms_of

LONGEST_CLAUSE = 300
LAST_YEARS = "against a year earlier "
"""The words given to a figure in brackets that has none of its own, as in "SEK 5,214 m (4,783)"."""

_WIDEST_RANGE = 4
"""The most times by which the ends of a range differ, where "up 2% to 45%" could be a change and a level."""
_BOUNDARY = lexicon.pattern("end_of_a_figures_words")
_PREPOSITION = lexicon.pattern("preposition_between_figures")
_LISTED_NAMES = lexicon.pattern("names_up_to_the_next_figure")
_LINE_OPENING = lexicon.pattern("opening_of_a_line")
_OPENING_COMPARISON = lexicon.pattern("opening_comparison")
_COMPARED_CHANGE = lexicon.pattern("before_a_compared_change")
_VERB_LEFT_OUT = lexicon.pattern("verb_left_out")
_ENDS_IN_A_VERB = re.compile(r"(?:ed|rose|fell|grew)(?: by)? $")
_SPACES = re.compile("  +")
_THIS_PERIOD = lexicon.pattern("this_period")
_BRACKETS = lexicon.pattern("bracketed_aside")
_NEW_CLAUSE = lexicon.pattern("new_clause")
_REST_OF_THE_LAST = lexicon.pattern("rest_of_the_last_clause")
_ASIDE = lexicon.pattern("aside_between_commas")
_COMPARED = lexicon.pattern("before_a_compared_figure")
_EARLIER = lexicon.pattern("earlier_in_brackets")
LIST_JOINT = lexicon.pattern("list_joint")
_IN_OTHER_WORDS = lexicon.pattern("in_other_words")
_PART_LINK = lexicon.pattern("link_to_a_part")
_IS_THE_SUBJECT = lexicon.pattern("before_a_figure_that_is_the_subject")
_WHAT_IT_IS = lexicon.pattern("link_to_what_a_figure_is")
_OF_THAT = lexicon.pattern("part_of_the_last_figure")
_OPENING_WORDS = re.compile(r"\s*[A-Z]\w*(?: [\w-]+){0,4},")
_OPENS_A_RANGE = lexicon.pattern("before_a_range")
_SUBJECT_AFTER = lexicon.pattern("figure_before_its_subject")
_FROM = lexicon.pattern("before_a_starting_level")


class ClauseLink(Enum):
    """How a figure stands to the one before it."""

    NONE = auto()
    RESTATES = auto()
    """It is the same in other words: "or 4%"."""
    LISTS = auto()
    """It is the next of a list: "5%, 6% and 7%"."""
    COMPARES = auto()
    """It is what another is compared with: "up from $4 million"."""


@dataclass(eq=False)
class FigureClause:
    """One figure, or the two ends of a range. Its words run from `left` to the figures, and on to `right`.

    `pivot` is where a comparison such as "up from" starts, and otherwise `left`. `group` holds the figure with its
    restatements and the rest of its list, which share the words before the first and after the last.
    """

    figures: Sequence[Figure]
    left: int
    pivot: int
    right: int
    before: str
    after: str
    link: ClauseLink
    group: list["FigureClause"] = field(default_factory=list)
    direction: int = 0

    @property
    def start(self) -> int:
        return self.figures[0].start

    @property
    def end(self) -> int:
        return self.figures[-1].end

    @property
    def head(self) -> "FigureClause":
        return self.group[0]

    @property
    def tail(self) -> "FigureClause":
        return self.group[-1]

    @property
    def is_compared(self) -> bool:
        """Whether another is compared with it. A change is only in "against a rise of 4%", not in "from it by 4%"."""
        head = self.head
        return head.link is ClauseLink.COMPARES and (not self.direction or bool(_COMPARED_CHANGE.search(head.before)))

    @cached_property
    def part_of_the_year(self) -> str | None:
        """The part that its words name without saying of which year: "quarter", "half", "year" or "to_date"."""
        found = _THIS_PERIOD.search(self.after) or _THIS_PERIOD.search(self.time_words)
        return found.lastgroup if found else None

    @cached_property
    def time_words(self) -> str:
        """The words that could say when it was."""
        opening = _OPENING_WORDS.match(self.head.before)
        own = self.head.before[-60:].rpartition(", ")[2]
        return f"{opening[0] if opening else ''} {own} {self.after} {self.tail.after}"


def read_clauses(words: str, start: int, end: int, figures: Sequence[Figure]) -> list[FigureClause]:
    """The clauses of the sentence between two offsets of a text whose periods and companies are marked."""
    ranges = list(_with_ranges(words, start, figures))
    clauses: list[FigureClause] = []
    for at, ends in enumerate(ranges):
        last, is_last = clauses[-1] if clauses else None, at + 1 == len(ranges)
        limit = end if is_last else ranges[at + 1][0].start
        left, before = _words_before(words, last.right if last else start, ends[0].start, follows_another=bool(last))
        closes_a_list = last and "(" not in before and words.startswith(")", ends[-1].end)
        right = ends[-1].end if closes_a_list else _clause_end(words, before, ends[-1].end, limit, is_last)
        if not last and (subject := _SUBJECT_AFTER.match(words, left, limit)):
            right = subject.end()
        clause = FigureClause(ends, left, left, right, before, words[ends[-1].end : right], ClauseLink.NONE)
        _link(words, clause, last)
        clause.group = last.group if last and clause.link in (ClauseLink.RESTATES, ClauseLink.LISTS) else []
        clause.group.append(clause)
        # The words of "3% above the $5 million" belong to the second figure, but give the first its direction.
        following = clause.after or ("" if before.endswith("of ") else words[clause.end : limit])
        about = _what_changed([*clauses, clause]) if is_a_judgement(before + following) else ""
        clause.direction = direction_of_figure(clause.head.before, following, about)
        if last and not clause.direction and last.direction and _leaves_out_its_verb(last, clause):
            clause.direction = last.direction
        clauses.append(clause)
    return clauses


def _what_changed(clauses: Sequence[FigureClause]) -> str:
    """The nearest words that name something, as "the loss ratio was" does for "an improvement of"."""
    return next((one.before for one in reversed(clauses) if terms_of(without_directions(one.before))), "")


def _link(words: str, clause: FigureClause, last: FigureClause | None) -> None:
    if last and is_last_years(words, last.figures[-1], clause.figures[0]):
        clause.link, clause.before = ClauseLink.COMPARES, LAST_YEARS
    elif last and _IN_OTHER_WORDS.fullmatch(clause.before):
        clause.link = ClauseLink.RESTATES
    elif last and _is_next_in_a_list(words, last, clause):
        clause.link = ClauseLink.LISTS
    elif (
        last
        and last.head.link is ClauseLink.COMPARES
        and clause.before.strip() == "and"
        and _are_alike(last.head, clause)
    ):
        clause.link = ClauseLink.COMPARES  # As in "against 9% in 2024 and 7% in 2023".
    elif last or MARK in clause.before or _FROM.search(clause.before[-30:]) or _OPENING_COMPARISON.match(clause.before):
        lead = words[max(clause.left, clause.start - 80) : clause.start]
        if found := _EARLIER.search(lead) or _COMPARED.search(lead):
            clause.link, clause.pivot = ClauseLink.COMPARES, clause.start - len(found[0])


def _are_alike(last: FigureClause, clause: FigureClause) -> bool:
    return last.figures[0].quantity.unit is clause.figures[0].quantity.unit


def _leaves_out_its_verb(last: FigureClause, clause: FigureClause) -> bool:
    """As the second figure of "up 18% as reported and 7% organically" does, and of "A grew 8% and B 5%"."""
    if not _are_alike(last, clause) or clause.left != last.right:
        return False
    has_a_verb = _ENDS_IN_A_VERB.search(last.before) or _VERB_LEFT_OUT.fullmatch(last.before)
    is_a_size = clause.figures[0].quantity.is_share or clause.before.endswith(" by ")
    is_parallel = has_a_verb and is_a_size and _VERB_LEFT_OUT.fullmatch(clause.before)
    return clause.before.strip() == "and" or bool(is_parallel)


def _is_next_in_a_list(words: str, last: FigureClause, clause: FigureClause) -> bool:
    """A comma before "and" closes a list of three. After one figure, it starts another clause."""
    is_second = not any(one.link is ClauseLink.LISTS for one in last.group)
    return (
        _are_alike(last, clause)
        and not _is_a_price_and_a_count(last.figures[-1], clause.figures[0])
        and not (last.link is ClauseLink.COMPARES and ")" in last.after)
        and not (is_second and words.startswith(", and", last.right))
        and not _OF_THAT.match(clause.after)
        and len(last.after) < 20
        and MARK not in last.after
        and bool(LIST_JOINT.fullmatch(words, last.right, clause.start))
    )


def _is_a_price_and_a_count(one: Figure, other: Figure) -> bool:
    """As in "at $30 and 3 million shares"."""
    return bool(one.quantity.currency and not other.quantity.currency) and not have_one_form(one, other)


def _with_ranges(words: str, start: int, figures: Sequence[Figure]) -> Iterator[Sequence[Figure]]:
    at = 0
    while at < len(figures):
        pair = figures[at : at + 2]
        size = 2 if len(pair) == 2 and _is_a_range(words, start, *pair) else 1
        yield figures[at : at + size]
        at += size


def _is_a_range(words: str, start: int, low: Figure, high: Figure) -> bool:
    """Whether two figures are the ends of a range: "$4 to $5 billion", but not "rose 8% to 45%" or "4 - 5"."""
    joint = RANGE_JOINT.fullmatch(words, low.end, high.start)
    if not joint or low.quantity.unit is not high.quantity.unit or low.quantity.value > high.quantity.value:
        return False
    before = words[max(low.start - LONGEST_CLAUSE, start) : low.start]
    if _OPENS_A_RANGE.search(before[-40:]) or joint[0] in ("-", "–"):
        return True
    ahead = (stated_basis(before) or Basis.ACTUAL).looks_ahead
    if joint[0] != " to ":
        return ahead and joint[0] != " and "
    if _FROM.search(before[-30:]):
        # "From $4 to $5 billion" is a change, unless it is one of two ranges: "to $5 to $6, from $4 to $5".
        return ahead and (words.startswith(" to ", high.end) or " to " in before[-60:].rpartition("from")[0][-30:])
    if direction_of_figure(before, ""):
        return ahead and high.quantity.value <= max(_WIDEST_RANGE * low.quantity.value, Decimal(_WIDEST_RANGE))
    return True


def _words_before(words: str, start: int, figure: int, follows_another: bool) -> tuple[int, str]:
    """Where a figure's words start, and those words without their asides."""
    start = max(start, figure - LONGEST_CLAUSE)
    rest = (_REST_OF_THE_LAST if follows_another else _LINE_OPENING).match(words, start, figure)
    start = rest.end() if rest else start
    before = _ASIDE.sub(lambda aside: " " * len(aside[0]), words[start:figure])
    cut = max((found.end() for found in _NEW_CLAUSE.finditer(before)), default=0)
    return start + cut, _SPACES.sub(" ", before[cut:])


def _clause_end(words: str, before: str, start: int, limit: int, is_last: bool) -> int:
    """Where the words after a figure stop being about it."""
    limit = min(limit, start + LONGEST_CLAUSE)
    if not is_last and (names := _LISTED_NAMES.match(words, start, limit)):
        return names.end()
    skipped = _BRACKETS.match(words, start, limit) or _PART_LINK.match(words, start, limit)
    if not skipped and _IS_THE_SUBJECT.fullmatch(before.rpartition(",")[2]):
        skipped = _WHAT_IT_IS.match(words, start, limit)
    boundary = _BOUNDARY.search(words, skipped.end() if skipped else start + words.startswith(")", start), limit)
    if boundary and boundary[0] in ("and", ",") and words[start : boundary.start()].strip():
        # The "and" of "cash and cash equivalents" parts nothing.
        spans = ((start + term.start, start + term.end) for term in vocabulary().find(words[start:limit]))
        if resume := next((end for first, end in spans if first < boundary.start() < end), None):
            boundary = _BOUNDARY.search(words, resume, limit)
    boundary = boundary or (None if is_last else _PREPOSITION.search(words, start, limit))
    return boundary.start() if boundary else limit if is_last else skipped.end() if skipped else start
