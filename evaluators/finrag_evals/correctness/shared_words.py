"""Whether an answer has some of the gold's words, in whatever form."""

import re
from collections.abc import Iterable, Sequence

from finrag_core import lexicon
from finrag_core.assertions import Sentence, Term, read_sentence, senses_of
from finrag_core.assertions.acronyms import abbreviates, acronyms_in, initials_of, spelt_out
from finrag_core.companies.names import LEGAL_KEYS, squash
from finrag_core.finance.currencies import CURRENCY_CODES, currency_code
from finrag_core.finance.number_words import number_in_words
from finrag_core.text.places import Place

MOST_SENTENCES = 80
BRIEF = 4
"""In an answer of no more sentences than this, all of it is taken to be about the question."""
TERSE = 12
"""A gold with no more terms than this has no word to spare, so each of its details counts."""
_SHORTEST_PREFIX = 5
_SAME_START = 6
_CURRENCY = lexicon.compiled(rf"\b{lexicon.fragment('currency_name')}s?\b")
_NUMBER = lexicon.fragment("number_word")
_IN_WORDS = lexicon.compiled(rf"\b{_NUMBER}(?:-{_NUMBER}| and a half)?\b(?!-)")
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4"}
_WORD = re.compile(r"[^\W_]+")


def read_all(statements: Sequence[str]) -> list[Sentence]:
    return list(map(read_sentence, statements[:MOST_SENTENCES]))


def news(terms: Iterable[Term], question: str) -> list[Term]:
    """The terms that the question does not supply, without legal endings."""
    given = senses_of(question)
    return [term for term in terms if term.sense not in given and squash(term.text) not in LEGAL_KEYS]


def outside(terms: Iterable[Term], places: Sequence[Place]) -> list[Term]:
    return [term for term in terms if not any(one.start <= term.start < one.end for one in places)]


def lacking(wanted: Sequence[Term], terms: Sequence[Term], text: str) -> list[Term]:
    """The wanted terms that a text has neither as they are, nor cut short, nor as initials or a code."""
    senses = {_NUMERALS.get(term.sense, term.sense) for term in terms}
    abbreviated, initials = spelt_out(wanted, acronyms_in(text)), initials_of(text)

    def is_there(term: Term) -> bool:
        sense = _NUMERALS.get(term.sense, term.sense)
        is_cut_short = not term.is_number and any(_have_one_start(sense, other) for other in senses)
        is_abbreviated = term in abbreviated or abbreviates(term, initials) or _is_a_code(term, text)
        return sense in senses or is_cut_short or is_abbreviated

    return [term for term in wanted if not is_there(term)]


def _have_one_start(one: str, other: str) -> bool:
    """As "advertis" and "advertiser" have, and "aluminum" and "aluminium"."""
    length = min(len(one), len(other), _SAME_START)
    return length >= _SHORTEST_PREFIX and one[:length] == other[:length]


def _is_a_code(term: Term, text: str) -> bool:
    """As "GBP" is for the pound, and "NV" for Nevada."""
    words = _WORD.findall(text)
    if term.text in CURRENCY_CODES:
        return any(currency_code(name[0]) == term.text for name in _CURRENCY.finditer(text))
    if len(term.text) != 2 or not (term.text.isupper() and term.text.isalpha()):
        return False
    first, second = term.text[0], term.text[1]
    return any(word[0] == first and second.lower() in word[1:] for word in words if len(word) > 3)


def in_digits(text: str) -> str:
    """Write "ten to fifteen years" as "10 to 15 years". "One" is too often no number."""
    return _IN_WORDS.sub(lambda words: words[0] if words[0].lower() == "one" else str(number_in_words(words[0])), text)
