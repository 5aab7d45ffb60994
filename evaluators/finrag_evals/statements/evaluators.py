"""The checker's findings as an annotation."""

from collections.abc import Iterator, Sequence

from finrag_evals.annotation import Annotation, Annotator
from finrag_evals.episode import Episode, Step
from finrag_evals.figures.limits import TooLargeError
from finrag_evals.listed_claims import first_of
from finrag_evals.memo import annotations_of, once_per_episode
from finrag_evals.refusals import declared
from finrag_evals.statements.checker import check_statements
from finrag_evals.statements.findings import StatementFinding, StatementVerdict
from finrag_evals.statements.rulings import with_rulings


def statements(episode: Episode) -> Iterator[Annotation]:
    """Check what the final answer says in words against every passage that reached a model.

    The score is the share of supported statements. What neither the rules nor the judge can decide is `undecided`.
    """
    if reason := episode.unreadable or (None if episode.answer.strip() else episode.error):
        yield _not_evaluable(episode.span_id, reason)
    elif declared(episode):
        yield _annotation(episode, [])
    else:
        yield _checked(episode)


def statements_of_step(episode: Episode, step: Step) -> Annotation:
    """The same for one model or reader call, against its own passages. It is not written to the span."""
    own, final = ((one.answer, [passage.text for passage in one.passages]) for one in (step, episode))
    is_the_answer = own == final
    return annotations_of(statements, episode)[0] if is_the_answer else _of_step(episode, episode.all_steps.index(step))


@once_per_episode
def _of_step(episode: Episode, position: int) -> Annotation:
    step = episode.all_steps[position]
    return _not_evaluable(step.span_id, step.error) if step.error else _checked(step)


def _checked(answered: Episode | Step) -> Annotation:
    try:
        findings = check_statements(answered.answer, answered.passages, answered.question)
    except TooLargeError as error:
        return _not_evaluable(answered.span_id, str(error))
    if findings and not any(passage.text.strip() for passage in answered.passages):
        return _not_evaluable(answered.span_id, "There are no passages to check the answer's statements against.")
    opinion = answered.opinion if isinstance(answered, Episode) else None
    return _annotation(answered, with_rulings(findings, opinion, answered.passages) if opinion else findings)


def _annotation(answered: Episode | Step, findings: Sequence[StatementFinding]) -> Annotation:
    metadata = {"claims": [finding.as_json() for finding in findings]}
    if not findings:
        return Annotation(
            answered.span_id, "statements", "no_statements", None, "The answer states nothing in words.", metadata
        )
    label, explanation = _summary(findings)
    score = sum(finding.verdict is StatementVerdict.SUPPORTED for finding in findings) / len(findings)
    annotator: Annotator = "LLM" if any(finding.by == "judge" for finding in findings) else "CODE"
    return Annotation(answered.span_id, "statements", label, score, explanation, metadata, annotator=annotator)


def _summary(findings: Sequence[StatementFinding]) -> tuple[str, str]:
    """The label, and the explanation of the first statement that earns it."""
    if faulty := [finding.explanation for finding in findings if finding.verdict.faulty]:
        return "hallucinated", first_of(faulty)
    if undecided := [finding.explanation for finding in findings if finding.verdict is StatementVerdict.UNDECIDED]:
        return "unverified", first_of(undecided)
    if len(findings) == 1:
        return "verified", findings[0].explanation
    return "verified", f"All {len(findings)} statements are in the passages."


def _not_evaluable(span_id: str, reason: str) -> Annotation:
    return Annotation(span_id, "statements", "not_evaluable", None, reason, {"claims": []})
