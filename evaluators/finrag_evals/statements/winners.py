"""Whether the company that is said to have more of an item than others has. The comparison may be the question's."""

from collections.abc import Iterator, Sequence

from finrag_core import lexicon
from finrag_core.assertions import senses_of
from finrag_core.companies import Company, directory_of
from finrag_core.facts import Fact
from finrag_core.facts.ranker import facts_for
from finrag_core.finance.timing import PeriodMatch, best_match
from finrag_core.finance.vocabulary import Item, vocabulary
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt, Proof
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds
from finrag_evals.statements.movements import states

_WINNING = lexicon.pattern("has_more_or_less")
_OF_ANOTHER_MEASURE = lexicon.pattern("not_of_a_level")
_NAME_ALONE = lexicon.pattern("after_a_name_that_answers")


def check_winners(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt | Proof]:
    if len(grounds.facts.companies) < 2:
        return
    directory = directory_of(*grounds.facts.companies)
    for clause in answer.clauses:
        first = next(directory.find(clause.text), None)
        if not first or first.start or clause.assertion.negations or clause.assertion.hedges:
            continue
        is_short = clause is answer.clauses[0] and _NAME_ALONE.fullmatch(clause.text, first.end)
        words = grounds.question.text if is_short else clause.text
        way, items = _WINNING.search(words), list(vocabulary().find(words))
        if way and len(items) == 1 and not _OF_ANOTHER_MEASURE.search(f"{words} {grounds.question.text}"):
            named = directory.find(words if " than " in words else grounds.question.text)
            rivals = {one.companies[0] for one in (first, *named)}
            figures = _one_each(items[0].item, rivals, answer, grounds)
            if len(rivals) > 1 and figures:
                yield _outcome(clause, first.companies[0], figures, way[0], 1 if way["more"] else -1, items[0].item)


def _one_each(item: Item, companies: set[Company], answer: AnswerClauses, grounds: Grounds) -> list[Fact] | None:
    """Each company's figure: the only one for the period, or the only one that the answer quotes."""
    periods = grounds.question.marked.mention().periods
    timely = [
        f
        for f in facts_for(item, grounds.facts)
        if not periods or best_match(f.period, periods) <= PeriodMatch.POSSIBLE
    ]
    said = [figure.quantity for clause in answer.clauses for figure in clause.figures]
    found = []
    for company in companies:
        own = [fact for fact in timely if fact.company == company]
        own = [fact for fact in own if any(states(quantity, fact) for quantity in said)] or own
        if len({abs(fact.quantity.value) for fact in own}) != 1:
            return None
        found.append(own[0])
    are_alike = len({(fact.quantity.currency, fact.quantity.unit, fact.quantity.scale is None) for fact in found}) == 1
    return found if are_alike else None


def _outcome(
    clause: Clause, company: Company, figures: Sequence[Fact], word: str, sign: int, item: Item
) -> Doubt | Proof:
    # A payment is printed with a minus sign, and is the higher for it.
    sizes = {fact: abs(fact.quantity.value) if item.outflow else fact.quantity.value for fact in figures}
    ranked = sorted(figures, key=lambda fact: -sign * sizes[fact])
    shown = " and ".join(f"{fact.company.name} has {fact.quantity}" for fact in ranked if fact.company)
    if ranked[0].company == company and sizes[ranked[0]] != sizes[ranked[1]]:
        named = " ".join(fact.company.name for fact in figures if fact.company)
        senses = senses_of(f"{named} {word} {item.name} {' '.join(item.terms)}")
        return Proof(StatementKind.COMPARISON, clause.span(), ranked[0], f"In the passages, {shown}.", senses)
    explanation = f"The answer picks {company.name}, but for {item.name} {shown}."
    return Doubt(
        "comparison",
        StatementKind.COMPARISON,
        StatementVerdict.CONTRADICTED,
        clause.span(),
        ranked[0],
        explanation,
        {},
        True,
    )
