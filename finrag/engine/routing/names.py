"""The ways in which people write a company's name, all derived from the name itself."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product

from finrag.engine.routing.words import LEGAL_KEYS, word_list
from finrag.filings.metadata.names import short_name
from finrag.index.names import name_key, squash

_LINKS = frozenset(("and", "of", "the", "de"))
_NAME_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[&+]")
_HUMP = re.compile(r"[A-Z][a-z]+|[A-Z]|[^\W_A-Z]+|[&+]")
_SHORTEST_STEM = 4


class Form(IntEnum):
    """How a spelling relates to the name, the surest first."""

    NAME = 0
    TICKER = 1
    START = 2
    INITIALS = 3
    BLEND = 4
    END = 5


def spellings(name: str) -> Iterator[tuple[str, Form]]:
    """Yield each way to write a name, squashed."""
    short = short_name(name)
    words = [squash(word) for word in _NAME_WORD.findall(short)]
    if not words:
        return
    yield from ((key, Form.NAME) for key in (squash(name), name_key(name), squash(re.sub(r"['’]s\b", "", short))))
    yield from ((key, Form.START) for key in _starts(words))
    yield from ((key, Form.END) for key in _ends(words))
    humps = [squash(hump) for hump in _HUMP.findall(short)] if not short.isupper() else words
    whole = [squash(word) for word in _NAME_WORD.findall(name)]
    yield from ((key, Form.INITIALS) for parts in (words, humps, whole) for key in _initials(parts))
    yield from ((key, Form.BLEND) for key in _blends([word for word in words if word not in _LINKS]))


def _starts(words: Sequence[str]) -> Iterator[str]:
    """The first words, as "Harbor Quill" of "Harbor Quill Bancorp", or "Quill" of "Quillgroup"."""
    for count in range(1, len(words)):
        if words[count - 1] not in _LINKS and (count > 1 or words[0] not in word_list("common_starts")):
            yield "".join(words[:count])
    for ending in ("co", "corp", *word_list("corporate")):
        if words[0].endswith(ending) and len(words[0]) - len(ending) >= _SHORTEST_STEM:
            yield words[0].removesuffix(ending)


def _ends(words: Sequence[str]) -> Iterator[str]:
    """The last telling word, as "Quill" of "Harbor Quill Bancorp"."""
    telling = [word for word in words if word not in _LINKS and word not in word_list("corporate")]
    yield from telling[1:][-1:]


def _initials(words: Sequence[str]) -> Iterator[str]:
    """With and without the links, as HQ, H&Q and HnQ of "Harbor & Quill"; from three letters on, also cut short."""
    choices = [{"", word, word[0], word.replace("and", "n")} if word in _LINKS else {word[0]} for word in words[:6]]
    for count in range(min(3, len(words)), len(choices) + 1):
        if words[count - 1] not in _LINKS:
            keys = ("".join(letters) for letters in product(*choices[:count]))
            yield from (key for key in keys if len(key) > (1 if count == len(words) else 2) and key not in LEGAL_KEYS)


def _blends(words: Sequence[str]) -> Iterator[str]:
    """The first syllables of the first two words, as "HarQui"."""
    if len(words) > 1:
        yield from (words[0][:first] + words[1][:second] for first, second in product((2, 3, 4), repeat=2))
