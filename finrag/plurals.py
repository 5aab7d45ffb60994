"""Counts and lists, as messages write them."""

from collections.abc import Sequence

_NAMES_SHOWN = 3


def counted(count: int, noun: str) -> str:
    """As in "1 page" or "1,200 pages"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(names: Sequence[str]) -> str:
    """As in "a, b, c, ..."."""
    return ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (len(names) > _NAMES_SHOWN)
