"""Each cell of a passage's table knows where its digits stand in the passage as it was given."""

import random
import re

import pytest

from finrag_core.tables.passages import find_tables
from tests.core.tables.converted import FORMS, converted
from tests.evals.figures.bank import SHAPES, table

FIGURE = re.compile(r"(?<!\d)\d\d?,\d{3}(?!\d)")
LABELS = ("Revenue", "Cost of sales", "Interest expense", "Other income", "Income taxes", "Net income")
SPELLINGS = ("{}", "${}", "$ {}", "({})", "$({})", "-{}", "—")


def made_up_rows(seed):
    """Few distinct numbers, which also stand in the prose, so that no search for the digits can place them."""
    chance = random.Random(seed)
    numbers = [f"{chance.randint(3000, 99999):,}" for _ in range(3)]
    labels = chance.sample(LABELS, chance.randint(3, 6))
    return [(label, *(chance.choice(SPELLINGS).format(chance.choice(numbers)) for _ in range(2))) for label in labels]


@pytest.mark.parametrize("shape", [*SHAPES, *FORMS])
@pytest.mark.parametrize("seed", range(12))
def test_spans_are_the_digits_of_the_cells(shape, seed):
    rows = [("Fees", "1,500", "1,500"), *made_up_rows(seed)]
    before = "Fees of 1,500 were paid to the café.\n\n" * (seed % 3)
    body = (table if shape in SHAPES else converted)(shape, rows).replace("\n", ("\n", "\r\n")[seed % 2])
    text = before + body
    [placed] = find_tables(text)
    printed = [(len(before) + at.start(), len(before) + at.end()) for at in FIGURE.finditer(body)]
    spans = [placed.spans[cell.row, cell.column] for cell in placed.table.cells]
    assert len(spans) == 2 * len(rows)
    found = [(start, end) for start, end in spans if start < end]
    assert [text[start:end] for start, end in found] == [
        one[0] for row in rows for cell in row if (one := FIGURE.search(cell))
    ]
    if shape.startswith("frame as"):  # A frame prints some figures twice.
        assert set(found) <= set(printed)
        assert found == sorted(set(found))
    else:
        assert (sorted(found) if shape == "folded" else found) == printed
    assert all(placed.start <= start <= end <= placed.end for start, end in spans)
