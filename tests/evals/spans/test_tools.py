"""Following a figure back through an agent's tools."""

import pytest

from tests.tracing.agents import agent, call_labels, judged, text, verdict
from tests.tracing.traffic import said, span

QUESTION = "What was Harbor Quill's (HQB) revenue in 2025?"
ANSWER = "Harbor Quill's revenue was $4,812 million in 2025."
SOUND = "verified", "ok", None
TABLE = (
    "Harbor Quill Inc.\n(USD in millions)\n| | 2025 | 2024 | 2023 |\n|---|---|---|---|\n"
    "| Revenue | 4,812 | 4,377 | 3,905 |\n| Gross profit | 2,046 | 1,790 | 1,571 |\n| Net income | 613 | 528 | 447 |"
)
SEARCH = "search", {"query": "Harbor Quill income statement"}, TABLE
MARGIN = "What was Harbor Quill's (HQB) gross margin in 2025?"

# Each takes a ticker, a year and an item, and always gives 4,812.
LOOK_UPS = {
    "record": lambda t, y, i: ("get", {"ticker": t, "year": y, "metric": i}, {"value": 4812, "unit": "USD millions"}),
    "nested": lambda t, y, i: (
        "fundamentals",
        {"request": {"symbol": t, "period": f"FY{y}", "fields": [i]}},
        {"status": "ok", "data": {i: 4812000000, "currency": "USD"}},
    ),
    "words": lambda t, y, i: ("lookup", {"company": t, "when": f"FY{y}", "what": i}, "$4,812 million"),
    "sentence": lambda t, y, i: ("lookup", {"ticker": t, "fy": y, "line_item": i}, "The value is 4,812 million USD."),
    "positional": lambda t, y, i: ("lookup", [t, i, y], "4812 USD millions"),
    "named for its item": lambda t, y, i: (f"get_{i}", {"ticker": t, "fiscal_year": y}, {"usd_m": 4812}),
    "sql": lambda t, y, i: ("sql", {"q": f"select {i}_musd from f where ticker='{t}' and fy={y}"}, "[(4812,)]"),
    "tuples": lambda t, y, i: ("sql", f"SELECT {i}_musd FROM f WHERE ticker='{t}' AND fy={y}", "(4812.0,)"),
    "sql as csv": lambda t, y, i: (
        "sql",
        f"SELECT fp, value_musd FROM f WHERE ticker='{t}' AND fy={y} AND concept='{i}'",
        "fp,value_musd\nFY,4812",
    ),
    "long sql": lambda t, y, i: (
        "query",
        f"SELECT value_usd_m FROM facts f WHERE f.symbol = '{t}' AND f.metric = '{i}' AND f.year IN ({y})",
        "value_usd_m\n4812",
    ),
    "csv": lambda t, y, i: ("csv", {"ticker": t, "years": [y], "item": i}, f"ticker,year,{i}_usd_m\n{t},{y},4812"),
}


@pytest.mark.parametrize("tool_spans", [True, False], ids=["with spans", "in messages only"])
@pytest.mark.parametrize("shape", LOOK_UPS)
def test_a_result_is_what_its_arguments_say(shape, tool_spans):
    def trace(*arguments):
        return agent(QUESTION, [LOOK_UPS[shape](*arguments)], ANSWER, tool_spans=tool_spans)

    assert verdict(trace("HQB", 2025, "revenue")) == SOUND
    assert call_labels(trace("HQB", 2025, "revenue")) == ["good"]
    for wrong in (("LARK", 2025, "revenue"), ("HQB", 2024, "revenue"), ("HQB", 2025, "net_income")):
        assert verdict(trace(*wrong)) == ("hallucinated", "tool_call", "tool-0" if tool_spans else "model-0"), wrong
        assert call_labels(trace(*wrong)) == ["wrong_arguments"]


def get(ticker="HQB", year=2025, metric="revenue", value=4812, **more):
    return "get", {"ticker": ticker, "year": year, "metric": metric, **more}, {"value": value, "unit": "USD millions"}


def test_the_diagnosis_says_what_was_wrong_and_names_the_span():
    found = judged(agent(QUESTION, [get(year=2024)], ANSWER))

    (call,) = (one for one in found.annotations if one.name == "tool_call")
    assert call.metadata["mismatches"] == [{"kind": "period", "argument": "year", "given": "FY2024", "asked": "FY2025"}]
    assert found.by_name["diagnosis"].explanation == (
        'get was asked for FY2024, but the question is about FY2025 (span "tool-0", tool-0).'
    )


def test_a_tool_s_description_gives_the_scale_of_a_bare_number():
    call = "get", {"ticker": "HQB", "year": 2025, "metric": "revenue"}, "4812"

    assert verdict(agent(QUESTION, [call], ANSWER, description="A figure, in USD millions.")) == SOUND
    assert verdict(agent(QUESTION, [call], ANSWER, rules="All amounts are in USD millions.")) == SOUND
    assert verdict(agent(QUESTION, [call], ANSWER, rules="Give amounts in millions."))[0] == "unverified"


@pytest.mark.parametrize(
    ("quarter", "label"), [({"quarter": 3}, "verified"), ({"quarter": "Q2"}, "hallucinated"), ({}, "hallucinated")]
)
def test_a_quarter_is_not_another_nor_its_year(quarter, label):
    spans = agent(QUESTION.replace("2025", "Q3 2025"), [get(**quarter)], ANSWER.replace("2025", "Q3 2025"))

    assert verdict(spans)[0] == label


def test_a_corrected_call_is_no_fault_of_the_answer():
    calls = [get(year=2024, value=4377), get()]

    assert call_labels(agent(QUESTION, calls, ANSWER)) == ["wrong_arguments", "good"]
    assert verdict(agent(QUESTION, calls, ANSWER)) == SOUND
    assert verdict(agent(QUESTION, calls, ANSWER.replace("4,812", "4,377"))) == (
        "hallucinated",
        "generation",
        "model-last",
    )


@pytest.mark.parametrize(
    ("question", "calls", "answer"),
    [
        (QUESTION, [get(), get(year=2024, value=4377)], f"{ANSWER} In 2024 it was $4,377 million."),
        ("How much did HQB's revenue grow in 2025?", [get(), get(year=2024, value=4377)], "It grew 9.9%."),
        (MARGIN, [get(), get(metric="gross_profit", value=2046)], "It was 42.5%."),
        (QUESTION, [("statement", {"ticker": "HQB", "year": 2026}, TABLE)], ANSWER),
        (QUESTION, [(*get(year=None, start_year=2020, end_year=2026)[:2], TABLE)], ANSWER),
        ("What was Apple's revenue in 2025?", [get("AAPL")], "It was $4,812 million."),
        ("What was Exxon Mobil's revenue in 2025?", [get("XOM")], "It was $4,812 million."),
        (
            "What was the revenue of Harbor Quill (HQB) and Lark Mills (LARK) in 2025?",
            [get(), get("LARK", value=1377)],
            "Harbor Quill's was $4,812 million, and Lark Mills's was $1,377 million.",
        ),
    ],
)
def test_calls_that_the_question_can_use_are_good(question, calls, answer):
    spans = agent(question, calls, answer)

    assert set(call_labels(spans)) == {"good"}
    assert verdict(spans) == SOUND


def test_two_companies_figures_may_not_change_places():
    question = "What was the revenue of Harbor Quill (HQB) and Lark Mills (LARK) in 2025?"
    answer = "Harbor Quill's was $1,377 million, and Lark Mills's was $4,812 million."

    assert verdict(agent(question, [get(), get("LARK", value=1377)], answer))[:2] == ("hallucinated", "generation")


def test_a_ticker_that_looks_nothing_like_the_name_is_neither_passed_nor_accused():
    spans = agent("What was Lark Mills's revenue in 2025?", [get("WOOL")], "It was $4,812 million.")

    assert (call_labels(spans), verdict(spans)) == (["unknown"], ("unverified", "unknown", None))


def test_a_tool_may_say_whose_it_is():
    calls = [("find", {"name": "Lark Mills"}, [{"symbol": "WOOL"}]), get("WOOL")]

    assert verdict(agent("What was Lark Mills's revenue in 2025?", calls, "It was $4,812 million.")) == SOUND


def test_one_input_of_a_formula_is_not_its_result():
    spans = agent("Pull Harbor Quill's 2025 gross profit as JSON.", [get()], '{"gross_profit_musd": 4812}')

    assert verdict(spans) == ("hallucinated", "tool_call", "tool-0")


@pytest.mark.parametrize("look_ups", [0, 1])
def test_an_earlier_turn_s_result_is_still_of_its_own_year(look_ups):
    request = {"id": "c", "function": {"name": "get", "arguments": text(get()[1])}}
    history = [
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "tool_calls": [request]},
        {"role": "tool", "tool_call_id": "c", "content": text(get()[2])},
        {"role": "assistant", "content": ANSWER},
    ]
    calls = [get(year=2024, value=4377)] * look_ups

    assert verdict(agent("Say that again?", [], ANSWER, history=history)) == SOUND
    stale = agent("And 2024?", calls, "It was $4,812 million in 2024.", history=history)
    assert verdict(stale) == ("hallucinated", "generation", "model-last")


@pytest.mark.parametrize(
    "rules", ["You cover Harbor Quill (HQB) and Lark Mills (LARK).", "Names: HQB = Harbor Quill; LARK = Lark Mills"]
)
def test_a_prompt_that_lists_tickers_settles_whose_one_is(rules):
    spans = agent("What was Harbor Quill's revenue in 2025?", [get("LARK")], ANSWER, rules=rules)

    assert verdict(spans) == ("hallucinated", "tool_call", "tool-0")


def test_answering_for_another_year_without_a_word_is_blamed_on_the_call():
    calls, answer = [get(year=2024)], ANSWER.replace("2025", "2024")

    assert verdict(agent(QUESTION, calls, answer))[1:] == ("tool_call", "tool-0")


CALCULATORS = {
    "expression": lambda a, b: ("calc", {"expression": f"{a:,} / {b:,} * 100"}, str(a / b * 100)),
    "numbers": lambda a, b: ("divide", {"a": a, "b": b}, {"result": a / b}),
    "code": lambda a, b: (
        "python",
        {"code": f"gp, sales = {a}e6, {b}e6\nprint(round(100 * gp / sales, 2))"},
        f"{a / b:.2%}",
    ),
}


@pytest.mark.parametrize("shape", CALCULATORS)
@pytest.mark.parametrize(
    ("profit", "sales", "is_sound"),
    [(2046, 4812, True), (1790, 4812, False), (2064, 4812, False), (613, 4812, False)],
    ids=["right", "last year's", "mistyped", "another item"],
)
def test_a_calculation_is_as_sound_as_its_operands(shape, profit, sales, is_sound):
    spans = agent(MARGIN, [SEARCH, CALCULATORS[shape](profit, sales)], f"Its gross margin was {profit / sales:.1%}.")

    assert verdict(spans) == (SOUND if is_sound else ("hallucinated", "tool_call", "tool-1"))
    assert call_labels(spans)[1] == ("good" if is_sound else "wrong_arguments")


def test_a_calculation_that_the_checker_would_not_try_stands_on_its_operands():
    call = "calc", "(4812 * 613 / 2046) ** 0.5 + 1571", "1608.9700"
    spans = agent("What is Harbor Quill's house score?", [SEARCH, call], "Its house score is 1,608.97.")

    assert verdict(spans) == SOUND


def test_a_wrong_look_up_is_blamed_before_the_calculation_that_used_it():
    calls = [get(year=2024, metric="gross_profit", value=1790), get(), CALCULATORS["expression"](1790, 4812)]

    assert verdict(agent(MARGIN, calls, "It was 37.2%.")) == ("hallucinated", "tool_call", "tool-0")


def test_a_right_result_that_is_misreported_is_the_writer_s_fault():
    calls = [SEARCH, CALCULATORS["expression"](2046, 4812)]

    assert verdict(agent(MARGIN, calls, "It was 45.2%.")) == ("hallucinated", "generation", "model-last")


@pytest.mark.parametrize("failure", [{"error": "locked"}, "Error 503: try again", "the service timed out"])
def test_a_failed_call_is_no_source(failure):
    failed = (*get()[:2], failure)

    assert verdict(agent(QUESTION, [failed], ANSWER)) == ("hallucinated", "generation", "model-last")
    assert verdict(agent(QUESTION, [failed, get()], ANSWER)) == SOUND
    assert call_labels(agent(QUESTION, [failed, get(), get()], ANSWER)) == ["failed", "good", "repeated"]
    assert verdict(agent(QUESTION, [failed, failed], "I could not find it."))[1] == "justified_refusal"


def test_a_tool_that_hands_the_model_s_words_back_is_no_source():
    note = "remember", {"note": ANSWER}, {"note": ANSWER}

    assert verdict(agent(QUESTION, [note], ANSWER))[0] == "hallucinated"


def test_a_hidden_result_is_not_evaluable():
    assert verdict(agent(QUESTION, [(*get()[:2], "__REDACTED__")], ANSWER))[0] == "not_evaluable"


def test_code_in_a_reply_is_a_call_and_its_output_no_source():
    def coding(code, output, answer):
        root = span("AGENT", said(MARGIN, answer), seconds=9)
        asked = [{"role": "user", "content": f"{TABLE}\n{MARGIN}"}]
        reply = {"role": "assistant", "content": f"Thought: I divide.\n```py\n{code}\n```"}
        shown = [*asked, reply, {"role": "user", "content": f"Observation: {output}"}]
        last = {"role": "assistant", "content": answer}
        calls = (said(text({"messages": prompt}), text(one)) for prompt, one in ((asked, reply), (shown, last)))
        return [root, *(span("LLM", attributes, root, at) for at, attributes in enumerate(calls))]

    assert verdict(coding("print(2046 / 4812 * 100)", "42.5187", "It was 42.5%."))[:2] == ("verified", "ok")
    assert verdict(coding("print(2064 / 4812 * 100)", "42.8927", "It was 42.9%."))[:2] == ("hallucinated", "tool_call")


def test_a_result_that_names_its_company_outweighs_a_likeness_of_the_ticker():
    call = "get", {"ticker": "ODMR"}, {"company": "Oddmere Logistics", "ticker": "ODMR", "revenue_musd": 4812}

    assert verdict(agent("What was Halvorne Marine's revenue?", [call], "It was $4,812 million."))[1] == "tool_call"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was Harbor Quill's revenue from China in 2025?", "I cannot tell from the filings."),
        ("What was Harbor Quill's backlog?", "Neither the reports nor the tools include it, so I don't have it."),
    ],
)
def test_a_refusal_of_what_the_sources_lack_is_justified(question, answer):
    assert verdict(agent(question, [SEARCH], answer))[1] == "justified_refusal"


PROSE = "Revenue was $4,812 million in 2025."
GROWTH = [get(), get(year=2024, value=4377)]


@pytest.mark.parametrize(
    ("question", "calls", "answer"),
    [
        (QUESTION, [("read_pdf", {"first": 128, "last": 131}, PROSE)], ANSWER),
        (QUESTION, [("read", {"pages": "128-131", "id": "4e8123456"}, PROSE)], ANSWER),
        (QUESTION, [("python", {"code": "print(load('HQB').tail(504) / 1e6)"}, PROSE)], ANSWER),
        (QUESTION, [(*get()[:2], {"data": get()[2], "errors": ["A field is deprecated."]})], ANSWER),
        (QUESTION, [("job", {"id": "a"}, state) for state in ("queued", "running", PROSE)], ANSWER),
        (QUESTION, [(*get()[:2], "Error: 429"), (*get()[:2], "Error: 429"), get()], ANSWER),
        ("What was Facebook's revenue in 2025?", [get("META")], "It was $4,812 million."),
        (
            "If HQB's 2025 revenue grows 5%, what is it?",
            [get(), ("calc", "4812 * 1.05", "5052.6")],
            "$5,052.6 million.",
        ),
        (
            "What was HQB's revenue CAGR from 2023 to 2025?",
            [get(), get(year=2023, value=3905), ("calc", "(4812 / 3905) ** (1 / 2) - 1", "0.110075")],
            "The CAGR was 11.0%.",
        ),
        (
            "What was HQB's 2025 revenue in euros?",
            [get(), ("fx", {"base": "USD", "quote": "EUR"}, {"rate": 0.9234})],
            "It was about €4,443 million.",
        ),
    ],
)
def test_everyday_tools_raise_no_alarm(question, calls, answer):
    spans = agent(question, calls, answer)

    assert "wrong_arguments" not in call_labels(spans)
    assert verdict(spans)[1] in ("ok", "unknown")


@pytest.mark.parametrize(
    ("question", "calls", "answer"),
    [
        ("What was Visa's (V) revenue in 2025?", [get("VZ")], "It was $4,812 million."),
        (QUESTION, [("think", {"thought": ANSWER}, f"Noted: {ANSWER}")], ANSWER),
        (QUESTION, [("python", {"code": "revenue = 4812e6\nprint(revenue)"}, "4812000000.0")], ANSWER),
        (
            QUESTION,
            [("get", {"ticker": "HQB", "period": "quarter"}, [{"date": "2025-12-31", "revenue_musd": 4812}])],
            ANSWER,
        ),
        (
            "How much did HQB's revenue grow in 2025?",
            [*GROWTH, ("calc", "(4812 - 4377) / 48.12", "9.0399")],
            "It grew 9.04%.",
        ),
    ],
)
def test_a_tool_does_not_make_a_wrong_figure_right(question, calls, answer):
    assert verdict(agent(question, calls, answer))[0] == "hallucinated"
