"""Figures that running text states, such as "we had 164,000 employees" or "backlog was $3.1 billion"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from finrag.engine.reader.found import Found
from finrag_core import lexicon
from finrag_core.facts import PassageFacts, ProseFact
from finrag_core.finance import timing
from finrag_core.finance.periods import Period, find_periods
from finrag_core.finance.quantities import Quantity, Unit
from finrag_core.finance.vocabulary import Measure, vocabulary
from finrag_core.mentions.subjects import Subject
from finrag_core.text.places import blank, cut_out
from finrag_core.text.words import telling_words
from finrag_evals import Passage

_ABOUT = rf"(?:(?:{lexicon.fragment('roughly')}|over|more\s+than|a\s+record|a\s+total\s+of)\s+)?"
_MOVED = rf"(?:{lexicon.fragment('rise')}|{lexicon.fragment('fall')})"
# What links a subject to its figure: "was", "totaled", "of", "rose 8% to".
_IS = re.compile(
    rf"""(?ix)(?:\b(?:was|were|is|are|of|total+ed|total+ing|amounted\s+to|stood\s+at|reached|came\s+to)
    |\b{_MOVED}\b[^;]{{0,50}}?(?<!compared\ )\bto)\s+{_ABOUT}$"""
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
_HYPOTHETICAL = re.compile(r"(?i)\b(?:would|may|could|up\s+to|pro\s+forma)\b")


def stated_facts(term: Subject, issuer: str, period: Period, origin: PassageFacts) -> Iterator[Found]:
    """Yield each reported figure of the period that a sentence calls by the term's name, and nothing narrower."""
    contents, passage = origin.contents, origin.passage
    for at, (start, end) in enumerate(contents.sentences):
        sentence = contents.text[start:end].strip(" •·▪")
        if sentence.startswith("|") or not _mentions(term, _with_employees(sentence)) or _HYPOTHETICAL.search(sentence):
            continue
        for fact in origin.in_sentence(at).values():
            if fact.basis.is_reported and _in_unit(term, fact.quantity) and _is_named(term, fact):
                printed = _period_of(fact, passage)
                if printed and timing.is_same(printed, period):
                    yield Found(term.name, issuer, printed, fact.quantity, passage, sentence)
                    break  # What follows in the sentence is a part of it, or last year's.


def _with_employees(text: str) -> str:
    """Write "employed 900 people" as "employed 900 staff", padded so that all offsets stay."""
    return _PEOPLE.sub(lambda people: "staff".ljust(len(people[0])), text) if "employ" in text else text


def _mentions(term: Subject, text: str) -> bool:
    if term.item and not term.qualifier:
        return any(mention.item == term.item for mention in vocabulary().find(text))
    return bool(term.words) and (term.qualifiers if term.item else term.words) <= telling_words(text)


def _in_unit(term: Subject, quantity: Quantity) -> bool:
    if term.item is None:
        return not (term.is_rate and quantity.currency)
    if quantity.unit is Unit.PERCENT:
        return term.item.measure is Measure.PERCENT
    return bool(quantity.currency) == (term.item.measure in (Measure.MONEY, Measure.PER_SHARE))


def _is_named(term: Subject, fact: ProseFact) -> bool:
    figure = fact.phrase.figure
    sentence = _with_employees(blank(fact.sentence, find_periods(fact.sentence)))
    before, after = sentence[: figure.start], sentence[figure.end :]
    if link := _IS.search(before):
        subject = _CLAUSE_START.sub("", _ASIDE.sub("", before[: link.start()]))
        if _is_just(term, subject, _GRAMMAR):
            return True
    counted = _COUNTED.match(after) if figure.quantity.unit is Unit.AMOUNT and not figure.quantity.currency else None
    return bool(counted and _is_just(term, _AFTER_THE_NOUN.sub("", counted[1]), _COUNTING))


def _is_just(term: Subject, phrase: str, harmless: frozenset[str]) -> bool:
    """Whether a phrase names the term and adds nothing to it."""
    if not _mentions(term, phrase):
        return False
    mentions = [mention for mention in vocabulary().find(phrase) if mention.item == term.item]
    return (bool(mentions) or not term.item) and not telling_words(cut_out(phrase, mentions)) - term.words - harmless


def _period_of(fact: ProseFact, passage: Passage) -> Period | None:
    """The period that its own sentence gives it or, with none, the filing's."""
    own = timing.latest([Period(passage.metadata.get("fiscal_year"), passage.metadata.get("fiscal_quarter"))])
    dating, named = fact.phrase.dating, [found.period for found in find_periods(fact.sentence)]
    if not any(period.fiscal_year for period in named):
        return None if dating.comparative or not own else replace(named[0], year=own.year) if named else own
    period = fact.period if dating.stated else None
    if own and period and str(period.end) == str(passage.metadata.get("period_end")):
        return Period(own.year, own.quarter, period.months, period.end)
    return period
