"""What a sentence, a question or a row calls a figure."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from finrag_core import lexicon
from finrag_core.finance.vocabulary import Item, Measure, Statement, Vocabulary, plain_label, vocabulary
from finrag_core.text.places import cut_out
from finrag_core.text.words import telling_words, terms_of

TOTAL = "total"

_ASIDE = lexicon.pattern("no_part_of_a_subject")
_ADJUSTED = lexicon.pattern("adjusted")
_COST = lexicon.pattern("cost_noun")
_NOT_MONEY = lexicon.pattern("ratio_or_count")
_RATE = lexicon.pattern("rate_name")


@dataclass(frozen=True)
class Subject:
    """Some words about a figure, read in two ways.

    Loosely, for words picked from running text: `terms` are those that could name anything, and `items` the known
    line items among them, each with its terms. Strictly, for a name such as "iPhone revenue": it is one `item` and
    a `qualifier` that narrows it, and each of its `words` counts.
    """

    terms: frozenset[str] = frozenset()
    items: tuple[tuple[Item, frozenset[str]], ...] = ()
    text: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __hash__(self) -> int:
        return hash(self.terms)

    def __or__(self, other: "Subject") -> "Subject":
        if not other.terms and not other.items:
            return self
        items = {(item.key, terms): (item, terms) for item, terms in (*self.items, *other.items)}
        return Subject(self.terms | other.terms, tuple(items.values()), f"{self.text} {other.text}"[-_LONGEST_NAME:])

    def terms_also_in(self, other: "Subject") -> set[str]:
        """The terms of the items that both name, in whatever words."""
        keys = {item.key for item, _ in other.items}
        return {term for item, terms in self.items if item.key in keys for term in terms}

    def is_other_than(self, other: "Subject") -> bool:
        """Whether each names a known item that the other does not. "Debt" may be "long-term debt", so that is none."""
        if not (self.items and other.items) or self.terms_also_in(other):
            return False
        shared = self.terms & other.terms - {"net", TOTAL}
        if not shared or len(self.items) + len(other.items) > 2:
            return not shared
        own, theirs = (one.items[0][1] - {TOTAL} for one in (self, other))
        return shared <= own & theirs and not own <= other.terms and not theirs <= self.terms

    @cached_property
    def item(self) -> Item | None:
        """Of several items, the last is the head: "R&D tax provision". None if other words make it another figure."""
        return None if self._misfits else self._head

    @cached_property
    def qualifier(self) -> str:
        """The words that narrow the item, as written, or all that tell anything if there is no item."""
        rest = self._rest if self.item else self.text
        return " ".join(word for word in rest.replace("non ", "non-").split() if telling_words(word) or self._misfits)

    @property
    def qualifiers(self) -> frozenset[str]:
        return telling_words(self.qualifier)

    @property
    def words(self) -> frozenset[str]:
        return telling_words(self.text) | self._misfits

    @cached_property
    def name(self) -> str:
        """What to call it: its item's usual name, unless the words are narrower."""
        if not self.item or self.qualifier:
            return self.text
        last = list(vocabulary().find(self.text))[-1]
        return distinct_label(self.item, self.text[last.start : last.end]) or self.item.name

    @property
    def is_rate(self) -> bool:
        """Whether no amount of money can be meant, as in "non-performing loan ratio"."""
        return bool(_RATE.search(self.name))

    @property
    def is_part(self) -> bool:
        """Whether the qualifier names a part of the company ("Services") rather than a basis ("adjusted")."""
        return bool(self.qualifiers) and not _ADJUSTED.search(self.qualifier) and not _OTHER_KIND.search(self.qualifier)

    def with_item(self, key: str) -> "Subject":
        """Another item under the same qualifier: the revenue that belongs to "Services gross margin"."""
        return subject_of(f"{self.qualifier} {vocabulary().items[key].name}".strip())

    @cached_property
    def _head(self) -> Item | None:
        return next((found.item for found in reversed(list(vocabulary().find(self.text)))), None)

    @cached_property
    def _rest(self) -> str:
        return cut_out(self.text, (found for found in vocabulary().find(self.text) if found.item == self._head))

    @cached_property
    def _misfits(self) -> frozenset[str]:
        """Words that are idle beside one item and make another figure of this one: "cost of debt", "capex ratio"."""
        if not (item := self._head):
            return frozenset()
        is_cost = item.key == "income_tax" or (item.outflow and item.statement is not Statement.BALANCE_SHEET)
        not_money = _NOT_MONEY.findall(self._rest) if item.measure is Measure.MONEY else []
        return terms_of(" ".join([*not_money, *(() if is_cost else _COST.findall(self._rest))]))


NOTHING = Subject()
_LONGEST_NAME = 200
_OTHER_KIND = lexicon.pattern("other_kind")


def subject_of(text: str) -> Subject:
    """Read some words, or the key of an item. Where a figure is said to come from is left out of the terms."""
    known = vocabulary()
    return _subject(item.name if (item := known.items.get(text)) else text, known)


def distinct_label(item: Item, written: str) -> str | None:
    """The label that these words are, if some filers keep it apart: "net sales" beside "total revenue"."""
    spellings = (plain_label(written), plain_label(written).removeprefix("total "))
    return next((label for label in item.distinct if plain_label(label) in spellings), None)


@lru_cache(maxsize=4096)
def _subject(text: str, known: Vocabulary) -> Subject:
    if not terms_of(text) or not (terms := terms_of(words := _ASIDE.sub(" ", text))):
        return Subject(text=text)
    items = {found.item.key: (found.item, terms_of(words[found.start : found.end])) for found in known.find(words)}
    return Subject(terms, tuple(items.values()), text)
