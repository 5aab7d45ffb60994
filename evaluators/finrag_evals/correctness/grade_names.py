"""Grades an answer whose point is a name."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from finrag_core import lexicon
from finrag_core.assertions import read_sentence, senses_of
from finrag_core.assertions.acronyms import abbreviates, initials_of
from finrag_core.finance.directions import without_directions
from finrag_core.text.words import key_words, spelled
from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.grade import Grade, right_if
from finrag_evals.correctness.shared_words import lacking
from finrag_evals.prose import asked, share_of

_SUPERLATIVE = re.compile(
    r"(?i)\b(?:(?:high|low|larg|small|bigg|great|fast|slow|strong|weak)est|best|worst|least|the most)\b"
)
_WHICH = re.compile(r"(?i)\b(?:which|who|whose)\b")
_WHO = re.compile(r"(?i)\bwho\b")
_SEVERAL = re.compile(r"(?i)\b(?:are|were)\b|\bwhich (?:(?!of )\w+ )?\w+[^\Wsu]s (?:do|does|did|have)\b")
_NEXT_CHOICE = re.compile(r", (?:and|but|while|whereas) ")
_AFTER_THE_NAME = re.compile(
    r"(?i),? \b(?:than|followed by|compared|whereas|while|ahead of|versus|vs|against|over|not|replac\w+|succeed\w+)\b|;"
    r"|, (?:with|an?|the \w+ of|the former|having|after|who|which)\b"
)
_ANOTHER_VERB = re.compile(r",? and (?=\w+ed by\b)")
_SET_ASIDE = re.compile(r"(?i)^(?:excluding|apart from|compared (?:to|with)|unlike|although|while)\b[^,]{1,200}, ")
_NAME = re.compile(r"(?:\b\d)?[A-Z][\w&'.-]*(?: (?:[A-Z][\w&'.-]*|&|(?:and|of(?: the)?)(?= [A-Z])))*")
# Only the short ones, since "Corporation" has the same stem as a segment called Corporate.
_LEGAL_FORMS = key_words(" ".join(word for word in lexicon.words("legal_ending") if len(word) <= 4) + " Group Holdings")
# These have a capital only because they open a sentence.
_MEASURES = key_words("Revenue Sales Income Profit Growth Margin Net Operating Cash Earnings")
_PROPER = r"\d?[A-Z][\w&.'-]{0,40}(?:\ [A-Z][\w&.'-]{0,40}){0,4}"
_OPTIONS = lexicon.compiled(
    rf"""(?i:among|between|out\ of)\ (?:the\ )?(?P<options>(?:[\w&]{{1,30}},\ ){{1,6}}[\w&]{{1,30}},?\ (?:and|or)\ \w+)
      | \b(?P<names>(?!FY|Q\d)(?:{_PROPER},\ ){{0,6}}{_PROPER},?\ or\ {_PROPER})""",
    re.VERBOSE,
)
_BARE_NAME = re.compile(r"(?:[^\s\d]+ ){0,4}[^\s\d]*[^\s\d:]")


def picks_one(question: str) -> bool:
    text = asked(question)
    return bool(_WHICH.search(text) or _SUPERLATIVE.search(text)) and not _SEVERAL.search(text)


def grade_name(statements: Sequence[str], gold: str, question: str) -> Grade | None:
    """The gold's pick must be in the answer's conclusion, and not as the runner-up."""
    conclusion = _SET_ASIDE.sub("", _pick(statements, question))
    if option := _first_option(gold, question):
        shown, named = [option], key_words(_first_option(conclusion, question)) == key_words(option)
    elif name := _name(_AFTER_THE_NAME.split(gold)[0], question):
        parts = (part for clause in _ANOTHER_VERB.split(conclusion) for part in _AFTER_THE_NAME.split(clause))
        head = next((part for part in parts if _name(part, question)), "")
        shown = spelled(name, gold)
        by_surname = bool(_WHO.search(question) and re.search(rf"\b(?:Mr|Mr?s|Dr)\.? {shown[-1]}", head))
        named = _has_the_name(head, gold, name, question) or by_surname or _abbreviated(shown, head)
    else:
        return None
    reason = f"The answer's conclusion {'names' if named else 'does not name'} {' '.join(shown)}."
    return Grade(right_if(named), "name", reason)


def _has_the_name(text: str, gold: str, name: frozenset[str], question: str) -> bool:
    """Most of its words will do, unless another word or number stands among them, as in "OPB-241" for "OPB-214"."""
    known, wanted = senses_of(f"{gold} {question}"), next(iter(read_sentence(gold).names), None)
    own = wanted.senses if wanted else frozenset()
    said = next(
        (one for one in read_sentence(text).names if one.senses & own and one.senses - senses_of(question)), None
    )
    is_another = bool(wanted and said and said.senses - known and lacking(wanted.terms, said.terms, text))
    return share_of(name, text) > 0.5 and not is_another


def _abbreviated(name: Sequence[str], text: str) -> bool:
    """Whether a text has a name's initials, or spells out a name that is all initials."""
    if len(name) > 1:
        return "".join(word[0] for word in name).upper() in re.findall(r"\w+", text)
    return any(abbreviates(term, initials_of(text)) for term in read_sentence(name[0]).terms)


def _pick(statements: Sequence[str], question: str) -> str:
    """The statement that makes the choice, with the line that it leads into."""
    order = ranked(statements, question)
    if wanted := _SUPERLATIVE.search(asked(question)):
        choosing = [part for text in statements for part in _choices(text)]
        order = ranked([part for part in choosing if wanted[0] in part] or choosing, question) or order
    bare = [text for text in statements[:1] if _BARE_NAME.fullmatch(text) and not _SUPERLATIVE.search(text)]
    pick = next(iter([*bare, *order]), "")
    if not pick.endswith(":"):
        return pick
    return next((f"{pick} {after}" for text, after in pairwise(statements) if text.endswith(pick)), pick)


def _choices(statement: str) -> list[str]:
    """The clauses that pick something: "Cars grew the most, and Parts the least" has two."""
    found = [part for part in _NEXT_CHOICE.split(statement) if _SUPERLATIVE.search(part)]
    return found if len(found) != 1 else [statement]


def _name(text: str, question: str) -> frozenset[str]:
    """The words that name a pick: all of a bare name, or the first new proper name, or else the first new words."""
    given = key_words(question)
    text = _SUPERLATIVE.sub("", text)
    proper = [name for match in _NAME.findall(text) if (name := key_words(match) - given)]
    if _BARE_NAME.fullmatch(text) and not any(word.endswith("ed") for word in text.split()[1:]):
        return key_words(text) - given - _LEGAL_FORMS
    if name := next((words for words in proper if not words <= _MEASURES), frozenset()):
        return name - _LEGAL_FORMS or name
    given |= _MEASURES
    words = [key_words(word) - given for word in without_directions(text.partition("(")[0]).split()]
    return frozenset().union(*list(takewhile(bool, dropwhile(lambda new: not new, words)))[:2])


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
