"""The one place that talks to Phoenix."""

from finrag.tracing.phoenix.annotations import StoredAnnotation
from finrag.tracing.phoenix.client import Phoenix, StoredTrace

__all__ = ["Phoenix", "StoredAnnotation", "StoredTrace"]
