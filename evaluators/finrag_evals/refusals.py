"""Tells an answer that declines from one that answers."""

import re

_DECLINES = re.compile(r"(?i)\b(?:cannot|can't|unable to|not (?:indexed|provided|available)|don't know)\b")


def is_refusal(text: str) -> bool:
    """Whether a text declines to answer."""
    return bool(_DECLINES.search(text[:300]))
