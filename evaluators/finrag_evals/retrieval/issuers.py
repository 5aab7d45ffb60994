"""Whether a question is about a given issuer, judged without a list of companies."""

import re
from collections.abc import Iterable

from finrag_evals.prose import word_set

_LEGAL_WORDS = word_set(
    "s the and of inc incorporated corp corporation co company ltd limited plc llc lp sa se ag nv group holdings com"
)
_WORD = re.compile(r"[^\W_]+")
_OWNER = re.compile(r"(?<![\w'’])((?:[A-Z\d][\w&.-]{0,30}\ ){0,3}\d?[A-Z][\w&.-]{0,30})['’]s\b")
_NOT_OWNERS = re.compile(
    r"(?i)(?:.*\ )?(?:what|who|where|how|that|it|let|there|company|management|group|bank|firm|board|year|quarter"
    r"|ceo|cfo|auditor|segment|(?:fy|q|h)\d+|\d+)"
)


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
    owners = [match[1] for match in _OWNER.finditer(question) if not _NOT_OWNERS.fullmatch(match[1])]
    asked = [name for name in known if names(question, name)]
    asked += [owner.partition(" ")[2] if _opens(question, owner) else owner for owner in owners]
    aliases = list(aliases)
    if names(question, issuer, aliases) or any(same_issuer(name, issuer, aliases) for name in asked):
        return None
    return next(iter(asked), None)


def _opens(question: str, owner: str) -> bool:
    """The first word of "Did Apple's" has a capital only because it opens the question."""
    return " " in owner and question.startswith(owner)


def _core(name: str) -> list[str]:
    return [word for word in _WORD.findall(name.casefold()) if word not in _LEGAL_WORDS]


def _starts_name(said: list[str], name: list[str]) -> bool:
    return bool(name) and (said[0] in (name[0], "".join(name[:2])) or "".join(said) == name[0])


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    return 1 < len(short) <= 5 and short[0] == long[0] and all(letter in letters for letter in short)
