"""`finrag fetch`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from finrag.cli import options
from finrag.cli.output import print_json, print_line, say, warn

app = typer.Typer()

Company = Annotated[str, typer.Argument(metavar="TICKER", help="A ticker, such as AAPL, or a CIK.")]
Form = Annotated[str, typer.Option(help="10-K, 10-Q, or 8-K for earnings releases.")]
Count = Annotated[int, typer.Option(min=1, help="How many of the latest filings to take.")]
Folder = Annotated[Path, typer.Option("--out", help="The folder to save them in.")]
UserAgent = Annotated[
    str | None, typer.Option(help="Your name and e-mail address, which the SEC requires.", show_default=False)
]


@app.command()
def fetch(
    company: Company,
    form: Form = "10-K",
    count: Count = 1,
    folder: Folder = Path("filings"),
    user_agent: UserAgent = None,
    json: options.Json = False,
) -> None:
    """Download a company's latest filings from EDGAR."""
    from finrag.filings.edgar import Edgar, fetch_filings
    from finrag.settings import load_settings

    settings = load_settings(edgar_user_agent=user_agent)
    found = 0
    with Edgar(settings.edgar_user_agent, settings.edgar_url) as edgar:
        for fetched in fetch_filings(edgar, company, folder, form, count):
            found += 1
            if json:
                print_json(asdict(fetched) | {"path": str(fetched.path), "period": fetched.period.isoformat()})
            else:
                print_line(f"{fetched.path}{'' if fetched.downloaded else ' (already there)'}")
    if found < count:
        warn(f"EDGAR has only {found} of the {count} filings asked for.")
    say(f"Next: finrag ingest {folder}")
