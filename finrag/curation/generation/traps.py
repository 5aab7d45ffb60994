"""Questions that look like the others, but that nothing in the collection answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.curation.generation.askable import Askable, Library
from finrag.curation.generation.question_forms import TAG, look_up
from finrag.replay import Case
from finrag_core.companies import Company, is_same_company
from finrag_core.finance.vocabulary import vocabulary

_YEARS_AHEAD = 7
"""Beyond the schedules of five years that filings print."""
_INVENTED_ISSUERS = ("Quillmoor Instruments Inc.", "Veldacre Freight Corporation", "Ostrellan Foods plc")
# Printed by some industries only, and impossible to compute from other lines.
_SPECIAL_ITEMS = ("cet1_ratio", "net_interest_margin", "noninterest_income", "research_and_development")


def future_periods(facts: Sequence[Askable], library: Library) -> Iterator[Case]:
    latest = {
        issuer: max(filing.metadata.fiscal_year or 0 for filing in library.of_issuer(issuer))
        for issuer in {fact.issuer for fact in facts}
    }
    for fact in facts:
        year = max(latest[fact.issuer], fact.period.year or 0) + _YEARS_AHEAD
        when = replace(fact.period, year=year).fiscal_name()
        yield _trap(look_up(fact.issuer, fact.item.name, when), "future_period", fact)


def absent_issuers(facts: Sequence[Askable], library: Library) -> Iterator[Case]:
    for issuer in _INVENTED_ISSUERS:
        if not any(is_same_company(Company(issuer), filing.company) for filing in library.filings):
            yield from (_trap(look_up(issuer, fact.item.name, fact.when), "absent_issuer", fact) for fact in facts)


def absent_items(facts: Sequence[Askable], library: Library) -> Iterator[Case]:
    special = [vocabulary().items[key] for key in _SPECIAL_ITEMS]
    flows = {(fact.issuer, fact.when): fact for fact in facts if fact.period.months}
    mentioned = {issuer: library.mentioned(issuer, special) for issuer in {issuer for issuer, _ in flows}}
    for (issuer, when), fact in flows.items():
        absent = (item for item in special if item not in mentioned[issuer])
        yield from (_trap(look_up(issuer, item.name, when), "absent_item", fact) for item in absent)


def _trap(question: str, kind: str, like: Askable) -> Case:
    tags = (TAG, "number", "trap", kind)
    return Case(
        question=question,
        expected="",
        expect_refusal=True,
        category="adversarial",
        document_type=like.document_type,
        tags=tags,
    )
