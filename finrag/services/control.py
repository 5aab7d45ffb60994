"""Chooses between the user's servers and the embedded ones, and starts and stops the latter."""

import re
from dataclasses import dataclass
from typing import Literal

from finrag.services.embedded_phoenix import EmbeddedPhoenix
from finrag.services.postgres import Postgres
from finrag.services.server import Server
from finrag.settings import Settings

_URL_PASSWORD = re.compile(r"^(\w[\w+]*://[^:/@]*:).*(?=@)")
_TYPED_PASSWORD = re.compile(
    r"""^(?P<user> \w[\w+]*://[^:/@]*: ) (?P<password> .*? )
    (?= @ [^@/?]* (?:/[^@?]*)? (?:\?|$) )  # The host and the database, neither of which can hold an @.""",
    re.VERBOSE,
)
_PARAMETER_PASSWORD = re.compile(r"((?:password|key|token|secret)\s*=\s*)(?:'[^']*'|[^&\s]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Status:
    """One service. `url` holds no password. An `external` server is the user's own, and is not contacted."""

    state: Literal["running", "starting", "stopped", "external"]
    url: str | None = None
    pid: int | None = None


def database_url(settings: Settings) -> str:
    """The URL of Postgres, with its password if it has one. Starts the embedded server if need be."""
    if settings.database_url:
        # Left as typed, what follows an @ in the password would be taken for the host, and shown in errors.
        url = settings.database_url.get_secret_value().strip()
        return _TYPED_PASSWORD.sub(lambda found: found["user"] + found["password"].replace("@", "%40"), url)
    return Postgres(settings).start()


def phoenix_url(settings: Settings) -> str:
    """The base URL of Phoenix, with no slash at its end. Starts the embedded server if need be."""
    if settings.phoenix_url:
        return settings.phoenix_url.rstrip("/").removesuffix("/v1/traces")
    return EmbeddedPhoenix(settings).start()


def up(settings: Settings) -> None:
    """Start the embedded servers that the settings call for, side by side, and wait until they answer."""
    if not settings.phoenix_url:
        EmbeddedPhoenix(settings).launch()
    database_url(settings)
    phoenix_url(settings)


def down(settings: Settings) -> None:
    """Stop this home's embedded servers, once Phoenix has stored the spans that it accepted."""
    Postgres(settings).stop()
    EmbeddedPhoenix(settings).stop()


def status(settings: Settings) -> tuple[Status, Status]:
    """How Postgres and Phoenix stand, in that order. Starts nothing."""
    return (
        _external(database_url(settings)) if settings.database_url else _embedded(Postgres(settings)),
        _external(phoenix_url(settings)) if settings.phoenix_url else _embedded(EmbeddedPhoenix(settings)),
    )


def _external(url: str) -> Status:
    return Status("external", _URL_PASSWORD.sub(r"\1***", _PARAMETER_PASSWORD.sub(r"\1***", url)))


def _embedded(server: Server) -> Status:
    if not (process := server.find()):
        return Status("stopped")
    url = server.url()
    return Status("running" if url else "starting", url, process.pid)
