import pytest

from finrag.ablation import Recommendation, Study, Variant, advise, verify
from finrag.replay import Case, append_cases

CASES = [
    Case(
        id="sales",
        question="What was Apple's revenue in FY2022?",
        expected="$394,328 million",
        evidence="Total net sales 394,328",
    ),
    Case(
        id="assets",
        question="What were Microsoft's total assets at the end of FY2025?",
        expected="$619,003 million",
        evidence="Total assets 619,003",
    ),
    Case(
        id="capex",
        question="Which company had higher capital expenditure in FY2023: Apple or Microsoft?",
        expected="Microsoft",
        evidence=["Payments for acquisition of property 10,959", "Additions to property and equipment 28,107"],
    ),
]


def study(samples, **changes):
    return Study(CASES, samples.model_copy(update={"trace": False, **changes}))


@pytest.fixture
def ablate(finrag, samples, workplace):
    append_cases(workplace / "cases.jsonl", CASES)
    return lambda flags="": finrag(f"ablate cases.jsonl --collection {samples.collection} {flags}")


def test_the_ladder_shows_what_routing_adds(ablate):
    run = ablate("--json")
    raw, deduplicated, routed = run.rows[:3]
    assert [row["variant"] for row in (raw, deduplicated, routed)] == ["raw", "deduplicated", "routed"]
    assert (run.code, routed["passed"], routed["current"], raw["current"]) == (0, 3, True, False)
    assert raw["measures"]["retrieval_precision"]["mean"] < routed["measures"]["retrieval_precision"]["mean"]
    assert run.err.count("Replaying") == 3


def test_a_grid_is_every_combination_beside_the_current_settings(ablate):
    rows = [row for row in ablate("--grid top-k=1,2 --grid routing=false --only sales --json").rows if "variant" in row]
    assert [row["settings"] for row in rows] == [{"top_k": 1, "routing": False}, {"top_k": 2, "routing": False}, {}]


def test_advice_for_a_starved_search_is_confirmed(samples):
    starved = study(samples, routing=False, top_k=1)
    outcomes = {one.variant.name: verify(starved, one) for one in advise(starved.trial())}
    assert outcomes["routing=true"].outcome == outcomes["top_k=8"].outcome == "confirmed"
    assert "capex" in outcomes["routing=true"].reason
    assert outcomes["embed=minilm"].outcome == "untried"
    assert not {"routing=true", "top_k=16"} & {one.variant.name for one in advise(study(samples).trial())}


def test_a_change_that_loses_a_case_or_gains_nothing_is_rejected(samples):
    sound = study(samples)
    harmful = verify(sound, Recommendation(Variant.of(routing=False, top_k=1), "noise", "", ""))
    idle = verify(sound, Recommendation(Variant.of(guard=True), "figures", "", ""))
    assert (harmful.outcome, "capex" in harmful.reason.partition("lost")[2]) == ("rejected", True)
    assert (idle.outcome, idle.reason) == ("rejected", "Won 0, lost 0; figures went from 1.00 to 1.00.")


def test_the_guard_is_advised_for_a_model_that_takes_the_wrong_year(samples, model_server):
    stale, right = (f"Apple's revenue in FY2022 was ${figure} million." for figure in ("383,285", "394,328"))
    model_server.replies += [stale, stale, right]
    changes = {"trace": False, "llm": "ollama:m", "ollama_url": model_server.url}
    faulty = Study(CASES[:1], samples.model_copy(update=changes))
    (guard,) = (one for one in advise(faulty.trial()) if one.variant.name == "guard=true")
    assert verify(faulty, guard).outcome == "confirmed"
    assert faulty.trial(Variant.of(llm="reader")).run.counts["passed"] == 1


def test_a_broken_run_confirms_nothing(ablate, model_server, monkeypatch):
    monkeypatch.setenv("FINRAG_OLLAMA_URL", model_server.url)
    monkeypatch.setenv("FINRAG_ROUTING", "false")
    monkeypatch.setenv("FINRAG_TOP_K", "1")
    model_server.replies += [400] * 20
    run = ablate("--only capex --llm ollama:m --grid top_k=1 --verify --json")
    assert (run.code, run.rows[0]["errors"], run.rows[0]["pass_rate"]) == (3, 1, 0)
    assert not {row["outcome"] for row in run.rows[1:]} & {"confirmed", "rejected"}


def test_index_settings_get_collections_of_their_own(settings, tmp_path):
    (tmp_path / "letter.txt").write_text("Alder Tools Inc.\n\n" + "We make saws in Dayton. We sell them widely. " * 60)
    case = Case(question="Where are the saws made?", expected="Dayton")
    own = Study([case], settings.model_copy(update={"trace": False}), [tmp_path / "letter.txt"])
    small, large = own.compare([Variant.of(chunk_size=size, top_k=1) for size in (300, 3000)])
    assert len({small.settings.collection, large.settings.collection, settings.collection}) == 3
    assert 0 < small.context_characters <= 300 < large.context_characters


@pytest.mark.parametrize(
    ("axis", "message"),
    [
        ("top_k", "as in top_k=2,8"),
        ("top_k=2,,8", "as in top_k=2,8"),
        ("topk=2", "Did you mean 'top_k'?"),
        ("top_k=2,0", "top_k=0: Bad setting"),
        ("chunk_size=800", "--filings PATH"),
        ("judge=ollama:m", "judged by"),
        ("llm_api_key=secret", "changes no answer"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_runs(ablate, axis, message):
    run = ablate(f"--grid {axis}")
    assert (run.code, message in run.err, "Replaying" in run.err) == (2, True, False), run.err
