"""HTTP to Phoenix: the address, the API key, retries, and failures that name their cure."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from json import JSONDecodeError
from typing import TYPE_CHECKING, Any, Self, TypeVar

import httpx
import tenacity
from opentelemetry.sdk.trace import ReadableSpan

from finrag.addresses import collector_address, collector_base, may_use_proxy
from finrag.errors import InputError, ServiceError
from finrag.settings import Settings
from finrag.tracing.phoenix.headers import headers_for

if TYPE_CHECKING:
    from phoenix.client import Client

PATIENCE_SECONDS = 90.0
"""How long a request is retried once Phoenix has been seen alive: enough for it to restart."""
FIRST_PATIENCE_SECONDS = 5.0
TIMEOUT = httpx.Timeout(60, connect=5)
GRPC_PORT = 4317
OLDEST_VERSION = (20, 16)
"""Older servers ignore `sort` and `order` and list the newest spans first, so a reader that resumes sees none."""

_USE_HTTP = "finrag talks to Phoenix over HTTP: set PHOENIX_COLLECTOR_ENDPOINT to its HTTP port, usually 6006."

T = TypeVar("T")
log = logging.getLogger(__name__)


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
        address = collector_address(url)
        if url.strip().lower().startswith(("grpc://", "grpcs://")) or (address and address.port == GRPC_PORT):
            raise InputError(
                f"The address of Phoenix, from a PHOENIX_* or OTEL_* variable or phoenix_url, is for gRPC. {_USE_HTTP}"
            )
        if not address:
            raise InputError("PHOENIX_COLLECTOR_ENDPOINT must be an address such as http://localhost:6006.")
        self.url = collector_base(address)
        self._patience = patience
        self._seen_alive = False
        self._client = httpx.Client(
            base_url=self.url,
            auth=(address.username, address.password) if address.userinfo and not api_key else None,
            headers=headers_for(self.url, api_key),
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

    @contextmanager
    def client(self, *, retry: bool = True) -> Iterator["Client"]:
        """Phoenix's own client, with this connection's headers, retries, timeouts and errors."""
        # Imported late, since it takes a fifth of a second.
        from phoenix.client import Client
        from phoenix.client.exceptions import PhoenixException

        try:
            yield Client(http_client=_Relay(self.url, self.request if retry else self._attempt))
        except PhoenixException as error:
            raise ServiceError(f"Phoenix at {self.url} cannot be used: {error}") from error
        except (JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
            raise self._not_phoenix() from error

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Send a request that is safe to repeat, with back-off while the failure is one that may pass."""
        return self._retrying()(self._attempt, method, path, **options)

    def write_once(self, write: Callable[["Client"], T], find: Callable[["Client"], T | None]) -> T:
        """Make a write that is not safe to repeat. Only its reply may be lost, so `find` looks before each retry."""
        tried = False

        def attempt() -> T:
            nonlocal tried
            with self.client(retry=False) as client:
                if tried and (found := find(client)) is not None:
                    return found
                tried = True
                return write(client)

        return self._retrying()(attempt)

    def json(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        try:
            return response.json()
        except ValueError as error:
            raise self._not_phoenix() from error

    @cached_property
    def version(self) -> str | None:
        """The server's version, or None if a gateway hides it. The client has no public way to ask."""
        try:
            found = re.match(r"\d+\.\d+\.\d+", self.request("GET", "/arize_phoenix_version").text.strip())
        except NotFoundError:
            found = None
        if not found:
            log.warning("%s does not tell its version. finrag needs Phoenix %d.%d or later.", self.url, *OLDEST_VERSION)
        return found[0] if found else None

    def require_ordered_spans(self) -> None:
        """Refuse a server that cannot list spans in the order in which it stored them."""
        if self.version and tuple(map(int, self.version.split("."))) < OLDEST_VERSION:
            raise ServiceError(
                f"Phoenix at {self.url} is version {self.version}, which cannot list spans in order, so new traces "
                f"would be missed. Upgrade it to {'.'.join(map(str, OLDEST_VERSION))} or later."
            )

    def graphql(self, query: str, **variables: Any) -> Any:
        """The client has no GraphQL."""
        reply = self.json("POST", "/graphql", json={"query": query, "variables": variables})
        if errors := reply.get("errors"):
            raise RejectedError(f"Phoenix at {self.url} refused a query: {errors[0]['message'].splitlines()[0]}")
        return reply["data"]

    def send_spans(self, spans: Sequence[ReadableSpan]) -> None:
        """Hand spans over by OTLP. Phoenix has then queued them; it stores them later.

        The client's `log_spans` sends no resource, and fails a whole batch that is sent a second time.
        """
        from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

        body = encode_spans(spans).SerializeToString()
        self.request("POST", "/v1/traces", content=body, headers={"content-type": "application/x-protobuf"})

    def _retrying(self) -> tenacity.Retrying:
        patience = self._patience if self._seen_alive else min(self._patience, FIRST_PATIENCE_SECONDS)
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(UnreachableError),
            wait=tenacity.wait_exponential(multiplier=0.25, max=5) + tenacity.wait_random(0, 0.25),
            stop=tenacity.stop_after_delay(patience),
            reraise=True,
        )

    def _not_phoenix(self) -> ServiceError:
        return ServiceError(f"{self.url} does not answer like Phoenix. Check PHOENIX_COLLECTOR_ENDPOINT.")

    def _attempt(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self._client.request(method, path, **options)
        except httpx.RequestError as error:
            # This is how an HTTP/1 parser takes the binary frame with which a gRPC server opens.
            if isinstance(error, httpx.RemoteProtocolError) and str(error).startswith("illegal"):
                raise ServiceError(f"{self.url} answers like a gRPC server. {_USE_HTTP}") from error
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


class _Relay(httpx.Client):
    """Hands the requests of Phoenix's client to a function, without that client's timeouts of five seconds."""

    def __init__(self, url: str, send: Callable[..., httpx.Response]) -> None:
        super().__init__(base_url=url, transport=httpx.BaseTransport(), trust_env=False)
        self._send = send

    def request(self, method: str, url: httpx.URL | str, **options: Any) -> httpx.Response:
        given = {name: options.get(name) for name in ("params", "json", "content", "data", "files", "headers")}
        return self._send(method, f"/{str(url).lstrip('/')}", **given)
