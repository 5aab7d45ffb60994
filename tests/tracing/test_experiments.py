"""Datasets and experiments in a real Phoenix."""

from datetime import UTC, datetime

import httpx
import pytest

from finrag.services import phoenix_url
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.experiments import Dataset, Example, ExampleRun
from finrag_evals import Annotation
from tests.serving import Handler, serving
from tests.tracing.traffic import rag, store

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


class LosesReplies(Handler):
    """A gateway that fails each write once, `before` Phoenix has stored it or after."""

    def get(self, body=None):
        write = (self.path, body) if body and (self.path, body) not in self.server.failed else None
        if write:
            self.server.failed.add(write)
        if write and self.server.before:
            return self.answer(502)
        headers = {"content-type": "application/json"}
        reply = self.server.phoenix.request(self.command, self.path, content=body, headers=headers)
        return None if write else self.answer(reply.status_code, reply.content)

    def post(self):
        self.get(self.rfile.read(int(self.headers["Content-Length"])))


@pytest.mark.parametrize("before", [False, True], ids=["stored", "not stored"])
def test_a_write_that_is_retried_is_stored_once(settings, before):
    now, passed = datetime.now(UTC), [Annotation("", "passed", score=1.0)]
    trials = [
        ExampleRun("a", {"answer": "5"}, now, now, None, None, passed),
        ExampleRun("b", {}, now, now, None, "Down.", []),
    ]
    with (
        httpx.Client(base_url=phoenix_url(settings), trust_env=False) as direct,
        serving(LosesReplies, phoenix=direct, failed=set(), before=before) as gateway,
        Phoenix.open(settings.model_copy(update={"phoenix_url": gateway.url})) as phoenix,
    ):
        dataset = Dataset.upload(phoenix.connection, settings.project, [Example(n, {"q": n}, {}, {}) for n in "ab"])
        namesake = direct.post(f"/v1/datasets/{dataset.id}/experiments", json={"name": "run"}).json()["data"]["id"]
        url = dataset.add_experiment("run", {}, trials)

        listed = direct.get(f"/v1/datasets/{dataset.id}/experiments").json()["data"]
        [ours] = [experiment["id"] for experiment in listed if experiment["id"] != namesake]
        runs = direct.get(f"/v1/experiments/{ours}/json").json()
        assert len(direct.get(f"/v1/datasets/{dataset.id}/versions").json()["data"]) == 1

    assert url == f"{gateway.url}/datasets/{dataset.id}/compare?experimentId={ours}"
    assert sorted((run["input"]["q"], len(run["annotations"])) for run in runs) == [("a", 1), ("b", 0)]
    assert len(gateway.failed) == 5
