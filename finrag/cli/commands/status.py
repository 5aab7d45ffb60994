"""`finrag status`."""

import typer

from finrag import services
from finrag.cli import options
from finrag.cli.output import out, print_json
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
        out.print(f"{name:9} {service.state:9} {service.url or ''}".rstrip(), soft_wrap=True)
    out.print(f"{'Home':9} {settings.home}", soft_wrap=True)
