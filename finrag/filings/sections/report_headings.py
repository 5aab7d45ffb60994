"""The headings of reports that have no Items, and of earnings releases."""

import re
from collections.abc import Iterator, Mapping, Sequence

from finrag.filings.model import Block, Paragraph, Topic
from finrag.filings.sections.outline import Start, plain

_AUDIT = (
    r"reports? of (?:the )?independent .{0,60}|independent (?:auditor|accountant)s?'?s? (?:review )?report.{0,80}"
    r"|auditor'?s'? (?:report|independence declaration)"
)
_BACK_MATTER = {
    Topic.AUDIT: _AUDIT,
    Topic.EXHIBITS: r"signatures?|exhibit index|index (?:to|of) exhibits|exhibit \d{1,3}(?:\.\w{1,3})?",
    Topic.OTHER: r"directors'? declaration|responsibility statement.{0,40}|schedule (?:i{1,3}|iv)\b.{0,80}",
}
_REPORT = {
    **_BACK_MATTER,
    Topic.REMARKS: r"(?:a )?(?:letter|message) (?:to|from) .{3,50}|(?:to our|dear(?: fellow)?) (?:share|stock)\w+"
    r"|(?:executive )?(?:chair\w*|ceo|chief executive(?: officer)?|managing director|president)'?s? "
    r"(?:letter|statement|report|review|message|address)",
    Topic.BUSINESS: r"(?:our |description of )?business(?: model| overview| description)?|strategic report"
    r"|our strategy|principal activities|who we are|(?:company|group) (?:overview|profile)"
    r"|overview of (?:the )?(?:company|business)",
    Topic.RISK_FACTORS: r"risk factors|(?:principal|key|material|business) (?:business )?risks(?: and uncertainties)?"
    r"|(?:group )?risk (?:report|management report)|risks? and (?:opportunities|uncertainties)",
    Topic.MDA: r"management'?s? (?:discussion and )?analysis.{0,90}|(?:operating and )?financial review"
    r"|(?:group |combined )?management report|review of (?:operations|activities)"
    r"|(?:business|operating|operational|cfo'?s?) review|operations (?:report|review)"
    r"|(?:consolidated )?results of operations",
    Topic.MARKET_RISK: r"quantitative and qualitative disclosures? about market risks?",
    Topic.PROPERTIES: r"properties",
    Topic.LEGAL: r"legal proceedings",
    Topic.CONTROLS: r"controls and procedures|management's (?:annual )?report on internal control.{0,40}",
    Topic.GUIDANCE: r"outlook(?: and opportunities)?(?: report)?|likely developments.{0,50}",
    Topic.GOVERNANCE: r"(?:corporate )?governance(?: report| statement)?|directors'? report|report of the (?:directors"
    r"|supervisory board)|board of directors|audit committee report|(?:notice of .{0,40})?proxy statement",
    Topic.COMPENSATION: r"(?:directors'? )?(?:remuneration|compensation) (?:committee )?report(?: \W?audited\W?)?"
    r"|executive compensation|compensation discussion and analysis",
    Topic.SUSTAINABILITY: r"(?:sustainability|esg|non-financial|corporate (?:social )?responsibility)"
    r"(?: report| review)?|environmental, social,? and governance.{0,20}",
    Topic.MARKET_FOR_EQUITY: r"(?:additional )?(?:share|stock)holders?'? information"
    r"|(?:asx additional|additional asx) information",
}
_RELEASE = {
    Topic.GUIDANCE: r"(?:.{0,60} )?(?:outlook|guidance|targets)(?: .{0,50})?",
    Topic.QA: r"questions? and answers?.{0,20}",
    Topic.OTHER: r"about .{2,50}|.{0,40}(?:forward.looking (?:statement|information)|safe harbor|cautionary statement"
    r"|non-gaap|conference call|webcast).{0,60}|reconciliations? of .{0,100}",
    Topic.REMARKS: r".{0,60}(?:highlights|results|review|summary)",
}
_NUMBERING = re.compile(r"^(?:\d{1,2}|[ivx]{1,4}|[a-z])[.)]\s*|\W*\(?continued\)?$|[\s:,.]+$")
_MAX_HEADING = 130


def _compile(patterns: Mapping[Topic, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{topic.name}>{pattern})" for topic, pattern in patterns.items()))


REPORT_HEADINGS = _compile(_REPORT)
RELEASE_HEADINGS = _compile(_RELEASE)
BACK_MATTER_HEADINGS = _compile(_BACK_MATTER)


def find_headings(blocks: Sequence[Block], within: range, known: re.Pattern[str]) -> Iterator[Start]:
    """Known headings that have text under them, unlike those of a contents page. A running head counts once."""
    last = None
    for index in within:
        block = blocks[index]
        if not isinstance(block, Paragraph) or len(block.text) > _MAX_HEADING:
            continue
        words = _NUMBERING.sub("", plain(block.text)) if block.heading or block.text.isupper() else ""
        match = known.fullmatch(words)
        if match and match.lastgroup and words != last and _has_body(blocks[index + 1 : index + 9]):
            last = words
            yield Start(index, block.text, Topic[match.lastgroup])


def _has_body(following: Sequence[Block]) -> bool:
    return any(
        not isinstance(block, Paragraph) or len(block.text) > 80 or block.text[-1:] == "." for block in following
    )
