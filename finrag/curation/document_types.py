"""The document type of a new case, which picks its pass threshold."""

from collections.abc import Mapping
from typing import Any

from finrag.filings.model import DocumentType
from finrag_core.finance.vocabulary import Statement


def document_type_of(metadata: Mapping[str, Any]) -> str:
    """From the metadata of the passage that holds the answer."""
    kind = str(metadata.get("document_type") or DocumentType.OTHER)
    if metadata.get("statement") == Statement.BALANCE_SHEET:
        return "balance_sheet"
    if metadata.get("form") == "10-K":
        return "10k_filing"
    return "earnings_call" if kind == DocumentType.EARNINGS_RELEASE else kind
