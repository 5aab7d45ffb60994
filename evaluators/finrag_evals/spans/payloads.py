"""Finds the question or answer in a span's input or output, which libraries wrap in JSON or replace by a repr."""

import re
from collections.abc import Sequence
from typing import Any

from finrag_core import lexicon
from finrag_evals.span_values import as_text, parse_json, parse_literal, unquoted
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.messages import message_of, role_of

_QUESTION_KEYS = (
    *("question", "query", "query_str", "user_msg", "message", "input", "user_input", "prompt", "task"),
    *("query_bundle", "str_or_query_bundle", "new_message", "messages", "input_args", "inputs", "kwargs", "args"),
    *("data", "content", "text"),
)
_ANSWER_KEYS = (
    *("answer", "final_answer", "response", "response_txt", "result", "output", "output_text", "generation"),
    *("completion", "reply", "raw", "message", "messages", "choices", "generations", "blocks", "kwargs", "data"),
    *("content", "text"),
)
_DEEPEST = 8
_REPR = re.compile(
    r"""\s*(?:
        <[\w.]+\ object\b.*>\s*$       # <generator object>
      | <[A-Z]\w+\(                    # <NodeWithScore(node=...
      | [A-Z][a-z]+[A-Z]\w*\((?:\w+=|\))   # StopEvent(result=...
      | [a-z_]\w*='[^']*'\ [a-z_]\w*=   # id='7' source=..., as pydantic prints a model
    )""",
    re.VERBOSE,
)
_ROLE_PREFIX = re.compile(r"^assistant: (?:None$)?")
_THOUGHT = re.compile(r"\s*Thought:")
_FINAL_ANSWER = re.compile(r"^\s*(?:Final )?Answer:\s*", re.MULTILINE)
_REASONING = lexicon.pattern("reasoning_block")
_REASONING_FIELD = lexicon.pattern("reasoning_field")
_MARKED_ANSWER = lexicon.pattern("marked_answer")


def question_in(payload: str) -> str:
    text = _text(payload, _QUESTION_KEYS, "user").strip()
    return "" if text == keys.REDACTED else text


def answer_in(payload: str) -> str:
    """Empty if there is none, as when it is still being streamed."""
    # A bare list is a retriever's or a splitter's result.
    return "" if isinstance(parse_json(payload), list) else spoken(_text(payload, _ANSWER_KEYS, "assistant"))


def spoken(reply: str) -> str:
    """A model's reply without its role, its reasoning and, in the ReAct format, its thoughts and tool calls."""
    reply = _ROLE_PREFIX.sub("", reply)
    if "</" in reply:
        reply = _REASONING.sub("", reply).strip()
    if marked := _MARKED_ANSWER.search(reply):
        return (marked["tagged"] or marked["headed"] or "").strip()
    if _THOUGHT.match(reply):
        return "".join(_FINAL_ANSWER.split(reply, maxsplit=1)[1:])
    if isinstance(fields := parse_json(reply), dict) and any(map(_REASONING_FIELD.fullmatch, fields)):
        return structured_answer(fields)
    return reply if reply.strip() else ""


def structured_answer(fields: Any) -> str:
    """An answer that was given as fields, without those that hold reasoning. A lone field is the answer itself."""
    if isinstance(fields, dict):
        fields = {name: value for name, value in fields.items() if not _REASONING_FIELD.fullmatch(name)}
        if len(fields) == 1 and (isinstance(only := next(iter(fields.values())), str) or fields.keys() & _ANSWER_KEYS):
            fields = only
    return as_text(fields)


def unwrapped(value: Any) -> Any:
    """A decorator records a function's arguments as `args` and `kwargs`."""
    if not isinstance(value, dict) or not any(isinstance(value.get(key), dict | list) for key in ("args", "kwargs")):
        return value
    positional, named = value.get("args") or [], value.get("kwargs") or {}
    if isinstance(positional, dict) or not positional:
        return positional or named
    return [*positional, named] if named else positional[0] if len(positional) == 1 else positional


def strings_in(value: Any, depth: int = 0) -> list[str]:
    """Every text in a JSON value, but for what a model said earlier."""
    if isinstance(value, dict):
        value = [] if role_of(value) == "assistant" else list(value.values())
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return [text for item in value for text in strings_in(item, depth + 1)]
    return [value] if isinstance(value, str) else []


def _text(value: Any, names: Sequence[str], role: str, depth: int = 0) -> str:
    if isinstance(value, str) and (not depth or _REPR.match(value)):
        value = parse_literal(value)
    if isinstance(value, str):
        return "" if _REPR.match(value) else unquoted(value)
    if depth > _DEEPEST:
        return ""
    if isinstance(value, dict):
        if stated := role_of(value):
            message = message_of(stated, value)
            return message.text if message.role == role and not message.requests else ""
        inner = [value[name] for name in names if name in value]
    elif isinstance(value, list):
        # The last message is the latest. Only a question may be followed by others, such as a tool's.
        inner = value[::-1] if role == "user" else value[-1:]
    else:
        return ""
    return next(filter(None, (_text(item, names, role, depth + 1) for item in inner)), "")
