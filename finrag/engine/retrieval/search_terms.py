"""A question as the things to search for, each in all the words that filings have for it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from finrag.engine.routing.intent import Intent
from finrag.index.label_terms import LONGEST_LABEL, heading_term, label_term
from finrag.index.terms import terms
from finrag_core import lexicon
from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_core.text.words import terms_of, weight

Phrase = tuple[str, ...]

PAIR_WEIGHT = 0.5
"""Two words of the question that also stand together in the filing."""
SYNONYM_WEIGHT = 0.8
INPUT_WEIGHT = 0.4
"""A line item that the ratio asked for is computed from."""
HINT_WEIGHT = 0.45
HEADING_WEIGHT = 0.25
ROW_WEIGHT = 1.0
"""Words of the question that are the whole label of a table's row."""


@dataclass(frozen=True, slots=True)
class Concept:
    """One thing to search for. Its phrases count as one term, so that having many synonyms earns nothing."""

    phrases: frozenset[Phrase]
    weight: float = 1


def concepts(subject: str, intent: Intent) -> list[Concept]:
    """The subject's words, pairs of words and synonyms, wherever they stand, and again as headings and rows."""
    every = terms(subject)
    words = [word for word in every if word not in _asking()] or every
    items = [mention.item for mention in vocabulary().find(subject)]
    groups = [group for group in _synonyms() if any(_holds(every, phrase) for phrase in group)]
    groups += [group for asked, group in _printed_as() if _holds(every, asked)]

    found = [_single(word, 1) for word in words]
    found += [Concept(frozenset({pair}), PAIR_WEIGHT) for pair in pairwise(every) if not set(pair).isdisjoint(words)]
    found += [Concept(group, SYNONYM_WEIGHT) for group in (*groups, *map(_names, items))]
    found += [
        Concept(_names(part), INPUT_WEIGHT) for item in items for part in vocabulary().inputs(item) if part != item
    ]
    found += [Concept(_phrases([hint]), HINT_WEIGHT) for hint in intent.phrases]
    found += [_single(heading_term(word), HEADING_WEIGHT) for word in words]
    found += [_as_heading(group) for group in groups]
    if not intent.narrative:
        found += _rows(every, words, items)
    return [concept for concept in dict.fromkeys(found) if concept.phrases]


@cache
def row_of(item: Item) -> Concept:
    """A row under any of an item's labels."""
    return Concept(frozenset((label_term(terms(name)),) for name in _plain_names(item)), ROW_WEIGHT)


def _rows(every: Sequence[str], telling: Sequence[str], items: Sequence[Item]) -> Iterator[Concept]:
    """Any run of the words could be a label. The more of the telling ones it accounts for, the more it counts."""
    rows = [row_of(item) for item in dict.fromkeys(items)]
    yield from rows
    for start in range(len(every)):
        for end in range(start + 1, min(start + LONGEST_LABEL, len(every)) + 1):
            label, share = (
                label_term(every[start:end]),
                sum(word in telling for word in every[start:end]) / len(telling),
            )
            if share and not any((label,) in row.phrases for row in rows):
                yield _single(label, ROW_WEIGHT * min(1, 2 * share))


def _single(term: str, weight: float) -> Concept:
    return Concept(frozenset({(term,)}), weight)


def _as_heading(group: frozenset[Phrase]) -> Concept:
    return Concept(frozenset(tuple(map(heading_term, phrase)) for phrase in group), HEADING_WEIGHT)


def _plain_names(item: Item) -> list[str]:
    return [item.name, *(label for label in item.labels if not {"*", ">"} & set(label)), *item.terms]


@cache
def _names(item: Item) -> frozenset[Phrase]:
    return _phrases(_plain_names(item))


def _phrases(texts: Iterable[str]) -> frozenset[Phrase]:
    """Without those that hold another, which would count one place twice."""
    every = {phrase for text in texts if (phrase := tuple(terms(text)))}
    return frozenset(one for one in every if not any(_holds(one, other) for other in every - {one}))


def _holds(words: Sequence[str], phrase: Phrase) -> bool:
    return any(tuple(words[at : at + len(phrase)]) == phrase for at, word in enumerate(words) if word == phrase[0])


@cache
def _asking() -> frozenset[str]:
    return frozenset(
        terms(
            " ".join(
                (
                    *lexicon.words("asking_word"),
                    *(word for word in lexicon.words("harmless_word") if word not in lexicon.words("label_word")),
                )
            )
        )
    )


@cache
def _synonyms() -> list[frozenset[Phrase]]:
    synonyms = {group[0]: list(group) for group in lexicon.groups("synonym")}
    related = [[*synonyms.pop(first, [first]), *others] for first, *others in lexicon.groups("related_phrase")]
    # The vocabulary knows better which of "income" and "profit" a line item goes by.
    telling = (group for group in synonyms.values() if weight(terms_of(group[0])) >= 1)
    return [_phrases(group) for group in (*related, *telling)]


@cache
def _printed_as() -> list[tuple[Phrase, frozenset[Phrase]]]:
    return [(tuple(terms(group[0])), _phrases(group)) for group in lexicon.groups("printed_as")]
