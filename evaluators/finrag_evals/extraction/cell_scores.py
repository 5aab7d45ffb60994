"""Extracted cells against true ones, with each way of being wrong counted apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from finrag_core.tables.row_outline import PARENT_SEPARATOR
from finrag_evals.rates import Rate

ASPECTS = ("scale", "sign", "period_end", "months", "row", "unit", "page")
_MARKS = re.compile(r"\(\w{1,2}\)|\[\w\]")
_NOT_LETTERS = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class FlatCell:
    """A figure that stands by itself. `value` is signed and in whole units; a percentage stays 46.2.

    `row` may lead with its parents, as in "Net sales > Products". `unit` is a currency code, "percent" or another
    of `Unit`'s names, or "number". In a true cell, None means that the aspect is not to be judged, and 0
    `months` marks a balance.
    """

    value: Decimal
    row: str | None = None
    period_end: date | None = None
    months: int | None = None
    unit: str | None = None
    page_index: int | None = None

    def __str__(self) -> str:
        when = f"{self.months} months to {self.period_end}" if self.months and self.period_end else self.period_end
        page = None if self.page_index is None else f"p. {self.page_index + 1}"
        figure = f"{self.value:,f} {self.unit or ''}".strip()
        return ", ".join(str(part) for part in (self.row and f'"{self.row}"', figure, when, page) if part)


@dataclass(frozen=True, slots=True)
class Miss:
    """A true cell, the nearest extracted one if any has its digits, and the aspects in which they differ."""

    truth: FlatCell
    found: FlatCell | None
    faults: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ExtractionScore:
    """`found` and `exact` are shares of all true cells; `aspects` of the found ones whose truth states the aspect."""

    found: Rate
    exact: Rate
    aspects: Mapping[str, Rate]
    misses: tuple[Miss, ...]
    extracted: int


def score_cells(extracted: Sequence[FlatCell], truth: Sequence[FlatCell]) -> ExtractionScore:
    """Pair cells that show the same digits, the best pairs first. An extracted cell answers for one true cell only.

    Extracted cells without a true one are not held against the extraction, since truth is seldom complete.
    """
    candidates = _by_digits(extracted)
    pairs = [pair for digits, cells in _by_digits(truth).items() for pair in _pair_up(cells, candidates[digits])]
    judged = [_judge(true, found) for true, found in pairs if found]
    misses = (Miss(true, found, _faults(true, found) if found else ("missing",)) for true, found in pairs)
    wrong = tuple(miss for miss in misses if miss.faults)
    return ExtractionScore(
        found=Rate(len(judged), len(truth)),
        exact=Rate(len(truth) - len(wrong), len(truth)),
        aspects={name: Rate.of(verdicts[name] for verdicts in judged if name in verdicts) for name in ASPECTS},
        misses=wrong,
        extracted=len(extracted),
    )


def _by_digits(cells: Iterable[FlatCell]) -> defaultdict[tuple[int, ...], list[FlatCell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.value.normalize().as_tuple().digits].append(cell)
    return groups


def _pair_up(truth: Sequence[FlatCell], found: Sequence[FlatCell]) -> Iterator[tuple[FlatCell, FlatCell | None]]:
    ranked = sorted(
        (_cost(true, cell), one, other) for one, true in enumerate(truth) for other, cell in enumerate(found)
    )
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for _, one, other in ranked:
        if one not in partners and other not in taken:
            partners[one] = other
            taken.add(other)
    for one, true in enumerate(truth):
        yield true, found[partners[one]] if one in partners else None


def _cost(true: FlatCell, found: FlatCell) -> int:
    """The row counts double: a figure under the right label is the same cell, whatever else was misread."""
    return sum(2 if name in ("row", "page") else 1 for name in _faults(true, found))


def _faults(true: FlatCell, found: FlatCell) -> tuple[str, ...]:
    return tuple(name for name, right in _judge(true, found).items() if not right)


def _judge(true: FlatCell, found: FlatCell) -> dict[str, bool]:
    verdicts = {"scale": abs(true.value) == abs(found.value), "sign": (true.value < 0) == (found.value < 0)}
    if true.period_end:
        verdicts["period_end"] = true.period_end == found.period_end
    if true.months is not None:
        verdicts["months"] = true.months == (found.months or 0)
    if true.row:
        verdicts["row"] = _same_row(true.row, found.row or "")
    if true.unit:
        verdicts["unit"] = true.unit == found.unit
    if true.page_index is not None:
        verdicts["page"] = true.page_index == found.page_index
    return verdicts


def _same_row(true: str, found: str) -> bool:
    """The labels are equal but for case, punctuation and footnote marks, under every parent that the truth names."""
    *parents, label = map(_letters, true.split(PARENT_SEPARATOR))
    *above, own = map(_letters, found.split(PARENT_SEPARATOR))
    return label == own and set(parents) <= set(above)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", _MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()))
