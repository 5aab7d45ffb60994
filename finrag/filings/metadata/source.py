"""The stretches of a document's text in which its metadata is looked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from finrag.filings.layout import Grid, Layout
from finrag.filings.model import Paragraph

_COMMISSION = re.compile(r"SECURITIES\s+(?:AND|&)\s+EXCHANGE\s+COMMISSION\s+Washington", re.IGNORECASE)
_REGISTRANT = re.compile(
    r"name\s+of\s+(?:the\s+|each\s+)?(?:registrant|small business|issuer|company as)", re.IGNORECASE
)
_FORM = re.compile(r"\bFORM\s*\d{1,2}\s?[-–—‑‐]?\s?[KQF]", re.IGNORECASE)
_WASHINGTON = re.compile("W(?:ashington|ASHINGTON)")
_COVER_LENGTH = 7000
_OPENING_LENGTH = 5000
_LATEST_COVER = 0.6
"""An annual report may put a letter and a proxy statement before its 10-K. Past this share, a cover must be whole."""


@dataclass(frozen=True, slots=True)
class DocumentText:
    """A document with one paragraph or table row a line. `cover` is that of an SEC form, or empty."""

    text: str
    cover: str
    facts: Mapping[str, str]

    @classmethod
    def of(cls, layout: Layout) -> "DocumentText":
        text = "\n".join(map(_text, layout.blocks)).replace("\xa0", " ")
        return cls(text, _cover(text), layout.facts)

    @property
    def opening(self) -> str:
        return self.text[:_OPENING_LENGTH]


def _text(block: Paragraph | Grid) -> str:
    if isinstance(block, Paragraph):
        return block.text
    return "\n".join(["\t".join([box.text for box in row.boxes]) for row in block.rows])


def _cover(text: str) -> str:
    limit = max(_OPENING_LENGTH, int(len(text) * _LATEST_COVER))
    start = text[:_OPENING_LENGTH]
    if (form := _FORM.search(start)) and _REGISTRANT.search(start, form.end()):
        heading = _COMMISSION.search(start)
        return text[min(form.start(), heading.start() if heading else limit) :][:_COVER_LENGTH]
    for washington in _WASHINGTON.finditer(text):
        cover = text[max(0, washington.start() - 280) : washington.start() + _COVER_LENGTH]
        headed = _COMMISSION.search(cover, 0, 300) and _FORM.search(cover, 0, 800)
        if headed and (washington.start() < limit or _REGISTRANT.search(cover)):
            return cover
    return ""
