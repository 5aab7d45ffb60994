"""Whether a question is about a given issuer, judged without a list of companies."""

import re
from collections.abc import Iterable

from finrag_evals.figures.issuers import Issuer, companies_in
from finrag_evals.prose import word_set

_LEGAL_WORDS = word_set(
    "s the and of inc incorporated corp corporation co company ltd limited plc llc lp sa se ag nv group holdings com"
)
_NOT_A_NAME = re.compile(r"(?:fy|q|h)\d+|ceo|cfo|board|who|where|ebitda?|eps")
_WORD = re.compile(r"[^\W_]+")


def names(text: str, issuer: str, aliases: Iterable[str] = ()) -> bool:
    """Whether a text holds an alias or the issuer's name, which its first word may stand for."""
    said = _core(text)
    spelled = f" {' '.join(said)} "
    return any(f" {' '.join(core)} " in spelled for alias in aliases if (core := _core(alias))) or any(
        _starts_name(said[at : at + 2], _core(issuer)) for at in range(len(said))
    )


def same_issuer(one: str, other: str, aliases: Iterable[str] = ()) -> bool:
    """Whether `one` is a way to write `other`, as "AMEX" is for "American Express Company"."""
    first, second = _core(one), _core(other)
    shared = min(len(first), len(second))
    if first[:shared] == second[:shared] or any(first == _core(alias) for alias in aliases):
        return True
    return _abbreviates("".join(first), "".join(second)) or _abbreviates("".join(second), "".join(first))


def other_issuer(question: str, issuer: str, aliases: Iterable[str], known: Iterable[str]) -> str | None:
    """Whom a question asks about instead of this issuer: one of those `known`, or a name with a possessive."""
    asked = [name for name in known if names(question, name)]
    asked += [" ".join(company.spellings[0]).title() for company in companies_in(question) if _is_a_name(company)]
    aliases = list(aliases)
    if names(question, issuer, aliases) or any(same_issuer(name, issuer, aliases) for name in asked):
        return None
    return next(iter(asked), None)


def _is_a_name(company: Issuer) -> bool:
    return not any(_NOT_A_NAME.fullmatch(word) for word in company.spellings[0])


def _core(name: str) -> list[str]:
    return [word for word in _WORD.findall(name.casefold()) if word not in _LEGAL_WORDS]


def _starts_name(said: list[str], name: list[str]) -> bool:
    return bool(name) and (said[0] in (name[0], "".join(name[:2])) or "".join(said) == name[0])


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    return 1 < len(short) <= 5 and short[0] == long[0] and all(letter in letters for letter in short)
