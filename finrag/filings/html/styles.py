"""The little CSS that changes how a filing reads."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml.etree import _Element as Element

BLOCKS = frozenset((
    "address", "article", "blockquote", "body", "br", "caption", "center", "dd", "div", "dl", "dt", "footer",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre", "section", "table", "tr", "ul",
))  # fmt: skip
_UNSEEN = frozenset(("head", "title", "script", "style", "noscript", "template", "svg", "ix:header"))
_BOLD = frozenset(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"))
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 28.3, "mm": 2.83, "em": 10, "rem": 10, "%": 3}
_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,6})(pt|px|in|cm|mm|r?em|%)")


@dataclass(frozen=True, slots=True)
class Style:
    """`bold` is None where it is inherited. `indent` is in points."""

    hidden: bool = False
    bold: bool | None = None
    raised: bool = False
    indent: float = 0
    break_before: bool = False
    break_after: bool = False


def style_of(element: Element) -> Style:
    return _style(str(element.tag), element.get("style"))


@lru_cache(maxsize=4096)
def _style(tag: str, css: str | None) -> Style:
    pairs = (declaration.partition(":") for declaration in (css or "").lower().split(";"))
    rules = {name.strip().removeprefix("page-"): value.strip() for name, _, value in pairs}
    weight = rules.get("font-weight") or ("bold" if "bold" in rules.get("font", "") else "")
    lifted = rules.get("position") == "relative" and _points(rules.get("top", "")) < -1
    return Style(
        hidden=tag in _UNSEEN or rules.get("display") == "none" or rules.get("visibility") == "hidden",
        bold=weight.startswith(("bold", "6", "7", "8", "9")) if weight else tag in _BOLD or None,
        raised=tag == "sup" or rules.get("vertical-align") == "super" or lifted,
        indent=_left(rules, "padding") + _left(rules, "margin") + _points(rules.get("text-indent", "")),
        break_before=rules.get("break-before") in ("always", "page"),
        break_after=rules.get("break-after") in ("always", "page"),
    )


def _left(rules: dict[str, str], name: str) -> float:
    """The left side of a padding or margin, given by itself or among up to four sides."""
    sides = rules.get(name, "").split()[:4] or [""]
    return _points(rules.get(f"{name}-left") or sides[(0, 1, 1, 3)[len(sides) - 1]])


def _points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0
