"""No text crashes the checker, spelling does not change a verdict, and work grows in step with the passages."""

import json
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finrag_evals import check
from finrag_evals.figures import limits
from tests.evals.figures.bank import ROWS, SHAPES, findings, table, verdicts

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PIECES = (
    *("4,812", "4,377", "(62)", "3.18", "11.4%", "0", "0.0", "1", "100", "99999999999999999999", ".5", "1.234,5", "-"),
    *("$", "€", "million", "bn", "%", "bps", "x", "+", "-", "*", "/", "^", "=", "≈", "(", ")", "[", "]", "{", "}"),
    *("2025", "FY24", "Q3", "June 30, 2025", "February 30, 2025", "Three months ended", "respectively", "from", "to"),
    *("net interest income", "provision", "gross margin", "rose", "average", "total", "CAGR", "loss", "ratio"),
    *("Harbor Quill's", "Tern Corp", "|", "|---|", "\n", "\n\n", "\t", ".", ",", ":", "**", r"\frac", r"\text{m}"),
    *("<table>", "<tr>", "<td>", "<td colspan=99>", "</table>", "(in millions)", "\0", "٣", "²", "\\"),
)
texts = st.one_of(
    st.text(max_size=200),
    st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join),
    st.lists(st.sampled_from(PIECES), max_size=60).map("".join),
)


@seeded
@given(answer=texts, passage=texts, question=texts, shape=st.sampled_from(list(SHAPES)))
def test_any_text_gives_findings_that_point_into_it(answer, passage, question, shape):
    passages = passage, table(shape)
    for found in findings(answer, *passages, question=question):
        assert answer[found.claim.start : found.claim.end] == found.claim.text != ""
        for source in filter(None, (found.source, found.expected_source, *found.operands)):
            assert passages[source.passage][source.start : source.end] == source.text
        json.dumps(found.as_json(), allow_nan=False)


def spellings(millions):
    whole, billions = millions * 10**6, Decimal(millions).scaleb(-3)
    return [
        *(f"${millions:,} million", f"${millions}M", f"USD {millions:,}m", f"US${millions:,} mn", f"${whole:,}"),
        *(f"{millions:,} million dollars", f"${billions} billion", f"${billions}bn", f"${millions * 1000:,} thousand"),
        *(f"**${millions:,} million**", rf"\${millions:,} \text{{ million}}", f"${millions:,}\u00a0million"),
    ]


@seeded
@given(
    sizes=st.lists(st.integers(1001, 99_999).filter(lambda size: size % 10), min_size=5, max_size=5, unique=True),
    pick=st.integers(0, 4),
    shape=st.sampled_from(list(SHAPES)),
)
def test_respelling_a_figure_keeps_its_verdict(sizes, pick, shape):
    printed = [f"{size:,}" for size in sizes]
    passage = table(shape, (("Net interest income", *printed[:2]), ("Provision", *printed[2:4]), ROWS[3]))
    expected = ("verified", "wrong_period", "wrong_item", "wrong_item", "unsupported")[pick]
    for spelling in spellings(sizes[pick]):
        assert verdicts(f"Net interest income in 2025 was {spelling}.", passage) == expected, spelling


def calls(answer, passage):
    """The number of function calls that a check takes, which unlike its time does not depend on the machine."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        findings(answer, passage)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("shape", ["markdown", "html", "cell a line", "one line", "prose"])
def test_work_grows_in_step_with_the_passages(shape):
    def passage(parts):
        if shape == "prose":
            # The two passages share no sentence, or the shorter would be read from the cache.
            return " ".join(f"The provision was ${10 * parts + n}.5 million in 2024." for n in range(5 * parts))
        rows = [[(label, f"{5000 + n:,}", f"{7000 + n:,}") for label, *_ in ROWS[:3]] for n in range(parts)]
        return "\n\n".join(table(shape, some) for some in rows)

    answer = "Net interest income was $5,001 million in 2025, up 12.5%, and the average provision was $77 million."
    findings(answer, passage(1))
    assert calls(answer, passage(200)) < 12 * calls(answer, passage(20))


@pytest.mark.parametrize(
    ("answer", "passage"),
    [
        ("Revenue was $5 million.", "9 " * limits.MAX_PASSAGE_CHARACTERS),
        ("a" * limits.MAX_ANSWER_CHARACTERS + " $5", "Revenue was $5 million."),
        ("$5 million, " * (limits.MAX_CLAIMS + 1), "Revenue was $5 million."),
    ],
    ids=["passages", "answer", "figures"],
)
def test_past_a_limit_nothing_is_judged(answer, passage):
    found = check(answer, [passage])["figures"]
    assert (found.label, found.score) == ("not_evaluable", None)
    assert "that can be checked" in found.explanation


def test_importing_the_evaluators_loads_only_the_stemmer():
    code = "import sys; known = set(sys.modules); import finrag_evals; print(*set(sys.modules) - known)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {
        "finrag_core",
        "finrag_evals",
        "py_rust_stemmers",
    }
