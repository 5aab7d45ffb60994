"""What released versions have written to disk and to the database keeps its meaning."""

import hashlib

import pytest

from finrag.filings.model import Topic
from finrag.index.chunks import Chunk
from finrag.index.label_terms import marked_terms
from finrag.index.terms import terms
from tests.manual.pages import ROOT, Page, names_in

FIXTURES = {
    "tests/services/database-0001.sql": "0edd94382f9e6d57",
    "tests/replay/golden_v1.jsonl": "58c66e653db8ce6f",
    "tests/replay/golden_v2.jsonl": "b7b97bd142bb867d",
    "tests/replay/baseline_v1.json": "ec75d83029066036",
    "tests/monitor/checkpoint_v1.sql": "2210c24a000a26ac",
    "tests/monitor/checkpoint_v2.sql": "eb71d6172c9778d0",
    "tests/models/recording_v1.jsonl": "cb0546871b7b23fc",
    "tests/reports/evidence_v1.jsonl": "0a0dedf2e4d007d0",
}


def test_no_fixture_of_a_stored_format_is_edited_or_dropped():
    """A new version of a format gets a fixture of its own, beside the old one."""
    listed = [name for *_, cell in Page("docs/architecture.md").table("What") for name in names_in(cell)]
    assert {name: hashlib.sha256((ROOT / name).read_bytes()).hexdigest()[:16] for name in listed} == FIXTURES


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("What were the company's operating expenses and liabilities in FY2018?", "compani oper expens liabil fy 2018"),
        ("R&D and SG&A rose to $1,577.5 million, or 12.3% of net sales.", "r&d sg&a rose 1577.5 million 12.3 net sale"),
        (
            "Société Générale’s ﬁnancing activities: Series QX-7 notes maturing 2031",
            "societ general financ activ seri qx 7 note matur 2031",
        ),
        (
            "Depreciation, amortization and impairments of long-lived inventories",
            "depreci amort impair long live inventori",
        ),
        ("売上高 grew generously, as earnings were not diluted", "売 上 高 grew generous earn not dilut"),
    ],
)
def test_search_terms_are_those_that_databases_hold(text, stored):
    assert terms(text) == stored.split()


@pytest.mark.parametrize(
    ("kind", "text", "stored"),
    [
        (
            "table",
            "| | 2025 |\n|:-|-:|\n| Net sales > Quillpad revenues, net | 12 |\n| Total operating expenses (a) | 9 |",
            ["#result", "#oper", "#segment", "=sale", "=quillpad revenu", "=quillpad", "=oper expens"],
        ),
        (
            "text",
            "Liquidity and capital resources\n\nCash was enough for our needs.",
            ["#result", "#oper", "#segment", "#liquid", "#capit", "#resourc"],
        ),
    ],
)
def test_marked_terms_are_those_that_databases_hold(kind, text, stored):
    where = {"page_index": 0, "start": 0, "end": len(text), "topic": Topic.MDA, "item": None, "statement": None}
    chunk = Chunk(id="a", text=text, kind=kind, section="Results of Operations", heading="Segments", **where)
    assert marked_terms(chunk) == stored
