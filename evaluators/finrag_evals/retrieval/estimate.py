"""What a question needs from a passage, read from its words alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from finrag_core import lexicon
from finrag_core.companies import Company, companies_in, is_same_company, named_companies, names_company
from finrag_core.facts import Facts
from finrag_core.facts.ranker import facts_for, rank_rows
from finrag_core.finance.periods import named_years
from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_core.mentions.questions import read_question
from finrag_core.passages import company_of, issuer_of, number_at
from finrag_core.text.words import key_words, spelled
from finrag_evals.episode import Passage
from finrag_evals.prose import sentences
from finrag_evals.retrieval.tokens import tokens

_TOPIC_SHARE = 0.5
_NEARBY_SENTENCES = 3
_PART = lexicon.compiled(rf"\b(?:in|from) (?:the )?(?!{lexicon.fragment('month')}|Fiscal)([A-Z][a-z]+)\b(?!['’]s)")
# Beyond this a passage is a whole filing, and reading its tables would cost more than it tells.
_LONGEST_READ = 60_000

Given = tuple[str, Decimal]
"""A line item's key, and a value that a passage gives it."""


@dataclass(frozen=True, slots=True)
class Match:
    """Whether a passage has what a question needs, and why."""

    useful: bool
    reason: str
    facts: frozenset[Given] = frozenset()


@dataclass(frozen=True, slots=True)
class QuestionNeed:
    """The issuer, years and line items that a question asks about, and its key words."""

    question: str
    issuers: tuple[str, ...]
    years: tuple[int, ...]
    items: tuple[Item, ...]
    terms: frozenset[str]

    @classmethod
    def of(cls, question: str, issuers: Iterable[str] = ()) -> "QuestionNeed":
        """`issuers` are those that turn up anywhere in the episode. A question such as "why" asks for no item."""
        read = read_question(question)
        mentions = () if read.asks_for_words else vocabulary().find(f"{read.asking} {read.definition}")
        items = tuple(dict.fromkeys(mention.item for mention in mentions))
        return cls(question, tuple(issuers), tuple(named_years(question)), items, key_words(read.asking))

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

    def answerable(self, passages: Sequence[Passage]) -> bool:
        """Whether the passages give every line item asked for, or all that it is computed from."""
        held = {key for passage in passages for key, _ in self.match(passage).facts}
        return bool(self.items) and all(_follows(item, held) for item in self.items) and self._has_its_part(passages)

    def _has_its_part(self, passages: Sequence[Passage]) -> bool:
        """The total does not answer a question about revenue "from China"."""
        parts = key_words(" ".join(_PART.findall(self.question)))
        texts = (f"{passage.text[:_LONGEST_READ]} {dict(passage.metadata)}" for passage in passages)
        return not parts or any(parts <= key_words(text) for text in texts)

    def is_touched(self, passages: Iterable[Passage]) -> bool:
        """Whether the passages speak of what is asked at all, apart from the company."""
        names = key_words(" ".join(one.company.name for one in named_companies(self.question)))
        terms = {term for term in self.terms - names if not term.isdecimal()} or self.terms
        return any(not terms or terms & key_words(passage.text[:_LONGEST_READ]) for passage in passages)

    def _match_items(self, passage: Passage) -> Match:
        read = Facts([replace(passage, text=passage.text[:_LONGEST_READ])])
        wanted = list(dict.fromkeys(part for item in self.items for part in (item, *vocabulary().inputs(item))))
        values = frozenset((item.key, fact.quantity.value) for item in wanted for fact in facts_for(item, read))
        if names := [item.name for item in wanted if item.key in dict(values)]:
            return Match(True, f"gives {_listed(names[:3])}", values)
        # A row that no vocabulary lists, such as "Adjusted EBITDA", counts if the question has all its words.
        for row, naming in rank_rows(read_question(self.question).mention.subject, read.rows):
            if naming.complete and len(row.label) > 1:
                return Match(True, f'has the row "{row.printed.label[:60]}"')
        if len(passage.text) > _LONGEST_READ:
            return self._match_terms(passage)
        return Match(False, f"gives no figure for {_listed((item.name for item in self.items[:3]), 'or')}")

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


def _listed(parts: Iterable[object], joint: str = "and") -> str:
    *first, last = map(str, parts)
    return f"{', '.join(first)} {joint} {last}" if first else last
