"""Hybrid search along a route. Only `retriever` imports LlamaIndex."""
