"""The checker's findings as annotations."""

from collections.abc import Iterator, Sequence

from finrag_evals.annotation import Annotation, Annotator
from finrag_evals.episode import Episode, Step
from finrag_evals.figures.checker import check_figures
from finrag_evals.figures.derivations import with_derivations
from finrag_evals.figures.findings import Finding, overall_risk
from finrag_evals.figures.limits import TooLargeError


def figures(episode: Episode) -> Iterator[Annotation]:
    """Check the final answer against every passage that reached a model. The score is the share of sound figures."""
    if reason := episode.unreadable or (None if episode.answer.strip() else episode.error):
        yield _not_evaluable(episode.span_id, "figures", reason)
    else:
        yield _annotate("figures", episode, episode.risk_threshold)


def step_figures(episode: Episode) -> Iterator[Annotation]:
    """Check each model or reader call against its own passages, to show where a fault came in."""
    for step in episode.all_steps:
        if reason := episode.unreadable or step.error:
            yield _not_evaluable(step.span_id, "step_figures", reason)
        else:
            yield _annotate("step_figures", step, episode.risk_threshold)


def _annotate(name: str, answered: Episode | Step, threshold: float | None) -> Annotation:
    span_id, passages = answered.span_id, answered.passages
    try:
        findings = check_figures(answered.answer, passages, answered.question, threshold)
    except TooLargeError as error:
        return _not_evaluable(span_id, name, str(error))
    if isinstance(answered, Episode) and answered.opinion:
        findings = with_derivations(findings, answered.opinion, passages)
    metadata = {"claims": [finding.as_json() for finding in findings], "risk": overall_risk(findings)}
    if not findings:
        return Annotation(span_id, name, "no_figures", None, "The answer states no figures.", metadata)
    if not any(passage.text.strip() for passage in passages):
        return _not_evaluable(span_id, name, "There are no passages to check the answer's figures against.")
    label, explanation = _summary(findings)
    score = sum(finding.verdict.sound for finding in findings) / len(findings)
    annotator: Annotator = "LLM" if any(finding.by == "judge" for finding in findings) else "CODE"
    return Annotation(span_id, name, label, score, explanation, metadata, annotator=annotator)


def _summary(findings: Sequence[Finding]) -> tuple[str, str]:
    """The label, and the explanation of the first figure that earns it."""
    if faulty := [finding for finding in findings if finding.verdict.faulty]:
        return "hallucinated", faulty[0].explanation
    if undecided := [finding for finding in findings if not finding.verdict.sound]:
        return "unverified", undecided[0].explanation
    if len(findings) == 1:
        return "verified", findings[0].explanation
    return "verified", f"All {len(findings)} figures are in the passages or follow from them."


def _not_evaluable(span_id: str, name: str, reason: str) -> Annotation:
    return Annotation(span_id, name, "not_evaluable", None, reason, {"claims": []})
