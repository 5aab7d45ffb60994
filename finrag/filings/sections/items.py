"""The Parts and Items of SEC forms, told from contents pages, running heads and cross-references."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag.filings.model import Block, Paragraph, Topic
from finrag.filings.sections.outline import CONTENTS_ENTRY, Start, plain
from finrag_core.lexicon import fragment

_ITEM = re.compile(
    r"(?:(?i:part)\s+[IV]{1,3}\b[^\n]{0,40}?)?(?i:items?)\s*(?P<number>\d{1,2})(?P<suffix>\.\d\d|\s?\(?[A-Ka-c]\)?(?![\w’']))?"
    r"(?:\.?\s*(?:and|AND|&|,)\s*\d[A-C]?\b)*[\s.:|–—-]*(?P<title>.*)",
    re.DOTALL,
)
_PART = re.compile(r"(?i)part\s+[IV]{1,3}\b.{0,40}")
_TITLES = {
    Topic.BUSINESS: r"(?:description of |our |the )?business|information on the company",
    Topic.RISK_FACTORS: r"risk factors|key information",
    Topic.PROPERTIES: r"(?:description of )?propert(?:y|ies)",
    Topic.LEGAL: r"legal proceedings",
    Topic.MARKET_FOR_EQUITY: r"market (?:for|price)|unregistered sales?|changes in securities|(?:issuer )?purchases of",
    Topic.MDA: r"(?:combined )?management'?s?'? discussion|operating and financial review",
    Topic.MARKET_RISK: r"(?:quantitative|qualitative) and|disclosures? about market risk",
    Topic.EXHIBITS: r"exhibits?|financial statements?,? (?:and exhibits|schedules)|form 10-k summary",
    Topic.STATEMENTS: r"(?:(?:unaudited|condensed|consolidated|interim) )*financial (?:statements|information)",
    Topic.CONTROLS: r"(?:disclosure )?controls and procedures",
    Topic.GOVERNANCE: r"(?:directors|trustees)|security ownership|certain relationships|principal account",
    Topic.COMPENSATION: r"executive compensation",
    Topic.OTHER: r"unresolved|cybersecurity|mine safety|\W?(?:removed and )?reserved|selected|changes in and|other info"
    r"|defaults|submission of|disclosures? regarding|(?:information about our )?executive officers",
}
_TITLE = re.compile("|".join(f"(?P<{topic.name}>{pattern})" for topic, pattern in _TITLES.items()))
_REFERENCE = re.compile(
    r"[”\"]|\b(?:of|in|to) (?:this|our|the company's|the) "
    rf"(?:{fragment('year')} )?(?:annual|quarterly|form|report)"
)
_FIRST_PART_OF_10Q = (Topic.STATEMENTS, Topic.MDA, Topic.MARKET_RISK, Topic.CONTROLS)
_MAX_TITLE = 160
_CONTENTS_GAP = 200
"""At most so many characters stand between two entries of a contents page."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    start: Start
    order: tuple[str, int, str]
    weight: int


def find_items(blocks: Sequence[Block], form: str | None) -> list[Start]:
    candidates = _without_contents(list(_candidates(blocks, form)), blocks)
    if form == "8-K":
        return list({candidate.order: candidate.start for candidate in reversed(candidates)}.values())[::-1]
    return _in_order(candidates)


def _candidates(blocks: Sequence[Block], form: str | None) -> Iterator[_Candidate]:
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph) or not (match := _ITEM.match(block.text)):
            continue
        title = match["title"] or _text_after(blocks, index)
        suffix = (match["suffix"] or "").strip(" ()").upper()
        topic = _topic(title, block.heading, form)
        if topic is None or ((form == "8-K") != suffix.startswith(".") and (suffix or not block.heading)):
            continue
        number = int(match["number"])
        part, item = _part(form, number, topic), f"{number}{suffix}"
        name = re.split(r"(?<=[A-Za-z\]])[.:](?: |$)", title[:_MAX_TITLE])[0]
        before = blocks[index - 1] if index else None
        first = index - (isinstance(before, Paragraph) and bool(_PART.fullmatch(before.text)))
        weight = 2 + block.heading + (len(title) <= _MAX_TITLE) + bool(match["title"]) - 2 * _is_entry(title)
        yield _Candidate(Start(first, f"Item {item}. {name}", topic, part, item), (part or "", number, suffix), weight)


def _text_after(blocks: Sequence[Block], index: int) -> str:
    after = blocks[index + 1] if index + 1 < len(blocks) else None
    return after.text if isinstance(after, Paragraph) and len(after.text) <= _MAX_TITLE else ""


def _topic(title: str, heading: bool, form: str | None) -> Topic | None:
    """None if this is no Item's title: the rest of a sentence, say, that wrapped before the word "Item"."""
    words = plain(title[:_MAX_TITLE])
    if not re.match(r"[A-Z\[(]", title) or _REFERENCE.search(re.split(r"[.:] ", words)[0]) or _ITEM.match(title):
        return None
    known = _TITLE.match(words)
    topic = Topic[known.lastgroup] if known and known.lastgroup else None
    if form == "8-K":
        return Topic.EXHIBITS if topic is Topic.EXHIBITS else Topic.EVENTS
    return topic or (Topic.OTHER if heading and form and len(title) <= _MAX_TITLE else None)


def _part(form: str | None, number: int, topic: Topic) -> str | None:
    """The form fixes each Item's Part, which is surer than Part headings that repeat on every page."""
    if form == "10-Q":
        return "I" if topic in _FIRST_PART_OF_10Q else "II"
    if form == "10-K":
        return "I" if number <= 4 else "II" if number <= 9 else "IV" if topic is Topic.EXHIBITS else "III"
    return None


def _is_entry(title: str) -> bool:
    return len(title) <= _MAX_TITLE * 2 and bool(CONTENTS_ENTRY.search(title))


def _without_contents(candidates: Sequence[_Candidate], blocks: Sequence[Block]) -> list[_Candidate]:
    """Drop runs of Items with next to nothing between them, if they list page numbers or recur later."""
    runs: list[list[_Candidate]] = []
    for candidate in candidates:
        last = runs[-1][-1] if runs else None
        if last and last.order < candidate.order and _close(blocks[last.start.index + 1 : candidate.start.index]):
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    kept: list[_Candidate] = []
    for run in reversed(runs):
        later = {candidate.order for candidate in kept}
        listed = sum(candidate.order in later or _is_entry(candidate.start.title) for candidate in run)
        if len(run) < 3 or listed * 2 <= len(run):
            kept = run + kept
    return kept


def _close(between: Sequence[Block]) -> bool:
    if len(between) > 12:
        return False
    return sum(len(block.text) for block in between if isinstance(block, Paragraph)) <= _CONTENTS_GAP


def _in_order(candidates: Sequence[_Candidate]) -> list[Start]:
    """The weightiest chain of Items in the form's own order. Of equal repeats, the first is the heading."""
    chains: dict[tuple[str, int, str], tuple[int, list[Start]]] = {}
    for candidate in candidates:
        before = [chain for order, chain in chains.items() if order < candidate.order]
        weight, starts = max(before, key=lambda chain: chain[0], default=(0, []))
        if weight + candidate.weight > chains.get(candidate.order, (0, []))[0]:
            chains[candidate.order] = (weight + candidate.weight, [*starts, candidate.start])
    return max(chains.values(), key=lambda chain: chain[0], default=(0, []))[1]
