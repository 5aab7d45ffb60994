"""How well the figure checker and the grader agree with labelled answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from finrag.benchmarks.split import held_out
from finrag.files.answers import ANSWER_FIELDS, answer_episode, answer_id
from finrag.files.records import Record, read_records
from finrag_evals import Annotation, Evaluator
from finrag_evals.correctness import correctness
from finrag_evals.figures import figures
from finrag_evals.memo import annotations_of
from finrag_evals.rates import Rate

FIGURE_TRUTHS = ("sound", "faulty")
GRADE_TRUTHS = ("correct", "incorrect", "refusal")


@dataclass(frozen=True, slots=True)
class Outcome:
    """An answer's label, and what the evaluator named in `judged_by` said of it."""

    truth: str
    said: str | None
    kind: str
    set_aside: bool
    id: str
    judged_by: str
    annotations: Mapping[str, Annotation]


def judge_file(path: Path, also: Sequence[Evaluator] = ()) -> list[Outcome]:
    """Rows labelled sound or faulty go to the figure checker, graded rows to `correctness`, and all to `also`."""
    return [_outcome(record, also) for record in read_records(path, (*ANSWER_FIELDS, "truth", "kind"))]


def groups(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, list[Outcome]]]:
    """All rows, the two sides of the split, and each kind of row if there are several."""
    yield "all", list(outcomes)
    yield "tuned on", [outcome for outcome in outcomes if not outcome.set_aside]
    yield "set aside", [outcome for outcome in outcomes if outcome.set_aside]
    kinds = defaultdict(list)
    for outcome in outcomes:
        kinds[outcome.kind].append(outcome)
    for kind in sorted(kinds) if len(kinds) > 1 else ():
        yield kind, kinds[kind]
        yield f"{kind}, set aside", [outcome for outcome in kinds[kind] if outcome.set_aside]


def rates(outcomes: Sequence[Outcome]) -> dict[str, Rate]:
    """The measures that have any cases. An `unverified` answer is neither flagged nor passed."""

    def share(truth: str, said: Sequence[str]) -> Rate:
        return Rate.of(outcome.said in said for outcome in outcomes if outcome.truth == truth)

    measured = {
        "caught": share("faulty", ["hallucinated"]),
        "slipped": share("faulty", ["verified", "no_figures"]),
        "false_alarms": share("sound", ["hallucinated"]),
        "cleared": share("sound", ["verified"]),
        "agreement": Rate.of(outcome.said == outcome.truth for outcome in outcomes if outcome.truth in GRADE_TRUTHS),
        "wrong_passed": share("incorrect", ["correct"]),
    }
    return {name: rate for name, rate in measured.items() if rate.total}


def _outcome(record: Record, also: Sequence[Evaluator]) -> Outcome:
    truth = record.text("truth").strip().lower()
    if truth not in (*FIGURE_TRUTHS, *GRADE_TRUTHS):
        raise record.error(f"must be one of {', '.join((*FIGURE_TRUTHS, *GRADE_TRUTHS))}", "truth")
    episode = answer_episode(record)
    if truth in GRADE_TRUTHS and not episode.gold:
        raise record.error(f"missing; a row marked {truth} needs the answer that it was graded against", "expected")
    (annotation,) = annotations_of(figures if truth in FIGURE_TRUTHS else correctness, episode)
    found = {one.name: one for evaluator in also for one in annotations_of(evaluator, episode)}
    kind, name = record.text("kind", "other"), str(answer_id(record))
    found[annotation.name] = annotation
    return Outcome(truth, annotation.label, kind, held_out(episode.question), name, annotation.name, found)
