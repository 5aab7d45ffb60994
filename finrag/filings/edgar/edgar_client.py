"""Requests to EDGAR on the SEC's terms: a named sender, under ten requests a second, and patience."""

import re
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Self, TypeVar

import httpx
import tenacity

from finrag.errors import InputError, ServiceError
from finrag.files.text import replacing

ARCHIVE_HOST = "https://www.sec.gov"
DATA_HOST = "https://data.sec.gov"
REQUESTS_PER_SECOND = 8
ATTEMPTS = 5
_MAX_PAUSE_SECONDS = 60
_TIMEOUT_SECONDS = 30
_SENDER = re.compile(r"[!-~][ -~]* \S+@\S+\.[!-~]+", re.ASCII)

T = TypeVar("T")


class NotOnEdgarError(ServiceError):
    """EDGAR answered, and has nothing at that address."""


class Edgar:
    """A connection to EDGAR, or to a `mirror` that stands in for both of its hosts."""

    def __init__(
        self, user_agent: str | None, mirror: str | None = None, *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        headers = {"User-Agent": _checked_sender(user_agent)}
        self._mirror = _checked_mirror(mirror) if mirror else None
        self._http = httpx.Client(headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True)
        self._sleep = sleep
        self._last_request = float("-inf")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def read(self, path: str) -> bytes:
        return self._request(path, httpx.Response.read)

    def download(self, path: str, target: Path) -> None:
        """`target` appears only once all of it has arrived."""

        def save(response: httpx.Response) -> None:
            with replacing(target) as draft, draft.open("wb") as file:
                if not sum(map(file.write, response.iter_bytes())):
                    raise httpx.ReadError("the reply was empty")

        self._request(path, save)

    def _request(self, path: str, consume: Callable[[httpx.Response], T]) -> T:
        url = (self._mirror or (DATA_HOST if path.startswith("/submissions/") else ARCHIVE_HOST)) + path
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_pause,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            result: T = retrying(self._attempt, url, consume)
        except httpx.HTTPStatusError as error:
            raise _refusal(error.response.status_code, path) from error
        except httpx.HTTPError as error:
            raise ServiceError(f"EDGAR did not deliver {path} ({error}); check the connection and retry.") from error
        return result

    def _attempt(self, url: str, consume: Callable[[httpx.Response], T]) -> T:
        self._sleep(max(0, self._last_request + 1 / REQUESTS_PER_SECOND - time.monotonic()))
        self._last_request = time.monotonic()
        with self._http.stream("GET", url) as response:
            return consume(response.raise_for_status())


def _checked_sender(user_agent: str | None) -> str:
    sender = (user_agent or "").strip()
    if not (sender.isascii() and _SENDER.fullmatch(sender)):
        raise InputError(
            "The SEC asks who is downloading: give a name and an e-mail address, in ASCII, as in"
            ' --user-agent "Ada Lovelace ada@example.com" or FINRAG_EDGAR_USER_AGENT.'
        )
    return sender


def _checked_mirror(mirror: str) -> str:
    if not re.fullmatch(r"https?://[\w.\[\]:-]+?(?::\d{1,5})?(?:/\S*)?", mirror):
        raise InputError("The setting edgar_url must be an http:// or https:// address.")
    return mirror.rstrip("/")


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS
    return isinstance(error, httpx.TransportError | httpx.DecodingError)


def _pause(state: tenacity.RetryCallState) -> float:
    """As long as the server asks, or else twice as long as the last time."""
    error = state.outcome.exception() if state.outcome else None
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx.HTTPStatusError) else ""
    return min(float(asked) if asked.isdecimal() else 2.0**state.attempt_number / 4, _MAX_PAUSE_SECONDS)


def _refusal(status: int, path: str) -> ServiceError:
    if status == HTTPStatus.NOT_FOUND:
        return NotOnEdgarError(f"EDGAR has no {path}.")
    if status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return ServiceError(f"EDGAR refused {path} (HTTP {status}); check the User-Agent, or wait ten minutes.")
    return ServiceError(f"EDGAR failed on {path} (HTTP {status}); try again later.")
