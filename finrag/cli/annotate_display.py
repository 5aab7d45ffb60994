"""Shows what becomes of traces while they are annotated, and sums it up."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from finrag.cli.output import complain, print_json, print_line, say
from finrag.cli.verdict_display import verdict_lines
from finrag.monitor import Outcome, Summary, Verdict
from finrag.plurals import counted
from finrag.tracing.phoenix.configs import span_filters
from finrag_evals.listed_claims import CHECKS, worst_of

FAULTS_SHOWN = 10
ERRORS_SHOWN = 10
REASONS_SHOWN = 5
PROGRESS_EVERY = 1000


class Display:
    """JSON has a line for each answer. People are shown the first faulty answers or, if `endless`, all of them."""

    def __init__(self, *, json: bool, privacy: bool, endless: bool) -> None:
        self.link: Callable[[str], str] | None = None
        self._json, self._privacy, self._endless = json, privacy, endless
        self._traces = self._faults = self._errors = 0
        self._reasons: Counter[str] = Counter()

    def show(self, outcome: Outcome) -> None:
        self._traces += 1
        if self._traces % PROGRESS_EVERY == 0 and not self._endless:
            say(f"{self._traces:,} traces so far.")
        if outcome.status == "errors":
            self._errors += 1
            if self._endless or self._errors <= ERRORS_SHOWN:
                complain(f"Trace {outcome.trace_id}: {outcome.reason}")
        elif outcome.status == "not_evaluable":
            self._reasons[outcome.reason[:200]] += 1
        if outcome.status != "skipped":
            for name, verdict in outcome.named_verdicts:
                (self._print_row if self._json else self._print_fault)(name, verdict)

    def sum_up(self, summary: Summary) -> None:
        counts = summary.as_json()
        if self._json:
            print_json(counts)
            return
        traces = counts.pop("traces")
        listed = ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in counts.items() if count)
        print_line(f"{counted(traces, 'trace')}: {listed}." if traces else "No new traces.")
        for reason, count in self._reasons.most_common(REASONS_SHOWN):
            print_line(f"  {count:,} not evaluable: {reason}")
        if counts["pending"]:
            print_line("  Pending traces wait for more spans; --settle 0 judges them as they stand.")
        for name in (*CHECKS, "diagnosis"):
            if labels := {label: count for (of, label), count in summary.labels.most_common() if of == name}:
                shares = ", ".join(f"{count:,} {label}" for label, count in labels.items())
                print_line(f"{name.capitalize()}, of {sum(labels.values()):,} in all: {shares}.")

    def point_to(self, project_url: str, summary: Summary) -> None:
        for name, found_by in (("figures", "hallucinated"), ("statements", "faulty_statements")):
            if summary.labels[name, "hallucinated"] and not self._json:
                print_line(f"See them at {project_url} with the filter {span_filters()[found_by]}")

    def _print_row(self, name: str, verdict: Verdict) -> None:
        annotations = {key: asdict(annotation) for key, annotation in verdict.evaluation.by_name.items()}
        print_json({"id": name, "span_id": verdict.episode.span_id, "annotations": annotations})

    def _print_fault(self, name: str, verdict: Verdict) -> None:
        annotations = verdict.evaluation.by_name
        if not (fault := worst_of(annotations)) or fault.label != "hallucinated":
            return
        self._faults += 1
        if self._faults > FAULTS_SHOWN and not self._endless:
            return
        private = [f"{name}  hallucinated  {fault.explanation}"]
        for line in private if self._privacy else verdict_lines(name, verdict.episode, annotations):
            print_line(line)
        if (diagnosis := annotations.get("diagnosis")) and self.link:
            blamed = diagnosis.metadata.get("span_id", verdict.episode.span_id)
            print_line(f"  {diagnosis.label:<14} {self.link(blamed)}", style="dim")
