"""Hybrid search along a route. Only `retriever` imports LlamaIndex."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "FilingRetriever":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from finrag.engine.retrieval.retriever import FilingRetriever

    return FilingRetriever
