"""The words by which a sentence, a question or a row says what a figure is."""

import re
from dataclasses import dataclass
from functools import lru_cache

from finrag_core.finance.vocabulary import Item, Vocabulary, vocabulary
from finrag_core.text.words import terms_of

_SOURCES = re.compile(
    r"""\b(?:(?:consolidated|condensed)\ )*(?:
        (?:income|cash\ flows?|p&l|financial)\ statements? | balance\ sheets?
      | statements?\ of\ (?:financial\ (?:position|condition)|cash\ flows?|income|operations|earnings)
      | (?:annual|quarterly)\ report | (?:form\ )?(?:10-?[kq]|8-?k) | line\ items? | decimal\ places?
      | (?:equity\ research|financial|investment)\ (?:analyst|banker) | year[\ -](?:over|on)[\ -]year
      | working(?=:) | it\ states | states\ that | year[\ -]end | (?<=the\ )end\ of
    )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Subject:
    """What some words say that a figure is: their terms, and the known items among them with each one's terms."""

    terms: frozenset[str] = frozenset()
    items: tuple[tuple[Item, frozenset[str]], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __or__(self, other: "Subject") -> "Subject":
        if not other.terms and not other.items:
            return self
        items = {(item.key, terms): (item, terms) for item, terms in (*self.items, *other.items)}
        return Subject(self.terms | other.terms, tuple(items.values()))

    def terms_also_in(self, other: "Subject") -> set[str]:
        """The terms of the items that both name, in whatever words."""
        keys = {item.key for item, _ in other.items}
        return {term for item, terms in self.items if item.key in keys for term in terms}

    def is_other_than(self, other: "Subject") -> bool:
        """Whether each names a known item, and they have neither an item nor a telling word in common."""
        return bool(
            self.items and other.items and not self.terms_also_in(other) and self.terms & other.terms <= {"net", TOTAL}
        )

    def __hash__(self) -> int:
        return hash(self.terms)


_NOTHING = Subject()


TOTAL = "total"
QUALIFIERS = terms_of("adjusted non-GAAP organic core underlying excluding segment pro forma constant normalized")
"""Words that make an item another than the one that is printed or defined under its name."""


def subject_of(text: str) -> Subject:
    """Read a phrase, leaving out where the figure is said to come from ("in the cash flow statement")."""
    return _subject(text, vocabulary()) if terms_of(text) else _NOTHING


@lru_cache(maxsize=2048)
def _subject(text: str, known: Vocabulary) -> Subject:
    text = _SOURCES.sub(" ", text)
    if not (terms := terms_of(text)):
        return _NOTHING
    items = {
        mention.item.key: (mention.item, terms_of(text[mention.start : mention.end])) for mention in known.find(text)
    }
    return Subject(terms, tuple(items.values()))
