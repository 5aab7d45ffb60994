"""The word lists and patterns of financial English, held as named data in this folder's TOML files.

An entry has `words`, `groups` or a `pattern`, and examples that it must match (`yes`) and must not (`no`):

    [rise]
    pattern = 'increas\\w+|rose|{surge}'
    bounded = true
    yes = ["sales increased"]
    no = ["primrose"]

| Field | Meaning |
|---|---|
| `words` | a string of words, a list of phrases, or a table that gives each one's meaning |
| `groups` | lists of phrases that belong together |
| `pattern` | a regular expression, verbose if it has several lines; `{name}` stands for another entry |
| `cased` | letter case counts |
| `bounded` | used alone, it matches whole words only; this goes without saying for lists |
| `whole` | it describes a whole text, such as a cell, so its examples must match in full |
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, cast

_REFERENCE = re.compile(r"\{([a-z][a-z_]*)\}")


@dataclass(frozen=True, slots=True)
class Entry:
    """One word list or pattern, with its examples."""

    yes: list[str]
    no: list[str]
    words: str | list[str] | dict[str, Any] = ""
    groups: Sequence[Sequence[str]] = ()
    pattern: str = ""
    cased: bool = False
    bounded: bool = False
    whole: bool = False


@cache
def entries() -> Mapping[str, Entry]:
    """Every entry by its name. The files are read as one document, so a name that is used twice is an error."""
    texts = sorted(file.read_text("utf-8") for file in files(__package__).iterdir() if file.name.endswith(".toml"))
    return {name: Entry(**fields) for name, fields in tomllib.loads("\n".join(texts)).items()}


class _Uncompiled:
    """Stands in for a pattern until it is used. Compiling all of them takes a second, and a command needs few."""

    def __init__(self, source: str, flags: int) -> None:
        self._source = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(*self._source), name)
        setattr(self, name, value)
        return value


def compiled(source: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern that is built from fragments, compiled when it is first used."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """An entry, compiled."""
    entry = entries()[name]
    return compiled(rf"(?<!\w){fragment(name)}(?!\w)" if entry.bounded or not entry.pattern else fragment(name))


@cache
def fragment(name: str) -> str:
    """An entry as one group with flags of its own, so that it means the same inside any other pattern."""
    entry = entries()[name]
    if not entry.pattern:
        body = "|".join(re.escape(word).replace(r"\ ", r"\s+") for word in sorted(words(name), key=len, reverse=True))
    else:
        body = _REFERENCE.sub(lambda reference: fragment(reference[1]), entry.pattern)
    flags = {"i": not entry.cased, "x": "\n" in entry.pattern}
    on, off = ("".join(flag for flag in flags if flags[flag] is state) for state in (True, False))
    end = "\n" if flags["x"] else ""
    return f"(?{on}{'-' if off else ''}{off}:{body}{end})"


@cache
def words(name: str) -> tuple[str, ...]:
    """The words or phrases of a list, in order."""
    entry = entries()[name]
    listed = entry.words or [phrase for group in entry.groups for phrase in group]
    return tuple(listed.split() if isinstance(listed, str) else listed)


def groups(name: str) -> Sequence[Sequence[str]]:
    """The groups of phrases of an entry that has them."""
    return entries()[name].groups


def meanings(name: str) -> Mapping[str, Any]:
    """The table of a list that gives each word a meaning."""
    listed = entries()[name].words
    if not isinstance(listed, dict):
        raise TypeError(f"the lexicon's {name!r} gives no meanings")
    return listed
