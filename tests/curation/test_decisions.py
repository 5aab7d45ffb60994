"""What people do in a real Phoenix, and what the job and the report make of it."""

import re
from contextlib import suppress
from datetime import timedelta

import httpx
import pytest

from finrag.curation.traced_answers import find_answer
from finrag.monitor import Job, annotate_spans
from finrag.reports.traffic import write_report
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.configs import add_configs
from finrag.tracing.phoenix.connection import RejectedError
from finrag.tracing.phoenix.reviews import decisions
from finrag_evals import Gold
from tests.browser import chromium, open_page
from tests.tracing.harbor import INVENTED, WRONG_PERIOD
from tests.tracing.traffic import rag, store, stored

SAVE = "mutation ($input: [PatchAnnotationInput!]!) { patchSpanAnnotations(input: $input) { __typename } }"


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"workers": 1})


@pytest.fixture
def phoenix(settings):
    with Phoenix.open(settings) as opened:
        yield opened


def run_job(settings):
    with Job(settings) as job:
        job.run()


def verdicts(settings):
    return {(a.span_id, a.name): (a.label, a.score, a.explanation, a.metadata) for a in stored(settings) if a.ours}


def edit(phoenix, span, name, label, **more):
    """Change an annotation with the request that Phoenix's form sends."""
    (old,) = (one for one in phoenix.annotations.of_spans([span.span_id]) if one.name == name)
    patch = {"annotationId": old.id, "label": label, "annotatorKind": "HUMAN", "source": "APP", **more}
    phoenix.connection.graphql(SAVE, input=[patch])


def review(phoenix, span, label, **more):
    row = {"span_id": span.span_id, "name": "review", "annotator_kind": "HUMAN", "result": {"label": label}}
    phoenix.annotations.put([row | more])


def answer_of(phoenix, trace):
    return find_answer(phoenix, trace[0].trace_id).stored


@pytest.mark.parametrize("writes_before_the_kill", [0, 1, 2])
def test_an_overwritten_verdict_comes_back_and_the_word_is_kept(settings, phoenix, monkeypatch, writes_before_the_kill):
    trace = _, model, root = rag(WRONG_PERIOD)
    store(settings, trace)
    run_job(settings)
    before = verdicts(settings)
    edit(phoenix, root, "figures", "verified", explanation="Restated.")
    edit(phoenix, model, "step_figures", "unverified")
    (made,) = answer_of(phoenix, trace).decisions
    send, writes = httpx.Client.request, iter(range(writes_before_the_kill))

    def killed(client, method, path, **options):
        if path == "/v1/span_annotations" and next(writes, None) is None:
            raise KeyboardInterrupt
        return send(client, method, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(httpx.Client, "request", killed)
        with pytest.raises(KeyboardInterrupt):
            run_job(settings)
    run_job(settings)

    answer = answer_of(phoenix, trace)
    assert verdicts(settings) == before
    assert (answer.outcome, answer.decision, answer.decisions) == ("hallucinated", "correct", [made])
    assert made.note == "Restated."
    theirs = sorted((one.name, one.label) for one in answer.annotations if one.by_person)
    assert theirs == [("review", "correct"), ("step_figures", "unverified")]


def test_a_verdict_that_rests_on_a_gold_answer_comes_back_as_it_was(settings, phoenix):
    trace = rag(WRONG_PERIOD)
    store(settings, trace)
    annotate_spans(settings, trace, gold={trace[0].trace_id: Gold("$4,812 million")})
    before = verdicts(settings)
    edit(phoenix, trace[-1], "correctness", "correct")

    run_job(settings)

    assert verdicts(settings) == before
    assert [(one.label, one.note) for one in answer_of(phoenix, trace).decisions] == [("correct", "")]


def test_a_review_on_any_span_counts_and_outlives_a_change_of_mind(settings, phoenix):
    released, inner, whole = traces = rag(), rag(), rag()
    store(settings, *traces)
    review(phoenix, released[-1], "incorrect", identifier="review:ada", metadata={"reviewer": "ada", "expected": "5"})
    review(phoenix, inner[1], "incorrect")
    row = {"trace_id": whole[0].trace_id, "name": "review", "annotator_kind": "HUMAN", "result": {"label": "correct"}}
    phoenix.connection.request("POST", "/v1/trace_annotations?sync=true", json={"data": [row]})
    run_job(settings)
    edit(phoenix, released[-1], "review", "correct")

    assert {span_id: decision for _, span_id, decision in decisions(phoenix)} == {
        released[-1].span_id: "correct",
        inner[-1].span_id: "incorrect",
        whole[-1].span_id: "correct",
    }
    history = [(one.label, one.who, one.expected) for one in answer_of(phoenix, released).decisions]
    assert history == [("incorrect", "ada", "5"), ("correct", "", "")]
    phoenix.annotations.delete([one for one in stored(settings, inner) if one.name == "review"])
    withdrawn = answer_of(phoenix, inner)
    assert (withdrawn.decision, [one.label for one in withdrawn.decisions]) == (None, ["incorrect"])


def test_the_form_stops_offering_our_verdicts_and_keeps_the_configs_of_others(settings, phoenix):
    store(settings, rag())
    released = "Whether the cited pages hold the answer's figures."
    for name, description, label in (("citations", released, "supported"), ("diagnosis", "The team's own.", "ok")):
        config = {"type": "CATEGORICAL", "optimization_direction": "MAXIMIZE", "values": [{"label": label}]}
        config |= {"name": name, "description": description}
        with suppress(RejectedError):  # A kept server has it already.
            phoenix.connection.request("POST", "/v1/annotation_configs", json=config)
        phoenix.connection.request("PUT", phoenix.project.path(f"annotation_configs/{name}"))

    assert sorted(add_configs(phoenix.project)) == sorted(add_configs(phoenix.project)) == ["diagnosis", "review"]
    assert phoenix.connection.json("GET", "/v1/annotation_configs/citations")["data"]["description"] == released


def test_drawn_answers_wait_until_decided_and_give_the_true_rate(finrag, settings, phoenix, workplace):
    traces = [rag(WRONG_PERIOD), rag(WRONG_PERIOD), rag(), rag(), rag()]
    store(settings, *traces)
    run_job(settings)
    review(phoenix, traces[0][-1], "incorrect")
    assert "estimates" not in finrag("report --json").rows[0]

    assert "random: 2," in finrag("review --sample 2 --list").err
    run = finrag("review --sample 9 --json")
    assert "random: 3," in run.err
    assert sum("sampled" in row["reasons"] for row in run.rows) == 4
    review(phoenix, traces[2][1], "incorrect")
    waiting = finrag("report --json").rows[0]["estimates"]
    assert (waiting["drawn"], waiting["decided"]) == (5, 2)
    assert (waiting["faulty"]["low"], waiting["faulty"]["high"]) == pytest.approx((0.4, 1))
    finrag("review", typed="c\n\n" * 3)

    found = finrag("report --json --privacy").rows[0]["estimates"]
    assert [found[name]["share"] for name in ("faulty", "catch", "false_alarms")] == pytest.approx([0.4, 0.5, 1 / 3])
    assert "Decided: 5 of 5 answers drawn at random" in (workplace / "finrag-report.html").read_text()


def test_decisions_made_in_the_form_show_in_the_next_report(settings, phoenix, tmp_path):
    rejected, confirmed = rag(INVENTED), rag(WRONG_PERIOD)
    store(settings, confirmed, rejected, *(rag(age=timedelta(hours=1)) for _ in range(2)))
    run_job(settings)
    add_configs(phoenix.project)
    before, path = verdicts(settings), tmp_path / "report.html"

    def hallucinated():
        counts = write_report(settings, path).as_json()
        return counts["hallucinated"], counts["checked"]

    def decide(page, label):
        page.get_by_role("button", name="review").and_(page.locator("[aria-haspopup=listbox]")).click()
        with page.expect_response(lambda reply: "createSpanAnnotations" in (reply.request.post_data or "")):
            page.get_by_role("option", name=re.compile(f"^{label}")).click()

    assert hallucinated() == (2, 4)
    with chromium() as browser, open_page(browser, phoenix.span_url(confirmed[-1].span_id), 1600) as page:
        page.get_by_role("button", name="Annotate this span").click(timeout=60_000)
        decide(page, "incorrect")
        assert hallucinated() == (2, 4)
        page.get_by_role("button", name="Next trace").click()
        page.get_by_role("button", name=f"Copy Span ID {rejected[-1].span_id}").wait_for()
        decide(page, "correct")
        assert hallucinated() == (1, 4)
        page.goto(path.as_uri())
        states = [
            page.locator(f"[data-span='{one[-1].span_id}'] .state").text_content() for one in (confirmed, rejected)
        ]
    assert states == ["Confirmed", "Rejected"]
    assert verdicts(settings) == before
