"""Assembles the commands, and turns expected failures into one line and an exit code."""

import importlib
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from finrag.cli import commands
from finrag.cli.output import complain, out, show_log
from finrag.errors import FinragError
from finrag.files.text import DISK_FULL

_PANELS = {
    "Start": ("demo", "up", "status", "down", "doctor"),
    "Ask filings": ("fetch", "ingest", "filings", "ask", "tables"),
    "Judge answers": ("check", "annotate", "report", "review", "probe"),
    "Test and measure": ("replay", "promote", "generate", "ablate", "bench"),
}
"""The modules of `commands`, as the help groups them."""


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Load the command that the arguments name or, if they name no module, all of them."""
    app = typer.Typer(
        callback=_finrag,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    panels = {name: panel for panel, names in _PANELS.items() for name in names}
    for name in [name for name in arguments[:1] if name in panels] or panels:
        part = importlib.import_module(f"{commands.__name__}.{name}").app
        for entry in (*part.registered_commands, *part.registered_groups):
            entry.rich_help_panel = panels[name]
        app.add_typer(part, rich_help_panel=panels[name])
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        out.print(f"finrag {version('finrag')}")
        raise typer.Exit


def _finrag(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Ask financial filings, and see which figure in an answer is wrong, why, and which step caused it."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe, for one, cannot take every character.
    show_log()
    try:
        build_app(sys.argv[1:])(prog_name="finrag")
    except FinragError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        cause = f"Cannot use {error.filename}: {error.strerror}" if error.filename else error.strerror or error
        complain(f"{cause}." + " Free some disk space." * (error.errno in DISK_FULL))
        sys.exit(FinragError.exit_code)
