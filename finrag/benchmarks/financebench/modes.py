"""FinanceBench's modes: what an answerer is shown besides the question."""

import re
from collections.abc import Iterable
from enum import StrEnum

from finrag.errors import InputError


class Mode(StrEnum):
    CLOSED_BOOK = "closedBook"
    ORACLE = "oracle"
    ORACLE_REVERSE = "oracle_reverse"
    IN_CONTEXT = "inContext"
    IN_CONTEXT_REVERSE = "inContext_reverse"
    SINGLE_STORE = "singleStore"
    SHARED_STORE = "sharedStore"

    @property
    def searches(self) -> bool:
        return self in (Mode.SINGLE_STORE, Mode.SHARED_STORE)

    @property
    def question_first(self) -> bool:
        return self in (Mode.ORACLE, Mode.IN_CONTEXT)


_WHOLE_FILING = "it reads ranked passages, not a prompt; singleStore is its way through one filing"
NOT_FOR_THE_READER = {
    Mode.CLOSED_BOOK: "it has no memory to answer from",
    Mode.ORACLE_REVERSE: "it has no prompt to reverse, so this is oracle again",
    Mode.IN_CONTEXT: _WHOLE_FILING,
    Mode.IN_CONTEXT_REVERSE: _WHOLE_FILING,
}


def parse_modes(names: Iterable[str]) -> list[Mode]:
    """Each once. Case, hyphens and underscores do not matter, and `all` stands for the seven."""
    known = {_folded(mode): [mode] for mode in Mode} | {"all": list(Mode)}
    modes = []
    for name in names:
        if _folded(name) not in known:
            raise InputError(f"There is no mode {name!r}. Use all, or any of {', '.join(Mode)}.")
        modes += known[_folded(name)]
    return list(dict.fromkeys(modes))


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
