"""Whether the words between quotation marks are in a passage. Omissions, endings and small words may differ."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from finrag_core import lexicon
from finrag_core.assertions import read_sentence
from finrag_core.companies import squash
from finrag_core.text.words import fold, stem
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Quotation
from finrag_evals.statements.doubts import Doubt, Proof
from finrag_evals.statements.excerpts import quoted
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, PassageLine

_OMISSION = lexicon.pattern("omission")
_REPORTING = lexicon.pattern("reporting_verb")
_SMALL = frozenset(lexicon.words("small_word"))
_WORD = re.compile(r"[^\W_]+")
_CONTRACTED = re.compile(r"n['’]t\b|(?<=can)not\b")
_SLIP = 0.85
"""How alike a word and its misspelling are."""
_NEXT_LINES = 4
_LONGEST_LABEL = 8
_BEFORE_A_LABEL = lexicon.pattern("before_a_label")


def check_quotations(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt | Proof]:
    given = squash(f"{grounds.question.text} {grounds.metadata.text}")
    for one in answer.quotations:
        sentence = read_sentence(one.text)
        closest = grounds.closest(grounds.weights(sentence.terms))
        source = next((line for line in closest if _holds(_from(line, grounds), one.text)), None)
        if source:
            yield Proof(
                StatementKind.QUOTATION, (one.start, one.end), source, "The passage has these words.", sentence.senses
            )
        elif _is_a_label(one) and not _REPORTING.search(one.lead[-30:]):
            continue
        elif sentence.terms and squash(one.text) not in given and not _holds(grounds.text, one.text):
            yield _doubt(one, next(iter(closest), None), grounds)


def _is_a_label(one: Quotation) -> bool:
    """Quotation marks also set off the name of a row, a section or a term, which need not be exact."""
    words = one.text.split()
    return len(words) <= _LONGEST_LABEL and (one.text[0].isupper() or bool(_BEFORE_A_LABEL.search(one.lead)))


def _from(line: PassageLine, grounds: Grounds) -> str:
    """A sentence with its neighbours, over which a quotation may run."""
    at = line.position
    return " ".join(near.sentence.text for near in grounds.lines[max(at - 1, 0) : at + _NEXT_LINES])


def _holds(text: str, quotation: str) -> bool:
    """Whether a text has each part of a quotation, in order."""
    parts = [part for part in _OMISSION.split(quotation) if _WORD.search(part)]
    letters, position = squash(text), 0
    for part in parts:
        if (position := letters.find(squash(part), position)) < 0:
            words = _words(text)
            return all(_has_run(words, _words(part)) for part in parts)
    return True


def _words(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(_CONTRACTED.sub(" not", fold(text))) if word not in _SMALL]


def _has_run(words: Sequence[str], run: Sequence[str]) -> bool:
    starts = (
        at
        for at in range(len(words) - len(run) + 1)
        if not run or words[at] == run[0] or words[at + len(run) - 1] == run[-1]
    )
    return any(all(map(_is_alike, words[at : at + len(run)], run)) for at in starts)


def _is_alike(one: str, other: str) -> bool:
    """A slip leaves the start of a word alone, so that "unlikely" is none for "likely"."""
    return one == other or (
        one[:2] == other[:2] and one.isalpha() and SequenceMatcher(None, one, other).ratio() >= _SLIP
    )


def _doubt(one: Quotation, closest: PassageLine | None, grounds: Grounds) -> Doubt:
    words, sentence = one.text.split(), read_sentence(one.text)
    evidence: Features = {
        "has a figure": bool(sentence.figures),
        "is one word": len(words) == 1,
        "is two words": len(words) == 2,
        "is five words or more": len(words) >= 5,
        "is said to be someone's words": bool(_REPORTING.search(one.lead)),
        "is written as a title": one.text[0].isupper() and len(words) < 8,
        "has a word that no passage has": not all(map(grounds.knows, sentence.terms)),
    }
    said = f"; the closest are {quoted(closest.sentence.text)}" if closest else ""
    explanation = f"No passage has the words {quoted(one.text)}{said}."
    span = one.start, one.end
    return Doubt("quotation", StatementKind.QUOTATION, StatementVerdict.MISQUOTED, span, closest, explanation, evidence)
