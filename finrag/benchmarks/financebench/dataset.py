"""FinanceBench's files, as its repository lays them out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from finrag.benchmarks.collection import pdfs_in
from finrag.errors import InputError
from finrag.files.records import Record, read_records
from finrag_evals import Gold
from finrag_evals.episode import Evidence

QUESTIONS = "financebench_open_source.jsonl"
DOCUMENTS = "financebench_document_information.jsonl"
_FIELDS = ("financebench_id", "question", "answer", "doc_name", "question_type", "evidence")
_PAGE = re.compile(r"\s*(\d{1,6})(?:\.0)?\s*")


@dataclass(frozen=True, slots=True)
class BenchQuestion:
    """One question. Its `document`, and those of its evidence, are named as their PDFs are."""

    id: str | int
    question: str
    question_type: str
    document: str
    gold: Gold

    @property
    def pages(self) -> set[tuple[str | None, int | None]]:
        """The gold pages, counted from 0."""
        return {(evidence.document, evidence.page_index) for evidence in self.gold.evidence}

    @property
    def documents(self) -> set[str]:
        return {self.document, *(evidence.document for evidence in self.gold.evidence if evidence.document)}


@dataclass(frozen=True, slots=True)
class BenchDataset:
    """`manifest` gives each filing's company, form and year. Without it, the covers do."""

    cases: tuple[BenchQuestion, ...]
    pdfs: tuple[Path, ...]
    manifest: Path | None


def read_dataset(folder: Path, questions: Path | None = None) -> BenchDataset:
    """The two JSON Lines files may be in `data/`, as published, or beside `pdfs/`."""
    if not (source := questions or _find(folder, QUESTIONS)):
        raise InputError(f"{folder} has no data/{QUESTIONS}; give the folder of FinanceBench's repository.")
    pdfs = pdfs_in(folder / "pdfs")
    names = {stem.casefold(): path.name for stem, path in pdfs.items()}
    cases = tuple(_case(record, names) for record in read_records(source, _FIELDS))
    if not cases:
        raise InputError(f"{source} holds no question.")
    return BenchDataset(cases, tuple(pdfs.values()), _find(folder, DOCUMENTS))


def _find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / "data" / name, folder / name) if path.is_file()), None)


def _case(record: Record, names: Mapping[str, str]) -> BenchQuestion:
    given = record.fields.get("financebench_id", record.line)
    document = _pdf_name(record.text("doc_name"), names)
    evidence = tuple(_evidence(record, item, document, names) for item in record.items("evidence"))
    return BenchQuestion(
        given if isinstance(given, int) else record.text("financebench_id"),
        record.text("question"),
        record.text("question_type", "").strip() or "untyped",
        document,
        Gold(record.text("answer"), evidence=evidence),
    )


def _evidence(record: Record, item: object, document: str, names: Mapping[str, str]) -> Evidence:
    """FinanceBench's documentation says `evidence_doc_name` where its files say `doc_name`."""
    if not isinstance(item, Mapping) or not (page := _PAGE.fullmatch(str(item.get("evidence_page_num")))):
        raise record.error("each item needs an evidence_page_num, counted from 0", "evidence")
    own = item.get("doc_name") or item.get("evidence_doc_name") or document
    return Evidence(str(item.get("evidence_text") or "") or None, _pdf_name(str(own), names), int(page[1]))


def _pdf_name(doc_name: str, names: Mapping[str, str]) -> str:
    stem = re.sub(r"(?i)\.pdf$", "", doc_name.strip())
    return names.get(stem.casefold(), f"{stem}.pdf")
