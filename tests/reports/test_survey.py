import pickle
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.reports.pages import percent
from finrag.reports.traffic.marked_text import Mark, exhibits, marked
from finrag.reports.traffic.significance import compare, fisher
from finrag.reports.traffic.tallies import MOST_NAMES, MOST_PERIODS, OTHERS, UNNAMED, Tally, Timeline
from finrag_evals import Passage
from finrag_evals.rates import Rate
from finrag_evals.spans import attributes as keys
from tests.reports.stored import again, annotated, bare, person, survey_of, with_attributes, with_metadata, write
from tests.tracing.harbor import INCOME, INVENTED, QUESTION, SOUND, STAFF, WRONG_PERIOD
from tests.tracing.traffic import rag, said, span

REFUSAL = "I cannot answer: the passages do not say."


def marks_in(case):
    cells = (cell for exhibit in case.exhibits for row in exhibit.rows for cell in row)
    return [(run.role, run.text) for runs in (case.answer, *cells) for run in runs if run.role]


def test_what_was_not_judged_is_in_no_denominator():
    judged = [annotated(rag(answer)) for answer in (SOUND, WRONG_PERIOD, REFUSAL)]
    hidden = annotated(rag("__REDACTED__", "__REDACTED__", ["__REDACTED__"]))

    survey = survey_of(*judged, hidden, bare(rag()), bare([span("EMBEDDING", {})]))

    assert survey.total.hallucinated == Rate(1, 2)
    assert survey.total.refused == Rate(1, 4)
    assert survey.total.not_evaluated == Rate(2, 5)
    assert (survey.traces, survey.answerless) == (6, 1)
    assert survey.reasons == {"The trace's text is hidden, so its figures cannot be checked.": 1}
    assert survey.faults == {"wrong_period": 1}
    assert survey.stages == {"generation": 1, "needless_refusal": 1}


def test_each_question_of_a_trace_counts_with_its_own_annotations():
    batch = span("CHAIN", {}, seconds=60)
    wrong, sound = (
        [replace(s, trace_id=batch.trace_id, parent_id=s.parent_id or batch.span_id) for s in rag(answer)]
        for answer in (WRONG_PERIOD, SOUND)
    )

    survey = survey_of(annotated([*wrong, *sound, batch], person(sound[-1], "figures", "verified")))

    assert survey.total.hallucinated == Rate(1, 2)
    assert survey.reviews == {"agreed": 1}


def test_a_trace_that_cannot_be_read_is_counted_and_stops_nothing(monkeypatch):
    monkeypatch.setattr("finrag.tracing.phoenix.client.episodes_from_spans", lambda spans: 1 / 0)

    assert survey_of(bare(rag())).total.not_evaluated == Rate(1, 1)


def test_a_verdict_that_a_person_edited_is_not_taken_for_ours():
    spans = rag(WRONG_PERIOD)

    survey = survey_of(bare(spans, person(spans[-1], "figures", "unverified", identifier="finrag")))

    assert survey.total.outcomes == {"edited": 1}
    assert survey.total.hallucinated == Rate(0, 0)


def test_an_answer_is_split_by_the_passage_that_its_figure_came_from():
    spans = rag(WRONG_PERIOD, passages=(STAFF, INCOME))
    named = with_metadata(spans, {"company": "Other", "section": "Staff"}, {"company": "Harbor Quill", "topic": "mda"})

    survey = survey_of(annotated(named), annotated(rag()))

    rates = {by: [(name, tally.hallucinated) for name, tally in split.rows] for by, split in survey.splits.items()}
    assert {by: rows for by, rows in rates.items() if survey.splits[by].is_recorded} == {
        "Issuer": [("Harbor Quill", Rate(1, 1)), (UNNAMED, Rate(0, 1))],
        "Section": [("mda", Rate(1, 1)), (UNNAMED, Rate(0, 1))],
        "Model": [("scripted", Rate(1, 2))],
    }


def test_names_that_differ_only_in_case_are_one_issuer():
    traces = (annotated(with_metadata(rag(), {"company": name})) for name in ("Harbor Quill", "HARBOR QUILL"))

    assert [(name, tally.answers) for name, tally in survey_of(*traces).splits["Issuer"].rows] == [("Harbor Quill", 2)]


@pytest.mark.parametrize(
    ("attributes", "split", "names"),
    [
        ({"metadata": '{"release": "2.1", "version": "7"}'}, "Release", ["2.1"]),
        ({"metadata.appVersion": 3}, "Release", ["3"]),
        ({"tag.tags": '["beta", "release:2.2"]'}, "Release", ["2.2"]),
        ({"tag.tags": ["beta", "eu"]}, "Tag", ["beta", "eu"]),
        ({"llm.prompt_template.version": "v4", "metadata.prompt_version": "v1"}, "Prompt", ["v4"]),
        ({"user.id": "ana\ud800"}, "User", ["ana"]),
        ({"metadata.thread_id": "t-1"}, "Session", ["t-1"]),
        ({"metadata": '{"release": {"odd": []}}', "tag.tags": "[broken"}, "Release", [UNNAMED]),
    ],
)
def test_splits_by_span_metadata(attributes, split, names):
    survey = survey_of(bare(with_attributes(rag(), attributes)))

    assert [name for name, _ in survey.splits[split].rows] == names


def test_says_when_a_release_is_worse_by_more_than_chance(tmp_path):
    sound, wrong = annotated(rag()), annotated(rag(WRONG_PERIOD))
    faults = {"1.0": 1, "1.1": 2, "2.0": 14}
    traces = [
        again(wrong if n < faults[one] else sound, {"metadata.release": one}) for one in faults for n in range(20)
    ]

    page = write(tmp_path / "page.html", *traces).read_text()

    assert "Release 2.0 hallucinates more than 1.1" in page
    assert "Release 1.1 hallucinates" not in page
    assert "2 of 3 comparisons beyond chance" in page


def test_many_releases_of_one_quality_seldom_seem_to_differ():
    chance = random.Random(1)
    runs = [{str(n): Rate.of(chance.random() < 0.2 for _ in range(60)) for n in range(12)} for _ in range(200)]

    assert sum(any(one.differs for one in compare(rates)) for rates in runs) <= 0.05 * len(runs)
    assert fisher(Rate(1, 10), Rate(11, 14)) == pytest.approx(0.002759, abs=1e-6)


@pytest.mark.parametrize(
    ("answer", "decision", "state", "faulty", "kinds"),
    [
        (WRONG_PERIOD, "incorrect", "confirmed", 1, {"wrong_period": 1}),
        (WRONG_PERIOD, "correct", "rejected", 0, {}),
        (SOUND, "incorrect", "missed", 1, {}),
        (SOUND, "correct", "approved", 0, {}),
    ],
)
def test_a_decision_overrides_the_verdict(answer, decision, state, faulty, kinds):
    spans = rag(answer)

    survey = survey_of(annotated(spans, person(spans[1], "review", decision)))

    assert (survey.total.hallucinated, survey.states, survey.faults) == (Rate(faulty, 1), {state: 1}, kinds)


def test_marks_every_fault_and_counts_the_rest_in_the_explanation():
    trace = annotated(rag(" ".join(f"Net interest income was ${5150 + 111 * n:,} million in 2025." for n in range(6))))

    [case] = survey_of(trace).worst

    assert [role for role, _ in marks_in(case)].count("faulty") == len(case.findings) == 6
    assert next(a for a in trace.annotations if a.name == "figures").explanation.endswith("(and 5 more).")


@pytest.mark.parametrize("label", ["32", "F-3"])
@pytest.mark.parametrize("answer", [WRONG_PERIOD, *(f"Net interest income rose {n}% in 2025." for n in (9.9, 12.4))])
def test_an_explanation_gives_the_file_and_the_page(answer, label):
    trace = annotated(with_metadata(rag(answer), {"file_name": "harbor.pdf", "page_label": label}))

    assert f"(harbor.pdf, p. {label})" in next(a for a in trace.annotations if a.name == "figures").explanation


def test_a_very_large_project_lists_its_riskiest_and_says_so(tmp_path):
    sound = annotated(rag())

    page = write(tmp_path / "page.html", annotated(rag(WRONG_PERIOD)), *(again(sound) for _ in range(5)), most_listed=2)

    assert "lists the 2 riskiest of 6 answers" in page.read_text()
    assert "<mark>$4,377 million</mark>" in page.read_text()


def test_the_worst_come_first_and_once():
    both = f"{WRONG_PERIOD} Provision for credit losses was $455 million in 2025."
    texts = (both, REFUSAL, f"{SOUND} Provision for credit losses was $999 million.", INVENTED, INVENTED)

    worst = survey_of(*(annotated(rag(text)) for text in texts), worst=3).worst

    assert ["".join(run.text for run in case.answer) for case in worst] == [both, INVENTED, texts[2]]


def test_a_trace_that_changed_since_it_was_annotated_gets_no_wrong_marks():
    spans = rag(WRONG_PERIOD)
    later = rag(f"Well. {WRONG_PERIOD}", passages=[f"Page 3\n{INCOME}"])
    changed = [replace(old, attributes=new.attributes) for old, new in zip(spans, later, strict=True)]

    [fresh], [stale] = (survey_of(bare(s, *annotated(spans).annotations)).worst for s in (spans, changed))

    assert marks_in(fresh) == [("faulty", "$4,377 million"), ("right", "4,812"), ("quoted", "4,377")]
    assert marks_in(stale) == []


def test_annotations_from_privacy_mode_still_mark_the_answer():
    [case] = survey_of(annotated(rag(WRONG_PERIOD), privacy=True)).worst

    assert marks_in(case) == [("faulty", "$4,377 million")]


@pytest.mark.parametrize(
    ("answer", "on", "name", "label", "score", "result"),
    [
        (WRONG_PERIOD, -1, "figures", "verified", None, "disagreed"),
        (WRONG_PERIOD, -1, "figures", "Wrong", None, "agreed"),
        (WRONG_PERIOD, -1, "figures", "unverified", None, "disagreed"),
        (WRONG_PERIOD, -1, "figures", "ask Maria", None, "incomparable"),
        (WRONG_PERIOD, -1, "diagnosis", "retrieval", 0, "disagreed"),
        (WRONG_PERIOD, -1, "diagnosis", "generation", 0, "agreed"),
        (WRONG_PERIOD, -1, "diagnosis", "wrong", None, "agreed"),
        (WRONG_PERIOD, 1, "review", "correct", None, "disagreed"),
        (WRONG_PERIOD, -1, "hallucination", None, 1, "incomparable"),
        (SOUND, -1, "user_feedback", "Thumbs down", None, "disagreed"),
        (SOUND, -1, "user_feedback", None, 1, "agreed"),
        (SOUND, -1, "tone", "formal", None, "incomparable"),
        (SOUND, 0, "retrieval_precision", None, 0.1, "disagreed"),
        (REFUSAL, -1, "correctness", "correct", 1, "disagreed"),
    ],
)
def test_sets_a_person_against_finrag(answer, on, name, label, score, result):
    spans = rag(answer)

    assert survey_of(annotated(spans, person(spans[on], name, label, score))).reviews == {result: 1}


def test_privacy_mode_keeps_every_text_off_the_page(tmp_path):
    spans = rag(f"ZEBRA: {WRONG_PERIOD}", f"ZEBRA: {QUESTION}", [INCOME.replace("Consolidated", "ZEBRA")])
    spans = with_metadata(spans, {"section": "ZEBRA"})
    spans = with_attributes(spans, {"user.id": "ZEBRA", "session.id": "ZEBRA", "tag.tags": ["ZEBRA"]})
    broken = replace(span("CHAIN", said(QUESTION)), error="ZEBRA")
    people = (person(spans[-1], "ZEBRA", "correct", explanation="ZEBRA"), person(spans[-1], "figures", "ZEBRA", 1))
    unindexed = span("CHAIN", said(QUESTION, REFUSAL) | {keys.HOP: True, f"{keys.ROUTING}.issuers": ["ZEBRA Corp"]})
    traces = annotated(spans, *people), annotated([broken]), annotated([unindexed])

    public, private = (write(tmp_path / "page.html", *traces, private=on).read_text() for on in (False, True))

    assert public.count("ZEBRA") >= 10
    assert "ZEBRA Corp" in public
    assert not any(text in private.lower() for text in ("zebra", "4,377", "4,812", "interest"))
    assert "Wrong period" in private
    assert "2 against finrag" in private
    assert spans[1].span_id in private


def test_memory_stops_growing():
    spans = rag(WRONG_PERIOD)
    judged = annotated(spans, person(spans[-1], "figures", "verified")).annotations
    survey, sizes = survey_of(most_listed=100), []
    for number in range(900):
        search, model, root = (replace(s, start=s.start + timedelta(hours=number)) for s in spans)
        root = replace(root, attributes=said(f"{QUESTION} {number}", WRONG_PERIOD))
        survey.add(bare(with_metadata([search, model, root], {"issuer": f"Bank {number}"}), *judged))
        if number in (299, 899):
            sizes.append(len(pickle.dumps(survey)))

    assert sizes[1] < 1.1 * sizes[0]
    assert dict(survey.splits["Issuer"].rows)[OTHERS].answers == 900 - MOST_NAMES


@settings(deadline=None, max_examples=30)
@given(st.lists(st.datetimes(min_value=datetime(1970, 1, 1), timezones=st.just(UTC)), min_size=1, max_size=8))
def test_a_timeline_keeps_every_answer_in_its_period(times):
    timeline, tally = Timeline(), Tally()
    tally.outcomes["verified"] = 1
    for when in times:
        timeline.add(when, tally)

    assert len(timeline.periods) <= MOST_PERIODS or timeline.unit == "century"
    assert sum(counted.answers for _, counted in timeline.periods) == len(times)
    for start, counted in timeline.periods:
        assert counted.answers == sum(timedelta() <= when - start < timeline.step for when in times)


def test_a_long_text_is_cut_between_words_around_its_mark():
    text = f"{'1,234,567 ' * 50}was 42 {'7,654,321 ' * 50}"

    before, mark, after = marked(text, [Mark(504, 506, "faulty")], 25)

    assert (before.text, mark.text, after.text) == (" … 1,234,567 1,234,567 was ", "42", " 7,654,321 7,654,321 … ")


@pytest.mark.parametrize(
    ("text", "header", "row"),
    [
        ("| | 2025 | 2024 |\r\n|---|---|---|\r\n| Sales | 42 | 7 |\r\n", ["", "2025", "2024"], ["Sales", "42", "7"]),
        (f"|Item|{'Q|' * 9}FY|\n{'|-' * 11}|\n|Sales|{'1|' * 9}42|", ["Item", "FY"], ["Sales", "42"]),
        ("| | 2025 | 2024 |\n|---|---|---|\n| Sales | 42 |", [], ["| Sales | 42 |"]),
        ("2025 2024\nSales 42 7\nCosts 1 2", [], ["Sales 42 7"]),
    ],
)
def test_quotes_the_row_of_a_figure(text, header, row):
    [exhibit] = exhibits(Passage(text), [Mark(text.index("42"), text.index("42") + 2, "quoted")])

    assert exhibit.header == header
    assert [["".join(run.text for run in cell).strip() for cell in cells] for cells in exhibit.rows] == [row]


def test_a_rare_fault_is_not_rounded_away():
    assert list(map(percent, (None, 0, 0.0001, 0.125, 0.9999, 1))) == ["–", "0%", "<0.1%", "12.5%", ">99.9%", "100%"]
