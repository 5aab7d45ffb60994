"""Chat messages, in the shapes that models' APIs, libraries and tracing conventions give them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from finrag_evals.span_values import as_text, parse_json, parse_literal, unquoted
from finrag_evals.spans import attributes as keys

_DEEPEST = 8
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "chatbot", "toolcall"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "toolresponse", "ipython"), "tool"),
}
_INSTRUCTIONS = ("system", "instructions", "system_instruction", "system_instructions", "system_prompt")
_ENVELOPES = (
    *("messages", "message", "input", "contents", "prompt", "choices", "generations", "output", "replies"),
    *("candidates", "content", "kwargs", "data"),
)
_BODIES = ("content", "contents", "parts", "blocks", "text")
_REQUESTS = ("tool_calls", "toolCalls", "function_call")
_IDS = ("tool_call_id", "call_id", "tool_use_id", "toolUseId", "toolCallId", "id")
_ARGUMENTS = ("arguments", "args", "input", "tool_kwargs", "parameters")
_OUTCOMES = ("result", "response", "output", "content")
_WRAPPING = frozenset(("type", "name", "status", "isError", "is_error", "structuredContent", "meta", "_meta", *_IDS))

# These are matched against a part's type or its only key, in lower case and without separators.
_REASONING = re.compile("reasoning|thinking|thought")
_RESULT = re.compile("(?:tool|function)(?:call)?(?:result|response|output|return)")
_REQUEST = re.compile("(?:tool|function)(?:call|use)|^function$")
_TEXT = re.compile("^(?:input|output)?(?:text|json|refusal)")


@dataclass(frozen=True, slots=True)
class ToolRequest:
    """A model's request for a tool. `arguments` are parsed, if they were JSON."""

    name: str
    arguments: Any
    id: str = ""


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What a tool gave back. `text` is None if it was not recorded."""

    text: str | None
    id: str = ""
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    """`role` is user, assistant, system or tool. `text` leaves out reasoning.

    It is `opaque` if it holds something that cannot be read, such as a file or a picture.
    """

    role: str
    text: str = ""
    requests: tuple[ToolRequest, ...] = ()
    results: tuple[ToolResult, ...] = ()
    opaque: bool = False

    @property
    def is_recorded(self) -> bool:
        texts = [self.text, *(result.text for result in self.results)]
        return bool(self.text or self.requests or self.results) and None not in texts and keys.REDACTED not in texts


def read_messages(value: Any, role: str | None = None, depth: int = 0) -> list[Message]:
    """The messages in a list of them, or in a whole request or response. `role` is for any that states none."""
    value = parse_literal(value)
    if depth > _DEEPEST:
        return []
    if isinstance(value, list | tuple):
        return [message for item in value for message in read_messages(item, role, depth + 1)]
    if not isinstance(value, Mapping):
        return [Message(role, value)] if role and isinstance(value, str) and value else []
    if stated := role_of(value):
        return [message_of(stated, value)]
    if _RESULT.search(kind := _kind(value)) or _REQUEST.search(kind):
        return [message_of("assistant", {"content": [value]})]
    if role and any(name in value for name in (*_BODIES, *_REQUESTS)):
        return [message_of(role, value)]
    inner = (read_messages(value[name], role, depth + 1) for name in _ENVELOPES if value.get(name))
    found = next(filter(None, inner), [])
    return [
        *(message_of("system", {"content": value[key]}) for key in _INSTRUCTIONS if found and value.get(key)),
        *found,
    ]


def role_of(fields: Mapping[str, Any]) -> str | None:
    if fields.get("role") == "function":
        return "tool"
    stated = _squashed(str(fields.get("role") or fields.get("type")).rpartition(".")[2])
    return _ROLES.get(stated if "role" in fields else stated.removesuffix("message"))


def message_of(role: str, fields: Mapping[str, Any]) -> Message:
    """One message from its fields, some of which a library may have nested."""
    for name in ("data", "additional_kwargs"):
        fields = {**inner, **fields} if isinstance(inner := fields.get(name), Mapping) else fields
    bodies = [fields[name] for name in _BODIES if fields.get(name) not in (None, "", [])]
    parts = [part for body in bodies for part in _parts(body)]
    asked = (request for name in _REQUESTS for request in _listed(parse_json(fields.get(name))))
    requests = [part for part in parts if isinstance(part, ToolRequest)] or list(filter(None, map(_request, asked)))
    results = tuple(part for part in parts if isinstance(part, ToolResult))
    text = "\n".join(dict.fromkeys(part for part in parts if isinstance(part, str) and part))
    if role == "tool" and not results:
        found = result_in(text or (bodies[0] if bodies else None))
        return Message(role, results=(ToolResult(found.text, _id(fields), found.failed or _has_failed(fields)),))
    return Message("tool" if results and not text else role, text, tuple(requests), results, None in parts)


def result_in(value: Any, depth: int = 0) -> ToolResult:
    """A tool's result, without the message or the content blocks that it may be wrapped in."""
    parsed = parse_literal(value) if depth < _DEEPEST else None
    if isinstance(parsed, Mapping):
        if role_of(parsed) == "tool":
            return next(iter(message_of("tool", parsed).results), ToolResult(None))
        held = [name for name in parsed if name not in _WRAPPING]
        is_addressed = held == ["response"] and "name" in parsed
        if held == ["content"] or is_addressed or (held == ["value"] and _TEXT.match(_kind(parsed))):
            return ToolResult(result_in(parsed[held[0]], depth + 1).text, failed=_has_failed(parsed))
        if _is_block(parsed):
            parsed = [parsed]
    if isinstance(parsed, list) and parsed and all(map(_is_block, parsed)):
        parts = list(_parts(parsed))
        inner = next((part for part in parts if isinstance(part, ToolResult)), None)
        return inner or result_in("\n".join(part for part in parts if isinstance(part, str)), depth + 1)
    return ToolResult(None if value is None else unquoted(as_text(value)))


def _parts(body: Any) -> Iterator[str | ToolRequest | ToolResult | None]:
    """The texts, requests and results in a message's body, and None for each part that cannot be read."""
    blocks = parse_json(body)
    if isinstance(body, str) and not (isinstance(blocks, list) and blocks and all(map(_is_block, blocks))):
        blocks = body
    for part in _listed(blocks):
        yield _part(part.get("message_content", part)) if isinstance(part, Mapping) else as_text(part)


def _part(fields: Any) -> str | ToolRequest | ToolResult | None:
    if not isinstance(fields, Mapping):
        return as_text(fields)
    kind = _kind(fields)
    inner = next((v for k, v in fields.items() if _squashed(k) == kind and isinstance(v, Mapping)), fields)
    if _REASONING.search(kind) or fields.get("thought"):
        return ""
    if _RESULT.search(kind):
        found = result_in(next((inner[name] for name in _OUTCOMES if name in inner), None))
        return ToolResult(found.text, _id(inner), found.failed or _has_failed(inner))
    if _REQUEST.search(kind):
        return _request(inner if "id" not in fields else fields) or ""
    if isinstance(document := fields.get("document") or fields.get("source"), Mapping):
        is_text = document.get("type", "text") == "text"
        return as_text(document.get("content") or document.get("data")) or None if is_text else None
    text = next((fields[name] for name in ("text", "content", "json", "refusal", "document") if name in fields), None)
    return as_text(text) if text is not None and (not kind or _TEXT.match(kind) or kind == "document") else None


def _request(fields: Any) -> ToolRequest | None:
    if not isinstance(fields, Mapping):
        return None
    for name in ("tool_call", "function"):
        fields = {**fields, **inner} if isinstance(inner := fields.get(name), Mapping) else fields
    name = fields.get("name") or fields.get("tool_name") or fields.get("toolName")
    arguments = next((fields[key] for key in _ARGUMENTS if fields.get(key) is not None), None)
    return ToolRequest(str(name), parse_literal(arguments), _id(fields)) if name else None


def _kind(fields: Mapping[str, Any]) -> str:
    """What a part is, by its type or else by the key that holds its content."""
    if stated := fields.get("type") or fields.get("block_type") or fields.get("part_kind"):
        return _squashed(str(stated))
    named = (_squashed(name) for name, value in fields.items() if isinstance(value, Mapping))
    return next((name for name in named if any(one.search(name) for one in (_REASONING, _RESULT, _REQUEST))), "")


def _is_block(value: Any) -> bool:
    """Whether it is a part of a message, and not a record that happens to have a text."""
    if not isinstance(value, Mapping):
        return False
    kind, names = _kind(value), {name for name, field in value.items() if field not in (None, [], {})}
    is_text = len(names - {"type", "annotations", "citations"}) == 1 and bool(names & {"text", "json", "content"})
    return (is_text and kind in ("", "text", "json")) or any(k.search(kind) for k in (_REASONING, _RESULT, _REQUEST))


def _has_failed(fields: Mapping[str, Any]) -> bool:
    return fields.get("status") == "error" or any(fields.get(name) is True for name in ("error", "is_error", "isError"))


def _id(fields: Mapping[str, Any]) -> str:
    return next((str(fields[name]) for name in _IDS if fields.get(name)), "")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _squashed(name: str) -> str:
    return str(name).lower().replace("_", "").replace("-", "")
