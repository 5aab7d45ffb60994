"""The right side, taken on the wrong facts, is wrong."""

from collections.abc import Sequence
from dataclasses import replace

from finrag_core.assertions import read_sentence
from finrag_core.assertions.denials import are_opposed
from finrag_core.finance.directions import directions
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.vocabulary import vocabulary
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.grade_trends import asks_trend, grade_trend
from finrag_evals.correctness.itemised import labelled_in, misattributed
from finrag_evals.correctness.numbers import Stated, comparable, is_alike, roughly, same_size, stated_in
from finrag_evals.correctness.shared_words import BRIEF, TERSE, read_all
from finrag_evals.prose import asked, echo
from finrag_evals.refusals import has_figure

_SAME_SUBJECT = 0.5
_MOST_COMPARED = 40
_MOST_SEARCHED = 200


def clash(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """A figure, a direction or a denial in which an answer differs from the gold, though their conclusions agree."""
    if reason := _other_values(said, gold, question):
        return Grade("incorrect", "figure", reason)
    if asks_trend(question) and not directions(asked(question)) and opposed(said, gold, question):
        return Grade("incorrect", "direction", "The answer has the change going the other way.")
    if not is_terse(said, gold):
        return None
    return (
        misattributed(labelled_in(said, question), labelled_in(gold, question), question)
        or _other_detail(said, gold, question)
        or _other_denial(said, gold, question)
    )


def is_terse(said: Sequence[str], gold: Sequence[str]) -> bool:
    """Whether both are so short that each of their details counts."""
    return len(said) <= BRIEF and len(read_sentence(" ".join(gold)).terms) <= TERSE


def opposed(said: Sequence[str], gold: Sequence[str], question: str) -> bool:
    """Whether the answer has one of the gold's changes going another way."""
    grade = grade_trend(said, next((text for text in gold if read_sentence(text).changes), ""), question)
    return grade is not None and grade.label == "incorrect"


def gives_the_difference(said: Sequence[str], levels: Sequence[Stated], question: str) -> bool:
    """Whether the gold goes from one level to another, and the answer gives the distance between them."""
    if len(levels) != 2 or not asks_trend(question) or not comparable(*levels):
        return False
    change = Stated.alone(_gap(*(level.figure.quantity for level in levels)))
    return any(one.is_change and roughly(one, change, question) for one in stated_in(said, question))


def gives_the_levels(said: Sequence[str], change: Stated, question: str) -> bool:
    """Whether the gold is a change, and the answer goes from one level to another by that much and no other."""
    figures = stated_in(said, question) if len(said) <= BRIEF and change.direction else []
    if len(figures) != 2 or not comparable(*figures) or any(one.is_change for one in figures):
        return False
    old = next((one for one in figures if one.is_a_start), figures[1])
    first, second = (one.figure.quantity for one in sorted(figures, key=lambda one: one is not old))
    gap = _gap(first, second)
    sizes = [gap, Quantity(100 * gap.value / first.value, unit=Unit.PERCENT)] if first.value else [gap]
    moves_that_way = (second.value - first.value) * change.direction > 0
    return moves_that_way and any(same_size(Stated.alone(size), change, question) for size in sizes)


def _gap(first: Quantity, second: Quantity) -> Quantity:
    return replace(first, number=abs(first.value - second.value).scaleb(-(first.scale or 0)))


def _other_values(said: Sequence[str], gold: Sequence[str], question: str) -> str | None:
    """The answer gives values for the very thing that was asked about, and none of the gold's."""
    expected, given = (_about_the_question(texts, question) for texts in (gold, said))
    pairs = [(one, other) for one in given for other in expected if comparable(one, other)]
    anywhere = stated_in(said, question)[:_MOST_SEARCHED]
    if not pairs or any(roughly(one, other, question) for one in anywhere for other in expected):
        return None
    return f"The answer rests on {pairs[-1][0].figure.text}, but {pairs[-1][1].figure.text} is expected."


def _other_detail(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """One of the gold's figures is missing, and a figure of its kind that the gold lacks is there."""
    given, expected = stated_in(said, question), stated_in(gold, question)
    strangers = [one for one in given if not any(same_size(one, other, question) for other in expected)]

    def stands_for(one: Stated, wanted: Stated) -> bool:
        is_the_only_one = len(expected) == 1 and not wanted.is_change and is_alike(one.figure, wanted.figure.quantity)
        is_of_its_kind = one.is_level == wanted.is_level and (comparable(one, wanted) or is_the_only_one)
        return is_of_its_kind and (has_figure(one.figure.text) or one.figure.quantity.number >= 10)

    for wanted in (other for other in expected if not any(same_size(one, other, question) for one in given)):
        if rival := next((one for one in strangers if stands_for(one, wanted)), None):
            reason = f"The answer gives {rival.figure.text}, but {wanted.figure.text} is expected."
            return Grade("incorrect", "figure", reason)
    return None


def _other_denial(said: Sequence[str], gold: Sequence[str], question: str) -> Grade | None:
    """The clause that shares most with one of the gold's denies what that affirms, or the reverse."""
    clauses = [clause for sentence in read_all(said) for clause in sentence.assertions]
    expected = (clause for sentence in read_all(gold) for clause in sentence.assertions)
    for wanted in (one for one in expected if one.is_denied or sum(term.text.islower() for term in one.terms) > 1):
        closest = max(clauses, key=lambda clause: len(clause.senses & wanted.senses), default=None)
        if closest and 2 * len(closest.senses & wanted.senses) > len(wanted.senses) and are_opposed(closest, wanted):
            return Grade("incorrect", "yes_no", f'The answer contradicts "{wanted.text.strip(" .")}".')
    return None


def _about_the_question(statements: Sequence[str], question: str) -> list[Stated]:
    """The figures in statements on the item that a question names, or on the trend that it asks about."""
    items = {mention.item for mention in vocabulary().find(asked(question))}

    def about(statement: str) -> bool:
        if items:
            return any(mention.item in items for mention in vocabulary().find(statement))
        return asks_trend(question) and echo(question, statement) >= _SAME_SUBJECT

    return stated_in(list(filter(about, statements)), question)[:_MOST_COMPARED]
