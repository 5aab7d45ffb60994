"""Scores the tables of one file against the truth that the user has for it."""

from pathlib import Path

from finrag.errors import InputError
from finrag.filings.formats import file_sha1, read_layout
from finrag.filings.reader import build_filing, read_filing
from finrag.filings.tables.flat import flat_cells
from finrag.filings.tables.truth import read_truth, tagged_cells, without_tags
from finrag_evals.extraction import ExtractionScore, score_cells

_HTML_SUFFIXES = (".htm", ".html", ".xhtml")


def score_tables(path: Path, truth: Path, parser: str = "pdfium") -> ExtractionScore:
    """`truth` is a ground-truth file or an inline-XBRL filing. If that is the file itself, it is read without tags."""
    own = truth.resolve() == path.resolve()
    if not own and truth.suffix.lower() not in _HTML_SUFFIXES:
        cells, filing = read_truth(truth, path.name), read_filing(path, parser=parser)
    else:
        layout = read_layout(truth)
        if not (cells := tagged_cells(layout)):
            raise InputError(f"{truth.name} has no XBRL tags in its tables; give a ground-truth file instead.")
        filing = (
            build_filing(path.name, file_sha1(path), without_tags(layout), {})
            if own
            else read_filing(path, parser=parser)
        )
    return score_cells([flat for _, _, flat in flat_cells(filing)], cells)
