"""Assembles the commands, and turns expected failures into one line and an exit code."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

import typer

from finrag.cli import commands
from finrag.cli.output import complain, show_log
from finrag.errors import FinragError


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Load the command that the arguments name or, if they name no module, all of them."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def _() -> None:
        """Ask financial filings, and see which figure in an answer is wrong, why, and which step caused it."""

    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in arguments[:1] if name in names] or names:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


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
        complain(f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "") + ".")
        sys.exit(FinragError.exit_code)
