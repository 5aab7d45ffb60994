"""Scores every converter on every filing that it can read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from finrag.benchmarks.converters.cell_outcomes import CellOutcome, judge
from finrag.benchmarks.converters.tagged_pages import read_truth
from finrag.benchmarks.converters.texts import HTML_CONVERTERS, PDF_CONVERTERS, html_passages, pdf_passages
from finrag.errors import InputError

CONVERTERS = (*PDF_CONVERTERS, *HTML_CONVERTERS)
_HTML_SUFFIXES = (".htm", ".html", ".xhtml")


@dataclass(frozen=True, slots=True)
class ConverterScore:
    """How many of one filing's true cells had each outcome, in one converter's text."""

    document: str
    converter: str
    outcomes: Counter[CellOutcome]


def score_converters(
    files: Sequence[Path], converters: Sequence[str], cache: Path | None = None
) -> Iterator[ConverterScore]:
    """A PDF is scored by the inline-XBRL file of the same name among `files`, and passed over if there is none."""
    if unknown := [name for name in converters if name not in CONVERTERS]:
        raise InputError(f"There is no converter called {unknown[0]!r}. The converters are {', '.join(CONVERTERS)}.")
    pdfs = {path.stem: path for path in files if path.suffix.lower() == ".pdf"}
    tagged = [path for path in files if path.suffix.lower() in _HTML_SUFFIXES and b"ix:header" in path.read_bytes()]
    if not tagged:
        raise InputError("None of the files is an inline-XBRL filing, whose tags are the truth.")
    for path in tagged:
        truth = read_truth(path)
        able = [name for name in converters if name in HTML_CONVERTERS or path.stem in pdfs]
        for converter in able if any(page.cells for page in truth.pages) else ():
            try:
                if converter in HTML_CONVERTERS:
                    passages = html_passages(converter, truth.pages, cache)
                else:
                    passages = pdf_passages(converter, pdfs[path.stem], truth.pages, cache)
            except ImportError as error:
                raise InputError(
                    f"{converter} is not installed: pip install pypdf markitdown pandas tabulate"
                ) from error
            outcomes = (outcome for passage in passages for _, outcome, _ in judge(passage, truth))
            yield ConverterScore(path.stem, converter, Counter(outcomes))
