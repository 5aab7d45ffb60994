"""The words by which a sentence, a question or a row says what a figure is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from finrag_core.finance.vocabulary import Item, Vocabulary, stem, vocabulary

STEM_LETTERS = 6
"""Words are cut to this length, which joins "operating" with "operations" and forgives most late typing slips."""

_WORD = re.compile(r"[a-z]+(?:[&'’][a-z]+)*|(?<![\d,.$])\d\d?(?![\d%]|[,.]\d)")
_PREFIX = re.compile(r"\b(non|pre|in(?=-))[- ]")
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
_IDLE_WORDS = """
    a about above according across actual after again against all also altogether am amount amounted an and answer
    any approximately approx are around as assuming at available back based be because been being below between both
    but by calculate calculated calculating calculation came can clearly come company compare compared comparison
    compute computed context correct could data detail did directly do document does during each either ended ending
    equal equivalent evidence exactly excerpt explanation explicitly extracted figure filing final finally find fiscal
    following follow for found from fy fys get give given had has have he hence here how however i if in indicate
    indicated indicating information into is it its just know let list listed look looking many may mean meaning
    mentioned much my nearly need next not now of on only or our out outlined over page passage per period please
    presented primarily provide question reached recorded report reported reporting represent represented
    representing respectively respond result resulting roughly round rounded rounding s same say section see shall
    should show showed shown since so source specifically stated step still stood such summary sure table take
    text than that the their them then there therefore these they this those through thus to under up us usd use using
    value versus vs was we were what when where whereas which while who will with within would year you your
    thousand million billion trillion dollar euro eur gbp m bn k percent pct point bps
    change changed increase increased decrease decreased rose risen rise fell fallen fall grew grown grow growth decline
    declined drop dropped down higher lower difference sum combined prior previous last earlier ago yoy quarter month
    more less fewer greater larger smaller most highest lowest largest smallest
"""
_IDLE = frozenset(map(stem, _IDLE_WORDS.split()))
_SYNONYMS = {
    **dict.fromkeys(("sale", "turnover"), "revenue"),
    **dict.fromkeys(("earning", "earned", "profit"), "income"),
    **dict.fromkeys(("cost", "charge", "spending", "expenditure"), "expense"),
    **dict.fromkeys(("stockholder", "shareowner"), "shareholder"),
    **dict.fromkeys(("opening", "start"), "beginning"),
    **dict.fromkeys(("percentage", "proportion"), "ratio"),
    "closing": "end",
    "taxation": "tax",
    "subtotal": "total",
}
_COMMON = """revenue income expense net total loss asset liability cash balance number ratio rate average activity
    provided used end share segment related paid"""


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


@lru_cache(maxsize=16384)
def _term(word: str) -> str:
    if (word := stem(word)) in _IDLE:
        return ""
    return _SYNONYMS.get(word, word)[:STEM_LETTERS]


@lru_cache(maxsize=8192)
def terms_of(text: str) -> frozenset[str]:
    """The stems of the words that could name something."""
    return frozenset(filter(None, map(_term, _WORD.findall(_PREFIX.sub(r"\1", text.lower())))))


_WEIGHTS = dict.fromkeys(terms_of(_COMMON), 0.5)
TOTAL = "total"
QUALIFIERS = terms_of("adjusted non-GAAP organic core underlying excluding segment pro forma constant normalized")
"""Words that make an item another than the one that is printed or defined under its name."""


def weight(terms: Iterable[str]) -> float:
    """How much some terms tell. Those that half of all labels use count for half."""
    return sum([_WEIGHTS.get(term, 1.0) for term in terms])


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
