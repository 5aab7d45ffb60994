"""`finrag bench`: each module of this package adds the commands of its own `app`."""

import importlib
import pkgutil

import typer

_group = typer.Typer(no_args_is_help=True, help="Measure finrag on public benchmarks, and its speed.")
for _module in pkgutil.iter_modules(__path__):
    _group.add_typer(importlib.import_module(f"{__name__}.{_module.name}").app)

app = typer.Typer()
app.add_typer(_group, name="bench")
