"""Replies kept in a JSON Lines file, each under a hash of its model and prompt. No prompt is stored."""

import hashlib
import json
import threading
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from finrag.errors import InputError
from finrag.files.text import read_text
from finrag.models.replies import Prompt, Reply

VERSION = 1


class Recording:
    """Lines are only ever appended, so that several processes can share a file and a kill loses one line at most."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def get(self, model: str, prompt: Prompt) -> Reply | None:
        return self._replies.get(_key(model, prompt))

    def add(self, model: str, prompt: Prompt, reply: Reply) -> None:
        key = _key(model, prompt)
        line = json.dumps({"version": VERSION, "key": key, "model": model, "reply": asdict(reply)})
        with self._lock:
            self._replies[key] = reply
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                unfinished = file.read(1) not in (b"", b"\n")
                file.write(b"\n" * unfinished + line.encode() + b"\n")

    @cached_property
    def _replies(self) -> dict[str, Reply]:
        lines = read_text(self.path).split("\n") if self.path.exists() else []
        replies = {}
        for number, line in enumerate(lines, 1):
            if row := self._row(line.strip(), number):
                replies[row[0]] = row[1]
        return replies

    def _row(self, line: str, number: int) -> tuple[str, Reply] | None:
        try:
            row = json.loads(line)
            if row["version"] > VERSION:
                raise InputError(f"{self.path} was recorded by a newer finrag (format {row['version']}). Upgrade.")
            return row["key"], Reply(**row["reply"])
        except (ValueError, KeyError, TypeError):
            left_by_a_kill = '{"version"'.startswith(line[:10]) and not line.endswith("}}")
            if left_by_a_kill:
                return None
            raise InputError(f"{self.path}, line {number}: this is no recorded reply.") from None


def _key(model: str, prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([model, asdict(prompt)], sort_keys=True).encode()).hexdigest()
