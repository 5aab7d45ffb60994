"""Typed questions on the user's own filings, the same for the same seed. No model is involved."""

from finrag.curation.generation.hash_order import Generated, generate

__all__ = ["Generated", "generate"]
