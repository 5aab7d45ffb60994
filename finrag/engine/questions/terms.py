"""The name of one figure, such as "iPhone revenue": a known item and the words that narrow it."""

import re
from dataclasses import dataclass

from finrag_core.finance.vocabulary import Item, Measure, Statement, plain_label, vocabulary, words
from finrag_core.text.places import cut_out
from finrag_core.text.words import telling_words

_COSTS = frozenset(words("expense cost spending spend expenditure"))
_NOT_MONEY = re.compile(r"\b(?:ratio\b|number(?=\s+of\b))")
_RATE = re.compile(r"(?i)\b(?:ratio|rate|percentage)(?:\s+\w{2,5})?$")
EMPLOYEES = telling_words("employees")
_BASES = telling_words("adjusted non core underlying organic normalized comparable constant forma excluding")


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


def term_of(phrase: str) -> Term:
    """Read a phrase, or the key of an item. Of several items, the last is the head: "R&D tax provision"."""
    if item := vocabulary().items.get(phrase):
        return Term(item.name, telling_words(item.name), item)
    telling = telling_words(phrase)
    mentions = list(vocabulary().find(phrase))
    if not mentions:
        return Term(phrase, telling, qualifier=_telling_part(phrase))
    item = mentions[-1].item
    rest = cut_out(phrase, (mention for mention in mentions if mention.item == item))
    if other := _misfits(item, rest):
        return Term(phrase, telling | other, qualifier=phrase)
    if qualifier := _telling_part(rest):
        return Term(phrase, telling, item, qualifier)
    return Term(distinct_label(item, phrase[mentions[-1].start : mentions[-1].end]) or item.name, telling, item)


def distinct_label(item: Item, written: str) -> str | None:
    """The label that these words are, if some filers keep it apart: "net sales" beside "total revenue"."""
    spellings = (plain_label(written), plain_label(written).removeprefix("total "))
    return next((label for label in item.distinct if plain_label(label) in spellings), None)


def _misfits(item: Item, rest: str) -> frozenset[str]:
    """Words that are idle beside one item and make another figure of this one: "cost of debt", "capex ratio"."""
    is_cost = item.key == "income_tax" or (item.outflow and item.statement is not Statement.BALANCE_SHEET)
    not_money = _NOT_MONEY.findall(rest.lower()) if item.measure is Measure.MONEY else ()
    return frozenset(not_money) | (frozenset() if is_cost else _COSTS.intersection(words(rest)))


def _telling_part(phrase: str) -> str:
    return " ".join(word for word in re.sub(r"(?i)\bnon ", "non-", phrase).split() if telling_words(word))
