"""What a claim says outright: the row that it names, and the periods that it spells out."""

from collections.abc import Iterator

from finrag_core.facts import Fact, TableFact
from finrag_core.facts.naming import name_of
from finrag_core.finance.periods import Period
from finrag_core.finance.vocabulary import Item
from finrag_core.mentions.subjects import TOTAL
from finrag_core.text.words import terms_of
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.sheet import Sheet
from finrag_evals.figures.values import Value

WHOLE = terms_of(f"{TOTAL} group")
"""Words that say only that nothing is left out."""


def spelt_out(claim: Claim, sheet: Sheet) -> tuple[Period, ...]:
    """The periods, with their years, of a claim's words or heading or, if the answer names none, of the question."""
    periods = claim.query.periods
    asked = () if sheet.periods or claim.query.comparative or len(sheet.claims) > 2 else sheet.answer.periods
    named = (
        periods.get("own")
        or (claim.query.stated if _ends_its_working(claim, sheet) else ())
        or periods.get("heading")
        or asked
    )
    return named if all(period.fiscal_year for period in named) else ()


def is_labelled(claim: Claim, fact: Fact, sheet: Sheet, loosely: bool = False) -> bool:
    """Whether a fact's label is the claim's name, or the line item that it names.

    Read `loosely`, the name may have other words too, if no passage has them.
    """
    wording, lexis = sheet.rankings[claim.position].wording, sheet.ranker.lexis
    name = frozenset(map(lexis.spelling, claim.query.subject.terms)) - WHOLE
    synonyms = wording.synonyms(fact.row) if isinstance(fact, TableFact) else frozenset()
    if loosely:
        name = frozenset(term for term in name if term in synonyms or lexis.knows(term))
    if not isinstance(fact, TableFact):
        return bool(name) and fact.subject.terms - WHOLE == name
    rest = name - fact.column_terms - fact.row.extra
    label = fact.row.label - WHOLE
    is_its_column = not (label or rest) and bool(fact.column_terms & name)
    return bool(name) and (is_its_column or (bool(label) and label in (name, rest)) or (rest or name) <= synonyms)


def item_of(claim: Claim) -> Item | None:
    """The line item or ratio that a claim names, unless other words narrow it."""
    subject = claim.query.subject
    own = next((terms for item, terms in subject.items if item is subject.item), frozenset())
    return subject.item if subject.terms - WHOLE <= own else None


def shares_a_word(claim: Claim, fact: Fact, sheet: Sheet) -> bool:
    """Whether a word of a claim's name, or a synonym, is in a fact's name or stands around it."""
    name, subject = name_of(fact), claim.query.subject
    is_a_synonym = isinstance(fact, TableFact) and sheet.rankings[claim.position].wording.synonyms(fact.row)
    shared = (name.label | name.column | name.around | name.title).intersection(
        map(sheet.ranker.lexis.spelling, subject.terms)
    )
    return bool(is_a_synonym or shared or subject.terms_also_in(fact.subject))


def cells_of_a_row(value: Value) -> list[TableFact]:
    """The cells that a value is or is computed from, if all are in one row."""
    facts = list(facts_under(value))
    cells = [fact for fact in facts if isinstance(fact, TableFact)]
    return cells if len(cells) == len(facts) and len({cell.row for cell in cells}) == 1 else []


def facts_under(value: Value) -> Iterator[Fact | None]:
    """The fact of each of a value's inputs, or None for one that is not printed."""
    return (leaf.fact for leaf in value.leaves())


def _ends_its_working(claim: Claim, sheet: Sheet) -> bool:
    """As the last figure of "2025 margin = 30 / 80 = 37.5%" does, whose one period stands before the operands."""
    return len(claim.span) == 1 and any(one.result == claim.position for one in sheet.answer.equations)
