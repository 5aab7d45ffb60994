"""What the filings themselves say that a question's abbreviations stand for."""

import re

import numpy as np

from finrag.index.postings import OFFSET_BITS
from finrag.index.search_scope import SearchScope
from finrag.index.terms import terms
from finrag_core.assertions.acronyms import defined_as
from finrag_core.finance.vocabulary import vocabulary

FIRST_USES = 3
"""A filing defines an abbreviation where it first uses it."""

_SHORT = re.compile(r"\b[A-Z][A-Z&]{1,5}(?=s?\b)")


def spelt_out(scope: SearchScope, subject: str) -> list[str]:
    """The long form of each abbreviation that the vocabulary does not know and a filing defines."""
    unknown = {
        terms(short)[0]: short
        for short in _SHORT.findall(subject)
        if terms(short) and not any(vocabulary().find(short))
    }
    found = []
    for term, places in scope.places(unknown).items() if unknown else ():
        first = scope.fetch(np.unique(places >> OFFSET_BITS)[:FIRST_USES].tolist()).values()
        found += list(filter(None, (defined_as(unknown[term], chunk.text) for chunk in first)))[:1]
    return found
