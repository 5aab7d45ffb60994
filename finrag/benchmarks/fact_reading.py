"""Scores the reading of passages into facts against labelled figures."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from pydantic import BaseModel, ValidationError

from finrag.files.records import read_records
from finrag_core.companies import directory_of
from finrag_core.facts import Fact, Facts, Passage, ProseFact
from finrag_core.facts.ranker import rank
from finrag_core.finance.basis import Basis
from finrag_core.finance.periods import Period
from finrag_core.mentions.mention import MarkedText, Mention

MEASURES = ("found", "value", "period", "wrong_period", "basis", "direction", "ranked_first")


class Label(BaseModel):
    """What a careful reader makes of the figure between two offsets. A period that the passage leaves open is None."""

    start: int
    end: int
    item: str
    value: Decimal
    unit: str = "amount"
    company: str | None = None
    year: int | None = None
    quarter: int | None = None
    basis: Basis = Basis.ACTUAL
    direction: int | None = None


class LabelledPassage(BaseModel):
    id: str
    passage: str
    facts: list[Label]


def read_labelled(path: Path) -> Iterator[LabelledPassage]:
    for record in read_records(path, ("id", "kind", "passage", "facts")):
        try:
            yield LabelledPassage.model_validate(record.fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise record.error(problem["msg"], ".".join(map(str, problem["loc"]))) from error


def score(passages: Sequence[LabelledPassage]) -> dict[str, list[bool]]:
    """For each measure, whether it holds of each figure to which it applies. One that is not found is a miss."""
    outcomes = [one for passage in passages for _, _, one in judge(passage)]
    return {measure: [one[measure] for one in outcomes if measure in one] for measure in MEASURES}


def judge(passage: LabelledPassage) -> Iterator[tuple[Label, Fact | None, dict[str, bool]]]:
    """Yield each label with the fact that was read at its place, and how that fares."""
    facts = Facts([Passage(passage.passage)])
    every = list(facts)
    for label in passage.facts:
        fact = next((one for one in every if one.start < label.end and label.start < one.end), None)
        first = next((one for one, _ in rank(_mention(label, facts), every)), None)
        outcome = {
            "found": fact is not None,
            "value": bool(fact and abs(fact.quantity.value) == abs(label.value) and fact.quantity.unit == label.unit),
            "basis": bool(fact and fact.basis is label.basis),
            "ranked_first": bool(fact and (first is fact or _are_one_range(first, fact))),
        }
        if label.direction is not None:
            outcome["direction"] = bool(fact and fact.direction == label.direction)
        if label.year:
            period = fact.period if fact and fact.period else Period()
            outcome["period"] = period.fiscal_year == label.year and label.quarter in (None, period.quarter)
            outcome["wrong_period"] = period.conflicts(Period(label.year, label.quarter))
        yield label, fact, outcome


def _mention(label: Label, facts: Facts) -> Mention:
    """The label's words, as a question would have them. Its company is looked up among the passage's."""
    said = MarkedText(label.item).mention()
    companies = MarkedText(label.company or "", directory_of(*facts.companies)).mention().companies
    periods = (Period(label.year, label.quarter, 3 if label.quarter else None),) if label.year else ()
    return Mention(said.subject, companies, periods, label.basis, label.direction or 0)


def _are_one_range(one: Fact | None, other: Fact) -> bool:
    return isinstance(one, ProseFact) and isinstance(other, ProseFact) and one.phrase.mention is other.phrase.mention
