"""Whether a passage's clause says a statement word for word, but for articles, endings and the filer's name."""

import re

from finrag_core import lexicon
from finrag_core.assertions import read_sentence
from finrag_core.text.words import fold, stem
from finrag_evals.statements.grounds import Grounds

_OPENING = lexicon.pattern("opening_of_a_clause")
_THE_FILER = lexicon.pattern("filer_as_subject")
_DETAIL = lexicon.pattern("further_detail")
_EXCEPTION = lexicon.pattern("exception_to_a_denial")
_WORD = re.compile(r"[^\W_]+")
_OWNER = re.compile(r"(?:['’]s)? ?")
_SILENT = frozenset(("a", "an", "the", "its", "our", "their", "any"))
_FEWEST_WORDS = 2


def says_the_same(printed: str, said: str, grounds: Grounds) -> bool:
    """The passage may go on to say when, by how much or why. It may not say more before, nor make an exception."""
    printed, said = _OPENING.sub("", printed), _OPENING.sub("", said)
    if _THE_FILER.match(printed) or _THE_FILER.match(said):
        printed, said = _without_the_filer(printed, grounds), _without_the_filer(said, grounds)
    theirs, ours = _words(printed), _words(said)
    rest = " ".join(theirs[len(ours) :])
    is_its_start = list(map(stem, theirs[: len(ours)])) == list(map(stem, ours))
    return len(ours) >= _FEWEST_WORDS and is_its_start and bool(_DETAIL.match(rest)) and not _EXCEPTION.search(rest)


def _without_the_filer(text: str, grounds: Grounds) -> str:
    """A filing says "we" for the company that the question or the metadata names."""
    names = (one for one in read_sentence(text).names if one.start == 0 and one.senses <= grounds.given)
    if (name := next(names, None)) and (owner := _OWNER.match(text, name.end)):
        return text[owner.end() :]
    return _THE_FILER.sub("", text)


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(fold(text)) if word not in _SILENT]
