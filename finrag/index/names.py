"""When two spellings are one company's name. Ingest and routing must agree on it."""

import re

from finrag.filings.metadata.names import short_name
from finrag_core.text.words import fold

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def squash(name: str) -> str:
    """One spelling for "Harbor-Quill" and "harbor quill", or for "H&Q" and "H and Q"."""
    return _NOT_ALPHANUMERIC.sub("", fold(name).replace("&", "and").replace("+", "and"))


def name_key(name: str) -> str:
    """The same without "The" and any legal ending."""
    return squash(short_name(name))
