"""Signs that a failed case is itself at fault. They move it in the report, and never change its verdict."""

from collections.abc import Sequence

from finrag.replay.cases import Case, Scoring
from finrag.replay.corpus import Corpus
from finrag.replay.results import CaseResult, Suspicion
from finrag_core.finance.periods import named_years
from finrag_evals import check
from finrag_evals.correctness.numbers import stated_in
from finrag_evals.episode import Evidence
from finrag_evals.listed_claims import claims_of
from finrag_evals.retrieval.gold import Anchor


def suspect(result: CaseResult, cases: Sequence[Case], corpus: Corpus | None) -> Suspicion | None:
    if result.status != "failed" or result.flaky or result.stage == "budget":
        return None
    if conflict := _conflict(result.case, cases):
        return conflict
    if corpus is None or result.case.method is Scoring.REFUSAL or result.stage == "tool_call":
        return None
    return _absent_gold(result, corpus) or _ambiguity(result, corpus)


def _conflict(case: Case, cases: Sequence[Case]) -> Suspicion | None:
    asked = case.conversation
    for other in cases:
        if other.id != case.id and other.conversation == asked and _disagree(case, other):
            return Suspicion("conflicting_cases", f"Case {other.id} asks the same, and expects something else.")
    return None


def _disagree(one: Case, other: Case) -> bool:
    if one.method is other.method is Scoring.MATCH:
        return check(one.expected, (), one.spelled_out, other.expected)["correctness"].label == "incorrect"
    return one.gold.refusal != other.gold.refusal


def _absent_gold(result: CaseResult, corpus: Corpus) -> Suspicion | None:
    case = result.case
    if absent := [evidence for evidence in case.gold.evidence if not corpus.holds(evidence)]:
        return Suspicion("gold_not_in_corpus", f"No indexed filing holds the evidence {Anchor.of(absent[0])}.")
    expected = Evidence(case.expected)
    # A computed figure is printed nowhere, so the expected one is only looked for if the answer was looked up.
    single = result.episode and len(result.episode.hops) == 1
    looked_up = single and _verdicts(result) == {"verified"} and "%" not in case.expected
    if looked_up and not case.gold.evidence and Anchor.of(expected).figures and not corpus.holds(expected):
        reason = f"No indexed filing prints {Anchor.of(expected)}, and the answer's own figures are verified."
        return Suspicion("gold_not_in_corpus", reason)
    return None


def _ambiguity(result: CaseResult, corpus: Corpus) -> Suspicion | None:
    """A wrong answer whose figures all hold may be right for another reading of the question."""
    question, verdicts = result.case.spelled_out, _verdicts(result)
    sound = bool(verdicts) and verdicts <= {"verified", "derived"} and result.checks[0].score < 1
    if not sound or not stated_in([result.case.expected], question):
        return None
    if not corpus.named_in(question) and len(corpus.issuers) > 1:
        return Suspicion("ambiguous_question", "The question names no issuer, and the collection has several.")
    if not named_years(question):
        return Suspicion("ambiguous_question", "The question names no year, and the answer's own figures hold.")
    return None


def _verdicts(result: CaseResult) -> set[str]:
    figures = result.evaluation.by_name.get("figures") if result.evaluation else None
    return {claim["verdict"] for claim in claims_of(figures)}
