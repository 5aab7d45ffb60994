"""All that the page says, gathered in one pass over the traces and in bounded memory."""

from collections import Counter, deque
from collections.abc import Hashable
from datetime import datetime
from typing import Any

from finrag.reports.traffic.answers import Answer, answers_in
from finrag.reports.traffic.cases import Case
from finrag.reports.traffic.estimates import Sample
from finrag.reports.traffic.excerpts import clip
from finrag.reports.traffic.reviews import Disagreement, reviews
from finrag.reports.traffic.tallies import Split, Tally, Timeline
from finrag.tracing.phoenix import StoredTrace

WORST_SHOWN = 12
DISAGREEMENTS_SHOWN = 25
REASONS_SHOWN = 6
_LONGEST_NAME = 80
_LONGEST_REASON = 200


class Survey:
    """Give it traces oldest first. With `private`, it keeps no question, passage or quoted text."""

    def __init__(self, *, private: bool = False, worst: int = WORST_SHOWN) -> None:
        self.private = private
        self.traces = self.answerless = self.failed = 0
        self.period: tuple[datetime, datetime] | None = None
        self.total = Tally()
        self.timeline = Timeline()
        self.splits = {"Issuer": Split(), "Section": Split(), "Model": Split()}
        self.faults: Counter[str] = Counter()
        self.stages: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.reviews: Counter[str] = Counter()
        self.disagreements: deque[Disagreement] = deque(maxlen=DISAGREEMENTS_SHOWN)
        self.sample = Sample()
        self._most_cases = worst
        self._cases: dict[Hashable, tuple[tuple[int, float, datetime], Case]] = {}

    def add(self, trace: StoredTrace) -> None:
        answers = list(answers_in(trace, self.private))
        self.traces += 1
        self.answerless += not answers
        for answer in answers:
            self._count(answer)
            self._note_reviews(answer)
            answer.add_to(self.sample)
            if answer.outcome == "not_evaluable":
                self._note_reason(answer)
            if answer.faults or answer.failed_stage:
                self._note_failure(answer)

    @property
    def worst(self) -> list[Case]:
        """By the number of faults, then their share of the answer's claims, then the latest."""
        return [case for _, case in sorted(self._cases.values(), key=lambda ranked: ranked[0], reverse=True)]

    def as_json(self) -> dict[str, Any]:
        total = self.total
        return {
            "traces": self.traces,
            "answers": total.answers,
            "checked": total.checked,
            "hallucinated": total.hallucinated.hits,
            "unverified": total.unverified.hits,
            "refused": total.refused.hits,
            "not_evaluated": total.not_evaluated.hits,
            "disagreements": self.reviews["disagreed"],
            "estimates": self.sample.as_json(),
        }

    def _count(self, answer: Answer) -> None:
        tally, times = Tally.of(answer), (answer.started, *(self.period or ()))
        self.period = min(times), max(times)
        self.total.add(tally)
        self.timeline.add(answer.started, tally)
        for split, names in zip(self.splits.values(), (answer.issuers, answer.sections, answer.models), strict=True):
            split.add((clip(name, _LONGEST_NAME) for name in names), tally)

    def _note_reviews(self, answer: Answer) -> None:
        for review in reviews(answer):
            if isinstance(review, Disagreement):
                self.disagreements.appendleft(review)
            self.reviews[review if isinstance(review, str) else "disagreed"] += 1

    def _note_reason(self, answer: Answer) -> None:
        """An error's message may quote anything; why a trace is unreadable is in finrag's own words."""
        unjudged = answer.ours("statements" if answer.label("figures") == "no_figures" else "figures")
        reason = clip(
            answer.episode.unreadable or answer.quote(unjudged.explanation if unjudged else None), _LONGEST_REASON
        )
        if reason and (reason in self.reasons or len(self.reasons) < REASONS_SHOWN):
            self.reasons[reason] += 1

    def _note_failure(self, answer: Answer) -> None:
        """The same answer to the same question is listed once, so that a popular one cannot fill the list."""
        episode, faults = answer.episode, answer.faults
        self.failed += 1
        self.faults.update(fault["verdict"] for fault in faults)
        self.stages[answer.failed_stage or "unknown"] += 1
        key = episode.span_id if episode.unreadable else hash((episode.question, episode.history, episode.answer))
        rank = (len(faults), len(faults) / max(len(answer.claims), 1), answer.started)
        if key not in self._cases or rank > self._cases[key][0]:
            self._cases[key] = rank, Case.of(answer)
        if len(self._cases) > self._most_cases:
            del self._cases[min(self._cases, key=lambda kept: self._cases[kept][0])]
