"""Reads a sentence into one `Phrase` a figure. Answers and the prose of passages are read alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from finrag_core import lexicon
from finrag_core.companies import Company
from finrag_core.finance.basis import Basis, basis_of, stated_basis
from finrag_core.finance.directions import direction_of_figure, is_level
from finrag_core.finance.quantities import Figure
from finrag_core.mentions.arithmetic import arithmetic_named
from finrag_core.mentions.clauses import Clause, read_clauses
from finrag_core.mentions.context import Context
from finrag_core.mentions.dating import Dating, date_clauses
from finrag_core.mentions.in_turn import Turn, turns
from finrag_core.mentions.mention import MarkedText, Mention
from finrag_core.mentions.subjects import NOTHING, Subject, subject_of
from finrag_core.text.words import terms_of

_PER_SHARE = lexicon.pattern("per_share")
_ONLY_A_BASIS = terms_of(" ".join(lexicon.words("only_a_basis")))
_NARROWS = lexicon.pattern("words_that_only_narrow")
_FROM = lexicon.pattern("before_a_starting_level")
_PREVIOUSLY = lexicon.pattern("previously")


@dataclass(slots=True)
class Phrase:
    """A figure and what its sentence says of it. `before` and `after` are its own words, with periods marked."""

    figure: Figure
    before: str
    after: str
    mention: Mention
    named: bool
    """Whether its own words say what it is. If not, it has the subject of the figure before it."""
    dating: Dating
    bounds: tuple[Figure, ...] = ()
    """The two ends of the range that it is one end of."""

    @property
    def words(self) -> str:
        return f"{self.before} ; {self.after}"


def read_phrases(
    marked: MarkedText, start: int, end: int, figures: Sequence[Figure], context: Context | None = None
) -> Iterator[Phrase]:
    """Yield a phrase for each figure of the sentence between two offsets. `context` is what came before it."""
    context = context or Context()
    clauses = read_clauses(marked.words, start, end, figures)
    listed = turns(marked, start, end, clauses) if len(clauses) > 1 else {}
    leads = _leads(clauses, listed)
    directions = [direction_of_figure(lead, clause.after) for lead, clause in zip(leads, clauses, strict=True)]
    bases = _bases(marked, start, clauses, context.basis)
    named = next((found.period for found in marked.periods_between(start, end)), None)
    contexts = [context.period_for(basis, named) for basis in bases]
    datings = date_clauses(marked, clauses, listed, list(map(bool, directions)), contexts)
    _settle_comparisons(clauses, bases, datings)
    companies: tuple[Company, ...] = ()
    for at, (subject, own) in enumerate(_subjects(marked, clauses, listed)):
        clause, span = clauses[at], listed[at].own if at in listed else None
        spans = [span] if span else [(clause.end, clause.right), (clause.left, clause.start)]
        companies = next(filter(None, (marked.companies_between(*span) for span in spans)), companies)
        arithmetic = frozenset() if is_level(leads[at]) else arithmetic_named(f"{leads[at]} ; {clause.after}")
        basis = basis_of(subject.text, bases[at])
        mention = Mention(subject, companies, datings[at].periods, basis, directions[at], arithmetic)
        bounds = tuple(clause.figures) if len(clause.figures) > 1 else ()
        yield from (Phrase(one, leads[at], clause.after, mention, own, datings[at], bounds) for one in clause.figures)


def _leads(clauses: Sequence[Clause], listed: Mapping[int, Turn]) -> list[str]:
    """The words before each figure. In "rose 5% and 7%, respectively", those before the first hold for both."""
    leads: list[str] = []
    for at, clause in enumerate(clauses):
        follows = at in listed and at - 1 in listed and clause.before.strip(" ,") in ("", "and")
        leads.append(leads[-1] if follows else clause.before)
    return leads


def _subjects(
    marked: MarkedText, clauses: Sequence[Clause], listed: Mapping[int, Turn]
) -> Iterator[tuple[Subject, bool]]:
    """Yield each figure's subject, and whether its own words gave it."""
    running = topic = NOTHING
    for at, clause in enumerate(clauses):
        subject = own = subject_of(f"{clause.before} ; {clause.after}")
        if running and own.terms <= _ONLY_A_BASIS:
            subject = own = NOTHING
        if (turn := listed.get(at)) and turn.own and turn.whole:
            subject = own = _listed_subject(marked, turn.own, turn.whole, topic | subject_of(clause.before))
        elif own and not own.items and _NARROWS.match(f"{clause.before};{clause.after}"):
            subject = _items_of(topic) | own  # "Sales were $5 million in Europe and $3 million in Asia."
        elif clause.restates and not subject_of(clause.before):
            subject = running | own
        if per_share := _PER_SHARE.search(clause.after):
            subject = _per_share(subject, per_share[0])
        if not (running and marked.words.endswith("(", 0, clause.start)) and not (clause.restates and running):
            running = subject or running
            topic = subject_of(clause.before) if subject is own and subject_of(clause.before) else topic
        yield subject or running, bool(own)


def _listed_subject(marked: MarkedText, own: tuple[int, int], whole: tuple[int, int], lead: Subject) -> Subject:
    """In "basic and diluted EPS" and "sales in Europe and Asia", the item is named once for all."""
    subject, every = subject_of(marked.words[slice(*own)]), subject_of(marked.words[slice(*whole)])
    if subject.items:
        return subject
    if own[1] < whole[1] and every.items and len(subject.terms) == 1:
        noun = marked.words[own[1] : whole[1]].rpartition(" and ")[2].partition(" ")[2]
        return subject_of(f"{subject.text} {noun}")
    return subject | _items_of(every if every.items else lead)


def _items_of(subject: Subject) -> Subject:
    """The known items of a subject or, if it has none, all of it."""
    if not subject.items:
        return subject
    return Subject(frozenset().union(*(terms for _, terms in subject.items)), subject.items, subject.items[0][0].name)


def _per_share(subject: Subject, words: str) -> Subject:
    """ "Net income of $90 million, or $1.20 per diluted share" gives earnings per share."""
    if not any(item.key == "net_income" for item, _ in subject.items):
        return subject
    earnings = subject_of(f"{words.split()[1] if words.count(' ') > 1 else ''} earnings per share")
    return Subject(subject.terms | earnings.terms, earnings.items, subject.text)


def _bases(marked: MarkedText, start: int, clauses: Sequence[Clause], heading: Basis | None) -> list[Basis]:
    """A basis that a sentence states holds until it states another. Words after a figure are about it alone."""
    bases, running = [], heading or Basis.ACTUAL
    for clause in clauses:
        stated = (
            stated_basis(marked.words[start : clause.start][-2 * len(clause.before) - 80 :])
            if not clause.restates
            else None
        )
        running = (stated_basis(clause.before) or stated or running) if not clause.restates else running
        trailing = stated_basis(clause.after)
        basis = trailing if trailing and trailing is not Basis.ACTUAL and len(clause.after) < 40 else running
        bases.append(Basis.PRIOR_GUIDANCE if not basis.is_reported and _PREVIOUSLY.search(clause.after) else basis)
        start = clause.right
    return bases


def _settle_comparisons(clauses: Sequence[Clause], bases: list[Basis], datings: Sequence[Dating]) -> None:
    """What guidance is compared with is a result if it has another period, and else the guidance before it."""
    for at, (clause, dating) in enumerate(zip(clauses, datings, strict=True)):
        if bases[at].is_reported or not dating.comparative:
            continue
        if bases[at] is Basis.GUIDANCE and not stated_basis(clause.before[-30:]) and dating.is_of_another_time:
            bases[at] = Basis.ACTUAL
        elif not dating.is_of_another_time:
            if bases[at] is Basis.GUIDANCE and _FROM.search(clause.before[-30:]):
                bases[at] = Basis.PRIOR_GUIDANCE
            dating.comparative, dating.periods = False, tuple(filter(None, [dating.compared_with]))
