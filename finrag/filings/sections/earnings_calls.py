"""Earnings calls: prepared remarks, the guidance within them, and questions and answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.filings.model import Block, Paragraph, Topic
from finrag.filings.sections.outline import Start
from finrag_core.lexicon import fragment

_QA_HEADING = re.compile(r"(?i)\W*(?:questions?[\s-]*(?:and|&)[\s-]*answers?|Q\s?&\s?A)(?:\s+session)?\W*")
_QA_OPENS = re.compile(
    r"(?i)\bfirst question\b|\b(?:now|at this time)\b[^.]{0,50}\b(?:begin|conduct\w*|open\w*|take|start)\b[^.]{0,40}"
    r"(?:question|Q&A)"
)
_TRANSITION = (
    r"[^.?!]{0,40}\b(?:turn(?:ing)?|mov(?:e|ing)|shifting)\b[^.?!]{0,20}\bto\b|looking (?:ahead|forward) (?:to|at)"
    r"|as (?:for|we look)|with (?:respect|regard) to|regarding|for our"
)
_COMING_PERIOD = (
    rf"(?:(?:{fragment('ordinal')}|next)[ -]quarter|q[1-4]|full[ -]year|fiscal (?:year )?{fragment('year')})"
)
_GUIDANCE_OPENS = re.compile(
    rf"""
    (?:^|(?<=[.?!:]\s)) (?:(?:now|and|so|finally|lastly|next),?\s)*
    (?: (?-x:{_TRANSITION}) [^.?!]{{0,60}} \b(?:outlook|guidance)\b
      | we\s(?:now\s)?(?:expect|anticipate)\s(?:our\s)? (?-x:{_COMING_PERIOD})
      | for\s(?:the\s)? (?-x:{_COMING_PERIOD}) [^.?!]{{0,20}} \swe\s(?:now\s)?(?:expect|anticipate)
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPEAKER = re.compile(r"(?:[A-Z][\w.'’-]*)(?: [A-Z\d][\w.'’-]*){0,3}: ")
_WELCOME_LENGTH = 1500
"""The operator's welcome announces the questions long before they begin."""


def split_at_guidance(blocks: Sequence[Block]) -> list[Block]:
    """A speaker's whole turn may be one paragraph: part it where the talk turns to the outlook."""
    parted: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph) and (turn := _GUIDANCE_OPENS.search(block.text)):
            speaker = _SPEAKER.match(block.text)
            name = speaker[0] if speaker else ""
            if turn.start() > len(name):
                parted.append(replace(block, text=block.text[: turn.start()].rstrip()))
                block = replace(block, text=name + block.text[turn.start() :])
        parted.append(block)
    return parted


def find_call_parts(blocks: Sequence[Block]) -> Iterator[Start]:
    yield Start(0, "Prepared remarks", Topic.REMARKS)
    spoken, in_guidance = 0, False
    for index, block in enumerate(blocks):
        text = block.text if isinstance(block, Paragraph) else ""
        if (spoken > _WELCOME_LENGTH and _opens_questions(text)) or (spoken > 300 and _QA_HEADING.fullmatch(text)):
            yield Start(index, "Questions and answers", Topic.QA)
            return
        if _GUIDANCE_OPENS.search(text):
            if not in_guidance:
                yield Start(index, "Guidance", Topic.GUIDANCE)
            in_guidance = True
        elif in_guidance and _SPEAKER.match(text):
            in_guidance = False
            yield Start(index, "Prepared remarks", Topic.REMARKS)
        spoken += len(text)


def _opens_questions(text: str) -> bool:
    """Only a short turn, such as the operator's, so that the end of a long speech is not counted in."""
    return len(text) < _WELCOME_LENGTH and bool(_QA_OPENS.search(text))
