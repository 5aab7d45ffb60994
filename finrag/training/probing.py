"""Measures the checkers on a user's own answers, by planting faults in those that they verify."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from finrag.monitor import Panel
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.reviews import decisions
from finrag.training.planting import Planted, Planter, word_faults
from finrag_evals import Episode, Evaluation, evaluate
from finrag_evals.conversation import full_question
from finrag_evals.figures import figures
from finrag_evals.figures.checker import lay_out
from finrag_evals.listed_claims import claims_of, is_sound, overall_label
from finrag_evals.rates import Rate
from finrag_evals.statements import statements

Answer = tuple[str, Episode]
"""An answer under its id."""


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """A fault that was planted in the answer `name`, and the overall label that the faulty twin got."""

    name: str
    planted: Planted
    label: str

    @property
    def caught(self) -> bool:
        return self.label == "hallucinated"


@dataclass(slots=True)
class Probe:
    """`labels` counts the answers that were read, by label. Only `verified` ones get faults.

    Here an answer is `verified` if its figures or its statements are, and neither is faulty.
    """

    labels: Counter[str] = field(default_factory=Counter)
    trials: list[ProbeResult] = field(default_factory=list)

    def caught(self, kind: str | None = None) -> Rate:
        return Rate.of(trial.caught for trial in self.trials if kind in (None, trial.planted.kind))

    @property
    def by_kind(self) -> dict[str, Rate]:
        return {kind: self.caught(kind) for kind in sorted({trial.planted.kind for trial in self.trials})}


def probe(answers: Iterable[Answer], limit: int, seed: int, risk_threshold: float | None = None) -> Probe:
    """Plant faults in the first `limit` verified answers. Repeats are left out, as they would narrow the intervals."""
    found, seen = Probe(), set()
    for name, given in answers:
        if (said := (given.question, given.answer)) in seen:
            continue
        episode = replace(given, risk_threshold=risk_threshold or given.risk_threshold)
        label, evaluation = _checked(episode)
        if label == "unverified" and any(one.label == "verified" for one in evaluation.annotations):
            label = "verified"
        found.labels[label] += 1
        if label == "verified":
            seen.add(said)
            for twin in _twins(episode, evaluation, random.Random(f"{seed} {episode.answer!a}")):
                found.trials.append(ProbeResult(name, twin, _checked(replace(episode, answer=twin.answer))[0]))
            if len(seen) == limit:
                break
    return found


def project_answers(phoenix: Phoenix, since: datetime | None, seed: int) -> Iterator[Answer]:
    """A project's answers in random order, but for those that a person has marked incorrect. It only reads."""
    trace_ids = sorted(phoenix.spans.trace_ids(since))
    random.Random(seed).shuffle(trace_ids)
    incorrect = {span_id for _, span_id, decision in decisions(phoenix, since) if decision == "incorrect"}
    reader = Panel(evaluators=())
    for trace in phoenix.traces_by_id(trace_ids):
        for name, verdict in reader.assess(trace.spans).named_verdicts:
            if verdict.episode.span_id not in incorrect:
                yield name, verdict.episode


def _checked(episode: Episode) -> tuple[str, Evaluation]:
    evaluation = evaluate(episode, (figures, statements))
    labels = (one.label for one in evaluation.annotations if one.name != "diagnosis")
    return "not_evaluable" if evaluation.errors else overall_label(labels), evaluation


def _twins(episode: Episode, evaluation: Evaluation, chance: random.Random) -> Iterable[Planted]:
    """Faults go only into what was found sound. Two kinds that make the same twin count once."""
    checks = evaluation.by_name
    supported = [(one["start"], one["end"]) for one in claims_of(checks["statements"]) if is_sound(one)]
    twins = list(word_faults(episode.answer, supported, chance))
    if checks["figures"].label == "verified":
        sheet = lay_out(episode.answer, episode.passages, full_question(episode))
        twins += Planter(episode.answer, sheet, chance).faults()
    unique = {twin.answer: twin for twin in sorted(twins, key=lambda twin: twin.kind, reverse=True)}
    return sorted((twin for twin in unique.values() if twin.answer != episode.answer), key=lambda twin: twin.kind)
