"""Finds what an answer finally says, among its working, quotations and asides."""

from collections.abc import Sequence
from functools import lru_cache

from finrag_core.finance.periods import named_years
from finrag_evals.prose import CONCLUDING, announces, echo

_ON_TOPIC = 0.35
_SPEAKS_TO = 0.4
_MARKED = 0.4
_OPENING = 0.25
_OTHER_YEAR = 0.3
_years_asked = lru_cache(maxsize=16)(named_years)


def about_other_years(text: str, question: str) -> bool:
    said, wanted = named_years(text), _years_asked(question)
    return bool(said and wanted) and set(said).isdisjoint(wanted)


def ranked(statements: Sequence[str], question: str) -> list[str]:
    """The statements that speak to the question, the likeliest conclusion first.

    That is the one which echoes most of the question, with a head start for "Therefore…" and for the opening one.
    """
    stated = [statement for statement in statements if not announces(statement)]
    echoes = [echo(question, statement) for statement in stated]
    enough = min(_ON_TOPIC, max(echoes, default=0.0))

    def weight(at: int) -> tuple[float, int]:
        marked = bool(CONCLUDING.search(stated[at]))
        bonus = _MARKED if marked else _OPENING * (at == 0)
        return echoes[at] + bonus - _OTHER_YEAR * about_other_years(stated[at], question), at if marked else -at

    order = sorted(range(len(stated)), key=weight, reverse=True)
    return [stated[at] for at in order if echoes[at] >= enough or at == 0]


def on_topic(statements: Sequence[str], question: str) -> bool:
    """A long text that opens and closes on something else is no answer, whatever turns up inside it."""
    ends = (*statements[:3], *statements[-2:])
    return len(statements) <= 5 or not question or any(echo(question, end) >= _SPEAKS_TO for end in ends)
