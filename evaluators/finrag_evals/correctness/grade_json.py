"""Grades an answer in JSON, field by field."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from finrag_core.assertions import read_sentence, senses_of
from finrag_core.companies import squash
from finrag_core.records.literals import find_literals
from finrag_evals.correctness.grade import Grade
from finrag_evals.correctness.numbers import Stated, agrees, is_in_full, stated_in
from finrag_evals.correctness.shared_words import lacking, news

MOST_FIELDS = 500
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True, slots=True)
class _Field:
    """A value with the keys that lead to it. In a list of records, the other values of its record say which it is."""

    path: tuple[str, ...]
    value: Any
    beside: tuple[str, ...] = ()

    @property
    def senses(self) -> frozenset[str]:
        return senses_of(" ".join((*self.path, *self.beside)).replace("_", " "))


def grade_json(answer: str, gold: str, question: str) -> Grade | None:
    """None unless the gold is an object or a list. An answer may have more fields, but no more members in a list."""
    expected = _parsed(gold.strip().strip("`").removeprefix("json").strip(), whole=True)
    if not isinstance(expected, dict | list) or not expected:
        return None
    start = min((at for mark in "{[" if (at := answer.find(mark)) >= 0), default=0)
    starts = (start, *(literal.start for literal in find_literals(answer)))
    given = next((value for at in starts if isinstance(value := _parsed(answer[at:]), dict | list)), None)
    if given is None:
        return Grade("unknown", "json", "The expected answer is JSON, and this answer holds none.")
    if max(len(list(_fields(one))) for one in (expected, given)) > MOST_FIELDS:
        return Grade("unknown", "json", f"JSON of over {MOST_FIELDS} values is not graded.")
    if fault := _fault(given, expected, (), question):
        return Grade("incorrect", "json", fault)
    return Grade("correct", "json", "Each expected field has its value.")


def _parsed(text: str, whole: bool = False) -> Any:
    try:
        value, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None
    return None if whole and end < len(text) else value


def _fault(given: Any, expected: Any, path: tuple[str, ...], question: str) -> str | None:
    """What is wrong with a value, if anything."""
    name = ".".join(path) or "the list"
    if isinstance(expected, list):
        members = _only_list(given)
        if members is None:
            return _misplaced(given, expected, question)
        left = list(members)
        for one in expected:
            match = next((at for at, other in enumerate(left) if not _fault(other, one, path, question)), None)
            if match is None:
                return f"The answer lacks {_shown(one)} in {name}."
            del left[match]
        return f"The answer has {_shown(left[0])} in {name}, which is not expected." if left else None
    if isinstance(expected, dict):
        keys = {squash(key): key for key in given} if isinstance(given, dict) else {}
        same = {key: keys[squash(key)] for key in expected if squash(key) in keys}
        faults = (_fault(given[same[key]], expected[key], (*path, key), question) for key in same)
        rest = {key: value for key, value in given.items() if key not in same.values()} if keys else given
        others = {key: value for key, value in expected.items() if key not in same}
        return next(filter(None, faults), None) or _misplaced(rest, others, question)
    if _is_equal(given, expected, question):
        return None
    return f"The answer has {_shown(given)} for {name}, but {_shown(expected)} is expected."


def _only_list(given: Any) -> list[Any] | None:
    """A list, or the one that an object wraps."""
    lists = [one for one in (given.values() if isinstance(given, dict) else [given]) if isinstance(one, list)]
    return lists[0] if len(lists) == 1 else None


def _misplaced(given: Any, expected: Any, question: str) -> str | None:
    """Where the two are laid out differently, each value must be in a field whose words fit no other as well."""
    theirs, ours = list(_fields(given)), list(_fields(expected))
    for field in ours:
        holders = [one for one in theirs if _is_equal(one.value, field.value, question)]
        is_a_key = any(squash(str(field.value)) == squash(key) for one in theirs for key in one.path)
        fits = (
            len(one.senses & field.senses) >= max(len(one.senses & each.senses) for each in ours) for one in holders
        )
        if not is_a_key and not any(fits):
            return f"The answer lacks {_shown(field.value)} for {'.'.join(field.path)}."
    return None


def _fields(value: Any, path: tuple[str, ...] = (), beside: tuple[str, ...] = ()) -> Iterator[_Field]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, (*path, key), beside)
    elif isinstance(value, list):
        for inner in value:
            own = tuple(one for one in inner.values() if isinstance(one, str)) if isinstance(inner, dict) else ()
            yield from _fields(inner, path, own)
    else:
        yield _Field(path, value, beside)


def _is_equal(given: Any, expected: Any, question: str) -> bool:
    """Numbers may differ in scale and rounding, dates in their form, and words in case and asides."""
    if isinstance(given, dict):
        return any(_is_equal(inner, expected, question) for inner in given.values())
    if not isinstance(given, str) or not isinstance(expected, str):
        return bool(_TRUTHS.get(str(given).lower(), given) == _TRUTHS.get(str(expected).lower(), expected))
    if given.casefold() == expected.casefold():
        return True
    said, wanted = read_sentence(given), read_sentence(expected)
    if wanted.dates and not wanted.figures:
        date = wanted.dates[0].date
        return any(one.date.gives(date) and one.date.year == date.year for one in said.dates[:1])
    if figures := stated_in([expected], ""):
        return _have_one_value(stated_in([given], ""), figures, question)
    own = read_sentence(given.partition("(")[0])
    ours, theirs = news(wanted.terms, ""), news(own.terms, "")
    is_opposed = any(one.sense == other.sense and one.opposite != other.opposite for one in ours for other in theirs)
    adds_another = " and " in own.text and bool(lacking(theirs, ours, expected))
    is_denied = any(one.is_denied for one in own.assertions) != any(one.is_denied for one in wanted.assertions)
    return bool(ours) and not (is_opposed != is_denied or adds_another or lacking(ours, said.terms, given))


def _have_one_value(said: Sequence[Stated], wanted: Sequence[Stated], question: str) -> bool:
    def is_equal(one: Stated, other: Stated) -> bool:
        first, second = one.figure.quantity, other.figure.quantity
        return agrees(one, other, question) or is_in_full(first, second) or is_in_full(second, first)

    return len(said) == len(wanted) and all(map(is_equal, said, wanted))


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:80]
