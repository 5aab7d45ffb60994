"""`finrag check`: verdicts on a file of answers, with no service, and no model unless a judge is named."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finrag.cli import options
from finrag.cli.fail_on import FailOn, FailOnGate
from finrag.cli.output import warn

if TYPE_CHECKING:
    from finrag.settings import Settings
    from finrag_evals import ClaimJudge

app = typer.Typer()

Explain = Annotated[
    bool, typer.Option("--explain", help="Show how each figure was read, what it could be, and what decided it.")
]


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(
            help="Rows of id, question, answer, contexts and expected: JSON Lines, JSON, YAML, CSV or a workbook; "
            "- for stdin. Or a folder from `finrag report --evidence`."
        ),
    ],
    fail_on: FailOn = None,
    risk_threshold: options.RiskThreshold = None,
    explain: Explain = False,
    judge: options.Judge = None,
    json: options.Json = False,
) -> None:
    """Check the figures and statements of answers against their passages, and each answer against the expected one."""
    from finrag.cli.check_rows import check_file
    from finrag.files import evidence_folder
    from finrag.plugins import load_evaluators
    from finrag.settings import read_settings

    settings = read_settings(risk_threshold=risk_threshold)
    if folder := evidence_folder.evidence_folder(file):
        if changed := evidence_folder.changed_files(folder):
            warn(f"Changed or lost since the evidence was written: {', '.join(changed)}.")
        # Its rows hold their thresholds, which only the flag overrides.
        file, vocabulary = folder / evidence_folder.ANSWERS, folder / evidence_folder.VOCABULARY
        filed = {"vocabulary": vocabulary if vocabulary.is_file() else None, "risk_threshold": risk_threshold}
        settings = settings.model_copy(update=filed)
    settings.apply_vocabulary()
    evaluators, gate = load_evaluators(settings.evaluators), FailOnGate.parse(fail_on)
    check_file(file, evaluators, gate, json, settings.risk_threshold, explain, _claim_judge(judge, settings))


def _claim_judge(name: str | None, settings: "Settings") -> "ClaimJudge | None":
    """Only the flag names one: a setting that is meant for `annotate` must not make this command call a model."""
    if not name:
        return None
    from finrag.models import ModelClaimJudge

    return ModelClaimJudge(name, settings)
