"""The checker's findings as annotations."""

from collections.abc import Iterator, Sequence

from finrag_evals.annotation import Annotation, Annotator
from finrag_evals.episode import Episode, Step
from finrag_evals.figures.checker import check_figures
from finrag_evals.figures.derivations import with_derivations
from finrag_evals.figures.findings import Finding, overall_risk
from finrag_evals.figures.limits import TooLargeError
from finrag_evals.figures.origins import FROM_A_WRONG_CALL, FROM_AN_EXAMPLE, WITHOUT_A_SOURCE, with_origins
from finrag_evals.listed_claims import first_of
from finrag_evals.memo import once_per_episode

_WITHOUT_PASSAGES = {FROM_A_WRONG_CALL, FROM_AN_EXAMPLE, WITHOUT_A_SOURCE}
"""The faults that a trace shows even if it has no passage."""


def figures(episode: Episode) -> Iterator[Annotation]:
    """Check the final answer against every passage that reached a model. The score is the share of sound figures."""
    if reason := episode.unreadable or (None if episode.answer.strip() else episode.error):
        yield _not_evaluable(episode.span_id, "figures", reason)
    else:
        yield _annotate("figures", episode, episode)


def step_figures(episode: Episode) -> Iterator[Annotation]:
    """Check each model or reader call against its own passages, to show where a fault came in."""
    for step in episode.all_steps:
        if reason := episode.unreadable or step.error:
            yield _not_evaluable(step.span_id, "step_figures", reason)
        else:
            yield _annotate("step_figures", step, episode)


def findings_on(episode: Episode, answered: Episode | Step) -> list[Finding]:
    """The findings on the answer or on a step. The last step mostly is the answer, and is then not checked twice."""
    own, final = ((one.question, one.answer, one.passages) for one in (answered, episode))
    return _findings(episode, None if own == final else [step is answered for step in episode.all_steps].index(True))


@once_per_episode
def _findings(episode: Episode, step: int | None) -> list[Finding]:
    answered = episode if step is None else episode.all_steps[step]
    findings = check_figures(answered.answer, answered.passages, answered.question, episode.risk_threshold)
    return with_origins(findings, answered, episode) if findings else findings


def _annotate(name: str, answered: Episode | Step, episode: Episode) -> Annotation:
    span_id, passages = answered.span_id, answered.passages
    try:
        findings = findings_on(episode, answered)
    except TooLargeError as error:
        return _not_evaluable(span_id, name, str(error))
    if answered is episode and episode.opinion:
        findings = with_derivations(findings, episode.opinion, passages)
    metadata = {"claims": [finding.as_json() for finding in findings], "risk": overall_risk(findings)}
    if not findings:
        return Annotation(span_id, name, "no_figures", None, "The answer states no figures.", metadata)
    is_traced = any(set(finding.reasons) & _WITHOUT_PASSAGES for finding in findings)
    if not is_traced and not any(passage.text.strip() for passage in passages):
        return _not_evaluable(span_id, name, "There are no passages to check the answer's figures against.")
    label, explanation = _summary(findings)
    score = sum(finding.verdict.sound for finding in findings) / len(findings)
    annotator: Annotator = "LLM" if any(finding.by == "judge" for finding in findings) else "CODE"
    return Annotation(span_id, name, label, score, explanation, metadata, annotator=annotator)


def _summary(findings: Sequence[Finding]) -> tuple[str, str]:
    """The label, and the explanation of the first figure that earns it."""
    if faulty := [finding.explanation for finding in findings if finding.verdict.faulty]:
        return "hallucinated", first_of(faulty)
    if undecided := [finding.explanation for finding in findings if not finding.verdict.sound]:
        return "unverified", first_of(undecided)
    if len(findings) == 1:
        return "verified", findings[0].explanation
    return "verified", f"All {len(findings)} figures are in the passages or follow from them."


def _not_evaluable(span_id: str, name: str, reason: str) -> Annotation:
    return Annotation(span_id, name, "not_evaluable", None, reason, {"claims": []})
