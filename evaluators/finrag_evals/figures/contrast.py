"""What tells two facts apart, and which of the two an answer's words take the side of.

A sound claim that ranks another fact first mostly has some word for its own, if only a sentence away.
"""

from collections.abc import Mapping

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.facts.naming import Wording, name_of
from finrag_core.finance.timing import fits
from finrag_core.weights import Features
from finrag_evals.figures.claims import Claim
from finrag_evals.figures.sheet import Sheet

Closeness = Mapping[str, float]
"""How closely each term belongs to a figure, from 0 to 1."""

_BY_PLACE = {"own": 0.9, "carried": 0.7, "heading": 0.6, "lead": 0.5, "sentence": 0.5, "question": 0.5}
_ELSEWHERE = 0.2
_AROUND = 0.4


def contrast(claim: Claim, match: Fact, rival: Fact, sheet: Sheet) -> Features:
    """For each of the two: how much of what only it is called the answer says, how much not, and where its period."""
    wording, lexis = sheet.rankings[claim.position].wording, sheet.ranker.lexis
    said = dict.fromkeys(sheet.terms, _ELSEWHERE)
    said |= {term: _BY_PLACE.get(place, 2 * _ELSEWHERE) for term, place in wording.places.items()}
    said |= dict.fromkeys(map(lexis.spelling, claim.query.closest), 1.0)
    names = _called(match, wording), _called(rival, wording)
    found: Features = {}
    for role, fact, own, other in (("match", match, *names), ("rival", rival, *names[::-1])):
        only = {term: own[term] - other.get(term, 0) for term in sorted(own) if own[term] > other.get(term, 0)}
        support = [lexis.size([term]) * lead * said.get(term, 0) for term, lead in only.items()]
        found[f"words for the {role}"] = 1 + sum(support)
        found[f"best word for the {role}"] = 1 + max(support, default=0)
        found[f"unsaid words of the {role}"] = 1 + lexis.size(one for one in only if own[one] == 1 and one not in said)
        found[f"period of the {role} is named"] = _where_named(fact, claim, sheet)
    found["words favour the rival"] = 10 + found["words for the rival"] - found["words for the match"]
    found["only the period differs"] = 1 + (names[0] == names[1])
    return found


def _called(fact: Fact, wording: Wording) -> Closeness:
    name = name_of(fact)
    if isinstance(fact, TableFact):
        own, around = name.label | name.column | name.around | wording.synonyms(fact.row), name.title
    else:
        assert isinstance(fact, ProseFact)
        own, around = name.label | fact.phrase.closest, name.around
    return dict.fromkeys(around, _AROUND) | dict.fromkeys(own, 1.0)


def _where_named(fact: Fact, claim: Claim, sheet: Sheet) -> int:
    """From 5 for the claim's own words, by way of its sentence, the question and the rest, to 1 for nowhere."""
    if not fact.period:
        return 0
    places = claim.query.stated, claim.span, sheet.answer.periods, sheet.periods
    return next((5 - at for at, periods in enumerate(places) if periods and fits(fact.period, periods)), 1)
