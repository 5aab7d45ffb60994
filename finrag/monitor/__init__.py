"""Evaluates traces, finrag's or anyone's, and writes the verdicts onto their spans. It needs Phoenix only."""

from finrag.monitor.annotating import annotate, annotate_spans
from finrag.monitor.checkpoint import Scope
from finrag.monitor.job import Job
from finrag.monitor.outcomes import Outcome, Summary, Verdict
from finrag.monitor.panel import Panel

__all__ = ["Job", "Outcome", "Panel", "Scope", "Summary", "Verdict", "annotate", "annotate_spans"]
