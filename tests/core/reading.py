"""A passage's facts, in forms that a test can compare."""

from finrag_core.facts import Facts, Passage


def facts(text):
    return list(Facts([Passage(text)]))


def at(text, digits):
    """The one fact that stands where some digits first do."""
    start = text.index(digits)
    [fact] = [fact for fact in facts(text) if fact.start <= start < fact.end]
    return fact


def told(text):
    """Each fact's quantity and period."""
    return [(str(fact.quantity), str(fact.period)) for fact in facts(text)]
