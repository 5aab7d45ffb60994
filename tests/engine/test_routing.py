from datetime import date

import pytest

from finrag.engine.routing import Route, Router
from finrag.filings.model import DocumentType, Metadata, PageTable, Section, Topic
from finrag.index import FilingIndex
from finrag.settings import load_settings
from finrag_core.finance.periods import Period
from tests.index.invented import annual, filing, prose, statements, store, table

QUILL = "Harbor Quill Bancorp, Inc."
PEAR = "Pear Inc."


def quill(kind, year, quarter, end):
    return Metadata(QUILL, ticker="HQBK", document_type=kind, fiscal_year=year, fiscal_quarter=quarter, period_end=end)


@pytest.fixture(scope="module")
def router(home):
    regions = Section("Segments", Topic.NOTES, (PageTable(3, table("Sales", ["Greater Patagonia", "Orchard"])),))
    pear_text = prose("We license search from Goggle and own Seedling. Pear Watch sold well. Tim Baker spoke.")
    dated = {
        "quill-2024-q2": quill(DocumentType.QUARTERLY_REPORT, 2024, 2, date(2024, 6, 30)),
        "quill-2025-q4": quill(DocumentType.EARNINGS_RELEASE, 2025, 4, date(2025, 12, 31)),
        "quill-2026-q1": quill(DocumentType.QUARTERLY_REPORT, 2026, 1, date(2026, 3, 31)),
        "quill-may": quill(DocumentType.CURRENT_REPORT, 2026, None, date(2026, 5, 6)),
        "quill-2021": annual("Quill Savings Corp.", 2021, ticker="HQBK"),
        "shop-2022": annual("Marlow & Marlow", 2022, period_end=date(2023, 1, 28)),
    }
    names = (
        "Ambler Exchange Company",
        "General Widgets, Inc.",
        "Prospect Corporation",
        "O'Dell Trust",
        "RKSterling Vance & Co.",
        "FizzCo, Inc.",
        "Juniper Air Lines",
        "Juniper Mining Ltd",
        "Bank of Avalon Corporation",
        "Alphabet Inc.",
    )
    with FilingIndex(load_settings(home=home, collection="test-routing", embed="none")) as index:
        store(index, *(filing(f"quill-{y}", *statements(y), metadata=annual(QUILL, y)) for y in (2024, 2025)))
        store(index, *(filing(name, prose("Text."), metadata=metadata) for name, metadata in dated.items()))
        store(index, *(filing(name, prose("Text."), metadata=annual(name, 2025)) for name in names))
        store(index, filing("pear", pear_text, regions, metadata=annual(PEAR, 2025, ticker="COST")))
        yield Router(index)
        for stored in index.filings():
            index.remove(stored.document)


def found(router, question):
    """Names, with "?" before each that is not indexed."""
    return list(dict.fromkeys(("" if one.filings else "?") + one.name for one in router.find_issuers(question)))


@pytest.mark.parametrize(
    ("written", "issuer"),
    [
        ("harbor quill", QUILL),
        ("HARBOR QUILL BANCORP, INC.", QUILL),
        ("HQBK", QUILL),
        ("hqbk", QUILL),
        ("HQB", QUILL),
        ("Quill Savings", QUILL),
        ("Harbor Qiull Bancorp", QUILL),
        ("MnM", "Marlow & Marlow"),
        ("M&M", "Marlow & Marlow"),
        ("Marlow and Marlow", "Marlow & Marlow"),
        ("AMEX", "Ambler Exchange Company"),
        ("Amex", "Ambler Exchange Company"),
        ("RKS", "RKSterling Vance & Co."),
        ("R.K. Sterling", "RKSterling Vance & Co."),
        ("Fizz", "FizzCo, Inc."),
        ("BofA", "Bank of Avalon Corporation"),
        ("O’Dell", "O'Dell Trust"),
        ("Google", "Alphabet Inc."),
        ("pear", PEAR),
        ("Vance", "RKSterling Vance & Co."),
    ],
)
def test_an_issuer_is_found_by_any_usual_spelling(router, written, issuer):
    for question in (f"What was {written}'s revenue in FY2025?", f"What was the revenue of {written} in 2025?"):
        [mention] = router.find_issuers(question)
        assert (mention.name, question[mention.start : mention.end]) == (issuer, written)


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("What was Volta's revenue in 2025?", ["?Volta"]),
        ("what was volta's revenue", ["?volta"]),
        ("What was Volta revenue in 2025?", ["?Volta"]),
        ("Volta revenue 2025", ["?Volta"]),
        ("How much did Goggle spend on R&D?", ["?Goggle"]),
        ("What was the revenue of Goggle?", ["?Goggle"]),
        ("For Volta Motors, Inc., what was the Gross margin (%)?", ["?Volta Motors, Inc"]),
        ("What was General Gadgets' net income?", ["?General Gadgets"]),
        ("What was GW's net income?", ["?GW"]),
        ("What was Harbor Freight's net income?", ["?Harbor Freight"]),
        ("What was the revenue of Pear Hospitality REIT, Inc.?", ["?Pear Hospitality REIT, Inc"]),
        ("What was Bank of Lyonesse's revenue?", ["?Bank of Lyonesse"]),
        ("Compare Pear and Volta revenue.", [PEAR, "?Volta"]),
        ("Who earned more: Volta, Goggle or Pear?", ["?Volta", "?Goggle", PEAR]),
        ("Was Pear's revenue higher than Goggle's?", [PEAR, "?Goggle"]),
        ("Did Pear earn more than Volta in 2025?", [PEAR, "?Volta"]),
        ("compare pear and fizzco revenue", [PEAR, "FizzCo, Inc."]),
        ("What was Pear Watch revenue in Greater Patagonia and Europe?", [PEAR]),
        ("Was Orchard's revenue higher than Greater Patagonia's at Pear?", [PEAR]),
        ("What was Seedling's share of Pear's revenue?", [PEAR]),
        ("For Pear, Orchard and Greater Patagonia revenue?", [PEAR]),
        ("Describe the deal between Pear and Goggle.", [PEAR]),
        ("What were the revenues of Pear and Goggle?", [PEAR, "?Goggle"]),
        ("Anything new on pensions?", []),
        ("What was Goggle revenue in 2025?", ["?Goggle"]),
        ("what was volta revenue in 2025", ["?volta"]),
        ("what was yearly revenue", []),
        ("How much cash does Bank of America have?", ["?Bank of America"]),
        ('Which had the lowest assets: "Volta", "Pear Inc.", "Nimbus plc"?', ["?Volta", PEAR, "?Nimbus plc"]),
        ("What is Rater's opinion of Pear?", [PEAR]),
        ("Volta vs. Pear vs. Nimbus: who has the best margin?", ["?Volta", PEAR, "?Nimbus"]),
        ("Did Pear buy Volta Motors, Inc.?", [PEAR]),
        ("What is Pear's prospect of growth, and what is the Company's EBITDA?", [PEAR]),
        ("What was revenue for Greater Patagonia?", []),
        ("What did Tim Baker say about AI?", []),
        ("What is the prospect for General and Administrative COST in Q2?", []),
        ("Summarize last year's Risk Factors.", []),
    ],
)
def test_companies_that_are_not_indexed_are_told_from_other_names(router, question, names):
    assert found(router, question) == names


def test_an_unknown_issuer_is_never_served_by_a_neighbour(router):
    alone, beside = router.route("What was Volta's revenue?"), router.route("Compare Pear and Volta revenue.")
    assert (alone.weights, alone.missing) == ({}, "no filing of Volta is indexed")
    assert (beside.documents, beside.missing) == (("pear",), "no filing of Volta is indexed")
    assert (
        router.route("What was Juniper's revenue?").missing
        == '"Juniper" may be Juniper Air Lines or Juniper Mining Ltd'
    )


@pytest.mark.parametrize(
    ("asked", "leading", "fallback"),
    [
        ("revenue in FY25", ("quill-2025",), None),
        ("revenue in FY2025 and FY2024", ("quill-2025",), None),
        ("revenue from 2021 to 2025", ("quill-2025", "quill-2021"), "no section income"),
        ("revenue in 2023", ("quill-2024",), "comparative"),
        ("revenue in 2022", ("quill-2024",), "comparative"),
        ("staff in Q2 2024", ("quill-2024-q2",), "no section business"),
        ("loss in Q2 2023", ("quill-2024-q2",), "comparative"),
        ("loss in the six months ended June 30, 2024", ("quill-2024-q2",), None),
        ("cash on December 31, 2024", ("quill-2024",), None),
        ("deal on May 6, 2026", ("quill-may",), None),
        ("revenue", ("quill-2025",), "preferred the latest"),
        ("loss in the latest quarter", ("quill-2026-q1",), None),
        ("interest on the notes due 2031", ("quill-2025",), "preferred the latest"),
        ("adjusted loss in 2025", ("quill-2025-q4",), None),
        ("loss in Q4 2025", ("quill-2025-q4",), None),
        ("loss in Q4 2024", ("quill-2025-q4",), "comparative"),
        ("loss in Q4 2021", ("quill-2021",), "No filing is about Q4 FY2021"),
        ("rent due, as of FY2024, in 2027", ("quill-2024",), None),
        ("loss in 2026", ("quill-2026-q1",), "No filing is about FY2026"),
    ],
)
def test_a_period_chooses_the_filing(router, asked, leading, fallback):
    route = router.route(f"What was Harbor Quill's {asked}?")
    assert (route.leading, route.missing) == (leading, None)
    assert any(fallback in note for note in route.fallbacks) if fallback else not route.fallbacks


def test_a_period_is_a_hard_filter(router):
    assert router.route("What was Harbor Quill's revenue in 2024?").documents == ("quill-2024", "quill-2024-q2")
    assert router.route("What was revenue in 2021?").documents == ("quill-2021", "shop-2022")


def test_a_year_may_be_numbered_either_way(router):
    own, other = (router.route(f"How did Marlow do in FY{year}?") for year in (2022, 2023))
    assert (own.documents, own.fallbacks) == (("shop-2022",), ())
    assert (other.documents, other.missing) == (("shop-2022",), None)
    assert "numbers differently" in other.fallbacks[0]


def test_an_uncovered_period_is_missing_but_still_searched(router):
    route = router.route("What was Pear's loss in FY2015?")
    assert (route.documents, route.missing) == (("pear",), "no indexed filing of Pear Inc. covers FY2015")
    assert router.route("What does Pear expect for FY2026?").missing is None


def test_a_ratio_goes_to_the_statements_of_its_inputs(router):
    routing = router.route("What was HQB's return on assets in FY2025?").to_routing("span")
    assert (routing.issuers, routing.fiscal_years, routing.sections) == ((QUILL,), (2025,), ("income", "balance_sheet"))
    assert routing.fallbacks == (f'Took "HQB" for {QUILL}.',)


def test_resolved_issuers_and_periods_replace_those_of_the_text(router):
    route = router.route("What was Volta's revenue in 2015?", [QUILL], [Period(2024)])
    assert (route.leading, route.missing) == (("quill-2024",), None)


def test_the_router_follows_the_collection_and_can_be_turned_off(index):
    router = Router(index)
    assert router.route("What was revenue?").missing == "no filing is indexed"
    store(index, filing("a", prose("Text.")))
    assert router.route("What was Harbor Quill's revenue?").documents == ("a",)
    assert Router(index, index.settings.model_copy(update={"routing": False})).route("Volta's revenue?") == Route()
