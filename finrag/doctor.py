"""Tries each thing that finrag depends on, the way the commands use it, and says how to mend what fails."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import sqlalchemy as sa

from finrag import services
from finrag.errors import FinragError, InputError, ServiceError
from finrag.index import FilingIndex
from finrag.index.database import open_database, transaction
from finrag.index.embedders import choose_embedder, make_embedder
from finrag.models import open_model
from finrag.parallel import Pool
from finrag.plurals import counted
from finrag.settings import Settings
from finrag.tracing.phoenix.connection import Connection

LOW_DISK_BYTES = 2 * 2**30
"""A first start needs about half of this, for the Phoenix server."""


@dataclass(frozen=True, slots=True)
class HealthCheck:
    check: str
    state: Literal["ok", "warning", "failed"]
    message: str
    exit_code: int = 0


class _NeedsAttentionError(Exception):
    """Nothing is broken, but the user should act."""


def examine(settings: Settings, checks: Sequence[str] = ()) -> Iterator[HealthCheck]:
    """Run the named checks, or all. Embedded servers are started, and a model is downloaded, as on first use."""
    if unknown := [name for name in checks if name not in CHECKS]:
        raise InputError(f"There is no check {unknown[0]!r}. Use {', '.join(CHECKS)}.")
    failed: set[str] = set()
    for name in checks or CHECKS:
        if name == "collection" and "postgres" in failed:
            continue
        try:
            yield HealthCheck(name, "ok", CHECKS[name](settings))
        except _NeedsAttentionError as warning:
            yield HealthCheck(name, "warning", str(warning))
        except (FinragError, OSError) as error:
            failed.add(name)
            yield HealthCheck(name, "failed", str(error), getattr(error, "exit_code", FinragError.exit_code))


def _folder(path: Path, variable: str) -> str:
    try:
        path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=path, buffering=0) as probe:
            probe.write(bytes(4096))
    except OSError as error:
        raise FinragError(f"Cannot write in {path}: {error.strerror}. Mend that, or set {variable}.") from error
    free = shutil.disk_usage(path).free
    message = f"{path} has {free / 2**30:,.1f} GB free."
    if free < LOW_DISK_BYTES:
        raise _NeedsAttentionError(f"{message} Free some space, or set {variable}.")
    return message


def _postgres(settings: Settings) -> str:
    engine = open_database(services.database_url(settings))
    # The distance is computed because a build of pgvector for another processor fails only when it is used.
    query = """SELECT split_part(current_setting('server_version'), ' ', 1), extversion, '[3,4]'::vector <=> '[4,3]'
        FROM pg_extension WHERE extname = 'vector'"""
    try:
        with transaction(engine) as connection:
            server, pgvector, _ = connection.execute(sa.text(query)).one()
    finally:
        engine.dispose()
    return f"Postgres {server} with pgvector {pgvector} at {services.status(settings)[0].url}"


def _collection(settings: Settings) -> str:
    with FilingIndex(settings) as index:
        count, missing = len(index.filings()), index.count_missing()
    if not count:
        raise _NeedsAttentionError(f"{settings.collection} is empty. Add filings with `finrag ingest PATH`.")
    message = f"{settings.collection} has {counted(count, 'filing')}."
    if missing:
        raise _NeedsAttentionError(f"{message} {missing:,} chunks lack vectors; any `finrag ingest` adds them.")
    return message


def _phoenix(settings: Settings) -> str:
    with closing(Connection.open(settings, patience=0)) as phoenix:
        with phoenix.client() as client:
            client.projects.list()
        phoenix.require_ordered_spans()
        # No spans: it shows that the key may write, and stores nothing.
        phoenix.send_spans([])
        return f"Phoenix {phoenix.version or 'of an unknown version'} at {phoenix.url}"


def _embedder(settings: Settings) -> str:
    embedder = make_embedder(_embedder_name(settings), settings)
    if embedder is None:
        return "None is used: search is by words only."
    return f"{embedder.name} gives vectors of {len(embedder.embed_query('revenue'))} dimensions."


def _embedder_name(settings: Settings) -> str:
    """The collection's, if the collection can be used; the check of that says why not."""
    try:
        with FilingIndex(settings) as index:
            return index.embedder()
    except FinragError:
        return choose_embedder(settings.embed, None, settings.collection)


def _model(name: str | None, settings: Settings, unset: str) -> str:
    if not name:
        return unset
    open_model(name, settings.model_copy(update={"recording": None, "record": False})).reply("Reply with one word: OK.")
    return f"{name} answers."


def _ray(settings: Settings) -> str:
    if not settings.ray:
        return "None is set: work runs on this machine's cores."
    with Pool(ray=settings.ray) as pool:
        [theirs] = pool.map(version, ["finrag"])
    if theirs != version("finrag"):
        raise ServiceError(f"A Ray worker has finrag {theirs}, not {version('finrag')}. Install the same on each node.")
    return f"{settings.ray} ran a task."


CHECKS: dict[str, Callable[[Settings], str]] = {
    "home": lambda settings: _folder(settings.home, "FINRAG_HOME"),
    "cache": lambda settings: _folder(settings.cache, "FINRAG_CACHE"),
    "postgres": _postgres,
    "collection": _collection,
    "phoenix": _phoenix,
    "embedder": _embedder,
    "llm": lambda settings: _model(settings.llm, settings, "None is set: the model-free reader answers."),
    "judge": lambda settings: _model(settings.judge, settings, "None is set: the evaluators need none."),
    "ray": _ray,
}
