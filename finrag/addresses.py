"""The addresses of HTTP servers that users name."""

import httpx

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def http_address(text: str) -> httpx.URL | None:
    """None unless it is an http or https URL with a host."""
    try:
        address = httpx.URL(text)
    except httpx.InvalidURL:
        return None
    return address if address.scheme in ("http", "https") and address.host else None


def without_secrets(address: httpx.URL) -> str:
    """What may be shown and stored: no user, password or query."""
    return str(address.copy_with(userinfo=b"", query=None))


def may_use_proxy(address: httpx.URL) -> bool:
    """A proxy cannot reach the caller's own loopback."""
    return address.host not in _LOOPBACK
