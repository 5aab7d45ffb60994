"""Brings the annotations in Phoenix into line with verdicts, writing only what differs."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from finrag.monitor.outcomes import Outcome
from finrag.tracing.phoenix import Phoenix, StoredAnnotation
from finrag.tracing.phoenix.annotations import IDENTIFIER, changes
from finrag.tracing.phoenix.connection import NotFoundError, RejectedError
from finrag.tracing.phoenix.project import NoProjectError
from finrag.tracing.phoenix.reviews import keep_words
from finrag.tracing.phoenix.session_summaries import update_summaries
from finrag_evals import Annotation
from finrag_evals.listed_claims import OVERALL, labels_of
from finrag_evals.spans import Span

FINAL = "final"
"""Marks a verdict that rests on more than Phoenix holds, such as a gold answer or text before redaction."""
RESULT = "final_result"

Assessed = tuple[Sequence[Span], Outcome]


def write_outcomes(phoenix: Phoenix, assessed: Sequence[Assessed], *, final: bool = False) -> list[Outcome]:
    """Store verdicts. A trace that already has them, or has final ones, comes back as skipped."""
    try:
        return _write(phoenix, assessed, final)
    except (NotFoundError, NoProjectError, RejectedError) as error:
        # One bad or deleted trace fails a whole request, so it is singled out.
        if len(assessed) > 1:
            return [outcome for one in assessed for outcome in write_outcomes(phoenix, [one], final=final)]
        outcome = assessed[0][1]
        if isinstance(error, RejectedError):
            return [replace(outcome, status="errors", reason=str(error))]
        return [Outcome(outcome.trace_id, "errors", reason="Phoenix no longer has some of its spans.")]


def _write(phoenix: Phoenix, assessed: Sequence[Assessed], final: bool) -> list[Outcome]:
    trace_of = {span.span_id: span for spans, outcome in assessed if outcome.verdicts for span in spans}
    stored: dict[str, list[StoredAnnotation]] = defaultdict(list)
    for annotation in phoenix.annotations.read(list(trace_of.values())):
        stored[trace_of[annotation.span_id].trace_id].append(annotation)
    outcomes: list[Outcome] = []
    writes: list[Annotation] = []
    deletions: list[StoredAnnotation] = []
    for _, outcome in assessed:
        held = stored[outcome.trace_id]
        if not final and any(one.identifier == IDENTIFIER and one.metadata.get(FINAL) is True for one in held):
            overwritten = [one for one in held if one.overwritten]
            wanted = [verdict for one in overwritten if (verdict := _final_verdict(one, outcome))]
            keep_words(phoenix, held, wanted)
            new, stale = changes(wanted, overwritten)
            writes += new
            deletions += stale
            outcomes.append(Outcome(outcome.trace_id, "skipped", reason="It was evaluated when it was answered."))
            continue
        wanted = [_made_final(annotation) if final else annotation for annotation in outcome.annotations]
        keep_words(phoenix, held, wanted)
        new, stale = changes(wanted, held)
        if outcome.status != "errors":  # What a crashed evaluator said before is better than nothing.
            deletions += stale
            if wanted and not new and not stale:
                outcome = replace(outcome, status="skipped", reason="Its annotations are up to date.")
        writes += new
        outcomes.append(outcome)
    phoenix.annotations.write(writes)
    phoenix.annotations.delete(deletions)
    _sum_up_sessions(phoenix, outcomes)
    return outcomes


def _made_final(annotation: Annotation) -> Annotation:
    """It cannot be judged again, so its result is also put in the metadata, which Phoenix's form leaves alone."""
    result = {name: getattr(annotation, name) for name in ("label", "score", "explanation", "annotator")}
    return replace(annotation, metadata={**annotation.metadata, FINAL: True, RESULT: result})


def _final_verdict(overwritten: StoredAnnotation, outcome: Outcome) -> Annotation | None:
    """What finrag had said or, if no copy is left, what it says of the trace as Phoenix holds it."""
    span_id, name, metadata = overwritten.span_id, overwritten.name, overwritten.metadata
    if metadata.get(FINAL) is True and RESULT in metadata:
        return Annotation(span_id, name, metadata=metadata, **metadata[RESULT])
    return next((one for one in outcome.annotations if (one.span_id, one.name) == (span_id, name)), None)


def _sum_up_sessions(phoenix: Phoenix, outcomes: Sequence[Outcome]) -> None:
    """Answers whose annotations were up to date count too, so that a run that was killed in between is made good."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for verdict in (verdict for outcome in outcomes for verdict in outcome.verdicts):
        label = dict(labels_of(verdict.evaluation.by_name)).get(OVERALL)
        if label and (session_id := verdict.episode.session_id):
            labels[session_id][verdict.episode.span_id] = label
    try:
        update_summaries(phoenix.project, labels)
    except (NotFoundError, NoProjectError):
        # Phoenix knows a session only by OpenInference's and GenAI's own attributes, and fails a whole request.
        for session_id, own in labels.items():
            with suppress(NotFoundError, NoProjectError):
                update_summaries(phoenix.project, {session_id: own})
