"""Users' own evaluators, from the setting `evaluators` and from installed packages."""

import pkgutil
import sys
from collections.abc import Callable, Iterable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, cast

from finrag.errors import InputError
from finrag_evals import EVALUATORS, Evaluator, versions

ENTRY_POINT_GROUP = "finrag.evaluators"


def load_evaluators(names: Iterable[str]) -> tuple[Evaluator, ...]:
    """The built-in evaluators, then those of installed packages, then those named as `module:function`."""
    installed = sorted(f"{point.module}:{point.attr}" for point in entry_points(group=ENTRY_POINT_GROUP))
    evaluators = list(EVALUATORS)
    for name in dict.fromkeys((*installed, *names)):
        evaluator: Evaluator = load_function(name, "evaluator")
        if versions([evaluator]).keys() & versions(evaluators).keys():
            raise InputError(f"The evaluator {name} has the name of another. Rename its function.")
        evaluators.append(evaluator)
    return tuple(evaluators)


def load_function(name: str, role: str) -> Callable[..., Any]:
    """Import a user's `module:function`. The `role` names it in errors."""
    # An installed command, unlike `python -m`, does not look in the current folder.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = pkgutil.resolve_name(name)
    except Exception as error:
        raise InputError(f"Cannot load the {role} {name}: {type(error).__name__}: {error}.") from error
    if not callable(found):
        raise InputError(f"The {role} {name} is not a function. Name one as module:function.")
    return cast("Callable[..., Any]", found)
