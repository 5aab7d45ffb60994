"""Finds the question or answer in a span's input or output, which libraries wrap in JSON or replace by a repr."""

import re
from collections.abc import Sequence
from typing import Any

from finrag_evals.spans import attributes as keys
from finrag_evals.spans.span import parse_json

_QUESTION_KEYS = (
    *("question", "query", "query_str", "user_msg", "message", "input", "user_input", "prompt"),
    *("query_bundle", "str_or_query_bundle", "messages", "kwargs", "args", "data", "content", "text"),
)
_ANSWER_KEYS = (
    *("answer", "response", "response_txt", "result", "output", "output_text", "generation", "completion", "reply"),
    *("message", "messages", "choices", "generations", "blocks", "kwargs", "data", "content", "text"),
)
_USER_ROLES = ("user", "human")
_MODEL_ROLES = ("assistant", "ai", "model")
_DEEPEST = 8
_REPR = re.compile(
    r"""\s*(?:
        <[\w.]+\ object\b.*>\s*$       # <generator object>
      | <[A-Z]\w+\(                    # <NodeWithScore(node=...
      | [A-Z][a-z]+[A-Z]\w*\((?:\w+=|\))   # StopEvent(result=...
    )""",
    re.VERBOSE,
)
_ROLE_PREFIX = re.compile(r"^assistant: (?:None$)?")
_THOUGHT = re.compile(r"\s*Thought:")
_FINAL_ANSWER = re.compile(r"^\s*(?:Final )?Answer:\s*", re.MULTILINE)


def question_in(payload: str) -> str:
    text = _text(parse_json(payload), _QUESTION_KEYS, _USER_ROLES).strip()
    return "" if text == keys.REDACTED else text


def answer_in(payload: str) -> str:
    """Empty if there is none, as when it is still being streamed."""
    value = parse_json(payload)
    # A bare list is a retriever's or a splitter's result.
    return "" if isinstance(value, list) else spoken(_text(value, _ANSWER_KEYS, _MODEL_ROLES))


def spoken(reply: str) -> str:
    """A model's reply without its role and, in the ReAct format, without its thoughts and tool calls."""
    reply = _ROLE_PREFIX.sub("", reply)
    if _THOUGHT.match(reply):
        return "".join(_FINAL_ANSWER.split(reply, maxsplit=1)[1:])
    return reply if reply.strip() else ""


def strings_in(value: Any, depth: int = 0) -> list[str]:
    """Every text in a JSON value, but for what a model said earlier."""
    if isinstance(value, dict):
        value = [] if _role(value) in _MODEL_ROLES else list(value.values())
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return [text for item in value for text in strings_in(item, depth + 1)]
    return [value] if isinstance(value, str) else []


def _text(value: Any, names: Sequence[str], roles: Sequence[str], depth: int = 0) -> str:
    if isinstance(value, str):
        return "" if _REPR.match(value) else value
    if depth > _DEEPEST:
        return ""
    if isinstance(value, dict):
        role = _role(value)
        inner = [value[name] for name in names if name in value] if role is None or role in roles else []
    elif isinstance(value, list):
        # The last message is the latest. Only a question may be followed by others, such as a tool's.
        inner = value[::-1] if roles == _USER_ROLES else value[-1:]
    else:
        return ""
    return next(filter(None, (_text(item, names, roles, depth + 1) for item in inner)), "")


def _role(message: dict[str, Any]) -> str | None:
    role = str(message.get("role") or message.get("type")).lower()
    return role if role in (*_USER_ROLES, *_MODEL_ROLES, "system", "tool") else None
