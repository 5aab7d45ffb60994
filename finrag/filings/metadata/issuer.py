"""The company that a document is about: its name, other names and ticker."""

import re
from collections import Counter

from finrag.filings.metadata.name_spelling import mentions, ordinary_case
from finrag.filings.metadata.source import DocumentText
from finrag.filings.model import DocumentType
from finrag_core.companies.names import ENDING, short_name
from finrag_core.lexicon import fragment

_MAX_NAME = 100
_YEAR = fragment("year")
_NAME_WORD = r"(?:[A-ZÀ-Þ0-9]|[a-z]{1,2}[A-Z])[\w&'’.+!-]{0,30}"
_NAME = rf"{_NAME_WORD}(?:,? (?:(?:of|and|de|&|\+) )?{_NAME_WORD}){{0,6}}"
_EXACT_NAME = re.compile(r"(?i)\(?\s*(?:exact\s+)?name\s+of\s+(?:the\s+|each\s+)?(?:registrant|small business|issuer)")
_BEFORE_NAME = re.compile(
    r"(?i).*(?:file\s+(?:number|no\.?)[\s:.#]*[\d\s]+[-–‑][\d-]+|\b\d{1,3}[-–‑]\d{4,6}(?:-\d\d)?\b|_{3,}"
    rf"|\b{_YEAR}\)?(?= \S)|commission file number\)?)"
)
_STATE_MARK = re.compile(r"\s*[/\\][A-Z]{2,3}[/\\]?$")
_LEGAL_ENDING = re.compile(rf",? (?:{ENDING})\b\.?(?:(?: & Co\.)?,? (?:{ENDING})\b\.?)?")
_LEGAL_NAME = re.compile(rf"(?:^|\t|\d-\d+ )(?!An? )(?P<name>{_NAME}?{_LEGAL_ENDING.pattern})", re.MULTILINE)
_END_OF_NAMES = re.compile(r"(?i)securities registered|indicate by check|check the appropriate|$")
_NAME_AT_END = re.compile(rf"(?<![\w'’-]){_NAME}$")
_NOT_A_NAME = re.compile(
    r"(?i)^(?:(?:the|a|an|our|this|that|each|any|parent|holding|group|its|in|of|for|and|to|by|at|on|as|if|about"
    r"|annual|report|accounts|\d{1,4}|january|march|june|september|december|contents)\b[ ,.]*)+"
)
_EXCHANGE = r"(?:NYSE|NASDAQ|Nasdaq|AMEX|ASX|LSE|LON|AIM|TSX|OTC)[A-Za-z ]{0,22}"
_SYMBOL = r"[A-Z][A-Z0-9]{0,4}(?:[.-][A-Z])?"
_LISTED = re.compile(rf"[(\[]{_EXCHANGE}: ?(?P<ticker>{_SYMBOL})\b")
_HEADLINE = re.compile(rf"(?m)^(?P<name>{_NAME}?)(?:®)? (?i:reports|announces|posts|delivers|releases)\b")
_NO_COMPANY = r"(?i:Q[1-4]\b|[1-4]Q\b|FY ?\d|\d{4}\b|(?:first|second|third|fourth|fiscal|full)[ -](?:quarter|year|\d))"
_WELCOME = re.compile(
    rf"(?:[Ww]elcome,? (?:everyone,? )?to (?:the )?|^)(?!{_NO_COMPANY})(?P<name>{_NAME}?)"
    r"(?:['’]s?)?,?(?: \([\w: .]+\))?(?: [-–—|])? "
    rf"(?i:first|second|third|fourth|Q[1-4]|[1-4]Q|fiscal|full|FY|{_YEAR}\b|earnings)",
    re.MULTILINE,
)
_TICKER_ON_COVER = re.compile(
    rf"(?i:symbol)(?s:.{{0,400}}?)\s(?!(?:NYSE|NASDAQ|LLC|USD|US|ADS|[A-C])\b(?!\t))({_SYMBOL})"
    r"\s+(?i:the |new york|nasdaq|nyse)"
)
_OWN_TICKER = re.compile(
    r"(?:under the (?:ticker |trading |stock )?(?:symbol|ticker)s?|(?:ticker|trading) symbol is)"
    rf":? [“\"'‘(]?({_SYMBOL})\b"
)
_ANY_TICKER = re.compile(rf"(?:ASX [Cc]ode:?|NYSE:|NASDAQ:) [“\"'‘(]?({_SYMBOL})\b")
_POSSESSIVE = re.compile(r"[a-z,] ([A-Z][\w&-]{2,30})['’]s ")
_TERMS_MEANING = re.compile(r"[”\"],? (?:mean|refer to|refers to|are to)\b")
_QUOTED = re.compile(r"[“\"]([^“”\"]{2,40}?)[,.]?[”\"]")
_GENERIC = re.compile(
    r"(?i)(?:the )?(?:company|corporation|registrant|firm|group|parent(?: company)?|bank|trust|partnership|issuer"
    r"|we|us|our|ours|it|its|holdings?|board|.*(?:report|agreement|plan|act|stock|notes?|shares?))"
)
_FORMERLY = re.compile(rf",? \(?(?:formerly|previously)(?: known as| named)?,? (?P<name>{_NAME})")
_GROUP = re.compile(r"(?: (?:group|holdings?|international))+$")
_LOWEST_SCORE = 6
_TITLE_LENGTH = 200
_SAMPLE = 150_000


def find_issuer(source: DocumentText, document_type: DocumentType) -> str | None:
    name = _registrant(source.cover)
    # Where the name is a logo, the line above its label is something else, which the text never repeats.
    if len(mentions(name, source.text)) < 2:
        tagged = _STATE_MARK.sub("", source.facts.get("EntityRegistrantName", ""))
        name = tagged or _first_on_cover(source) or (name and _most_named(source)) or name
    if not name and document_type in (DocumentType.EARNINGS_RELEASE, DocumentType.EARNINGS_CALL):
        name = _announcer(source)
    name = name or _most_named(source) or _announcer(source) or _most_possessive(source)
    return ordinary_case(name, source.text) if name else None


def find_aliases(source: DocumentText, issuer: str) -> tuple[str, ...]:
    """Former names, and the short forms that the document defines: Advanced Micro Devices, Inc. ("AMD")."""
    text = source.text
    former = source.facts.get("EntityInformationFormerLegalOrRegisteredName", "")
    names = [ordinary_case(_STATE_MARK.sub("", former), text)] if former else []
    for mention in re.finditer(rf"(?i){re.escape(short_name(issuer))}(?:[ ,&]+(?:{ENDING})\b\.?)*", text):
        after = text[mention.end() : mention.end() + 200]
        if was := _FORMERLY.match(after):
            names.append(_without_full_stop(was["name"]))
        if defined := re.match(r",?(?: and its (?:\w+ )?subsidiaries)? \(([^()]*)\)", after):
            names += [name for name in _QUOTED.findall(defined[1]) if _is_short_for(name, issuer)]
    for meaning in _TERMS_MEANING.finditer(text, 0, _SAMPLE):
        if mentions(issuer, text[meaning.end() : meaning.end() + _MAX_NAME]):
            terms = re.split(r"[a-z]\. |\n", text[max(0, meaning.start() - 200) : meaning.end()])[-1]
            names += [name for name in _QUOTED.findall(terms) if _is_short_for(name, issuer)]
    return tuple(name for name in dict.fromkeys(names) if name.casefold() != issuer.casefold())


def find_ticker(source: DocumentText, issuer: str | None) -> str | None:
    tagged = source.facts.get("TradingSymbol", "").upper()
    if re.fullmatch(_SYMBOL, tagged):
        return tagged
    if on_cover := _TICKER_ON_COVER.search(source.cover):
        return on_cover[1]
    first_word = short_name(issuer).split()[0].casefold() if issuer else ""
    for listed in _LISTED.finditer(source.text, 0, _SAMPLE):
        if first_word in source.text[max(0, listed.start() - 80) : listed.start()].casefold():
            return listed["ticker"]
    if own := _OWN_TICKER.search(source.text):
        return own[1]
    # Directors' biographies give other companies' tickers, which seldom share the issuer's initial.
    return next(
        (found[1] for found in _ANY_TICKER.finditer(source.text) if found[1][0].lower() == first_word[:1]), None
    )


def _registrant(cover: str) -> str:
    """The line above "(Exact name of registrant as specified in its charter)"."""
    if not (label := _EXACT_NAME.search(cover)):
        return ""
    lines = [line for line in cover[: label.start()].split("\n") if re.search(r"[^\W_]", line)]
    name = _BEFORE_NAME.sub("", lines[-1].replace("\t", " ") if lines else "").strip(" _,-—")
    if re.fullmatch(rf"(?:{ENDING})\.?", name) and len(lines) > 1:
        name = f"{lines[-2]} {name}"
    for line in reversed(lines[:-1]):  # A combined filing lists the parent first.
        if not (_LEGAL_NAME.fullmatch(name) and _LEGAL_NAME.fullmatch(line)):
            break
        name = line
    plausible = (
        len(name) <= _MAX_NAME
        and re.search("[A-Za-z]", name)
        and not re.search(r"(?i)commission|transition|^or$", name)
    )
    return name if plausible else ""


def _first_on_cover(source: DocumentText) -> str:
    """The first legal name on a cover that labels none, or lists its registrants in a table."""
    top = _END_OF_NAMES.split(source.cover, maxsplit=1)[0]
    names = (
        match["name"] for match in _LEGAL_NAME.finditer(top) if not _NOT_A_NAME.fullmatch(short_name(match["name"]))
    )
    return next((name for name in names if len(mentions(name, source.text)) > 1), "")


def _announcer(source: DocumentText) -> str:
    """The company in a release's headline or a call's welcome, with its legal ending if the text gives one."""
    opening = source.opening
    if not (match := _HEADLINE.search(opening, 0, 1500) or _WELCOME.search(opening, 0, 1500)):
        listed = _LISTED.search(opening)
        before = _NAME_AT_END.search(opening[: listed.start()].rstrip()[-_MAX_NAME:]) if listed else None
        return before[0] if before else ""
    name = match["name"]
    full = re.search(rf"(?i:{re.escape(name)})(?: Holdings| Group)?{_LEGAL_ENDING.pattern}", source.text[:_SAMPLE])
    return _without_full_stop(full[0]) if full else name


def _most_named(source: DocumentText) -> str:
    """The name with a legal ending that occurs most, where the opening pages count for more."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for ending in _LEGAL_ENDING.finditer(source.text):
        before = _NAME_AT_END.search(source.text[max(0, ending.start() - _MAX_NAME) : ending.start()])
        if before and (stem := _NOT_A_NAME.sub("", re.split(r"(?<=[a-z]{3})[.,] ", before[0])[-1])):
            key = short_name(stem).casefold()
            counts[key] += 1
            spellings.setdefault(key, _without_full_stop(stem + ending[0]))
    scores = {key: count * _prominence(_GROUP.sub("", key), source) for key, count in counts.most_common(20)}
    best = max(scores, key=scores.__getitem__, default="")
    return spellings[best] if scores.get(best, 0) >= _LOWEST_SCORE else ""


def _prominence(name: str, source: DocumentText) -> int:
    at = source.opening.casefold().find(name)
    return 1 if at < 0 else 25 if at < _TITLE_LENGTH else 5


def _most_possessive(source: DocumentText) -> str:
    """For a document that never gives a legal name: whose results, products and people it speaks of."""
    owners = Counter(name for name in _POSSESSIVE.findall(source.opening) if not _GENERIC.fullmatch(name))
    return next((name for name, count in owners.most_common(1) if count > 1), "")


def _without_full_stop(name: str) -> str:
    return name if re.search(r"(?i)\b(?:inc|corp|co|\w\.\w)\.$", name) else name.removesuffix(".")


def _is_short_for(alias: str, issuer: str) -> bool:
    return not _GENERIC.fullmatch(alias) and alias[0].casefold() == short_name(issuer)[0].casefold()
