"""Rebuilds the weights of the checkers and the reader: `make weights DATA=FOLDER`. See docs/checker.md."""

import argparse
import json
import logging
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import finrag_core.facts
import finrag_evals.figures
from finrag.files.bundled import bundled
from finrag.training.fitting import fit_checker
from finrag.training.labelled_pairs import LabelledAnswer, read_batch, read_labelled
from finrag.training.programs import read_programs
from finrag.training.reader_weights import fit_reader
from finrag.training.statement_weights import fit_statements

UNSEEN_BATCHES = {
    "pairs": ("08", "09", "13"),
    "words": ("05", "06", "07", "08", "09", "10", "11", "28"),
    "questions": ("16",),
}
"""The weights are never fitted on these."""


def batches(name: str, data: Path) -> list[LabelledAnswer]:
    """The answers of a folder of datasets/ that may be fitted on."""
    folders = (path.parent for path in sorted((bundled("datasets") / name).glob("*/pairs.jsonl")))
    return [one for folder in folders if folder.name not in UNSEEN_BATCHES[name] for one in read_batch(folder, data)]


def training_examples(data: Path) -> list[LabelledAnswer]:
    """All that may be fitted on. A question that is also in a set to be measured on is left out."""

    def labelled(*names: str) -> list[LabelledAnswer]:
        return [example for name in names for example in read_labelled(data / "answers" / f"{name}.jsonl")]

    measured = {example.question.strip().lower() for example in labelled("real", "modern")}
    programs = (example for name in ("finqa", "tatqa") for example in read_programs(data / "train" / f"{name}.jsonl"))
    return [
        *labelled("pairs", "planted"),
        *(example for example in programs if example.question.strip().lower() not in measured),
        *batches("pairs", data),
        *(replace(example, pair=None) for example in batches("words", data) if _teaches_figures(example)),
    ]


def _teaches_figures(example: LabelledAnswer) -> bool:
    """The sound answers of the first batches. With those of all, the figure checker catches less."""
    return not example.fault and example.source < "20"


def statement_examples(data: Path) -> list[LabelledAnswer]:
    """The pairs whose fault is in the words, and of the others the sound answers and those with a wrong direction."""
    others = (*read_labelled(data / "answers" / "pairs.jsonl"), *batches("pairs", data))
    return [*batches("words", data), *(one for one in others if one.fault in (None, "direction"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real filings and labelled sets")
    parser.add_argument("--only", choices=("figures", "statements", "reader"), help="the one part to fit")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if args.only in (None, "figures"):
        fit_checker(training_examples(args.data)).save(
            Path(finrag_core.facts.__file__).with_name("ranking.json"),
            Path(finrag_evals.figures.__file__).with_name("model.json"),
        )
    if args.only in (None, "statements"):
        weights = json.dumps(fit_statements(statement_examples(args.data)), indent=1)
        Path(str(files("finrag_evals.statements") / "weights.json")).write_text(weights + "\n", "utf-8")
    if args.only in (None, "reader"):
        folders = sorted((bundled("datasets") / "questions").iterdir())
        fitted = fit_reader([one for one in folders if one.name not in UNSEEN_BATCHES["questions"]], args.data)
        weights = json.dumps(fitted, sort_keys=True, separators=(",", ":"))
        Path(str(files("finrag.engine.reader") / "weights.json")).write_text(weights + "\n", "utf-8")


if __name__ == "__main__":
    main()
