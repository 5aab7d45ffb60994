"""The passages as sentences, and the search for those that speak of the same thing as a statement."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import accumulate

from finrag_core.assertions import Sentence, Term, read_sentence
from finrag_core.assertions.acronyms import abbreviates, acronyms_in, initials_of
from finrag_core.companies import squash
from finrag_core.facts import Facts, ProseFact
from finrag_core.facts.naming import Lexis
from finrag_core.facts.ranking import Ranker
from finrag_core.passages import Passage
from finrag_core.text.words import singular, stem

CLOSEST = 8
"""How many sentences a statement is set beside."""
_MOST_HOLDERS = 400
"""A word that more sentences hold than this does not help to find one."""
_PLAIN_WEIGHT = 0.6
_UNKNOWN_WEIGHT, _UNKNOWN_PLAIN_WEIGHT = 0.7, 0.2


@dataclass(frozen=True, eq=False, slots=True)
class PassageLine:
    """A sentence of a passage, or a row of its tables. `start` and `end` are offsets in the passage as it was given."""

    passage: int
    position: int
    start: int
    end: int
    sentence: Sentence
    previous: frozenset[str]
    """The senses of the sentence before."""


class Grounds:
    """What an answer can rest on. `given` holds the senses of the question and of the passages' metadata."""

    def __init__(self, passages: Sequence[Passage], question: str) -> None:
        self.passages, self.facts = passages, Facts(passages)
        self.question = read_sentence(" ".join(question.split()))
        values = (value for passage in passages for value in passage.metadata.values())
        self.metadata = read_sentence("; ".join(dict.fromkeys(str(value)[:200].replace("_", " ") for value in values)))
        self.given = self.question.senses | self.metadata.senses

    @cached_property
    def lines(self) -> list[PassageLine]:
        lines: list[PassageLine] = []
        for passage in self.facts.passages:
            contents, previous = passage.contents, frozenset[str]()
            for start, end in contents.sentences:
                sentence = read_sentence(" ".join(contents.text[start:end].split()))
                lines.append(
                    PassageLine(passage.position, len(lines), *contents.locate(start, end), sentence, previous)
                )
                previous = sentence.senses
        return lines

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.facts)

    def knows(self, term: Term) -> bool:
        """Whether any passage has the term, if only in a record or as part of a longer word."""
        return (
            self._lexis.knows(term.sense)
            or squash(stem(singular(term.text))) in self.letters
            or abbreviates(term, self._initials)
        )

    def sense(self, term: Term) -> str:
        """A term's sense as the passages spell it."""
        return self._lexis.spelling(term.sense)

    def senses(self, terms: Iterable[Term]) -> frozenset[str]:
        return frozenset(map(self.sense, terms))

    def weights(self, terms: Iterable[Term]) -> dict[str, float]:
        """How much each of some terms tells, by its sense. An unknown name tells nothing of what is said of it."""
        return {self.sense(term): self._weight(term) for term in terms}

    def size(self, senses: Iterable[str]) -> float:
        return self._lexis.size(senses)

    def holding(self, sense: str) -> Sequence[PassageLine]:
        return self._holders.get(sense, ())

    def facts_in(self, line: PassageLine) -> list[ProseFact]:
        passage = self.facts.passages[line.passage]
        return list(passage.in_sentence(line.position - self._firsts[line.passage]).values())

    def following(self, line: PassageLine, most: int = 1) -> list[PassageLine]:
        """The next sentences of its passage."""
        return [one for one in self.lines[line.position + 1 : line.position + 1 + most] if one.passage == line.passage]

    def closest(self, weights: dict[str, float], most: int = CLOSEST) -> list[PassageLine]:
        """The sentences that share most with some terms, the best first."""
        scores: dict[PassageLine, float] = defaultdict(float)
        for sense, weight in weights.items():
            for line in self.holding(sense)[:_MOST_HOLDERS]:
                scores[line] += weight
        return nlargest(most, scores, key=scores.__getitem__)

    @cached_property
    def text(self) -> str:
        """All the passages on one line, in lower case."""
        return " ".join(word for passage in self.passages for word in passage.text.lower().split())

    @cached_property
    def letters(self) -> str:
        """The same without spaces or marks, which the reading of a PDF adds and loses."""
        return squash(self.text)

    @cached_property
    def acronyms(self) -> set[str]:
        return acronyms_in(" ".join((self.question.text, *(passage.text for passage in self.passages))))

    def _weight(self, term: Term) -> float:
        if weight := self._lexis.weights.get(self.sense(term)):
            return weight * (_PLAIN_WEIGHT if term.is_plain or term.is_number else 1)
        return _UNKNOWN_PLAIN_WEIGHT if term.is_plain or not term.text.islower() else _UNKNOWN_WEIGHT

    @cached_property
    def _lexis(self) -> Lexis:
        return Lexis(line.sentence.senses for line in self.lines)

    @cached_property
    def _firsts(self) -> list[int]:
        """The position of each passage's first sentence."""
        return list(accumulate((len(one.contents.sentences) for one in self.facts.passages), initial=0))

    @cached_property
    def _holders(self) -> dict[str, list[PassageLine]]:
        holders = defaultdict(list)
        for line in self.lines:
            for sense in line.sentence.senses:
                holders[sense].append(line)
        return holders

    @cached_property
    def _initials(self) -> str:
        return initials_of(f"{self.text} {self.question.text}")


def shared(weights: dict[str, float], senses: Iterable[str]) -> float:
    """The weight of the terms that are among some senses."""
    return sum([weights[sense] for sense in sorted(weights.keys() & senses)])


def share(weights: dict[str, float], senses: Iterable[str]) -> float:
    """The same, as a share of the weight of all."""
    return shared(weights, senses) / total if (total := sum(weights.values())) else 0.0
