"""One module a command, each with a Typer `app`. Slow imports go inside the functions, to keep --help fast."""
