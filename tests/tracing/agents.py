"""Hand-made traces of an agent, with or without spans for its tools."""

import json
from dataclasses import replace

from finrag_evals import evaluate
from finrag_evals.spans import episodes_from_spans
from tests.tracing.traffic import said, span

RULES = "You are an analyst. Use only your tools."


def text(value):
    return value if isinstance(value, str) else json.dumps(value)


def agent(question, calls, answer, *, history=(), rules=RULES, tool_spans=True, description=""):
    """Each call is a tool's name, its arguments and its result. Spans are named for their part: tool-0, model-1."""
    root = span("AGENT", said(question, answer), seconds=100)
    messages = [{"role": "system", "content": rules}, *history, {"role": "user", "content": question}]
    spans = [root]

    def add(kind, name, attributes):
        made = span(kind, attributes, root, at=2 * len(spans))
        spans.append(replace(made, span_id=name, name=name))

    def ask(number, reply):
        add("LLM", f"model-{number}", said(text({"messages": messages}), text({"choices": [{"message": reply}]})))
        messages.append(reply)

    for number, (name, arguments, result) in enumerate(calls):
        request = {"id": f"c{number}", "type": "function", "function": {"name": name, "arguments": text(arguments)}}
        ask(number, {"role": "assistant", "tool_calls": [request]})
        if tool_spans:
            about = {"tool.name": name, "tool.description": description}
            add("TOOL", f"tool-{number}", said(text(arguments), text(result)) | about)
        messages.append({"role": "tool", "tool_call_id": f"c{number}", "content": text(result)})
    ask("last", {"role": "assistant", "content": answer})
    return spans


def judged(spans):
    (episode,) = episodes_from_spans(spans)
    evaluation = evaluate(episode)
    assert not evaluation.errors
    return evaluation


def verdict(spans):
    """The label of the figures, the diagnosis, and the span that it blames."""
    found = judged(spans).by_name
    return found["figures"].label, found["diagnosis"].label, found["diagnosis"].metadata.get("span_id")


def call_labels(spans):
    return [one.label for one in judged(spans).annotations if one.name == "tool_call"]
