"""Tells amounts that look like years, as in "Interest income 2019 2024", from the years that head columns."""

import re
from collections.abc import Collection, Sequence

from finrag_core import lexicon
from finrag_core.finance.units import is_caption
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.tables.layout.panels import has_year, names_period

_LONGEST_HISTORY = 20
"""In years. Even beside figures with commas, numbers farther apart head no columns."""

_GROUPED = re.compile(r"\d,\d{3}")
_UNGROUPED = lexicon.compiled(rf"(?<![\d.,/-])(?!{lexicon.fragment('year')}\b)\d{{4}}")


def groups_digits(text: str) -> bool | None:
    """Whether a text prints 2,019 rather than 2019; None if it has no figure that would tell."""
    return True if _GROUPED.search(text) else False if _UNGROUPED.search(text) else None


def are_amounts(label: str, years: Sequence[str], grouped: bool | None, above: Collection[str] | None) -> bool:
    """Whether the years in a row are its amounts. `above` are the texts of the table's header, if it has had one.

    They are amounts if they do not follow one another, or if they are new to a table that is already under way.
    """
    if not all(map(str.isdecimal, years)) or is_caption(label):
        return False
    if names_period(label) and (above is None or not has_year(label)):
        return False
    numbers = set(map(int, years))
    if max(numbers) - min(numbers) > (_LONGEST_HISTORY if grouped else len(numbers)):
        return True
    if grouped or above is None or label in above or all(year in above for year in years):
        return False
    return grouped is False or has_year(label) or any(vocabulary().find(label))


def as_amount(year: str) -> str:
    return f"{int(year):,}"
