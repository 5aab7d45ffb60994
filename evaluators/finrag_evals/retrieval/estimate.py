"""What a question needs from a passage, read from its words alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from finrag_core.companies import Company, companies_in, is_same_company, names_company
from finrag_core.finance.periods import named_years
from finrag_core.finance.vocabulary import Item, Vocabulary, vocabulary
from finrag_core.passages import company_of, issuer_of, number_at
from finrag_core.tables.model import Cell
from finrag_core.text.words import key_words, spelled
from finrag_evals.episode import Passage
from finrag_evals.figures.contents import contents_of
from finrag_evals.prose import ASKS_FOR_WORDS, amounts, asked, sentences
from finrag_evals.retrieval.tokens import tokens

_DEFINES = re.compile(r"(?i)\bdefine")
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[A-Za-z]")
_PART_OF = re.compile(r"(?i)\b(?:other|non-?|in|to|on|deferred|accrued)\s?$")
_STATES = re.compile(r"[^\d$€£]{0,50}(?:(?:19|20)\d\d\b[^\d$€£]{1,20})?$")
_TOPIC_SHARE = 0.5
_NEARBY_SENTENCES = 3
# Beyond this a passage is a whole filing, and reading its tables would cost more than it tells.
_LONGEST_READ = 60_000

Fact = tuple[str, Decimal]
"""A line item's key, and a value that a passage gives it."""


@dataclass(frozen=True, slots=True)
class Match:
    """Whether a passage has what a question needs, and why."""

    useful: bool
    reason: str
    facts: frozenset[Fact] = frozenset()


@dataclass(frozen=True, slots=True)
class Need:
    """The issuer, years and line items that a question asks about, and its key words."""

    question: str
    issuers: tuple[str, ...]
    years: tuple[int, ...]
    items: tuple[Item, ...]
    terms: frozenset[str]

    @classmethod
    def of(cls, question: str, issuers: Iterable[str] = ()) -> "Need":
        """`issuers` are those that turn up anywhere in the episode. A question such as "why" asks for no item."""
        point = asked(question)
        wording = " ".join((point, *filter(_DEFINES.search, sentences(question))))
        mentions = () if ASKS_FOR_WORDS.search(point) else vocabulary().find(wording)
        items = tuple(dict.fromkeys(mention.item for mention in mentions))
        return cls(question, tuple(issuers), tuple(named_years(question)), items, key_words(point))

    def other_issuer(self, passage: Passage) -> str | None:
        """Whom the question is about, if the passage is known to be someone else's."""
        company = company_of(passage)
        return other_issuer(self.question, company, self.issuers) if company else None

    def match(self, passage: Passage) -> Match:
        if wanted := self.other_issuer(passage):
            return Match(False, f"is about {issuer_of(passage)}, not {wanted.rstrip('.')}")
        years = _years_of(passage)
        if self.years and years and years.isdisjoint(self.years):
            return Match(False, f"covers {_listed(sorted(years)[-3:])}, not {_listed(self.years)}")
        return self._match_items(passage) if self.items else self._match_terms(passage)

    def answerable(self, passages: Iterable[Passage]) -> bool:
        """Whether the passages give every line item asked for, or all that it is computed from."""
        held = {key for passage in passages for key, _ in self.match(passage).facts}
        return bool(self.items) and all(_follows(item, held) for item in self.items)

    def _match_items(self, passage: Passage) -> Match:
        text = passage.text[:_LONGEST_READ]
        wanted = {part.key: part.name for item in self.items for part in (item, *vocabulary().inputs(item))}
        facts = frozenset(fact for fact in _facts(text, vocabulary()) if fact[0] in wanted)
        if names := [name for key, name in wanted.items() if key in dict(facts)]:
            return Match(True, f"gives {_listed(names[:3])}", facts)
        if row := next(filter(self._spells_out, (cell.label for cell in _cells(text))), None):
            return Match(True, f'has the row "{row[:60]}"')
        if len(passage.text) > _LONGEST_READ:
            return self._match_terms(passage)
        return Match(False, f"gives no figure for {_listed((item.name for item in self.items[:3]), 'or')}")

    def _spells_out(self, label: str) -> bool:
        """Whether the question has all the words of a row that no vocabulary lists, such as "Adjusted EBITDA"."""
        return len(key_words(label)) > 1 and key_words(label) <= self.terms

    def _match_terms(self, passage: Passage) -> Match:
        """Words count where they stand close together, or in the headings that the passage lies under."""
        own = company_of(passage) or Company("")
        terms = self.terms - key_words(" ".join((*self.issuers, *own.aliases, *own.tickers)))
        headings = terms & key_words(" ".join(str(passage.metadata.get(key) or "") for key in ("section", "heading")))
        each = [terms & key_words(sentence) for sentence in sentences(passage.text)] or [frozenset()]
        held = max((headings.union(*each[at : at + _NEARBY_SENTENCES]) for at in range(len(each))), key=len)
        if len(held) >= _TOPIC_SHARE * len(terms):
            return Match(True, f"has {len(held)} of the question's {len(terms)} key words")
        return Match(False, f"says too little of {_listed(spelled(terms - held, self.question)[:3], 'or')}")


def other_issuer(question: str, company: Company, known: Iterable[str]) -> str | None:
    """Whom a question asks about instead of this company: one of those `known`, or what is plainly a company's name."""
    asked = [other for other in map(Company, known) if names_company(question, other)]
    asked += [other for other, _ in companies_in(question, owners=True)]
    if names_company(question, company) or any(is_same_company(other, company) for other in asked):
        return None
    return asked[0].name if asked else None


def _follows(item: Item, held: set[str]) -> bool:
    parts = [part for part in vocabulary().inputs(item) if part is not item]
    return item.key in held or (bool(parts) and all(part.key in held for part in parts))


def _years_of(passage: Passage) -> set[int]:
    years = {int(token) for token in tokens(passage.text) if token.isdecimal()}
    return years | {year} if (year := number_at(passage, "fiscal_year")) else years


def _cells(text: str) -> list[Cell]:
    return [cell for _, cell in contents_of(text).cells if not cell.change]


@lru_cache(maxsize=256)
def _facts(text: str, known: Vocabulary) -> frozenset[Fact]:
    """What a passage's table rows say, and its sentences of the form "revenue was $5 million"."""
    cells = _cells(text)
    tabled = {(key, cell.quantity.value) for cell in cells for key in _items_of(cell, known)}
    prose = (sentence for sentence in sentences(text) if not (cells and sentence.startswith("|")))
    return frozenset(tabled.union(*(_stated(sentence, known) for sentence in prose)))


def _items_of(cell: Cell, known: Vocabulary) -> Iterable[str]:
    """Parsers misjudge where a heading's rows end, so the label alone counts too."""
    return known.identify(cell.label, cell.parents) or known.identify(cell.label)


def _stated(sentence: str, known: Vocabulary) -> Iterator[Fact]:
    for mention in known.find(sentence) if _DIGIT.search(sentence) and _LETTER.search(sentence) else ():
        figure = next((figure for figure in amounts(sentence) if figure.start >= mention.end), None)
        whole = not _PART_OF.search(sentence[max(mention.start - 12, 0) : mention.start])
        if figure and whole and _STATES.match(sentence[mention.end : figure.start]):
            yield mention.item.key, figure.quantity.value


def _listed(parts: Iterable[object], joint: str = "and") -> str:
    *first, last = map(str, parts)
    return f"{', '.join(first)} {joint} {last}" if first else last
