"""Scale and currency as captions, headings and row labels state them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.finance.currencies import DOLLARS, currency_code
from finrag_core.finance.quantities import SCALE_NAMES, SCALES

HUNDRED_MILLION = SCALES["hundred million"]

_CURRENCY = lexicon.pattern("stated_currency")
_SCALE = lexicon.pattern("stated_scale")
_IN_HUNDREDS = lexicon.pattern("hundred_millions")
_A_HUNDRED = re.compile(r"(?i)\s?(?:in )?(?:100|hundred) (?=million)")
_UNSCALED = lexicon.pattern("unscaled")
_MAY_STATE_UNITS = lexicon.pattern("units_hint")
_PER_SHARE = lexicon.pattern("per_share")
_SHARES = lexicon.pattern("share_noun")
_MONEY_WORDS = lexicon.pattern("money_noun")
_EXCEPT = lexicon.pattern("exception")
_FILLER = lexicon.pattern("caption_filler")


@dataclass(frozen=True, slots=True)
class Units:
    """What a caption says. Scales are powers of ten, and None where it says nothing.

    The currency "$" is a dollar of no stated country. With `per_share`, figures that are printed to the
    cent are exempt from the scale even where their row does not say what they are.
    """

    scale: int | None = None
    currency: str | None = None
    share_scale: int | None = None
    per_share: bool = False

    def __bool__(self) -> bool:
        return self.scale is not None or self.currency is not None or self.share_scale is not None

    def over(self, other: "Units") -> "Units":
        """These units, with whatever they leave open taken from `other`."""
        vague = self.currency == "$" and other.currency in DOLLARS
        return Units(
            other.scale if self.scale is None else self.scale,
            other.currency if vague or not self.currency else self.currency,
            other.share_scale if self.share_scale is None else self.share_scale,
            self.per_share or other.per_share,
        )

    def __str__(self) -> str:
        """A caption that `read_units` reads back."""
        money = " ".join(filter(None, (self.currency, scale_words(self.scale) if self.scale is not None else "")))
        if self.per_share and self.scale:
            money += ", except per-share amounts"
        shares = "" if self.share_scale is None else f"shares {scale_words(self.share_scale)}"
        return f"({'; '.join(filter(None, (money, shares)))})" if self else ""


def scale_words(scale: int) -> str:
    return f"in {SCALE_NAMES[scale]}s" if scale else "not scaled"


@lru_cache(maxsize=8192)
def read_units(text: str) -> Units:
    """Read a caption such as "(In millions, except shares in thousands)", "$'000" or "£m".

    Amounts in running text ("$5 million", "millions of customers") state no units.
    """
    if not _MAY_STATE_UNITS.search(text):
        return Units()
    if _IN_HUNDREDS.search(text):
        return replace(read_units(_A_HUNDRED.sub(" in ", text)), scale=HUNDRED_MILLION)
    scale = share_scale = None
    clause_start = 0
    for match in sorted([*_SCALE.finditer(text), *_UNSCALED.finditer(text)], key=re.Match.start):
        power = _power(match[match.lastgroup]) if match.lastgroup else 0
        clause = _PER_SHARE.sub("", text[clause_start : match.start()].rpartition("(")[2])
        excepted = _EXCEPT.search(clause)
        if _SHARES.search(clause) and scale is None and not excepted and _MONEY_WORDS.search(clause + match[0]):
            scale = power
        elif _SHARES.search(clause) and (scale is not None or not excepted):
            share_scale = power
        elif scale is None and not _is_idiom(text, match):
            scale = power
        clause_start = match.end()
    exceptions = text[found.start() :] if (found := _EXCEPT.search(text)) else ""
    if scale and share_scale is None and _SHARES.search(_PER_SHARE.sub("", exceptions)):
        share_scale = 0
    return Units(scale, _currency(text), share_scale, bool(scale and _PER_SHARE.search(exceptions)))


@lru_cache(maxsize=4096)
def is_caption(text: str) -> bool:
    """Whether a text states units and next to nothing else."""
    units = read_units(text)
    if units.scale is not None and text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        return True
    head = _EXCEPT.split(_A_HUNDRED.sub(" in ", text) if units.scale == HUNDRED_MILLION else text)[0]
    return bool(units) and len(_FILLER.sub("", _CURRENCY.sub(" ", _SCALE.sub(" ", head)))) <= 2


def _power(word: str) -> int:
    word = word.lower().strip("'’‘` ")
    if word.startswith("000"):
        return 6 if word.startswith("000,000") else 3
    return int(SCALES.get(word, 3))  # The T of TEUR is for thousand.


def _is_idiom(text: str, match: re.Match[str]) -> bool:
    """ "In thousands of stores" is no scale, though "in thousands of euros" is."""
    rest = text[match.end() : match.end() + 40]
    return rest.startswith(" of ") and not _CURRENCY.search(rest) and not _SHARES.search(rest) and ")" not in rest


def _currency(text: str) -> str | None:
    named = [match["sign"] or match["code"] or match["name"].lower() for match in _CURRENCY.finditer(text)]
    return next((currency_code(name) for name in named if name not in ("$", "dollar")), "$" if named else None)
