"""Which numbers of a text are figures, as opposed to years, references, names and counts of days."""

import re
from collections.abc import Iterator, Sequence

from finrag_core.finance.periods import PeriodMention
from finrag_core.finance.quantities import Figure, Quantity, Unit, find_figures
from finrag_core.text.words import terms_of

_REFERENCE = re.compile(
    r"""(?:\b(?:items?|pages?|pp?\.|notes?|parts?|sections?|forms?|exhibits?|tables?|figures?|steps?|rules?|levels?|tiers?|no\.
          |schedules?|chapters?|articles?|series|class|phase|topic|asc|asu|ifrs|ias|aasb|sfas|rows?|lines?|columns?|footnotes?
          |passages?|documents?|sources?|contexts?|proposals?|options?)
        \ (?:\d{1,3}[a-c]?(?:,\ |\ and\ |\ to\ |[-–]))?|\#|[a-z]-)$""",
    re.VERBOSE | re.IGNORECASE,
)
_SHORT_NAME = re.compile(r"\d[A-Z]|(?:10|8)-?K|401[kK]")
"""One digit and a capital, with no currency, is a name more often than an amount. So are the numbers of forms."""
_PROPER_NAME = re.compile(r"(?:(?P<within>[a-z,] )|(?<![\w&]))(?P<word>[a-z]?[A-Z][A-Za-z&]*) $")
_CLAUSE_ENDS = re.compile(r"[.,;](?:\s|$)")
_WORD_FOLLOWS = re.compile(r" [A-Za-z]")
_NAME_GOES_ON = re.compile(r"[A-Za-z]|-[A-Za-z]|\([a-z]\)|:\d\d| (?:Day|Year)\b")
_DURATION = re.compile(r"(?i)[ -](?:fiscal |business |calendar )?(?:days?|weeks?|months?|quarters?|years?|decimals?)\b")
_LIST_MARK = re.compile(r"[ \t#>-]*\(?\d{1,2}(?:\.\d)?[.):]\)?(?:\s|$)")
_YEARS = range(1900, 2100)


def is_bare(quantity: Quantity) -> bool:
    """Whether digits are all there is to a figure."""
    return quantity.unit is Unit.AMOUNT and quantity.scale is None and quantity.currency is None


def is_duration(text: str, figure: Figure) -> bool:
    return is_bare(figure.quantity) and bool(_DURATION.match(text, figure.end))


def figures_in(text: str, start: int, end: int, periods: Sequence[PeriodMention]) -> Iterator[Figure]:
    """Yield the figures between two offsets, given the periods there."""
    dated = {offset for mention in periods for offset in range(mention.start, mention.end)}
    for figure in find_figures(text, start, end):
        if dated.isdisjoint(range(figure.start, figure.end)) and not _is_a_name(text, figure):
            yield figure


def _is_a_name(text: str, figure: Figure) -> bool:
    quantity, before = figure.quantity, text[max(figure.start - 24, 0) : figure.start]
    if not is_bare(quantity):
        return bool(_SHORT_NAME.fullmatch(figure.text))
    line_start = figure.start - len(before.rpartition("\n")[2])
    list_mark = _LIST_MARK.match(text, line_start) if line_start == 0 or text[line_start - 1] == "\n" else None
    return bool(
        (list_mark and list_mark.end() >= figure.end and text[list_mark.end() : list_mark.end() + 1].strip())
        or (figure.text.isdecimal() and int(figure.text) in _YEARS)
        or (_REFERENCE.search(before) and "," not in figure.text)
        or _ends_a_proper_name(text, figure, before)
        or (_NAME_GOES_ON.match(text, figure.end) and not text.startswith("x", figure.end))
    )


def _ends_a_proper_name(text: str, figure: Figure, before: str) -> bool:
    """As in "sales of Ledger 400 rose" or "the Acme 500.", but not in "About 400 stores" or "Opened 25 stores"."""
    name = _PROPER_NAME.search(before) if figure.text.isdecimal() and len(figure.text) <= 3 else None
    if not name or not terms_of(name["word"]) or name["word"].endswith("ed"):
        return False
    return bool(_WORD_FOLLOWS.match(text, figure.end) or (name["within"] and _CLAUSE_ENDS.match(text, figure.end)))
