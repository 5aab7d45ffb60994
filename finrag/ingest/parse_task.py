"""The part of an ingest that runs on workers: a file in, a filing ready to store out."""

import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from finrag.errors import InputError
from finrag.filings.reader import read_filing
from finrag.index import PreparedFiling, prepare_filing
from finrag.ingest.outcome import Found
from finrag.ingest.source_files import SourceFile
from finrag.parallel import WorkerCrashError, parallel_map
from finrag.settings import Settings


@dataclass(frozen=True, slots=True)
class Parsed:
    prepared: PreparedFiling
    found: Found
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Job:
    """`content` is the file itself, for a worker on another machine."""

    source: SourceFile
    content: bytes | None = None


def parse_all(sources: Iterable[SourceFile], settings: Settings) -> Generator[Parsed | InputError, None, None]:
    """One result a source, in order. Workers get only what they need of the settings, and so no secret."""
    return parallel_map(
        partial(_parse, settings.parser, settings.chunk_size, settings.chunk_overlap),
        map(_with_content if settings.ray else _Job, sources),
        workers=settings.workers,
        ray=settings.ray,
        initializer=settings.vocabulary_setup(),
        on_crash=_crashed,
    )


def _with_content(source: SourceFile) -> _Job:
    # If the file has just gone, the worker says so.
    with suppress(OSError):
        return _Job(source, source.path.read_bytes())
    return _Job(source)


def _parse(parser: str, size: int, overlap: int, job: _Job) -> Parsed | InputError:
    with _on_this_machine(job) as path:
        try:
            filing = read_filing(path, parser=parser, overrides=job.source.overrides)
            prepared = prepare_filing(filing, size, overlap)
        except InputError as error:
            return error
        except Exception as error:  # One odd file must not end an ingest of thousands.
            cause = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
            return InputError(f"{job.source.name} could not be read ({cause}).")
    statements = dict.fromkeys(section.statement for section in filing.sections if section.statement)
    found = Found(len(filing.sections), sum(1 for _ in filing.tables), len(prepared.chunks), tuple(statements))
    return Parsed(prepared, found, filing.warnings)


@contextmanager
def _on_this_machine(job: _Job) -> Iterator[Path]:
    if job.content is None:
        yield job.source.path
        return
    with tempfile.TemporaryDirectory(prefix="finrag-") as folder:
        copy = Path(folder, job.source.path.name)
        copy.write_bytes(job.content)
        yield copy


def _crashed(job: _Job, error: WorkerCrashError) -> InputError:
    return InputError(f"{job.source.name} could not be read. {error} It may be damaged, or need more memory.")
