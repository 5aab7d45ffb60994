"""Folders of labelled pairs, read as rows of labelled answers."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from finrag.errors import InputError
from finrag.files.records import Record
from finrag.files.text import write_text
from finrag.training.labelled_pairs import LabelledAnswer, read_batch, read_rows

_PAIRS_FILE = "pairs.jsonl"


@dataclass(frozen=True, slots=True)
class Pairs:
    """The answers of some folders, two for each pair. `left_out` counts the pairs that need the real filings."""

    examples: Sequence[LabelledAnswer]
    left_out: int

    @property
    def records(self) -> list[Record]:
        return [Record(one.source, number, one.as_row()) for number, one in enumerate(self.examples, 1)]

    def write(self, path: Path) -> None:
        """Write the answers as rows for `finrag check`."""
        write_text(path, "".join(json.dumps(example.as_row()) + "\n" for example in self.examples))


def read_pairs(folders: Iterable[Path], data: Path | None = None) -> Pairs:
    """Read batches, or folders of batches, each once. `data` holds the real filings that passages point into."""
    if data and not data.is_dir():
        raise InputError(f"--data {data} is not a folder.")
    examples: list[LabelledAnswer] = []
    listed = 0
    for batch in dict.fromkeys(batch for folder in folders for batch in _batches(folder)):
        try:
            examples += read_batch(batch, data)
        except KeyError as error:
            raise InputError(f"Cannot read the pairs of {batch}: {error} is missing.") from error
        except (TypeError, ValueError) as error:
            raise InputError(f"Cannot read the pairs of {batch}: {str(error).rstrip('.')}.") from error
        listed += len(read_rows(batch / _PAIRS_FILE))
    return Pairs(examples, listed - len(examples) // 2)


def _batches(folder: Path) -> list[Path]:
    found = [*folder.glob(_PAIRS_FILE)] or sorted(folder.glob(f"*/{_PAIRS_FILE}"))
    if not found:
        raise InputError(f"{folder} holds no {_PAIRS_FILE}, and nor do its folders. Name a file of answers instead.")
    return [path.parent.resolve() for path in found]
