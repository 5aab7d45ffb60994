"""One file, read into a filing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from finrag.errors import InputError
from finrag.filings.formats import file_sha1, read_layout
from finrag.filings.layout import Layout
from finrag.filings.metadata import read_metadata
from finrag.filings.model import DocumentType, Filing, Metadata, Section
from finrag.filings.overrides import Overrides, apply_overrides, fill_gaps, parse_overrides
from finrag.filings.sections import read_sections
from finrag.filings.sections.statements import MAIN
from finrag.filings.tables import read_grids, statement_warnings
from finrag.filings.tables.concepts import with_concepts


def read_filing(path: Path, *, parser: str = "pdfium", overrides: Overrides | None = None) -> Filing:
    """Read a PDF, HTML, text or Markdown file, or an EDGAR submission. Raises InputError if it cannot be used."""
    path = Path(path)
    layout = read_layout(path, parser)
    if not layout.blocks:
        raise InputError(f"{path.name} holds no text.")
    return build_filing(path.name, file_sha1(path), layout, parse_overrides(overrides or {}))


def build_filing(name: str, sha1: str, layout: Layout, overrides: Overrides) -> Filing:
    """Give meaning to a layout. Overrides label the filing, but never change what its tables print."""
    own = read_metadata(layout)
    metadata = apply_overrides(own, overrides)
    blocks = with_concepts(read_grids(layout.blocks, fill_gaps(own, metadata)), layout.blocks)
    sections = read_sections(blocks, metadata)
    warnings = (*layout.warnings, *_missing(metadata, sections), *statement_warnings(sections))
    return Filing(name, sha1, metadata, layout.pages, sections, warnings)


def _missing(metadata: Metadata, sections: Sequence[Section]) -> Iterator[str]:
    if metadata.issuer is None:
        yield "No issuer was found; name it with --issuer or in a manifest."
    if metadata.fiscal_year is None:
        yield "No fiscal year was found; give it with --fiscal-year or in a manifest."
    if metadata.document_type in (DocumentType.ANNUAL_REPORT, DocumentType.QUARTERLY_REPORT):
        found = {section.statement for section in sections}
        absent = [name for statement, name in MAIN.items() if statement not in found]
        if len(absent) == len(MAIN):
            yield "No financial statements were found; they may be in a separate exhibit, such as EX-13."
        elif absent:
            yield f"No {' or '.join(absent)} was found."
