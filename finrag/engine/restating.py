"""When a model may restate a question for the reader, and whether its restatement still asks the same."""

from finrag.engine.questions import Goal, Request
from finrag.engine.reader.needs import PassageWords, terms_said
from finrag_core import lexicon


def is_unread(request: Request) -> bool:
    """Whether a question may want a figure, and says which in words that are neither a line item nor a name."""
    if request.wants_words or request.event or request.across or request.goal in (Goal.OPINION, Goal.MARKET_DATA):
        return False
    needs = [need for term in request.terms for need in PassageWords(()).needs(term.text)]
    return not request.statement and (not needs or any(not need.is_firm for need in needs))


def asks_the_same(original: Request, restated: Request) -> bool:
    """The issuers and periods must stay, and so must each word that narrows the figure. None may be added."""
    ours, theirs = (PassageWords(()).needs(request.subject) for request in (original, restated))
    said, was_said = terms_said(restated.subject), terms_said(original.subject)
    is_kept = all(need.met_by(said) for need in ours if need.is_firm)
    is_added = any(need.kind == "name" and not need.met_by(was_said) for need in theirs)
    bases = {bool(lexicon.pattern("adjusted").search(one.subject)) for one in (original, restated)}
    scopes = [(set(one.issuers), one.when, one.guidance) for one in (original, restated)]
    return restated.wants_figures and is_kept and not is_added and len(bases) == 1 and scopes[0] == scopes[1]
