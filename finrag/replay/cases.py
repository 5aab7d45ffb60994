"""A golden case: a question, and what a right answer to it looks like."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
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

from finrag.files.csv import field_name, nested_value
from finrag_evals import Episode, Gold
from finrag_evals.conversation import full_question
from finrag_evals.episode import Evidence, Turn

_MOST_HOPS = 99
_NOT_IN_FINGERPRINT = ("id", "category", "tags", "notes", "trace_id", "span_id")
_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant"}
_ROLES_LEFT_OUT = ("system", "developer", "tool")
_YES = ("true", "yes", "y", "1", "1.0", "x")
_NO = ("false", "no", "n", "0", "0.0", "")


class Scoring(StrEnum):
    """How an answer is compared with the expected one."""

    MATCH = "match"
    EXACT = "exact"
    CONTAINS = "contains"
    REFUSAL = "refusal"
    RUBRIC = "rubric"
    TOOLS = "tools"
    """The answer is not compared: the case is about its tool calls."""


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


class ExpectedCall(_Part):
    """A call that an agent must make. `arguments` are some of the named ones, or the one text that the tool takes."""

    name: Text = Field(min_length=1)
    arguments: dict[str, Any] | str = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any) -> Any:
        if not isinstance(fields := cls._fields(value, "name"), dict):
            return fields
        renamed = {"tool": "name", "args": "arguments"}
        return {renamed.get(name, name): item for name, item in fields.items()}

    @field_validator("arguments", mode="before")
    @classmethod
    def _named_or_bare(cls, value: Any) -> Any:
        if isinstance(value, str):
            return named if isinstance(named := nested_value(value.strip()), dict) else value.strip()
        return value if isinstance(value, dict) else json.dumps(value, default=str)

    def __str__(self) -> str:
        """Such as `get_revenue(ticker="AAPL", year=2024)`, or the name alone."""
        named = self.arguments if isinstance(self.arguments, dict) else {"": self.arguments}
        shown = ((name, json.dumps(value, ensure_ascii=False, default=str)) for name, value in named.items())
        listed = ", ".join(f"{name}={value}" if name else value for name, value in shown)
        return f"{self.name}({listed})" if listed else self.name


def _calls(value: Any) -> Any:
    """A text is one or more names."""
    if isinstance(value, str) and "(" in value:
        raise ValueError('give names, or calls as a list of {"name", "arguments"}')
    return _listed(_tags(value))


def _turns(value: Any) -> list[Turn]:
    """Read chat messages word for word, since a target gets them. Those of the system and of tools are left out."""
    turns = []
    for number, message in enumerate(_listed(value), 1):
        given = asdict(message) if isinstance(message, Turn) else message if isinstance(message, dict) else {}
        fields = {field_name(str(name)): item for name, item in given.items()}
        role, content = plain(str(fields.get("role"))), _text(fields.get("content"))
        if role in _ROLES and content and isinstance(content, str):
            turns.append(Turn(_ROLES[role], content))
        elif role not in _ROLES_LEFT_OUT and not fields.get("tool_calls"):
            raise ValueError(f'turn {number} must be {{"role", "content"}}, with the role user or assistant and a text')
    return turns


def _hex_id(digits: int) -> BeforeValidator:
    """Any other value is dropped, since files have long been free to use these fields for ids of their own."""
    return BeforeValidator(lambda value: m[0] if (m := re.fullmatch(f"[0-9a-f]{{{digits}}}", str(value))) else "")


class Case(BaseModel):
    """Only `question`, and one of `expected`, `expect_refusal`, `rubric` and `tools`, are required."""

    model_config = ConfigDict(frozen=True)

    id: Text = ""
    """By default made from the question and its history, so that it survives a reordering of the file."""
    question: Text = Field(min_length=1)
    history: Annotated[tuple[Turn, ...], BeforeValidator(_turns)] = ()
    """The conversation before the question."""
    tools: Annotated[tuple[ExpectedCall, ...], BeforeValidator(_calls)] = ()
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
    trace_id: Annotated[str, _hex_id(32)] = ""
    span_id: Annotated[str, _hex_id(16)] = ""
    """The trace and the span that the case was promoted from."""
    budget_seconds: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    budget_tokens: int | None = Field(default=None, ge=0)
    """The longest that an answer may take, and the most tokens that its model calls may read and write."""

    @model_validator(mode="before")
    @classmethod
    def _with_id(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not _text(fields.get("id")):
            with suppress(ValueError):  # The field's own validator reports a faulty history.
                asked = _conversation(_turns(fields.get("history")), str(fields.get("question")))
                return {**fields, "id": f"q-{_digest(asked)}"}
        return fields

    @field_validator("expected")
    @classmethod
    def _can_be_scored(cls, expected: str, info: ValidationInfo) -> str:
        given = info.data
        tools_only = bool(given.get("tools")) and not expected
        method = _method(given.get("expect_refusal"), given.get("scoring"), given.get("rubric"), tools_only)
        if method is Scoring.TOOLS:
            if not given.get("tools"):
                raise ValueError("scoring by tools needs the field tools")
        elif not (expected or method is Scoring.REFUSAL or (method is Scoring.RUBRIC and given.get("rubric"))):
            raise ValueError("missing; give the answer or a rubric, or set expect_refusal to true")
        return expected

    @property
    def method(self) -> Scoring:
        return _method(self.expect_refusal, self.scoring, self.rubric, bool(self.tools) and not self.expected)

    @property
    def conversation(self) -> str:
        """The history and the question as plain text. Two cases ask the same if this is the same."""
        return _conversation(self.history, self.question)

    @property
    def spelled_out(self) -> str:
        """The question as it would be asked without its history."""
        return full_question(Episode(self.question, "", history=self.history))

    @property
    def messages(self) -> list[dict[str, str]]:
        """The history as chat messages, in a list of the caller's own."""
        return [{"role": turn.role, "content": turn.content} for turn in self.history]

    @property
    def phrases(self) -> list[list[str]]:
        """What `contains` looks for: each phrase, as the forms of which one will do."""
        split = ([form.strip() for form in phrase.split("|") if form.strip()] for phrase in self.expected.split(";"))
        return [forms for forms in split if forms] or [[self.expected]]

    @property
    def wanted(self) -> str:
        """What a right answer is, for people to read."""
        if self.method is Scoring.CONTAINS:
            return f"An answer with {in_words(self.phrases)}."
        return "A refusal." if self.method is Scoring.REFUSAL else self.expected or self.rubric or "Any answer."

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
        return _digest(json.dumps({k: v for k, v in fields.items() if k not in _NOT_IN_FINGERPRINT}))

    def to_json(self) -> dict[str, Any]:
        """The fields that are set."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _method(expect_refusal: bool | None, scoring: Scoring | None, rubric: str | None, tools_only: bool) -> Scoring:
    """The scoring that is asked for or, without one, that the other fields imply."""
    implied = Scoring.RUBRIC if rubric else Scoring.TOOLS if tools_only else Scoring.MATCH
    return Scoring.REFUSAL if expect_refusal else scoring or implied


def _conversation(history: Iterable[Turn], question: str) -> str:
    return "\n".join([*(f"{turn.role}: {plain(turn.content)}" for turn in history), plain(question)])


def in_words(phrases: Iterable[Iterable[str]]) -> str:
    """Such as "'rose' or 'grew', and 'net income'"."""
    *first, last = (" or ".join(map(repr, forms)) for forms in phrases)
    return ", ".join([*first, f"and {last}"]) if first else last


def transcript(history: Iterable[Turn]) -> str:
    """Earlier turns for people to read, one a line."""
    return "\n".join(f"{turn.role}: {' '.join(turn.content.split())}" for turn in history)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
