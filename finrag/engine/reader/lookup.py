"""Finds a figure outside the primary statements: in any table or sentence that says all that its name says.

Each fact that does is scored by named evidence, the core ranker's opinion among it. The best is taken if it is good
enough, and if no other figure is nearly as good.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from finrag.engine.reader import dating
from finrag.engine.reader.needs import Need, Terms, abbreviated, needs_of, terms_said
from finrag_core import lexicon
from finrag_core.facts import Fact, FactRow, PassageFacts, ProseFact, TableFact
from finrag_core.facts.query import Query
from finrag_core.facts.ranking import Ranker
from finrag_core.facts.rows import column_words, is_part_of_item, item_rank
from finrag_core.finance import timing
from finrag_core.finance.basis import Basis, basis_of
from finrag_core.finance.periods import Period, named_years, without_periods
from finrag_core.finance.quantities import Unit
from finrag_core.finance.vocabulary import Measure, Statement, bare_label
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import TOTAL, Subject, subject_of
from finrag_core.text.words import telling_words, terms_of, weight
from finrag_core.weights import Features, weigh

ENOUGH = -2.0
"""The least score of a figure that is given as an answer."""
MARGIN = 0.25
"""By how much it must beat every other figure."""

WEIGHTS = {
    "ranker": 0.1,
    "word in the column": 0.0,
    "word above the row": -0.2,
    "word in the title": -0.4,
    "word in the sentence": -0.7,
    "word in the sentence before": -1.2,
    "word in the heading": -0.6,
    "other wording": -0.2,
    "label has other words": -1.2,
    "clause has other words": -0.5,
    "label has a word that changes it": -1.5,
    "label is another item": -1.5,
    "column has other words": -2.2,
    "row is under other words": -0.7,
    "row is under another item": -1.5,
    "other books": -2.5,
    "a flow of cash": -1.0,
    "hint": 0.4,
    "total": 0.3,
    "prose": -0.2,
    "no words of its own": -0.3,
    "undated": -0.7,
    "day of an event": -0.6,
    "years older": -0.7,
    "quarter for a year": -0.8,
    "another year's filing": -0.3,
    "unlikely unit": -1.5,
    "adjusted": -2.5,
    "limit": -1.0,
    "later in its sentence": -0.3,
    "rank of the passage": -0.04,
    "printed again": 0.3,
}

_CHANGERS = terms_said(" ".join(lexicon.words("word_that_changes_a_figure")))
_GROWTH = re.compile(rf"(?i)\b(?:{lexicon.fragment('rise')}|{lexicon.fragment('fall')}|change)")
_OF_MOVEMENT = terms_said("change percent % growth increase decrease")
_OTHER_BOOKS = lexicon.pattern("tables_of_other_books")
_PERCENT = re.compile(r"(?i)%|\b(?:percent(?:age)?|margin|rate|yield|coupon|stake|ownership|mix|share\s+of)\b")
_UNREAL = re.compile(r"(?i)\b(?:would|could|hypothetical|pro\s+forma)\b")
_PLACES = {"column": "word in the column", "above": "word above the row", "title": "word in the title",
           "sentence": "word in the sentence", "before": "word in the sentence before", "heading": "word in the heading"}  # fmt: skip


@dataclass(frozen=True)
class Sought:
    """A figure to look for. `hints` are the question's other words, which need not be met."""

    term: Subject
    period: Period | None
    """None takes the latest."""
    anchor: int | None = None
    """The fiscal year whose filing is preferred."""
    hints: Terms = frozenset()
    growth: bool = False
    """Whether its percentage change is wanted, as the filing states it."""
    guidance: bool = False

    @cached_property
    def needs(self) -> list[Need]:
        return needs_of(self.term.text)

    @cached_property
    def is_change(self) -> bool:
        return self.growth or bool(self.term.item and self.term.item.name.endswith("growth"))


@dataclass(slots=True, eq=False)
class Candidate:
    """A fact that may be the one sought, and the evidence."""

    fact: Fact
    period: Period | None
    evidence: Features = field(default_factory=dict)

    @property
    def score(self) -> float:
        return weigh(self.evidence, WEIGHTS)

    def agrees_with(self, other: "Candidate") -> bool:
        """Whether one is the other, rounded or with the other sign, or both are ends of one range."""
        ours, theirs = self.fact.quantity, other.fact.quantity
        if (
            isinstance(self.fact, ProseFact)
            and isinstance(other.fact, ProseFact)
            and other.fact.phrase.figure in self.fact.phrase.bounds
        ):
            return True
        return abs(abs(ours.value) - abs(theirs.value)) <= max(ours.step, theirs.step) / 2


def candidates(sought: Sought, ranker: Ranker) -> list[Candidate]:
    """The facts that meet every need, and are of the right period and kind, the likeliest first."""
    found = [*_in_tables(sought, ranker), *_in_prose(sought, ranker)] if sought.needs else []
    ranking = ranker.rank(Query(Mention(sought.term), {"own": sought.term})) if found else None
    newest = max((one.period.fiscal_year or 0 for one in found if one.period and one.score > ENOUGH), default=0)
    for one in found:
        assert ranking
        one.evidence["ranker"] = max(-5.0, min(ranking.of(one.fact).name, 5.0))
        if not sought.period and one.period and not any(need.year for need in sought.needs):
            one.evidence["years older"] = min(max(newest - (one.period.fiscal_year or newest), 0), 2)
    pages = [{_page(other.fact) for other in found if one.agrees_with(other) and other.score > ENOUGH} for one in found]
    for one, agreeing in zip(found, pages, strict=True):
        one.evidence["printed again"] = min(max(len(agreeing) - 1, 0), 2)
    return sorted(found, key=lambda one: -one.score)


def _page(fact: Fact) -> object:
    metadata = fact.origin.passage.metadata
    return metadata["document"], metadata["page_index"]


def _in_tables(sought: Sought, ranker: Ranker) -> Iterator[Candidate]:
    for row in ranker.facts.rows:
        table, printed = row.table.printed, row.printed
        label = without_periods(printed.label) if row.facts[0].period else printed.label
        places = {"label": terms_said(printed.label), "column": frozenset[str]()}
        places |= {
            "above": terms_said(" ; ".join(printed.parents)),
            "title": terms_said(f"{table.title} ; {table.stub}"),
        }
        places["heading"] = _heading(row.table.origin)
        given = dict(abbreviated(sought.needs, sought.term.text, bare_label(label)))
        given |= {need: places["label"] for need in sought.needs if need.item and item_rank(need.item, row) is not None}
        for fact in row.facts:
            places["column"] = terms_said(without_periods(fact.cell.heading))
            if (met := _met(sought, places, given, fact)) and (one := _candidate(sought, fact)):
                one.evidence |= met[0] | _against_the_cell(sought, fact, label, met[1])
                yield one


def _in_prose(sought: Sought, ranker: Ranker) -> Iterator[Candidate]:
    for origin, at, _ in ranker.sentences:
        sentence, *before = (
            origin.contents.prose[slice(*span)] for span in origin.contents.sentences[: at + 1][:-3:-1]
        )
        places = {"label": frozenset[str](), "sentence": terms_said(sentence), "before": terms_said("".join(before))}
        places["heading"] = _heading(origin)
        if sentence.startswith("|") or not any(need.met_by(places["sentence"]) for need in sought.needs):
            continue
        if any(
            not need.item
            and not need.year
            and not need.written.isupper()
            and not need.met_by(frozenset().union(*places.values()))
            for need in sought.needs
        ):
            continue
        for position, fact in enumerate(origin.in_sentence(at).values()):
            places["label"] = terms_said(fact.subject.text)
            given = dict(abbreviated(sought.needs, sought.term.text, fact.subject.text))
            if (met := _met(sought, places, given, fact)) and (one := _candidate(sought, fact)):
                one.evidence |= met[0] | _against_the_clause(sought, fact, met[1])
                one.evidence["later in its sentence"] = min(position, 2) / 2
                yield one


def _heading(origin: PassageFacts) -> Terms:
    metadata = origin.passage.metadata
    return terms_said(f"{metadata.get('section', '')} ; {metadata.get('heading', '')}")


def _met(
    sought: Sought, places: Mapping[str, Terms], given: Mapping[Need, Terms], fact: Fact
) -> tuple[Features, Terms] | None:
    """How far from a fact each need is met, and the terms that meet them. None if one is not, or all are far off."""
    evidence: Features = {}
    used = frozenset[str]().union(*given.values())
    is_near = bool(given)
    for need in (need for need in sought.needs if need not in given):
        if need.year and _is_due_in(need.year, fact):
            is_near = True
            continue
        said = frozenset[str]()
        for place, terms in places.items():
            if wording := need.met_by(said := said | terms):
                is_near, used = (
                    is_near or place in ("label", "column", "above") or not places["label"] - {TOTAL},
                    used | wording,
                )
                for key in (_PLACES.get(place), None if need.item or wording == need.wordings[0] else "other wording"):
                    evidence |= {key: evidence.get(key, 0) + 1} if key else {}
                break
        else:
            if not (need.item and isinstance(fact, TableFact) and is_part_of_item(fact.row, need.item)):
                return None
            evidence["word above the row"] = evidence.get("word above the row", 0) + 1
    return (evidence, used) if is_near else None


def _is_due_in(year: int, fact: Fact) -> bool:
    text = f"{fact.cell.label} ; {fact.cell.heading}" if isinstance(fact, TableFact) else ""
    return named_years(text)[-1:] == [year] or bool(fact.period and fact.period.fiscal_year == year)


def _against_the_cell(sought: Sought, fact: TableFact, label: str, used: Terms) -> Features:
    cell, table, row = fact.cell, fact.row.table.printed, fact.row
    issuer = terms_said(fact.origin.passage.metadata.get("issuer") or "")
    known = (
        used
        | sought.hints
        | terms_said(sought.term.text)
        | issuer
        | (_OF_MOVEMENT if sought.is_change else frozenset())
    )
    unsaid = telling_words(bare_label(label)) - known
    above = telling_words(bare_label(without_periods(cell.parents[-1]))) - known if cell.parents else frozenset()
    around = " ".join((fact.origin.passage.metadata.get("heading", ""), table.title, table.stub, *cell.parents))
    books = _OTHER_BOOKS.search(around) if not fact.origin.statement else None
    item = sought.term.item
    return {
        "label has other words": weight(unsaid),
        "label has a word that changes it": bool(unsaid & _CHANGERS),
        "label is another item": _is_another_item(sought, bare_label(label), row),
        "column has other words": bool(column_words(cell.heading) - known - _OF_MOVEMENT),
        "row is under other words": min(weight(above), 1.5),
        "row is under another item": bool(above and cell.parents and _is_another_item(sought, cell.parents[-1], row)),
        "other books": bool(books and not terms_said(books[0]) & known),
        "a flow of cash": fact.origin.statement == Statement.CASH_FLOW
        and (3 if item and item.statement is Statement.BALANCE_SHEET else not item),
        "hint": min(weight(terms_said(f"{cell.full_label} {cell.heading}") & sought.hints), 2),
        "total": TOTAL in terms_of(f"{label} {cell.heading}") or not label,
    }


def _against_the_clause(sought: Sought, fact: ProseFact, used: Terms) -> Features:
    issuer = terms_said(fact.origin.passage.metadata.get("issuer") or "")
    unsaid = (fact.subject.terms & telling_words(fact.subject.text)) - used - sought.hints - issuer
    return {
        "prose": 1,
        "clause has other words": min(weight(unsaid), 4),
        "label has a word that changes it": bool(unsaid & _CHANGERS) / 2,
        "label is another item": _is_another_item(sought, fact.subject.text, None) / 2,
        "no words of its own": not fact.phrase.named,
        "other books": bool(_UNREAL.search(fact.sentence)),
        "hint": min(weight(terms_said(fact.phrase.words) & sought.hints), 2),
        "total": TOTAL in fact.subject.terms,
    }


def _is_another_item(sought: Sought, label: str, row: FactRow | None) -> bool:
    """Whether a label's line item is none of those asked for, and its words are not among the question's either."""
    own, wanted = subject_of(label), [need.item for need in sought.needs if need.item]
    if row and any(item_rank(item, row) is not None for item in wanted):
        return False
    asked = terms_said(sought.term.text) | {TOTAL, "net"}
    return any(item not in wanted and not terms <= asked for item, terms in own.items[-1:])


def _candidate(sought: Sought, fact: Fact) -> Candidate | None:
    """The fact, unless its period or its kind rules it out."""
    if (kind := _kind(sought, fact)) is None:
        return None
    period = dating.printed_period(fact)
    if (time := _time(sought, fact, period)) is None:
        return None
    return Candidate(fact, period, kind | time | {"rank of the passage": min(fact.origin.position, 15)})


def _kind(sought: Sought, fact: Fact) -> Features | None:
    term, quantity = sought.term, fact.quantity
    words = (
        f"{fact.cell.full_label} {fact.cell.heading} {fact.row.table.printed.title[-80:]}"
        if isinstance(fact, TableFact)
        else ""
    )
    is_percent, measure = quantity.unit is Unit.PERCENT, term.item and term.item.measure
    basis = (isinstance(fact, TableFact) and fact.row.table.basis) or fact.basis
    if sought.is_change:
        fits = is_percent and (fact.is_change or bool(_GROWTH.search(words)) or measure is Measure.PERCENT)
    elif fact.is_change and not _GROWTH.search(term.text):
        fits = False
    elif term.text.startswith("number of") or measure is Measure.COUNT:
        fits = quantity.unit is Unit.AMOUNT and (not quantity.currency or isinstance(fact, TableFact))
    elif measure is Measure.PERCENT or (not term.item and _PERCENT.search(term.text) and "per" not in term.words):
        fits = is_percent or (isinstance(fact, TableFact) and quantity.is_bare)
    elif measure is Measure.RATIO or term.is_rate:
        fits = not quantity.currency
    else:
        fits = not term.item or (
            quantity.unit is Unit.AMOUNT and bool(quantity.currency or isinstance(fact, TableFact))
        )
    is_due = any(need.year for need in sought.needs)
    if not fits or basis is Basis.PRIOR_GUIDANCE or (not is_due and basis.looks_ahead != sought.guidance):
        return None
    is_price = bool(quantity.currency and not quantity.scale and quantity.number.as_tuple().exponent != 0)
    wants_price = measure is Measure.PER_SHARE or "per" in term.words or "price" in term.text
    unlikely = (
        bool(quantity.currency) if term.text.startswith("number of") or measure is Measure.COUNT
        else False if sought.is_change or term.is_rate or measure is Measure.PERCENT or _PERCENT.search(term.text)
        else quantity.is_share or (is_price and not wants_price) or (measure is Measure.PER_SHARE and bool(quantity.scale))
    )  # fmt: skip
    is_adjusted = basis_of(fact.subject.text) is Basis.ADJUSTED and basis_of(term.text) is not Basis.ADJUSTED
    return {"unlikely unit": unlikely, "adjusted": is_adjusted, "limit": basis is Basis.LIMIT}


def _time(sought: Sought, fact: Fact, period: Period | None) -> Features | None:
    passage, wanted = fact.origin.passage, sought.period
    filed = dating.filed_period(passage)
    evidence: Features = {"another year's filing": min(abs((filed.year or 0) - (sought.anchor or filed.year or 0)), 3)}
    is_compared = isinstance(fact, ProseFact) and fact.phrase.dating.comparative
    if any(need.year for need in sought.needs):
        return evidence if not wanted or filed.year == wanted.fiscal_year else None
    if not wanted:
        is_partial = bool(period and (period.months or 12) < 12 and not filed.quarter)
        return None if is_compared else evidence | {"undated": (not period) / 2, "quarter for a year": is_partial}
    if sought.guidance:
        is_open = not period or (not period.conflicts(wanted) and (period.months == 3) == (wanted.months == 3))
        return evidence | {"undated": not period} if is_open else None
    if period and timing.is_same(period, wanted):
        # In an interim report, a flow without a stated duration may be the quarter's or the year's so far.
        is_vague = not period.months and wanted.quarter and sought.term.item and sought.term.item.is_flow
        return evidence | {"undated": 1 if is_vague else (not dating.is_dated(fact)) / 2}
    if period and period.end and not period.months and not period.year and isinstance(fact, ProseFact):
        return evidence | {"day of an event": 1} if dating.falls_within(period.end, wanted, passage) else None
    own = timing.latest([filed], quarter=wanted.months == 3)
    is_undated = not is_compared and not dating.is_dated(fact) and (not period or isinstance(fact, ProseFact))
    return evidence | {"undated": 1 + bool(period)} if is_undated and own and timing.is_same(own, wanted) else None
