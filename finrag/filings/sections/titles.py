"""The titles of the primary statements, under US GAAP and IFRS."""

import re
from dataclasses import dataclass

from finrag.filings.sections.outline import plain
from finrag_evals.finance.vocabulary import Statement

_OF = r"statements? of (?:(?:condensed|consolidated|combined) )*"
_RESULT = r"(?:net )?\(?(?:income|earnings|loss(?:es)?|operations|profit (?:or|and) loss)\)?"
_NAMES = {
    Statement.CASH_FLOW: rf"{_OF}(?:changes in )?cash ?flows?|cash ?flows? statements?",
    Statement.EQUITY: rf"{_OF}(?:changes in )?(?:[\w',()-]+ ){{0,9}}?\(?(?:equity|deficit|capital|net assets)\b\)?"
    rf"|{_OF}(?:share|stock)(?:holder|owner)s'? investment|equity statements?",
    Statement.BALANCE_SHEET: rf"balance sheets?(?: statements?)?|{_OF}(?:financial (?:position|condition)|condition"
    r"|assets and liabilities)|financial position",
    Statement.COMPREHENSIVE_INCOME: rf"{_OF}(?:total |other )?comprehensive|comprehensive income statements?",
    Statement.INCOME: rf"{_OF}(?:{_RESULT}|financial performance|revenues? and expenses)"
    r"|(?:income|earnings|profit (?:and|or) loss) (?:statements?|account)|results of operations",
}
_TITLE = re.compile("|".join(f"(?P<{statement.name}>{name})" for statement, name in _NAMES.items()))
_HINT = re.compile(r"(?i)statement|balance ?sheet|profit and loss|consolidated")
_QUALIFIERS = re.compile(r"(?:\b(?:condensed|consolidated|combined|unaudited|interim|group|and) )*$")
_SEPARATE = re.compile(
    r"\bparent\b|company[ -]only|registrant|guarantor|consolidating|\bseparate\b|non-?consolidated|unconsolidated"
    r"|stand-?alone|pro ?forma|summar|selected|supplement|reconcil|non-gaap|adjusted|average|analysis|off-balance"
    r"|^company (?:statement|balance|cash|income)|\bnotes? (?:to|on)\b|\bindex\b"
)
_BEFORE = re.compile(r"(?:.*(?:\b(?:inc|corp|corporation|co|company|companies|ltd|limited|plc|subsidiaries|group|ag|llc"
                     r"|l\.?p|affiliates|statements|information|contents)\b|\)|\d)\W*|\W*|[ivx]+\W+|[a-f][.)] )")  # fmt: skip
_AFTER = re.compile(
    r"(?:[\s,/:*–—-]|\([^()]*\)?|\b(?:and|other|comprehensive|income|loss|earnings|retained|accumulated|deficit|equity"
    r"|unaudited|continued|cont'd|(?:stock|share)holders'?|non-?controlling|interests?|changes in|condensed)\b)*+"
    r"(?:$|\d$|(?:for (?:the|each|fiscal|years?)|as (?:at|of)|at|(?:fiscal )?years? end|in (?:thousands|millions)"
    r"|(?:three|six|nine|twelve) |dollars|amounts|[$€£]|(?:\d+ )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)).*)"
)
_MAX_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Title:
    statement: Statement
    text: str
    consolidated: bool


def read_title(text: str, issuer: str = "") -> Title | None:
    """Read a line that is a statement's title, perhaps between the company's name and the period or scale."""
    if len(text) > _MAX_LENGTH or not _HINT.search(text):
        return None
    words = plain(text)
    if not (match := _TITLE.search(words)) or not match.lastgroup or _SEPARATE.search(words):
        return None
    lead = _QUALIFIERS.sub("", words[: match.start()])
    consolidated = bool(re.search("consolidated|combined|group", words[len(lead) : match.end()]))
    if match[0] in ("results of operations", "financial position") and not consolidated:
        return None
    if not _AFTER.fullmatch(words, match.end()) or not (_BEFORE.fullmatch(lead) or lead.strip() == plain(issuer)):
        return None
    return Title(Statement[match.lastgroup], text, consolidated)


def is_separate(text: str) -> bool:
    """Whether a heading announces statements other than the group's own, such as the parent company's."""
    return bool(re.search(r"parent|company[ -]only|guarantor|consolidating|schedule i\b|pro forma", plain(text)))
