"""`finrag status`."""

from typing import TYPE_CHECKING

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line

if TYPE_CHECKING:
    from finrag.settings import Settings

app = typer.Typer()


@app.command()
def status(json: options.Json = False) -> None:
    """Show whether Postgres and Phoenix are running, and where."""
    from finrag.settings import load_settings

    print_status(load_settings(), json)


def print_status(settings: "Settings", json: bool) -> None:
    from finrag import services

    database, phoenix = services.status(settings)
    if json:
        print_json(
            {
                "phoenix_url": phoenix.url,
                "database_url": database.url,
                "phoenix_state": phoenix.state,
                "database_state": database.state,
                "phoenix_pid": phoenix.pid,
                "database_pid": database.pid,
                "home": str(settings.home),
            }
        )
        return
    for name, service in (("Phoenix", phoenix), ("Postgres", database)):
        print_line(f"{name:9} {service.state:9} {service.url or ''}".rstrip())
    print_line(f"{'Home':9} {settings.home}")
