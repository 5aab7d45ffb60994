"""Gives each figure of a sentence its subject: from its own words, its place in a list, or the figure before it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from finrag_core import lexicon
from finrag_core.finance.directions import is_level
from finrag_core.mentions.figure_clauses import ClauseLink, FigureClause
from finrag_core.mentions.figures import have_one_form
from finrag_core.mentions.in_turn import ListShare, Span
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.subjects import NOTHING, Subject, subject_of
from finrag_core.text.words import terms_of

_PER_SHARE = lexicon.pattern("per_share")
_NARROWS = lexicon.pattern("words_that_only_narrow")
_NO_NAME = terms_of(" ".join(lexicon.words("no_name")))
_BASIS_NAME = terms_of(" ".join(lexicon.words("basis_name")))
_IDLE = lexicon.pattern("idle_phrase")
_NAME = re.compile(r"\b[A-Z][\w&'’-]*+(?! (?:of|from|to|in|for|at|on|with)\b)")
"""A word of a listed name. The first of "Royalties from Quill and Heron" belongs to both."""


def subjects_of(
    marked: MarkedText, clauses: Sequence[FigureClause], turns: Mapping[int, ListShare], earlier: Subject
) -> Iterator[tuple[Subject, bool]]:
    """Yield each figure's subject, and whether its own words gave it. `earlier` is what "that" or "it" stands for."""
    running = topic = subject = earlier
    for at, clause in enumerate(clauses):
        if at and _compares_a_restatement(clauses[at - 1], clause):
            yield subject or running, False
            continue
        lead = subject_of(_IDLE.sub(" ", clause.head.before if clause.link is ClauseLink.RESTATES else clause.before))
        subject = own = subject_of(f"{lead.text} ; {_IDLE.sub(' ', clause.after)}")
        is_reached = at > 0 and is_level(clause.before) and _starts_a_move(clauses[at - 1])
        if running and own.terms <= _NO_NAME:
            subject = own = NOTHING
        if (turn := turns.get(at)) and turn.own and turn.whole:
            subject = own = _listed(marked, turn.own, turn.whole, topic | subject_of(clause.head.before))
        elif own and not own.items and (own.terms <= _BASIS_NAME or _NARROWS.match(f"{clause.before};{clause.after}")):
            subject = _items_of(topic) | own  # "Sales were $5 million in Europe and $3 million in Asia."
        elif own and not lead and (clause.link is ClauseLink.RESTATES or is_reached):
            subject = running | own  # "Profit rose 4% to $5 million, or 3% of sales."
        elif own and not own.items and clause.link is ClauseLink.COMPARES and not _moves_on_its_own(clause, lead):
            subject = running | own
        elif earlier and own and not own.items and not at:
            subject = earlier | own
        if per_share := _PER_SHARE.search(clause.after):
            subject = _per_share(subject, per_share[0])
        since = marked.words[clauses[0].end : clause.start]
        is_an_aside = clause.link is ClauseLink.RESTATES or since.rfind("(") > since.rfind(")")
        if not (running and is_an_aside):
            running, topic = subject or running, lead if subject is own and lead else topic
        yield subject or running, bool(own)


def _starts_a_move(clause: FigureClause) -> bool:
    """As "rose 4%" and "from $4 million" do."""
    return bool(clause.direction) or (is_level(clause.before) and clause.link is ClauseLink.COMPARES)


def _moves_on_its_own(clause: FigureClause, lead: Subject) -> bool:
    """As the figure of "and advances went from $6 million" does."""
    return bool(lead) and is_level(clause.before) and clause.before.lstrip(", ").startswith("and ")


def _compares_a_restatement(last: FigureClause, clause: FigureClause) -> bool:
    """As the last figure of "$9 million, or $0.25 a share against $0.20" does."""
    return (
        (last.link, clause.link) == (ClauseLink.RESTATES, ClauseLink.COMPARES)
        and ")" not in clause.before
        and have_one_form(last.figures[0], clause.figures[0])
        and not terms_of(f"{clause.before} {clause.after}")
    )


def _listed(marked: MarkedText, own: Span, whole: Span, lead: Subject) -> Subject:
    """In "basic and diluted EPS" and "sales in Europe and Asia", the item is named once for all."""
    subject, every = subject_of(marked.words[slice(*own)]), subject_of(marked.words[slice(*whole)])
    if subject.items or own == whole:
        return subject
    if own[1] < whole[1] and every.items and len(subject.terms) == 1:
        noun = marked.words[own[1] : whole[1]].rpartition(" and ")[2].partition(" ")[2]
        return subject_of(f"{subject.text} {noun}")
    if every.items or lead.items:
        return subject | _items_of(every if every.items else lead)
    others = {*_NAME.findall(marked.words, *whole)} - {*_NAME.findall(marked.words, *own)}
    return subject | subject_of(_NAME.sub(lambda name: "" if name[0] in others else name[0], lead.text))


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
