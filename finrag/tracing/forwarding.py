"""Makes a span of another tracer provider ready to be sent by finrag."""

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan

from finrag.tracing.open_span import storable


def in_resource(span: ReadableSpan, resource: Resource) -> ReadableSpan:
    """A copy of the span under this resource, which names its project, and without what Phoenix cannot store."""
    attributes = storable(span.attributes or {})
    return ReadableSpan(
        name=span.name,
        context=span.context,
        parent=span.parent,
        resource=resource,
        attributes={key: value for key, value in attributes.items() if value is not None},
        events=span.events,
        links=span.links,
        kind=span.kind,
        status=span.status,
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )
