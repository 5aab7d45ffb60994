"""The wording that says what to do with a metric: look it up, compare it, or explain it."""

import re

from finrag.engine.questions.asking_clause import AUXILIARY, COUNT, count_of
from finrag.engine.questions.request import Goal
from finrag_core import lexicon

# "End up", "up front" and "write-down" are no movements, and nor is a word of a name.
_NO_MOVEMENT = (
    r"(?!(?<!\bwas\s)(?<!\bwere\s)(?<!\bis\s)(?<!\bare\s)(?<!\bgo\s)(?<!went\s)(?<!§\s)(?<!\bor\s)(?<!\s\s)(?:up|down)\b(?!\s+(?:or|from|y|vs|by|how|in\s+Issuer))"
    r"|up[\s-]?front|up\s+to\b|fall\w*\s+due\b|(?-i:(?<=\s)[A-Z]\w+\s+[A-Z][a-z]))"
)
_UP, _DOWN = (_NO_MOVEMENT + lexicon.fragment(way) for way in ("rise", "fall"))
_MORE = rf"{lexicon.fragment('higher')}|highest|largest|greatest|biggest|fastest|most(?!\s+recent)|better|best"
_LESS = rf"{lexicon.fragment('lower')}|lowest|smallest|slowest|least|worse|worst"
_VERSUS = r"compar\w+(?:\s+(?:to|with|against))?|vs\.?|versus|against|relative\s+to|than"


def _any(*alternatives: str) -> re.Pattern[str]:
    return lexicon.compiled(rf"(?i)\b(?:{'|'.join(alternatives)})(?!\w)")


_EXPLAIN = lexicon.pattern("asks_for_an_account")
_TREND = lexicon.pattern("asks_for_a_trend")
_TABLE = lexicon.pattern("asks_for_a_table")
_CAGR = _any(r"CAGR", r"compound(?:ed)?\s+annual\s+growth(?:\s+rate)?")
_SPAN = lexicon.compiled(
    rf"(?i)\b(?:(?:over|in|for)\s+the\s+)?(?:(?:last|past)\s+)?(?P<count>{COUNT})[\s-](?:fiscal\s+)?years?\b"
)
_AVERAGE = _any(r"(?:on\s+)?average(?:\s+of)?", r"mean")
_SUM = _any(r"add\s+up", r"combined", r"cumulative(?:ly)?", r"sum(?:\s+of)?", r"together", r"in\s+total")
_DIFFERENCE = _any(
    rf"how\s+(?:much|many\s+dollars)\s+(?:{_MORE}|less|{_LESS})",
    r"difference(?:\s+(?:in|between))?",
    r"gap",
    r"by\s+how\s+much",
)
_MOVE = _any(
    rf"(?:(?:percent(?:age)?|pct|%)\s+)?(?:{_UP}|{_DOWN}|{_NO_MOVEMENT}chang(?:e|ed|es|ing)|chg|add(?:ed)?(?!\s+up|-)|moved?|delta|(?<=§\s)build|narrow|cut|c[ao]me\s+down)(?:\s+rate)?",
    lexicon.fragment("year_on_year"),
    lexicon.fragment("quarter_on_quarter"),
)
_RELATIVE = re.compile(
    r"(?i)\bgr[oe]w|(?:percent(?:age)?|pct|%)\s+(?:chang|increas|decreas|declin|drop|fall|ris)|what\s+percent|%\W*$|\by/?o?y\b(?!.*(?:chang|much))"
)
_COMPARE = _any(_VERSUS)
_HIGHER, _LOWER = _any(_MORE), _any(_LESS)
_CONFIRMS_UP, _CONFIRMS_DOWN = _any(_UP, _MORE, "positive"), _any(_DOWN, _LESS, "negative")
_SIGN = _any("positive", "negative")
_PARTS = re.compile(
    r"""(?ix)\b(?:(?P<region>geographic(?:al)?\s+(?:segment|region|area|market)|region|geograph(?:y|ie))
    |(?P<product>product(?:\s+(?:line|categor(?:y|ie)))?|categor(?:y|ie))
    |(?P<segment>(?:(?:business|operating|reportable)\s+)?segment|division))s?\b"""
)
# In "more liquid by current ratio", the ratio is the measure and the adjective only names it.
_QUALITY = re.compile(r"(?i)\b(?:more|most|less|least)\s+[a-z]+\b(?=[^§]*\b(?:by|terms\s+of)\s+§)")
_HOW = re.compile(r"(?i)how\s+(?:has|have)\b")
_YES_NO = lexicon.compiled(rf"(?i)(?:{AUXILIARY}|any)\b|.*,\s*(?:correct|right|true)\W*$")


def goal_of(clause: str, *, issuers: int, periods: int, is_range: bool, percent: bool) -> Goal:
    """`clause` must have its line items masked, since their names hold words such as "average"."""
    several = issuers > 1 or periods > 1
    cues = (
        (Goal.OPINION, lexicon.pattern("asks_for_advice").search(clause)),
        (Goal.EXPLAIN, _EXPLAIN.search(clause)),
        (
            Goal.VALUE,
            re.search(r"(?i)\b(?:would|could)\s+Issuer", clause) and not several,
        ),  # What may happen is printed.
        (Goal.CAGR, _CAGR.search(clause)),
        (Goal.AVERAGE, _AVERAGE.search(clause) and (periods > 1 or _SPAN.search(clause))),
        (Goal.SUM, _SUM.search(clause) and not _RELATIVE.search(clause) and (several or _SPAN.search(clause))),
        (
            Goal.TREND,
            _TREND.search(clause)
            or (periods > 2 and _MOVE.search(clause))
            or (is_range and not is_yes_no(clause) and _HOW.match(clause)),
        ),
        (Goal.DIFFERENCE, issuers > 1 and _DIFFERENCE.search(clause) and not _MOVE.search(clause)),
        (Goal.GROWTH, _MOVE.search(clause) and (percent or _RELATIVE.search(clause)) and "many dollars" not in clause),
        (Goal.CHANGE, _MOVE.search(clause) or (periods > 1 and _DIFFERENCE.search(clause))),
        (Goal.CHANGE, issuers < 2 and periods == 2 and is_yes_no(clause) and _COMPARE.search(clause)),
        (Goal.LOWEST, several and _LOWER.search(clause)),
        (Goal.HIGHEST, (several and _HIGHER.search(clause)) or (issuers > 1 and _COMPARE.search(clause))),
        (Goal.VALUE_AND_CHANGE, periods == 2 and _COMPARE.search(clause)),
    )
    return next((goal for goal, cue in cues if cue), Goal.VALUE)


def without_goal(clause: str, goal: Goal, *, checking: bool = False) -> str:
    """Drop the words that stated the goal. Those of other goals stay, to narrow the metric or fail it."""
    moved = (
        _MOVE,
        _SUM,
        _DIFFERENCE,
        _COMPARE,
        _HIGHER,
        _LOWER,
        _SPAN,
        _any(r"what\s+percent(?:age)?", "faster", r"%(?=\W*$)"),
    )
    ranked = (_DIFFERENCE, _HIGHER, _LOWER, _COMPARE)
    patterns = {
        Goal.CAGR: (_CAGR, _SPAN),
        Goal.AVERAGE: (_AVERAGE, _SPAN),
        Goal.SUM: (_SUM, _SPAN),
        Goal.VALUE: (_SPAN, _SIGN, _SUM, _TABLE, _COMPARE, *(ranked if checking else ())),
        Goal.TREND: (_TREND, _TABLE, *moved),
        **dict.fromkeys((Goal.GROWTH, Goal.CHANGE, Goal.VALUE_AND_CHANGE), moved),
        **dict.fromkeys((Goal.DIFFERENCE, Goal.HIGHEST, Goal.LOWEST), ranked),
    }
    if goal in (Goal.HIGHEST, Goal.LOWEST):
        clause = _QUALITY.sub(" ", clause)
    if goal is Goal.GROWTH:
        clause = re.sub(r"%(?!\s+of)", " ", clause)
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
        goal in (Goal.CAGR, Goal.AVERAGE, Goal.SUM, Goal.TREND)
        or not match[0].lower().startswith(match["count"].lower())
    )
    return count_of(match["count"]) if match and counts else None


def breakdown_in(clause: str) -> tuple[str, Goal, str] | None:
    """For "which segment had the most ...?" or "... by segment": the kind of part, its order, and the other words."""
    if not (match := _PARTS.search(clause)):
        return None
    ranks = re.match(r"(?i)wh(?:ich|at)\b", clause) and (_LOWER.search(clause) or _HIGHER.search(clause))
    if not ranks and not clause[: match.start()].rstrip().lower().endswith((" by", " each")):
        return None
    goal = Goal.LOWEST if _LOWER.search(clause) else Goal.HIGHEST
    return str(match.lastgroup), goal, _TABLE.sub(" ", _PARTS.sub(" ", clause))


def is_yes_no(clause: str) -> bool:
    return bool(_YES_NO.match(clause))


def wants_least(clause: str) -> bool:
    return bool(_LOWER.search(clause))


def expected_sign(clause: str) -> int:
    """1 for "did it rise?", -1 for "did it fall?", and 0 for "did it rise or fall?"."""
    return bool(_CONFIRMS_UP.search(clause)) - bool(_CONFIRMS_DOWN.search(clause))
