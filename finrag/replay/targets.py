"""Other systems to replay against: a Python function, or an HTTP address."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from finrag.addresses import http_address, may_use_proxy, without_secrets
from finrag.errors import FinragError, InputError, ServiceError
from finrag.files.answers import to_citation
from finrag.plugins import load_function
from finrag_evals import Passage, to_passages
from finrag_evals.episode import Citation, ToolCall

Target = Callable[..., Any]
"""Takes a question and perhaps a `history`, and returns a string or an object with an `answer`. It may be async."""
Messages = Sequence[Mapping[str, str]]

_SHAPE = 'a string or {"answer", "contexts"?, "citations"?, "tool_calls"?}'
_BAD_REQUEST = (400, 422)


@dataclass(frozen=True, slots=True)
class TargetReply:
    """`tool_calls` have no span. `traced` is whether a service said that it traces the request."""

    answer: str
    passages: tuple[Passage, ...] = ()
    citations: tuple[Citation, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    traced: bool = False


def load_target(target: str | Target, timeout: float, *, propagate: bool = False) -> tuple[str, Target]:
    """The target's name, without any credentials, and its function. `propagate` sends a service the trace's id."""
    if not isinstance(target, str):
        return getattr(target, "__name__", type(target).__name__), target
    if "://" not in target:
        return target, load_function(target, "target")
    if not (address := http_address(target)):
        raise InputError("A target must be module:function, or an address such as http://localhost:8000/ask.")
    endpoint = Endpoint(address, timeout, propagate)
    return endpoint.name, endpoint


def call_target(target: Target, question: str, history: Messages = ()) -> TargetReply:
    if isinstance(target, Endpoint):
        return target(question, history)
    returned = _call(target, question, list(history))
    return read_reply(asyncio.run(_awaited(returned)) if inspect.isawaitable(returned) else returned)


def _call(function: Target, question: str, history: Messages) -> Any:
    """Only a parameter named `history` gets it, since `**kwargs` could drop it unseen."""
    try:
        parameter = inspect.signature(function).parameters.get("history")
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        parameter = None
    if parameter is None and history:
        raise FinragError("The case has a history, which the target cannot take. Give it a parameter named `history`.")
    if parameter is None or (not history and parameter.default is not parameter.empty):
        return function(question)
    if parameter.kind is parameter.POSITIONAL_ONLY:
        return function(question, history)
    return function(question, history=history)


async def _awaited(pending: Awaitable[Any]) -> Any:
    return await pending


def read_reply(returned: Any) -> TargetReply:
    fields = returned if isinstance(returned, Mapping) else {"answer": returned}
    answer = fields.get("answer")
    if not isinstance(answer, str | int | float):
        got = f"the keys {', '.join(map(str, fields))}" if "answer" not in fields else type(answer).__name__
        raise FinragError(f"The target must return {_SHAPE}, but gave {got}.")
    try:
        passages = to_passages(fields.get("contexts"))
    except (ValueError, TypeError) as error:
        raise FinragError(f"The target's contexts cannot be read: {error}.") from error
    citations = tuple(map(_citation, _listed(fields.get("citations"))))
    return TargetReply(str(answer), passages, citations, tuple(map(_tool_call, _listed(fields.get("tool_calls")))))


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value] if value else []


def _tool_call(value: object) -> ToolCall:
    """Read a name, or a call as finrag, LangChain, OpenAI or Anthropic writes it."""
    fields = value if isinstance(value, Mapping) else {"name": value}
    if isinstance(function := fields.get("function"), Mapping):
        fields = {**fields, **function}
    if not isinstance(name := fields.get("name"), str) or not name.strip():
        raise FinragError('Each of the target\'s tool_calls must be a name or {"name", "arguments"?, "result"?}.')
    arguments = next((fields[key] for key in ("arguments", "args", "input") if fields.get(key) is not None), {})
    result, error = fields.get("result"), fields.get("error")
    result = None if result is None else _as_text(result)
    return ToolCall("", name, _as_text(arguments), result, str(error) if error else None)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _citation(value: object) -> Citation:
    if citation := to_citation({"document": value} if isinstance(value, str) else value):
        return citation
    raise FinragError('Each of the target\'s citations must be a file name or {"document", "page_index"?}.')


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A service. It is asked once: a retry could hide a flaky system, or charge for a second answer."""

    url: httpx.URL
    timeout: float
    propagate: bool

    @property
    def name(self) -> str:
        return without_secrets(self.url)

    def __call__(self, question: str, history: Messages = ()) -> TargetReply:
        body = {"question": question, **({"history": history} if history else {})}
        headers: dict[str, str] = {}
        if self.propagate:
            TraceContextTextMapPropagator().inject(headers)
        try:
            response = httpx.post(
                self.url, json=body, headers=headers, timeout=self.timeout, trust_env=may_use_proxy(self.url)
            )
        except httpx.TimeoutException as error:
            raise ServiceError(f"{self.name} gave no answer in {self.timeout:g} s. Raise llm_timeout.") from error
        except httpx.RequestError as error:
            raise ServiceError(f"Cannot reach {self.name} ({type(error).__name__}).") from error
        if not response.is_success:
            refused = history and response.status_code in _BAD_REQUEST
            cure = " The case has a history, so the service must take `history` in the body." if refused else ""
            raise ServiceError(f"{self.name} answered {response.status_code}.{cure}")
        return replace(read_reply(self._body(response)), traced="traceresponse" in response.headers)

    def _body(self, response: httpx.Response) -> Any:
        try:
            body = response.json()
        except ValueError as error:
            if response.text.lstrip().startswith("{") or "json" in response.headers.get("content-type", ""):
                raise ServiceError(f"{self.name} answered with broken JSON.") from error
            return response.text
        return response.text if isinstance(body, int | float) else body
