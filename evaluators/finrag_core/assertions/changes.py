"""What a sentence says rose, fell, stayed flat or multiplied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.assertions.assertion import Assertion
from finrag_core.assertions.content_words import Term, words_among
from finrag_core.finance.directions import is_a_judgement, is_better_if_lower, way_of

_CHANGE = lexicon.pattern("change_in_words")
_IDIOM = lexicon.pattern("idiom_of_no_change")
_MULTIPLES = lexicon.meanings("multiple")
_BEFORE_WHAT_CHANGES = lexicon.pattern("before_what_changes")
_PHRASE_END = lexicon.pattern("end_of_a_noun_phrase")
_CAUSE = lexicon.pattern("before_a_cause")
_AFTER_A_VERB = lexicon.pattern("after_a_verb_of_change")
_NOUN = lexicon.pattern("noun_of_change")
_HAS_THE = lexicon.pattern("before_the_winners_measure")
_JOINT = re.compile(r",|\band\b")
_A_COST = re.compile(r"(?i)\b(?:costs?|expenses?|SG&A|days|loss(?:es)?|turnover) \w+$")
_AS_A_SHARE = re.compile(r"\bas a (?:share|percent\w*|proportion) of \w+")


@dataclass(frozen=True, slots=True)
class Change:
    """`way` is 1, -1, or 0 for flat, and `subject` is empty if the clause leaves it to the one before.

    `factor` is 2 for "doubled". A change `describes` a noun in "higher costs" and "a rise in costs".
    """

    text: str
    start: int
    end: int
    way: int
    subject: tuple[Term, ...]
    factor: float | None = None
    describes: bool = False

    @property
    def is_a_noun(self) -> bool:
        return bool(_NOUN.fullmatch(self.text))


def changes_in(sentence: str, assertions: Sequence[Assertion]) -> Iterator[Change]:
    idioms = [found.span() for found in _IDIOM.finditer(sentence)]
    for assertion in assertions:
        found = _CHANGE.finditer(sentence, assertion.start, assertion.end)
        words = [word for word in found if _is_a_change(sentence, word, idioms)]
        for at, word in enumerate(words):
            start = words[at - 1].end() if at else assertion.start
            end = words[at + 1].start() if at + 1 < len(words) else assertion.end
            described = _following(sentence, assertion, word, end)
            subject = described or _preceding(sentence, assertion, start, word.start(), is_first=not at)
            if share := _AS_A_SHARE.search(sentence, word.end(), end):
                subject = [*subject, *assertion.between(*share.span())]
            factor = _MULTIPLES[" ".join(word[0].lower().split())] if word["multiple"] else None
            yield Change(word[0], *word.span(), _way(word, factor, subject), tuple(subject), factor, bool(described))


def _way(word: re.Match[str], factor: float | None, subject: Sequence[Term]) -> int:
    """A cost that "improved" fell."""
    if word["flat"]:
        return 0
    if factor:
        return 1 if factor > 1 else -1
    about = " ".join((*(term.text for term in subject), word[0]))
    is_reversed = is_a_judgement(word[0]) and _A_COST.search(about) and not is_better_if_lower(about)
    return -way_of(word, about) if is_reversed else way_of(word, about)


def _is_a_change(sentence: str, word: re.Match[str], idioms: Sequence[tuple[int, int]]) -> bool:
    """Not in an idiom or a name, and not the subject of another, as "growth" is in "growth slowed".

    What "had the higher sales" is compared with another, and not with its past.
    """
    is_a_name = word[0].istitle() and sentence[: word.start()].removesuffix(" ")[-1:].isalnum()
    following = _CHANGE.match(sentence, word.end() + 1)
    is_a_subject = _NOUN.fullmatch(word[0]) and following and following[0].endswith("ed")
    is_of_two = word[0].endswith("er") and _HAS_THE.search(sentence, 0, word.start())
    return not (is_a_name or is_a_subject or is_of_two or any(start <= word.start() < end for start, end in idioms))


def _following(sentence: str, assertion: Assertion, word: re.Match[str], end: int) -> list[Term]:
    """The noun of "higher costs", "a rise in costs" and "cut its guidance"."""
    is_a_verb = word[0].endswith(("ed", "rose", "fell", "grew", "up", "down"))
    link = None if is_a_verb else _BEFORE_WHAT_CHANGES.match(sentence, word.end(), end)
    takes_no_object = word["flat"] or word[0].lower().endswith(("growth", "up", "down"))
    if not link and (takes_no_object or _AFTER_A_VERB.match(sentence[word.end() :])):
        return []
    start = link.end() if link else word.end()
    stop = _PHRASE_END.search(sentence, start, end)
    return words_among(assertion.between(start, stop.start() if stop else end))


def _preceding(sentence: str, assertion: Assertion, start: int, end: int, is_first: bool) -> list[Term]:
    """The words since the last cue of a cause or, after another change, since the last joint."""
    cuts = [found.end() for found in _CAUSE.finditer(sentence, start, end)]
    if not is_first:
        cuts.append(max((found.end() for found in _JOINT.finditer(sentence, start, end)), default=end))
    stretches = (words_among(assertion.between(cut, end)) for cut in sorted(cuts or [start], reverse=True))
    return next(filter(None, stretches), [])
