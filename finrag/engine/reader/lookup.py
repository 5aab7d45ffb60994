"""Finds a figure outside the primary statements, in any table or sentence.

Rules leave out the facts of another period or kind, and those that lack a word which narrows the figure. Fitted weights
turn the evidence on the others, the core ranker's opinion among it, into the chance that each is the answer.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from finrag.engine.reader import fact_periods
from finrag.engine.reader.choosing import chances
from finrag.engine.reader.near_misses import OF_A_WHOLE, is_another_figure, other_books
from finrag.engine.reader.needs import NO_TERMS, Need, PassageWords, Terms, evidence_of, locate, page_key, terms_said
from finrag.engine.reader.sought import Sought
from finrag.engine.reader.statement_rows import tags_of
from finrag.index.terms import terms
from finrag_core import lexicon
from finrag_core.facts import Fact, FactRow, ProseFact, TableFact
from finrag_core.facts.fact_query import Query
from finrag_core.facts.ranking import Ranker
from finrag_core.facts.row_items import column_words, is_part_of_item, item_rank
from finrag_core.finance.allowances import AllowancePart, stage_of
from finrag_core.finance.periods import Period, without_periods
from finrag_core.finance.vocabulary import bare_label, vocabulary
from finrag_core.mentions.mention import Mention
from finrag_core.mentions.subjects import TOTAL, subject_of
from finrag_core.text.words import telling_words, terms_of, weight
from finrag_core.weights import Features

MOST_ROWS, MOST_SENTENCES = 40, 24

_CHANGERS = terms_said(" ".join(lexicon.words("word_that_changes_a_figure")))
_OF_MOVEMENT = terms_said("change percent % growth increase decrease variance")
_UNREAL = re.compile(r"(?i)\b(?:would|could|hypothetical|pro\s+forma)\b")
_NEARNESS = {
    "label": 1,
    "column": 1,
    "above": 0.9,
    "beside": 0.9,
    "title": 0.7,
    "sentence": 0.7,
    "before": 0.4,
    "heading": 0.4,
}
_LINK = re.compile(r"(?i)(?<!^number)\s(?:of|on|in|for|from|to|at|under|as)\s")
_NAME = re.compile(r"(?<=[a-z,] )(?!Company|Group)[A-Z][a-z]\w+|^[A-Z][a-z]+ [A-Z][a-z]+")
_HAVING = re.compile(r"\b(?:ha(?:d|ve|s)|operate[ds]?|employ(?:ed|s)?|total of) (?:\w+ ){0,2}$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?:Segments?)?Member\b")
_SPENDING = re.compile(r"(?i)\b(?:spen[dt]|pay|paid|cost)")
_LEADS = frozenset(
    ("of", "to", "from", "by", "was", "were", "is", "for", "including", "and", "or", "the", "a", "approximately")
)
_VARIANTS = frozenset(
    terms(
        """net gross average current basic diluted new other change increase opening beginning total percent amount
        deferred accrued paid expense income cash non operating adjusted segment fair principal rate number share year
        future"""
    )
)
_BESIDE = 50
"""How many characters to either side of a figure are beside it."""

Found = Mapping[Need, tuple[str, Terms]]


@dataclass(slots=True, eq=False)
class RankedFact:
    """A fact that may be the one sought. `chance` is that it, or a fact which agrees with it, is the answer."""

    fact: Fact
    period: Period | None
    evidence: Features = field(default_factory=dict)
    own_chance: float = 0.0
    chance: float = 0.0

    def agrees_with(self, other: "RankedFact") -> bool:
        """Whether one is the other, rounded or with the other sign, or both are ends of one range."""
        ours, theirs = self.fact, other.fact
        if isinstance(ours, ProseFact) and isinstance(theirs, ProseFact) and theirs.phrase.figure in ours.phrase.bounds:
            return True
        sizes = abs(ours.quantity.value), abs(theirs.quantity.value)
        slack = min(max(ours.quantity.step, theirs.quantity.step) / 2, max(sizes) / 20)
        return abs(sizes[0] - sizes[1]) <= slack and ours.quantity.is_share == theirs.quantity.is_share


def candidates(sought: Sought, ranker: Ranker, reading: PassageWords) -> list[RankedFact]:
    """The facts that may be the figure, the likeliest first."""
    needs = reading.needs(sought.term.text) or reading.needs(sought.hints)
    lookup = _Lookup(sought, needs, ranker, reading)
    found = [*lookup.in_tables(), *lookup.in_prose()] if needs else []
    agreeing = {one: [other for other in found if one.agrees_with(other)] for one in found}
    most = max((one.fact.quantity.value for one in found if one.evidence.get("counts what is asked")), default=None)
    ranking = ranker.rank(Query(Mention(sought.term), {"own": sought.term}))
    for one in found:
        source = "cell" if isinstance(one.fact, TableFact) else "prose"
        pages = {page_key(other.fact.origin.passage) for other in agreeing[one]}
        alike = [other.fact.quantity.value for other in found if _is_namesake(one, other)]
        one.evidence |= {
            f"ranker's score in {source}": max(-2, min(ranking.of(one.fact).name / 4, 2)),
            "largest count": sought.unit == "count"
            and one.evidence.get("counts what is asked", 0)
            and one.fact.quantity.value == most,
            "printed on other pages": min(len(pages) - 1, 3),
            "a namesake is larger": any(abs(value) > abs(one.fact.quantity.value) for value in alike),
            f"{min(len(needs), 5)} words asked": 1,
        }
    for one, chance in zip(found, chances("figures", [one.evidence for one in found]), strict=True):
        one.own_chance = chance
    for one in found:
        one.chance = sum(other.own_chance for other in agreeing[one])
    return sorted(found, key=lambda one: -one.own_chance)


def _is_namesake(one: RankedFact, other: RankedFact) -> bool:
    """As the rows "EMEA" of a segment and of the whole company are."""
    ours, theirs = one.fact, other.fact
    is_alike = (
        isinstance(ours, TableFact)
        and isinstance(theirs, TableFact)
        and ours.row.label - {TOTAL} == theirs.row.label - {TOTAL}
    )
    return (
        is_alike
        and one.period == other.period
        and ours.quantity.unit is theirs.quantity.unit
        and not one.agrees_with(other)
    )


@dataclass(frozen=True)
class _Lookup:
    sought: Sought
    needs: Sequence[Need]
    ranker: Ranker
    reading: PassageWords

    def in_tables(self) -> Iterator[RankedFact]:
        for row in nlargest(
            MOST_ROWS,
            self.ranker.facts.rows,
            key=lambda row: self._pull(self._by_row(row, NO_TERMS.union(*row.table.columns))),
        ):
            for fact in row.facts:
                found = self._by_row(
                    row, terms_said(without_periods(fact.cell.heading)) | column_words(fact.cell.heading)
                )
                if one := self._candidate(fact, found, "cell"):
                    one.evidence |= self._on_cell(fact, self._said(fact, found))
                    yield one

    def in_prose(self) -> Iterator[RankedFact]:
        places = {}
        for origin, at, _ in self.ranker.sentences:
            sentence, *before = (
                origin.contents.prose[slice(*span)] for span in origin.contents.sentences[: at + 1][:-4:-1]
            )
            before = [origin.contents.text.partition("|")[0]] if sentence.startswith("|") else before
            near = {"sentence": terms_said(sentence), "before": terms_said(" ".join(before))}
            places[origin, at] = near | self.reading.around(origin.passage)
        for origin, at in nlargest(MOST_SENTENCES, places, key=lambda key: self._pull(locate(self.needs, places[key]))):
            for position, fact in enumerate(origin.in_sentence(at).values()):
                figure = fact.phrase.figure
                beside = terms_said(fact.sentence[max(figure.start - _BESIDE, 0) : figure.end + _BESIDE])
                found = locate(
                    self.needs, {"label": terms_said(_clause_of(fact)), "beside": beside} | places[origin, at]
                )
                if one := self._candidate(fact, found, "prose"):
                    one.evidence |= self._on_clause(fact, self._said(fact, found)) | {
                        f"figure {min(position, 3)} of its sentence": 1
                    }
                    yield one

    def _by_row(self, row: FactRow, column: Terms) -> Found:
        table, printed = row.table.printed, row.printed
        places = {
            "label": terms_said(printed.label),
            "column": column,
            "above": terms_said(" ; ".join(printed.parents)),
        }
        concept, *members = tags_of(row) or [""]
        places["above"] |= terms_said(_HUMP.sub(" ", " ".join(members)))
        places["title"] = terms_said(f"{table.title} ; {table.stub} ; {_HUMP.sub(' ', concept)}")
        found = locate(self.needs, places | self.reading.around(row.table.origin.passage))
        for need in self.needs:
            if need.item and item_rank(need.item, row) is not None:
                found[need] = "label", places["label"] | places["above"] & NO_TERMS.union(*need.wordings)
            elif (
                need.item
                and found.get(need, ("",))[0] not in ("label", "column", "above")
                and (concept in need.item.concepts or is_part_of_item(row, need.item))
            ):
                found[need] = "above", need.wordings[0]
        return found

    def _pull(self, found: Found) -> float:
        return sum(need.rarity * _NEARNESS.get(place, 0.1) for need, (place, _) in found.items())

    def _candidate(self, fact: Fact, found: Found, source: str) -> RankedFact | None:
        """The fact, unless it is of another kind or period, or lacks a word that narrows the figure."""
        due = [need for need in self.needs if need.kind == "year"]
        found = {need: met for need, met in found.items() if need not in due or source == "prose"}
        found |= {need: ("label", need.wordings[0]) for need in due if fact_periods.is_due_in(int(need.written), fact)}
        is_near = any(_is_near(found, need) for need in found)
        if not is_near or any(need.is_firm and need not in found for need in self.needs):
            return None
        far = [need for need in self.needs if found.get(need, ("",))[0] not in _NEARNESS]
        if is_another_figure(self.sought, fact, far, self._said(fact, found)):
            return None
        period = fact_periods.printed_period(fact)
        kind, time = self.sought.on_kind(fact, is_due=bool(due)), self.sought.on_time(fact, period, is_due=bool(due))
        if kind is None or time is None:
            return None
        evidence = kind | time | self._on_wording(fact, found, source) | evidence_of(self.needs, found, source)
        return RankedFact(fact, period, evidence)

    def _on_wording(self, fact: Fact, found: Found, source: str) -> Features:
        """How closely a fact's own words follow the question's, and where in the results it stands."""
        if isinstance(fact, TableFact):
            name = f"{fact.cell.full_label} ; {fact.cell.heading}"
            around = f"{fact.row.table.printed.title} {name}"
        else:
            assert isinstance(fact, ProseFact)
            name, around = _clause_of(fact), fact.sentence
        asked, printed = _stems(self.sought.term.text), _stems(name)
        main_words = _LINK.split(self.sought.term.text)[0]
        head = next((need for need in reversed(self.needs) if need.written in main_words), None)
        far = [need for need in self.needs if not _is_near(found, need)]
        return {
            "names another, and the one asked is far": any(need.kind == "name" for need in far)
            and bool(terms_said(" ".join(_NAME.findall(around))) - self._said(fact, found)),
            "says every word": not far,
            f"{source} says it all": all(need.kind == "plain" for need in far),
            f"very words in the {source}": len(set(asked) & set(printed)) / (len(set(asked)) or 1),
            f"pairs of words in the {source}": min(len(set(pairwise(asked)) & set(pairwise(printed))), 2),
            f"head word in {found[head][0] if head and head in found else 'nowhere'}": bool(head),
            **{
                f'only the {source} says "{word}"': 1
                for word in _VARIANTS.intersection(printed).difference(_stems(self.sought.hints))
            },
            **{f'only the question says "{word}"': 1 for word in _VARIANTS.intersection(asked).difference(printed)},
            source: 1,
            f"{source} in {fact.origin.passage.metadata.get('topic') or 'other'}": 1,
            "rank of the passage": min(fact.origin.position, 20) / 10,
            "first passage": not fact.origin.position,
        }

    def _said(self, fact: Fact, found: Found) -> Terms:
        """The terms of a fact's name that the question accounts for."""
        issuer = fact.origin.passage.metadata.get("issuer") or ""
        # A product or a segment that is named alone stands for its revenue.
        implied = "revenue" * (not self.sought.term.item and self.sought.unit in ("change", "amount", "any"))
        asked = terms_said(f"{self.sought.term.text} ; {self.sought.hints} ; {issuer} ; {implied}")
        return asked.union(*(met for _, met in found.values()), _OF_MOVEMENT if self.sought.is_change else ())

    def _on_cell(self, fact: TableFact, said: Terms) -> Features:
        cell, table, origin = fact.cell, fact.row.table.printed, fact.origin
        heading = origin.passage.metadata.get("heading", "")
        label = bare_label(without_periods(cell.label))
        unsaid, column = telling_words(label) - said, column_words(cell.heading) - said - _OF_MOVEMENT
        above = telling_words(bare_label(without_periods(cell.parents[-1]))) - said if cell.parents else NO_TERMS
        books = other_books(fact.row.table, *cell.parents)
        is_total = TOTAL in terms_of(label) or not label
        return {
            "label has other words": min(weight(unsaid), 4),
            "label is all said": not unsaid,
            "label is the name": terms_of(label) - {TOTAL} == self.sought.term.terms - {TOTAL},
            "share of the label unsaid": len(unsaid) / (len(telling_words(label)) or 1),
            "label has a word that changes it": bool(unsaid & _CHANGERS),
            "label is a cost": bool(terms_of(label) - said & terms_of("cost")),
            "label is another item": self._is_another_item(label, fact.row),
            "column has other words": bool(column),
            "column is a total": TOTAL in terms_of(cell.heading),
            "row is under other words": min(weight(above), 2),
            "row is under another item": bool(above) and self._is_another_item(cell.parents[-1], fact.row),
            "short title has other words": len(table.title) < 50
            and bool(telling_words(without_periods(table.title)) - said),
            "other books": bool(books and not terms_said(books) & said),
            f"in the {origin.statement} statement": bool(origin.statement),
            f"spending asked, in the {origin.statement} statement": bool(_SPENDING.search(self.sought.hints)),
            "under the whole company": "consolidated" in " ".join((*cell.parents, cell.heading)).lower(),
            "short heading has other words": len(heading) < 40 and bool(telling_words(heading) - said),
            "column is a year's": not without_periods(cell.heading),
            "hint in the label": min(weight(terms_said(f"{cell.full_label} {cell.heading}") & self._hints), 2),
            "total row": is_total,
            "total row, as asked": is_total and TOTAL in self.sought.term.terms,
            "revenue of what is named": not self.sought.term.item
            and is_part_of_item(fact.row, vocabulary().items["revenue"]),
            "tagged with another dimension": any(
                not terms_said(_HUMP.sub(" ", one)) & said for one in tags_of(fact.row)[1:]
            ),
            "nothing is printed": not cell.quantity.number,
        }

    def _on_clause(self, fact: ProseFact, said: Terms) -> Features:
        unsaid = (fact.subject.terms & telling_words(fact.subject.text)) - said
        counted = terms_said(" ".join(fact.phrase.after.split()[:3]))
        lead = "".join(fact.phrase.before.lower().split()[-1:])
        return {
            "clause has other words": min(weight(unsaid), 6) / 2,
            "clause is all said": not unsaid and fact.phrase.named,
            "other words next to the figure": min(weight(fact.phrase.closest & unsaid), 3),
            "clause has a word that changes it": bool(unsaid & _CHANGERS),
            "clause has another name": any(
                word.istitle() and terms_said(word) & unsaid for word in fact.subject.text.split()[1:]
            ),
            "clause is of another item": self._is_another_item(fact.subject.text, None),
            "counts what is asked": self.sought.unit == "count" and any(need.met_by(counted) for need in self.needs),
            f"after {lead if lead in _LEADS else 'other words'}": 1,
            "is the whole of a part": bool(OF_A_WHOLE.search(fact.sentence, 0, fact.phrase.figure.start))
            and stage_of(self.sought.term.text) is not AllowancePart.ALLOWED,
            "in a row of text": fact.sentence.startswith("|"),
            "is had or operated": bool(_HAVING.search(fact.sentence, 0, fact.phrase.figure.start)),
            "revenue in the clause": not self.sought.term.item and bool(fact.subject.terms & terms_of("revenue")),
            "opens with what is asked": bool(self.needs[0].met_by(terms_said(" ".join(fact.sentence.split()[:3])))),
            "no words of its own": not fact.phrase.named,
            f"linked by {fact.phrase.link.name.lower()}": 1,
            "unreal": bool(_UNREAL.search(fact.sentence)),
            "hint in the clause": min(weight(terms_said(fact.phrase.words) & self._hints), 2),
            "total in the clause": TOTAL in fact.subject.terms,
        }

    @property
    def _hints(self) -> Terms:
        return terms_said(self.sought.hints) - terms_said(self.sought.term.text)

    def _is_another_item(self, label: str, row: FactRow | None) -> bool:
        """Whether a label's line item is none of those asked for, and its words are not among the question's either."""
        wanted = [need.item for need in self.needs if need.item]
        if row and any(item_rank(item, row) is not None for item in wanted):
            return False
        asked = terms_said(self.sought.term.text) | {TOTAL, "net"}
        return any(item not in wanted and not words <= asked for item, words in subject_of(label).items[-1:])


def _is_near(found: Found, need: Need) -> bool:
    """Whether a fact's own row, column, table title or sentence meets a need."""
    return need in found and _NEARNESS.get(found[need][0], 0) >= _NEARNESS["sentence"]


def _clause_of(fact: ProseFact) -> str:
    """In "$4 million of the $9 million programme remains", the last words are the first figure's too."""
    whole = next((one for one in fact.origin.beside(fact) if one.start > fact.start), None)
    is_a_part = whole and OF_A_WHOLE.search(fact.sentence, fact.phrase.figure.end - 1, whole.phrase.figure.start)
    return f"{fact.subject.text} {whole.phrase.after}" if whole and is_a_part else fact.subject.text


@lru_cache(maxsize=4096)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(terms(text))
