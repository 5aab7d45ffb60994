"""Files and EDGAR, read into filings."""

from finrag.filings.formats import SUFFIXES, file_sha1
from finrag.filings.manifest import Manifest, read_manifest
from finrag.filings.model import Block, DocumentType, Filing, Metadata, PageTable, Paragraph, Section, Topic
from finrag.filings.overrides import parse_overrides
from finrag.filings.reader import read_filing

__all__ = [
    "SUFFIXES",
    "Block",
    "DocumentType",
    "Filing",
    "Manifest",
    "Metadata",
    "PageTable",
    "Paragraph",
    "Section",
    "Topic",
    "file_sha1",
    "parse_overrides",
    "read_filing",
    "read_manifest",
]
