"""Which form a document is, and what kind of report."""

import re
from dataclasses import dataclass

from finrag.filings.metadata.source import DocumentText
from finrag.filings.model import DocumentType

FORM_TYPES = {
    "10-K": DocumentType.ANNUAL_REPORT,
    "20-F": DocumentType.ANNUAL_REPORT,
    "40-F": DocumentType.ANNUAL_REPORT,
    "10-Q": DocumentType.QUARTERLY_REPORT,
    "8-K": DocumentType.CURRENT_REPORT,
    "6-K": DocumentType.CURRENT_REPORT,
}

_NAME = r"(?P<number>10|20|40|8|6|11)\s?[-–—‑‐]?\s?(?P<letter>[KQF])(?:-?(?:405|SB|T))?(?P<amended>\s?/\s?A)?\b"
_FORM = re.compile(rf"(?:FORM\s*)?{_NAME}", re.IGNORECASE)
_FORM_IN_TEXT = re.compile(rf"\bFORM\s*{_NAME}", re.IGNORECASE)
_OTHER_FORM = re.compile(r"(?P<name>(?:[A-Z]{1,4}[ -])?\d{1,3}[A-Z]{0,2}\d?|ARS)(?P<amended>/A)?")
_AMENDMENT = re.compile(r"(?im)^\W?Amendment\s+No\.?\s*\d")
_EARNINGS_ITEM = re.compile(r"(?i)\bItem\s+2\.02\b")
_RESULTS = re.compile(
    r"(?i)\b(?:reports?|announce[sd]|posts|delivers|releases|today said)\b"
    r"(?<!annual report)(?<!interim report)[^.]{0,100}?"
    r"\b(?:results|earnings|revenues?|sales|net income|quarter)\b|\bearnings release\b"
)
_RELEASE_MARK = re.compile(
    r"(?i)\btoday\b|(?:press|news|earnings|immediate) release|business wire|newswire|exhibit 99|\((?:NYSE|NASDAQ)"
)
_CALL = re.compile(r"(?i)\b(?:earnings|conference|results)\s+(?:conference\s+)?call\b|\btranscript\b")
_CALL_SPEECH = re.compile(
    r"(?im)^operator\b|\bwelcome to\b|\bgood (?:morning|afternoon|evening|day)\b|\bthanks?(?: you)? for joining"
)
_ANNUAL = re.compile(
    r"(?i)\b(?:annual|integrated)\s+(?:financial\s+|securities\s+)?(?:report|accounts|review)|appendix 4E"
    r"|universal registration document|\breport (?:and|&) (?:accounts|financial statements)"
)
_INTERIM = re.compile(r"(?i)\b(?:interim|quarterly|half[- ]year(?:ly)?)\s+(?:financial\s+)?(?:report|statement)")
_AUDITED = re.compile(r"[Ii]ndependent [Aa]uditor|INDEPENDENT AUDITOR|Independent Registered Public")


@dataclass(frozen=True, slots=True)
class FormName:
    """A form's name. Its variants (10-K405, 10-KSB, 10-KT) count as the form itself."""

    name: str
    amended: bool


def parse_form(text: str) -> FormName | None:
    """Read "10-K", "10k", "Form 10-Q/A" or "DEF 14A"."""
    if match := _FORM.fullmatch(text.strip()):
        return _form(match)
    other = _OTHER_FORM.fullmatch(text.strip().upper())
    return FormName(other["name"], bool(other["amended"])) if other else None


def find_form(source: DocumentText) -> FormName | None:
    if tagged := parse_form(source.facts.get("DocumentType", "")):
        return tagged
    if not (match := _FORM_IN_TEXT.search(source.cover) or _title_form(source.opening)):
        return None
    form = _form(match)
    return FormName(form.name, form.amended or bool(_AMENDMENT.search(source.cover, 0, 1000)))


def find_document_type(source: DocumentText, form: FormName | None) -> DocumentType:
    if form:
        kind = FORM_TYPES.get(form.name, DocumentType.OTHER)
        if kind is DocumentType.CURRENT_REPORT and release_in(source.text):
            return DocumentType.EARNINGS_RELEASE
        return kind
    opening = source.opening
    if _CALL.search(opening) and _CALL_SPEECH.search(opening):
        return DocumentType.EARNINGS_CALL
    named = [
        (match.start(), kind)
        for pattern, kind in (
            (_RESULTS if _RELEASE_MARK.search(opening) else None, DocumentType.EARNINGS_RELEASE),
            (_ANNUAL, DocumentType.ANNUAL_REPORT),
            (_INTERIM, DocumentType.QUARTERLY_REPORT),
        )
        if pattern and (match := pattern.search(opening))
    ]
    if named:
        return min(named)[1]
    return DocumentType.ANNUAL_REPORT if _AUDITED.search(source.text) else DocumentType.OTHER


def release_in(text: str) -> str:
    """The earnings release that an 8-K carries as an exhibit, or nothing."""
    if item := _EARNINGS_ITEM.search(text, 0, 20_000):
        for exhibit in re.compile(r"(?im)^Exhibit 99(?:\.0?1)?$").finditer(text, item.end()):
            if _RESULTS.search(text, exhibit.end(), exhibit.end() + 2000):
                return text[exhibit.end() :]
    return ""


def _title_form(opening: str) -> re.Match[str] | None:
    """A form named in a short line at the very top, as in an extract that lacks the official cover."""
    lines = [line for line in opening.split("\n")[:6] if len(line) < 100 and not line.endswith(".")]
    return _FORM_IN_TEXT.search("\n".join(lines))


def _form(match: re.Match[str]) -> FormName:
    return FormName(f"{match['number']}-{match['letter'].upper()}", bool(match["amended"]))
