"""What to change, ranked by the failed cases that it could win."""

from collections import defaultdict
from dataclasses import dataclass

from finrag.replay.changed_settings import OF_THE_SEARCH
from finrag.replay.gate import Gate
from finrag.replay.results import CaseResult

_ADVICE = {
    "routing": (
        "Mend routing. The search went to the wrong issuer, period or filing: check each filing's issuer and "
        "fiscal year with `finrag filings`, and correct them in a manifest."
    ),
    "retrieval": "Retrieve more or better. The evidence was not found: raise `top_k`, set `embed`, or add a reranker.",
    "context_dropped": "Keep what was found. It reached no model: raise `context_window`, or check the reranker.",
    "generation": (
        "Mend the answerer. It had the evidence and answered wrongly: turn `guard` on, or try another `llm`."
    ),
    "needless_refusal": (
        "Answer more. The answerer declined what the filings hold: add the line items to `vocabulary`, or set `llm`."
    ),
    "missed_refusal": "Refuse more. These questions have no answer in the filings, and got one.",
    "citations": "Mend citations. The answers are right, but their citations are missing or do not bear them out.",
    "required_check": "Meet your own evaluators. The answers pass finrag's checks, and fail one of those.",
    "ungraded": (
        "Make these cases gradable. Their answers may be right, in other words than the expected ones: replay with "
        "`--judge`, shorten `expected` to its one point, or list its phrases with `scoring: contains`."
    ),
    "tool_call": (
        "Mend the tool calls. The agent missed a tool or gave it wrong arguments, or the tool failed: say in each "
        "tool's description when to use it and what its arguments mean, and give the model the earlier turns."
    ),
    "budget": "Spend less. The answers are right, but took more time or tokens than their cases allow.",
    "loop": "Stop the agent from repeating a call with the same arguments.",
    "unknown": (
        "Instrument the target, or have it return its `contexts`. Without either, no stage can be blamed for a wrong "
        "answer."
    ),
}
_SETTINGS_BEHIND = {
    "routing": ("routing",),
    "retrieval": OF_THE_SEARCH,
    "context_dropped": (*OF_THE_SEARCH, "llm", "context_window", "max_tokens"),
    "ungraded": ("judge", "llm"),
}
"""The settings that can make a stage fail. For the other stages, any can."""


@dataclass(frozen=True, slots=True)
class Fix:
    """`results` first went wrong at this stage. A later stage may fail them still, so their count is a ceiling."""

    stage: str
    advice: str
    results: tuple[CaseResult, ...]
    cause: str = ""
    """The changed settings that may be to blame. It may quote the baseline, so it is no Markdown, as `advice` is."""


def ranked_fixes(gate: Gate) -> list[Fix]:
    """The system's failures by stage, the largest group first. Flaky and suspected cases are left out."""
    by_stage = defaultdict(list)
    for result in gate.run.shown:
        if result.stage and not result.suspicion and not result.flaky:
            by_stage[result.stage].append(result)
    fixes = [_fix(gate, stage, tuple(failed)) for stage, failed in by_stage.items()]
    return sorted(fixes, key=lambda fix: (-len(fix.results), fix.stage))


def _fix(gate: Gate, stage: str, failed: tuple[CaseResult, ...]) -> Fix:
    """A setting that was changed or turned off is a likelier cause than anything that the usual advice names."""
    changed = gate.changed_settings
    causes = [change for name, change in changed.items() if name in _SETTINGS_BEHIND.get(stage, changed)]
    if causes and gate.blocking and (stage in _SETTINGS_BEHIND or any(one in gate.blocking for one in failed)):
        return Fix(stage, "Undo that first, and replay.", failed, f"Since the baseline, {' and '.join(causes)}.")
    if stage in ("routing", "retrieval") and gate.run.settings.get("routing") is False:
        return Fix(stage, "Turn `routing` on. Without it, every issuer's and year's filings are searched.", failed)
    return Fix(stage, _ADVICE[stage], failed)
