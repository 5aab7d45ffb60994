"""The page that `finrag report` writes about a project's traffic. It needs Phoenix only."""

from finrag.reports.traffic.page import write_report
from finrag.reports.traffic.survey import Survey

__all__ = ["Survey", "write_report"]
