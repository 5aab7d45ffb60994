"""The named evidence for and against each claim, from which its risk is estimated."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import log, log10

from finrag_core import lexicon
from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.fact_query import form_of
from finrag_core.facts.ranking import line_of
from finrag_core.finance.basis import Basis
from finrag_core.finance.currencies import currency_code
from finrag_core.finance.directions import is_a_judgement
from finrag_core.finance.timing import best_match, time_between
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.subjects import NOTHING
from finrag_core.text.words import terms_of
from finrag_core.weights import Features, Weights
from finrag_evals.figures import signs
from finrag_evals.figures.asked import missed_question
from finrag_evals.figures.candidates import Candidate
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.conclusions import read_conclusion
from finrag_evals.figures.confirmations import CONFIRMED, confirmed_claims
from finrag_evals.figures.contradictions import as_evidence, contradictions
from finrag_evals.figures.contrast import contrast
from finrag_evals.figures.cues import INFERRING, SUPPOSING
from finrag_evals.figures.digits import PRECISE, ScaleFit
from finrag_evals.figures.levels import movement_evidence
from finrag_evals.figures.readings import NEVER, Reading, claims_under, is_assumed
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value
from finrag_evals.figures.wider import reach_of

_FORMS = ("percent", "points", "times", "money", "large", "price", "whole", "fraction", "decimal")
_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_REPORTING_DATE = re.compile(r"(?i)\b(?:as of|at|ended|ending|end of) \0")
_CURRENCY_NAME = lexicon.pattern("currency_name")
_SEPARATORS = str.maketrans("", "", ",.")
_WIDEST_GAP = 15.0
_ABSURD_SCALE = 8
"""A size that no company reports, in a scale that something else speaks against too."""
_SIDE_BY_SIDE = {"same row", "same column", "same sentence of a passage", "next row", "both are named", "same period"}


class RiskFeatures:
    """Gathers the evidence on the claims of one answer."""

    def __init__(self, sheet: Sheet, readings: Mapping[Claim, Reading], weights: Mapping[str, Weights]) -> None:
        self.sheet, self._readings = sheet, readings
        self.movements = movement_evidence(sheet, readings)
        self.comparisons = sheet.answer.comparisons
        self.conclusion = read_conclusion(sheet, readings, weights) if readings else None
        self.missed = missed_question(sheet, readings)
        self._confirmed = confirmed_claims(sheet, readings)
        self._quoting: dict[Fact, list[Reading]] = {}
        self._built_on: dict[Fact | Claim, float] = {}
        for reading in readings.values():
            if reading.match and (value := reading.match.value).fact:
                self._quoting.setdefault(value.fact, []).append(reading)
            elif reading.match and value.inputs:
                for leaf in value.leaves():
                    keys: list[Fact | Claim | None] = [leaf.fact, leaf.claim]
                    for key in filter(None, keys):
                        self._built_on[key] = max(self._built_on.get(key, 0), reading.certainty)
        self._chances = {one: max(one.chance(one.match), -6) for one in readings.values() if not one.working}
        loose = (
            one for one in readings.values() if not one.grounded and not one.working and one.digits.width < PRECISE
        )
        self._nowhere = {one.claim.quantity.number for one in loose if one.chance(one.rival) > -1}
        self._loose = Counter(reading.claim.sentence for reading in readings.values() if not reading.grounded)

    def on(self, reading: Reading) -> Features:
        claim = reading.claim
        if reading.repeats:
            return {"only repeats a figure": 1, "is grounded": 1, "claims": len(self._readings)}
        found = self._wording(reading) | self._match(reading) | self._rival(reading) | self._conflicts(reading)
        found |= self._surroundings(reading) | self.movements.get(claim, {})
        found |= contradictions(reading, self.sheet) | {CONFIRMED: claim in self._confirmed}
        if working := reading.working:
            found[f"working {'holds' if working.stands else working.outcome.name.lower().replace('_', ' ')}"] = 1.0
            found["working is a step"] = float(working.step)
            if not working.stands:
                found["distance from working"] = _miss(reading, reading.digits.distance(working.value))
            inputs = [self._readings.get(other) for other in claims_under(working.value)]
            found["working has loose operands"] = float(any(one and not one.grounded for one in inputs))
        if not reading.grounded and not working:
            found |= reach_of(reading, self.sheet)
        if source := reading.source:
            found["average is only named"] = Arithmetic.AVERAGE in claim.mention.arithmetic - source.arithmetic
        if not self.sheet.printed[claim.position] and not (working and working.stands):
            found["digits are nowhere"] = 1 + (not self._stands_in_a_passage(claim))
        if self._stands_verbatim(claim):
            found["digits stand in a passage"] = found["digits"]
        if self.conclusion and self.conclusion.claim is claim:
            found |= self.conclusion.evidence | (self.missed.evidence if self.missed else {})
        return found

    def _stands_in_a_passage(self, claim: Claim) -> bool:
        """Whether a passage has the claim's digits in a row, as it may where print or a converter has garbled them."""
        digits = "".join(map(str, claim.quantity.number.normalize().as_tuple().digits))
        return len(digits) > 2 and any(digits in text for text in self._digits_of_passages)

    def _stands_verbatim(self, claim: Claim) -> bool:
        """Whether a passage has the claim's number, though perhaps in a name or with a unit that was misread."""
        return not self.sheet.printed[claim.position] and f"{abs(claim.quantity.number):f}" in self._numbers

    @cached_property
    def _tabulated(self) -> float:
        """Tables are read more surely than speech."""
        contents = [one.contents for one in self.sheet.ranker.facts.passages]
        cells = sum(len(one.cells) for one in contents)
        return cells / (1 + cells + sum(len(one.numbers) for one in contents))

    @cached_property
    def _numbers(self) -> set[str]:
        texts = (one.passage.text for one in self.sheet.ranker.facts.passages)
        return {found.replace(",", "") for text in texts for found in _NUMBER.findall(text)}

    @cached_property
    def _digits_of_passages(self) -> list[str]:
        return [one.passage.text.translate(_SEPARATORS) for one in self.sheet.ranker.facts.passages]

    @cached_property
    def _currencies(self) -> set[str]:
        """Those of the passages, and of the question."""
        facts = self.sheet.ranker.facts
        cells = (cell for row in facts.rows for cell in row.printed.cells[:2])
        numbers = (number for passage in facts.passages for number in passage.contents.numbers)
        asked = self.sheet.answer.question.quantities
        quantities = (*(cell.quantity for cell in cells), *(number.quantity for number in numbers), *asked)
        return {one.currency for one in quantities if one.currency}

    @cached_property
    def _named_currencies(self) -> set[str | None]:
        """Those that a passage names in words, as a table in yen does beside its column of dollars."""
        texts = (one.passage.text for one in self.sheet.ranker.facts.passages)
        return {currency_code(found[0]) for text in texts for found in _CURRENCY_NAME.finditer(text)}

    def _wording(self, reading: Reading) -> Features:
        claim, ranking = reading.claim, self.sheet.rankings[reading.claim.position]
        return {
            "digits": -log10(reading.digits.width or 1),
            "form": _FORMS.index(claim.query.form),
            "is a share": claim.quantity.is_share,
            "is a change": bool(claim.direction),
            "is compared with": claim.query.comparative,
            "is hedged": reading.digits.hedged,
            "is supposed": bool(SUPPOSING.search(claim.lead)) + is_assumed(claim),
            "is inferred": bool(INFERRING.search(f"{claim.lead[-80:]} {claim.phrase.after}")),
            "is an operand": claim.operand,
            "is a cell": bool(claim.column),
            "is named": claim.phrase.named,
            "is dated": bool(claim.query.stated) + bool(claim.query.periods.get("own")),
            "is dated by an event": _is_dated_by_an_event(claim),
            "is reported": claim.mention.basis.is_reported,
            "names arithmetic": len(claim.mention.arithmetic),
            "words in no passage": ranking.wording.unknown_share,
            "best name": max((one.name for one in ranking.best), default=0.0),
            "seems unexplained": reading.candidates.unexplained.score - reading.candidates.total,
            "worded as quoted": reading.candidates.worded,
            "seems printed": reading.candidates.printed - reading.candidates.total,
        }

    def _match(self, reading: Reading) -> Features:
        match, claim = reading.match, reading.claim
        agreeing = reading.founded
        unfounded = [one for one in reading.candidates.matches if one.agrees and one not in agreeing]
        found = {
            "follows from loose figures": reading.chance(*(one for one in unfounded if one.value.inputs)),
            "repeats a loose figure": any(not one.value.inputs for one in unfounded),
            "printed as named": reading.chance(*(one for one in agreeing if one.value.fact)),
            "follows from other figures": reading.chance(*(one for one in agreeing if not one.value.fact)),
            "match": reading.chance(match),
            "match against chance": max(match.score - reading.by_chance, NEVER) if match else NEVER,
            "value against chance": reading.chance(*agreeing) - log(reading.digits.width or 1),
            "is grounded": reading.grounded,
        }
        if not match or not match.agreement:
            return found
        value = match.value
        found |= {"match is loose": -log(match.agreement.chance), "match fit": match.agreement.fit}
        found["match inputs"] = len(list(value.leaves())) if value.inputs else 0
        found["match repeats"] = not value.inputs and not value.fact
        if value.recipe:
            found |= _calculation(match, reading)
        if fact := value.fact:
            ranked = self.sheet.rankings[claim.position].of(fact)
            found |= {"match name": ranked.name, "match time": ranked.time, "match kind": ranked.kind}
            found |= self._naming(claim, fact, "match")
            found["match in prose"] = 1 + isinstance(fact, ProseFact)
            found |= self._in_its_sentence(claim, fact) if isinstance(fact, ProseFact) else {}
            found["other company"] = bool(claim.mention.companies and fact.company) and (
                fact.company not in claim.mention.companies
            )
            if claim.mention.basis.is_reported and not fact.basis.is_reported:
                found["guidance as a result"] = 1 + claim.query.past
            found["other basis than is stated"] = claim.query.unadjusted and fact.basis is Basis.ADJUSTED
            found["other basis"] = fact.basis is not claim.mention.basis
            found["other stage"] = bool(claim.query.stage and fact.stage) and fact.stage is not claim.query.stage
            others = [one for one in self._quoting[fact] if one is not reading and not one.working]
            if others:
                found["was said before"] = any(one.claim.position < claim.position for one in others)
                found["match fits another claim"] = max(one.chance(one.match) for one in others) - found["match"] + 20
        if value.period and claim.query.when:
            found["other period"] = best_match(value.period, claim.query.when)
        return found

    def _in_its_sentence(self, claim: Claim, fact: ProseFact) -> Features:
        """Whether the claim's sentence retells the fact's, and could mean no other figure of it."""
        ranker, words = self.sheet.ranker, claim.query.words
        said = {
            ranker.lexis.spelling(term) for place in ("own", "sentence") for term in words.get(place, NOTHING).terms
        }
        own = ranker.lexis.size(said & terms_of(fact.sentence))
        others = (terms for origin, at, terms in ranker.sentences if (origin, at) != line_of(fact))
        lead = own - max((ranker.lexis.size(said & terms) for terms in others), default=0.0)
        alike = sum(form_of(one.quantity) == form_of(fact.quantity) for one in fact.origin.beside(fact))
        return {
            "words for the match's sentence": 10 + lead,
            "words for the match, alone in its sentence": 0 if alike else 10 + lead,
        }

    def _naming(self, claim: Claim, fact: Fact, role: str) -> Features:
        """The plainest of the evidence on a fact's name and time, by which to tell a sure reading from a guess."""
        kind = "prose" if isinstance(fact, ProseFact) else "cell"
        words, when = self.sheet.rankings[claim.position].wording.features(fact), claim.query.when
        return {
            f"{role} has the name": 1 + words.get(f"share of name up to {kind} column", 0),
            f"{role} is named exactly": 1
            + words.get(f"{kind} label is the name", 0)
            + words.get("row is a synonym", 0),
            f"{role} lacks a word": 1 + words[f"{kind} lacks a word of the name"],
            f"{role} has other words": 1 + words[f"{kind} label has other words"],
            f"{role} label is said": 1 + words.get(f"share of {kind} label in the name", 0),
            f"{role} has the closest word": 1 + words[f"closest word in {kind} label"],
            f"{role} timing": 1 + best_match(fact.period, when) if fact.period and when else 1,
            f"{role} is dated": 1 + bool(fact.period) + (not isinstance(fact, ProseFact) or fact.phrase.dating.stated),
        }

    def _rival(self, reading: Reading) -> Features:
        rival, match, claim = reading.rival, reading.match, reading.claim
        if not rival:
            return {"rival": NEVER}
        distance = reading.digits.distance(rival.value)
        found = {"rival": reading.chance(rival), "rival distance": distance, "rival miss": _miss(reading, distance)}
        found["rival is computed"] = bool(rival.value.inputs)
        reaches = reading.digits.is_within_reach
        alike = next((one for one in reading.candidates.rivals if reaches(one.value.size, *one.value.leaves())), None)
        if alike:
            found["like rival miss"] = _miss(reading, reading.digits.distance(alike.value))
            found["like rival inputs"] = len(alike.value.inputs) + 1
            found["like rival score"] = alike.score - reading.candidates.unexplained.score + 10
        found["rival of like size"] = reading.chance(alike)
        if match:
            found["gap"] = min(rival.score - match.score, _WIDEST_GAP) + _WIDEST_GAP
            found["gap to like size"] = min(alike.score - match.score, _WIDEST_GAP) + _WIDEST_GAP if alike else 0
        printed = next((one.value.fact for one in reading.candidates.rivals if one.value.fact), None)
        if fact := rival.value.fact or (printed if match and match.value.fact else None):
            ranking = self.sheet.rankings[claim.position]
            found["rival name"] = ranking.of(fact).name
            found |= self._naming(claim, fact, "rival")
            found["rival in prose"] = 1 + isinstance(fact, ProseFact)
            takers = [one for one in self._quoting.get(fact, ()) if one is not reading]
            found["rival is quoted"] = max((20 + one.chance(one.match) for one in takers), default=0)
            found["others build on the rival"] = self._built_on.get(fact, 0.0)
            if match and (own := match.value.fact):
                found["words gain from a swap"] = max(
                    (self._words_gain(claim, own, one, fact) for one in takers), default=0
                )
                found["gap in name"] = ranking.of(fact).name - ranking.of(own).name
                found["gap in time"] = ranking.of(fact).time - ranking.of(own).time
                found["gap in kind"] = ranking.of(fact).kind - ranking.of(own).kind
                found["rival is beside the match"] = _closeness(fact, own)
                found |= contrast(claim, own, fact, self.sheet)
        if match:
            found["gain from a swap"] = self._swap_gain(reading, match)
        return found

    def _words_gain(self, claim: Claim, own: Fact, other: Reading, theirs: Fact) -> float:
        mine, yours = self.sheet.rankings[claim.position], self.sheet.rankings[other.claim.position]
        return _WIDEST_GAP + mine.of(theirs).score - mine.of(own).score + yours.of(own).score - yours.of(theirs).score

    def _swap_gain(self, reading: Reading, match: Candidate) -> float:
        """How much better two claims would be explained if they changed places."""
        best = 0.0
        for rival in reading.candidates.rivals[:3]:
            for other in self._readings.values():
                if other is reading or not other.match or abs(other.claim.position - reading.claim.position) > 12:
                    continue
                if (agreement := other.digits.agreement(rival.value)) and agreement.fit is not ScaleFit.OTHER_SCALE:
                    back = next((one for one in other.candidates.rivals if reading.digits.agreement(one.value)), None)
                    if back:
                        best = max(best, _WIDEST_GAP + rival.score - match.score + back.score - other.match.score)
        return best

    def _conflicts(self, reading: Reading) -> Features:
        """A candidate that has the claim's digits in another scale, currency or direction."""
        matches, match = reading.candidates.matches, reading.match
        lead = match.score if match else reading.by_chance
        found: Features = {}
        rescaled = next((one for one in matches if one.agreement and one.agreement.fit is ScaleFit.OTHER_SCALE), None)
        turned = next((one for one in matches if not one.agrees and one.sign), None)
        for name, one in (("other scale", rescaled), ("other direction", turned)):
            if one and one.score > lead - 2:
                found[name] = 20 + reading.chance(one)
                found[f"{name} leads"] = 2 + min(one.score - lead, 10)
        if turned and "other direction" in found:
            found["direction is a judgement"] = is_a_judgement(reading.claim.phrase.words)
            found["other direction over time"] = _runs_forward(turned.value) + 2
        if match:
            found |= signs.sign_evidence(reading.claim, match.value)
            found["match runs backwards"] = _runs_forward(match.value) < 0
        is_converted = match is not None and match.value.may_be_converted
        if reading.claim.quantity.currency and not is_converted and (printed := self._currencies):
            found["other currency than any passage"] = all(
                signs.currency_differs(reading.claim, one) for one in printed
            )
        if rescaled and rescaled.agreement and "other scale" in found:
            found["others have that scale"] = 4 - self._scale_votes(reading, rescaled)
            found["other scale is printed"] = bool(rescaled.value.fact)
            found["size in the passage's scale"] = log10(1 + abs(rescaled.value.size))
            found["size in the claim's scale"] = log10(1 + abs(float(reading.claim.quantity.value)))
            found["scale is the caption's alone"] = rescaled.agreement.power == reading.digits.natural - (
                rescaled.value.scale or 0
            )
        if match and match.sign:
            kinds = (signs.AGAINST_SIGN, signs.AGAINST_WORDS, signs.AGAINST_RESULT, signs.AGAINST_CHANGE)
            clean = next((one for one in matches if one.agrees and not one.sign), None)
            found["other sign"] = 1 + kinds.index(match.sign)
            found["other sign leads"] = match.score - (clean.score if clean else reading.by_chance)
        if match and match.agreement and match.value.scale and match.agreement.power != reading.digits.natural:
            scaled = [bool(one.quantity.scale) for one in self._readings if one.query.form == "money"]
            if reading.claim.quantity.currency and not (reading.claim.operand or reading.claim.scale_hint):
                found["scale is left out"] = 1 + sum(scaled) / max(len(scaled) - 1, 1)
        if match and match.other_currency:
            found["match has that currency in its passage"] = reading.claim.quantity.currency in self._named_currencies
            found["other currency"] = 1 + all(one.other_currency for one in matches if one.value.fact)
        if match and match.agreement and match.agreement.fit is ScaleFit.SCALE_UNKNOWN:
            found["scale is implausible"] = doubt = self._implausible_scale(reading, match)
            found |= as_evidence("plainly of another scale") if doubt >= _ABSURD_SCALE else {}
        return found

    def _implausible_scale(self, reading: Reading, match: Candidate) -> float:
        """Against a scale that is not stated: the passage, the other claims, or the size that it would make."""
        assert match.agreement
        off, size = match.agreement.power - reading.digits.natural, abs(match.value.size)
        votes = self._scale_votes(reading, match)
        fact = next((leaf.fact for leaf in match.value.leaves() if leaf.fact), None)
        if isinstance(fact, TableFact) and (implied := fact.row.table.implied_scale) and off > 0:
            votes += 1 if implied != off else -1
        is_whole = isinstance(fact, ProseFact) and not fact.origin.contents.stated_scales and fact.quantity.currency
        return 4 + votes + 3 * bool(off > 0 and (size * 10.0**off > 5e11 or size > 5e7 or is_whole))

    def _scale_votes(self, reading: Reading, candidate: Candidate) -> int:
        """How many more of the claims that quote the same passage take it in another scale than in the same."""
        assert candidate.agreement
        off, votes = candidate.agreement.power - reading.digits.natural, 0
        origins = {leaf.fact.origin for leaf in candidate.value.leaves() if leaf.fact}
        for other in self._readings.values():
            theirs = next(iter(other.candidates.matches), None)
            if other is reading or not (theirs and theirs.agreement and (fact := theirs.value.fact)):
                continue
            if fact.origin in origins and theirs.value.scale == candidate.value.scale and other.claim.quantity.scale:
                votes += 1 if theirs.agreement.power - other.digits.natural != off else -1
        return max(min(votes, 3), -3)

    def _surroundings(self, reading: Reading) -> Features:
        claim, own = reading.claim, not reading.grounded
        others = len(self._readings) - 1
        well = [chance for one, chance in self._chances.items() if one is not reading]
        repeats = [
            one for one in reading.candidates.matches if one.agrees and not one.value.inputs and not one.value.fact
        ]
        return {
            "claims": len(self._readings),
            "figures of the passages in tables": self._tabulated,
            "loose in the sentence": self._loose[claim.sentence] - own,
            "loose in the answer": (self._loose.total() - own) / others if others else 0,
            "others are nowhere": len(self._nowhere - {claim.quantity.number}),
            "share that is quoted": sum(bool(one.fact) for one in self.sheet.stated) / len(self.sheet.stated),
            "others read well": sum(well) / len(well) if well else -2,
            "others build on it": self._built_on.get(claim, 0.0),
            "is said again": bool(repeats),
            "equations": len(self.sheet.answer.equations),
        }


def _is_dated_by_an_event(claim: Claim) -> bool:
    """Whether its period is a day or a month that no report is made up to, as in "granted on June 5, 2024"."""
    days = [period for period in claim.span if period.end and not period.months]
    return bool(days) and not _REPORTING_DATE.search(f"{claim.lead} {claim.phrase.after}")


def _miss(reading: Reading, distance: float) -> float:
    """A distance in units of the claim's last digit, on a scale of powers of ten."""
    return log10(1 + distance * log(10) / (reading.digits.width or 1))


def _calculation(match: Candidate, reading: Reading) -> Features:
    """How plain a calculation is, whatever the ranker makes of the printed figures that compete with it."""
    assert match.value.recipe
    leaves = list(match.value.leaves())
    cues = [cue.features for cue in match.cues]
    names = [one.get("name", one.get("inputs: name", 0.0)) for one in cues if "share" in one or "inputs" in one]
    tags = {tag for one in cues for tag in one}
    return {
        f"calculation is of the family {match.value.recipe.family}": 1,
        "calculation among the others": 20 + max(match.score - reading.candidates.computed, NEVER),
        "calculation is nested": any(one.inputs for one in match.value.inputs),
        "calculation on stated figures": 1 + sum(bool(leaf.claim) for leaf in leaves) / len(leaves),
        "calculation on named figures": 1 + min(names, default=0.0),
        "calculation on figures side by side": len(tags & _SIDE_BY_SIDE),
        "calculation mixes sorts": len({leaf.sort for leaf in leaves}),
    }


def _runs_forward(value: Value) -> int:
    """1 for a change from an earlier period to a later, -1 for the reverse, and 0 for anything else."""
    if not (value.recipe and value.recipe.directed):
        return 0
    step = time_between(value.inputs[0].period, value.inputs[1].period)
    return step.startswith("after") - (step == "before")


def _closeness(one: Fact, other: Fact) -> int:
    if line_of(one) == line_of(other):
        return 4
    if isinstance(one, TableFact) and isinstance(other, TableFact) and one.row.table is other.row.table:
        return 3 if one.cell.column == other.cell.column else 2
    return int(one.origin is other.origin)
