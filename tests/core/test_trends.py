"""Which level a sentence says has risen or fallen, and against which."""

import pytest

from finrag_core.mentions.trends import trends_in
from tests.core.reading import facts


@pytest.mark.parametrize(
    ("text", "trends"),
    [
        ("Sales rose to $5 million from $4 million and costs fell to $2 million.", [(0, 1, 1), (2, None, -1)]),
        ("The loss widened from $4 million to $5 million.", [(1, 0, 1)]),
        ("Sales fell 5% to $95 million, and profit was $4 million against $3 million.", [(1, None, -1), (2, 3, 0)]),
        ("Sales of $5 million were above the $4 million guidance.", [(0, 1, 1)]),
        ("A margin of 14% was down on last year's 15%.", [(0, 1, -1)]),
        ("Lower costs took profit to $5 million from $4 million.", [(0, 1, 0)]),
        ("A 3% lower share count lifted EPS to $2.40 from $2.10.", [(1, 2, 1)]),
        ("Deposits grew 5%, and advances went from $60 million to $42 million.", [(2, 1, 0)]),
        ("The overhead ratio improved to 50% from 61%.", [(0, 1, -1)]),
        ("The loss was $11 million, or $0.25 a share versus $0.49.", [(1, 2, 0)]),
        ("Profit was $9 million, or $0.25 a share, up from $7 million.", [(0, 2, 1)]),
        ("We have 4,000 lots, down 5% from a year ago and equal to 7.5 years of sales.", []),
    ],
)
def test_a_trend_pairs_two_levels_with_the_verb_that_moves_them(text, trends):
    found = trends_in([fact.phrase for fact in facts(text)])
    assert [(trend.new, trend.old, trend.direction) for trend in found] == trends
