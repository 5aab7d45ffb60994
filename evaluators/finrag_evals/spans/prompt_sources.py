"""Works out from a prompt which sources reached the model: whole, cut short, or never retrieved at all."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from finrag_core import lexicon
from finrag_evals.episode import Passage
from finrag_evals.spans.examples import examples_in
from finrag_evals.spans.messages import Message
from finrag_evals.spans.turns import question_line

_CUT = "\0"
_FEWEST_WORDS = 8
"""A shorter match with a part of a passage may be chance."""
_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_LONG_NUMBER = lexicon.compiled(rf"\b(?!{lexicon.fragment('year')}\b)\d{{3,}}\b")
_SOURCES = lexicon.pattern("opens_the_sources")
_HEARSAY = lexicon.pattern("hearsay")
_LONGEST_HEARSAY = 300
_ESCAPE = re.compile(r"""\\+(?:([nrt'"])|x([0-9a-f]{2})|u([0-9a-f]{4}))""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_FIGURE = lexicon.compiled(
    rf"""
      [$€£¥₹]\s?\(?\d
    | \d[,.]\d
    | \d\s?(?:%|percent|(?:{lexicon.fragment("scale_name")}s?|bn)\b)
    | (?<![\w-])\d{{5,}}(?![\w-])
    | \d\s*\|\s*\(?\d        # neighbouring cells of a table
    """,
    re.VERBOSE,
)


class PromptText:
    """A prompt's text, from which each part that has been accounted for is cut out."""

    def __init__(self, messages: Iterable[Message]) -> None:
        """The model's own earlier turns are left out."""
        self._messages = [message for message in messages if message.role != "assistant"]
        texts = (text for one in self._messages for text in (one.text, *(result.text for result in one.results)))
        self._rest = _CUT.join(filter(None, texts))

    def take_examples(self) -> list[str]:
        """Cut out what shows how to answer, and return it. Passages must have been taken first."""
        found = [
            message.text[example.start : example.end]
            for message in self._messages
            for example in examples_in(message.text, instructing=message.role == "system")
        ]
        return [text for text in found if self.drop(text)]

    def drop_questions(self, known: Iterable[str]) -> None:
        """Cut out the user's own words, of this turn and of earlier ones. A table that they pasted stays."""
        texts = [message.text for message in self._messages if message.role == "user"]
        hearsay = (
            line for text in texts if not _SOURCES.search(text) for line in text.splitlines() if _HEARSAY.search(line)
        )
        own = (*known, *map(question_line, texts), *(line for line in hearsay if len(line) < _LONGEST_HEARSAY))
        for question in sorted(own, key=len, reverse=True):
            self.drop(question)

    def take(self, passages: Sequence[Passage]) -> list[Passage]:
        """As much of each passage as the prompt holds, in the order given."""
        shown: dict[int, Passage] = {}
        # Longest first, since one passage may lie inside another.
        ordered = sorted(enumerate(passages), key=lambda pair: -len(pair[1].text))

        def look(find: Callable[[Passage], str | None]) -> None:
            for position, passage in ordered:
                if position not in shown and passage.text.strip() and (text := find(passage)):
                    shown[position] = replace(passage, text=text)

        look(self._exactly)
        self._rest = _ESCAPE.sub(_unescaped, self._rest)
        look(self._respaced)
        look(self._in_part)
        for passage in shown.values():
            self._drop_metadata(passage)
        return [passage for _, passage in sorted(shown.items())]

    def drop(self, text: str) -> bool:
        """Cut out a text that is no source, and say whether it was there."""
        found = bool(text := text.strip()) and text in self._rest
        if found:
            self._rest = self._rest.replace(text, _CUT)
        return found

    def other_sources(self, reply: str) -> Iterator[Passage]:
        """What is left and states figures, or a number of the reply: facts in a system prompt, or a pasted table."""
        numbers = set(_LONG_NUMBER.findall(reply.replace(",", "")))
        for piece in self._rest.split(_CUT):
            if _FIGURE.search(piece) or not numbers.isdisjoint(_LONG_NUMBER.findall(piece)):
                yield Passage(piece.strip())

    def _exactly(self, passage: Passage) -> str | None:
        """A sentence-window retriever finds a sentence, and shows the model the window in its metadata."""
        windows = (value for value in passage.metadata.values() if isinstance(value, str) and passage.text in value)
        return next((text for text in (*sorted(windows, key=len, reverse=True), passage.text) if self.drop(text)), None)

    def _respaced(self, passage: Passage) -> str | None:
        """Prompts hold passages with their lines joined, or inside JSON or a repr."""
        return passage.text if self._drop_words(_words(passage.text)) else None

    def _in_part(self, passage: Passage) -> str | None:
        """A context window cuts off a passage's end, or leaves its start to an earlier call."""
        words, held = _words(passage.text), _joined_words(self._rest)
        lengths = range(_FEWEST_WORDS, len(words))
        if not lengths or all(_spaced(end) not in held for end in (words[:_FEWEST_WORDS], words[-_FEWEST_WORDS:])):
            return None
        head = _FEWEST_WORDS - 1 + bisect_left(lengths, True, key=lambda length: _spaced(words[:length]) not in held)
        tail = _FEWEST_WORDS - 1 + bisect_left(lengths, True, key=lambda length: _spaced(words[-length:]) not in held)
        matches = list(_WORD.finditer(passage.text))
        if head >= tail:
            self._drop_words(words[:head])
            return passage.text[: matches[head].start()].rstrip(" $(")
        self._drop_words(words[-tail:])
        return passage.text[matches[-tail - 1].end() :]

    def _drop_words(self, words: Sequence[str]) -> bool:
        held = _joined_words(self._rest)
        if not words or (at := held.find(_spaced(words))) < 0:
            return False
        matches = list(_WORD.finditer(self._rest))[held.count(" ", 0, at) :]
        self._rest = self._rest[: matches[0].start()] + _CUT + self._rest[matches[len(words) - 1].end() :]
        return True

    def _drop_metadata(self, passage: Passage) -> None:
        """File sizes and dates above a passage look like figures."""
        for name, value in passage.metadata.items():
            if not re.search(r"[$€£¥₹%]|\d,\d", str(value)):
                self.drop(f"{name}: {value}")
                self.drop(f"{name!r}: {value!r}")


@lru_cache(maxsize=512)
def _words(text: str) -> tuple[str, ...]:
    """An agent's every call is matched against the same passages."""
    return tuple(_WORD.findall(text))


@lru_cache(maxsize=1)
def _joined_words(text: str) -> str:
    return _spaced(_WORD.findall(text))


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def _unescaped(escape: re.Match[str]) -> str:
    letter, code = escape[1], escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(letter, letter)
