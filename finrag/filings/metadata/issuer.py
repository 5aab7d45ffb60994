"""The company that a document is about: its name, other names and ticker."""

import re
from collections import Counter

from finrag.filings.metadata.names import ENDING, ordinary_case, short_name
from finrag.filings.metadata.source import Source
from finrag.filings.model import DocumentType

_MAX_NAME = 100
_NAME_WORD = r"(?:[A-Z0-9]|[a-z]{1,2}[A-Z])[\w&'’.+!-]{0,30}"
_NAME = rf"{_NAME_WORD}(?:,? (?:(?:of|and|de|&|\+) )?{_NAME_WORD}){{0,6}}"
_EXACT_NAME = re.compile(r"(?i)\(?\s*(?:exact\s+)?name\s+of\s+(?:the\s+|each\s+)?(?:registrant|small business|issuer)")
_BEFORE_NAME = re.compile(
    r"(?i).*(?:file\s+(?:number|no\.?)[\s:.#]*[\d\s]+[-–‑][\d-]+|\b\d{1,3}[-–‑]\d{4,6}(?:-\d\d)?\b|_{3,}"
    r"|\b(?:19|20)\d\d\)?(?= \S)|commission file number\)?)"
)
_STATE_MARK = re.compile(r"\s*[/\\][A-Z]{2,3}[/\\]?$")
_LEGAL_ENDING = re.compile(rf",? (?:{ENDING})\b\.?(?:,? (?:{ENDING})\b\.?)?")
_NAME_AT_END = re.compile(rf"(?<![\w'’-]){_NAME}$")
_NOT_A_NAME = re.compile(
    r"(?i)^(?:(?:the|a|an|our|this|that|each|any|parent|holding|group|its|in|of|for|and|to|by|at|on|as|if|about"
    r"|annual|report|accounts|\d{4}|\d{1,3}|january|march|june|september|december|contents)\b[ ,.]*)+"
)
_EXCHANGE = r"(?:NYSE|NASDAQ|Nasdaq|AMEX|ASX|LSE|AIM|TSX|OTC)[A-Za-z ]{0,22}"
_SYMBOL = r"[A-Z][A-Z0-9]{0,4}(?:[.-][A-Z])?"
_LISTED = re.compile(rf"[(\[]{_EXCHANGE}: ?(?P<ticker>{_SYMBOL})\b")
_HEADLINE = re.compile(rf"(?m)^(?P<name>{_NAME}?)(?:®)? (?i:reports|announces|posts|delivers|releases)\b")
_WELCOME = re.compile(
    rf"(?:[Ww]elcome,? (?:everyone,? )?to (?:the )?|^)(?P<name>{_NAME}?)(?:['’]s?)?,?(?: \([\w: .]+\))?(?: [-–—|])? "
    r"(?i:first|second|third|fourth|Q[1-4]|[1-4]Q|fiscal|full|FY|20\d\d|earnings)",
    re.MULTILINE,
)
_TICKERS = (
    re.compile(
        rf"Symbol(?s:.{{0,400}}?)\s(?!(?:NYSE|NASDAQ|LLC|USD|US|ADS|[A-C])\b(?!\t))({_SYMBOL})\s+(?i:the |new york|nasdaq|nyse)"
    ),
    re.compile(rf"(?:under the (?:ticker |trading |stock )?(?:symbol|ticker)s?|ASX [Cc]ode):? [“\"'‘(]?({_SYMBOL})\b"),
)
_QUOTED = re.compile(r"[“\"]([^“”\"]{2,40}?)[,.]?[”\"]")
_GENERIC = re.compile(
    r"(?i)(?:the )?(?:company|corporation|registrant|firm|group|parent(?: company)?|bank|trust|partnership|issuer"
    r"|we|us|our|ours|it|its|holdings?|board|.*(?:report|agreement|plan|act|stock|notes?|shares?))"
)
_FORMERLY = re.compile(rf",? \(?(?:formerly|previously)(?: known as| named)?,? (?P<name>{_NAME})")
_SAMPLE = 150_000


def find_issuer(source: Source, document_type: DocumentType) -> str | None:
    name = _registrant(source.cover) or _STATE_MARK.sub("", source.facts.get("EntityRegistrantName", ""))
    if not name and document_type in (DocumentType.EARNINGS_RELEASE, DocumentType.EARNINGS_CALL):
        name = _announcer(source)
    name = name or _most_named(source) or _announcer(source)
    return ordinary_case(name, source.text) if name else None


def find_aliases(source: Source, issuer: str) -> tuple[str, ...]:
    """Former names, and the short forms that the document defines: Advanced Micro Devices, Inc. ("AMD")."""
    text = source.text[:_SAMPLE]
    former = source.facts.get("EntityInformationFormerLegalOrRegisteredName", "")
    names = [ordinary_case(_STATE_MARK.sub("", former), text)] if former else []
    for mention in re.finditer(rf"(?i){re.escape(short_name(issuer))}(?:[ ,&]+(?:{ENDING})\b\.?)*", text):
        after = text[mention.end() : mention.end() + 200]
        if was := _FORMERLY.match(after):
            names.append(was["name"])
        if defined := re.match(r",?(?: and its (?:\w+ )?subsidiaries)? \(([^()]*)\)", after):
            names += [name for name in _QUOTED.findall(defined[1]) if _is_short_for(name, issuer)]
    return tuple(name for name in dict.fromkeys(names) if name.casefold() != issuer.casefold())


def find_ticker(source: Source, issuer: str | None) -> str | None:
    tagged = source.facts.get("TradingSymbol", "").upper()
    if re.fullmatch(_SYMBOL, tagged):
        return tagged
    if on_cover := _TICKERS[0].search(source.cover):
        return on_cover[1]
    first_word = short_name(issuer).split()[0].casefold() if issuer else ""
    for listed in _LISTED.finditer(source.text, 0, _SAMPLE):
        if first_word in source.text[max(0, listed.start() - 80) : listed.start()].casefold():
            return listed["ticker"]
    in_text = _TICKERS[1].search(source.text)
    return in_text[1] if in_text else None


def _registrant(cover: str) -> str:
    """The line above "(Exact name of registrant as specified in its charter)"."""
    if not (label := _EXACT_NAME.search(cover)):
        return ""
    lines = [line for line in cover[: label.start()].split("\n") if re.search(r"[^\W_]", line)]
    name = _BEFORE_NAME.sub("", lines[-1].replace("\t", " ") if lines else "").strip(" _,-—")
    if re.fullmatch(rf"(?:{ENDING})\.?", name) and len(lines) > 1:
        name = f"{lines[-2]} {name}"
    plausible = (
        len(name) <= _MAX_NAME and re.search("[A-Z]", name) and not re.search(r"(?i)commission|transition", name)
    )
    return name if plausible else ""


def _announcer(source: Source) -> str:
    """The company in a release's headline or a call's welcome, with its legal ending if the text gives one."""
    opening = source.opening
    if not (match := _HEADLINE.search(opening, 0, 1500) or _WELCOME.search(opening, 0, 1500)):
        listed = _LISTED.search(opening)
        before = _NAME_AT_END.search(opening[: listed.start()].rstrip()[-_MAX_NAME:]) if listed else None
        return before[0] if before else ""
    name = match["name"]
    full = re.search(rf"(?i:{re.escape(name)})(?: Holdings| Group)?{_LEGAL_ENDING.pattern}", source.text[:_SAMPLE])
    return _without_full_stop(full[0]) if full else name


def _most_named(source: Source) -> str:
    """The name with a legal ending that occurs most, where the opening pages count for more."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for ending in _LEGAL_ENDING.finditer(source.text):
        before = _NAME_AT_END.search(source.text[max(0, ending.start() - _MAX_NAME) : ending.start()])
        if before and (stem := _NOT_A_NAME.sub("", re.split(r"(?<=[a-z]{3})[.,] ", before[0])[-1])):
            key = short_name(stem).casefold()
            counts[key] += 1
            spellings.setdefault(key, _without_full_stop(stem + ending[0]))
    opening = source.opening.casefold()
    scores = {key: count * (5 if key in opening else 1) for key, count in counts.most_common(20)}
    best = max(scores, key=scores.__getitem__, default="")
    return spellings[best] if scores.get(best, 0) > 1 else ""


def _without_full_stop(name: str) -> str:
    return name if re.search(r"(?i)\b(?:inc|corp|co|\w\.\w)\.$", name) else name.removesuffix(".")


def _is_short_for(alias: str, issuer: str) -> bool:
    return not _GENERIC.fullmatch(alias) and alias[0].casefold() == short_name(issuer)[0].casefold()
