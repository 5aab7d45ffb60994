"""A prompt and its reply, whichever provider gave it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from llama_index.core.llms import ChatResponse

_THINKING = re.compile(r"(?s)<think>.*?(?:</think>|$)|^.*?</think>")
# Tokenizers for small models spend a token on each digit and each mark, so a table costs far more than prose.
_TOKEN = re.compile(r" ?[A-Za-z]{1,5}|\s+|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Prompt:
    """`schema` is the JSON schema that the reply must follow, if any."""

    system: str
    user: str
    schema: Mapping[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """The text without any thinking. `cut_off` says that the model stopped at the token limit."""

    text: str
    cut_off: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


def estimate_tokens(text: str) -> int:
    """More than common tokenizers give, since none is at hand for an arbitrary model."""
    return len(_TOKEN.findall(text))


def read_response(response: "ChatResponse") -> Reply:
    raw = response.raw
    choice = next(iter(_field(raw, "choices") or ()), None)
    reason = _field(raw, "done_reason", "stop_reason") or _field(choice, "finish_reason")
    usage = _field(raw, "usage")
    return Reply(
        _THINKING.sub("", response.message.content or "").strip(),
        cut_off=reason in ("length", "max_tokens"),
        prompt_tokens=_field(usage, "prompt_tokens", "input_tokens"),
        completion_tokens=_field(usage, "completion_tokens", "output_tokens"),
    )


def _field(source: object, *names: str) -> Any:
    values = (source.get(name) if isinstance(source, Mapping) else getattr(source, name, None) for name in names)
    return next((value for value in values if value is not None), None)
