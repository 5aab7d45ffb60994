"""A golden case: a question, and what a right answer to it looks like."""

import hashlib
import json
import re
import unicodedata
from enum import StrEnum
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from finrag.files.csv import field_name
from finrag_evals import Gold
from finrag_evals.episode import Evidence

_MOST_HOPS = 99
_YES = ("true", "yes", "y", "1", "1.0", "x")
_NO = ("false", "no", "n", "0", "0.0", "")


class Scoring(StrEnum):
    """How an answer is compared with the expected one."""

    MATCH = "match"
    EXACT = "exact"
    CONTAINS = "contains"
    REFUSAL = "refusal"
    RUBRIC = "rubric"


_OTHER_SCORING_NAMES = {
    **dict.fromkeys(("auto", "numeric", "numeric_match", "number", "text", "boolean"), Scoring.MATCH),
    **dict.fromkeys(("judge", "llm", "llm_judge"), Scoring.RUBRIC),
    "exact_match": Scoring.EXACT,
}
_OTHER_LABELS = {"happy": "happy_path", "edge_case": "edge", "10k": "10k_filing", "10_k": "10k_filing"}


def _text(value: Any) -> Any:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return str(value).strip() if isinstance(value, str | int | float) else value


def _whole(value: Any) -> int | None:
    """A whole number, which a spreadsheet may have saved as 3.0."""
    digits = re.fullmatch(r"(\d{1,9})(?:\.0+)?", str(value).strip())
    return int(digits[1]) if digits else None


def plain(text: str) -> str:
    """Text without what editors and keyboards change: case, spacing, curly apostrophes and composed accents."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _texts(value: Any) -> Any:
    return "; ".join(map(str, value)) if isinstance(value, list) and all(map(_is_plain, value)) else _text(value)


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _label(value: str) -> str:
    """One spelling for "Happy path" and "happy-path"."""
    name = field_name(unicodedata.normalize("NFKC", value))
    return _OTHER_LABELS.get(name, name)


def _scoring(value: Any) -> Any:
    return _OTHER_SCORING_NAMES.get(name := field_name(str(value)), name) or None


def _flag(value: Any) -> Any:
    word = str(value).strip().lower()
    return word in _YES if word in (*_YES, *_NO) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value] if value else []


def _tags(value: Any) -> Any:
    return [tag for tag in re.split(r"[,;|]", value) if tag.strip()] if isinstance(value, str) else value


def _documents(value: Any) -> Any:
    if isinstance(flag := _flag(value), bool):
        return flag
    named = value.split(";") if isinstance(value, str) else _listed(value)
    return [_text(one.get("document") if isinstance(one, dict) else one) for one in named] or False


Text = Annotated[str, BeforeValidator(_text)]
Label = Annotated[Text, AfterValidator(_label)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @staticmethod
    def _fields(value: Any, bare: str) -> Any:
        """A bare text stands for the part's main field."""
        if isinstance(value, dict):
            return {field_name(str(name)): item for name, item in value.items() if item not in (None, "")}
        return {bare: value} if _is_plain(value) else value


class Quote(_Part):
    """Gold evidence. Text with an issuer holds for every format and chunking of a filing."""

    text: Text | None = None
    issuer: Text | None = None
    fiscal_year: int | None = None
    document: Text | None = None
    page_index: int | None = Field(None, ge=0)
    start: int | None = Field(None, ge=0)
    end: int | None = Field(None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any) -> Any:
        if not isinstance(fields := cls._fields(value, "text"), dict):
            return fields
        renamed = {"quote": "text", "figure": "text", "filing": "document", "company": "issuer"}
        fields = {renamed.get(name, name): item for name, item in fields.items()}
        if (page := fields.pop("page", None)) is not None:
            if not (number := _whole(page)):
                raise ValueError(f"page counts from 1, and cannot be {page!r}")
            fields.setdefault("page_index", number - 1)
        if not fields.keys() & {"text", "document", "page_index", "end"}:
            raise ValueError("evidence needs a text, a document, a page or a range")
        return fields

    def to_evidence(self) -> Evidence:
        return Evidence(**self.model_dump())


class GoldHop(_Part):
    """One step on the way to the answer."""

    question: Text = ""
    expected: Text | None = None
    evidence: Annotated[tuple[Quote, ...], BeforeValidator(_listed)] = ()

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any) -> Any:
        return cls._fields(value, "question")


def _hops(value: Any) -> Any:
    """A bare number says only how many there are."""
    count = _whole(value)
    return [{}] * count if count is not None and count <= _MOST_HOPS else _listed(value)


class Case(BaseModel):
    """Only `question`, and one of `expected`, `expect_refusal` and `rubric`, are required."""

    model_config = ConfigDict(frozen=True)

    id: Text = ""
    """By default made from the question, so that it survives a reordering of the file."""
    question: Text = Field(min_length=1)
    expect_refusal: Annotated[bool, BeforeValidator(_flag)] = False
    category: Label = "uncategorized"
    document_type: Label = "other"
    scoring: Annotated[Scoring | None, BeforeValidator(_scoring)] = None
    rubric: Annotated[str, BeforeValidator(_texts)] = ""
    expected: Annotated[str, BeforeValidator(_texts)] = Field("", validate_default=True)
    must_cite: Annotated[bool | tuple[str, ...], BeforeValidator(_documents)] = False
    """Whether citations must bear the answer out, or the documents that must be among them."""
    evidence: Annotated[tuple[Quote, ...], BeforeValidator(_listed)] = ()
    hops: Annotated[tuple[GoldHop, ...], BeforeValidator(_hops)] = ()
    tags: Annotated[tuple[Label, ...], BeforeValidator(_tags)] = ()
    notes: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _with_id(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not _text(fields.get("id")):
            return {**fields, "id": f"q-{_digest(plain(str(fields.get('question'))))}"}
        return fields

    @field_validator("expected")
    @classmethod
    def _can_be_scored(cls, expected: str, info: ValidationInfo) -> str:
        given = info.data
        method = _method(given.get("expect_refusal"), given.get("scoring"), given.get("rubric"))
        if not (expected or method is Scoring.REFUSAL or (method is Scoring.RUBRIC and given.get("rubric"))):
            raise ValueError("missing; give the answer or a rubric, or set expect_refusal to true")
        return expected

    @property
    def method(self) -> Scoring:
        return _method(self.expect_refusal, self.scoring, self.rubric)

    @property
    def wanted(self) -> str:
        """What a right answer is, for people to read."""
        return "A refusal." if self.method is Scoring.REFUSAL else self.expected or self.rubric

    @property
    def gold(self) -> Gold:
        """What the evaluators are told."""
        quotes = dict.fromkeys((*self.evidence, *(quote for hop in self.hops for quote in hop.evidence)))
        evidence = tuple(quote.to_evidence() for quote in quotes)
        if self.method is Scoring.REFUSAL:
            return Gold(refusal=True, evidence=evidence)
        return Gold(self.expected or None, evidence=evidence)

    @property
    def fingerprint(self) -> str:
        """Changes with whatever can change the verdict."""
        fields = self.to_json()
        return _digest(json.dumps({k: v for k, v in fields.items() if k not in ("id", "category", "tags", "notes")}))

    def to_json(self) -> dict[str, Any]:
        """The fields that are set."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _method(expect_refusal: bool | None, scoring: Scoring | None, rubric: str | None) -> Scoring:
    """The scoring that is asked for or, without one, that the other fields imply."""
    return Scoring.REFUSAL if expect_refusal else scoring or (Scoring.RUBRIC if rubric else Scoring.MATCH)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
