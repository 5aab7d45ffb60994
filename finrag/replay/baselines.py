"""What each case did in a run that was accepted, kept in a file beside the cases."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from finrag.errors import FinragError, InputError
from finrag.files.text import read_text, write_text
from finrag.replay.results import Run

VERSION = 1
_CURE = "Write one with --update-baseline."


class BaselineCase(BaseModel, frozen=True):
    status: Literal["passed", "failed", "skipped"]
    fingerprint: str = ""


class Baseline(BaseModel, frozen=True):
    version: int
    system: str = ""
    settings: dict[str, object] = {}
    """They only explain a change, so a finrag that ignores them gates the same, and the version stays."""
    cases: dict[str, BaselineCase]

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            raise InputError(f"There is no baseline at {path}. {_CURE}")
        try:
            fields = json.loads(read_text(path))
            if isinstance(fields, dict) and fields.get("version", VERSION) != VERSION:
                raise InputError(f"{path} has version {fields['version']!r}; this finrag reads version {VERSION}.")
            return cls.model_validate(fields)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: not a baseline ({error.msg}). {_CURE}") from error
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise InputError(f"{path}, field {field!r}: not a baseline ({first['msg']}). {_CURE}") from error

    @classmethod
    def of(cls, run: Run, over: "Baseline | None" = None) -> Self:
        """A run of only some cases is laid `over` the baseline of the rest, and keeps the settings common to both."""
        if run.broken:
            raise FinragError("The baseline was not written, since the run had errors.")
        entries = {r.case.id: {"status": r.status, "fingerprint": r.case.fingerprint} for r in run.results}
        kept = over.cases if over else {}
        settings = dict(run.settings)
        if over and kept.keys() - entries.keys():
            settings = {name: value for name, value in over.settings.items() if (name, value) in settings.items()}
        return cls.model_validate(
            {"version": VERSION, "system": run.system, "settings": settings, "cases": {**kept, **entries}}
        )

    def write(self, path: Path) -> None:
        """One case a line, in order of id and without a date, so that a diff shows only the verdicts that changed."""
        rows = (f"    {json.dumps(key)}: {json.dumps(entry.model_dump())}" for key, entry in sorted(self.cases.items()))
        settings = f'  "settings": {json.dumps(self.settings)},\n' if self.settings else ""
        head = f'{{\n  "version": {self.version},\n  "system": {json.dumps(self.system)},\n{settings}  "cases": {{\n'
        write_text(path, head + ",\n".join(rows) + "\n  }\n}\n")
