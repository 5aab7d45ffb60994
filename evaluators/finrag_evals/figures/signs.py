"""Whether a claim and a value agree on rise or fall, on gain or loss, and on currency."""

import re

from finrag_core import lexicon
from finrag_core.facts import ProseFact, TableFact
from finrag_core.finance.currencies import DOLLARS
from finrag_core.finance.directions import direction_of_text
from finrag_core.mentions.phrases import Phrase
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.values import Value

AGAINST_CHANGE = "the change went the other way"
AGAINST_SIGN = "the printed sign is the other"
AGAINST_RESULT = "a gain is given for a loss"
AGAINST_WORDS = "the passage's words are the opposite"

_POLAR = re.compile(rf"\b(?:(?P<bad>{lexicon.fragment('bad_result')})|{lexicon.fragment('good_result')})\b")
_LOSS = lexicon.pattern("loss")
_NEUTRAL = lexicon.pattern("neither_good_nor_bad")
_RESULT = lexicon.pattern("result_label")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NEAR_WORDS = 6


def sign_conflict(claim: Claim, value: Value) -> str | None:
    """How a claim contradicts a value's sign, if it does. Costs and payments may have either sign."""
    if not value.size or claim.operand:
        return None
    if value.recipe:
        return AGAINST_CHANGE if claim.direction * direction_of(value, claim) < 0 else None
    if isinstance(value.fact, TableFact):
        return _against_cell(claim, value.fact)
    phrase = value.fact.phrase if isinstance(value.fact, ProseFact) else value.claim.phrase if value.claim else None
    return _against_phrase(claim, phrase) if phrase else None


def direction_of(value: Value, claim: Claim) -> int:
    """Which way a computed change goes. Between two negative figures that depends on what the claim calls them."""
    if not value.recipe or not value.recipe.directed:
        return 0
    way = 1 if value.size > 0 else -1
    if all(one.size < 0 for one in value.inputs) and value.recipe.name != "compound growth":
        return 0 if is_good(claim.query.subject.text) or claim.column else -way
    return 0 if any(one.size < 0 for one in value.inputs) and _LOSS.search(claim.lead) else way


def is_good(words: str) -> bool:
    return _polarity(words) > 0 or bool(_RESULT.search(words) and not _LOSS.search(words))


def is_loss(words: str) -> bool:
    return bool(_LOSS.search(_NEUTRAL.sub("", words)))


def currency_differs(claim: Claim, printed: str | None) -> bool:
    """A bare "$" is any dollar."""
    said = claim.quantity.currency
    if not said or not printed or said == printed:
        return False
    bare = printed == "USD" or (said == "USD" and "US" not in claim.figure.text)
    return not (bare and said in DOLLARS and printed in DOLLARS)


def _against_cell(claim: Claim, fact: TableFact) -> str | None:
    printed, label = -1 if fact.quantity.number < 0 else 1, fact.cell.label
    if fact.cell.change:
        negative_row = any(cell.quantity.number < 0 for cell in fact.row.facts if not cell.cell.change)
        return AGAINST_CHANGE if not negative_row and claim.direction == -printed else None
    bracketed = _polarity(" ".join(_BRACKETED.findall(label)))
    if bracketed > 0 <= _polarity(_BRACKETED.sub("", label)):
        bracketed = 0  # Only beside a word for a loss does "(income)" give the sense of a negative figure.
    words = _NEUTRAL.sub("", claim.phrase.words)
    said = -1 if _LOSS.search(words) and _polarity(words[-30:]) <= 0 else _polarity(words)
    is_negative = claim.quantity.number < 0 and not claim.figure.bracketed
    if bracketed or (_RESULT.match(label) and _polarity(label) >= 0):
        if is_negative:
            return AGAINST_RESULT if printed > 0 and bracketed <= 0 and not _LOSS.search(label[:12]) else None
        repeats_the_label = any(map(_POLAR.search, _BRACKETED.findall(words)))
        # The word in brackets, as in "gains (losses)", is what a negative figure means.
        meant = printed * -bracketed if bracketed else printed
        if said == -meant and not repeats_the_label and not claim.figure.bracketed:
            return AGAINST_RESULT
    if claim.direction:
        meant = direction_of_text(_BRACKETED.sub("", label))
        if meant and not _BRACKETED.search(label):
            return AGAINST_WORDS if meant != claim.direction and not is_negative else None
        return AGAINST_SIGN if claim.direction != printed and not meant else None
    if _LOSS.search(f"{label} {words}") and said * _polarity(label) < 0 and not bracketed and printed > 0:
        return AGAINST_WORDS
    if _LOSS.search(label) and said > 0 > _polarity(label):
        return AGAINST_WORDS
    return AGAINST_SIGN if printed < 0 < said and not _polarity(label) and not claim.figure.bracketed else None


def _against_phrase(claim: Claim, printed: Phrase) -> str | None:
    way = printed.mention.direction or -(printed.figure.quantity.number < 0 and not printed.figure.bracketed)
    if way and claim.direction:
        return AGAINST_CHANGE if way != claim.direction else None
    near, claimed = _near(printed), _near(claim.phrase)
    said, meant = claim.direction or _polarity(claimed), way or _polarity(near)
    is_clear = _LOSS.search(f"{near} {claimed}") or printed.figure.quantity.number < 0
    return AGAINST_WORDS if is_clear and said * meant < 0 else None


def _near(phrase: Phrase) -> str:
    return " ".join((*phrase.before.split()[-_NEAR_WORDS:], *phrase.after.split()[:3]))


def _polarity(words: str) -> int:
    """1 if the words speak only of gains, -1 if only of losses and costs."""
    return sum({-1 if match["bad"] else 1 for match in _POLAR.finditer(_NEUTRAL.sub("", words))})
