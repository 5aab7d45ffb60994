"""The answerer that has a language model write from the passages."""

from finrag.engine.writer.writer import Writer

__all__ = ["Writer"]
