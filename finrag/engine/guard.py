"""Checks a draft's figures before anyone sees it."""

from collections.abc import Callable
from dataclasses import replace

from finrag.engine.drafts import Draft, Task
from finrag.tracing import Tracing
from finrag_evals import check

ATTEMPTS = 2


def guarded(write: Callable[[Task], Draft], task: Task, tracing: Tracing, risk_threshold: float | None) -> Draft:
    """A draft with a faulty figure is written once more, knowing the fault. A second fault becomes a refusal."""
    for _ in range(ATTEMPTS):
        draft = write(task)
        with tracing.span("guard", "GUARDRAIL", draft.text) as span:
            figures = check(draft.text, task.passages, task.request.question, risk_threshold=risk_threshold)["figures"]
            span.set("finrag.guard.label", figures.label)
            span.output(f"{figures.label}: {figures.explanation}")
        if figures.label != "hallucinated":
            return draft
        task = replace(task, objection=figures.explanation)
    # The explanation stays on the span: here it would put the faulty figure before the user after all.
    return Draft.refusal("each draft held a figure that the filings do not support")
