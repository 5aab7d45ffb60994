"""One answered question, as every evaluator sees it, whichever system answered it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from finrag_core.passages import Passage as Passage
from finrag_evals.opinions import Opinion


@dataclass(frozen=True, slots=True)
class Citation:
    """A page that an answer rests on."""

    document: str
    page_index: int | None = None


@dataclass(frozen=True, slots=True)
class Routing:
    """Where a router chose to search. An empty tuple means that it did not narrow the search."""

    span_id: str
    issuers: tuple[str, ...] = ()
    fiscal_years: tuple[int, ...] = ()
    documents: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()
    fallbacks: tuple[str, ...] = ()
    missing: str | None = None
    """What the question needs and the index lacks, such as an issuer."""


@dataclass(frozen=True, slots=True)
class Retrieval:
    """One search and its results, best first."""

    span_id: str
    query: str
    passages: tuple[Passage, ...] = ()
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One call of a model or of the reader, with the passages that really reached it."""

    span_id: str
    question: str
    answer: str
    passages: tuple[Passage, ...] = ()
    model: str | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Hop:
    """One question on the way to the answer. A plain look-up has a single hop."""

    span_id: str
    question: str
    answer: str | None = None
    routing: Routing | None = None
    retrievals: tuple[Retrieval, ...] = ()
    steps: tuple[Step, ...] = ()
    error: str | None = None


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One call that an agent made. Its span is the tool's or, lacking one, that of the model which asked for it.

    `arguments` are JSON, or the one text that the tool took. `result` is None if the trace does not show it.
    """

    span_id: str
    name: str
    arguments: str
    result: str | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """An earlier message of a conversation. `role` is "user" or "assistant"."""

    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a gold answer is printed: quoted text or a figure, a page, a character range, or several.

    Quoted text survives re-chunking and holds for every format of a filing, so it is the best anchor.
    """

    text: str | None = None
    document: str | None = None
    page_index: int | None = None
    start: int | None = None
    end: int | None = None
    issuer: str | None = None
    fiscal_year: int | None = None


@dataclass(frozen=True, slots=True)
class Gold:
    """What is known to be right: an answer, or that the question must be refused."""

    answer: str | None = None
    refusal: bool = False
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Episode:
    """A question, the work done on it, and the answer.

    `passages` are the sources that reached any model or reader, which can be fewer than were retrieved;
    a model's own earlier output is never a source. `steps` are those outside every hop, such as the one
    that composes the answer.
    """

    question: str
    answer: str
    passages: tuple[Passage, ...] = ()
    hops: tuple[Hop, ...] = ()
    steps: tuple[Step, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    citations: tuple[Citation, ...] = ()
    gold: Gold | None = None
    span_id: str = ""
    trace_id: str = ""
    started: datetime | None = None
    refused: bool | None = None
    """Whether the system declared a refusal; None leaves it to the answer's wording."""
    error: str | None = None
    """Why the system failed to answer."""
    unreadable: str | None = None
    """Why the trace cannot be judged, such as redacted text or dropped documents."""
    risk_threshold: float | None = None
    """The risk from which a figure is called faulty; None leaves it to the checker."""
    opinion: Opinion | None = None
    """What a judge model proposes for the claims that the rules leave undecided."""
    history: tuple[Turn, ...] = ()
    """The conversation before the question, with which a follow-up is read."""
    session_id: str | None = None
    examples: tuple[str, ...] = ()
    """The examples in the prompts. They are no sources, and show where an invented figure came from."""
    whole: bool = False
    """Whether all that the model was shown is known, so that an answer without passages had no source."""
    span_names: Mapping[str, str] = field(default_factory=dict)
    """The names of the trace's spans by their ids, so that a diagnosis can name the one that it blames."""

    @property
    def all_steps(self) -> tuple[Step, ...]:
        return (*(step for hop in self.hops for step in hop.steps), *self.steps)

    @property
    def retrievals(self) -> tuple[Retrieval, ...]:
        return tuple(retrieval for hop in self.hops for retrieval in hop.retrievals)
