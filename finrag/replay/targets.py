"""Other systems to replay against: a Python function, or an HTTP address."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from finrag.addresses import http_address, may_use_proxy, without_secrets
from finrag.errors import FinragError, InputError, ServiceError
from finrag.files.answers import to_citation
from finrag.plugins import load_function
from finrag_evals import Passage, to_passages
from finrag_evals.episode import Citation

Target = Callable[[str], Any]
"""Takes a question, and returns a string or `{"answer", "contexts"?, "citations"?}`. It may be async."""

_SHAPE = 'a string or {"answer", "contexts"?, "citations"?}'


@dataclass(frozen=True, slots=True)
class Reply:
    answer: str
    passages: tuple[Passage, ...] = ()
    citations: tuple[Citation, ...] = ()


def load_target(target: str | Target, timeout: float) -> tuple[str, Target]:
    """The target's name, without any credentials, and its function."""
    if not isinstance(target, str):
        return getattr(target, "__name__", type(target).__name__), target
    if "://" not in target:
        return target, load_function(target, "target")
    if not (address := http_address(target)):
        raise InputError("A target must be module:function, or an address such as http://localhost:8000/ask.")
    endpoint = _Endpoint(address, timeout)
    return endpoint.name, endpoint


def call_target(target: Target, question: str) -> Reply:
    returned = target(question)
    return read_reply(asyncio.run(_awaited(returned)) if inspect.isawaitable(returned) else returned)


async def _awaited(pending: Awaitable[Any]) -> Any:
    return await pending


def read_reply(returned: Any) -> Reply:
    fields = returned if isinstance(returned, Mapping) else {"answer": returned}
    answer = fields.get("answer")
    if not isinstance(answer, str | int | float):
        got = f"the keys {', '.join(map(str, fields))}" if "answer" not in fields else type(answer).__name__
        raise FinragError(f"The target must return {_SHAPE}, but gave {got}.")
    cited = fields.get("citations") or []
    try:
        passages = to_passages(fields.get("contexts"))
    except (ValueError, TypeError) as error:
        raise FinragError(f"The target's contexts cannot be read: {error}.") from error
    return Reply(str(answer), passages, tuple(map(_citation, cited if isinstance(cited, list | tuple) else [cited])))


def _citation(value: object) -> Citation:
    if citation := to_citation({"document": value} if isinstance(value, str) else value):
        return citation
    raise FinragError('Each of the target\'s citations must be a file name or {"document", "page_index"?}.')


@dataclass(frozen=True, slots=True)
class _Endpoint:
    """Asks once: a retry could hide a flaky system, or charge for a second answer."""

    url: httpx.URL
    timeout: float

    @property
    def name(self) -> str:
        return without_secrets(self.url)

    def __call__(self, question: str) -> Any:
        try:
            response = httpx.post(
                self.url, json={"question": question}, timeout=self.timeout, trust_env=may_use_proxy(self.url)
            )
        except httpx.TimeoutException as error:
            raise ServiceError(f"{self.name} gave no answer in {self.timeout:g} s. Raise llm_timeout.") from error
        except httpx.RequestError as error:
            raise ServiceError(f"Cannot reach {self.name} ({type(error).__name__}).") from error
        if not response.is_success:
            raise ServiceError(f"{self.name} answered {response.status_code}.")
        return self._body(response)

    def _body(self, response: httpx.Response) -> Any:
        try:
            body = response.json()
        except ValueError as error:
            if response.text.lstrip().startswith("{") or "json" in response.headers.get("content-type", ""):
                raise ServiceError(f"{self.name} answered with broken JSON.") from error
            return response.text
        return response.text if isinstance(body, int | float) else body
