"""Variants side by side."""

from collections.abc import Sequence

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from finrag.ablation import Trial
from finrag.batches import batches

_VARIANTS_ABREAST = 4
_LEGEND = "* Your current settings; won and lost count against them. In brackets: the cases that a mean is over.\n"


def ablation_table(trials: Sequence[Trial], current: Trial) -> Group:
    """A large grid continues in further tables, so that no figure is cut short."""
    return Group(*(_table(some, current) for some in batches(trials, _VARIANTS_ABREAST)), Text(_LEGEND, "dim"))


def _table(trials: Sequence[Trial], current: Trial) -> Table:
    table, columns = Table("", box=box.SIMPLE_HEAD, pad_edge=False), [_cells(trial, current) for trial in trials]
    for trial in trials:
        heading = trial.variant.name.replace(" ", "\n") + "*" * (trial.settings == current.settings)
        table.add_column(Text(heading), justify="right", overflow="fold")
    for name in dict.fromkeys(name for column in columns for name in column):
        table.add_row(name, *(column.get(name, "-") for column in columns))
    return table


def _cells(trial: Trial, current: Trial) -> dict[str, str]:
    rate, counts = trial.run.rate, trial.run.counts
    return {
        "passed": f"{rate.hits}/{rate.total}",
        "pass rate": "-" if rate.share is None else f"{rate.share:.2f}",
        "95% interval": "{:.2f}-{:.2f}".format(*rate.interval),
        "won, lost": f"+{len(trial.won(current))} -{len(trial.lost(current))}",
        "errors, skipped": f"{counts['error']}, {counts['skipped']}",
        **{name: f"{mean:.2f} ({cases})" for name, (mean, cases) in trial.measures.items()},
        "context characters": f"{trial.context_characters:,}",
    }
