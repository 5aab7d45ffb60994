"""Episodes from hand-made OpenInference spans, whole and damaged."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag_evals import evaluate
from finrag_evals.spans import awaited, episodes_from_spans
from tests.tracing.harbor import INCOME, QUESTION, SOUND, STAFF, WRONG_PERIOD
from tests.tracing.traffic import chat, documents, rag, said, span, without

HEADCOUNT = "How many people did Harbor Quill employ?"


def episode_of(spans):
    (episode,) = episodes_from_spans(spans)
    return episode


def shown(spans):
    return [passage.text for passage in episode_of(spans).passages]


def with_model(attributes, passages=(INCOME, STAFF)):
    search, model, root = rag(passages=passages)
    return [search, replace(model, attributes=attributes), root]


def waits(spans):
    return awaited(spans, episodes_from_spans(spans)) is not None


@pytest.mark.parametrize(
    "prompt",
    [
        f"Context: {' '.join(INCOME.split())} Question: {QUESTION}",
        json.dumps({"context": [INCOME], "question": QUESTION}),
        repr([INCOME]),
    ],
    ids=["lines joined", "json", "repr"],
)
def test_recognises_a_passage_however_the_prompt_spells_it(prompt):
    assert shown(with_model(chat(prompt, SOUND))) == [INCOME]


def test_only_the_part_of_a_passage_that_fitted_counts():
    head = INCOME.rpartition("\n")[0]

    (text,) = shown(with_model(chat(f"{STAFF[:20]}\n{head}\n\n{QUESTION}", SOUND)))

    assert "4,377" in text
    assert "310" not in text


def test_the_end_of_a_passage_may_come_without_its_start():
    (text,) = shown(with_model(chat(f"{STAFF.partition('7,140')[2]}\n{QUESTION}", SOUND)))

    assert text.strip() == "people at the end of 2025, in 212 branches across four states."


def test_a_table_that_the_user_pasted_is_a_source():
    root = span("CHAIN", said(f"{INCOME}\n{QUESTION}", SOUND))

    assert shown([span("LLM", chat(root.input, SOUND), root), root]) == [INCOME]


def test_a_sentence_window_stands_for_its_sentence():
    search, model, root = with_model(chat(f"{INCOME}\n{QUESTION}", SOUND), passages=[INCOME.splitlines()[-2]])
    window = {"retrieval.documents.0.document.metadata": json.dumps({"window": INCOME})}

    assert shown([replace(search, attributes=search.attributes | window), model, root]) == [INCOME]


def test_figures_in_the_prompt_are_sources_but_instructions_and_metadata_are_not():
    fact = "The dividend is $1.20 a share."
    search, model, root = with_model(chat(f"{fact}\n{STAFF}\nfile_size: 963934\n{INCOME}\nUse 150 words.", SOUND))
    size = {"retrieval.documents.0.document.metadata.file_size": 963934}

    assert shown([replace(search, attributes=search.attributes | size), model, root]) == [INCOME, STAFF, fact]


@pytest.mark.parametrize("attributes", [said(answer=SOUND), said(QUESTION, SOUND), said("__REDACTED__", SOUND)])
def test_without_a_prompt_the_retrieved_passages_stand_in(attributes):
    assert shown(with_model(attributes)) == [INCOME, STAFF]


def test_without_a_prompt_a_reranker_has_the_last_word():
    search, model, root = with_model(said(answer=SOUND))
    reranker = span("RERANKER", documents(STAFF, prefix="reranker.output_documents"), root, at=2)

    assert shown([search, reranker, model, root]) == [STAFF]


def test_a_lone_model_call_is_checked_against_its_prompt():
    episode = episode_of([span("LLM", chat(f"{INCOME}\n\n{QUESTION}", WRONG_PERIOD))])

    assert (episode.question, [passage.text for passage in episode.passages]) == (QUESTION, [INCOME])


def test_what_a_tool_returned_is_a_source():
    root = span("AGENT", said(QUESTION, SOUND))
    tool = span("TOOL", said('{"year": 2025}', "4812") | {"tool.name": "ledger"}, root, at=1)

    assert shown([tool, span("LLM", chat(f"{QUESTION}\nResult: 4812", SOUND), root, at=2), root]) == [
        '{"period": "FY2025", "value": "4812"}'
    ]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ({"query": QUESTION}, {"result": SOUND, "source_documents": [STAFF]}),
        ({"messages": [{"role": "user", "content": QUESTION}]}, {"choices": [{"message": {"content": SOUND}}]}),
        (
            {"messages": [{"type": "human", "content": "Hi"}, {"type": "human", "content": QUESTION}]},
            {"messages": [{"type": "human", "content": QUESTION}, {"type": "ai", "data": {"content": SOUND}}]},
        ),
    ],
)
def test_unwraps_json(question, answer):
    search, _, root = rag()

    episode = episode_of([search, replace(root, attributes=said(json.dumps(question), json.dumps(answer)))])

    assert (episode.question, episode.answer) == (QUESTION, SOUND)


def under_a_request(*traces):
    request = span("UNKNOWN", {"http.method": "POST"}, seconds=60)
    moved = (replace(s, trace_id=request.trace_id, parent_id=s.parent_id or request.span_id) for t in traces for s in t)
    return [*moved, request]


def test_the_verdict_goes_on_the_root_even_if_that_is_an_http_request():
    spans = under_a_request(rag())

    episode = episode_of(spans)

    assert (episode.span_id, episode.question, episode.answer) == (spans[-1].span_id, QUESTION, SOUND)


def test_questions_that_share_a_trace_are_judged_apart():
    first, second = rag(passages=[INCOME]), rag(WRONG_PERIOD, passages=[STAFF])

    episodes = episodes_from_spans(under_a_request(first, second))

    assert [(e.span_id, e.answer, e.passages[0].text, len(e.passages)) for e in episodes] == [
        (first[-1].span_id, SOUND, INCOME, 1),
        (second[-1].span_id, WRONG_PERIOD, STAFF, 1),
    ]


def test_each_search_of_an_agent_is_a_hop_and_the_failed_one_is_named():
    root = span("AGENT", said(f"{QUESTION} {HEADCOUNT}", SOUND), seconds=10)
    tools = [span("TOOL", said(question), root, at=at) for at, question in enumerate((QUESTION, HEADCOUNT), 1)]
    found = (documents(INCOME), {})
    searches = [span("RETRIEVER", said(t.input) | texts, t) for t, texts in zip(tools, found, strict=True)]

    episode = episode_of([*searches, *tools, span("LLM", chat(INCOME, SOUND), root, at=5), root])

    assert [hop.question for hop in episode.hops] == [QUESTION, HEADCOUNT]
    assert evaluate(episode).by_name["weakest_hop"].metadata["span_id"] == tools[1].span_id


def test_a_root_without_output_waits_for_its_model():
    search, model, root = rag()
    root = without(root, "output.value")
    rewriting = span("LLM", chat("Rewrite the question.", QUESTION), root)

    assert waits([root])
    assert waits([rewriting, search, root])
    assert evaluate(episode_of([rewriting, search, root])).by_name["figures"].label == "not_evaluable"
    assert not waits([rewriting, search, model, root])
    assert episode_of([rewriting, search, model, root]).answer == SOUND


def test_a_root_that_is_stored_before_its_children_waits_for_them():
    assert waits(rag()[-1:])


def test_spans_whose_root_never_comes_can_still_be_judged():
    search, model, _ = rag()

    assert waits([search, model])
    episode = episode_of([search, model])
    assert (episode.span_id, episode.question, episode.answer) == (model.span_id, QUESTION, SOUND)


def test_a_failed_run_waits_for_nothing_and_blames_the_span_that_broke():
    search, model, root = rag()
    broken = replace(model, attributes=chat(INCOME, ""), error="Timeout")
    spans = [search, broken, replace(without(root, "output.value"), error="Timeout")]

    diagnosis = evaluate(episode_of(spans)).by_name["diagnosis"]

    assert not waits(spans)
    assert (diagnosis.label, diagnosis.metadata["span_id"]) == ("error", model.span_id)


def test_a_prompt_that_was_cut_off_is_not_evaluable():
    prompt = f"{STAFF * 3}{INCOME}"
    cut = chat(prompt[:200], SOUND) | {"input.value": json.dumps({"prompt": prompt})[:200]}

    assert "200 characters" in episode_of(with_model(cut)).unreadable


@pytest.mark.parametrize("lost", ["0.document.content", "1.document.content"])
def test_a_gap_among_the_documents_is_not_evaluable(lost):
    search, model, root = rag(passages=[INCOME, STAFF, HEADCOUNT])

    assert "lost some" in episode_of([without(search, f"retrieval.documents.{lost}"), model, root]).unreadable


def test_a_hidden_answer_is_not_evaluable():
    assert "hidden" in episode_of(rag("__REDACTED__")).unreadable


@pytest.mark.parametrize(
    "other",
    [
        span("UNKNOWN", {"http.route": "/health"}),
        span("EMBEDDING", said(INCOME, "[0.1]")),
        span("RETRIEVER", said(QUESTION) | documents(INCOME)),
    ],
)
def test_other_work_is_no_episode(other):
    assert episodes_from_spans([other]) == []


_KINDS = st.sampled_from(["CHAIN", "LLM", "RETRIEVER", "RERANKER", "TOOL", "AGENT", "UNKNOWN"])
_KEYS = st.sampled_from([*said("", ""), *documents("", ""), *chat("", ""), "llm.prompts", "finrag.hop"])
_VALUES = st.sampled_from([QUESTION, INCOME, SOUND, "", "{", '{"input": [null]}', "[1]", 7, True, ("a", "b")])


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(_KINDS, st.dictionaries(_KEYS, _VALUES), st.integers(-1, 6)), min_size=1, max_size=7))
def test_any_shape_of_trace_gives_episodes_that_name_its_own_spans(shapes):
    root = span("CHAIN", {})
    spans = [
        replace(root, span_id=str(number), parent_id=str(parent) if parent >= 0 else None, kind=kind, attributes=held)
        for number, (kind, held, parent) in enumerate(shapes)
    ]

    for episode in episodes_from_spans(spans):
        parts = (episode, *episode.hops, *episode.all_steps, *episode.retrievals, *episode.tool_calls)
        assert {part.span_id for part in parts} <= {span.span_id for span in spans}
