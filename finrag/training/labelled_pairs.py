"""The labelled pairs of datasets/. A real filing's passage is held as a pointer, and read from the filing."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import Any

import pdfplumber
import pypdfium2

DIGEST_LENGTH = 12
WORD_FAULTS = ("trend", "comparison", "quote", "date", "name", "polarity", "modality", "cause")
"""The kinds of pair whose fault is in the words, and so is for `statements` to find."""


@dataclass(frozen=True, slots=True)
class LabelledAnswer:
    """An answer with its passages. A faulty one names its `fault`, and `wrong` holds the faulty words' offsets."""

    id: str
    question: str
    answer: str
    contexts: tuple[str, ...]
    kind: str = "other"
    fault: str | None = None
    wrong: tuple[tuple[int, int], ...] = ()
    pair: str | None = None
    source: str = ""
    """The batch or the file that it comes from."""

    def as_row(self) -> dict[str, Any]:
        """A row for `finrag check` and `finrag bench checker`."""
        row: dict[str, Any] = {"id": self.id, "pair": self.pair, "question": self.question, "answer": self.answer}
        row |= {"contexts": list(self.contexts), "truth": "faulty" if self.fault else "sound", "kind": self.kind}
        faulty = {"fault": self.fault, "wrong": self.answer[slice(*self.wrong[0])]} if self.wrong else {}
        return {**row, "annotation": "statements" if self.kind in WORD_FAULTS else "figures", **faulty}


def read_batch(folder: Path, filings: Path | None) -> Iterator[LabelledAnswer]:
    """Yield each pair's two answers. Without the folder of real `filings`, pairs that point into it are left out."""
    passages = {row["id"]: row.get("text") or _pointed_at(row, filings) for row in read_rows(folder / "passages.jsonl")}
    for row in read_rows(folder / "pairs.jsonl"):
        contexts = tuple(text for name in row["passages"] if (text := passages[name]))
        if len(contexts) == len(row["passages"]):
            pair, question, kind = (
                f"{folder.parent.name}-{folder.name}-{row['id']}".removeprefix("pairs-"),
                row["question"],
                row.get("kind") or row["fault"],
            )
            start, end = row["wrong"]
            yield LabelledAnswer(f"{pair}/sound", question, row["sound"], contexts, kind, None, (), pair, folder.name)
            yield LabelledAnswer(
                f"{pair}/faulty",
                question,
                row["faulty"],
                contexts,
                kind,
                row["fault"],
                ((start, end),),
                pair,
                folder.name,
            )


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def _pointed_at(pointer: Mapping[str, Any], filings: Path | None) -> str | None:
    if not filings:
        return None
    path = filings / pointer["file"]
    if "row" in pointer:
        text = _contexts(path)[pointer["row"]]
    else:
        text = "\n".join(_page(path, pointer["page"], pointer["reader"]).splitlines()[: pointer["lines"]])
    if hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH] != pointer["digest"]:
        raise ValueError(f"{path} no longer gives the text that passage {pointer['id']} was labelled on.")
    return text


@lru_cache(maxsize=1)
def _contexts(path: Path) -> dict[str, str]:
    return {row["id"]: "\n\n".join(row["contexts"]) for row in read_rows(path)}


def _page(path: Path, index: int, reader: str) -> str:
    if reader == "pdfplumber":
        with pdfplumber.open(path, pages=[index + 1]) as pdf:
            return pdf.pages[0].extract_text()
    with pypdfium2.PdfDocument(path) as document:
        return str(document[index].get_textpage().get_text_bounded())


def read_labelled(path: Path) -> Iterator[LabelledAnswer]:
    """Yield the rows of a file for `finrag bench checker`. A twin's faulty words are those that differ."""
    rows = read_rows(path)
    sound = {row["pair"]: row["answer"] for row in rows if row.get("pair") and row["truth"] == "sound"}
    for row in rows:
        fault = row.get("fault", row["kind"]) if row["truth"] == "faulty" else None
        wrong = changed_spans(sound[row["pair"]], row["answer"]) if fault and row.get("pair") else ()
        texts = row["id"], row["question"], row["answer"], tuple(row["contexts"])
        yield LabelledAnswer(*texts, row["kind"], fault, wrong, row.get("pair"), path.stem)


def changed_spans(sound: str, faulty: str) -> tuple[tuple[int, int], ...]:
    """The offsets of the words in which a faulty answer differs from its sound twin."""
    words = list(re.finditer(r"\S+|$", faulty))
    matcher = SequenceMatcher(None, [*sound.split(), ""], [word[0] for word in words], autojunk=False)
    changed = ((first, max(first, last - 1)) for kind, _, _, first, last in matcher.get_opcodes() if kind != "equal")
    return tuple((words[first].start(), words[last].end()) for first, last in changed)
