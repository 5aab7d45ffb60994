"""Brings a span of any tracing convention to one shape: OpenInference's kinds and attributes, and its messages.

It reads OpenInference, and OpenTelemetry's GenAI conventions from the first (numbered prompts, then events) to the
current ones. Attributes that a vendor has under its own prefix are known by their last word, such as `.input`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from finrag_evals.span_values import as_text, parse_json
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.messages import Message, message_of, read_messages, role_of
from finrag_evals.spans.span import Span, nested_at

_KINDS = {
    **dict.fromkeys(("chat", "text_completion", "completion", "generate_content", "llm", "chat_model"), "LLM"),
    **dict.fromkeys(("generation",), "LLM"),
    **dict.fromkeys(("execute_tool", "tool"), "TOOL"),
    **dict.fromkeys(("invoke_agent", "agent"), "AGENT"),
    **dict.fromkeys(("invoke_workflow", "workflow", "task", "chain"), "CHAIN"),
    **dict.fromkeys(("retrieval", "retriever"), "RETRIEVER"),
    **dict.fromkeys(("embeddings", "embedding"), "EMBEDDING"),
    **dict.fromkeys(("rerank", "reranker"), "RERANKER"),
}
_OPERATION = "gen_ai.operation.name"
_STATES_A_KIND = re.compile(r"(?i).*(?:span|observation|request)[._]?(?:kind|type)")
_OF_A_MODEL = ("gen_ai.request.model", "gen_ai.input.messages", "gen_ai.prompt", "gen_ai.completion")
_SAME_AS = {
    keys.TOOL_NAME: re.compile(r"(?i).*\btool(?:[._]?call)?[._]name"),
    keys.TOOL_DESCRIPTION: re.compile(r".*\btool\.description"),
    keys.MODEL: re.compile(r"gen_ai\.(?:response|request)\.model"),
    keys.SESSION: re.compile(r"gen_ai\.conversation\.id|.*\.session[._]id"),
    keys.INPUT: re.compile(
        r".*(?:[._](?:input|arguments|args|llm_request|prompt|prompt\.messages|query\.text)|Inputs)"
    ),
    keys.OUTPUT: re.compile(r".*(?:[._](?:output|result|(?:llm|tool)_response|response\.(?:text|object))|Outputs)"),
}
_PLACEHOLDERS = ("", "{}", "null", "N/A")
_OF_THE_TRANSPORT = ("http.", "url.", "db.", "rpc.", "process.", "code.", "messaging.")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(?P<role>\w+)\.message")
_REPLY_EVENT = "gen_ai.choice"
_CONVERSING = ("LLM", "AGENT", "TOOL")


def normalised(span: Span) -> Span:
    """The same span, with whatever OpenInference would have said of it. What it does say stands."""
    attributes = dict(span.attributes)
    is_foreign = span.kind == "UNKNOWN" or any(key.startswith("gen_ai.") for key in attributes)
    if not is_foreign and span.kind != "LLM":
        return span
    for _, fields in span.events:
        attributes = {key: value for key, value in fields.items() if key.startswith("gen_ai.")} | attributes
    kind = _kind(span, attributes)
    if is_foreign:
        # Phoenix makes up an output from the reply's id and model.
        if isinstance(output := parse_json(attributes.get(keys.OUTPUT)), dict) and output.keys() <= {"id", "model"}:
            del attributes[keys.OUTPUT]
        attributes |= dict(_equivalents(attributes))
    if kind == "RETRIEVER":
        attributes = dict(_documents(attributes)) | attributes
    span = replace(span, kind=kind, attributes=attributes)
    if kind not in _CONVERSING:
        return span
    span = replace(span, messages=_best(_prompts(span)), replies=_best(_replies(span)))
    if kind != "LLM":
        attributes |= dict(_in_and_out(span))
    return span


def is_without_text(span: Span) -> bool:
    """Whether it is a model's call in the GenAI conventions, which record messages only if they are told to."""
    return span.kind == "LLM" and _OPERATION in span.attributes and not (span.messages or span.replies or span.output)


def _kind(span: Span, attributes: Mapping[str, Any]) -> str:
    """Phoenix calls any span with messages LLM, so a stated operation comes first."""
    if operation := _KINDS.get(str(attributes.get(_OPERATION))):
        return operation if span.kind in ("UNKNOWN", "LLM") else span.kind
    if span.kind != "UNKNOWN":
        return span.kind
    stated = (str(value).strip('"').lower() for key, value in attributes.items() if _STATES_A_KIND.fullmatch(key))
    if kind := next(filter(None, map(_KINDS.get, stated)), None):
        return kind
    if any(map(_SAME_AS[keys.TOOL_NAME].fullmatch, attributes)):
        return "TOOL"
    return (
        "LLM" if _OPERATION not in attributes and any(key.startswith(_OF_A_MODEL) for key in attributes) else "UNKNOWN"
    )


def _equivalents(attributes: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    texts = {
        key: value
        for key, value in sorted(attributes.items())
        if isinstance(value, str) and value not in _PLACEHOLDERS and not key.startswith((*_OF_THE_TRANSPORT, "llm."))
    }
    for name, pattern in _SAME_AS.items():
        if name not in attributes and (key := next(filter(pattern.fullmatch, texts), None)):
            yield name, texts[key]


def _documents(attributes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    if any(key.startswith(keys.DOCUMENTS) for key in attributes):
        return
    listed = parse_json(nested_at(attributes, "gen_ai.retrieval.documents") or attributes.get(keys.OUTPUT))
    for position, document in enumerate(listed if isinstance(listed, list) else ()):
        fields = document if isinstance(document, dict) else {"content": document}
        text = fields.get("content") or fields.get("page_content") or fields.get("text")
        for name, value in (fields | {"content": text}).items():
            if name in ("id", "content", "score", "metadata") and value is not None:
                yield f"{keys.DOCUMENTS}.{position}.document.{name}", value


def _prompts(span: Span) -> Iterator[list[Message]]:
    """Each record of the prompt. GenAI's comes first, since Phoenix loses some tool results in converting it."""
    held = span.attributes
    told = nested_at(held, "gen_ai.system_instructions") or held.get("system_prompt")
    system = [message_of("system", {"content": told})] if told else []
    for found in (read_messages(nested_at(held, "gen_ai.input.messages"), "user"), list(_events(span, replies=False))):
        yield [*system, *found] if found and found[0].role != "system" else found
    yield read_messages(nested_at(held, keys.MESSAGES), "user")
    yield read_messages(nested_at(held, "gen_ai.prompt"), "user")
    yield read_messages(span.input) if span.kind == "LLM" else []


def _replies(span: Span) -> Iterator[list[Message]]:
    held = span.attributes
    yield read_messages(nested_at(held, "gen_ai.output.messages"), "assistant")
    yield list(_events(span, replies=True))
    yield read_messages(nested_at(held, keys.REPLIES), "assistant")
    yield read_messages(nested_at(held, "gen_ai.completion"), "assistant")
    if span.kind == "LLM":
        output = read_messages(span.output)
        # What ends with the user or a tool is a prompt that a step has prepared.
        yield [one for one in output if one.role == "assistant"] if output and output[-1].role == "assistant" else []
        requests = next((value for key, value in held.items() if key.endswith(".toolCalls")), None)
        yield [message_of("assistant", {"tool_calls": requests})] if requests else []


def _events(span: Span, *, replies: bool) -> Iterator[Message]:
    """Some libraries list their events in an attribute."""
    listed = parse_json(span.attributes.get("events"))
    inline = [(e.get("event.name"), e) for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
    for name, attributes in (*span.events, *inline):
        body = parse_json(attributes.get("gen_ai.event.content"))
        fields = body if isinstance(body, dict) else attributes
        if replies and name == _REPLY_EVENT:
            said = parse_json(message := nested_at(fields, "message"))
            is_whole = isinstance(said, dict) and not said.keys().isdisjoint(("role", "content", "tool_calls"))
            yield message_of("assistant", said if is_whole else {"content": message})
        elif not replies and (found := _MESSAGE_EVENT.fullmatch(str(name))):
            yield message_of(role_of({"role": found["role"]}) or "user", fields)


def _best(records: Iterable[list[Message]]) -> tuple[Message, ...]:
    """The first record that is complete or, if none is, the one with the most in it."""
    best: list[Message] = []
    for record in filter(None, records):
        if all(message.is_recorded for message in record):
            return tuple(record)
        best = max(best or record, record, key=lambda messages: sum(message.is_recorded for message in messages))
    return tuple(best)


def _in_and_out(span: Span) -> Iterator[tuple[str, str]]:
    """An agent's or a tool's input and output, where it has them only as messages."""
    given = (message for message in reversed(span.messages) if message.role == "user" or span.kind == "TOOL")
    for key, message in ((keys.INPUT, next(given, None)), (keys.OUTPUT, span.replies[-1] if span.replies else None)):
        if message and key not in span.attributes:
            arguments = [request.arguments for request in message.requests if span.kind == "TOOL"]
            held = (*arguments, *(result.text for result in message.results if span.kind == "TOOL"), message.text)
            if text := next(filter(None, map(as_text, held)), ""):
                yield key, text
