"""How well the checkers and the grader agree with labelled answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from finrag.benchmarks.peer import groundlens_label
from finrag.benchmarks.split import held_out
from finrag.files.answers import ANSWER_FIELDS, answer_episode, answer_id
from finrag.files.records import Record, read_records
from finrag_evals import Annotation, Episode, Evaluator
from finrag_evals.correctness import correctness
from finrag_evals.figures import figures
from finrag_evals.memo import annotations_of
from finrag_evals.rates import Rate
from finrag_evals.statements import statements

FIGURE_TRUTHS = ("sound", "faulty")
GRADE_TRUTHS = ("correct", "incorrect", "refusal")
RISK_BANDS = 5
_CHECKERS: dict[str, Evaluator] = {"figures": figures, "statements": statements}


@dataclass(frozen=True, slots=True)
class LabelledOutcome:
    """An answer's label, and what the evaluator named in `judged_by` said of it.

    Twins share a `pair`. `said_at` holds the checker's label at each of the other thresholds that were asked for.
    """

    truth: str
    said: str | None
    kind: str
    set_aside: bool
    id: str
    judged_by: str
    annotations: Mapping[str, Annotation]
    source: str
    pair: str
    said_at: Mapping[float, str | None]

    @property
    def risk(self) -> float | None:
        """That any figure is faulty. None unless the checker judged the answer."""
        return self.annotations[self.judged_by].metadata.get("risk")


@dataclass(frozen=True, slots=True)
class Band:
    """The answers with a risk from `low` to `high`. If risks are well calibrated, their mean is the share faulty."""

    low: float
    high: float
    count: int
    mean_risk: float | None
    share_faulty: float | None


def read_labelled(path: Path) -> list[Record]:
    return read_records(path, (*ANSWER_FIELDS, "truth", "kind", "pair", "annotation"))


def judge_file(path: Path, also: Sequence[Evaluator] = (), thresholds: Sequence[float] = ()) -> list[LabelledOutcome]:
    return judge(read_labelled(path), also, thresholds)


def judge(
    records: Iterable[Record], also: Sequence[Evaluator] = (), thresholds: Sequence[float] = ()
) -> list[LabelledOutcome]:
    """Rows labelled sound or faulty go to the figure checker, graded rows to `correctness`, and all to `also`.

    A row that names its `annotation` goes to both checkers. It has that one's label, unless either flags it.
    """
    return [_outcome(record, also, thresholds) for record in records]


def as_groundlens_judges(records: Sequence[Record], outcomes: Sequence[LabelledOutcome]) -> list[LabelledOutcome]:
    """The outcomes of the rows labelled sound or faulty, with groundlens's label in place of ours."""
    return [
        replace(outcome, said=groundlens_label(answer_episode(record)))
        for record, outcome in zip(records, outcomes, strict=True)
        if outcome.truth in FIGURE_TRUTHS
    ]


def groups(outcomes: Sequence[LabelledOutcome]) -> Iterator[tuple[str, list[LabelledOutcome]]]:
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


def batch_groups(outcomes: Sequence[LabelledOutcome]) -> Iterator[tuple[str, list[LabelledOutcome]]]:
    """All pairs, then each batch and each kind if there are several. Pairs are set aside by batch, not by question."""
    yield "all", list(outcomes)
    for field in ("source", "kind"):
        names = sorted({getattr(outcome, field) for outcome in outcomes})
        for name in names if len(names) > 1 else ():
            yield name, [outcome for outcome in outcomes if getattr(outcome, field) == name]


def rates(outcomes: Sequence[LabelledOutcome]) -> dict[str, Rate]:
    """The measures that have any cases. An `unverified` answer is neither flagged nor passed."""

    def share(truth: str, said: Sequence[str]) -> Rate:
        return Rate.of(outcome.said in said for outcome in outcomes if outcome.truth == truth)

    measured = {
        "caught": share("faulty", ["hallucinated"]),
        "slipped": share("faulty", ["verified", "no_figures", "no_statements"]),
        "false_alarms": share("sound", ["hallucinated"]),
        "cleared": share("sound", ["verified"]),
        "both_right": Rate.of(map(_both_right, _twins(outcomes))),
        "agreement": Rate.of(outcome.said == outcome.truth for outcome in outcomes if outcome.truth in GRADE_TRUTHS),
        "wrong_passed": share("incorrect", ["correct"]),
    }
    return {name: rate for name, rate in measured.items() if rate.total}


def rates_at(outcomes: Sequence[LabelledOutcome], threshold: float) -> dict[str, Rate]:
    """The checker's measures at one of the thresholds that the outcomes were judged at."""
    return rates([replace(outcome, said=outcome.said_at[threshold]) for outcome in outcomes if outcome.said_at])


def calibration(outcomes: Sequence[LabelledOutcome]) -> list[Band]:
    """The answers that have a risk, in bands of equal width. With no such answer there are no bands."""
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(RISK_BANDS)]
    for outcome in outcomes:
        if (risk := outcome.risk) is not None:
            bands[min(int(risk * RISK_BANDS), RISK_BANDS - 1)].append((risk, outcome.truth == "faulty"))
    return [_band(at, answers) for at, answers in enumerate(bands)] if any(bands) else []


def _band(at: int, answers: Sequence[tuple[float, bool]]) -> Band:
    mean_risk = fmean(risk for risk, _ in answers) if answers else None
    faulty = Rate.of(is_faulty for _, is_faulty in answers)
    return Band(at / RISK_BANDS, (at + 1) / RISK_BANDS, faulty.total, mean_risk, faulty.share)


def _twins(outcomes: Sequence[LabelledOutcome]) -> list[list[LabelledOutcome]]:
    """The answers of each pair that has both a sound and a faulty one."""
    pairs = defaultdict(list)
    for outcome in outcomes:
        if outcome.pair and outcome.truth in FIGURE_TRUTHS:
            pairs[outcome.pair].append(outcome)
    return [twins for twins in pairs.values() if len({twin.truth for twin in twins}) > 1]


def _both_right(twins: Sequence[LabelledOutcome]) -> bool:
    return all((twin.said == "hallucinated") == (twin.truth == "faulty") for twin in twins)


def _label(episode: Episode, name: str) -> str | None:
    asked = _CHECKERS if name else {"figures": figures}
    labels = {one: annotations_of(checker, episode)[0].label for one, checker in asked.items()}
    return "hallucinated" if "hallucinated" in labels.values() else labels[name or "figures"]


def _outcome(record: Record, also: Sequence[Evaluator], thresholds: Sequence[float]) -> LabelledOutcome:
    truth = record.text("truth").strip().lower()
    if truth not in (*FIGURE_TRUTHS, *GRADE_TRUTHS):
        raise record.error(f"must be one of {', '.join((*FIGURE_TRUTHS, *GRADE_TRUTHS))}", "truth")
    episode = answer_episode(record)
    if truth in GRADE_TRUTHS and not episode.gold:
        raise record.error(f"missing; a row marked {truth} needs the answer that it was graded against", "expected")
    if (name := record.text("annotation", "")) and name not in _CHECKERS:
        raise record.error(f"must be {' or '.join(_CHECKERS)}", "annotation")
    is_checked = truth in FIGURE_TRUTHS
    (annotation,) = annotations_of(_CHECKERS[name or "figures"] if is_checked else correctness, episode)
    found = {one.name: one for evaluator in also for one in annotations_of(evaluator, episode)}
    found[annotation.name] = annotation
    return LabelledOutcome(
        truth=truth,
        said=_label(episode, name) if is_checked else annotation.label,
        kind=record.text("kind", "other"),
        set_aside=held_out(episode.question),
        id=str(answer_id(record)),
        judged_by=annotation.name,
        annotations=found,
        source=record.source,
        pair=record.text("pair", ""),
        said_at={one: _label(replace(episode, risk_threshold=one), name) for one in thresholds if is_checked},
    )
