"""`finrag down`."""

import typer

from finrag.cli import options
from finrag.cli.commands.status import print_status

app = typer.Typer()


@app.command()
def down(json: options.Json = False) -> None:
    """Stop the embedded Postgres and Phoenix, once accepted spans are stored. All data is kept."""
    from finrag import services
    from finrag.settings import load_settings

    settings = load_settings()
    services.down(settings)
    print_status(settings, json)
