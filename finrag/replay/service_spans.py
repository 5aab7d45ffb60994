"""Reads back from Phoenix the spans that a service made under a replay's `traceparent`."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from finrag.replay.attempts import Attempt
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.connection import Connection
from finrag.tracing.phoenix.spans import POLL_SECONDS
from finrag_evals.spans import awaited

PATIENCE_SECONDS = 7.0
"""How long after its last answer a service's spans may come. OpenTelemetry sends a batch every 5 seconds."""


def with_service_spans(
    attempts: Sequence[Attempt], connection: Connection, projects: Mapping[str, Sequence[str]]
) -> list[Attempt]:
    """The attempts with the service's spans, given the ids of their traces by project.

    It waits only on a sign that spans are to come: some have, a reply had a `traceresponse` header, or a case
    asks about what nothing else shows. So a service that is not instrumented costs one look.
    """
    wanted = {one.trace_id: one for one in attempts if one.reply and (one.needs_spans or not one.returned_contexts)}
    if not wanted:
        return list(attempts)
    now = datetime.now(UTC)
    idle = min((now - one.started).total_seconds() - one.seconds for one in wanted.values())
    deadline, unsettled = time.monotonic() + PATIENCE_SECONDS - idle, set(wanted)
    while True:
        read = _read({trace_id: wanted[trace_id] for trace_id in unsettled}, connection, projects)
        grown = {one.trace_id for one in read if len(one.app_spans) > len(wanted[one.trace_id].app_spans)}
        wanted |= {one.trace_id: one for one in read}
        unsettled = grown | {one.trace_id for one in read if not _is_complete(one)}
        if not unsettled or not any(map(_promises_spans, wanted.values())):
            break
        if not grown and time.monotonic() >= deadline:
            break
        time.sleep(POLL_SECONDS)
    return [wanted.get(one.trace_id, one) for one in attempts]


def _read(
    attempts: Mapping[str, Attempt], connection: Connection, projects: Mapping[str, Sequence[str]]
) -> list[Attempt]:
    read = []
    for project, trace_ids in projects.items():
        stored = Phoenix(connection, project).spans.of_traces(filter(attempts.__contains__, trace_ids))
        for trace_id, spans in stored.items():
            own = {span.span_id for span in attempts[trace_id].own_spans}
            read.append(replace(attempts[trace_id], app_spans=tuple(s for s in spans if s.span_id not in own)))
    return read


def _promises_spans(attempt: Attempt) -> bool:
    return bool(attempt.app_spans or attempt.needs_spans or (attempt.reply and attempt.reply.traced))


def _is_complete(attempt: Attempt) -> bool:
    return attempt.traced is not None and not awaited([*attempt.own_spans, *attempt.app_spans], [attempt.traced])
