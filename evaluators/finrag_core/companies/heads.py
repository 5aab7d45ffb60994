"""Whose figures a passage holds, where its metadata does not say."""

import re
from functools import lru_cache

from finrag_core.companies.names import Company
from finrag_core.companies.possible_names import companies_in

HEAD_CHARACTERS = 300

_TAG = re.compile(r"<[^<>]*>")
_LINE_START = re.compile(r"(?:^|[\n:])[ #*|\[]*(?:The |THE )?\Z")


def company_at_the_head(text: str) -> Company | None:
    """The company whose formal name opens one of a text's first lines."""
    return _opening_a_line(_TAG.sub("\n", text[:HEAD_CHARACTERS]))


@lru_cache(maxsize=256)
def _opening_a_line(head: str) -> Company | None:
    return next((company for company, start in companies_in(head) if _LINE_START.search(head, 0, start)), None)
