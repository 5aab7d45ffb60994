"""Whether a claim and a value agree on rise or fall, on gain or loss, and on currency."""

import re

from finrag_core import lexicon
from finrag_core.facts import ProseFact, TableFact
from finrag_core.finance.currencies import DOLLARS
from finrag_core.finance.directions import direction_of_figure, direction_of_text, is_a_judgement, last_movement
from finrag_core.mentions.phrases import Phrase
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.values import Value

AGAINST_CHANGE = "the change went the other way"
AGAINST_SIGN = "the printed sign is the other"
AGAINST_RESULT = "a gain is given for a loss"
AGAINST_WORDS = "the passage's words are the opposite"

NEGATIVE, POSITIVE = "words against a negative", "words against a positive"
MOVEMENT, STANCE = "words against the passage's movement", "words against the passage's stance"
DOUBTS = (NEGATIVE, POSITIVE, MOVEMENT, STANCE)

_POLAR = lexicon.compiled(rf"\b(?:(?P<bad>{lexicon.fragment('bad_result')})|{lexicon.fragment('good_result')})\b")
_LOSS = lexicon.pattern("loss")
_GAIN = re.compile(
    r"(?i)\b(?:gains?|profits?|benefits?|positive|income|inflows?)\W+(?:or\W+)?(?:loss|outflow)|loss\w*\W+(?:gain|profit|income)"
)
_NEUTRAL = lexicon.pattern("neither_good_nor_bad")
_RESULT = lexicon.pattern("result_label")
_ADDED_BACK = re.compile(r"(?i)\bgains?\b")
"""A reconciliation takes a gain out again, and so prints it as negative."""
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NEAR_WORDS, _NEAR_CHARACTERS = 6, 70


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


def sign_evidence(claim: Claim, value: Value) -> Features:
    """Weaker signs that a claim has its value the wrong way round. None of them is a conflict by itself."""
    fact, said = value.fact, claim.direction or (-1 if claim.figure.bracketed else _stance(claim.phrase))
    found: Features = {}
    if claim.operand:
        return found
    found["direction is a judgement"] = is_a_judgement(claim.phrase.words) or (
        isinstance(fact, ProseFact) and is_a_judgement(fact.phrase.words)
    )
    if value.size < 0 <= said:
        found[NEGATIVE] = 1 + said
        found["named as a result"] = 1 + is_good(claim.query.subject.text)
    if isinstance(fact, TableFact):
        if value.size > 0 > said and not claim.mention.direction and _polarity(_BRACKETED.sub("", fact.cell.label)) > 0:
            found[POSITIVE] = 1.0
        if NEGATIVE in found or POSITIVE in found:
            found["label says the same"] = _polarity(fact.cell.label) == said
            found["signs differ in its row"] = 1 + _is_signed(fact) + is_loss(fact.cell.label)
    elif isinstance(fact, ProseFact):
        lead = fact.sentence[: fact.phrase.figure.start]
        if way := _nearest_movement(claim.lead, claim.phrase.after):
            found[MOVEMENT] = -way * (_nearest_movement(lead, fact.phrase.after) + direction_of_text(fact.sentence))
        found[STANCE] = -(claim.direction if claim.column else _stance(claim.phrase)) * _stance(fact.phrase)
    return found


def _nearest_movement(lead: str, after: str) -> int:
    return direction_of_figure("", after) or last_movement(lead[-_NEAR_CHARACTERS:])[0]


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
    if claim.quantity.number < 0 and (claim.column or not claim.figure.bracketed):
        is_income = _polarity(label) > 0 and claim.query.past and not claim.column  # In a bridge, it may be taken off.
        is_a_cost = _polarity(label) < 0 or not (is_income or _RESULT.match(label) or _is_signed(fact))
        return None if printed < 0 or is_a_cost else AGAINST_RESULT
    said, meant = _stance(claim.phrase), _meaning(fact, printed)
    if claim.direction and not said:
        return _against_movement(claim, fact, printed)
    if not said:
        is_a_bare_field = claim.column or not claim.lead
        return AGAINST_SIGN if printed < 0 and is_a_bare_field and (meant < 0 or _is_signed(fact)) else None
    is_clear = is_loss(f"{label} {_near(claim.phrase)}") or printed < 0
    return AGAINST_RESULT if said == -meant and is_clear and not claim.figure.bracketed else None


def _against_movement(claim: Claim, fact: TableFact, printed: int) -> str | None:
    """A row such as "Decrease in loans" says which way it went. A growth rate or a flow says so by its sign."""
    named = direction_of_text(_BRACKETED.sub("", fact.cell.label))
    if named and not fact.quantity.is_share and abs(fact.quantity.number) > 1:
        return AGAINST_WORDS if named != claim.direction and not _BRACKETED.search(fact.cell.label) else None
    is_a_rate = fact.quantity.is_share or named or claim.figure.text.startswith("+")
    return None if claim.direction == printed else AGAINST_CHANGE if is_a_rate and _is_signed(fact) else AGAINST_SIGN


def _meaning(fact: TableFact, printed: int) -> int:
    """1 if a cell is a gain, -1 if it is a loss, and 0 if its label leaves that open."""
    label = fact.cell.label
    inside, outside = _polarity(" ".join(_BRACKETED.findall(label))), _polarity(_BRACKETED.sub("", label))
    if inside and inside != outside:
        # The word in brackets, as in "gains (losses)", is what a negative figure means.
        return printed * -inside
    if _ADDED_BACK.search(label) and not is_loss(label):
        return 0
    if _RESULT.match(label) or outside > 0:
        return -1 if is_loss(label) and outside < 0 else printed
    return -1 if is_loss(label) and outside < 0 else 0


def _is_signed(fact: TableFact) -> bool:
    """Whether a figure's row or column has both signs, so that its own says something."""
    column = (one for row in fact.row.table.rows[:40] for one in row.facts if one.cell.column == fact.cell.column)
    signs = {one.quantity.number < 0 for one in (fact.siblings if len(fact.siblings) > 1 else column)}
    return len(signs) > 1 or fact.quantity.is_share


def _stance(phrase: Phrase) -> int:
    """1 if the words closest to a figure call it a gain, -1 if a loss, and 0 if neither or both."""
    for words in (" ".join(phrase.after.split()[:3]), " ".join(phrase.before.split()[-4:]), _near(phrase)):
        if _POLAR.search(plain := _NEUTRAL.sub("", words)):
            return 0 if _GAIN.search(plain) else -1 if _LOSS.search(plain) else _polarity(plain)
    return 0


def _against_phrase(claim: Claim, printed: Phrase) -> str | None:
    way = printed.mention.direction or -(printed.figure.quantity.number < 0 and not printed.figure.bracketed)
    if way and claim.direction:
        return AGAINST_CHANGE if way != claim.direction else None
    near, claimed = _near(printed), _near(claim.phrase)
    said, meant = claim.direction or _stance(claim.phrase), way or _stance(printed)
    if claim.mention.direction and not way and printed.figure.quantity.number > 0 and meant:
        return None  # A loss can rise.
    is_clear = _LOSS.search(f"{near} {claimed}") or printed.figure.quantity.number < 0
    return AGAINST_WORDS if is_clear and said * meant < 0 else None


def _near(phrase: Phrase) -> str:
    return " ".join((*phrase.before.split()[-_NEAR_WORDS:], *phrase.after.split()[:3]))


def _polarity(words: str) -> int:
    """1 if the words speak only of gains, -1 if only of losses and costs."""
    return sum({-1 if match["bad"] else 1 for match in _POLAR.finditer(_NEUTRAL.sub("", words))})
