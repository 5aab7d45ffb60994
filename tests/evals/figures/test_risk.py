"""An answer's risk, and the threshold that turns a figure's risk into a fault. No test hangs on the exact weights."""

import json
from dataclasses import replace
from math import prod

import pytest

from finrag.ablation import Variant
from finrag.adapters.phoenix import evaluators
from finrag.curation.traced_answers import answers_of
from finrag.engine.drafts import Draft, Task
from finrag.engine.guard import guarded
from finrag.engine.questions import parse_question
from finrag.errors import InputError
from finrag.monitor import Panel
from finrag.monitor.workers import Trace, Workers
from finrag.settings import load_settings
from finrag.tracing import Tracing
from finrag_evals import Annotation, Passage, check, without_text
from finrag_evals.figures import DEFAULT_THRESHOLD
from finrag_evals.figures.findings import overall_risk
from tests.evals.figures.bank import findings
from tests.reports.stored import annotated, bare, write
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import rag

NEVER = 1
"""A threshold that no risk reaches."""


def figures(answer, contexts=INCOME, **options):
    return check(answer, contexts, QUESTION, **options)["figures"]


def test_the_risk_is_that_of_any_figure_being_faulty():
    metadata = figures(f"{SOUND} The provision for credit losses was $310 million.").metadata
    first, second = metadata["claims"]
    assert metadata["risk"] == pytest.approx(1 - prod(1 - claim["risk"] for claim in (first, second)), abs=1e-4)
    assert 0 <= figures(SOUND).metadata["risk"] < figures(WRONG_PERIOD).metadata["risk"] <= 1


def test_a_repeated_figure_counts_once_at_its_worst():
    found = findings(f"{SOUND} Provision was $310 million. {SOUND}")
    assert overall_risk(replace(one, risk=risk) for one, risk in zip(found, (0.5, 0.2, 0.1), strict=True)) == 0.6


def test_no_figures_have_no_risk_and_unjudged_ones_an_unknown_risk():
    assert figures("It was high.").metadata["risk"] == 0
    assert "risk" not in figures(SOUND, contexts=()).metadata


def test_privacy_mode_keeps_risks_and_reasons_and_quotes_nothing():
    spans = rag(WRONG_PERIOD)
    plain, private = ({a.name: a for a in Panel(privacy=on).assess(spans).annotations} for on in (False, True))
    for name in ("figures", "step_figures"):
        (claim,), (kept,) = plain[name].metadata["claims"], private[name].metadata["claims"]
        assert private[name].metadata["risk"] == plain[name].metadata["risk"]
        assert (kept["risk"], kept["reasons"]) == (claim["risk"], claim["reasons"])
        stored = json.dumps(private[name].metadata).lower()
        assert [word for word in ("4,377", "4,812", "interest", "harbor", "2025", "2024") if word in stored] == []


def test_privacy_mode_drops_the_reasons_of_other_evaluators():
    assert without_text(Annotation("", "tone", metadata={"reasons": ["says Harbor"]})).metadata == {"reasons": []}


def test_a_report_reads_claims_that_were_stored_without_a_risk(tmp_path):
    def as_before(fields):
        kept = {key: value for key, value in fields.items() if key not in ("risk", "reasons")}
        return kept | {"claims": list(map(as_before, kept["claims"]))} if "claims" in kept else kept

    spans = rag(WRONG_PERIOD)
    old = (replace(one, metadata=as_before(one.metadata)) for one in annotated(spans).annotations)
    assert "4,377" in write(tmp_path / "report.html", bare(spans, *old)).read_text("utf-8")


def test_the_threshold_moves_the_verdict_and_not_the_risk():
    usual, lenient = figures(WRONG_PERIOD), figures(WRONG_PERIOD, risk_threshold=NEVER)
    assert (usual.label, lenient.label) == ("hallucinated", "unverified")
    assert usual.metadata["risk"] == lenient.metadata["risk"]
    assert figures(WRONG_PERIOD, risk_threshold=DEFAULT_THRESHOLD) == usual


@pytest.mark.parametrize("threshold", [0, -0.5, 1.01, float("nan")])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(ValueError, match="above 0 and at most 1"):
        figures(SOUND, risk_threshold=threshold)
    with pytest.raises(InputError, match="risk_threshold"):
        load_settings(risk_threshold=threshold)


def test_check_takes_the_flag_over_the_variable_over_the_file(cli, tmp_path):
    def label(*flags, **env):
        row = json.dumps({"question": QUESTION, "answer": WRONG_PERIOD, "contexts": [INCOME]})
        return cli("check", "-", "--json", *flags, env=env, stdin=row).rows[0]["annotations"]["figures"]["label"]

    (tmp_path / "finrag.toml").write_text(f"risk_threshold = {NEVER}")
    assert label() == "unverified"
    assert label(FINRAG_RISK_THRESHOLD="0.2") == "hallucinated"
    assert label("--risk-threshold", NEVER, FINRAG_RISK_THRESHOLD="0.2") == "unverified"


def test_workers_judge_every_step_by_the_setting():
    settings, spans = load_settings(risk_threshold=NEVER, workers=2), rag(WRONG_PERIOD)
    workers = Workers(settings, Panel.of(settings))
    try:
        ((_, (outcome,)),) = workers.assess([Trace(spans[0].trace_id, tuple(spans))])
    finally:
        workers.close()
    labels = {one.name: one.label for one in outcome.annotations}
    assert (labels["figures"], labels["step_figures"]) == ("unverified", "unverified")
    assert labels["diagnosis"] != "generation"


def test_only_another_threshold_puts_stored_verdicts_out_of_date():
    unset, same, other = (Panel.of(load_settings(risk_threshold=one)) for one in (None, DEFAULT_THRESHOLD, NEVER))
    assert unset.fingerprint == same.fingerprint != other.fingerprint


@pytest.mark.parametrize(("threshold", "refused"), [(None, True), (NEVER, False)])
def test_the_guard_judges_by_the_threshold(threshold, refused):
    task, tracing = Task(parse_question(QUESTION, []), (Passage(INCOME),)), Tracing(load_settings(trace=False))
    assert guarded(lambda _: Draft(WRONG_PERIOD), task, tracing, threshold).refused is refused


def test_an_adapter_follows_the_setting_unless_it_is_given_a_threshold(monkeypatch):
    def label(**options):
        evaluate = evaluators("figures", **options)["figures"]
        return evaluate({"question": QUESTION}, {"answer": WRONG_PERIOD, "contexts": [INCOME]})["label"]

    monkeypatch.setenv("FINRAG_RISK_THRESHOLD", str(NEVER))
    assert (label(), label(risk_threshold=0.2)) == ("unverified", "hallucinated")


def test_an_answer_under_review_is_judged_by_the_threshold():
    (answer,) = answers_of(bare(rag(WRONG_PERIOD)), NEVER)
    assert (answer.label("figures"), answer.correction) == ("unverified", None)


def test_variants_may_not_differ_in_the_threshold():
    with pytest.raises(InputError, match="judged by"):
        Variant.of(risk_threshold=0.5).over(load_settings())
