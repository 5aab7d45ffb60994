"""Runs each converter with its default settings, and gives its text a page at a time."""

import hashlib
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from finrag.benchmarks.converters.tagged_pages import TaggedPage, TrueCell, parse_html
from finrag.filings.html.styles import BLOCKS

_TOKEN = re.compile(r"\d(?:[\d,.]*\d)?|[A-Za-z]{3,}")


class ConvertedPage(NamedTuple):
    """A converter's text of one page and of the page before, and the true cells that are printed on the one."""

    before: str
    page: str
    cells: Sequence[TrueCell]


def html_passages(converter: str, pages: Sequence[TaggedPage], cache: Path | None) -> list[ConvertedPage]:
    source = "".join(page.html for page in pages).encode()
    texts = _cached(cache, converter, source, lambda: [HTML_CONVERTERS[converter](page.html) for page in pages])
    return _passages(texts, [page.cells for page in pages])


def pdf_passages(converter: str, pdf: Path, pages: Sequence[TaggedPage], cache: Path | None) -> list[ConvertedPage]:
    """A row is sought on the PDF page that is most like its HTML page, or on a neighbour if it slipped there."""
    texts = _cached(cache, converter, pdf.read_bytes(), lambda: PDF_CONVERTERS[converter](pdf))
    tokens = [set(_TOKEN.findall(text)) for text in texts]
    placed: list[list[TrueCell]] = [[] for _ in texts]
    for page in (page for page in pages if page.cells):
        own = set(_TOKEN.findall(page.text))
        likeness = [len(own & other) / len(own | other) for other in tokens]
        best = likeness.index(max(likeness))
        near = sorted(range(max(best - 1, 0), min(best + 2, len(texts))), key=lambda at: -likeness[at])
        for cell in page.cells:
            row = {*cell.row, *_TOKEN.findall(cell.label)}
            placed[next((at for at in near if 4 * len(tokens[at] & row) >= 3 * len(row)), best)].append(cell)
    return _passages(texts, placed)


def _passages(texts: Sequence[str], cells: Sequence[Sequence[TrueCell]]) -> list[ConvertedPage]:
    return [ConvertedPage(f"{texts[at - 1]}\n\n" if at else "", texts[at], own) for at, own in enumerate(cells) if own]


def _cached(folder: Path | None, converter: str, source: bytes, convert: Callable[[], list[str]]) -> list[str]:
    if folder is None:
        return convert()
    path = folder / f"{hashlib.sha1(source).hexdigest()}.{converter}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(convert()))
    return list(json.loads(path.read_text()))


def _pypdf(path: Path) -> list[str]:
    from pypdf import PdfReader

    return [page.extract_text() for page in PdfReader(path).pages]


def _pdfplumber(path: Path) -> list[str]:
    import pdfplumber

    texts = []
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text())
            page.close()
    return texts


def _markitdown(html: str) -> str:
    # markitdown imports onnxruntime, which would otherwise report its use.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from markitdown.converters import HtmlConverter

    return str(HtmlConverter().convert_string(html).markdown)


def _pandas(method: str, html: str) -> str:
    """pandas reads only tables, so the text around them is kept as plain paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", "".join(_pandas_parts(method, html))).strip()


def _pandas_parts(method: str, html: str) -> Iterator[str]:
    import pandas  # type: ignore[import-untyped]

    walk = etree.iterwalk(parse_html(html), events=("start", "end"))
    for event, element in walk:
        yield "\n\n" * (element.tag in BLOCKS)
        if event == "end":
            yield element.tail or ""
        elif element.tag != "table":
            yield element.text or ""
        else:
            walk.skip_subtree()
            if "".join(element.itertext()).strip():
                table = io.StringIO(etree.tostring(element, encoding="unicode", method="html", with_tail=False))
                yield from (getattr(frame, method)() for frame in pandas.read_html(table, flavor="lxml")[:1])


PDF_CONVERTERS: dict[str, Callable[[Path], list[str]]] = {"pypdf": _pypdf, "pdfplumber": _pdfplumber}
HTML_CONVERTERS: dict[str, Callable[[str], str]] = {
    "markitdown": _markitdown,
    **{f"pandas.{method}": partial(_pandas, method) for method in ("to_markdown", "to_csv", "to_string")},
}
