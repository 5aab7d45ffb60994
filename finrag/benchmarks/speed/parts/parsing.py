"""Reading whole PDFs, tables included, beside pdfplumber's text and tables of the same files."""

import logging
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pdfplumber

from finrag.benchmarks.speed.comparison import Comparison, seconds
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.benchmarks.speed.made_up_report import write_report
from finrag.errors import InputError
from finrag.filings.pdf.files import count_pages
from finrag.filings.reader import read_filing
from finrag.plurals import counted

log = logging.getLogger(__name__)


def measure(inputs: Inputs) -> Iterator[Comparison]:
    warm_up = write_report(inputs.scratch / "warm-up.pdf", pages=4)
    read_filing(warm_up)
    _read_with_pdfplumber(warm_up)
    ours = baseline = 0.0
    pages = []
    for path in inputs.sample(".pdf") if inputs.paths else [write_report(inputs.scratch / "made-up.pdf", pages=60)]:
        try:
            ours += _seconds_to_read(path)
        except InputError as error:
            log.warning("Left out: %s", error)
            continue
        log.info("Reading %s with pdfplumber.", path.name)
        baseline += seconds(partial(_read_with_pdfplumber, path))
        pages.append(count_pages(path))
    if not pages:
        raise MissingInputError("None of the PDFs can be read.")
    files = counted(len(pages), "PDF") if inputs.paths else "a generated PDF"
    yield Comparison(f"finrag on {sum(pages):,} pages of {files}", ours, "pdfplumber", baseline, "CPU s")


def _seconds_to_read(path: Path) -> float:
    """Raises InputError if most pages give no text, since passing over them would flatter finrag."""
    start = time.process_time()
    filing = read_filing(path)
    taken = time.process_time() - start
    if len({block.page_index for section in filing.sections for block in section.blocks}) < filing.pages / 2:
        raise InputError(f"{path.name} has no readable text on most of its pages.")
    return taken


def _read_with_pdfplumber(path: Path) -> None:
    with pdfplumber.open(path) as document:
        for page in document.pages:
            page.extract_text()
            page.extract_tables()
            page.close()
