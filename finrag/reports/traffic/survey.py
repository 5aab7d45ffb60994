"""All that the page says, gathered in one pass over the traces and in bounded memory."""

from collections import Counter, deque
from datetime import datetime
from typing import Any

from finrag.reports.traffic.agreement import Disagreement, reviews
from finrag.reports.traffic.answer_cards import MOST_LISTED, AnswerCard, Riskiest
from finrag.reports.traffic.estimates import Sample
from finrag.reports.traffic.facets import SPLITS, names_of, review_state
from finrag.reports.traffic.judged_answers import JudgedAnswer, answers_in
from finrag.reports.traffic.marked_text import clip
from finrag.reports.traffic.tallies import OTHERS, Split, Tally, Timeline
from finrag.tracing.phoenix import StoredTrace

WORST_SHOWN = 12
DISAGREEMENTS_SHOWN = 25
REASONS_SHOWN = 6
_LONGEST_REASON = 200


class Survey:
    """Give it traces oldest first. With `private`, it keeps no question, passage or quoted text."""

    def __init__(self, *, private: bool = False, worst: int = WORST_SHOWN, most_listed: int = MOST_LISTED) -> None:
        self.private = private
        self.traces = self.answerless = self.failed = 0
        self.period: tuple[datetime, datetime] | None = None
        self.total = Tally()
        self.timeline = Timeline()
        self.splits = {name: Split(any_case=name == "Issuer") for name in SPLITS}
        self.faults: Counter[str] = Counter()
        self.stages: Counter[str] = Counter()
        self.states: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.reviews: Counter[str] = Counter()
        self.disagreements: deque[Disagreement] = deque(maxlen=DISAGREEMENTS_SHOWN)
        self.sample = Sample()
        self.listed = Riskiest(most_listed)
        self.shown = worst

    def add(self, trace: StoredTrace) -> list[JudgedAnswer]:
        """Count a trace's answers, and return them."""
        answers = list(answers_in(trace, self.private))
        self.traces += 1
        self.answerless += not answers
        for answer in answers:
            self.listed.add(answer, self._count(answer, names_of(answer, trace.spans)))
            self._note_reviews(answer)
            answer.add_to(self.sample)
            if answer.outcome == "not_evaluable":
                self._note_reason(answer)
        return answers

    @property
    def worst(self) -> list[AnswerCard]:
        """The failed answers that the page opens with: the riskiest, without repeats."""
        distinct: dict[int, AnswerCard] = {}
        for case in self.listed.cases:
            distinct.setdefault(case.likeness, case)
        return [case for case in distinct.values() if case.facets["stage"]][: self.shown]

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
            **self.sample.as_json(),
        }

    def _count(self, answer: JudgedAnswer, names: dict[str, list[str]]) -> dict[str, list[str]]:
        """Return all that it was counted under, so that each count can lead to its answers."""
        tally, times, state = Tally.of(answer), (answer.started, *(self.period or ())), review_state(answer)
        self.period = min(times), max(times)
        self.total.add(tally)
        self.timeline.add(answer.started, tally)
        has_failed = state != "rejected" and bool(
            answer.faults or answer.failed_stage or answer.decision == "incorrect"
        )
        facets = {
            "verdict": [*tally.outcomes, *tally.groups],
            "kind": sorted({fault["verdict"] for fault in answer.faults if has_failed}),
            "stage": [answer.failed_stage or "unknown"] * has_failed,
            "review": [state],
        }
        self.failed += has_failed
        self.faults.update(facets["kind"])
        self.stages.update(facets["stage"])
        self.states[state] += 1
        for heading, split in self.splits.items():
            rows = split.add(names[heading], tally)
            facets[heading.lower()] = [*rows, *names[heading] * (OTHERS in rows)]
        return facets

    def _note_reviews(self, answer: JudgedAnswer) -> None:
        for review in reviews(answer):
            if isinstance(review, Disagreement):
                self.disagreements.appendleft(review)
            self.reviews[review if isinstance(review, str) else "disagreed"] += 1

    def _note_reason(self, answer: JudgedAnswer) -> None:
        """An error's message may quote anything; why a trace is unreadable is in finrag's own words."""
        unjudged = answer.ours("statements" if answer.label("figures") == "no_figures" else "figures")
        reason = clip(
            answer.episode.unreadable or answer.quote(unjudged.explanation if unjudged else None), _LONGEST_REASON
        )
        if reason and (reason in self.reasons or len(self.reasons) < REASONS_SHOWN):
            self.reasons[reason] += 1
