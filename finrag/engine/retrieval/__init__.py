"""Hybrid search along a route. Importing this package imports LlamaIndex."""

from finrag.engine.retrieval.retriever import FilingRetriever

__all__ = ["FilingRetriever"]
