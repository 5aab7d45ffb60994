"""The words by which chunks are found. Filings and questions both pass through `terms`."""

import re
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.text.words import fold, stem

MAX_TERM_LENGTH = 60

_STOP_WORDS = frozenset(lexicon.words("stop_word"))
_TOKEN = re.compile(
    r"""\d+(?:[,.]\d+)*                              # 1,577.5
    | [\u3040-\u30ff\u3400-\u9fff]                   # scripts without spaces, a character at a time
    | [^\W\d_]{1,2}&[^\W\d_]{1,2}\b                  # R&D
    | [^\W\d_\u3040-\u30ff\u3400-\u9fff]+""",
    re.VERBOSE,
)
_POSSESSIVE = re.compile(r"['’]s\b")


def terms(text: str) -> list[str]:
    """Stems in order, without stop words. "FY2018" holds "2018", and "1,577.5" equals "1577.5"."""
    return [term for term in map(_term, _TOKEN.findall(_POSSESSIVE.sub("", fold(text)))) if term]


@lru_cache(maxsize=50_000)
def _term(token: str) -> str:
    if token in _STOP_WORDS or len(token) > MAX_TERM_LENGTH:
        return ""
    return token.replace(",", "") if token[0].isdigit() else stem(token)
