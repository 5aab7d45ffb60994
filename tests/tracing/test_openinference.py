"""OpenInference's hiding options and context managers, and what a real Phoenix then holds."""

import json
from pathlib import Path

import pytest
from openinference.instrumentation import suppress_tracing, using_attributes, using_session, using_trace_config

from finrag.monitor import annotate_spans
from finrag.replay import Case, run_cases
from finrag.tracing import Tracing
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.sender import Sender
from finrag_evals import Passage
from finrag_evals.episode import Routing
from tests.browser import chromium, open_page
from tests.replay.test_phoenix import experiments
from tests.tracing.harbor import INCOME, QUESTION, WRONG_PERIOD
from tests.tracing.test_tracing import PAGE, answer, run_job
from tests.tracing.traffic import labels, stored

ASKED, READ, SAID = "QUAGGA", "PANGOLIN", "AXOLOTL"
MARKED = Passage(f"{INCOME}\n{READ}", {**PAGE.metadata, "section": READ})


@pytest.fixture
def sent(monkeypatch):
    """The spans that would go to Phoenix."""
    spans = []
    monkeypatch.setattr(Sender, "send", lambda _, span: spans.append(span))
    return spans


def marked_answer(tracing):
    """Each kind of text, in each place that the engine puts it."""
    question, text = f"{ASKED}: {QUESTION}", f"{SAID}: {WRONG_PERIOD}"
    with tracing.span("query", "CHAIN", question) as root:
        with tracing.span("route", "CHAIN", question) as route:
            route.routing(Routing("", missing=ASKED))
        with tracing.span("retrieve", "RETRIEVER", question) as search:
            search.documents([MARKED])
        with tracing.span("answer", "LLM", question) as model:
            model.step([MARKED], "scripted")
            model.prompt("scripted", "Be brief.", f"{MARKED.text}\n{question}")
            model.reply(text, 90, 9)
            model.output(text)
        with pytest.raises(ValueError, match=SAID), tracing.span("guard", "GUARDRAIL", text):
            raise ValueError(f"{ASKED} {READ} {SAID}")
        root.answer(text)
    return root.trace_id


def held_by_phoenix(settings):
    """The project's spans with their events, and all annotations, as text."""
    with Phoenix.open(settings) as phoenix:
        return phoenix.connection.request("GET", phoenix.project.path("spans")).text + repr(stored(settings))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        (["INPUTS", "INPUT_MESSAGES", "INPUT_TEXT", "PROMPTS"], []),
        (["OUTPUTS", "OUTPUT_MESSAGES", "OUTPUT_TEXT", "CHOICES", "RETRIEVAL_DOCUMENTS"], [ASKED]),
        (["EMBEDDINGS_VECTORS", "INPUT_IMAGES"], [ASKED, READ, SAID]),
    ],
)
def test_each_variable_hides_its_text_from_phoenix_and_not_from_memory(settings, sent, monkeypatch, options, shown):
    for option in options:
        sent.clear()
        with monkeypatch.context() as patch:
            patch.setenv(f"OPENINFERENCE_HIDE_{option}", "true")
            tracing = Tracing(settings)
        in_memory = repr(tracing.take(marked_answer(tracing)))

        leaving = "".join(span.to_json() for span in sent)
        assert [marker for marker in (ASKED, READ, SAID) if marker in leaving] == shown, option
        assert "__REDACTED__" not in in_memory


def test_a_variable_in_the_env_file_hides_too(settings, sent, workplace):
    Path(".env").write_text("OPENINFERENCE_HIDE_INPUTS=1\n")
    marked_answer(Tracing(settings))
    assert sent[-1].attributes["input.value"] == "__REDACTED__"


def test_an_option_that_hides_no_text_still_hides_its_attribute(settings, sent, monkeypatch):
    monkeypatch.setenv("OPENINFERENCE_HIDE_LLM_INVOCATION_PARAMETERS", "true")
    with Tracing(settings).span("answer", "LLM", QUESTION) as span:
        span.set("llm.invocation_parameters", {"temperature": 0})
    assert set(sent[0].attributes) == {"openinference.span.kind", "input.value", "input.mime_type"}


def test_hidden_text_is_nowhere_in_phoenix_and_its_verdicts_outlast_the_job(settings):
    with Tracing(settings) as tracing, using_trace_config(hide_outputs=True):
        trace_id = marked_answer(tracing)

    (outcome,) = annotate_spans(settings, tracing.take(trace_id))

    assert "4,377" in outcome.verdicts[0].evaluation.by_name["figures"].explanation
    assert run_job(settings)["skipped"] == 1
    assert labels(stored(settings)) == ["hallucinated"]
    held = held_by_phoenix(settings)
    assert [text for text in (ASKED, READ, SAID, "4,377", "4,812") if text in held] == [ASKED]


def test_a_replay_leaves_hidden_text_in_no_span_annotation_or_dataset(settings, monkeypatch):
    monkeypatch.setenv("OPENINFERENCE_HIDE_INPUTS", "true")
    cases = [
        Case(question=f"{ASKED}: {QUESTION}", expected=f"$4,812 million {SAID}", evidence=READ, notes=ASKED),
        Case(question=f"{ASKED}?", expected=SAID),
    ]
    replies = {cases[0].question: {"answer": f"{SAID}: {WRONG_PERIOD}", "contexts": [MARKED.text]}}

    run = run_cases(cases, settings, replies.__getitem__, experiment=settings.project)

    assert run.counts == {"failed": 1, "error": 1}
    assert SAID in run.shown[0].answer
    with Phoenix.open(settings) as phoenix, phoenix.connection.client() as client:
        examples = client.datasets.get_dataset(dataset=settings.project).examples
        [runs], _ = experiments(phoenix, settings.project)
    assert (len(examples), len(runs)) == (2, 2)
    assert "hallucinated" in labels(stored(settings))
    held = held_by_phoenix(settings) + json.dumps([examples, runs])
    assert [text for text in (ASKED, READ, SAID, "4,377", "4,812") if text in held] == []


def test_under_suppress_tracing_answers_are_judged_and_nothing_is_sent(settings, tmp_path):
    settings = settings.model_copy(update={"home": tmp_path / "unused"})
    cases = [Case(question=f"Revenue in {year}?", expected="$5") for year in (2024, 2025)]
    with Tracing(settings) as tracing, suppress_tracing():
        trace_id = answer(tracing)
        run = run_cases(cases, settings, lambda _: "$5", experiment="unsent", jobs=2)

    (outcome,) = annotate_spans(settings, tracing.take(trace_id))

    assert ("figures", "verified") in outcome.labels
    assert (run.counts, run.problems, run.experiment_url) == ({"passed": 2}, (), None)
    assert not settings.home.exists()


@pytest.mark.parametrize(("privacy", "user"), [(False, "ann"), (True, "__REDACTED__")])
def test_the_caller_s_attributes_reach_every_span_while_text_is_hidden(settings, sent, privacy, user):
    with (
        using_attributes(session_id="s\0-1", user_id="ann", metadata={"desk": "credit"}, tags=["beta"]),
        using_trace_config(hide_inputs=True),
    ):
        answer(Tracing(settings.model_copy(update={"privacy": privacy})))

    assert {(span.attributes["session.id"], span.attributes["user.id"]) for span in sent} == {("s-1", user)}
    assert {("credit" in span.attributes["metadata"], "beta" in span.attributes["tag.tags"]) for span in sent} == {
        (not privacy, not privacy)
    }


def test_a_session_is_in_phoenix_s_sessions_view(settings):
    session = f"chat-{settings.project}"
    with Tracing(settings) as tracing, using_session(session):
        trace_ids = [answer(tracing), answer(tracing, question="And in FY2024?")]

    with Phoenix.open(settings) as phoenix, phoenix.connection.client() as client:
        phoenix.spans.wait_for([span.span_id for one in trace_ids for span in tracing.take(one)])
        [listed] = client.sessions.list(project_name=settings.project)
        url = f"{phoenix.connection.url}/projects/{phoenix.project.require()}/sessions"
    assert (listed["session_id"], [trace["trace_id"] for trace in listed["traces"]]) == (session, trace_ids)
    with chromium() as browser, open_page(browser, url) as page:
        assert QUESTION in page.get_by_role("row").filter(has_text=session).inner_text(timeout=60_000)
