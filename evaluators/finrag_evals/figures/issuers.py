"""Whose figures a passage holds, and whose a sentence is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_evals.episode import Passage

HEAD_CHARACTERS = 300
MOST_COMPANIES = 20

_FORMS = (
    "Inc|Incorporated|Corp|Corporation|Company|Co|Ltd|Limited|LLC|LP|PLC|plc|NV|SA|AG|SE|Holdings?|Group|Bancorp"
    "|Bancshares|Bank|Financial|Trust|Partners"
)
_COMPANY = re.compile(
    rf"(?<![\w&'’])(?:[A-Z\d][\w&'’-]{{0,30}},? ){{1,4}}(?:{_FORMS}|{_FORMS.upper()})\b(?! [Ss]tatement| STATEMENT)"
)
_POSSESSIVE = re.compile(r"(?<![\w&'’])((?:[A-Z][\w&-]{1,30} ){0,2}[A-Z][\w&-]{1,30})['’]s\b")
_TAG = re.compile(r"<[^<>]*>")
_LINE_START = re.compile(r"(?:^|[\n:])[ #*|\[]*\Z")
_OWNER = re.compile(r"\b(?!S\w+holder)[A-Z][\w&.]{0,30}['’]s\b")
_LEGAL_FORM = re.compile(rf"(?:,? (?:{_FORMS}|{_FORMS.upper()})\b\.?){{0,4}}")
_WORD = re.compile(r"[\w&]+(?:['’](?!s\b)\w+)?")
_COMMON = frozenset(
    f"""{_FORMS.replace("|", " ")} the a an and of for in at on as our its this that what which did does was is how
    total consolidated condensed selected other net parent subsidiaries item part note notes form annual report com let
    it here there management year according based""".lower().split()
)


@dataclass(frozen=True, slots=True)
class Issuer:
    """A company, with each of its names as the words that set it apart: ("harbor", "quill")."""

    name: str
    spellings: tuple[tuple[str, ...], ...]

    def is_same(self, other: "Issuer") -> bool:
        pairs = ((mine, theirs) for mine in self.spellings for theirs in other.spellings)
        return any(mine[: len(theirs)] == theirs[: len(mine)] for mine, theirs in pairs)


def issuer_of(passage: Passage) -> Issuer | None:
    """The issuer in a passage's metadata or, failing that, the company that its first lines name."""
    if isinstance(name := passage.metadata.get("issuer") or passage.metadata.get("company"), str):
        listed = passage.metadata.get("aliases")
        aliases = [*(listed if isinstance(listed, list | tuple) else [listed]), passage.metadata.get("ticker")]
        return _issuer(name, *(alias for alias in aliases if isinstance(alias, str)))
    head = _TAG.sub("\n", passage.text[:HEAD_CHARACTERS])
    names = (match[0] for match in _COMPANY.finditer(head) if _LINE_START.search(head, 0, match.start()))
    return next(filter(None, map(_issuer, names)), None)


def companies_in(text: str) -> list[Issuer]:
    """The names in a text that look like a company's: those with a legal form, and capitalised possessives."""
    return list(filter(None, map(_issuer, (*_COMPANY.findall(text), *_POSSESSIVE.findall(text)))))


def absent_companies(text: str, passages: Sequence[Passage], known: Sequence[Issuer]) -> list[Issuer]:
    """The companies that a text names and no passage does, if it names none of the passages' own issuers.

    Without that condition a customer, a former name or a segment would pass for the subject of the answer.
    """
    if not known or next(find_issuers(text, known), None):
        return []
    found: list[Issuer] = []
    for company in filter(None, map(_issuer, _COMPANY.findall(text)[:MOST_COMPANIES])):
        first = company.spellings[0][0]
        if not any(map(company.is_same, found)) and not any(first in passage.text.lower() for passage in passages):
            found.append(company)
    return found


def without_owners(text: str) -> str:
    """Drop a name such as "Acme's", which says whose a figure is and not what it is."""
    return _OWNER.sub("", text) if "'s" in text or "’s" in text else text


def find_issuers(text: str, issuers: Sequence[Issuer]) -> Iterator[tuple[Issuer, int, int]]:
    """Yield where a text names one of some issuers, by as many of the name's first words as tell it from the rest."""
    if not issuers:
        return
    firsts = {spelling[0] for issuer in issuers for spelling in issuer.spellings}
    if not any(map(text.lower().__contains__, firsts)):
        return
    words = list(_WORD.finditer(text))
    lowered = [word[0].lower() for word in words]
    for at in (at for at, word in enumerate(lowered) if word in firsts):
        lengths = [max(_shared(spelling, lowered[at : at + 6]) for spelling in issuer.spellings) for issuer in issuers]
        if lengths.count(longest := max(lengths)) == 1:
            end = words[at + longest - 1].end()
            form = _LEGAL_FORM.match(text, end)
            yield issuers[lengths.index(longest)], words[at].start(), form.end() if form else end


def issuers_in(text: str, issuers: Sequence[Issuer]) -> tuple[Issuer, ...]:
    return tuple(dict.fromkeys(issuer for issuer, _, _ in find_issuers(text, issuers)))


def _shared(spelling: Sequence[str], words: Sequence[str]) -> int:
    return next((at for at, word in enumerate(spelling) if at >= len(words) or words[at] != word), len(spelling))


def _issuer(*names: str) -> Issuer | None:
    words = (
        [word for word in _WORD.findall(name.lower()) if word not in _COMMON and not word.isdigit()] for name in names
    )
    spellings = tuple(tuple(spelling) for spelling in words if spelling)
    return Issuer(names[0], spellings) if spellings else None
