"""Flags that several commands share. A flag left as None falls through to the other settings."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
Collection = Annotated[str | None, typer.Option(help="The set of filings to use.", show_default=False)]
Project = Annotated[str | None, typer.Option(help="The Phoenix project.", show_default=False)]
Embed = Annotated[str | None, typer.Option(help="The embedder: minilm, none or ollama:MODEL.", show_default=False)]
Parser = Annotated[str | None, typer.Option(help="How to read PDFs: pdfium or pdfplumber.", show_default=False)]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.", show_default=False)]
Llm = Annotated[
    str | None,
    typer.Option(help="Answer with reader, ollama:MODEL, openai:MODEL or anthropic:MODEL.", show_default=False),
]
Judge = Annotated[
    str | None, typer.Option(help="A judge: ollama:MODEL, openai:MODEL or anthropic:MODEL.", show_default=False)
]
RiskThreshold = Annotated[
    float | None, typer.Option(help="Call a figure faulty from this risk: above 0, at most 1.", show_default=False)
]
Routing = Annotated[bool | None, typer.Option(help="Narrow the search by issuer, period and section.")]
Trace = Annotated[bool | None, typer.Option(help="Send spans to Phoenix.")]
Privacy = Annotated[bool | None, typer.Option(help="Keep questions, passages and quoted text out of Phoenix.")]
TopK = Annotated[int | None, typer.Option(help="Passages for each hop.", show_default=False)]
Since = Annotated[str | None, typer.Option(help="Only traces since an age (24h, 7d) or a date.", show_default=False)]
Span = Annotated[str | None, typer.Option(metavar="SPAN_ID", help="One of a trace's several answers.")]
Refuse = Annotated[bool, typer.Option("--refuse", help="The question must be refused.")]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Only cases with this id, tag, category or document type. Repeatable."),
]
Filings = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", help="Run on these, in a collection of their own. Repeatable.")
]
Jobs = Annotated[int, typer.Option(min=1, max=64, help="Cases to ask at a time.")]
