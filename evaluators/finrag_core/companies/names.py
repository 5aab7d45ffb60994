"""A company's name, with and without its legal ending."""

import re
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.text.words import fold

LEGAL_ENDINGS = lexicon.words("legal_ending")
ENDING = "|".join(sorted({re.escape(form) for e in LEGAL_ENDINGS for form in (e, e.upper(), e[0].upper() + e[1:])}))
"""A legal ending as a name is printed with it, which "as" and "co" in lower case are not."""
_TAIL = lexicon.compiled(rf"(?:[\s,&]+(?:{ENDING})\.?)+$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Company:
    """A company under its usual name. `aliases` are former and short names."""

    name: str
    aliases: tuple[str, ...] = ()
    tickers: tuple[str, ...] = ()


def short_name(name: str) -> str:
    """A name without "The" and its legal ending: "Coca-Cola" for "The Coca-Cola Company"."""
    return re.sub(r"(?i)^the\s+", "", _TAIL.sub("", name)) or name


def squash(name: str) -> str:
    """One spelling for "Harbor-Quill" and "harbor quill", or for "H&Q" and "H and Q"."""
    return _NOT_ALPHANUMERIC.sub("", fold(name).replace("&", "and").replace("+", "and"))


def name_key(name: str) -> str:
    """The same without "The" and any legal ending."""
    return squash(short_name(name))


LEGAL_KEYS = frozenset(map(squash, LEGAL_ENDINGS))
_WELL_KNOWN = {name_key(name): tuple(group) for group in lexicon.groups("other_names_of_a_company") for name in group}


def well_known_names(name: str) -> tuple[str, ...]:
    """All the names of a company that goes by one which its own does not give away, as Alphabet goes by Google."""
    return _WELL_KNOWN.get(name_key(name), ())
