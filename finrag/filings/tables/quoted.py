"""Figures that a row's label quotes: par values, share counts, allowances, coupons and dividends per share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_core.finance.periods import Period, PeriodMention, find_periods
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.units import Units, read_units
from finrag_core.tables.measures import decimals, too_many_shares
from finrag_core.tables.row_outline import figure_in
from finrag_core.tables.table import Cell, Row, Table

_MAY_QUOTE = re.compile(r"[$€£]\s?\(?\.?\d|\d ?%|\d.*shares|shares.*\d", re.IGNORECASE)
_FIGURE = lexicon.compiled(
    rf"""(?<![\w.,/])(?<!note\ )(?<!level\ )(?<!series\ )(?<!tier\ )(?<!topic\ )
    (?P<figure>(?:[$€£]\s?)?(?:\(\s?\d[\d,.]*\s?\)|(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|\.\d+)
        (?:\s?%|\s{lexicon.fragment("scale_name")})?)(?![\w/]|-[a-z]|\([a-z]\)|[.,]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_LISTED = re.compile(r"\s*(?:shares)?\s*(?:,|,?\s*and)\s*", re.IGNORECASE)
_PER_SHARE_AFTER = re.compile(r"\s*(?:par\b|stated value|per\b|a share|each\b)", re.IGNORECASE)
_PAR_BEFORE = re.compile(r"\b(?:par|stated)(?: value)?(?: per share)?(?: of)?\W*$", re.IGNORECASE)
_OF_SHARES = re.compile(r"\bshares\b|\bauthorized\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Quote:
    text: str
    figure: Quantity
    start: int
    end: int


def quoted_cells(table: Table) -> Iterator[Cell]:
    """A cell for each quoted figure and each period for which it holds. Its label ends in "(quoted)"."""
    rows = [(row, _quotes(row.label)) for row in table.rows if row.cells and _may_quote(row.label)]
    if not rows:
        return
    units = read_units(table.caption)
    counts = (quote.figure for _, quotes in rows for quote in quotes if _is_count(quote.figure))
    if units.share_scale is None and any(too_many_shares(count.number, units.scale) for count in counts):
        units = replace(units, share_scale=0)
    for row, quotes in rows:
        for listed in _lists(quotes, row.label):
            for quote, period in _dated(listed, row):
                quantity = _measured(quote, listed, row.label, units)
                yield replace(
                    row.cells[0],
                    label=f"{row.label} (quoted)",
                    heading="",
                    period=period,
                    quantity=quantity,
                    text=quote.text,
                )


def _may_quote(label: str) -> bool:
    return bool(_MAY_QUOTE.search(label)) and not figure_in(label)


def _quotes(label: str) -> list[_Quote]:
    dates = list(find_periods(label))
    quotes = []
    for match in _FIGURE.finditer(label):
        if any(date.start <= match.start() < date.end for date in dates) or not (figure := figure_in(match[0])):
            continue
        if not _is_count(figure) or (_OF_SHARES.search(label) and figure.number > 0):
            quotes.append(_Quote(match[0], figure, *match.span()))
    return quotes


def _is_count(figure: Quantity) -> bool:
    return figure.unit is Unit.AMOUNT and not figure.currency


def _lists(quotes: Sequence[_Quote], label: str) -> list[list[_Quote]]:
    """ "$574 and $485" are one item in two periods."""
    lists: list[list[_Quote]] = []
    for quote in quotes:
        last = lists[-1][-1] if lists else None
        alike = last and (last.figure.unit, last.figure.currency) == (quote.figure.unit, quote.figure.currency)
        if last and alike and _LISTED.fullmatch(label, last.end, quote.start):
            lists[-1].append(quote)
        else:
            lists.append([quote])
    return lists


def _dated(listed: Sequence[_Quote], row: Row) -> Iterator[tuple[_Quote, Period | None]]:
    """A list follows the order of the label's dates, or else of the columns. A lone figure holds for all of them."""
    columns = list(dict.fromkeys(cell.period for cell in row.cells if cell.period))
    mentions = [mention for mention in find_periods(row.label) if _column_of(mention, columns)]
    named = [_column_of(mention, columns) for mention in _nearest(listed, mentions, row.label)]
    if len(listed) == 1:
        yield from ((listed[0], period) for period in named or columns or [None])
    else:
        periods = next((periods for periods in (named, columns) if len(periods) == len(listed)), None)
        only = columns[0] if len(columns) == 1 else None
        yield from zip(listed, periods or [only] * len(listed), strict=True)


def _column_of(mention: PeriodMention, columns: Sequence[Period]) -> Period | None:
    return next((column for column in columns if not column.conflicts(mention.period)), None)


def _nearest(listed: Sequence[_Quote], mentions: Sequence[PeriodMention], label: str) -> list[PeriodMention]:
    """The dates that go with some figures: the one just before them ("2024: 900"), else the next in their clause."""
    start, end = listed[0].start, listed[-1].end
    before = [mention for mention in mentions if re.fullmatch(r"\s*[-–—:]\s*", label[mention.end : start])]
    after = [mention for mention in mentions if mention.start >= end]
    if before or not after or re.match(r"\s*[-–—:]\s*\$?\d", label[after[0].end :]):
        return before
    if len(listed) == 1 and (";" in label[end : after[0].start] or _PER_SHARE_AFTER.match(label, end)):
        return []
    run = after[:1]
    for mention in after[1:]:
        if _LISTED.fullmatch(label, run[-1].end, mention.start):
            run.append(mention)
    return run


def _measured(quote: _Quote, listed: Sequence[_Quote], label: str, units: Units) -> Quantity:
    figure = quote.figure
    if figure.unit is not Unit.AMOUNT or figure.scale is not None:
        return figure
    if not figure.currency:
        return replace(figure, scale=units.scale if units.share_scale is None else units.share_scale)
    per_share = _PER_SHARE_AFTER.match(label, listed[-1].end) or _PAR_BEFORE.search(label, 0, listed[0].start)
    scale = 0 if per_share or decimals(figure) >= 2 else units.scale
    return replace(figure, scale=scale, currency=units.currency or figure.currency)
