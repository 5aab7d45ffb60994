"""Plants one fault at a time in a sound answer, in a figure that the checker has placed or a statement it supports."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import neighbours
from finrag_core.finance.quantities import Unit
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.sheet import Sheet

_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")
_OPPOSITES = (
    *(("rose", "fell"), ("up", "down"), ("increased", "decreased"), ("increase", "decrease"), ("grew", "shrank")),
    *(("higher", "lower"), ("above", "below"), ("widened", "narrowed"), ("expanded", "contracted")),
    *(("climbed", "dropped"), ("jumped", "declined"), ("gain", "loss"), ("profit", "loss"), ("inflow", "outflow")),
    *(("rising", "falling"), ("growth", "decline"), ("tailwind", "headwind"), ("raised", "cut"), ("rose", "slipped")),
)
_OPPOSITE = {one: other for pair in reversed(_OPPOSITES) for one, other in (pair, pair[::-1])}
_TURNING = re.compile(rf"\b(?:{'|'.join(_OPPOSITE)})\b(?! (?:to date|of|and loss))")
_SCALES = {"million": "billion", "billion": "million", "thousand": "million", "M": "B", "B": "M", "m": "bn", "bn": "m"}
_SCALES |= {"basis points": "percent", "bps": "%", "percentage points": "basis points", "$": "€", "€": "$", "£": "$"}
_SCALE = re.compile(r"(?<![A-Za-z])(?:million|billion|thousand|bn|bps|[MBm]|\w+ points)\b")
_DATE = re.compile(r"(?<=[a-z] )(?P<quarter>Q[1-4] )?(?:FY ?|fiscal )?(?P<year>20\d\d)\b")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
WIDEST = 8
_NEAR_WORDS = 28
MOST_MADE_UP = 12

_RANKS = {"higher": "lower", "larger": "smaller", "highest": "lowest", "largest": "smallest", "faster": "slower"}
_RANKS |= {other: one for one, other in _RANKS.items()}
_MOVES = "rose|fell|increased|decreased|grew|shrank|widened|narrowed|expanded|contracted|climbed|dropped|declined"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_REWORDINGS: dict[str, tuple[str, Callable[[str], str]]] = {
    "trend": (rf"\b(?:{_MOVES})\b", _OPPOSITE.__getitem__),
    "comparison": (rf"\b(?:{'|'.join(_RANKS)})\b", _RANKS.__getitem__),
    "polarity": (
        r"\b(?:(?:is|are|was|were|did|does|has|have|will) not\b(?! only)|(?:is|are|was|were)(?= [a-z]+\b))",
        lambda verb: verb.removesuffix(" not") if verb.endswith(" not") else f"{verb} not",
    ),
    "modality": (r"\b(?:may|might|could)\b(?! not| have)", lambda _: "will"),
    "month": (rf"\b(?:{_MONTHS})(?= \d)", lambda month: "October" if month == "March" else "March"),
    "name": (
        rf"(?<=[a-z] )(?!{_MONTHS})[A-Z][a-z]+(?: (?:& )?[A-Z][a-z]+)+(?= LLP| Inc|[.,]|$)",
        lambda _: "Marlow Quince",
    ),
    "quote": (r'(?<=[ :]["“])[^"“”\d]{15,}(?=["”])', lambda _: "we have never seen a stronger start to a year"),
    "cause": (r"(?:(?<=due to )|(?<=driven by )|(?<=because of ))[^.;\d]+(?=[.;]|$)", lambda _: "a strike at a port"),
}
"""For each kind of fault in words: what to find in a statement, and what to put in its place."""

Edit = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Planted:
    """A faulty answer, the kind of its fault, and the offsets of what was changed."""

    answer: str
    kind: str
    spans: tuple[tuple[int, int], ...]


class Planter:
    """Makes faulty twins of one answer, which `sheet` lays out."""

    def __init__(self, answer: str, sheet: Sheet, chance: random.Random) -> None:
        self._answer, self._sheet, self._chance = answer, sheet, chance
        self._kinds: dict[str, Callable[[Claim], Sequence[Edit]]] = {
            "period": self._period,
            "date": self._date,
            "item": self._item,
            "swap": self._swap,
            "direction": self._direction,
            "math": self._math,
            "invented": self._invented,
            "scale": self._scale,
            "unfounded": self._unfounded,
        }

    def faults(self) -> Iterator[Planted]:
        """Yield one twin of each kind that the answer allows, in random order."""
        claims = [claim for claim in self._sheet.claims if not claim.given and _DIGITS.search(claim.figure.text)]
        for kind in self._chance.sample(list(self._kinds), len(self._kinds)):
            shuffled = self._chance.sample(claims, len(claims))
            if edits := next(filter(None, map(self._kinds[kind], shuffled)), None):
                yield _applied(self._answer, kind, sorted({*edits, *self._repeats(edits, claims)}))

    def other_question(self) -> str | None:
        """The question for another year of the rows that the answer quotes, if it quotes only the year asked."""
        question, facts = self._sheet.answer.question.text, list(filter(None, map(self._fact, self._sheet.claims)))
        years = set(_YEAR.findall(question))
        used = {str(fact.period and fact.period.fiscal_year) for fact in facts}
        printed = {str(one.period.fiscal_year) for fact in facts for one in neighbours(fact) if one.period}
        others = sorted(year for year in printed - used if _YEAR.fullmatch(year) and year not in self._answer)
        if len(years) != 1 or not years <= used or "None" in used or not others:
            return None
        return _YEAR.sub(self._chance.choice(others), question)

    def _repeats(self, edits: Sequence[Edit], claims: Sequence[Claim]) -> Iterator[Edit]:
        """An answer that gives a wrong figure gives it each time."""
        if len(edits) == 1:
            (start, end, text), figures = edits[0], [claim.figure for claim in claims]
            for own in (one for one in figures if one.start <= start and end <= one.end):
                twins = (one for one in figures if one.text == own.text and one is not own)
                yield from ((start + one.start - own.start, end + one.start - own.start, text) for one in twins)

    def _period(self, claim: Claim) -> list[Edit]:
        fact = self._fact(claim)
        others = [one for one in neighbours(fact) if _is_of_another_time(one, fact)] if fact else []
        return self._quoting(claim, others)

    def _date(self, claim: Claim) -> list[Edit]:
        """The figure stays, and its quarter becomes the year, or its year a quarter."""
        fact, figure = self._fact(claim), claim.figure
        dates = list(_DATE.finditer(self._answer, max(figure.start - 60, 0), figure.end + 30))
        if not fact or not fact.period or len(dates) != 1 or len(claim.query.stated) != 1:
            return []
        date = dates[0]
        if date["quarter"] and fact.period.months == 3:
            relabelled = f"FY{date['year']}"
        elif not date["quarter"] and fact.period.months == 12:
            relabelled = f"Q{self._chance.randint(1, 4)} {date['year']}"
        else:
            return []
        return [(date.start(), date.end(), relabelled), (figure.start, figure.end, figure.text)]

    def _item(self, claim: Claim) -> list[Edit]:
        if not (fact := self._fact(claim)):
            return []
        if isinstance(fact, TableFact):
            cells = (one for row in fact.row.table.rows for one in row.facts)
            others: list[Fact] = [one for one in cells if one.cell.column == fact.cell.column]
        else:
            others = [one for one in fact.origin.prose if one.subject != fact.subject and one.phrase.named]
        return self._quoting(claim, [one for one in others if bool(one.direction) == bool(fact.direction)])

    def _swap(self, claim: Claim) -> list[Edit]:
        near = self._sheet.claims[claim.position + 1 : claim.position + 5]
        alike = [one for one in near if not one.given and _is_plausible(claim, one.quantity.number)]
        alike = [one for one in alike if _DIGITS.sub("", one.figure.text) == _DIGITS.sub("", claim.figure.text)]
        alike = [one for one in alike if not (one.operand or claim.operand or one.phrase.bounds or claim.phrase.bounds)]
        if not alike:
            return []
        one, other = claim.figure, self._chance.choice(alike).figure
        return [(one.start, one.end, other.text), (other.start, other.end, one.text)]

    def _direction(self, claim: Claim) -> list[Edit]:
        start, end = claim.figure.start, claim.figure.end
        if claim.figure.text[0] in "+-−" and not claim.operand:
            return [(start, start + 1, "-" if claim.figure.text[0] == "+" else "+")]
        before = list(_TURNING.finditer(self._answer, max(start - _NEAR_WORDS, 0), start))
        word = _TURNING.match(self._answer, end + 1) or (before[-1] if before else None)
        if not word or re.search(r"[\d.;\n]", self._answer[word.end() : start]):
            return []
        is_a_verb = word[0] not in ("gain", "loss", "profit")
        fact = self._fact(claim)
        is_clear = is_a_verb or (fact and fact.quantity.number < 0)
        return [(word.start(), word.end(), _OPPOSITE[word[0]])] if is_clear else []

    def _math(self, claim: Claim) -> list[Edit]:
        return [] if self._fact(claim) else self._altered(claim)

    def _invented(self, claim: Claim) -> list[Edit]:
        return self._altered(claim) if self._fact(claim) else []

    def _unfounded(self, _: Claim) -> list[Edit]:
        """Every quoted figure is made up, as by a model that ignores its passages. A repeat stays a repeat."""
        quoted = [one for one in self._sheet.claims if self._fact(one) and not one.given]
        if len(self._sheet.claims) > MOST_MADE_UP:
            return []
        factors = {self._fact(one): Decimal(f"{self._chance.uniform(0.55, 1.6):.4f}") for one in quoted}
        changed = ((one, abs(one.quantity.number) * factors[self._fact(one)]) for one in quoted)
        return [
            edit for one, number in changed if _DIGITS.search(one.figure.text) for edit in self._renumbered(one, number)
        ]

    def _scale(self, claim: Claim) -> list[Edit]:
        text, start, fact = claim.figure.text, claim.figure.start, self._fact(claim)
        if claim.quantity.unit is Unit.BASIS_POINTS and self._chance.random() < 0.5:
            return [(start, claim.figure.end, f"{abs(claim.quantity.number) / 10:f} percentage points")]
        is_among_scaled = sum(bool(one.quantity.scale) for one in self._sheet.claims) > 2 and not claim.operand
        if (
            fact
            and fact.quantity.scale == 3
            and text.startswith("$")
            and is_among_scaled
            and self._chance.random() < 0.3
        ):
            return [(start, claim.figure.end, f"${abs(fact.quantity.number):,}")] if claim.quantity.scale else []
        found = _SCALE.search(text) if self._chance.random() < 0.8 else re.match(r"[$€£]", text)
        return (
            [(start + found.start(), start + found.end(), _SCALES[found[0]])] if found and found[0] in _SCALES else []
        )

    def _fact(self, claim: Claim) -> Fact | None:
        return self._sheet.stated[claim.position].fact

    def _altered(self, claim: Claim) -> list[Edit]:
        digits = self._sheet.digits[claim.position]
        share = max(self._chance.choice((0.005, 0.03, 0.06, 0.1, 0.15, 0.25, 0.35)), 2.5 * digits.width)
        factor = 1 + self._chance.choice((-1, 1)) * share * self._chance.uniform(0.8, 1.2)
        return (
            self._renumbered(claim, abs(claim.quantity.number) * Decimal(f"{factor:.4f}")) if digits.width < 0.2 else []
        )

    def _quoting(self, claim: Claim, others: Sequence[Fact]) -> list[Edit]:
        """The claim with the value of another fact, in the same scale."""
        fact = self._fact(claim)
        if not fact or not fact.quantity.value:
            return []
        alike = (one for one in others if one.quantity.unit is fact.quantity.unit)
        sizes = [abs(claim.quantity.number * one.quantity.value / fact.quantity.value) for one in alike]
        power = self._sheet.printed[claim.position][fact].power
        exact = abs(Decimal(repr(self._sheet.value(fact).size)).scaleb(power) / (claim.quantity.number or 1))
        widest = self._chance.choice((WIDEST, WIDEST, WIDEST**2))
        usable = [size * exact for size in sizes if _is_plausible(claim, size, widest)]
        return self._renumbered(claim, self._chance.choice(usable)) if usable else []

    def _renumbered(self, claim: Claim, number: Decimal) -> list[Edit]:
        found = _DIGITS.search(claim.figure.text)
        assert found
        places = len(found[0].partition(".")[2])
        rounded = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        text = f"{rounded:,f}" if "," in found[0] else f"{rounded:f}"
        start = claim.figure.start
        return [(start + found.start(), start + found.end(), text)] if text != found[0] else []


def word_faults(answer: str, statements: Sequence[tuple[int, int]], chance: random.Random) -> Iterator[Planted]:
    """Yield one twin of each kind that the answer's words allow. `statements` are the offsets of supported ones."""
    for kind, (pattern, reworded) in _REWORDINGS.items():
        if found := [one for start, end in statements for one in re.compile(pattern).finditer(answer, start, end)]:
            words = chance.choice(found)
            yield _applied(answer, kind, [(words.start(), words.end(), reworded(words[0]))])


def _applied(answer: str, kind: str, edits: Sequence[Edit]) -> Planted:
    spans, shift = [], 0
    for start, end, text in edits:
        answer = answer[: start + shift] + text + answer[end + shift :]
        spans.append((start + shift, start + shift + len(text)))
        shift += len(text) - (end - start)
    return Planted(answer, kind, tuple(spans))


def _is_plausible(claim: Claim, number: Decimal, widest: int = WIDEST) -> bool:
    """Whether a number differs from a claim's by more than rounding, and by less than a reader would notice."""
    own, step = abs(claim.quantity.number), claim.quantity.step.scaleb(-(claim.quantity.scale or 0))
    return own / widest < abs(number) < own * widest and abs(abs(number) - own) > step * Decimal("1.5")


def _is_of_another_time(one: Fact, fact: Fact) -> bool:
    if one is fact or bool(one.direction) != bool(fact.direction):
        return False
    if isinstance(one, ProseFact) and isinstance(fact, ProseFact) and not (one.period and fact.period):
        return one.phrase.dating.comparative != fact.phrase.dating.comparative
    return one.period != fact.period
