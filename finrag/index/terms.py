"""The words by which chunks are found. Filings and questions both pass through `terms`."""

import re
import unicodedata
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

MAX_TERM_LENGTH = 60

_STOP_WORDS = frozenset(
    """a about also an and any are as at be been being but by can could did do does for from had has have he her his
    how i if in into is it its me my of on or our she should so such than that the their them then there these they
    this those to was we were what when where which who whom why will with would you your""".split()  # noqa: SIM905
)
_TOKEN = re.compile(
    r"""\d+(?:[,.]\d+)*                              # 1,577.5
    | [\u3040-\u30ff\u3400-\u9fff]                   # scripts without spaces, a character at a time
    | [^\W\d_]{1,2}&[^\W\d_]{1,2}\b                  # R&D
    | [^\W\d_\u3040-\u30ff\u3400-\u9fff]+""",
    re.VERBOSE,
)
_POSSESSIVE = re.compile(r"['’]s\b")
_ACCENT = re.compile("[\u0300-\u036f]")
_STEMMER = SnowballStemmer("english")


def terms(text: str) -> list[str]:
    """Stems in order, without stop words. "FY2018" holds "2018", and "1,577.5" equals "1577.5"."""
    return [term for term in map(_term, _TOKEN.findall(_POSSESSIVE.sub("", fold(text)))) if term]


def fold(text: str) -> str:
    """Lower case, without accents or ligatures."""
    return text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=50_000)
def _term(token: str) -> str:
    if token in _STOP_WORDS or len(token) > MAX_TERM_LENGTH:
        return ""
    return token.replace(",", "") if token[0].isdigit() else str(_STEMMER.stem_word(token))
