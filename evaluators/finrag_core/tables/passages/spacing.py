"""Puts spaces back into labels whose words a PDF reader ran together, such as "Cashandcashequivalents"."""

import re
from functools import cache, lru_cache
from importlib.resources import files

LONGEST_WORD = 17
UNKNOWN_LETTER_COST = 1.1

_RUN_ON = re.compile(rf"(?<![\w/.@-])[A-Za-z]{{{LONGEST_WORD + 3},120}}(?![\w/@])")
_LETTERS = re.compile(r"[A-Za-z]{5,120}")
_JOINT = re.compile(
    r"(?<=[a-z][,;)])(?=[A-Za-z])|(?<=[a-z]{2})(?=[($\d])|(?<=\d)(?=[a-z]{3})|(?<=[a-z]{2})(?=[A-Z][a-z])"
)


def has_run_on_words(text: str) -> bool:
    return any(_RUN_ON.search(word) for word in text.split() if len(word) > LONGEST_WORD)


@lru_cache(maxsize=4096)
def restore_spaces(label: str) -> str:
    return _LETTERS.sub(lambda letters: " ".join(_split(letters[0])), _JOINT.sub(" ", label))


def _split(letters: str) -> list[str]:
    """The split into the fewest words; the letters stay as they are if a third of them fit no known word."""
    lower, (known, beginnings) = letters.lower(), _lexicon()
    if lower in known:
        return [letters]
    best: list[tuple[float, int]] = [(0.0, 0)] + [(len(lower) * 2.0, 0)] * len(lower)
    for start in range(len(lower)):
        cost = best[start][0]
        best[start + 1] = min(best[start + 1], (cost + UNKNOWN_LETTER_COST, start))
        for end in range(start + 2, len(lower) + 1):
            if (word := lower[start:end]) not in beginnings:
                break
            if word in known:
                best[end] = min(best[end], (cost + 1, start))
    words: list[str] = []
    end, unknown, in_unknown = len(lower), 0, False
    while end:
        start = best[end][1]
        single = end - start == 1
        words.append(letters[start:end] + (words.pop() if single and in_unknown else ""))
        end, unknown, in_unknown = start, unknown + single, single
    tolerated = len(lower) // 3 if len(lower) > LONGEST_WORD - 3 else 0
    return words[::-1] if unknown <= tolerated else [letters]


@cache
def _lexicon() -> tuple[frozenset[str], frozenset[str]]:
    """The words of financial statements with their plurals, and every beginning of one."""
    listed = files(__package__).joinpath("statement_words.txt").read_text("utf-8").split()
    plurals = (word[:-1] + "ies" if word[-1] == "y" else word + "es" * (word[-1] in "sx") or word for word in listed)
    known = frozenset((*listed, *plurals, *(word + "s" for word in listed if len(word) > 3)))
    return known, frozenset(word[:length] for word in known for length in range(2, len(word) + 1))
