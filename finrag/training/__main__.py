"""Rebuilds the checker's weights in this checkout: `make weights DATA=FOLDER`. See docs/checker.md."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import finrag_core.facts
import finrag_evals.figures
from finrag.files.bundled import bundled
from finrag.training.corpus import Example, read_batch, read_labelled
from finrag.training.fitting import fit_checker
from finrag.training.programs import read_programs

UNSEEN_BATCHES = {"pairs": ("08", "09"), "words": ("05", "06", "07", "08", "09", "10", "11")}
"""The weights are never fitted on these."""


def batches(name: str, data: Path) -> list[Example]:
    """The answers of a folder of datasets/ that may be fitted on."""
    folders = (path.parent for path in sorted((bundled("datasets") / name).glob("*/pairs.jsonl")))
    return [one for folder in folders if folder.name not in UNSEEN_BATCHES[name] for one in read_batch(folder, data)]


def training_examples(data: Path) -> list[Example]:
    """All that may be fitted on. A question that is also in a set to be measured on is left out."""

    def labelled(*names: str) -> list[Example]:
        return [example for name in names for example in read_labelled(data / "answers" / f"{name}.jsonl")]

    measured = {example.question.strip().lower() for example in labelled("real", "modern")}
    programs = (example for name in ("finqa", "tatqa") for example in read_programs(data / "train" / f"{name}.jsonl"))
    return [
        *labelled("pairs", "planted"),
        *(example for example in programs if example.question.strip().lower() not in measured),
        *batches("pairs", data),
        *(replace(example, pair=None) for example in batches("words", data) if not example.fault),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real filings and labelled sets")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    fit_checker(training_examples(parser.parse_args().data)).save(
        Path(finrag_core.facts.__file__).with_name("ranking.json"),
        Path(finrag_evals.figures.__file__).with_name("model.json"),
    )


if __name__ == "__main__":
    main()
