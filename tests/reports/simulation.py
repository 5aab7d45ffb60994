"""Seeded draws from made-up traffic whose faults are known. `python -m tests.reports.simulation` prints the table."""

from collections import Counter
from datetime import UTC, datetime
from itertools import product

import numpy as np

from finrag.reports.traffic.estimates import Sample
from finrag.tracing.phoenix.draws import Draw
from finrag_evals.rates import wilson

NOW = datetime(2025, 6, 1, tzinfo=UTC)
KINDS = ((True, "incorrect"), (True, "correct"), (False, "incorrect"), (False, "correct"))
PREVALENCES = (0.02, 0.05, 0.1, 0.2, 0.3)
CHECKERS = ((0.55, 0.12), (0.55, 0.04), (0.7, 0.08), (0.9, 0.12), (0.9, 0.04))
SIZES = (30, 50, 100, 300)


def traffic(prevalence, catch, false_alarms, answers=20_000):
    """The number of answers of each of KINDS."""
    faulty = round(answers * prevalence)
    caught, alarms = round(faulty * catch), round((answers - faulty) * false_alarms)
    return caught, alarms, faulty - caught, answers - faulty - alarms


def add(sample, counts, drawn, when=NOW):
    for (flagged, decision), count, taken in zip(KINDS, counts, drawn, strict=True):
        sample.add(when, flagged, True, decision, count=taken)
        sample.add(when, flagged, False, None, count=count - taken)


def simulate(counts, size, trials):
    """How often each interval held the truth, and the mean width of the true share's and of Wilson's."""
    caught, alarms, missed, passed = counts
    truths = {"faulty": (caught + missed) / sum(counts), "catch": caught / (caught + missed)}
    truths["false_alarms"] = alarms / (alarms + passed)
    sums = Counter()
    draws = np.random.default_rng([size, *counts]).multivariate_hypergeometric(counts, size, trials)
    for drawn, times in Counter(map(tuple, draws.tolist())).items():
        sample = Sample([Draw(NOW, NOW, size / sum(counts))])
        add(sample, counts, drawn)
        found, (low, high) = sample.estimates, wilson(drawn[0] + drawn[2], size)
        for name, truth in truths.items():
            if estimate := getattr(found, name):
                sums[name] += times * (estimate.low <= truth <= estimate.high)
                sums[f"{name} given"] += times
        sums["width"] += times * (found.faulty.high - found.faulty.low)
        sums["wilson width"] += times * (high - low)
        sums["wilson"] += times * (low <= truths["faulty"] <= high)
    return {
        name: sums[name] / sums.get(f"{name} given", trials) for name in (*truths, "width", "wilson width", "wilson")
    }


if __name__ == "__main__":
    every = []
    for prevalence, size in product(PREVALENCES, SIZES):
        rows = [simulate(traffic(prevalence, *checker), size, 20_000) for checker in CHECKERS]
        every += rows
        widths, alone = [100 * row["width"] for row in rows], 100 * np.mean([row["wilson width"] for row in rows])
        least = min(row["faulty"] for row in rows)
        print(f"| {prevalence:.0%} | {size} | {least:.1%} | {max(widths):.1f} | {min(widths):.1f} | {alone:.1f} |")
    for name in ("faulty", "catch", "false_alarms", "wilson"):
        covered = [row[name] for row in every]
        print(f"Coverage of {name}: least {min(covered):.1%}, mean {np.mean(covered):.1%}")
    ratios = [row["width"] / row["wilson width"] for row in every]
    print(f"Width against Wilson's: {min(ratios):.3f} to {max(ratios):.3f}, mean {np.mean(ratios):.3f}")
