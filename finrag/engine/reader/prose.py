"""Figures that running text states, such as "we had 164,000 employees" or "backlog was $3.1 billion"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.engine.questions import Term
from finrag.engine.reader.facts import Fact
from finrag.engine.reader.quotes import passage_sentences
from finrag_core.finance import timing
from finrag_core.finance.periods import Period, PeriodMention, find_periods
from finrag_core.finance.quantities import Figure, Quantity, Unit, find_figures
from finrag_core.finance.vocabulary import Measure, vocabulary
from finrag_core.text.places import blank, cut_out
from finrag_core.text.words import telling_words
from finrag_evals import Passage

_ABOUT = r"(?:(?:approximately|about|around|nearly|roughly|over|more\s+than|a\s+record|a\s+total\s+of)\s+)?"
# What links a subject to its figure: "was", "totaled", "of", "rose 8% to".
_IS = re.compile(
    rf"""(?ix)(?:\b(?:was|were|is|are|of|total+ed|total+ing|amounted\s+to|stood\s+at|reached|came\s+to)
    |\b(?:increased|decreased|rose|fell|grew|declined)\b[^;]{{0,50}}?(?<!compared\ )\bto)\s+{_ABOUT}$"""
)
_CLAUSE_START = re.compile(
    r"(?i).*(?:[;:]|,\s+(?:and|while|with)\b|\b(?:had|posted|reported|recorded|declared|that)\b)"
)
_COUNTED = re.compile(r"(?i)\s*((?:[a-z][\w-]*\s*){1,7})")
# What may follow "4,100 employees" without narrowing them, as "in our offshore operations" would.
_AFTER_THE_NOUN = re.compile(
    r"""(?ix)\s(?:and|as|of\s+wh\w+|worldwide|globally|around|across|in\s+total|on\s+a\s+full|compared|including
    |(?:in|at)\s+(?:(?:over|more\s+than|approximately|\w+(?=\s+countries))\s*)?(?:countries|$))\b.*"""
)
_GRAMMAR = telling_words("we during ended aggregate group quarter starting turning finally overall")
_ASIDE = re.compile(r"\([^()]*\)")
_PEOPLE = re.compile(r"\b(?:people|persons|individuals)\b")
# These say how things were counted, not which of them.
_COUNTING = telling_words("time equivalent regular permanent issued active retail")
_NOT_A_FACT = re.compile(r"(?i)\b(?:expects?|anticipates?|will|would|may|could|up\s+to|pro\s+forma|plans?\s+to)\b")


def stated_facts(term: Term, issuer: str, period: Period, passage: Passage) -> Iterator[Fact]:
    """Yield each figure whose sentence calls it by the term's name and nothing narrower, in the period wanted."""
    own = timing.latest([Period(passage.metadata.get("fiscal_year"), passage.metadata.get("fiscal_quarter"))])
    for sentence in passage_sentences(passage.text):
        text = _PEOPLE.sub("employees", sentence) if "employ" in sentence else sentence
        if not _mentions(term, text) or _NOT_A_FACT.search(text):
            continue
        periods = list(find_periods(text))
        figures = [f for f in find_figures(text) if not any(p.start <= f.start < p.end for p in periods)]
        blanked = blank(text, periods)
        for figure in figures:
            if _in_unit(term, figure.quantity) and _is_named(term, blanked, figure):
                printed = _period_of(figure, figures, periods, own, passage)
                if printed and timing.is_same(printed, period):
                    yield Fact(term.name, issuer, printed, figure.quantity, passage, sentence)
                    break  # What follows in the sentence is a part of it, or last year's.


def _mentions(term: Term, text: str) -> bool:
    if term.item and not term.qualifier:
        return any(mention.item == term.item for mention in vocabulary().find(text))
    return bool(term.words) and (term.qualifiers if term.item else term.words) <= telling_words(text)


def _in_unit(term: Term, quantity: Quantity) -> bool:
    if term.item is None:
        return not (term.is_rate and quantity.currency)
    if quantity.unit is Unit.PERCENT:
        return term.item.measure is Measure.PERCENT
    return bool(quantity.currency) == (term.item.measure in (Measure.MONEY, Measure.PER_SHARE))


def _is_named(term: Term, sentence: str, figure: Figure) -> bool:
    before, after = sentence[: figure.start], sentence[figure.end :]
    if link := _IS.search(before):
        subject = _CLAUSE_START.sub("", _ASIDE.sub("", before[: link.start()]))
        if _is_just(term, subject, _GRAMMAR):
            return True
    counted = _COUNTED.match(after) if figure.quantity.unit is Unit.AMOUNT and not figure.quantity.currency else None
    return bool(counted and _is_just(term, _AFTER_THE_NOUN.sub("", counted[1]), _COUNTING))


def _is_just(term: Term, phrase: str, harmless: frozenset[str]) -> bool:
    """Whether a phrase names the term and adds nothing to it."""
    if not _mentions(term, phrase):
        return False
    mentions = [mention for mention in vocabulary().find(phrase) if mention.item == term.item]
    return (bool(mentions) or not term.item) and not telling_words(cut_out(phrase, mentions)) - term.words - harmless


def _period_of(
    figure: Figure, figures: Sequence[Figure], periods: Sequence[PeriodMention], own: Period | None, passage: Passage
) -> Period | None:
    """The first period that the sentence names belongs to its first figure. With none, it is the filing's own."""
    named = [mention for mention in periods if mention.period.fiscal_year]
    if not named:
        return replace(periods[0].period, year=own.year) if own and periods else own
    earlier = [mention for mention in named if mention.end <= figure.start]
    if not earlier and len(named) > 1 and any(f.start < figure.start and f.quantity.currency for f in figures):
        return None
    period = (earlier[-1] if earlier else named[0]).period
    closes_the_filing = period.end and str(period.end) == str(passage.metadata.get("period_end"))
    if own and closes_the_filing:
        return Period(own.year, own.quarter, period.months, period.end)
    return period
