"""Datasets and experiments in a real Phoenix."""

from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.experiments import Dataset, Example
from tests.traces.traffic import rag, store

SOURCES = """query ($id: ID!) { node(id: $id) { ... on Dataset {
  examples { edges { node { revision { input } span { spanId } } } }
} } }"""


def test_an_example_is_linked_to_its_span_if_phoenix_has_it(settings):
    store(settings, trace := rag())
    spans = {"known": trace[-1].span_id, "unknown": "0123456789abcdef", "none": None}
    examples = [Example(name, {"question": name}, {}, {}, span_id) for name, span_id in spans.items()]

    with Phoenix.open(settings) as phoenix:
        dataset = Dataset.upload(phoenix.connection, settings.project, examples)
        edges = phoenix.connection.graphql(SOURCES, id=dataset.id)["node"]["examples"]["edges"]

    linked = {edge["node"]["revision"]["input"]["question"]: edge["node"]["span"] for edge in edges}
    assert linked == {"known": {"spanId": spans["known"]}, "unknown": None, "none": None}
