"""From the evaluators' annotations to a pass or a failure."""

import re
from collections.abc import Iterator, Mapping

from finrag.errors import FinragError
from finrag.monitor import Verdict
from finrag.replay import tool_calls
from finrag.replay.cases import Case, Scoring, in_words, plain
from finrag.replay.results import CaseResult, Check
from finrag.replay.rubric import Judge
from finrag_core.passages import same_document
from finrag_evals import Episode, Passage
from finrag_evals.correctness.numbers import agrees, stated_in
from finrag_evals.episode import Evidence
from finrag_evals.listed_claims import claims_of, is_fault
from finrag_evals.refusals import refused
from finrag_evals.retrieval.gold import Anchor

DEFAULT_THRESHOLD = 0.85
"""For document types that the setting `thresholds` does not name."""
_OWN_CHECKS = ("answer", "rubric", "figures", "statements", "citations", "hops", tool_calls.NAME)
_AGENT_BLAMES = ("tool_call", "loop")
_BLAMES = ("routing", "retrieval", "context_dropped", "generation", *_AGENT_BLAMES)


def score_case(case: Case, verdict: Verdict, thresholds: Mapping[str, float], judge: Judge | None) -> CaseResult:
    """A case passes if its weakest check reaches the threshold of its document type."""
    episode, evaluation = verdict.episode, verdict.evaluation
    try:
        if broken := episode.error or episode.unreadable or next(map(str, evaluation.errors), None):
            raise FinragError(broken)
        answer = [] if case.method is Scoring.TOOLS else [_answer(case, verdict, judge)]
        calls = [tool_calls.check_calls(case.tools, episode.tool_calls)] if case.tools else []
        checks = (*answer, *calls, *_support(case, verdict), *_required(verdict))
    except FinragError as error:
        return CaseResult(case, "error", str(error), episode=episode, evaluation=evaluation)
    threshold = thresholds.get(case.document_type, DEFAULT_THRESHOLD)
    # A threshold of 0 must not pass a wrong answer.
    failed = next((check for check in checks if check.score < threshold or not check.score), None)
    if failed is None:
        return CaseResult(case, "passed", checks[0].reason, checks, threshold, episode=episode, evaluation=evaluation)
    if calls and not calls[0].score:
        # A wrong call comes before all that is made of its result.
        stage, cause = "tool_call", "" if failed is calls[0] else calls[0].reason
    else:
        stage, cause = _blame(case, verdict, failed)
    return CaseResult(case, "failed", failed.reason, checks, threshold, stage, cause, None, episode, evaluation)


def _answer(case: Case, verdict: Verdict, judge: Judge | None) -> Check:
    answer = verdict.episode.answer
    if case.method in (Scoring.MATCH, Scoring.REFUSAL):
        graded = verdict.evaluation.by_name["correctness"]
        return Check("answer", graded.score or 0.0, graded.explanation)
    if case.method is Scoring.EXACT:
        same = plain(answer).rstrip(".") == plain(case.expected).rstrip(".")
        return Check("answer", float(same), f"The answer {'is' if same else 'is not'} the expected one, word for word.")
    if case.method is Scoring.RUBRIC and judge:
        return judge(case, answer)
    if refused(verdict.episode):
        return Check("answer", 0.0, "The answer declines, though the question has an answer.")
    return _contains(answer, case.phrases)


def _contains(answer: str, phrases: list[list[str]]) -> Check:
    lacking = [forms for forms in phrases if not any(_has(answer, form) for form in forms)]
    reason = f"The answer lacks {in_words(lacking)}." if lacking else "The answer has each expected phrase."
    return Check("answer", 1 - len(lacking) / len(phrases), reason)


def _has(text: str, phrase: str) -> bool:
    """Words may have any ending, but 12 is not found in 112 or 12.5."""
    before = r"(?<!\w)(?<!\d[.,])"
    after = r"(?![.,]?\d)" if phrase.strip()[-1].isdigit() else ""
    return bool(re.search(before + re.escape(plain(phrase)) + after, plain(text)))


def _support(case: Case, verdict: Verdict) -> Iterator[Check]:
    """The checks of how an answer was reached. A refusal claims nothing."""
    if case.method is Scoring.REFUSAL or refused(verdict.episode):
        return
    if verdict.episode.passages:
        yield from _figures(case, verdict)
        yield from _statements(case, verdict)
    if case.must_cite:
        yield _citations(case, verdict)
    if len(case.hops) > 1 and len(verdict.episode.hops) > 1:
        yield _hops(case, verdict)


def _figures(case: Case, verdict: Verdict) -> Iterator[Check]:
    """The share of figures without a fault. One that the expected answer confirms has none."""
    found, answer = verdict.evaluation.by_name.get("figures"), verdict.episode.answer
    if found and (claims := claims_of(found)):
        faults = [c for c in claims if is_fault(c) and not _states(case.expected, answer[c["start"] : c["end"]])]
        reason = faults[0].get("explanation", found.explanation) if faults else "No figure is faulty."
        yield Check("figures", 1 - len(faults) / len(claims), reason)


def _statements(case: Case, verdict: Verdict) -> Iterator[Check]:
    """All or nothing, since one invented statement spoils an answer. One that the expected answer makes is no fault."""
    if claims := claims_of(verdict.evaluation.by_name.get("statements")):
        said = ((claim, verdict.episode.answer[claim["start"] : claim["end"]]) for claim in claims if is_fault(claim))
        fault = next((claim for claim, words in said if not _says(case.expected, words)), None)
        reason = fault.get("explanation", "A statement is faulty.") if fault else "No statement is faulty."
        yield Check("statements", float(not fault), reason)


def _says(text: str, words: str) -> bool:
    return bool(words.strip(" .")) and _has(text, words.strip(" ."))


def _states(text: str, figure: str) -> bool:
    return any(agrees(one, other, "") for one in stated_in([figure], "") for other in stated_in([text], ""))


def _citations(case: Case, verdict: Verdict) -> Check:
    found, episode = verdict.evaluation.by_name.get("citations"), verdict.episode
    if found is None:
        return Check("citations", 0.0, "The citations cannot be checked: no passage names its document.")
    if found.label not in ("supported", "unverified"):
        return Check("citations", 0.0, found.explanation)
    wanted = case.must_cite if isinstance(case.must_cite, tuple) else ()
    if uncited := [document for document in wanted if not _cites(episode, document)]:
        return Check("citations", 0.0, f"The answer does not cite {uncited[0]}.")
    return Check("citations", 1.0, found.explanation)


def _cites(episode: Episode, document: str) -> bool:
    return any(same_document(document, one.document) for one in episode.citations) or _has(episode.answer, document)


def _hops(case: Case, verdict: Verdict) -> Check:
    """All or nothing, so that good hops cannot carry a broken one."""
    weakest, episode = verdict.evaluation.by_name.get("weakest_hop"), verdict.episode
    if weakest and weakest.label == "failed":
        return Check("hops", 0.0, weakest.explanation)
    for number, hop in enumerate(case.hops, 1):
        if hop.expected and not _reaches(episode, hop.expected):
            return Check("hops", 0.0, f"No hop reaches {hop.expected}, which is step {number} of the case.")
    return Check("hops", 1.0, "No hop failed.")


def _reaches(episode: Episode, expected: str) -> bool:
    """A system may split a question its own way, so a step's result may stand in any answer or passage."""
    answers = [episode.answer, *(hop.answer or "" for hop in episode.hops)]
    held = Anchor.of(Evidence(expected)).recall([*map(Passage, answers), *episode.passages])
    return held == 1 or any(_states(answer, expected) for answer in answers)


def _required(verdict: Verdict) -> Iterator[Check]:
    """Users' evaluators fail a case by an annotation that is marked as required."""
    for found in verdict.evaluation.by_name.values():
        if found.metadata.get("required") is True:
            reason = found.explanation or f"{found.name} is {found.label}."
            yield Check(found.name, float(found.label == "passed"), reason)


def _blame(case: Case, verdict: Verdict, failed: Check) -> tuple[str, str]:
    """The first stage that failed, and why."""
    episode, diagnosis = verdict.episode, verdict.evaluation.by_name["diagnosis"]
    if failed.name not in _OWN_CHECKS:
        return "required_check", ""
    if case.method is Scoring.REFUSAL:
        return "missed_refusal", ""
    is_graded = failed.name == "answer" and case.method is Scoring.MATCH
    if is_graded and verdict.evaluation.by_name["correctness"].label == "unknown":
        return "ungraded", ""
    if failed.name == "citations":
        return "citations", ""
    if not episode.passages and not episode.hops and diagnosis.label not in _AGENT_BLAMES:
        return "needless_refusal" if refused(episode) else "unknown", ""
    if diagnosis.label == "needless_refusal":
        return diagnosis.label, "Its passages hold what was asked."
    if diagnosis.label in _BLAMES:
        return diagnosis.label, "" if diagnosis.explanation == failed.reason else diagnosis.explanation
    broken = (a for a in verdict.evaluation.annotations if a.name == "hop_quality" and a.label == "failed")
    if (hop := next(broken, None)) and hop.metadata.get("part") in _BLAMES:
        return hop.metadata["part"], ""
    return "needless_refusal" if refused(episode) else "generation", ""
