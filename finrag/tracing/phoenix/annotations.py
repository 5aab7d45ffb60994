"""Reads annotations, and writes finrag's without touching anyone else's."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from finrag.batches import batches
from finrag.errors import ServiceError
from finrag.tracing.open_span import storable
from finrag.tracing.phoenix.connection import RejectedError
from finrag.tracing.phoenix.project import Project
from finrag_evals import Annotation
from finrag_evals.spans import Span

IDENTIFIER = "finrag"
"""The same for every version of an evaluator, since Phoenix's charts average all annotations of one name."""
IDS_PER_REQUEST = 500
WRITES_PER_REQUEST = 500
NEVER = datetime.min.replace(tzinfo=UTC)

# The client, like REST, can neither read the annotations of documents nor delete a single annotation.
_DOCUMENT_ANNOTATIONS = """query ($name: String!, $count: Int!, $condition: String!) {
  project: getProjectByName(name: $name) { spans(first: $count, filterCondition: $condition) { edges { node {
    spanId
    documentEvaluations {
      id name label score explanation metadata identifier source
      annotator_kind: annotatorKind document_position: documentPosition
    }
  } } } }
}"""
_DELETE = "mutation ($ids: [ID!]!) { delete%sAnnotations(input: {annotationIds: $ids}) { __typename } }"
_USER = "query ($id: ID!) { node(id: $id) { ... on SpanAnnotation { user { username } } } }"

Key = tuple[str, str, int | None]


@dataclass(frozen=True, slots=True)
class StoredAnnotation:
    """An annotation as Phoenix holds it, whoever wrote it. One on a whole trace is given the root's `span_id`."""

    id: str
    span_id: str
    name: str
    label: str | None
    score: float | None
    explanation: str
    metadata: Mapping[str, Any]
    document_position: int | None
    annotator: str
    identifier: str
    by_person: bool
    updated: datetime = NEVER
    from_form: bool = False
    user: str = ""

    @property
    def serial(self) -> int:
        """Grows with each annotation that Phoenix adds."""
        found = re.fullmatch(rb"\w+:(\d+)", base64.b64decode(self.id))
        return int(found[1]) if found else 0

    @property
    def overwritten(self) -> bool:
        """Whether a person's word has taken the place of finrag's."""
        return self.identifier == IDENTIFIER and self.by_person

    @property
    def ours(self) -> bool:
        """Whether finrag wrote it, and no person has changed it since."""
        if self.document_position is None:
            return self.identifier == IDENTIFIER and not self.by_person
        # Phoenix refuses an identifier on a document's annotation.
        return self.metadata.get(IDENTIFIER) is True and not self.by_person


class Annotations:
    """The annotations of one project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._connection = project.connection
        self._users: dict[str, str] = {}

    def read(self, spans: Sequence[Span]) -> list[StoredAnnotation]:
        """All that is attached to these spans and to their documents."""
        return [*self.of_spans([span.span_id for span in spans]), *self.of_documents(spans)]

    def of_spans(self, span_ids: Sequence[str]) -> list[StoredAnnotation]:
        return [self._signed(stored_annotation(row, row["span_id"])) for row in self._of_spans(span_ids)]

    def of_documents(self, spans: Sequence[Span]) -> list[StoredAnnotation]:
        return list(self._of_documents(span.span_id for span in spans if span.kind in ("RETRIEVER", "RERANKER")))

    def read_on_traces(self, roots: Mapping[str, str]) -> list[StoredAnnotation]:
        """What is attached to whole traces, given each trace's id with the id of its root span."""
        return [stored_annotation(row, roots[row["trace_id"]]) for row in self._of_traces(roots)]

    def overwritten_spans(self) -> Iterator[str]:
        """The spans on which a person's word has taken the place of finrag's. It lists all of finrag's annotations."""
        for page in self._project.pages("span_annotations", None, limit=1000, identifier=IDENTIFIER):
            yield from (row["span_id"] for row in page if stored_annotation(row, row["span_id"]).overwritten)

    def write(self, annotations: Iterable[Annotation]) -> None:
        """Add or replace annotations, and return once Phoenix has confirmed each. Their spans must be stored."""
        self.put(map(_row, annotations))

    def put(self, given: Iterable[Mapping[str, Any]]) -> None:
        """As `write`, for rows in Phoenix's own form, which need not be finrag's verdicts."""
        rows: list[Any] = [storable(row) for row in given]
        for on_document in (True, False):
            for batch in batches((r for r in rows if ("document_position" in r) == on_document), WRITES_PER_REQUEST):
                with self._connection.client() as client:
                    confirmed = len(
                        client.spans.log_document_annotations(document_annotations=batch, sync=True)
                        if on_document
                        else client.spans.log_span_annotations(span_annotations=batch, sync=True)
                    )
                if confirmed != len(batch):
                    raise ServiceError(f"Phoenix confirmed {confirmed} of {len(batch)} annotations. Rerun.")

    def delete(self, annotations: Sequence[StoredAnnotation]) -> None:
        for target, on_document in (("Document", True), ("Span", False)):
            if ids := [a.id for a in annotations if (a.document_position is not None) == on_document]:
                self._connection.graphql(_DELETE % target, ids=ids)

    def _signed(self, annotation: StoredAnnotation) -> StoredAnnotation:
        """With a person's user name in place of the id that REST gives."""
        if not (annotation.by_person and annotation.user):
            return annotation
        if annotation.user not in self._users:
            try:
                self._users[annotation.user] = self._connection.graphql(_USER, id=annotation.id)["node"]["user"][
                    "username"
                ]
            except (RejectedError, TypeError):  # The key may not see users, or the user is gone.
                self._users[annotation.user] = annotation.user
        return replace(annotation, user=self._users[annotation.user])

    def _of_spans(self, span_ids: Sequence[str]) -> Sequence[Mapping[str, Any]]:
        if not span_ids:
            return []
        project = self._project.identifier()
        with self._project.expected(), self._connection.client() as client:
            # Unless told to exclude nothing, the client leaves out people's notes.
            return client.spans.get_span_annotations(
                span_ids=span_ids, project_identifier=project, exclude_annotation_names=[]
            )

    def _of_traces(self, trace_ids: Iterable[str]) -> Iterator[dict[str, Any]]:
        """The client cannot read the annotations of traces."""
        for batch in batches(trace_ids, IDS_PER_REQUEST):
            for page in self._project.pages("trace_annotations", None, limit=5000, trace_ids=batch):
                yield from page

    def _of_documents(self, span_ids: Iterable[str]) -> Iterator[StoredAnnotation]:
        for batch in batches(span_ids, IDS_PER_REQUEST):
            condition = f"span_id in {json.dumps(batch)}"
            project = self._connection.graphql(
                _DOCUMENT_ANNOTATIONS, name=self._project.name, count=len(batch), condition=condition
            )["project"]
            for edge in project["spans"]["edges"] if project else ():
                yield from (
                    stored_annotation(row, edge["node"]["spanId"]) for row in edge["node"]["documentEvaluations"]
                )


def changes(
    wanted: Iterable[Annotation], stored: Iterable[StoredAnnotation]
) -> tuple[list[Annotation], list[StoredAnnotation]]:
    """What to write and what to delete, so that finrag's stored annotations become the wanted ones.

    A write replaces whatever has the same key, so what someone else said of a document is left to them. On a span,
    a person's word under finrag's key is replaced: copy it first.
    """
    held = {_key(a): a for a in stored if a.identifier == (IDENTIFIER if a.document_position is None else "")}
    writes = []
    for key, annotation in {_key(annotation): annotation for annotation in wanted}.items():
        old = held.pop(key, None)
        if old is None or old.overwritten or (old.ours and _row(old) != _row(annotation)):
            writes.append(annotation)
    return writes, [annotation for annotation in held.values() if annotation.ours or annotation.overwritten]


def _key(annotation: Annotation | StoredAnnotation) -> Key:
    return annotation.span_id, annotation.name, annotation.document_position


def _row(annotation: Annotation | StoredAnnotation) -> dict[str, Any]:
    row: dict[str, Any] = {
        "span_id": annotation.span_id,
        "name": annotation.name,
        "annotator_kind": annotation.annotator,
        "result": {"label": annotation.label, "score": annotation.score, "explanation": annotation.explanation},
        "metadata": dict(annotation.metadata),
    }
    if annotation.document_position is None:
        row["identifier"] = IDENTIFIER
    else:
        row["document_position"] = annotation.document_position
        row["metadata"][IDENTIFIER] = True
    return dict(storable(row))


def stored_annotation(row: Mapping[str, Any], span_id: str) -> StoredAnnotation:
    result = row.get("result") or row
    return StoredAnnotation(
        id=row["id"],
        span_id=span_id,
        name=row["name"],
        label=result.get("label"),
        score=result.get("score"),
        explanation=result.get("explanation") or "",
        metadata=row.get("metadata") or {},
        document_position=row.get("document_position"),
        annotator=row["annotator_kind"],
        identifier=row.get("identifier") or "",
        by_person=row["annotator_kind"] == "HUMAN" or row.get("source") == "APP",
        updated=datetime.fromisoformat(row["updated_at"]).astimezone(UTC) if "updated_at" in row else NEVER,
        from_form=row.get("source") == "APP",
        user=row.get("user_id") or "",
    )
