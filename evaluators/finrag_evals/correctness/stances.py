"""Grades answers to questions that take yes or no, or a choice of up or down."""

import re
from collections.abc import Sequence

from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.directions import directions, first_direction
from finrag_evals.prose import asked, echo
from finrag_evals.refusals import YES_OR_NO

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)"
_CLOSED = re.compile(rf"(?i)(?:^|, ){_AUXILIARY}\b(?! you)")
_OPEN = re.compile(r"(?i)(?:^|, )(?:\w+ )?(?:what|which|who|whose|how|why|where|when)\b")
_NEGATION = re.compile(
    r"(?i)\b(?:not(?! only)|no|none|never|neither|without any|unlikely|lacks?|weak|poor|un(?:healthy|stable|profitable)"
    r"|in(?:consistent|sufficient|adequate))\b|n't\b"
)
_ASIDE = re.compile(
    r"(?i),? \b(?:but|although|though|because|since|as (?:it|its|the|there)|which|while|despite|due to|given)\b|;"
)
_OPENING = re.compile(r"(?i)^(?:although|while|though|despite|since|because|given|as)\b.{1,300}?, ")
_UNSUITED = re.compile(
    r"(?i)(?:\b(?:is|are|may) not|n't|\bless) (?:\w+ ){0,3}"
    r"(?:relevant|useful|meaningful|applicable|appropriate|measured)\b"
)
# Without a "yes", only repeating a good part of the question affirms it.
_AFFIRMS = 0.3
_NONE = re.compile(r"(?i)\W*none\W*")
_EITHER_WAY = re.compile(r"(?i)\b\w{1,20} or \w{1,20}")


def takes_yes_or_no(question: str) -> bool:
    first = asked(question).partition("?")[0]
    return bool(_CLOSED.search(first)) and not _OPEN.search(first) and not takes_direction(question)


def takes_direction(question: str) -> bool:
    """Whether a question offers a choice such as "increase or decrease"."""
    return any(sorted(directions(choice[0])) == [-1, 1] for choice in _EITHER_WAY.finditer(question))


def says_yes(statements: Sequence[str], question: str) -> bool | None:
    """Whether some statements affirm a question, outright or by echoing it; None if they do not say."""
    if said := next(filter(None, map(YES_OR_NO.match, statements)), None):
        return said[1].lower() in ("yes", "true")
    wanted = directions(asked(question))[:1]
    conclusions = [_main_clause(statement, question) for statement in ranked(statements, question)]
    for clause in conclusions if wanted else ():
        if found := first_direction(clause):
            negated = bool(_NEGATION.search(clause[: found[1]]))
            return (found[0] == wanted[0]) != negated
    if not conclusions or not (echo(question, conclusions[0]) >= _AFFIRMS or _NEGATION.search(conclusions[0])):
        return None
    return not _NEGATION.search(conclusions[0])


def dismisses(statements: Sequence[str]) -> bool:
    """Whether some statements say that the measure asked about does not suit the company."""
    return any(map(_UNSUITED.search, statements))


def direction_of(statements: Sequence[str], question: str) -> int | None:
    """Which way the conclusion says that something went."""
    clauses = (_main_clause(statement, question) for statement in ranked(statements, question))
    return next((found[0] for clause in clauses if (found := first_direction(clause))), None)


def denies(statements: Sequence[str], question: str) -> bool:
    """Whether the conclusion is that there is no such thing."""
    conclusion = [_main_clause(statement, question) for statement in ranked(statements, question)[:1]]
    return any(map(_NEGATION.search, conclusion)) or any(_NONE.fullmatch(statement) for statement in statements[:3])


def _main_clause(statement: str, question: str) -> str:
    return max(_ASIDE.split(_OPENING.sub("", statement)), key=lambda clause: echo(question, clause))
