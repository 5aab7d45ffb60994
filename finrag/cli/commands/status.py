"""`finrag status`."""

import typer

from finrag import services
from finrag.cli import options
from finrag.cli.output import print_json, print_line
from finrag.settings import Settings, load_settings

app = typer.Typer()


@app.command()
def status(json: options.Json = False) -> None:
    """Show whether Postgres and Phoenix are running, and where."""
    print_status(load_settings(), json)


def print_status(settings: Settings, json: bool) -> None:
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
