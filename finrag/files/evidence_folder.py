"""Evidence that stands without Phoenix: a row for each answer, and the folder that a reviewer files."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from finrag.errors import InputError
from finrag.files.text import read_text, reading
from finrag_evals import Episode

VERSION = 1
ANSWERS, RECORD, VOCABULARY, MANIFEST = "answers.jsonl", "evidence.json", "vocabulary.toml", "SHA256SUMS"
_WORK = ("trace_id", "span_id", "error", "hops", "steps", "tool_calls", "session_id", "examples", "whole", "span_names")


def evidence_row(name: str, episode: Episode) -> dict[str, Any]:
    """An answer as `finrag check` reads it."""
    fields = asdict(episode)
    return {
        "id": name,
        **{field: fields[field] for field in ("question", "history", "answer", "citations", "refused", "unreadable")},
        "contexts": [{"text": passage.text, "metadata": passage.metadata} for passage in episode.passages],
        "trace": {field: fields[field] for field in (*_WORK, "risk_threshold")},
    }


def write_manifest(folder: Path) -> None:
    """List the hash of each file, as `sha256sum` does."""
    lines = [f"{_hash(file)}  {file.name}\n" for file in sorted(folder.iterdir())]
    (folder / MANIFEST).write_text("".join(lines), "utf-8", newline="")


def changed_files(folder: Path) -> list[str]:
    """The files that are missing, or not as the manifest lists them."""
    if not (folder / MANIFEST).is_file():
        return [MANIFEST]
    listed = (line.partition("  ") for line in read_text(folder / MANIFEST).splitlines())
    present = {file.name: file for file in folder.iterdir() if file.is_file()}
    return [name for digest, _, name in listed if name not in present or _hash(present[name]) != digest]


def evidence_folder(path: Path) -> Path | None:
    """The folder of evidence, if the path is one or is its file of answers."""
    folder = path if path.is_dir() else path.parent
    if not (path.is_dir() or path.name == ANSWERS) or not (folder / RECORD).is_file():
        return None
    try:
        version = json.loads(read_text(folder / RECORD))["finrag_evidence"]
    except (ValueError, KeyError, TypeError):
        return None
    if version != VERSION:
        raise InputError(f"{folder} holds evidence of version {version}, which needs a newer finrag.")
    return folder


def _hash(file: Path) -> str:
    with reading(file), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
