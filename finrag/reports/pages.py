"""Renders the templates in dashboards/templates. Whatever a page is given stays text."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from finrag.files.bundled import bundled
from finrag.files.text import replacing

# Control characters, halves of surrogate pairs, and the overrides that can show "1,234" as "432,1".
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|~$@]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def write_page(path: Path, template: str, **context: Any) -> None:
    """Render a template into a file, which appears whole or not at all."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_environment().get_template(template).generate(**context))


def percent(share: float | None) -> str:
    """A share that is not exactly none or all is never rounded to look it."""
    if share is None:
        return "–"
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def markdown(text: object) -> Markup:
    """Text for a Markdown page: on one line, and with no link, tag, formula or table cell of its own."""
    return Markup(_MARKDOWN_SIGNS.sub(r"\\\g<0>", _UNSHOWABLE.sub("\ufffd", " ".join(str(text).split()))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(bundled("dashboards") / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_showable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"markdown": markdown, "percent": percent, "thousands": "{:,}".format}
    return environment


def _showable(value: object) -> object:
    return _UNSHOWABLE.sub("\ufffd", value) if isinstance(value, str) and not isinstance(value, Markup) else value
