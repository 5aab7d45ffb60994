"""The evidence that some words name a fact: which of them it shares, where they stand, and which are left over."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import log

from finrag_core.facts.fact import Fact, FactRow, ProseFact, TableFact
from finrag_core.facts.fact_query import Query
from finrag_core.facts.row_items import item_rank
from finrag_core.mentions.subjects import TOTAL, Subject, subject_of
from finrag_core.text.words import terms_of, weight
from finrag_core.weights import Features

Terms = frozenset[str]

_NO_TERMS: Terms = frozenset()
_NEAR_WORDS = 45
"""How many characters to either side of a figure are near it."""
_SHORTEST_PREFIX = 4
_ACRONYM = re.compile(r"\b[A-Z]{3,5}(?=s?\b)")
_INITIAL = re.compile(r"\b(?!(?:and|the|for|its)\b)[a-z]")
_VARIANTS = terms_of("total net gross adjusted basic diluted average current noncurrent operating organic other")
_NEAREST = ("own", "carried")


@dataclass(frozen=True, slots=True)
class FactName:
    """What a passage calls a fact. In prose, `column` holds the words near it and `around` those of its sentence."""

    prose: bool
    text: str
    label: Terms
    column: Terms
    around: Terms
    title: Terms


class Lexis:
    """How much each term of some passages tells: the fewer rows and sentences hold it, the more."""

    def __init__(self, lines: Iterable[Terms]) -> None:
        every = list(lines)
        counts = Counter(term for terms in every for term in terms)
        most = log(len(every) + 9)
        self.weights = {
            term: weight([term]) * log(1 + (len(every) + 8) / count) / most for term, count in counts.items()
        }
        self._by_prefix: dict[str, list[str]] = {}
        for term in sorted(counts):
            self._by_prefix.setdefault(term[:_SHORTEST_PREFIX], []).append(term)

    def size(self, terms: Iterable[str]) -> float:
        weights = self.weights
        return sum([weights.get(term, 1.0) for term in sorted(terms)])

    def knows(self, term: str) -> bool:
        return self.spelling(term) in self.weights

    def spelling(self, term: str) -> str:
        """The passages' own form of a term, where one is the other cut short, as "amort" is "amortization"."""
        if term in self.weights or len(term) < _SHORTEST_PREFIX or not term.isalpha():
            return term
        alike = self._by_prefix.get(term[:_SHORTEST_PREFIX], ())
        return next((one for one in alike if one.startswith(term) or term.startswith(one)), term)


class Wording:
    """A query's words in the passages' spelling, ready to be set beside many facts."""

    def __init__(self, query: Query, lexis: Lexis) -> None:
        self._lexis, self._nearest = lexis, query.subject
        telling = (one for one in query.words.values() if one.items or any(map(lexis.knows, one.terms)))
        is_an_operand = "result" in query.words
        self._subject = query.words["own"] if is_an_operand else next(telling, query.subject)
        self.places: dict[str, str] = {}
        farthest_first = list(query.words.items())[::-1]
        for place, subject in sorted(farthest_first, key=lambda pair: pair[0] in ("owner", *_NEAREST)):
            self.places.update((lexis.spelling(term), place) for term in subject.terms)
        self.terms = frozenset(self.places)
        self.name = frozenset(map(lexis.spelling, self._subject.terms))
        self._near = self.name.union(term for term, place in self.places.items() if place in _NEAREST)
        self._closest = frozenset(map(lexis.spelling, query.closest))
        self._others = frozenset(term for term, place in self.places.items() if place in ("lead", "sentence"))
        self._known = frozenset(term for term in self.name if term in lexis.weights)
        self._items = {
            item.key: (item, frozenset(map(lexis.spelling, terms)))
            for subject in reversed(list(query.words.values()))
            for item, terms in subject.items
        }
        self._acronyms, self._initials = _acronyms(self._nearest.text), _initials(self._nearest.text)

    @property
    def unknown_share(self) -> float:
        """The share of the name's terms that no passage holds."""
        terms = self._nearest.terms.difference(*(terms for _, terms in self._nearest.items))
        return sum(not self._lexis.knows(term) for term in terms) / len(self._nearest.terms) if terms else 0.0

    def pull(self, terms: Terms) -> float:
        """A quick guide to whether a row or a sentence is worth a closer look."""
        shared = terms & self.terms
        return self._lexis.size(shared) + 2 * self._lexis.size(shared & self._near) if shared else 0.0

    def synonyms(self, row: FactRow) -> Terms:
        """The terms that name a row in other words: as the same line item, or by its initials."""
        same = [terms for item, terms in self._items.values() if item_rank(item, row) is not None]
        return _NO_TERMS.union(*same, self._abbreviated(row.printed.label))

    def features(self, fact: Fact) -> Features:
        """The evidence for and against the query's words being this fact's name."""
        name, size = name_of(fact), self._lexis.size
        synonyms = self.synonyms(fact.row) if isinstance(fact, TableFact) else _NO_TERMS
        own = subject_of(name.text) if isinstance(fact, TableFact) else fact.subject
        label = synonyms or self._reworded(name.label, own) | self._abbreviated(name.text)
        kind = "prose" if name.prose else "cell"
        found: Features = {kind: 1.0}
        seen = _NO_TERMS
        for part, terms in (
            ("label", label | name.label),
            ("column", name.column),
            ("around", name.around),
            ("title", name.title),
        ):
            shared = terms & self.terms - seen
            seen |= shared
            for term in sorted(shared):
                key = f"{self.places[term]} word in {kind} {part}"
                found[key] = found.get(key, 0.0) + self._lexis.weights.get(term, 1.0)
            if self.name and part in ("label", "column"):
                found[f"share of name up to {kind} {part}"] = size(seen & self.name) / size(self.name)
        unsaid, left = label - self.terms - {TOTAL}, self._known - seen
        found[f"{kind} lacks a word of the name"] = min(size(left), 3.0)
        found[f"{kind} label has other words"] = min(size(unsaid), 3.0)
        found[f"{kind} has the whole name"] = float(bool(self.name) and not left)
        if label:
            found[f"share of {kind} label in the name"] = size(label & self._near) / size(label)
            found[f"share of {kind} label said"] = size(label & self.terms) / size(label)
            found[f"{kind} label is all said"] = float(not unsaid and bool(label & self.terms))
            found[f"{kind} label is the name"] = float(label - {TOTAL} == self.name - {TOTAL})
        if not name.prose:
            found["column has other words"] = min(size(name.column - self.terms - {TOTAL}), 1.5)
            found["heading above has other words"] = min(size(name.around - self.terms), 1.5)
            found["column is a total"] = float(TOTAL in name.column)
            found["row is a synonym"] = float(bool(synonyms & self._near))
        found[f"{kind} is another item"] = float(self._subject.is_other_than(own))
        found[f"closest word in {kind} label"] = size(self._closest & (label | name.label))
        if isinstance(fact, ProseFact):
            found |= self._against_its_sentence(fact, label | name.label)
        printed = name.label | (_NO_TERMS if name.prose else name.column)
        found.update((f'only the fact says "{term}"', 1.0) for term in _VARIANTS & printed - self._near)
        found.update((f'only the name says "{term}"', 1.0) for term in _VARIANTS & self.name - seen)
        return found

    def _against_its_sentence(self, fact: ProseFact, label: Terms) -> Features:
        """What tells a figure in prose from the others of its sentence."""
        size, closest = self._lexis.size, fact.phrase.closest
        theirs = _NO_TERMS.union(*(other.subject.terms for other in fact.origin.beside(fact)))
        return {
            "closest words are shared": size(self._closest & closest),
            "name is close to the figure": size(self._near & closest),
            "only this figure has a word": min(size(self._near & label - theirs), 1.5),
            "only another figure has a word": min(size(self._near & theirs - label), 1.5),
            "only this figure has another's word": min(size(self._others & label - theirs), 1.5),
            "figure has no words of its own": float(not fact.phrase.named),
        }

    def _reworded(self, label: Terms, own: Subject) -> Terms:
        """A label with the query's words for the items that both name."""
        for item, terms in own.items:
            if item.key in self._items:
                label = label - terms | self._items[item.key][1]
        return label

    def _abbreviated(self, label: str) -> Terms:
        if self._acronyms and (short := [one for one in self._acronyms if one in _initials(label)]):
            return terms_of(" ".join(short))
        return self.name if any(one in self._initials for one in _acronyms(label)) else _NO_TERMS


def name_of(fact: Fact) -> FactName:
    if isinstance(fact, TableFact):
        row = fact.row
        return FactName(False, fact.cell.label, row.label, fact.column_terms, row.extra, row.table.title)
    assert isinstance(fact, ProseFact)
    figure, contents = fact.phrase.figure, fact.origin.contents
    near = fact.sentence[max(figure.start - _NEAR_WORDS, 0) : figure.end + _NEAR_WORDS]
    earlier = (terms_of(contents.prose[slice(*span)]) for span in contents.sentences[: fact.position][-2:])
    return FactName(
        True, fact.subject.text, fact.subject.terms, terms_of(near), terms_of(fact.sentence), _NO_TERMS.union(*earlier)
    )


@lru_cache(maxsize=4096)
def _acronyms(text: str) -> tuple[str, ...]:
    return () if text.isupper() and len(text) > 5 else tuple(found.lower() for found in _ACRONYM.findall(text))


@lru_cache(maxsize=4096)
def _initials(text: str) -> str:
    return "".join(_INITIAL.findall(text.lower()))
