"""Grades an answer whose point is several figures. Each must be given, and for its own item and period."""

from collections.abc import Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions import Sentence, Term, read_sentence, words_among
from finrag_core.finance.allowances import AllowancePart
from finrag_core.finance.periods import Period
from finrag_core.finance.timing import fits
from finrag_core.mentions.phrases import Phrase
from finrag_core.mentions.questions import read_question
from finrag_core.mentions.subjects import Subject
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.numbers import Stated, agrees, comparable, is_alike, stated_in
from finrag_evals.correctness.shared_words import read_all

MOST_FIGURES = 12

_BOUND = lexicon.pattern("before_a_limit")


@dataclass(frozen=True, slots=True)
class Labelled:
    """A figure with the senses of its own words, and with its periods if its sentence names any."""

    stated: Stated
    subject: Subject
    senses: frozenset[str]
    periods: tuple[Period, ...]
    is_compared: bool
    stage: AllowancePart | None
    bound: int
    """1 after "at least", and -1 after "up to"."""
    base: Sequence[Term]
    """What it is a share of."""


def labelled_in(statements: Sequence[str], question: str) -> list[Labelled]:
    own = {(one.sentence, one.figure.start) for one in stated_in(statements, question)}
    phrases = ((sentence, phrase) for sentence in read_all(statements) for phrase in sentence.phrases)
    return [_labelled(sentence, phrase) for sentence, phrase in phrases if (sentence.text, phrase.figure.start) in own]


def grade_figures(said: Sequence[Labelled], gold: Sequence[Labelled], question: str) -> Grade:
    for wanted in gold[:MOST_FIGURES]:
        text = wanted.stated.figure.text
        if not any(agrees(one.stated, wanted.stated, question) for one in said):
            return Grade("incorrect", "figure", f"The answer lacks the expected {text}.")
    return (
        misattributed(said, gold, question)
        or _out_of_order(said, gold, question)
        or Grade("correct", "figure", "The answer has each expected figure, with its item.")
    )


def misattributed(said: Sequence[Labelled], gold: Sequence[Labelled], question: str) -> Grade | None:
    """An expected figure that the answer gives only for another of the gold's items, or for another period."""
    for wanted in gold[:MOST_FIGURES]:
        holders = [one for one in said if agrees(one.stated, wanted.stated, question)]
        is_untied = len(gold) > 1 and not any(_is_tied(one, wanted, gold) for one in holders)
        is_displaced = is_untied and any(_takes_its_place(one, wanted, gold, question) for one in said[:MOST_FIGURES])
        if holders and (is_displaced or all(_is_anothers(one, wanted, gold, question) for one in holders)):
            reason = f"The answer gives {wanted.stated.figure.text} for another item or period."
            return Grade("incorrect", "figure", reason)
    return None


def _out_of_order(said: Sequence[Labelled], gold: Sequence[Labelled], question: str) -> Grade | None:
    """Where no word or period ties a figure to its item, only the order can."""
    loose = []
    for wanted in gold[:MOST_FIGURES]:
        first = next(one for one in said if agrees(one.stated, wanted.stated, question))
        if (wanted.senses or wanted.periods) and not _is_tied(first, wanted, gold):
            loose.append(first)
    are_alike = all(is_alike(one.stated.figure, loose[0].stated.figure.quantity) for one in loose)
    if loose == sorted(loose, key=said.index) or not are_alike or any(one.is_compared for one in gold):
        return None
    return Grade("unknown", "figure", "The answer has the expected figures in another order, and under other names.")


def _is_tied(one: Labelled, wanted: Labelled, gold: Sequence[Labelled]) -> bool:
    shared = frozenset.intersection(*(other.senses for other in gold))
    return bool(one.senses & wanted.senses - shared or (one.periods and wanted.periods))


def _takes_its_place(one: Labelled, wanted: Labelled, gold: Sequence[Labelled], question: str) -> bool:
    """Whether a figure that the gold lacks is given for an expected figure's item."""
    is_alike_in_kind = comparable(one.stated, wanted.stated) and not (one.periods or one.is_compared)
    is_expected = any(agrees(one.stated, other.stated, question) for other in gold)
    return is_alike_in_kind and not is_expected and _is_tied(one, wanted, gold)


def _is_anothers(one: Labelled, wanted: Labelled, gold: Sequence[Labelled], question: str) -> bool:
    asked = read_question(question).mention.periods
    takes_the_questions = len(asked) == 1 and not wanted.is_compared and not any(other.periods for other in gold)
    periods = asked if takes_the_questions else wanted.periods
    is_a_baseline = one.is_compared and (wanted.is_compared or "before" in one.stated.sentence)
    if periods and one.periods and not is_a_baseline and not any(fits(period, periods) for period in one.periods):
        return True
    others = (other.senses for other in gold if not agrees(one.stated, other.stated, question))
    has_own_words = wanted is gold[0] or bool(wanted.senses - gold[0].senses)
    return has_own_words and any(
        len(one.senses & other - wanted.senses) > len(one.senses & wanted.senses - other) for other in others
    )


def _labelled(sentence: Sentence, phrase: Phrase) -> Labelled:
    """In a list that ends in "respectively", a figure's own name comes before the words that all share."""
    text = phrase.mention.subject.text.replace("\0", " ") if phrase.named else ""
    own = read_sentence(text.partition("  ")[0] if "respectively" in sentence.text else text)
    figure, clause = phrase.figure, sentence.assertion_at(phrase.figure.start)
    bound = _BOUND.search(sentence.text, max(figure.start - 20, 0), figure.start)
    has_a_base = figure.quantity.is_share and sentence.text.startswith(" of ", figure.end)
    return Labelled(
        stated=Stated(figure, sentence.text),
        subject=phrase.mention.subject,
        senses=frozenset(f"{'not ' * term.opposite}{term.sense}" for term in words_among(own.terms)),
        periods=phrase.mention.periods if sentence.marked.periods else (),
        is_compared=phrase.dating.comparative,
        stage=phrase.stage,
        bound=0 if not bound else 1 if bound["least"] else -1,
        base=clause.between(figure.end, clause.end)[:3] if has_a_base else [],
    )
