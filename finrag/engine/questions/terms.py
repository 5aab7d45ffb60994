"""The name of one figure, such as "iPhone revenue": a known item and the words that narrow it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from finrag.engine.text import cut_out
from finrag_evals.finance.vocabulary import Item, vocabulary, words

# Words that leave a figure's meaning as it is. Every other word must be found beside the figure,
# so that "adjusted EBITDA" or "revenue in Japan" is never answered with the plain total.
NEUTRAL = frozenset(
    words(
        """total net amount value figure number level balance annual consolidated overall reported unadjusted
        GAAP company full year end fiscal expense cost spending spend expenditure ratio segment category region
        business worldwide for from in on at to by as with"""
    )
)
_RATE = re.compile(r"(?i)\b(?:ratio|rate|percentage)(?:\s+\w{2,5})?$")
EMPLOYEES = frozenset(("employee",))
_SYNONYMS = {"headcount": "employee", "workforce": "employee", "staff": "employee", "adj": "adjusted"}
_BASES = frozenset(words("adjusted non core underlying organic normalized comparable constant forma excluding"))


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase that names one figure."""

    name: str
    words: frozenset[str]
    item: Item | None = None
    qualifier: str = ""

    @property
    def qualifiers(self) -> frozenset[str]:
        return telling_words(self.qualifier)

    @property
    def is_rate(self) -> bool:
        """Whether no amount of money can be meant, as in "non-performing loan ratio"."""
        return bool(_RATE.search(self.name))

    @property
    def is_part(self) -> bool:
        """Whether the qualifier names a part of the company ("Services") rather than a basis ("adjusted")."""
        return bool(self.qualifiers) and not self.qualifiers & _BASES

    def with_item(self, key: str) -> "Term":
        """Another item under the same qualifier: the revenue that belongs to "Services gross margin"."""
        item = vocabulary().items[key]
        name = f"{self.qualifier} {item.name}".strip()
        return Term(name, telling_words(name), item, self.qualifier)


@lru_cache(maxsize=8192)
def telling_words(text: str) -> frozenset[str]:
    return frozenset(_SYNONYMS.get(word, word) for word in words(text)) - NEUTRAL


def term_of(phrase: str) -> Term:
    """Read a phrase, or the key of an item. Of several items, the last is the head: "R&D tax provision"."""
    if item := vocabulary().items.get(phrase):
        return Term(item.name, telling_words(item.name), item)
    telling = telling_words(phrase)
    mentions = list(vocabulary().find(phrase))
    if not mentions:
        return Term(phrase, telling, qualifier=_telling_part(phrase))
    item = mentions[-1].item
    qualifier = _telling_part(cut_out(phrase, (mention for mention in mentions if mention.item == item)))
    return Term(phrase if qualifier else item.name, telling, item, qualifier)


def _telling_part(phrase: str) -> str:
    return " ".join(word for word in phrase.split() if telling_words(word))
