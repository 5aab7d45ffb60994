"""Whether a level that is said to have risen or fallen did so, by the answer's own figures and by the passages."""

from collections.abc import Mapping

from finrag_core import lexicon
from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.ranking import neighbours
from finrag_core.facts.series import earlier_cells
from finrag_core.mentions.trends import trends_in
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim, LevelComparison
from finrag_evals.figures.contradictions import as_evidence
from finrag_evals.figures.readings import Reading
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.signs import is_good, is_loss

AGAINST_FIGURES = "verb against its figures"
AGAINST_PASSAGE = "verb against the passage"

_JUDGEMENT = lexicon.pattern("change_for_better_or_worse")


def movement_evidence(sheet: Sheet, readings: Mapping[Claim, Reading]) -> dict[Claim, Features]:
    """Evidence is 2 if the words are contradicted, 1 if that depends on how they are meant, and -1 if borne out."""
    found: dict[Claim, Features] = {}
    for comparison in sheet.answer.comparisons:
        new, old, said = comparison.new, comparison.old, comparison.trend.direction
        if not said:
            continue
        is_vague = bool(_JUDGEMENT.fullmatch(comparison.trend.word))
        if old and (way := _stated_way(comparison, sheet)):
            is_vague = is_vague or all(_is_below_zero(claim) for claim in (new, old))
            is_vague = is_vague or (is_loss(new.phrase.words) != is_loss(old.phrase.words) and old.phrase.named)
            verdict = -1 if way == said else 2 - is_vague
            _note(found, new, AGAINST_FIGURES, verdict)
            if verdict == 2 and _is_spelt_out(comparison):
                found[new] |= as_evidence("plainly the other way")
        reading = readings.get(new)
        is_settled = old and sheet.stated[old.position].fact
        fact = reading.match.value.fact if reading and reading.match and not is_settled else None
        if fact and (way := printed_way(fact, new)):
            _note(found, new, AGAINST_PASSAGE, -1 if way == said else 2 - is_vague)
            found[new]["is set against a figure"] = bool(old)
    return found


def printed_way(fact: Fact, claim: Claim) -> int:
    """Which way the passage shows a level to have moved, or 0."""
    beside = neighbours(fact)
    if isinstance(fact, ProseFact):
        trends = trends_in([one.phrase for one in beside if isinstance(one, ProseFact)])
        if trend := next((one for one in trends if beside[one.new] is fact), None):
            old = None if trend.old is None else beside[trend.old]
            return _way(fact, old, claim) if old else 0 if _JUDGEMENT.fullmatch(trend.word) else trend.direction
        changes = [one for one in beside[beside.index(fact) + 1 :][:1] if isinstance(one, ProseFact)]
        return next((one.direction for one in changes if not one.phrase.named), 0)
    assert isinstance(fact, TableFact)
    ways = {_way(fact, earlier, claim) for earlier in earlier_cells(fact, claim.query.times)}
    return ways.pop() if len(ways) == 1 else 0


def _is_spelt_out(comparison: LevelComparison) -> bool:
    """As "fell to $5 million from $4 million" and "was $5 million, down from $4 million" are."""
    new, old = comparison.new, comparison.old
    assert old
    first, second = sorted((new, old), key=lambda claim: claim.position)
    links = f"{first.phrase.before[-40:]};{second.phrase.before}".lower()
    is_side_by_side = second.position - first.position < 3 and not second.phrase.named
    return is_side_by_side and "from" in links and comparison.trend.word in links


def _is_below_zero(claim: Claim) -> bool:
    return claim.quantity.number < 0 or is_loss(claim.phrase.words)


def _stated_way(comparison: LevelComparison, sheet: Sheet) -> int:
    assert comparison.old
    new, old = (sheet.stated[claim.position] for claim in (comparison.new, comparison.old))
    if (comparison.new.quantity.scale is None) != (comparison.old.quantity.scale is None) and not (
        new.fact and old.fact
    ):
        return 0
    sizes = [
        -abs(value.shown) if value.size < 0 or is_loss(claim.phrase.words) else value.shown
        for value, claim in ((new, comparison.new), (old, comparison.old))
    ]
    if sizes[0] < 0 < sizes[1] and old.size > 0 and not is_good(comparison.old.phrase.words):
        sizes[1] = -sizes[1]  # "The loss grew to $5 million from $4 million."
    return _between(sizes[0], sizes[1], comparison.new)


def _way(new: Fact, old: Fact, claim: Claim) -> int:
    now, before = (float(one.quantity.value if old.quantity.scale else one.quantity.number) for one in (new, old))
    return _between(now, before, claim)


def _between(new: float, old: float, claim: Claim) -> int:
    """Two negative figures are costs or losses, which grow with their size, unless the claim gives them a minus."""
    if new < 0 and old < 0 and claim.quantity.number > 0:
        new, old = -new, -old
    return (new > old) - (new < old)


def _note(found: dict[Claim, Features], claim: Claim, name: str, verdict: int) -> None:
    known = found.setdefault(claim, {})
    known[name] = max(known.get(name, -1), verdict)
