"""The HTTP headers that go to Phoenix with every request."""

from collections.abc import Mapping

from finrag import variables
from finrag.addresses import collector_address, collector_base
from finrag.errors import InputError


def headers_for(url: str, api_key: str | None) -> dict[str, str]:
    """OpenTelemetry's headers if they were set for this server, then PHOENIX_CLIENT_HEADERS, then the key.

    As in Phoenix's client, an authorization among PHOENIX_CLIENT_HEADERS wins over PHOENIX_API_KEY.
    """
    given = variables.everywhere()
    own = _headers(given.get("phoenix_client_headers", ""))
    headers = (_otel_headers(url, variables.in_environment()) or _otel_headers(url, variables.in_file())) | own
    if api_key and not ("authorization" in own and api_key == given.get("phoenix_api_key")):
        headers["authorization"] = f"Bearer {api_key.strip()}"
    if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair):
        raise InputError("PHOENIX_API_KEY, PHOENIX_CLIENT_HEADERS and OTEL headers may hold only printable ASCII.")
    return headers


def _otel_headers(url: str, given: Mapping[str, str]) -> dict[str, str]:
    """They may be another vendor's secret, so they go only to the endpoint that is set beside them."""
    for own, other in (("traces_", ""), ("", "traces_")):
        text = given.get(f"otel_exporter_otlp_{own}headers")
        endpoint = given.get(f"otel_exporter_otlp_{own}endpoint") or given.get(f"otel_exporter_otlp_{other}endpoint")
        if text and (address := collector_address(endpoint or "")) and collector_base(address) == url:
            return _headers(text)
    return {}


def _headers(text: str) -> dict[str, str]:
    return {name.lower(): value for name, value in variables.pairs(text).items()}
