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


def collector_address(text: str) -> httpx.URL | None:
    """As `http_address`, but the address of a collector of spans may leave out `http://`."""
    return http_address(text.strip() if "://" in text else f"http://{text.strip()}")


def collector_base(address: httpx.URL) -> str:
    """The server's own address, without secrets and without the path that spans are posted to."""
    return without_secrets(address).rstrip("/").removesuffix("/v1/traces")


def may_use_proxy(address: httpx.URL) -> bool:
    """A proxy cannot reach the caller's own loopback."""
    return address.host not in _LOOPBACK
