"""Finds the project that holds a trace. Phoenix files a whole trace under the project of its first span to arrive."""

import json
import time
from collections.abc import Collection, Sequence

from finrag.batches import batches
from finrag.errors import ServiceError
from finrag.tracing.phoenix.connection import Connection
from finrag.tracing.phoenix.spans import POLL_SECONDS, STORE_PATIENCE_SECONDS

TRACES_PER_QUERY = 25


def traces_by_project(connection: Connection, trace_ids: Collection[str]) -> dict[str, list[str]]:
    """Group traces that were just sent by their project's name, waiting for as long as more of them turn up."""
    grouped: dict[str, list[str]] = {}
    missing, deadline = dict.fromkeys(trace_ids), time.monotonic() + STORE_PATIENCE_SECONDS
    while True:
        for batch in batches(list(missing), TRACES_PER_QUERY):
            for trace_id, project in _projects(connection, batch).items():
                grouped.setdefault(project, []).append(trace_id)
                del missing[trace_id]
                deadline = time.monotonic() + STORE_PATIENCE_SECONDS
        if not missing:
            return grouped
        if time.monotonic() >= deadline:
            raise ServiceError(f"Phoenix has not stored trace {min(missing)}. Try again later.")
        time.sleep(POLL_SECONDS)


def _projects(connection: Connection, trace_ids: Sequence[str]) -> dict[str, str]:
    fields = (f"t{one}: getTraceByOtelId(traceId: {json.dumps(one)}) {{ project {{ name }} }}" for one in trace_ids)
    found = connection.graphql(f"{{ {' '.join(fields)} }}")
    return {one: trace["project"]["name"] for one in trace_ids if (trace := found[f"t{one}"])}
