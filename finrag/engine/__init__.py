"""Answers questions about indexed filings. LlamaIndex, which takes seconds to import, is loaded on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from finrag.engine.answer import Answer
    from finrag.engine.query_engine import FilingQueryEngine
    from finrag.engine.retrieval.retriever import FilingRetriever

__all__ = ["Answer", "FilingQueryEngine", "FilingRetriever"]
_MODULES = {"Answer": "answer", "FilingQueryEngine": "query_engine", "FilingRetriever": "retrieval.retriever"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
