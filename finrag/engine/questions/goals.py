"""The wording that says what to do with a metric: look it up, compare it, or explain it."""

import re

from finrag.engine.questions.clauses import AUXILIARY, COUNT, count_of
from finrag.engine.questions.request import Goal
from finrag_core import lexicon

_UP, _DOWN = lexicon.fragment("rise"), lexicon.fragment("fall")
_MORE = rf"{lexicon.fragment('higher')}|highest|largest|greatest|biggest|most(?!\s+recent)|better"
_LESS = rf"{lexicon.fragment('lower')}|lowest|smallest|least|worse"
_YEAR_ON_YEAR = (
    r"y(?:ea)?r?[\s/-]?o(?:ver|n)?[\s/-]?y(?:ea)?r?|(?:the\s+)?(?:same\s+\w+\s+(?:of\s+|in\s+)?)?"
    r"(?:the\s+)?(?:(?:prior|previous|preceding)[\s-](?:fiscal\s+)?year|a\s+year\s+(?:ago|earlier)|year\s+before)"
)
_QUARTER_ON_QUARTER = (
    r"q(?:uarter)?[\s/-]?o(?:ver|n)?[\s/-]?q(?:uarter)?|sequential(?:ly)?"
    r"|(?:the\s+)?(?:prior|previous|preceding)\s+quarter"
)
_VERSUS = r"compar\w+(?:\s+(?:to|with|against))?|vs\.?|versus|against|relative\s+to|than"


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(alternatives)})(?!\w)")


QUARTER_ON_QUARTER = _any(_QUARTER_ON_QUARTER)
_OPINION = _any(
    r"should\s+(?:i|we|investors?|one)", r"(?:good|bad|safe|better)\s+(?:investment|buy|stock)", r"recommend",
    r"worth\s+(?:buying|investing)", r"(?:over|under)valued", r"price\s+target", r"predict",
)  # fmt: skip
_EXPLAIN = _any(
    r"why", r"dr[oi]ve[sn]?", r"drivers?", r"explain", r"describe", r"summari[sz]e", r"reasons?", r"caused?",
    r"factors", r"nature", r"purpose", r"say", r"said", r"mention(?:s|ed)?", r"discuss\w*", r"announce[ds]?",
    r"outline", r"guidance", r"outlook", r"expects?", r"polic(?:y|ies)", r"any",
)  # fmt: skip
_CAGR = _any(r"CAGR", r"compound(?:ed)?\s+annual\s+growth(?:\s+rate)?")
_SPAN = re.compile(
    rf"(?i)\b(?:(?:over|in|for)\s+the\s+)?(?:(?:last|past)\s+)?(?P<count>{COUNT})[\s-](?:fiscal\s+)?years?\b"
)
_AVERAGE = _any(r"(?:on\s+)?average(?:\s+of)?", r"mean")
_SUM = _any(r"combined", r"cumulative(?:ly)?", r"sum(?:\s+of)?", r"together", r"in\s+total")
_DIFFERENCE = _any(
    rf"how\s+much\s+(?:{_MORE}|less|{_LESS})", r"difference(?:\s+(?:in|between))?", r"gap", r"by\s+how\s+much"
)
_MOVE = _any(
    rf"(?:(?:percent(?:age)?|%)\s+)?(?:{_UP}|{_DOWN}|chang(?:e|ed|es|ing)|add(?:ed)?|trend\w*)(?:\s+rate)?",
    _YEAR_ON_YEAR,
    _QUARTER_ON_QUARTER,
)
_RELATIVE = re.compile(r"(?i)\bgr[oe]w|(?:percent(?:age)?|%)\s+(?:chang|increas|decreas|declin)|what\s+percent")
_COMPARE = _any(_VERSUS)
_HIGHER, _LOWER = _any(_MORE), _any(_LESS)
_CONFIRMS_UP, _CONFIRMS_DOWN = _any(_UP, _MORE, "positive"), _any(_DOWN, _LESS, "negative")
_SIGN = _any("positive", "negative")
_PARTS = re.compile(
    r"""(?ix)\b(?:(?P<region>geographic(?:al)?\s+(?:segment|region|area|market)|region|geograph(?:y|ie))
    |(?P<product>product(?:\s+(?:line|categor(?:y|ie)))?|categor(?:y|ie))
    |(?P<segment>(?:(?:business|operating|reportable)\s+)?segment|division))s?\b"""
)
_SPLIT = _any(r"break\s?down", r"broken\s+down", "split", "mix")
# In "more liquid by current ratio", the ratio is the measure and the adjective only names it.
_QUALITY = re.compile(r"(?i)\b(?:more|most|less|least)\s+[a-z]+\b(?=[^§]*\b(?:by|terms\s+of)\s+§)")
_YES_NO = re.compile(rf"(?i){AUXILIARY}\b|.*,\s*(?:correct|right|true)\W*$")


def goal_of(clause: str, *, issuers: int, periods: int, percent: bool) -> Goal:
    """`clause` must have its line items masked, since their names hold words such as "average"."""
    several = issuers > 1 or periods > 1
    cues = (
        (Goal.OPINION, _OPINION.search(clause)),
        (Goal.EXPLAIN, _EXPLAIN.search(clause)),
        (Goal.CAGR, _CAGR.search(clause)),
        (Goal.AVERAGE, _AVERAGE.search(clause) and (periods > 1 or _SPAN.search(clause))),
        (Goal.SUM, _SUM.search(clause) and (several or _SPAN.search(clause))),
        (Goal.DIFFERENCE, issuers > 1 and _DIFFERENCE.search(clause) and not _MOVE.search(clause)),
        (Goal.GROWTH, _MOVE.search(clause) and (percent or _RELATIVE.search(clause))),
        (Goal.CHANGE, _MOVE.search(clause) or (periods > 1 and _DIFFERENCE.search(clause))),
        (Goal.CHANGE, issuers < 2 and periods == 2 and is_yes_no(clause) and _COMPARE.search(clause)),
        (Goal.LOWEST, several and _LOWER.search(clause)),
        (Goal.HIGHEST, (several and _HIGHER.search(clause)) or (issuers > 1 and _COMPARE.search(clause))),
        (Goal.VALUE_AND_CHANGE, periods == 2 and _COMPARE.search(clause)),
    )
    return next((goal for goal, cue in cues if cue), Goal.VALUE)


def without_goal(clause: str, goal: Goal, *, checking: bool = False) -> str:
    """Drop the words that stated the goal. Those of other goals stay, to narrow the metric or fail it."""
    moved = (_MOVE, _DIFFERENCE, _COMPARE, _HIGHER, _LOWER, _SPAN, _any(r"what\s+percent(?:age)?", "fast(?:er|est)"))
    ranked = (_DIFFERENCE, _HIGHER, _LOWER, _COMPARE)
    patterns = {
        Goal.CAGR: (_CAGR, _SPAN),
        Goal.AVERAGE: (_AVERAGE, _SPAN),
        Goal.SUM: (_SUM, _SPAN),
        Goal.VALUE: (_SPAN, _SIGN, _SUM, *(ranked if checking else ())),
        **dict.fromkeys((Goal.GROWTH, Goal.CHANGE, Goal.VALUE_AND_CHANGE), moved),
        **dict.fromkeys((Goal.DIFFERENCE, Goal.HIGHEST, Goal.LOWEST), ranked),
    }
    if goal in (Goal.HIGHEST, Goal.LOWEST):
        clause = _QUALITY.sub(" ", clause)
    for pattern in patterns.get(goal, ()):
        clause = pattern.sub(" ", clause)
    return clause


def without_cause(clause: str) -> str:
    return without_goal(_EXPLAIN.sub(" ", clause), Goal.CHANGE)


def asks_total(clause: str) -> bool:
    return bool(_SUM.search(clause))


def asks_change(clause: str) -> bool:
    return bool(_MOVE.search(clause) or _COMPARE.search(clause))


def years_spanned(clause: str, goal: Goal) -> int | None:
    """The three of "3-year average" or "over the last three years", but not of "three-year notes"."""
    match = _SPAN.search(clause)
    counts = match and (
        goal in (Goal.CAGR, Goal.AVERAGE, Goal.SUM) or not match[0].lower().startswith(match["count"].lower())
    )
    return count_of(match["count"]) if match and counts else None


def breakdown_in(clause: str) -> tuple[str, Goal, str] | None:
    """For "which segment had the most ...?" or "... by segment": the kind of part, its order, and the other words."""
    if not (match := _PARTS.search(clause)):
        return None
    ranks = re.match(r"(?i)wh(?:ich|at)\b", clause) and (_LOWER.search(clause) or _HIGHER.search(clause))
    if not ranks and not clause[: match.start()].rstrip().lower().endswith(" by"):
        return None
    goal = Goal.LOWEST if _LOWER.search(clause) else Goal.HIGHEST
    return str(match.lastgroup), goal, _SPLIT.sub(" ", _PARTS.sub(" ", clause))


def is_yes_no(clause: str) -> bool:
    return bool(_YES_NO.match(clause))


def wants_least(clause: str) -> bool:
    return bool(_LOWER.search(clause))


def expected_sign(clause: str) -> int:
    """1 for "did it rise?", -1 for "did it fall?", and 0 for "did it rise or fall?"."""
    return bool(_CONFIRMS_UP.search(clause)) - bool(_CONFIRMS_DOWN.search(clause))
