"""Where a section starts, and what its heading says that it is about."""

import re
from dataclasses import dataclass

from finrag.filings.model import Topic
from finrag_core.finance.vocabulary import Statement


@dataclass(frozen=True, slots=True)
class Start:
    """A section that begins at block `index` and runs to the next start."""

    index: int
    title: str
    topic: Topic
    part: str | None = None
    item: str | None = None
    statement: Statement | None = None


CONTENTS_ENTRY = re.compile(r"(?:\.{3}|\. \. |…)[. …]*\S{0,6}$|[^\d\s] +(?:[A-Z]-)?\d{1,3}(?:[-–]\d{1,3})?$")
"""A line that ends in a page number."""


def plain(text: str) -> str:
    """Lower case, with straight apostrophes, "and" for "&", and single spaces."""
    return " ".join(text.lower().replace("’", "'").replace("‘", "'").replace("&", " and ").split())
