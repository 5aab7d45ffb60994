"""`finrag up`."""

import typer

from finrag.cli import options
from finrag.cli.commands.status import print_status

app = typer.Typer()


@app.command()
def up(json: options.Json = False) -> None:
    """Start the embedded Postgres and Phoenix. They stay up until `finrag down`."""
    from finrag import services
    from finrag.settings import load_settings

    settings = load_settings()
    services.up(settings)
    print_status(settings, json)
