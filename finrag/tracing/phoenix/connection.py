"""HTTP to Phoenix: the address, the API key, retries, and failures that name their cure."""

import os
from collections.abc import Sequence
from typing import Any, Self
from urllib.parse import unquote

import httpx
import tenacity
from opentelemetry.sdk.trace import ReadableSpan

from finrag.addresses import http_address, may_use_proxy, without_secrets
from finrag.errors import InputError, ServiceError
from finrag.settings import Settings

PATIENCE_SECONDS = 90.0
"""How long a request is retried once Phoenix has been seen alive: enough for it to restart."""
FIRST_PATIENCE_SECONDS = 5.0
TIMEOUT = httpx.Timeout(60, connect=5)


class UnreachableError(ServiceError):
    """A failure that may pass."""


class BusyError(UnreachableError):
    """Phoenix is up, and asks for time."""


class NotFoundError(ServiceError):
    """Phoenix does not have the project or span."""


class RejectedError(ServiceError):
    """Phoenix will not take this request as it is."""


class Connection:
    """Thread-safe. `url` holds no credentials, so it can be shown."""

    def __init__(self, url: str, api_key: str | None = None, patience: float = PATIENCE_SECONDS) -> None:
        if not (address := http_address(url.strip() if "://" in url else f"http://{url.strip()}")):
            raise InputError("PHOENIX_COLLECTOR_ENDPOINT must be an address such as http://localhost:6006.")
        self.url = without_secrets(address).rstrip("/").removesuffix("/v1/traces")
        self._patience = patience
        self._seen_alive = False
        self._client = httpx.Client(
            base_url=self.url,
            auth=(address.username, address.password) if address.userinfo and not api_key else None,
            headers=_headers(api_key),
            timeout=TIMEOUT,
            trust_env=may_use_proxy(address),
        )

    @classmethod
    def open(cls, settings: Settings, patience: float = PATIENCE_SECONDS) -> Self:
        """Connect to the user's Phoenix if one is set, else to the embedded one, which is started if need be."""
        from finrag.services import phoenix_url

        key = settings.phoenix_api_key
        return cls(settings.phoenix_url or phoenix_url(settings), key.get_secret_value() if key else None, patience)

    def close(self) -> None:
        self._client.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Send a request that is safe to repeat, with back-off while the failure is one that may pass."""
        patience = self._patience if self._seen_alive else min(self._patience, FIRST_PATIENCE_SECONDS)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(UnreachableError),
            wait=tenacity.wait_exponential(multiplier=0.25, max=5) + tenacity.wait_random(0, 0.25),
            stop=tenacity.stop_after_delay(patience),
            reraise=True,
        )
        return retrying(self._attempt, method, path, **options)

    def json(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        try:
            return response.json()
        except ValueError as error:
            raise ServiceError(f"{self.url} does not answer like Phoenix. Check PHOENIX_COLLECTOR_ENDPOINT.") from error

    def graphql(self, query: str, **variables: Any) -> Any:
        reply = self.json("POST", "/graphql", json={"query": query, "variables": variables})
        if errors := reply.get("errors"):
            raise RejectedError(f"Phoenix at {self.url} refused a query: {errors[0]['message'].splitlines()[0]}")
        return reply["data"]

    def send_spans(self, spans: Sequence[ReadableSpan]) -> None:
        """Hand spans over by OTLP. Phoenix has then queued them; it stores them later."""
        from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

        body = encode_spans(spans).SerializeToString()
        self.request("POST", "/v1/traces", content=body, headers={"content-type": "application/x-protobuf"})

    def _attempt(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self._client.request(method, path, **options)
        except httpx.RequestError as error:
            raise UnreachableError(
                f"Cannot reach Phoenix at {self.url} ({type(error).__name__}). "
                "Start it, or check PHOENIX_COLLECTOR_ENDPOINT."
            ) from error
        if not response.is_success:
            raise self._failure(response.status_code, f"{method} {path.partition('?')[0]}")
        self._seen_alive = True
        return response

    def _failure(self, status: int, request: str) -> ServiceError:
        """The reply's body is left out, since Phoenix echoes what it was sent."""
        message = f"Phoenix at {self.url} answered {status} to {request}."
        if status in (401, 403):
            return ServiceError(f"{message} Set PHOENIX_API_KEY to a key that may read and write.")
        if status in (429, 503):
            return BusyError(message)
        if status == 408 or (status >= 500 and status != 507):
            return UnreachableError(message)
        if status == 404:
            return NotFoundError(message)
        if status in (400, 409, 413, 422):
            return RejectedError(message)
        return ServiceError(f"{message} Check PHOENIX_COLLECTOR_ENDPOINT.")


def _headers(api_key: str | None) -> dict[str, str]:
    """The key, and any headers that Phoenix's own clients would send to a gateway in front of it."""
    pairs = (pair.partition("=") for pair in os.environ.get("PHOENIX_CLIENT_HEADERS", "").split(","))
    headers = {name.strip().lower(): unquote(value.strip()) for name, _, value in pairs if value}
    if api_key:
        headers["authorization"] = f"Bearer {api_key.strip()}"
    if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair):
        raise InputError("PHOENIX_API_KEY and PHOENIX_CLIENT_HEADERS may hold only printable ASCII.")
    return headers
