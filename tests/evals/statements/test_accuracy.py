"""Accuracy on words and on close grades may not fall. The rules were tuned on these rows, so this is only a guard."""

from finrag.benchmarks.checker import judge, judge_file, rates
from finrag.benchmarks.pairs import read_pairs
from finrag.files.bundled import bundled
from finrag.training.statement_weights import doubts_of, fit_weights, lessons


def batches(*names):
    return read_pairs(bundled("datasets") / "words" / name for name in names)


def test_faults_in_words_are_caught_and_their_twins_spared():
    measured = rates(judge(batches("01", "02", "03", "04").records))
    assert measured["both_right"].total > 130
    assert measured["both_right"].share >= 0.58
    assert measured["false_alarms"].share <= 0.04
    assert measured["slipped"].share <= 0.03


def test_close_answers_are_graded_as_labelled():
    measured = rates(
        [one for name in ("01", "06") for one in judge_file(bundled("datasets") / "grades" / f"{name}.jsonl")]
    )
    assert measured["agreement"].share >= 0.86
    assert measured["wrong_passed"].share <= 0.02


def test_fitted_weights_rank_faults_above_false_doubts():
    examples = batches("01").examples
    found = list(lessons(examples, doubts := list(map(doubts_of, examples))))
    weights = fit_weights(found)
    risks = {True: [], False: []}
    for example, own in zip(examples, doubts, strict=True):
        risks[bool(example.fault)].append(max((one.risk(weights) for one in own if one.check in weights), default=0))
    assert sum(risks[True]) > 2 * sum(risks[False]) > 0
