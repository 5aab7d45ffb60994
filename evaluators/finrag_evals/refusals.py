"""Tells an answer that declines from one that answers."""

import re

from finrag_evals.episode import Episode

_DECLINES = re.compile(r"(?i)\b(?:cannot|can't|unable to|not (?:indexed|provided|available)|don't know)\b")


def is_refusal(text: str) -> bool:
    """Whether a text declines to answer."""
    return bool(_DECLINES.search(text[:300]))


def refused(episode: Episode) -> bool:
    """Whether the system declared a refusal or, if it does not say, worded one."""
    return is_refusal(episode.answer) if episode.refused is None else episode.refused
