"""The names of companies, people, agencies, products and places, as capitals show them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions.content_words import Term, senses_of
from finrag_core.companies.names import LEGAL_KEYS, squash
from finrag_core.finance.currencies import CURRENCY_CODES
from finrag_core.finance.dates import DateMention
from finrag_core.text.places import blank

_NAME = lexicon.pattern("proper_name")
_OPENING = re.compile(r"(?:^|[:.!?\"“]\s?)[\W\d]*$")
_TITLES = senses_of(", ".join(lexicon.words("title")))
_INITIAL = re.compile(r"\b[A-Z]")


@dataclass(frozen=True, slots=True)
class ProperName:
    """`terms` leave out any legal ending. The first word of a sentence has a capital anyway, so it may be no name."""

    text: str
    start: int
    end: int
    terms: tuple[Term, ...]
    opens_sentence: bool

    @property
    def senses(self) -> frozenset[str]:
        return senses_of(self.terms)

    @property
    def initials(self) -> str:
        return "".join(_INITIAL.findall(self.text))

    @property
    def is_acronym(self) -> bool:
        return self.text.isupper() and " " not in self.text

    @property
    def is_doubtful(self) -> bool:
        """Whether its only capital is the one that opens the sentence."""
        return self.opens_sentence and self.text.istitle() and self.text.isalpha()


def names_in(sentence: str, terms: Sequence[Term], dates: Sequence[DateMention]) -> Iterator[ProperName]:
    for found in _NAME.finditer(blank(sentence, dates, "_")):
        within = (term for term in terms if found.start() <= term.start < found.end())
        own = [term for term in within if not _names_nothing(term)]
        opens = bool(_OPENING.search(sentence, max(found.start() - 12, 0), found.start()))
        has_only_a_capital = opens and own and own[0].start == found.start() and own[0].is_plain
        if has_only_a_capital and not sentence.startswith("-", own[0].end):
            own.pop(0)
        if len(own) > 1 and own[-2].text.endswith(".") and own[-1].is_plain:
            own.pop()  # "In the U.S. Smaller gains" is two sentences.
        if own:
            start = own[0].start
            yield ProperName(
                sentence[start : found.end()], start, found.end(), tuple(own), opens and start == found.start()
            )


def _names_nothing(term: Term) -> bool:
    return squash(term.text) in LEGAL_KEYS or term.sense in _TITLES or term.text in CURRENCY_CODES
