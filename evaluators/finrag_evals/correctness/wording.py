"""Grades names, lists and explanations by the words that the gold answer adds to the question."""

import re
from collections.abc import Sequence

from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.directions import directions
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.numbers import agrees, stated_in
from finrag_evals.prose import asked, echo, key_words, share_of, spelled

_SUPERLATIVES = "highest lowest largest smallest biggest greatest best worst least"
_PICKS_ONE = re.compile(rf"(?i)\b(?:which|who|whose|{_SUPERLATIVES.replace(' ', '|')})\b")
_SEVERAL = re.compile(r"(?i)\b(?:are|were)\b")
_AFTER_THE_NAME = re.compile(
    r"(?i),? \b(?:than|followed by|compared|whereas|while|ahead of|versus|vs|against|over|not)\b|;"
)
_NAME = re.compile(r"[A-Z][\w&'.-]*(?: (?:[A-Z][\w&'.-]*|&|and(?= [A-Z])))*")
_NAME_LIST = re.compile(r"(?:[A-Z]\w+, (?:[A-Z]\w+ ){0,2}){3}")
_PROPER = r"[A-Z][\w&.'-]{0,40}(?:\ [A-Z][\w&.'-]{0,40}){0,4}"
_OPTIONS = re.compile(
    rf"""(?i:among|between|out\ of)\ (?:the\ )?(?P<options>(?:[\w&]{{1,30}},\ ){{1,6}}[\w&]{{1,30}},?\ (?:and|or)\ \w+)
      | \b(?P<names>(?!FY|Q\d)(?:{_PROPER},\ ){{0,6}}{_PROPER},?\ or\ {_PROPER})""",
    re.VERBOSE,
)
_BARE_NAME = re.compile(r"(?:\S+ ){0,4}\S+\.")
_FEW = 2
_ENOUGH_OF_FEW = 0.5
_MANY = 25
_ENOUGH = 0.3
_MOST_FIGURES = 20
_ON_TOPIC = 0.4


def picks_one(question: str) -> bool:
    return bool(_PICKS_ONE.search(asked(question))) and not _SEVERAL.search(asked(question))


def grade_name(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """The gold's pick must be in the answer's conclusion, and not as the runner-up."""
    conclusion = next(iter([*filter(_BARE_NAME.fullmatch, statements[:1]), *ranked(statements, question)]), "")
    if conclusion.endswith(":"):
        conclusion = " ".join(statements[statements.index(conclusion) :][:2])
    if option := _first_option(gold, question):
        shown, named = [option], key_words(_first_option(conclusion, question)) == key_words(option)
    elif name := _name(_AFTER_THE_NAME.split(gold)[0], question):
        head = next((part for part in _AFTER_THE_NAME.split(conclusion) if _name(part, question)), "")
        shown = spelled(name, gold)
        initials = "".join(word[0] for word in shown).upper()
        named = share_of(name, head) > 0.5 or (len(initials) > 1 and initials in re.findall(r"\w+", head))
    else:
        return None
    reason = f"The answer's conclusion {'names' if named else 'does not name'} {' '.join(shown)}."
    return Grade(right_if(named), "name", reason)


def grade_wording(statements: Sequence[str], gold: Sequence[str], question: str) -> Grade:
    """Enough of the gold's own words and figures must be in an answer that speaks to the question."""
    expected, text = " ".join(gold), " ".join(statements)
    # Nearly any answer says that something rose or fell, so those words prove nothing.
    wanted = _news(_without_directions(expected), question) or _news(expected, question) or key_words(expected)
    figures, said = stated_in(gold, question)[:_MOST_FIGURES], stated_in(statements, question)
    if not wanted and not figures:
        return Grade("unknown", "key_words", "The expected answer has no word or figure to look for.")
    missing = wanted - key_words(text)
    found = len(wanted) - len(missing)
    shown = sum(any(agrees(one, figure, question) for one in said) for figure in figures)
    # The gold's figures support its words, so having them helps and lacking them does not hurt.
    share = (found + shown) / (len(wanted) + shown) if wanted else shown / len(figures)
    listed = bool(_NAME_LIST.search(expected)) and len(wanted) < _MANY
    enough = _ENOUGH_OF_FEW if len(wanted) <= _FEW or listed else _ENOUGH
    gist = not listed and _gives_the_gist(statements, wanted, question)
    if share < enough and not gist and not 1 < len(figures) == shown:
        lacking = ", ".join(spelled(missing, expected)[:5]) or "its figures"
        return Grade(
            "incorrect", "key_words", f"The answer has {share:.0%} of the expected key words; it lacks {lacking}."
        )
    if not on_topic(statements, question):
        return Grade("incorrect", "key_words", "The answer does not speak to the question.")
    return Grade("correct", "key_words", f"The answer has {share:.0%} of the expected key words and figures.")


def _gives_the_gist(statements: Sequence[str], wanted: frozenset[str], question: str) -> bool:
    """A brief answer lacks most of a wordy gold one, but what it does say is in there."""
    said = _news(next(iter(ranked(statements, question)), "").partition(",")[0], question)
    return 2 * len(said & wanted) > len(said)


def on_topic(statements: Sequence[str], question: str) -> bool:
    """A long text that opens and closes on something else is no answer, whatever turns up inside it."""
    ends = (*statements[:3], *statements[-2:])
    return len(statements) <= 5 or not question or any(echo(question, end) >= _ON_TOPIC for end in ends)


def _without_directions(text: str) -> str:
    return " ".join(word for word in text.split() if not directions(word))


def _news(text: str, question: str) -> frozenset[str]:
    return key_words(text) - key_words(question) - key_words(_SUPERLATIVES)


def _name(gold: str, question: str) -> frozenset[str]:
    """The words that name the gold's pick: its first new proper name, or else its first new words."""
    proper = [key_words(match[0]) for match in _NAME.finditer(gold)]
    if new := next((name - key_words(question) for name in proper if name - key_words(question)), None):
        return new
    plain = _without_directions(gold.partition("(")[0])
    return frozenset(key_words(" ".join(spelled(_news(plain, question), plain)[:2])))


def _first_option(text: str, question: str) -> str:
    """Of the options that a question lists, the one that a text names first, outside any repeat of the list."""
    options = {key_words(_NAME.sub(lambda name: name[0].split()[0], part).strip()) for part in _options(question)}
    firsts = [
        word for word in re.findall(r"[\w&]+", _OPTIONS.sub("", text)) if key_words(word) in options - {frozenset()}
    ]
    return firsts[0] if firsts else ""


def _options(question: str) -> list[str]:
    listed = _OPTIONS.search(question)
    return re.split(r",? (?:and|or) |, ", listed["options"] or listed["names"]) if listed else []
