"""One exchange in each tracing convention and each API's shape, and what each of its texts is."""

import json
from dataclasses import replace

import pytest

from finrag_core.mentions.follow_ups import standing_alone
from finrag_evals import check
from finrag_evals.spans import episodes_from_spans
from tests.evals.spans.test_tools import ANSWER, QUESTION, SEARCH, SOUND, TABLE, get
from tests.tracing.agents import agent, judged, text, verdict
from tests.tracing.traffic import chat, said, span

ARGUMENTS, RESULT = get(year=2024)[1], text(get()[2])
CALL = {"id": "c", "type": "function", "function": {"name": "get", "arguments": text(ARGUMENTS)}}
THOUGHT = "Was it $9,999 million? No."


def flat(prefix, value):
    if not isinstance(value, dict | list):
        return {prefix: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, member in members for key, leaf in flat(f"{prefix}.{name}", member).items()}


def model(attributes, events=()):
    return replace(span("UNKNOWN", attributes), events=tuple(events))


def bodies(request, response):
    return span("LLM", said(text(request), text(response)))


OPENAI = [
    {"role": "user", "content": QUESTION},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": RESULT},
]
SHAPES = {
    "openinference": span(
        "LLM",
        flat(
            "llm.input_messages",
            [{"message": m | ({"tool_calls": [{"tool_call": CALL}]} if "tool_calls" in m else {})} for m in OPENAI],
        )
        | flat(
            "llm.output_messages.0.message",
            {
                "role": "assistant",
                "contents": [
                    {"message_content": {"type": "reasoning", "text": THOUGHT}},
                    {"message_content": {"type": "text", "text": ANSWER}},
                ],
            },
        ),
    ),
    "genai": model(
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": text(
                [
                    {"role": "user", "parts": [{"type": "text", "content": QUESTION}]},
                    {"role": "assistant", "parts": [{"type": "tool_call", "name": "get", "arguments": ARGUMENTS}]},
                    {"role": "tool", "parts": [{"type": "tool_call_response", "response": json.loads(RESULT)}]},
                ]
            ),
            "gen_ai.output.messages": text(
                [
                    {
                        "role": "assistant",
                        "parts": [{"type": "reasoning", "content": THOUGHT}, {"type": "text", "content": ANSWER}],
                    }
                ]
            ),
        }
    ),
    "genai numbered": model(
        flat("gen_ai.prompt", [OPENAI[0], {"role": "assistant", "tool_calls": [CALL["function"]]}, OPENAI[2]])
        | flat("gen_ai.completion", [{"role": "assistant", "content": f"<think>{THOUGHT}</think>{ANSWER}"}])
    ),
    "genai content events": model(
        {"gen_ai.request.model": "m"},
        [
            ("gen_ai.content.prompt", {"gen_ai.prompt": text(OPENAI)}),
            ("gen_ai.content.completion", {"gen_ai.completion": ANSWER}),
        ],
    ),
    "genai message events": model(
        {"gen_ai.operation.name": "chat"},
        [
            *((f"gen_ai.{m['role']}.message", {key: text(value) for key, value in m.items()}) for m in OPENAI),
            ("gen_ai.choice", {"message": text({"content": ANSWER})}),
        ],
    ),
    "a vendor's prefix": model(
        {
            "acme.span.type": "llm",
            "acme.input": text(OPENAI),
            "acme.output": text({"role": "assistant", "content": ANSWER}),
        }
    ),
    "responses": bodies(
        {
            "input": [
                OPENAI[0],
                {"type": "function_call", "call_id": "c", **CALL["function"]},
                {"type": "function_call_output", "call_id": "c", "output": RESULT},
            ]
        },
        {
            "output": [
                {"type": "reasoning", "summary": [{"text": THOUGHT}]},
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]},
            ]
        },
    ),
    "content blocks": bodies(
        {
            "messages": [
                OPENAI[0],
                {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "get", "input": ARGUMENTS}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": RESULT}]},
            ]
        },
        {"role": "assistant", "content": [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": ANSWER}]},
    ),
    "keyed parts": bodies(
        {
            "contents": [
                {"role": "user", "parts": [{"text": QUESTION}]},
                {"role": "model", "parts": [{"function_call": {"name": "get", "args": ARGUMENTS}}]},
                {"role": "user", "parts": [{"function_response": {"name": "get", "response": json.loads(RESULT)}}]},
            ]
        },
        {
            "candidates": [
                {"content": {"role": "model", "parts": [{"text": THOUGHT, "thought": True}, {"text": ANSWER}]}}
            ]
        },
    ),
    "reprs": bodies(
        {
            "messages": [
                f"Chat(_role=<Role.USER: 'user'>, _content=[Text(text={QUESTION!r})])",
                f"Chat(_role=<Role.AI: 'ai'>, _content=[ToolCall(tool_name='get', arguments={ARGUMENTS!r})])",
                f"Chat(_role=<Role.TOOL: 'tool'>, _content=[ToolResult(result={RESULT!r}, by=<function f at 0x1>)])",
            ]
        },
        {"replies": [f"Chat(_role=<Role.AI: 'ai'>, _content=[Text(text={ANSWER!r})])"]},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_convention_gives_the_same_episode(shape):
    (episode,) = episodes_from_spans([SHAPES[shape]])

    assert (episode.question, episode.answer) == (QUESTION, ANSWER)
    assert [(call.name, json.loads(call.arguments), call.result) for call in episode.tool_calls] == [
        ("get", ARGUMENTS, RESULT)
    ]
    assert verdict([SHAPES[shape]]) == ("hallucinated", "tool_call", episode.span_id)


def test_a_lone_call_that_asks_for_a_tool_is_no_answer():
    assert episodes_from_spans([bodies({"messages": OPENAI[:1]}, OPENAI[1])]) == []


def test_spans_without_their_messages_say_how_to_record_them():
    (episode,) = episodes_from_spans([model({"gen_ai.operation.name": "chat", "gen_ai.request.model": "m"})])

    assert "CAPTURE_MESSAGE_CONTENT" in episode.unreadable


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("final_answer", {"reasoning": THOUGHT, "answer": ANSWER}),
        ("Figure", {"item": "revenue", "year": 2025, "value": 4812, "unit": "USD millions"}),
    ],
)
def test_a_final_tool_call_is_the_answer(tool, fields):
    request = {"role": "assistant", "tool_calls": [{"function": {"name": tool, "arguments": text(fields)}}]}
    spans = [bodies({"messages": [{"role": "user", "content": f"{TABLE}\n{QUESTION}"}]}, request)]

    assert verdict(spans) == SOUND
    assert not episodes_from_spans(spans)[0].tool_calls


@pytest.mark.parametrize(
    "prompt",
    [
        f"{TABLE}\n\nSummarise the results.",
        f"Summarise the results.\n{TABLE}",
        f"{TABLE}\nTask: Summarise the results.",
    ],
)
def test_an_imperative_is_a_question(prompt):
    (episode,) = episodes_from_spans([span("LLM", chat(prompt, ANSWER))])

    assert (episode.question, verdict([span("LLM", chat(prompt, ANSWER))])) == ("Summarise the results.", SOUND)


COPIED = "Harbor Quill's order backlog was $7,310 million in 2025."


@pytest.mark.parametrize(
    "rules",
    [
        f'Be brief. Format example: "{COPIED}"',
        f"Be brief, e.g. {COPIED}",
        f"Answer like this: {COPIED}",
        f"<example>\n{COPIED}\n</example>",
        f"## Examples\nQ: What was the backlog?\n\nA: {COPIED}\n\n## Rules\nBe brief.",
        f"Example of a good answer:\n{COPIED}",
        f"Here is an example:\nUser: What was the backlog?\nAssistant: {COPIED}",
    ],
)
def test_a_prompt_s_example_is_no_evidence(rules):
    spans = agent("What was Harbor Quill's order backlog in 2025?", [SEARCH], COPIED, rules=rules)

    assert verdict(spans) == ("hallucinated", "generation", "model-last")
    assert "example in the prompt" in judged(spans).by_name["figures"].explanation


@pytest.mark.parametrize(
    "rules",
    [
        f"Be brief.\n{COPIED}",
        f'Example: "Debt was $1,234 million."\n{COPIED}',
        f"Example:\nDebt was $1,234 million.\n\nContext:\n{COPIED}",
        f"Context:\nDemand was strong. For example, {COPIED}",
    ],
)
def test_a_prompt_s_facts_are(rules):
    assert verdict(agent("What was Harbor Quill's order backlog in 2025?", [], COPIED, rules=rules)) == SOUND


@pytest.mark.parametrize(
    ("question", "answer", "label"),
    [
        ("Revenue was $5,190 million in 2025, right?", "Yes, revenue was $5,190 million in 2025.", "hallucinated"),
        ("Revenue was $4,812 million in 2025, right?", "Yes, revenue was $4,812 million in 2025.", "verified"),
        ("Revenue was $5,190 million in 2025, right?", "No, it was $4,812 million, not $5,190 million.", "verified"),
        ("I have 2025 revenue at $5,190 million.\nIs that so?", "That's right: $5,190 million.", "hallucinated"),
        ("Why was revenue $5,190 million in 2025?", "Revenue was $5,190 million in 2025.", "hallucinated"),
        (
            "If 2025 revenue were $5,190 million, what is half?",
            "Half of $5,190 million is $2,595 million.",
            "unverified",
        ),
    ],
)
def test_the_user_s_own_figure_is_no_evidence(question, answer, label):
    assert verdict(agent(question, [SEARCH], answer))[0] == label


def test_a_company_s_figure_without_any_source_is_hallucinated():
    assert verdict(agent(QUESTION, [], ANSWER)) == ("hallucinated", "generation", "model-last")


@pytest.mark.parametrize(
    "spans",
    [
        agent("What is a healthy gross margin?", [], "Software firms reach 75%."),
        [bodies({"messages": OPENAI[:1], "previous_response_id": "r"}, {"role": "assistant", "content": ANSWER})],
        [
            bodies(
                {"messages": OPENAI[:1], "tools": [{"type": "file_search"}]}, {"role": "assistant", "content": ANSWER}
            )
        ],
        [
            bodies(
                {"messages": [{"role": "user", "content": [{"type": "file"}, {"type": "text", "text": QUESTION}]}]},
                {"role": "assistant", "content": ANSWER},
            )
        ],
        [span("CHAIN", said(QUESTION, ANSWER))],
        agent("Say it again.", [], ANSWER, history=[OPENAI[0], {"role": "assistant", "content": ANSWER}]),
    ],
    ids=["general knowledge", "kept by the server", "searched by the server", "a file", "no model", "an earlier turn"],
)
def test_but_not_where_a_source_may_be_out_of_sight(spans):
    assert verdict(spans)[0] == "not_evaluable"


HISTORY = [OPENAI[0], {"role": "assistant", "content": ANSWER}]


@pytest.mark.parametrize(
    ("follow_up", "full"),
    [
        ("What about 2023?", "What was Harbor Quill's (HQB) revenue in FY2023?"),
        ("And the year before?", "What was Harbor Quill's (HQB) revenue in FY2024?"),
        ("And Q2?", "What was Harbor Quill's (HQB) revenue in Q2 FY2025?"),
        ("Same for net income, please", "What was Harbor Quill's (HQB) net income in 2025?"),
        ("How about Lark Mills?", "What was Lark Mills revenue in 2025?"),
        ("How did that compare with 2023?", "How did that compare with 2023 (Harbor Quill's (HQB), revenue, 2025)?"),
        ("What was Lark Mills's debt?", "What was Lark Mills's debt?"),
    ],
)
def test_a_follow_up_is_spelled_out(follow_up, full):
    assert standing_alone(follow_up, [QUESTION, "Thanks!"]) == full


@pytest.mark.parametrize(
    ("figure", "label"), [("4,377", "verified"), ("3,905", "hallucinated"), ("528", "hallucinated")]
)
def test_a_follow_up_is_judged_with_its_history(figure, label):
    question, answer = "And the year before?", f"It was ${figure} million."

    assert verdict(agent(question, [SEARCH], answer, history=HISTORY))[0] == label
    assert check(answer, [TABLE], question, history=HISTORY)["figures"].label == label


def test_a_follow_up_s_call_is_held_to_the_whole_question():
    spans = agent("And the year before?", [get(year=2023, value=3905)], "It was $3,905 million.", history=HISTORY)

    assert verdict(spans) == ("hallucinated", "tool_call", "tool-0")


def test_an_earlier_answer_s_figure_is_undecided_where_its_source_is_in_another_trace():
    answer = "It was $4,377 million in 2024, against $4,812 million in 2025."

    assert verdict(agent("And 2024?", [get(year=2024, value=4377)], answer, history=HISTORY))[0] == "unverified"


def test_a_row_may_have_a_history(cli, tmp_path):
    row = {"question": "And 2024?", "answer": "It was $528 million.", "contexts": [TABLE]}
    (tmp_path / "rows.jsonl").write_text(f"{text(row | {'history': HISTORY})}\n{text(row | {'history': ['Hi']})}\n")

    done = cli("check", tmp_path / "rows.jsonl", "--json")

    assert [row["annotations"]["figures"]["label"] for row in done.rows] == ["hallucinated"]
    assert (done.returncode, "each turn must be" in done.stderr) == (2, True)
