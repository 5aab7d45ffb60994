"""English as the graders read it: sentences, key words, and the marks of a conclusion."""

import re
from functools import lru_cache

from finrag_core.finance.quantities import Figure
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.questions import read_question
from finrag_core.text.markup import strip_markup
from finrag_core.text.sentences import split_sentences
from finrag_core.text.words import key_words

_DIGIT = re.compile(r"\d")
_NO_AMOUNT = re.compile(r" (?:year|decimals?)\b|(?<=-K)")
_LIST_MARK = re.compile(r"^(?:[-*•#>]+|\d\d?[.)])\s+")
_TIGHT_BULLET = re.compile(r"(?m)^-(?=\S)")
_ANNOUNCES = re.compile(
    r"""^(?:sure\W+)?(?:to\ (?:calculate|determine|find|answer|assess|evaluate|compute)|here\ (?:is|are)|let's|first,)
      | \b(?:we|I|you)\ (?:need|will|must|can\ (?:calculate|use|look|find|provide))\b
      | \b(?:is|be)\ (?:calculated|defined|computed|determined)\ (?:as|by|using)\b""",
    re.IGNORECASE | re.VERBOSE,
)
CONCLUDING = re.compile(
    r"""^\W{0,3}(?:so|thus|hence|overall|in\ (?:summary|conclusion|short)|to\ (?:summari[sz]e|conclude|sum\ up)
        |round(?:ed|ing)|this\ gives|which\ gives|conclusion)\b
      | \b(?:therefore|the\ (?:final\ |correct\ )?answer\ (?:to\ [\w\ ]{1,20})?is|answer:|conclude[ds]?\ that)""",
    re.IGNORECASE | re.VERBOSE,
)


@lru_cache(maxsize=64)
def sentences(text: str) -> tuple[str, ...]:
    """Sentences and list items, free of Markdown, LaTeX and citations. A line that opens with `=` continues one."""
    text = strip_markup(text).text.replace("’", "'")
    if ":\n-" in text and len(_TIGHT_BULLET.findall(text)) > 1:
        text = _TIGHT_BULLET.sub("- ", text)
    parts = (_LIST_MARK.sub("", " ".join(part.split())) for part in split_sentences(text))
    return tuple(filter(None, parts))


@lru_cache(maxsize=512)
def amounts(sentence: str) -> tuple[Figure, ...]:
    """The numbers that state something, as against dates, references, and the 3 of "3 year average"."""
    found = figures_in(MarkedText(sentence)) if _DIGIT.search(sentence) else ()
    return tuple(figure for figure in found if not _NO_AMOUNT.match(sentence, figure.end))


def asked(question: str) -> str:
    """The sentences that ask, without those that set a scene or give instructions."""
    return read_question(question).asking.replace("’", "'")


def echo(question: str, text: str) -> float:
    """The share of a question's key words that a text repeats, as an answer to it tends to."""
    return share_of(key_words(asked(question)), text)


def announces(sentence: str) -> bool:
    """Whether a sentence only says what will be done, or how it could be."""
    return bool(_ANNOUNCES.search(sentence))


def share_of(wanted: frozenset[str], text: str) -> float:
    """The share of some key words that a text has."""
    return len(wanted & key_words(text)) / len(wanted) if wanted else 0.0
