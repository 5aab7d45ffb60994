"""Links from the page into Phoenix."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self
from urllib.parse import quote, urlencode

from finrag.tracing.phoenix import Phoenix

_ROOTS = "parent_id is None"


@dataclass(frozen=True, slots=True)
class Links:
    """Phoenix's redirects drop a period and a filter, so these links name its own ids for the project and the spans.

    Without such an id, a link is the redirect.
    """

    phoenix: Phoenix
    period: tuple[datetime, ...] = ()
    project_id: str | None = None
    node_ids: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def looked_up(cls, phoenix: Phoenix, start: datetime, end: datetime, span_ids: Collection[str]) -> Self:
        return cls(phoenix, (start, end), phoenix.project.require(), phoenix.node_ids(span_ids))

    def spans(self, condition: str = _ROOTS) -> str:
        """The period's spans that meet a condition."""
        return self._url("", condition) if self.project_id else self.phoenix.project_url()

    def span(self, span_id: str, trace_id: str = "", condition: str = _ROOTS) -> str:
        """A span in its trace, over that list."""
        if not (trace_id and span_id in self.node_ids):
            return self.phoenix.span_url(span_id)
        return self._url(f"/{quote(trace_id, safe='')}", condition, selectedSpanNodeId=self.node_ids[span_id])

    def _url(self, rest: str, condition: str, **more: str) -> str:
        start, end = (when.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") for when in self.period)
        query = urlencode({"timeRangeStart": start, "timeRangeEnd": end, "spanFilterCondition": condition, **more})
        return f"{self.phoenix.connection.url}/projects/{self.project_id}/spans{rest}?{query}"
