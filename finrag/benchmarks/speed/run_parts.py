"""Runs the parts of the speed benchmark, one after another."""

import importlib
import logging
import pkgutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from finrag.benchmarks.speed import parts
from finrag.benchmarks.speed.comparison import Comparison
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.errors import InputError

if TYPE_CHECKING:
    from finrag.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Skipped:
    reason: str


def part_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(parts.__path__)]


def run_parts(
    names: Sequence[str], paths: Sequence[Path], settings: "Settings", sample_size: int
) -> Iterator[tuple[str, Comparison | Skipped]]:
    """Each result as soon as it is known, with the name of its part."""
    _check(names, paths)
    for name in dict.fromkeys(names):
        log.info("Measuring %s.", name)
        part = importlib.import_module(f"{parts.__name__}.{name}")
        with tempfile.TemporaryDirectory(prefix="finrag-speed-") as scratch:
            try:
                for comparison in part.measure(Inputs(paths, settings, Path(scratch), sample_size)):
                    yield name, comparison
            except MissingInputError as error:
                yield name, Skipped(str(error))


def _check(names: Sequence[str], paths: Sequence[Path]) -> None:
    for name in names:
        if name not in part_names():
            raise InputError(f"There is no part called {name!r}. The parts are {', '.join(part_names())}.")
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
