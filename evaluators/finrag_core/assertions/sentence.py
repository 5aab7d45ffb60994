"""A sentence, with all that can be read in it. Each part is read when it is first needed."""

from functools import cached_property, lru_cache

from finrag_core.assertions.assertion import Assertion, assertions_in
from finrag_core.assertions.changes import Change, changes_in
from finrag_core.assertions.content_words import Term, senses_of, terms_in
from finrag_core.assertions.proper_names import ProperName, names_in
from finrag_core.assertions.stated_causes import Cause, causes_in, ends_in_a_link, has_a_link
from finrag_core.assertions.stated_comparisons import StatedComparison, comparisons_in
from finrag_core.finance.dates import DateMention, find_dates
from finrag_core.finance.quantities import Figure
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.phrases import Phrase, read_phrases


class Sentence:
    """All offsets are within `text`, which is on one line."""

    def __init__(self, text: str) -> None:
        self.text, self.terms = text, terms_in(text)
        self.senses = senses_of(self.terms)

    @cached_property
    def assertions(self) -> list[Assertion]:
        return list(assertions_in(self.text, self.terms))

    @cached_property
    def marked(self) -> MarkedText:
        return MarkedText(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.marked)

    @cached_property
    def phrases(self) -> list[Phrase]:
        """What it says of each figure."""
        return list(read_phrases(self.marked, 0, len(self.text), self.figures)) if self.figures else []

    @cached_property
    def dates(self) -> list[DateMention]:
        return list(find_dates(self.text))

    @cached_property
    def names(self) -> list[ProperName]:
        return list(names_in(self.text, self.terms, self.dates))

    @cached_property
    def changes(self) -> list[Change]:
        return list(changes_in(self.text, self.assertions))

    @cached_property
    def comparisons(self) -> list[StatedComparison]:
        return list(comparisons_in(self.text, self.assertions))

    @cached_property
    def causes(self) -> list[Cause]:
        return list(causes_in(self.text, self.assertions))

    @property
    def links_a_cause(self) -> bool:
        """Whether it has a cue for a cause, which may be in a list below it."""
        return has_a_link(self.text)

    @property
    def ends_in_a_link(self) -> bool:
        """Whether a list below it can only be of causes, as after "driven by:"."""
        return ends_in_a_link(self.text)

    def between(self, start: int, end: int) -> list[Term]:
        return [term for term in self.terms if start <= term.start < end]

    def assertion_at(self, offset: int) -> Assertion:
        """The clause that holds an offset or, if that is in a joint, the next."""
        return next((one for one in self.assertions if offset < one.end), self.assertions[-1])


@lru_cache(maxsize=4096)
def read_sentence(text: str) -> Sentence:
    return Sentence(text)
