"""Files, read into a collection: what `finrag ingest` does."""

from finrag.ingest.outcome import Found, Outcome, Status
from finrag.ingest.run import Progress, ingest

__all__ = ["Found", "Outcome", "Progress", "Status", "ingest"]
