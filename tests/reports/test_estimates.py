"""The true rate, on made-up traffic whose faults are known."""

from datetime import timedelta
from itertools import product

import numpy as np
import pytest

from finrag.reports.traffic.estimates import Estimate, Sample
from finrag.tracing.phoenix.draws import Draw
from tests.reports.simulation import CHECKERS, NOW, add, simulate, traffic

EARLIER = NOW - timedelta(days=30)


def test_the_interval_covers_the_truth_and_is_narrower_than_the_reviews_alone_give():
    for case in product((0.02, 0.1, 0.3), CHECKERS[::2], (30, 100, 300)):
        prevalence, checker, size = case
        found = simulate(traffic(prevalence, *checker), size, 2000)
        assert found["faulty"] >= 0.93, case
        assert found["width"] < found["wilson width"], case


def test_a_small_project_is_covered_too_and_one_that_is_all_drawn_is_known():
    counts = traffic(0.1, 0.7, 0.08, answers=200)
    assert min(simulate(counts, size, 2000)["faulty"] for size in (30, 100, 180)) >= 0.93
    sample = Sample([Draw(NOW, NOW, 1)])
    add(sample, counts, counts)
    assert (sample.estimates.faulty, sample.estimates.catch) == (Estimate(0.1, 0.1, 0.1), Estimate(0.7, 0.7, 0.7))


def test_a_second_draw_from_a_worse_period_does_not_bias_it():
    old, new = traffic(0.04, 0.7, 0.08, answers=9000), traffic(0.4, 0.7, 0.08, answers=1000)
    random, found = np.random.default_rng(0), []
    for _ in range(1000):
        first = random.multivariate_hypergeometric([*old, *new], 100)
        second = random.multivariate_hypergeometric(new - first[4:], 100)
        sample = Sample([Draw(EARLIER, NOW, 0.01), Draw(NOW, NOW, 100 / (1000 - first[4:].sum()))])
        add(sample, old, first[:4], EARLIER)
        add(sample, new, first[4:] + second)
        found.append(sample.estimates.faulty)
    assert np.mean([one.share for one in found]) == pytest.approx(0.076, abs=0.003)
    assert np.mean([one.low <= 0.076 <= one.high for one in found]) >= 0.93


def test_answers_that_were_picked_or_could_not_be_drawn_change_nothing():
    plain, other = Sample([Draw(NOW, NOW, 0.1)]), Sample([Draw(NOW, NOW, 0.1)])
    add(plain, (70, 80, 30, 820), (7, 8, 3, 82))
    add(other, (7, 80, 30, 820), (7, 8, 3, 82))
    other.add(NOW, True, False, "incorrect", count=63)
    other.add(EARLIER, True, False, "incorrect", count=500)
    assert other.as_json() == plain.as_json()
    assert (plain.estimates.covered, plain.estimates.faulty.share) == (1000, pytest.approx(0.1))


def test_undecided_draws_widen_the_interval_and_earlier_decisions_do_not_stand_in_for_them():
    sample = Sample([Draw(NOW, NOW, 0.1)])
    sample.add(NOW, False, False, None, count=900)
    sample.add(NOW, False, True, None, count=50)
    assert sample.as_json()["estimates"] == {"covered": 950, "drawn": 50, "decided": 0} | dict.fromkeys(
        ("faulty", "catch", "false_alarms")
    )
    sample.add(NOW, False, True, "incorrect", decided_before=True, count=10)
    sample.add(NOW, False, True, "correct", count=40)
    faulty = sample.estimates.faulty
    assert faulty.low < faulty.share == pytest.approx(0.1)
    assert faulty.high > 0.6
