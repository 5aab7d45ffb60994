"""A benchmark's filings, in a collection of their own."""

import hashlib
import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from finrag.index import FilingIndex
from finrag.index.embedders import DEFAULT, NONE, choose_embedder
from finrag.ingest import Status, ingest
from finrag.settings import Settings

log = logging.getLogger(__name__)


def pdfs_in(folder: Path) -> dict[str, Path]:
    """By name without its suffix."""
    return {path.stem: path for path in sorted(folder.glob("[!.]*.[pP][dD][fF]"))}


def own_collection(settings: Settings, benchmark: str, folder: Path, files: Iterable[Path]) -> Settings:
    """Settings for a collection that holds none but these files, so that no earlier run can change a result.

    There is one for each copy of a benchmark and each embedder. A run without vectors shares the default one's.
    """
    embed = choose_embedder(settings.embed or DEFAULT, None, benchmark)
    identity = os.fsencode(folder.resolve() / (DEFAULT if embed == NONE else embed))
    name = f"{benchmark}-{hashlib.sha256(identity).hexdigest()[:8]}"
    settings = settings.model_copy(update={"collection": name, "embed": embed})
    with FilingIndex(settings) as index:
        index.keep_only(file.name for file in files)
    return settings


def load_filings(files: Sequence[Path], manifest: Path | None, settings: Settings) -> None:
    """Ingest what is new or changed. A file that cannot be used is left out, with a warning."""
    log.info("Filings to load into the collection %s: %d.", settings.collection, len(files))
    for outcome in ingest(files, settings, manifest=manifest, progress=_announce_embedding):
        if outcome.status in (Status.INGESTED, Status.REPLACED):
            log.info("Read %s.", outcome.document)
        elif outcome.status != Status.UNCHANGED:
            log.warning("%s is left out: %s", outcome.document, outcome.message)


def _announce_embedding(stage: str, done: int, total: int) -> None:
    if stage == "vectors" and not done:
        log.info("Embedding %s chunks. If stopped, a rerun resumes; --embed none does without.", f"{total:,}")
