from datetime import UTC, datetime

import pytest

from finrag.curation.traced_answers import find_answer
from finrag.monitor import annotate
from finrag.replay import load_cases
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import decisions

QUESTION = "What was net interest income in FY2025?"
STALE = QUESTION, "Net interest income in FY2025 was $4,377 million."
RIGHT = QUESTION, "Net interest income in FY2025 was $4,812 million. It is the bank's main source of revenue."
DIVIDENDS = "What dividends were paid in FY2025?", "Dividends paid in FY2025 were $310 million."
DECLINED = "Should I buy the shares?", "I cannot answer: that is investment advice."
INVENTED = "How many branches are there?", "There are 7,431 branches."


def annotations(settings, trace_id):
    with Phoenix.open(settings) as phoenix:
        return next(phoenix.traces_by_id([trace_id])).annotations


def label_in_phoenix(settings, trace_id, name, label):
    with Phoenix.open(settings) as phoenix:
        (root,) = phoenix.spans.of_traces([trace_id])[trace_id]
        row = {"span_id": root.span_id, "name": name, "annotator_kind": "HUMAN", "result": {"label": label}}
        phoenix.connection.json("POST", "/v1/span_annotations?sync=true", json={"data": [row]})


def test_the_queue_holds_what_needs_a_person_most_urgent_first(finrag, traced, settings):
    ids = stale, _, dividends, disputed, decided = traced(STALE, RIGHT, DIVIDENDS, RIGHT, STALE)
    assert "Answers without verdicts: 5" in finrag("review --list").err
    annotate(settings, ids)
    label_in_phoenix(settings, disputed, "feedback", "thumbs_down")
    label_in_phoenix(settings, decided, "correctness", "incorrect")
    rows = finrag("review --json").rows
    assert [(row["trace_id"], *row["reasons"]) for row in rows] == [
        (disputed, "disputed"),
        (stale, "flagged"),
        (dividends, "high_stakes"),
    ]
    assert rows[1]["suggested"] == "$4,812 million"
    run = finrag("review --json --limit 1 --high-stakes 'interest income'")
    assert [row["trace_id"] for row in run.rows] == [disputed]
    assert "3." in run.err
    assert finrag("review --json --since 2999-01-01").rows == []


def test_decisions_are_stored_as_they_are_made_and_outlive_another_annotate(finrag, traced, settings):
    ids = stale, dividends = traced(STALE, DIVIDENDS)
    annotate(settings, ids)
    run = finrag("review --reviewer ada", typed="what?\ni\n\nPrior year.\n")
    assert (run.code, "»$4,377 million«" in run.out) == (0, True)
    assert [row["trace_id"] for row in finrag("review --json").rows] == [dividends]
    annotate(settings, ids)
    stored = {one.name: one for one in annotations(settings, stale)}
    review = stored["review"]
    assert (review.annotator, review.label, review.score, review.explanation) == (
        "HUMAN",
        "incorrect",
        0,
        "Prior year.",
    )
    assert review.metadata["expected"] == "$4,812 million"
    assert (stored["figures"].annotator, stored["figures"].label) == ("CODE", "hallucinated")
    for typed in ("s\n", "q\n", ""):
        assert finrag("review", typed).code == 0
    assert not any(one.by_person for one in annotations(settings, dividends))


def test_a_reviewer_replaces_only_their_own_decision_and_it_stays_on_record(finrag, traced, settings):
    trace, _ = traced(STALE, RIGHT)
    made = [("ada", "incorrect"), ("bo", "incorrect"), ("ada", "correct")]
    for reviewer, verdict in made:
        assert finrag(f"review {trace} --reviewer {reviewer} --verdict {verdict}").code == 0
    said = {(one.metadata["reviewer"], one.label) for one in annotations(settings, trace) if one.name == "review"}
    assert said == {("ada", "correct"), ("bo", "incorrect")}
    with Phoenix.open(settings) as phoenix:
        answer = find_answer(phoenix, trace).stored
        assert list(decisions(phoenix)) == [(trace, answer.episode.span_id, "correct")]
        assert list(decisions(phoenix, datetime.now(UTC))) == []
    assert [(one.who, one.label) for one in answer.decisions] == made
    assert "incorrect (ada, 20" in finrag(f"review {trace} --list").out
    assert "disagree" in finrag(f"promote {trace}").err
    assert finrag(f"promote {trace} --expected '$4.8 billion' --json").rows[0]["expected"] == "$4.8 billion"


def test_a_promoted_case_has_the_right_answer_and_its_evidence(finrag, traced, workplace):
    (trace,) = traced(STALE)
    finrag(f"review {trace} --expected '$4,812 million' --note 'Prior year.'")
    assert finrag(f"promote http://phoenix.test/redirects/traces/{trace.upper()} --tag Q3 --dry-run").code == 0
    assert not (workplace / "cases.jsonl").exists()
    assert finrag(f"promote {trace} --tag Q3").code == 0
    (case,) = load_cases("cases.jsonl")
    assert (case.question, case.expected, case.tags) == (QUESTION, "$4,812 million", ("promoted", "q3"))
    assert [(q.text, q.document, q.page_index) for q in case.evidence] == [
        ("Net interest income 4,812", "quill.pdf", 40)
    ]
    assert (case.document_type, trace in case.notes, "Prior year." in case.notes) == ("10k_filing", True, True)
    again = finrag(f"promote {trace} --id other")
    assert (again.code, case.id in again.err, len(load_cases("cases.jsonl"))) == (2, True, 1)


def test_where_the_expected_answer_comes_from(finrag, traced):
    aside = QUESTION, f"{RIGHT[1]} Dividends paid in FY2025 were $455 million."
    stale, right, declined, invented, slip = traced(STALE, RIGHT, DECLINED, INVENTED, aside)

    def promoted(trace):
        run = finrag(f"promote {trace} --dry-run --json")
        return (run.rows[0].get("expected"), "unreviewed" in run.rows[0]["tags"]) if run.rows else run.code

    conclusion = "Net interest income in FY2025 was $4,812 million."
    assert promoted(stale) == ("$4,812 million", True)
    assert promoted(right) == (conclusion, True)
    assert promoted(invented) == promoted(declined) == promoted(slip) == 2
    for trace in (right, declined):
        finrag(f"review {trace} --verdict correct")
    finrag(f"review {invented}", typed="r\n")
    assert promoted(right) == (conclusion, False)
    assert promoted(declined) == promoted(invented) == (None, False)
    finrag(f"review {right} --verdict incorrect")
    assert promoted(right) == 2


def test_privacy_mode_stores_no_text_and_withheld_traces_are_refused(finrag, traced, settings):
    (shown,), (withheld,) = traced(STALE), traced(STALE, privacy=True)
    finrag(f"review {shown} --privacy --expected MARKER --note MARKER")
    stored = annotations(settings, shown)
    assert ({one.label for one in stored}, "MARKER" in repr(stored)) == ({"incorrect"}, False)
    assert "left out: 1" in finrag("review --list").err
    run = finrag(f"promote {withheld} --expected 5")
    assert (run.code, "does not show its question" in run.err) == (2, True)
    assert "has no trace" in finrag(f"promote {'0' * 32}").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("review --verdict correct", "need a TRACE_ID"),
        ("review abc --verdict maybe", "correct or incorrect"),
        ("review abc --note why", "--note goes with"),
        ("review --project no-such-project", "has no project"),
        ("promote abc", "32 hexadecimal digits"),
        ("promote abc --expected ''", "single quotes"),
        ("promote abc --expected 5 --refuse", "either"),
    ],
)
def test_bad_usage_names_its_cure(finrag, line, message):
    run = finrag(line)
    assert (run.code, message in run.err) == (2, True), run.err


def test_a_faulty_statement_is_queued(finrag, traced, settings):
    annotate(settings, traced((QUESTION, "Net interest income fell in FY2025.")))
    assert [row["reasons"]["flagged"] for row in finrag("review --json").rows] == ["statements is hallucinated"]
