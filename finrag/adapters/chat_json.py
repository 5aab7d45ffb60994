"""Chat messages as Phoenix, OpenAI and LangChain write them in JSON."""

from collections.abc import Mapping
from typing import Any

from finrag_evals.episode import Turn

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "model": "assistant"}


def read_messages(value: Any) -> list[Turn] | None:
    """What the user and the assistant said in a message or a list of them, or None if the value is neither.

    System and tool messages are left out, and so are those without text, such as a call of a tool.
    """
    messages = value if isinstance(value, list | tuple) else [value]
    if not all(map(_is_message, messages)):
        return None
    said = ((_ROLES.get(str(one.get("role") or one.get("type")).lower()), _text(one)) for one in messages)
    return [Turn(role, text) for role, text in said if role and text]


def _is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and ("role" in value or {"type", "content"} <= value.keys())


def _text(message: Mapping[str, Any]) -> str:
    content = message.get("content") or message.get("contents") or ""
    if not isinstance(content, list | tuple):
        return str(content)
    parts = (part if isinstance(part, Mapping) else {"text": part} for part in content)
    return "\n".join(str(part["text"]) for part in parts if part.get("text") and part.get("type") != "reasoning")
