"""Peak memory of `finrag ingest`, workers included, beside that of an ingest of a tenth as many filings."""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

import psutil

from finrag.benchmarks.speed.comparison import Comparison
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.benchmarks.speed.made_up_report import write_report
from finrag.benchmarks.speed.memory import peak_megabytes
from finrag.filings.formats import SUFFIXES
from finrag.index import FilingIndex
from finrag.services.server import last_words
from finrag.settings import Settings

FEW = 6
WORKERS = 2
"""Fixed, so that the smaller ingest keeps as many workers busy as the larger."""


def measure(inputs: Inputs) -> Iterator[Comparison]:
    originals = inputs.sample(*SUFFIXES) if inputs.paths else [write_report(inputs.scratch / "made-up.pdf", pages=30)]
    few = max(FEW, len(originals))
    small, large = (
        _ingest_peak(_write_copies(originals, count, inputs.scratch / str(count)), inputs.settings)
        for count in (few, 10 * few)
    )
    yield Comparison(f"ingest of {10 * few} filings", large, f"ingest of {few}", small, "peak MB")


def _write_copies(originals: Sequence[Path], count: int, folder: Path) -> Path:
    """Each copy gets other bytes and another period, or ingest would know it for a duplicate. Returns the manifest."""
    (folder / "filings").mkdir(parents=True)
    rows = []
    for number in range(count):
        original = originals[number % len(originals)]
        copy = folder / "filings" / f"{number:04}{original.suffix}"
        copy.write_bytes(original.read_bytes() + b"\n" * (number + 1))
        rows.append({"document": copy.name, "period_end": str(date(2020, 1, 1) + timedelta(days=number))})
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(rows))
    return manifest


def _ingest_peak(manifest: Path, settings: Settings) -> float:
    collection, log = f"bench-{uuid.uuid4().hex}", manifest.with_name("log.txt")
    command = [sys.executable, "-m", "finrag", "ingest", str(manifest.with_name("filings")), f"--manifest={manifest}"]
    command += [f"--collection={collection}", "--embed=none", f"--workers={WORKERS}", "--ray="]
    environment = os.environ | {"FINRAG_HOME": str(settings.home)}
    with FilingIndex(settings.model_copy(update={"collection": collection})) as index, log.open("wb") as output:
        try:
            with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=output) as ingest:
                peak = peak_megabytes(ingest)
        finally:
            index.keep_only(())
    if ingest.returncode:
        raise MissingInputError(f"The ingest failed. {last_words(log.read_text(errors='replace'))}.")
    return peak
