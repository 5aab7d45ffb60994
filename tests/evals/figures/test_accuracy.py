"""The checker's accuracy may not fall on the committed pairs whose passages are invented."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from finrag.benchmarks.checker import judge, rates
from finrag.benchmarks.pairs import read_pairs
from finrag.files.bundled import bundled

LEAST_BOTH_RIGHT = 0.59
LEAST_CAUGHT = 0.62
MOST_FALSE_ALARMS = 0.04
MOST_SLIPPED = 0.085

BATCHES = ("01", "02", "03", "04")


@pytest.fixture(scope="module")
def measured():
    batches = [read_pairs([bundled("datasets") / "pairs" / name]).records for name in BATCHES]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        return rates([outcome for outcomes in pool.map(judge, batches) for outcome in outcomes])


def test_every_invented_pair_is_measured(measured):
    assert measured["both_right"].total == 400


def test_enough_pairs_have_both_twins_right(measured):
    assert measured["both_right"].share >= LEAST_BOTH_RIGHT


def test_enough_faults_are_caught(measured):
    assert measured["caught"].share >= LEAST_CAUGHT


def test_few_sound_answers_are_accused(measured):
    assert measured["false_alarms"].share <= MOST_FALSE_ALARMS


def test_few_faults_are_passed(measured):
    assert measured["slipped"].share <= MOST_SLIPPED
