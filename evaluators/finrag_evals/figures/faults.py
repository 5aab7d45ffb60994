"""What can still be wrong with a figure once it is found under the right name."""

from collections.abc import Callable
from dataclasses import replace

from finrag_core.facts import Fact, FactRow, PassageFacts, ProseFact, TableFact
from finrag_core.finance.timing import Match, best_match, fits
from finrag_core.mentions.figures import in_a_row
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.digits import Fit
from finrag_evals.figures.findings import Verdict
from finrag_evals.figures.signs import currency_differs, sign_differs
from finrag_evals.figures.sources import cite, describe
from finrag_evals.figures.values import Judgement

BestCell = Callable[[Claim], TableFact | None]


def compare(claim: Claim, fact: Fact, how: Fit, best_cell: BestCell) -> Judgement:
    """Compare issuer, period, scale, currency and sign. `best_cell` finds the figure that should have been given."""
    return _fault(claim, fact, how, best_cell) or _bound(claim, fact, how)


def is_undated(fact: Fact) -> bool:
    """Whether a figure stands in a row of figures with nothing to tell them apart."""
    if isinstance(fact, TableFact):
        return fact.period is None and not fact.cell.heading and len(fact.row.facts) > 1
    return fact.period is None and isinstance(fact, ProseFact) and in_a_row(fact.sentence, fact.phrase.figure)


def is_another_issuers(claim: Claim, fact: Fact | FactRow | PassageFacts) -> bool:
    return bool(claim.issuer and fact.company and claim.issuer != fact.company)


def _fault(claim: Claim, fact: Fact, how: Fit, best_cell: BestCell) -> Judgement | None:
    """What is wrong with a claim that names the right thing."""
    text, what = claim.figure.text, describe(fact)
    if is_another_issuers(claim, fact) and claim.issuer and fact.company:
        right = best_cell(claim)
        cure = f", whose figure is {right.quantity}{cite(right)}" if right else cite(fact)
        said = f"{text} is {what} of {fact.company.name}, not of {claim.issuer.name}{cure}."
        return Judgement(claim, Verdict.WRONG_ENTITY, said, fact, right)
    if wrong := _wrong_period(claim, fact, best_cell):
        return wrong if how is not Fit.OTHER_SCALE else replace(wrong, verdict=Verdict.WRONG_PERIOD)
    faults = (
        (how is Fit.OTHER_SCALE, Verdict.WRONG_SCALE, "scale"),
        (currency_differs(claim, fact.quantity.currency), Verdict.WRONG_CURRENCY, "currency"),
        (not claim.operand and sign_differs(claim, fact), Verdict.WRONG_SIGN, "sign"),
    )
    for found, verdict, part in faults:
        if found:
            said = f"{text} has the wrong {part}: it is {fact.quantity} ({what}){cite(fact)}."
            return Judgement(claim, verdict, said, fact, fact)
    return None


def _wrong_period(claim: Claim, fact: Fact, best_cell: BestCell) -> Judgement | None:
    named, period = claim.periods, fact.period
    if not named or period is None or claim.operand:
        return None
    alike = [cell for cell in fact.siblings if fits(cell.period, named)] if isinstance(fact, TableFact) else []
    right = next((cell for cell in alike if best_match(cell.period, named) is not Match.PART), None)
    if fits(period, named) and not (right and best_match(period, named) is Match.PART):
        return None
    if best_match(period, named) is Match.RENUMBERED and not right:
        return None
    right = right or best_cell(claim)
    wanted = " or ".join(filter(None, map(str, named)))
    cure = f"; {right.period or wanted} is {right.quantity}" if right else ""
    what = describe(fact) if isinstance(fact, TableFact) else f"for {period} {describe(fact)}"
    said = f"{claim.figure.text} is {what}, not {wanted}{cure}{cite(right or fact)}."
    # In a long answer, a sentence without a period is not always about the question's.
    firm = (
        claim.firm and bool(claim.asked or claim.phrase.mention.periods or right) and not _may_be_renamed(claim, fact)
    )
    return Judgement(claim, Verdict.WRONG_PERIOD if firm else Verdict.UNBOUND, said, fact, right)


def _may_be_renamed(claim: Claim, fact: Fact) -> bool:
    """Whether the answer and the filer could mean one period by two names, or a sentence leaves its period open."""
    if isinstance(fact, ProseFact):
        # Whenever the level was from which a year's figure rose, it is not that year's.
        is_its_base = fact.phrase.dating.compared_with in claim.periods and not claim.phrase.dating.comparative
        if not ((fact.phrase.dating.stated or is_its_base) and fact.basis.is_reported):
            return True
    if not claim.fiscal or not (period := fact.period):
        return False
    if isinstance(fact, ProseFact) and period.year and any(one.year == period.year + 1 for one in claim.periods):
        return period.year + 1 in fact.origin.contents.early_year_ends
    return best_match(period, claim.periods) is Match.RENUMBERED


def _bound(claim: Claim, fact: Fact, how: Fit) -> Judgement:
    """Verified, unless the passage leaves open which period or scale the figure has."""
    text = claim.figure.text
    if is_undated(fact):
        return Judgement(
            claim, Verdict.UNBOUND, f"{text} is {describe(fact)}{cite(fact)}, but nothing says for which period.", fact
        )
    if how is Fit.SCALE_UNKNOWN:
        return Judgement(
            claim, Verdict.UNBOUND, f"{text} is {describe(fact)}{cite(fact)}, but nothing says in which scale.", fact
        )
    unscaled = (
        fact.quantity.scale and claim.quantity.scale is None and claim.quantity.number == abs(fact.quantity.number)
    )
    meaning = f", that is {fact.quantity}" if unscaled else ""
    return Judgement(claim, Verdict.VERIFIED, f"{text} is {describe(fact)}{meaning}{cite(fact)}.", fact)
