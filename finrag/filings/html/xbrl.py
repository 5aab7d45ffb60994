"""Inline XBRL: what each tagged figure means, and the facts of the cover page."""

import re
from datetime import date

from lxml.etree import _Element as Element

from finrag.filings.html.transforms import read_number
from finrag.filings.html.visible_text import clean
from finrag.filings.layout import Tag
from finrag_core.finance.periods import DAYS_A_MONTH, Period
from finrag_core.finance.quantities import Quantity, Unit

FIGURE = "ix:nonfraction"
_CURRENCY = re.compile(r"iso4217:([A-Z]{3})")
_SCALE = re.compile(r"-?\d\d?")


class Tags:
    """Reads tagged figures against a document's contexts and units."""

    def __init__(self, root: Element) -> None:
        self._periods: dict[str | None, Period | None] = {}
        self._members: dict[str | None, tuple[str, ...]] = {}
        self._currencies: dict[str | None, str | None] = {}
        for resources in root.iter("ix:resources"):
            for element in resources.iterdescendants("*"):
                if _name(element) == "context":
                    self._periods[element.get("id")] = _period(element)
                    members = (one for one in element.iterdescendants("*") if _name(one) == "explicitmember")
                    self._members[element.get("id")] = tuple(map(_text, members))
                elif _name(element) == "unit":
                    currency = _CURRENCY.search(_text(element))
                    self._currencies[element.get("id")] = currency[1] if currency else None

    def read(self, element: Element) -> Tag | None:
        """The tag of a figure; None if it has no number or no period."""
        period = self._periods.get(element.get("contextref"))
        scale = element.get("scale") or "0"
        number = read_number(_text(element), element.get("format", ""))
        if not period or number is None or not _SCALE.fullmatch(scale):
            return None
        number = -number if element.get("sign") == "-" else number
        currency = self._currencies.get(element.get("unitref"))
        is_percent = scale == "-2" and not currency
        quantity = (
            Quantity(number, unit=Unit.PERCENT) if is_percent else Quantity(number, int(scale), currency=currency)
        )
        return Tag(element.get("name", ""), quantity, period, self._members[element.get("contextref")])


def cover_facts(root: Element) -> dict[str, str]:
    """The first value of each `dei:` fact, such as EntityRegistrantName, hidden ones included."""
    facts: dict[str, str] = {}
    for element in root.iter("ix:nonnumeric"):
        prefix, _, name = element.get("name", "").partition(":")
        if prefix == "dei" and (text := _text(element)):
            facts.setdefault(name, text)
    return facts


def _name(element: Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _text(element: Element) -> str:
    return clean("".join(element.itertext()))


def _period(context: Element) -> Period | None:
    days = {_name(element): (element.text or "").strip()[:10] for element in context.iterdescendants("*")}
    try:
        if "instant" in days:
            return Period(end=date.fromisoformat(days["instant"]))
        start, end = date.fromisoformat(days["startdate"]), date.fromisoformat(days["enddate"])
    except (KeyError, ValueError):
        return None
    return Period(months=round((end - start).days / DAYS_A_MONTH) or None, end=end)
