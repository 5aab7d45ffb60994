"""Checks a draft's figures and statements before anyone sees it."""

from collections.abc import Callable
from dataclasses import replace

from finrag.engine.drafts import Draft, Task
from finrag.tracing import Tracing
from finrag_evals import check
from finrag_evals.listed_claims import worst_of

ATTEMPTS = 2


def guarded(write: Callable[[Task], Draft], task: Task, tracing: Tracing, risk_threshold: float | None) -> Draft:
    """A faulty draft is written once more, knowing the fault. A second fault becomes a refusal."""
    for _ in range(ATTEMPTS):
        draft = write(task)
        with tracing.span("guard", "GUARDRAIL", draft.text) as span:
            found = check(draft.text, task.passages, task.request.question, risk_threshold=risk_threshold)
            worst = worst_of(found) or found["figures"]
            span.set("finrag.guard.label", worst.label)
            span.output(f"{worst.label}: {worst.explanation}")
        if worst.label != "hallucinated":
            return draft
        task = replace(task, objection=worst.explanation)
    # The explanation stays on the span: here it would put the fault before the user after all.
    faulty = "figure" if worst.name == "figures" else "statement"
    return Draft.refusal(f"each draft held a {faulty} that the filings do not support")
