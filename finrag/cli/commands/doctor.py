"""`finrag doctor`."""

from typing import Annotated

import typer
from rich.text import Text

from finrag.cli import options
from finrag.cli.output import print_json, print_line

app = typer.Typer()

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


@app.command()
def doctor(
    checks: Annotated[
        list[str] | None, typer.Argument(help="Only these, such as postgres or phoenix.", show_default=False)
    ] = None,
    collection: options.Collection = None,
    embed: options.Embed = None,
    llm: options.Llm = None,
    judge: options.Judge = None,
    ray: options.Ray = None,
    json: options.Json = False,
) -> None:
    """Try each folder, service and model that the settings name, and say how to mend what is wrong."""
    from finrag.doctor import examine
    from finrag.settings import load_settings

    settings = load_settings(collection=collection, embed=embed, llm=llm, judge=judge, ray=ray)
    exit_code = 0
    for finding in examine(settings, [name.lower() for name in checks or ()]):
        exit_code = max(exit_code, finding.exit_code)
        if json:
            print_json({"check": finding.check, "state": finding.state, "message": finding.message})
        else:
            state = (f"{finding.state:8}", _STYLES[finding.state])
            print_line(Text.assemble(state, f"{finding.check:11}", finding.message))
    raise typer.Exit(exit_code)
