"""Page numbers, running footers and links back to the contents, which HTML filings keep from print."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from finrag.filings.layout import Grid
from finrag.filings.model import Paragraph

_PAGE_NUMBER = re.compile(r"(?:Page )?[-–—]? ?(?:[A-Z]{1,2} ?- ?)?(?:\d{1,3}|[ivx]{1,5}) ?[-–—]?")
_LINK = re.compile(r"(?:(?:back|return) to )?(?:table of )?contents|index to (?:consolidated )?financial statements")
_NUMBER = re.compile(r"\d+")
_LONGEST_FOOTER = 100
_FEWEST_REPEATS = 4


def without_furniture(blocks: Sequence[Paragraph | Grid]) -> list[Paragraph | Grid]:
    pages = [list(page) for _, page in groupby(blocks, lambda block: block.page_index)]
    if len(pages) == 1:
        return pages[0]
    footers = {text for page in pages if _NUMBER.search(text := _text(page[-1]))}
    shapes = Counter(_NUMBER.sub("#", text) for text in footers)
    for page in pages:
        last = _text(page[-1])
        if _PAGE_NUMBER.fullmatch(last) or shapes[_NUMBER.sub("#", last)] >= max(_FEWEST_REPEATS, len(pages) / 4):
            page.pop()
    links = Counter(text for page in pages for block in page[:2] if _LINK.fullmatch(text := _text(block).lower()))
    for page in pages:
        while page and links[_text(page[0]).lower()] >= _FEWEST_REPEATS:
            del page[0]
    return [block for page in pages for block in page]


def _text(block: Paragraph | Grid) -> str:
    return block.text if isinstance(block, Paragraph) and len(block.text) <= _LONGEST_FOOTER else ""
