"""What a question needs from a passage, read from its words alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from finrag_evals.episode import Passage
from finrag_evals.finance.periods import named_years
from finrag_evals.finance.vocabulary import Item, vocabulary
from finrag_evals.prose import key_words, spelled
from finrag_evals.provenance import aliases_of, issuer_of, number_at
from finrag_evals.retrieval.issuers import other_issuer
from finrag_evals.retrieval.tokens import is_figure, tokens

_TOPIC_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Match:
    """Whether a passage has what a question needs, and why. `items` are the line items that it gives figures for."""

    useful: bool
    reason: str
    items: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Need:
    """The issuer, years and line items that a question asks about or, with no known item, its key words."""

    question: str
    issuers: tuple[str, ...]
    years: tuple[int, ...]
    asked: tuple[Item, ...]
    terms: frozenset[str]

    @classmethod
    def of(cls, question: str, issuers: Iterable[str] = ()) -> "Need":
        """`issuers` are those that turn up anywhere in the episode."""
        asked = tuple(dict.fromkeys(mention.item for mention in vocabulary().find(question)))
        terms = key_words(question)
        return cls(question, tuple(issuers), tuple(named_years(question)), asked, frozenset(terms))

    def other_issuer(self, passage: Passage) -> str | None:
        """Whom the question is about, if the passage is known to be someone else's."""
        issuer = issuer_of(passage)
        return issuer and other_issuer(self.question, issuer, aliases_of(passage), self.issuers)

    def match(self, passage: Passage) -> Match:
        if wanted := self.other_issuer(passage):
            return Match(False, f"is about {issuer_of(passage)}, not {wanted.rstrip('.')}")
        years = _years_of(passage)
        if self.years and years and years.isdisjoint(self.years):
            return Match(False, f"covers {_listed(sorted(years)[-3:])}, not {_listed(self.years)}")
        return self._match_items(passage) if self.asked else self._match_terms(passage)

    def answerable(self, passages: Iterable[Passage]) -> bool:
        """Whether the passages give every line item asked for, or all that it is computed from."""
        held = {key for passage in passages for key in self.match(passage).items}
        return bool(self.asked) and all(_follows(item, held) for item in self.asked)

    def _match_items(self, passage: Passage) -> Match:
        wanted = {part.key: part for item in self.asked for part in (item, *vocabulary().inputs(item))}
        if held := [item for key, item in wanted.items() if key in _items_with_figures(passage.text)]:
            return Match(True, f"gives {_listed(item.name for item in held[:3])}", frozenset(i.key for i in held))
        return Match(False, f"gives no figure for {_listed((item.name for item in self.asked[:3]), 'or')}")

    def _match_terms(self, passage: Passage) -> Match:
        names = key_words(" ".join((*self.issuers, *aliases_of(passage))))
        terms = self.terms.difference(names)
        held = terms.intersection(key_words(passage.text))
        if len(held) >= _TOPIC_SHARE * len(terms):
            return Match(True, f"has {len(held)} of the question's {len(terms)} key words")
        return Match(False, f"says nothing of {_listed(spelled(terms - held, self.question)[:3], 'or')}")


def _follows(item: Item, held: set[str]) -> bool:
    parts = [part for part in vocabulary().inputs(item) if part is not item]
    return item.key in held or (bool(parts) and all(part.key in held for part in parts))


def _years_of(passage: Passage) -> set[int]:
    years = {int(token) for token in tokens(passage.text) if token.isdecimal()}
    return years | {year} if (year := number_at(passage, "fiscal_year")) else years


@lru_cache(maxsize=256)
def _items_with_figures(text: str) -> frozenset[str]:
    return frozenset(
        mention.item.key
        for mention in vocabulary().find(text)
        if any(map(is_figure, tokens.__wrapped__(text[mention.end : mention.end + 80])))
    )


def _listed(parts: Iterable[object], joint: str = "and") -> str:
    *first, last = map(str, parts)
    return f"{', '.join(first)} {joint} {last}" if first else last
