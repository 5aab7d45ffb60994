"""Whether a claim and a printed figure agree on gain or loss, and on currency."""

import re

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.finance.currencies import DOLLARS
from finrag_core.mentions.phrases import Phrase
from finrag_evals.figures.claims import Claim

_GOOD = r"gains?|income|profits?|earn(?:ings|ed)|benefits?|provided|generated|inflows?|surplus|positive|EPS"
_BAD = r"loss(?:es)?|lost|expenses?|provision|used|outflows?|deficit|negative"
_POLAR = re.compile(rf"(?i)\b(?:(?P<bad>{_BAD})|{_GOOD})\b")
_LOSS = re.compile(r"(?i)\b(?:loss(?:es)?|lost|deficit|negative|outflow)\b")
_NEUTRAL = re.compile(
    r"(?i)\b(?:income|earnings) (?:tax\w*|statements?)|statements? of \w+|provided(?! by)|(?:credit|loan) losses"
)
_BRACKETED = re.compile(r"\(([^()]*)\)")
_RESULT = re.compile(
    r"""(?:total\ )?(?:net\ (?:income|earnings|profit|cash) | operating\ (?:income|profit)
                     | (?:income|profit)\ (?:before|from) | (?:basic|diluted)\ E)""",
    re.VERBOSE | re.IGNORECASE,
)


def stated_sign(claim: Claim) -> int:
    """-1 or 1 if the claim has a sign or a direction of its own, else 0."""
    if claim.quantity.number < 0 and not claim.figure.bracketed:
        return -1
    return 1 if claim.figure.text.startswith("+") else claim.phrase.mention.direction


def sign_differs(claim: Claim, fact: Fact) -> bool:
    """Whether the claim has a gain for a loss, or a rise for a fall. Costs and payments may have either sign."""
    if not fact.quantity.number:
        return False
    if not isinstance(fact, TableFact):
        return isinstance(fact, ProseFact) and _prose_differs(claim, fact.phrase)
    printed = -1 if fact.quantity.number < 0 else 1
    if fact.cell.change:
        negative_row = any(cell.quantity.number < 0 for cell in fact.row.facts if not cell.cell.change)
        return not negative_row and stated_sign(claim) == -printed
    label = fact.cell.label
    bracketed = _polarity(" ".join(_BRACKETED.findall(label)))
    if bracketed > 0 <= _polarity(_BRACKETED.sub("", label)):
        bracketed = 0  # Only beside a word for a loss does "(income)" give the sense of a negative figure.
    if not bracketed and not (_RESULT.match(label) and _polarity(label) > 0):
        return False
    if claim.quantity.number < 0 and not claim.figure.bracketed:
        return printed > 0 and bracketed <= 0
    # The word in brackets, as in "gains (losses)", is what a negative figure means.
    meant = printed * -bracketed if bracketed else printed
    words = _NEUTRAL.sub("", claim.phrase.words)
    if any(map(_POLAR.search, _BRACKETED.findall(words))) or (bracketed and _polarity(label) == 0 == _polarity(words)):
        return False  # The claim only repeats the label.
    said = -1 if _LOSS.search(words) and _polarity(words[-30:]) <= 0 else _polarity(words)
    return said == -meant and not claim.figure.bracketed


def _prose_differs(claim: Claim, printed: Phrase) -> bool:
    if printed.mention.direction or printed.figure.quantity.number < 0:
        return claim.phrase.mention.direction * (printed.mention.direction or -1) < 0
    near, claimed = (" ".join(phrase.words.split()[-6:]) for phrase in (printed, claim.phrase))
    return bool(_LOSS.search(f"{near} {claimed}")) and _polarity(near) * _polarity(claimed) < 0


def _polarity(words: str) -> int:
    return sum({-1 if match["bad"] else 1 for match in _POLAR.finditer(_NEUTRAL.sub("", words))})


def currency_differs(claim: Claim, printed: str | None) -> bool:
    """A bare "$" is any dollar."""
    said = claim.quantity.currency
    if not said or not printed or said == printed:
        return False
    bare = printed == "USD" or (said == "USD" and "US" not in claim.figure.text)
    return not (bare and said in DOLLARS and printed in DOLLARS)
