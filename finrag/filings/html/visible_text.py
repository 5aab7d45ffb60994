"""Text as a browser would show it."""

import re

_MARKS = re.compile(r"\s*(\d\d?|[a-z])(?:\s*,\s*(?:\d\d?|[a-z]))*\s*")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\xad\x80-\x9f]")


def clean(text: str) -> str:
    """One line. Old filings write dashes and quotes with their Windows-1252 numbers, which are control codes."""
    if not text.isascii():
        text = _INVISIBLE.sub(_visible, text)
    return " ".join(text.split())


def as_footnote(text: str) -> str:
    """Bracket a raised mark, which would otherwise read as one more digit of the figure before it."""
    match = _MARKS.fullmatch(text)
    return f" ({match[1]}) " if match else text


def _visible(match: re.Match[str]) -> str:
    return match[0].encode("latin-1").decode("cp1252", "ignore") if match[0] < "\xa0" else ""
