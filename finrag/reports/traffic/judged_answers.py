"""The answers in a stored trace, each with what finrag and people have said of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from finrag.reports.traffic.estimates import Sample
from finrag.tracing.phoenix import StoredAnnotation, StoredTrace
from finrag.tracing.phoenix.draws import DECIDED_BEFORE, SAMPLE
from finrag.tracing.phoenix.reviews import Review, on_record, standing
from finrag_core.passages import document_of, issuer_of
from finrag_evals import Episode, Passage
from finrag_evals.listed_claims import CHECKS, Claim, is_fault, overall_label, sources_of
from finrag_evals.refusals import refused
from finrag_evals.spans import attributes as keys
from finrag_evals.spans import root_of
from finrag_evals.tally import Decision

CHECKED = ("verified", "unverified", "hallucinated")
_REFUSALS = ("justified_refusal", "needless_refusal")
_SECTION_KEYS = ("statement", "topic")
_TITLE_KEYS = ("section", "section_title")


@dataclass(frozen=True, slots=True)
class JudgedAnswer:
    """With `private`, the report may hold none of its text: whatever could quote any goes through `quote`."""

    episode: Episode
    started: datetime
    annotations: tuple[StoredAnnotation, ...]
    private: bool

    def quote(self, text: str | None) -> str:
        return "" if self.private or text == keys.REDACTED else text or ""

    def ours(self, name: str, span_id: str | None = None) -> StoredAnnotation | None:
        """finrag's annotation on a span, by default the root."""
        key = (span_id or self.episode.span_id, name, None)
        return next((a for a in self.annotations if a.ours and (a.span_id, a.name, a.document_position) == key), None)

    def label(self, name: str) -> str | None:
        return ours.label if (ours := self.ours(name)) else None

    @property
    def outcome(self) -> str:
        """The overall label of `figures` and `statements`, or why there is none."""
        edited = (a.name for a in self.annotations if a.overwritten)
        if any(name in CHECKS and not self.ours(name) for name in edited):
            return "edited"
        if not (figures := self.ours("figures")):
            return "not_annotated"
        known = figures.label in (*CHECKED, "no_figures")
        return overall_label((figures.label if known else "not_evaluable", self.label("statements")))

    @property
    def decision(self) -> Decision | None:
        """The latest that stands, by anyone and on any span of the answer. It leaves `outcome` as it is."""
        return reviews[-1].label if (reviews := standing(self.annotations)) else None

    @property
    def decisions(self) -> list[Review]:
        """All on record, oldest first, each with `label`, `who`, `when` and `note`. Privacy mode withholds the text."""
        return [
            replace(one, who=self.quote(one.who), note=self.quote(one.note), expected=self.quote(one.expected))
            for one in on_record(self.annotations)
        ]

    @property
    def sampled(self) -> bool:
        """Whether it was drawn at random for review."""
        return any(annotation.name == SAMPLE for annotation in self.annotations)

    @property
    def readable(self) -> bool:
        """Whether a person can see what was asked and answered, though the passages may be lost."""
        return all(text.strip() not in ("", keys.REDACTED) for text in (self.episode.question, self.episode.answer))

    def add_to(self, sample: Sample) -> None:
        """Only an answer that people could have drawn, and that finrag has had its say on, tells of finrag's errors."""
        if self.readable and (outcome := self.outcome) not in ("not_annotated", "edited"):
            before = any(one.name == SAMPLE and one.metadata.get(DECIDED_BEFORE) for one in self.annotations)
            sample.add(self.started, outcome == "hallucinated", self.sampled, self.decision, before)

    @property
    def claims(self) -> Sequence[Claim]:
        return [claim for name in CHECKS if (ours := self.ours(name)) for claim in ours.metadata.get("claims", ())]

    @property
    def faults(self) -> list[Claim]:
        return list(filter(is_fault, self.claims))

    @property
    def failed_stage(self) -> str | None:
        diagnosis = self.ours("diagnosis")
        return diagnosis.label if diagnosis and diagnosis.score == 0 else None

    @property
    def refused(self) -> bool | None:
        """None if the trace does not show it."""
        if (diagnosis := self.ours("diagnosis")) and diagnosis.label in _REFUSALS:
            return True
        return self.episode.refused if self.episode.unreadable else refused(self.episode)

    @property
    def models(self) -> list[str]:
        """The one that wrote the answer, if it is named."""
        return [step.model for step in self.episode.all_steps[-1:] if step.model]

    @property
    def issuers(self) -> list[str]:
        """A name that no passage bears comes from the question, so it is a quotation."""
        routed = (self.quote(issuer) for hop in self.episode.hops if hop.routing for issuer in hop.routing.issuers)
        named = (issuer_of(passage) or document_of(passage) for passage in self._grounds())
        return sorted({*filter(None, named)} or {*filter(None, routed)})

    @property
    def sections(self) -> list[str]:
        return sorted({*filter(None, map(self._section, self._grounds()))})

    def passage_of(self, source: Mapping[str, Any]) -> Passage | None:
        """The passage that a source points into, unless the source's text was withheld or the trace has changed."""
        for passage in self.episode.passages[source["passage"] :][:1]:
            if passage.text[source["start"] : source["end"]] == source.get("text"):
                return passage
        return None

    def _grounds(self) -> Sequence[Passage]:
        """The passages that the claims were held to or, failing that, the best one."""
        read = [passage for claim in self.claims for s in sources_of(claim) if (passage := self.passage_of(s))]
        found = [passage for retrieval in self.episode.retrievals for passage in retrieval.passages]
        return read or [passage for passage in (*self.episode.passages, *found) if passage.metadata][:1]

    def _section(self, passage: Passage) -> str | None:
        """A section's kind is the same in every filing. Its title is the filing's own text."""
        kinds = (str(passage.metadata.get(key) or "") for key in _SECTION_KEYS)
        titles = (self.quote(str(passage.metadata.get(key) or "")) for key in _TITLE_KEYS)
        return next(filter(None, (*kinds, *titles)), None)


def answers_in(trace: StoredTrace, private: bool) -> Iterator[JudgedAnswer]:
    """As a rule one, and none for such work as building an index."""
    for episode, annotations in trace.answers():
        yield JudgedAnswer(episode, episode.started or root_of(trace.spans).start, annotations, private)
