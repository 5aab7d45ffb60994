"""What a replay leaves in Phoenix."""

import json
import socket

from finrag.replay import Case, Gate, run_cases, write_outputs
from finrag.replay.datasets import select_cases
from finrag.tracing.phoenix import Phoenix

MARKER = "zebrafinch"


def experiments(phoenix, dataset):
    """The runs of each experiment on a dataset."""
    get = phoenix.connection.json
    [found] = get("GET", "/v1/datasets", params={"name": dataset})["data"]
    listed = get("GET", f"/v1/datasets/{found['id']}/experiments")["data"]
    runs = [get("GET", f"/v1/experiments/{experiment['id']}/json") for experiment in listed]
    return runs, {experiment["dataset_version_id"] for experiment in listed}


def test_an_experiment_links_each_case_to_its_annotated_trace(golden, samples, settings):
    settings = settings.model_copy(update={"collection": samples.collection})
    cases = select_cases(golden, ["aapl-revenue-fy24", "bwb-nii-fy22"])
    first = run_cases(cases, settings, experiment=settings.project)
    second = run_cases(cases, settings, lambda _: 1 / 0, experiment=settings.project)
    assert first.problems == second.problems == ()
    with Phoenix.open(settings) as phoenix:
        runs, versions = experiments(phoenix, settings.project)
        [trace] = phoenix.traces_by_id([first.results[0].trace_id])
    assert len(versions) == 1
    [answered], crashed = sorted(runs, key=len)
    assert (answered["trace_id"], answered["reference_output"]) == (trace.trace_id, {"expected": "$391,035 million"})
    assert {found["name"]: found["score"] for found in answered["annotations"]}.items() >= {
        "passed": 1,
        "retrieval_recall": 1,
    }.items()
    assert all("ZeroDivisionError" in run["error"] for run in crashed)
    assert {(found.name, found.label) for found in trace.annotations} >= {
        ("correctness", "correct"),
        ("diagnosis", "ok"),
    }
    assert first.results[0].trace_url.endswith(trace.trace_id)


def test_privacy_mode_keeps_text_out_of_phoenix_and_the_reports(settings, tmp_path):
    settings = settings.model_copy(update={"privacy": True})
    case = Case(
        question=f"What was {MARKER} revenue?", expected=f"$5 million of {MARKER}", evidence=MARKER, notes=MARKER
    )
    reply = {"answer": f"{MARKER} revenue was $6 million.", "contexts": [f"{MARKER} revenue was $5 million."]}
    run = run_cases([case], settings, lambda _: reply, experiment=settings.project)
    assert run.counts == {"failed": 1}
    with Phoenix.open(settings) as phoenix:
        stored = [json.dumps(experiments(phoenix, settings.project)[0]), repr(list(phoenix.traces()))]
    written = [path.read_text("utf-8") for path in write_outputs(Gate(run), "ours", tmp_path)]
    assert all("Withheld" in text for text in (stored[0], *written))
    assert not any(MARKER in text for text in (*stored, *written))


def test_without_phoenix_the_run_is_broken_but_still_judged(offline):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        down = offline.model_copy(
            update={"trace": True, "phoenix_url": f"http://127.0.0.1:{unanswered.getsockname()[1]}"}
        )
        run = run_cases([Case(question="Revenue?", expected="$5")], down, lambda _: "$5", experiment="ours")
    assert (Gate(run).exit_code, run.counts) == (3, {"passed": 1})
    assert "--no-trace" in run.problems[0]


def test_a_promoted_follow_up_is_an_example_linked_to_its_span(settings):
    [earlier] = run_cases([Case(question="Revenue?", expected="$5")], settings, lambda _: "$5").results
    history, span_id = [{"role": "user", "content": "Revenue?"}], earlier.episode.span_id
    case = Case(question="And costs?", history=history, tools="costs", trace_id=earlier.trace_id, span_id=span_id)
    run = run_cases([case], settings, lambda question, history: "$4", experiment=settings.project)
    query = """query ($id: ID!) { node(id: $id) { ... on Dataset {
      examples { edges { node { revision { input output } span { spanId } } } }
    } } }"""
    with Phoenix.open(settings) as phoenix:
        [dataset] = phoenix.connection.json("GET", "/v1/datasets", params={"name": settings.project})["data"]
        [edge] = phoenix.connection.graphql(query, id=dataset["id"])["node"]["examples"]["edges"]
        assert run.results[0].origin == phoenix.span_url(span_id)
    revision = {"input": {"question": "And costs?", "history": history}, "output": {"tools": [{"name": "costs"}]}}
    assert edge["node"] == {"revision": revision, "span": {"spanId": span_id}}
