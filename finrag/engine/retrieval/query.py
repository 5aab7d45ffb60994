"""A question as the things to search for, each in all the words that filings have for it."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

from finrag.engine.routing.words import word_list
from finrag.index.terms import terms
from finrag_evals.finance.vocabulary import Item, vocabulary

Phrase = tuple[str, ...]

PAIR_WEIGHT = 0.5
"""Two words of the question that also stand together in the filing."""
SYNONYM_WEIGHT = 0.8
INPUT_WEIGHT = 0.4
"""A line item that the ratio asked for is computed from."""
HINT_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Concept:
    """One thing to search for. Its phrases count as one term, so that having many synonyms earns nothing."""

    phrases: frozenset[Phrase]
    weight: float = 1


def concepts(subject: str, hints: Iterable[str] = ()) -> list[Concept]:
    """The subject's words, its pairs of words, its synonyms, and `hints` of how filings put it."""
    every = terms(subject)
    words = [word for word in every if word not in _asking()] or every
    found = [Concept(frozenset({(word,)})) for word in words]
    found += [Concept(frozenset({pair}), PAIR_WEIGHT) for pair in pairwise(every) if set(pair) <= set(words)]
    found += [Concept(group, SYNONYM_WEIGHT) for group in _synonyms() if any(_holds(every, one) for one in group)]
    found += [concept for mention in vocabulary().find(subject) for concept in _item_concepts(mention.item)]
    found += [Concept(_phrases([hint]), HINT_WEIGHT) for hint in hints]
    return [concept for concept in dict.fromkeys(found) if concept.phrases]


def _item_concepts(item: Item) -> Iterator[Concept]:
    yield Concept(_names(item), SYNONYM_WEIGHT)
    yield from (Concept(_names(part), INPUT_WEIGHT) for part in vocabulary().inputs(item) if part != item)


@cache
def _names(item: Item) -> frozenset[Phrase]:
    labels = (label for label in item.labels if not {"*", ">"} & set(label))
    return _phrases((item.name, *labels, *item.terms))


def _phrases(texts: Iterable[str]) -> frozenset[Phrase]:
    """Without those that hold another, which would count one place twice."""
    every = {phrase for text in texts if (phrase := tuple(terms(text)))}
    return frozenset(one for one in every if not any(_holds(one, other) for other in every - {one}))


def _holds(words: Sequence[str], phrase: Phrase) -> bool:
    return any(tuple(words[at : at + len(phrase)]) == phrase for at, word in enumerate(words) if word == phrase[0])


@cache
def _asking() -> frozenset[str]:
    return frozenset(terms(" ".join(word_list("asking"))))


@cache
def _synonyms() -> list[frozenset[Phrase]]:
    groups = tomllib.loads(files(__package__).joinpath("synonyms.toml").read_text("utf-8"))["groups"]
    return [_phrases(group) for group in groups]
