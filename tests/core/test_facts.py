"""What holds of the facts of any passage."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.benchmarks.fact_reading import read_labelled, score
from finrag.files.bundled import bundled
from tests.core.reading import facts
from tests.core.test_records import SAME_FIGURES

TABLES = [
    "(In millions)\n2025 2024\nRevenue $ 6,418 $ 5,902\nNet income 914 768",
    "| 2025 | 2024 |\n|---|---|\n| **Revenue** | $ | 6,418 | $ | 5,902 |\n| Tax<br>Profit | 41<br>914 | 38<br>768 |",
    "<table><tr><td></td><td>2025</td></tr><tr><td>R&amp;D</td><td>$&nbsp;1,204</td></tr></table>",
    "Revenue, 2025 = 6,418. Revenue, 2024 = 5,902.",
    "Café sales rose 8% to €41.5 million in 2025, from €38.4 million.",
]
PASSAGES = st.sampled_from([*SAME_FIGURES.values(), *TABLES])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(PASSAGES, min_size=1, max_size=3), st.sampled_from(["\n\n", "\r\n\r\n", "\n\n𝔘nicode ünd\n\n"]))
def test_offsets_lead_to_a_facts_own_digits(parts, joint):
    passage = joint.join(parts)
    found = facts(passage)
    assert found
    for fact in found:
        assert f"{abs(fact.quantity.number):f}" in passage[fact.start : fact.end].replace(",", "")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PASSAGES, st.data())
def test_a_passage_may_be_cut_or_damaged_anywhere(passage, data):
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(passage))] * 2)))
    damaged = passage[:start] + data.draw(st.text('{}[]<>|,:"\\\n 1-(%\0', max_size=3)) + passage[end:]
    assert all(0 <= fact.start <= fact.end <= len(damaged) for fact in facts(damaged))


@pytest.mark.parametrize(("kind", "right_period"), [("records", 0.95), ("prose", 0.9)])
def test_the_labelled_passages_stay_well_read(kind, right_period):
    files = sorted((bundled("datasets") / "passages").glob(f"{kind}_*.jsonl"))
    outcomes = score([passage for file in files for passage in read_labelled(file)])
    rates = {measure: sum(hits) / len(hits) for measure, hits in outcomes.items() if hits}
    assert rates["value"] >= 0.97
    assert rates["basis"] >= 0.96
    assert rates["period"] >= right_period
    assert rates["wrong_period"] <= 0.015
