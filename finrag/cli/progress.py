"""The progress bar of long commands."""

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from finrag.cli.output import err, out


def progress_bar() -> Progress:
    """It shows on a terminal only, and leaves nothing behind. Results that are piped never pass through it."""
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=err, transient=True, redirect_stdout=out.is_terminal, disable=not err.is_terminal)
