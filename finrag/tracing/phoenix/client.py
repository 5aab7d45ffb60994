"""One project in Phoenix: its spans, its annotations, and links to them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self
from urllib.parse import quote

from finrag.batches import batches
from finrag.settings import Settings
from finrag.tracing.phoenix.annotations import IDS_PER_REQUEST, Annotations, StoredAnnotation
from finrag.tracing.phoenix.connection import Connection
from finrag.tracing.phoenix.project import Project
from finrag.tracing.phoenix.spans import Spans
from finrag_evals import Episode
from finrag_evals.spans import Span, episodes_from_spans, root_of
from finrag_evals.spans.tree import Tree

TRACES_PER_REQUEST = 50
_NODE_IDS = """query ($name: String!, $count: Int!, $condition: String!) { project: getProjectByName(name: $name) {
  spans(first: $count, filterCondition: $condition) { edges { node { id spanId } } }
} }"""


@dataclass(frozen=True, slots=True)
class StoredTrace:
    """A trace with all that anyone has said about it, its spans or their documents."""

    trace_id: str
    spans: tuple[Span, ...]
    annotations: tuple[StoredAnnotation, ...]

    def answers(self) -> Iterator[tuple[Episode, tuple[StoredAnnotation, ...]]]:
        """Each answer with the annotations on its spans. As a rule one, and none for such work as building an index."""
        try:
            episodes = episodes_from_spans(self.spans)
        except Exception as error:  # Anyone's spans may hold anything, and one trace must not cost the whole report.
            unreadable = f"Reading it raised {type(error).__name__}."
            episodes = [Episode("", "", span_id=root_of(self.spans).span_id, unreadable=unreadable)]
        for episode in episodes:
            yield episode, self.annotations if len(episodes) == 1 else self._under(episode.span_id)

    def _under(self, span_id: str) -> tuple[StoredAnnotation, ...]:
        top = next(span for span in self.spans if span.span_id == span_id)
        within = {span.span_id for span in Tree(self.spans).within(top)}
        return tuple(annotation for annotation in self.annotations if annotation.span_id in within)


class Phoenix:
    """Requests are retried with back-off, long enough to outlast a restart of the server."""

    def __init__(self, connection: Connection, project: str) -> None:
        self.connection = connection
        self.project = Project(connection, project)
        self.spans = Spans(self.project)
        self.annotations = Annotations(self.project)

    @classmethod
    def open(cls, settings: Settings) -> Self:
        """The project of the settings, in the user's Phoenix or else the embedded one, which is started if need be."""
        return cls(Connection.open(settings), settings.project)

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def trace_url(self, trace_id: str) -> str:
        return self._link("traces", trace_id)

    def span_url(self, span_id: str) -> str:
        return self._link("spans", span_id)

    def project_url(self) -> str:
        return self._link("projects", self.project.name)

    def node_ids(self, span_ids: Iterable[str]) -> dict[str, str]:
        """The ids by which Phoenix's own pages know those of these spans that it has."""
        found: dict[str, str] = {}
        for batch in batches(span_ids, IDS_PER_REQUEST):
            condition = f"span_id in {json.dumps(batch)}"
            reply = self.connection.graphql(_NODE_IDS, name=self.project.name, count=len(batch), condition=condition)
            found |= {edge["node"]["spanId"]: edge["node"]["id"] for edge in reply["project"]["spans"]["edges"]}
        return found

    def traces(self, since: datetime | None = None, until: datetime | None = None) -> Iterator[StoredTrace]:
        """The traces that started in a period, oldest first, with only a few in memory at a time."""
        return self.traces_by_id(self.spans.trace_ids(since, until))

    def traces_by_id(self, trace_ids: Iterable[str]) -> Iterator[StoredTrace]:
        """Those of these traces that the project has, in the order given."""
        for batch in batches(trace_ids, TRACES_PER_REQUEST):
            found = self.spans.of_traces(batch)
            spans = [span for trace in found.values() for span in trace]
            roots = {trace_id: root_of(trace).span_id for trace_id, trace in found.items()}
            attached = defaultdict(list)
            for annotation in (*self.annotations.read(spans), *self.annotations.read_on_traces(roots)):
                attached[annotation.span_id].append(annotation)
            for trace_id in filter(found.__contains__, batch):
                trace = tuple(found[trace_id])
                yield StoredTrace(trace_id, trace, tuple(a for span in trace for a in attached[span.span_id]))

    def _link(self, kind: str, name: str) -> str:
        return f"{self.connection.url}/redirects/{kind}/{quote(name, safe='')}"
