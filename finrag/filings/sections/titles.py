"""The titles of the primary statements, under US GAAP and IFRS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag.filings.model import Block, Paragraph
from finrag.filings.sections.outline import plain
from finrag_core import lexicon
from finrag_core.finance.vocabulary import Statement
from finrag_core.lexicon import fragment

_OF = r"statements? of (?:(?:condensed|consolidated|combined) )*"
_RESULT = r"(?:net )?\(?(?:income|earnings|loss(?:es)?|operations|profit (?:or|and|&) loss)\)?"
_NAMES = {
    Statement.CASH_FLOW: rf"{_OF}(?:changes in )?cash[ -]?flows?|cash[ -]?flows?(?: statements?)?",
    Statement.EQUITY: rf"{_OF}(?!operations|income|earnings)(?:changes in )?(?:[\w',()-]+ ){{0,9}}?"
    r"\(?(?:equity|deficit|capital|net assets)\b\)?"
    rf"|{_OF}(?:share|stock)(?:holder|owner)s'? investment|(?:(?:share|stock)holders'? )?equity statements?",
    Statement.BALANCE_SHEET: rf"balance sheets?(?: statements?)?|{_OF}(?:financial (?:position|condition)|condition"
    r"|assets and liabilities)|financial position",
    Statement.COMPREHENSIVE_INCOME: rf"{_OF}(?:total |other )?comprehensive|comprehensive income statements?",
    Statement.INCOME: rf"{_OF}(?:{_RESULT}|results of operations|financial performance|revenues? and expenses)"
    r"|(?:income|earnings|profit (?:and|or|&) loss) (?:statements?|accounts?)|results of operations",
}
_TITLE = re.compile("|".join(f"(?P<{statement.name}>{name})" for statement, name in _NAMES.items()))
_HINT = re.compile(r"(?i)statement|balancesheet|profitandloss|consolidated")
_STRAY_SPACE = re.compile(r"(?<=[a-z]{4}) (?=[b-z]$)|(?<=\b[b-z])(?<!['.].) (?=[a-z]{3}|f )")
"""Links and small capitals break words: "Balance Shee t", "B ALANCE S HEET"."""
_QUALIFIERS = re.compile(
    r"(?:\b(?:condensed|consolidated|combined|(?:un)?audited|interim|group|and|u\.?s\.? gaap|gaap|ifrs) )*$"
)
_OTHER_ENTITY = (
    r"\bparent\b|company[ -]only|guarantor|consolidating|pro ?forma|^company (?:statement|balance|cash|income)"
)
_AND_THE_PARENT = re.compile(
    r"(?:(?<=consolidated)|(?<=group)) (?:and|&) (?:parent(?: company| entity)?|company|separate)"
)
"""One statement may hold the group's columns beside its parent's."""
_NOT_PRIMARY = lexicon.compiled(
    rf"{_OTHER_ENTITY}|registrant|\bseparate\b|non-?consolidated|unconsolidated|stand-?alone|summar|selected"
    r"|supplement|reconcil|non-gaap|adjusted|average|analysis|off-balance|^and |\bnotes? (?:to|on)\b|\bindex\b"
)
_COMPANY_END = (
    rf"\b(?:{lexicon.fragment('legal_ending')}|companies|group|subsidiar(?:y|ies)|affiliates|entities|trust|holdings)\b"
)
_BEFORE = lexicon.compiled(
    rf"""
    .* (?: {_COMPANY_END} | \b(?:statements|information|contents)\b | \) | \d ) \W*  # a company or an outer heading
    | \W* | [ivx]+\W+ | [a-f][.)]\s                                                  # nothing, or numbering
    """,
    re.VERBOSE,
)
_REST_OF_TITLE = (
    r"[\s,/:*'–—-]|\([^()]*\)?|\b(?:and|other|comprehensive|income|loss|earnings|retained|accumulated|deficit|equity"
    r"|unaudited|continued|cont'd|(?:stock|share)holders'?|non-?controlling|interests?|changes in|condensed"
    r"|redeemable|consolidated|statements? of|(?:memb|partn)ers'?|capital|assets|liabilities|group|net)\b"
)
_YEAR, _MONTH, _SCALE = map(fragment, ("year", "month", "scale_name"))
_PERIOD_OR_SCALE = (
    rf"for (?:the|each|fiscal|years?)|as (?:at|of)|at\b|(?:fiscal )?years? end|in {_SCALE}s|dollars|amounts"
    rf"|(?:three|six|nine|twelve) |[$€£]|(?:\d+ )?{_MONTH}|5[23] weeks|from (?:\d|{_MONTH})|\d\d\.\d\d\.{_YEAR}"
    rf"|{_YEAR}$|usd\b|for group\b|of the (?:\S+ ){{0,3}}group\b"
)
_AFTER = lexicon.compiled(
    rf"(?:{_REST_OF_TITLE})*+(?:\d?|(?:{_PERIOD_OR_SCALE}).*|(?!of |for |in ).{{1,60}}{_COMPANY_END}\.?)"
)
_ALSO_TOPICS = ("results of operations", "financial position", "cash flow", "cash flows", "cashflow", "cashflows")
"""Without "consolidated", these head a part of the commentary."""
_MAX_LENGTH = 300
_MAX_FIRST_LINE = 60


@dataclass(frozen=True, slots=True)
class Title:
    """A statement's name. It is not `printed` where only the rows tell which statement a table is."""

    statement: Statement
    text: str
    consolidated: bool
    printed: bool = True


def find_titles(blocks: Sequence[Block], issuer: str) -> dict[int, Title]:
    """The blocks that open with a statement's title, by their index."""
    titles = {}
    seen: set[str] = set()
    for index in range(len(blocks)):
        readings = (read_title(text, issuer) for text in _opening_lines(blocks, index, seen))
        if title := next(filter(None, readings), None):
            titles[index] = title
    return titles


def read_title(text: str, issuer: str = "") -> Title | None:
    """Read a line that is a statement's title, perhaps between the company's name and the period or scale."""
    if len(text) > _MAX_LENGTH or not _HINT.search(text.replace(" ", "")):
        return None
    words = _AND_THE_PARENT.sub("", _STRAY_SPACE.sub("", plain(text)))
    if not (match := _TITLE.search(words)) or not match.lastgroup or _NOT_PRIMARY.search(words):
        return None
    lead = _QUALIFIERS.sub("", words[: match.start()])
    consolidated = bool(re.search("consolidated|combined|group", words[len(lead) : match.end()]))
    if match[0] in _ALSO_TOPICS and not consolidated:
        return None
    if not _AFTER.fullmatch(words, match.end()) or not (_BEFORE.fullmatch(lead) or lead.strip() == plain(issuer)):
        return None
    return Title(Statement[match.lastgroup], text, consolidated)


def is_separate(text: str) -> bool:
    """Whether a heading announces statements other than the group's own, such as the parent company's."""
    return bool(re.search(rf"{_OTHER_ENTITY}|schedule i\b", _AND_THE_PARENT.sub("", plain(text))))


def _opening_lines(blocks: Sequence[Block], index: int, seen: set[str]) -> Iterator[str]:
    """A table's title counts only if it is news: one taken from the text above was read there."""
    block = blocks[index]
    if isinstance(block, Paragraph):
        seen.add(block.text)
        after = blocks[index + 1] if index + 1 < len(blocks) else None
        yield block.text
        if isinstance(after, Paragraph) and len(block.text) < _MAX_FIRST_LINE and not read_title(after.text):
            yield f"{block.text} {after.text}"
    else:
        if block.table.title not in seen:
            seen.add(block.table.title)
            yield block.table.title
        yield from (block.table.stub, *(row.label for row in block.table.rows[:1]))
