"""An ingest from end to end: find the files, parse those that changed, store each, then add vectors."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

from finrag.errors import InputError
from finrag.filings.manifest import Manifest, read_manifest
from finrag.filings.overrides import Overrides, parse_overrides
from finrag.index import FilingIndex
from finrag.index.chunks import storable
from finrag.ingest.outcome import Outcome, Status
from finrag.ingest.parse_task import parse_all
from finrag.ingest.source_files import SourceFile, checked_sha1, find_files
from finrag.ingest.storing import already_stored, store
from finrag.settings import Settings

Progress = Callable[[Literal["files", "vectors"], int, int], object]
"""Called with the stage, how much of it is done, and its total."""


def ingest(
    paths: Iterable[str | Path] | str | Path,
    settings: Settings,
    *,
    manifest: str | Path | None = None,
    overrides: Overrides | None = None,
    progress: Progress = lambda *_: None,
) -> Iterator[Outcome]:
    """Store files and folders in the settings' collection, and yield what became of each file.

    A filing can be searched as soon as it is yielded. Vectors are added after the last one, so read the iterator
    to its end. A file that cannot be used is yielded as `failed`, and stops nothing. `overrides` apply to every
    file, and win over the manifest.
    """
    flags = parse_overrides(overrides or {})
    listing = read_manifest(Path(manifest)) if manifest else None
    files = find_files([paths] if isinstance(paths, str | Path) else paths)
    with FilingIndex(settings) as index:
        index.embedder()  # Refuse another embedder's collection before any work is done.
        progress("files", 0, len(files))
        for done, outcome in enumerate(_store_files(files, index, listing, flags), 1):
            progress("files", done, len(files))
            yield outcome
        _add_vectors(index, progress)


def _store_files(
    files: Sequence[Path], index: FilingIndex, manifest: Manifest | None, flags: Overrides
) -> Iterator[Outcome]:
    stored = index.catalog()
    sources = [_source(path, manifest, flags) for path in files]
    # Each step is a file to parse or, where that is not needed, its outcome.
    steps = [step if isinstance(step, Outcome) else already_stored(step, index, stored) or step for step in sources]
    names = Counter(path.name for path in files)
    with closing(parse_all((step for step in steps if isinstance(step, SourceFile)), index.settings)) as results:
        for step in steps:
            if isinstance(step, Outcome):
                yield step
            elif isinstance(parsed := next(results), InputError):
                yield _failed(step.path, parsed)
            else:
                outcome = store(step, parsed, index, has_namesake=names[step.path.name] > 1)
                unlisted = ["The manifest says nothing of it."] if manifest and step.overrides == flags else []
                yield replace(outcome, warnings=(*outcome.warnings, *unlisted))


def _source(path: Path, manifest: Manifest | None, flags: Overrides) -> SourceFile | Outcome:
    try:
        sha1 = checked_sha1(path)
    except InputError as error:
        return _failed(path, error)
    return SourceFile(path, sha1, {**(manifest.overrides_for(path) if manifest else {}), **flags})


def _failed(path: Path, error: InputError) -> Outcome:
    return Outcome(storable(path.name), Status.FAILED, message=storable(str(error)))


def _add_vectors(index: FilingIndex, progress: Progress) -> None:
    """For the whole collection, so that a rerun finishes what a killed run left."""
    done, total = 0, index.count_missing()

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress("vectors", done, total)

    if total:
        advance(0)
    index.embed_missing(advance)
