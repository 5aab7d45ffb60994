"""Numbers that are spelt out, as speakers and transcripts have them."""

import re
from decimal import Decimal

from finrag_core import lexicon

NUMBER_WORDS = lexicon.meanings("number_word")
_HALF = Decimal("0.5")


def number_in_words(text: str) -> Decimal:
    """Read "twenty-five", "three hundred and ten", "one point two", "two and a half" or "half a"."""
    whole, _, fraction = text.lower().partition(" point ")
    words = re.findall(r"[a-z]+", whole)
    if words[0] == "half" or "quarter" in words:
        return _HALF if words[0] == "half" else _HALF / 2
    thousands = number = 0
    for word in words:
        if word == "thousand":
            thousands, number = 1000 * number, 0
        else:
            number = 100 * (number or 1) if word == "hundred" else number + NUMBER_WORDS.get(word, 0)
    if fraction:
        spoken = fraction.split()
        digits = (
            number_in_words(fraction)
            if NUMBER_WORDS[spoken[0]] > 9
            else "".join(str(NUMBER_WORDS[word]) for word in spoken)
        )
        return Decimal(f"{thousands + number}.{digits}")
    total = Decimal(1 if words == ["a"] else thousands + number)
    return total + _HALF if words[-1] == "half" else total
