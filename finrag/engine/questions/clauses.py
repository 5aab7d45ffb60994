"""Finds, in a wordy question, the clause that asks, the formulas that it defines and the format it wants."""

import re
from collections.abc import Iterator

from finrag.engine.text import question_sentences
from finrag_evals.finance.period_clues import COUNTS
from finrag_evals.finance.quantities import CURRENCY_CODES, SCALES
from finrag_evals.finance.vocabulary import vocabulary

_COUNTS = ("zero", *COUNTS)
COUNT = rf"(?:\d{{1,2}}|{'|'.join(_COUNTS)})"
AUXILIARY = r"(?:did|does|do|is|was|were|are|has|have|had)"

_OPENER = re.compile(
    rf"(?i)(?:^|[,:;]\s*)(?:please\s+)?((?:by\s+)?(?:what|how|which|whose|who|why|when|where|calculate|compute|compare"
    rf"|give|tell|show|list|describe|explain|summari[sz]e|should|will|would|can|could|{AUXILIARY})\b.*)"
)
_STATEMENT = (
    r"(?:(?:income|cash\s+flows?|P&L|financial)\s+statements?|balance\s+sheets?"
    r"|statements?\s+of\s+(?:income|operations|earnings|cash\s+flows?|financial\s+position))"
)
_DOCUMENT = (
    r"(?:annual\s+report|(?:form\s+)?(?:10-?[KQ]|8-?K)|earnings\s+(?:release|report|call)|filings?|report(?=\W*$))"
)
_SOURCE = re.compile(
    rf"""(?ix)\b(?:(?:as\s+)?(?:listed|shown|reported|stated|mentioned|outlined|disclosed)\s+)?
    (?:(?:according\s+to|based\s+on|from|in|on|per|using|within|and)\s+)?(?:(?:the|its|their|latest|most\s+recent)\s+)*
    (?:{_STATEMENT}|{_DOCUMENT})\b"""
)
_CURRENCY_NAMES = {"dollar": "USD", "euro": "EUR", "pound": "GBP", "yen": "JPY", "franc": "CHF"}
_CURRENCY = rf"(?:{'|'.join(CURRENCY_CODES)}|(?:US\s+|U\.S\.\s+)?(?:{'|'.join(_CURRENCY_NAMES)})s?)"
_UNITS = re.compile(
    rf"""(?ix)\b(?:(?:expressed|measured|stated)\s+)?in\s+(?:units\s+of\s+)?
    (?=\$|{_CURRENCY}|thousand|million|billion|percent)
    (?:\$\s*)?(?P<before>{_CURRENCY}\b)?\s*(?P<scale>thousand|million|billion|percent(?:age(?:\s+terms)?)?)?s?
    (?:\s+of\s+(?P<after>{_CURRENCY}))?"""
)
_ROUNDING = re.compile(
    rf"""(?ix)(?:\b(?:and\s+)?round(?:ed|ing)?\s+(?:\w+\s+){{0,2}}?)?\b(?:to|with)\s+
    (?:(?P<places>{COUNT})\s+decimals?(?:\s+(?:places?|points?))?
      |the\s+nearest\s+(?:whole\s+\w+|integer|percent|day|(?P<scale>thousand|million|billion)))"""
)
_POINTS = re.compile(r"(?i)(?:\bin\s+|(?<=many\s))(?:(?P<basis>basis\s+points|bps)|percentage\s+points)\b")
# Our ratios use average balances anyway, and "income/(expense)" is one line with either sign.
_RESTATING = re.compile(r"(?i),?\s+using\s+average\s+\w+(?:\s+(?:assets|equity))?|/\s*\((?:loss|expense|benefit)\w*\)")
_DEFINITIONS = (
    re.compile(r"(?i)^(?P<name>.{2,60}?)\s+(?:here\s+)?is\s+(?:defined|calculated|computed)\s+as:?\s+(?P<formula>.+)"),
    re.compile(r"(?i)^(?:define|calculate|compute)\s+(?P<name>.{2,60}?)\s+as:?\s+(?!an?\s+(?:%|perc))(?P<formula>.+)"),
    re.compile(r"(?i)^(?:where\s+)?(?P<name>[^=]{2,60}?)\s*=\s*(?P<formula>.+)"),
)
_INLINE_DEFINITION = re.compile(r"(?i)[,(]?\s*\b(?:defined|calculated|computed)\s+as:?\s+(?P<formula>.+)")
_NUMERATOR = re.compile(
    r"(?i)\s*\busing\s+(?P<top>.+?)\s+as\s+the\s+numerator\s+and\s+(?P<bottom>.+?)\s+as\s+the\s+denominator"
)


def count_of(text: str) -> int:
    return int(text) if text.isdigit() else _COUNTS.index(text.lower())


def asking_clause(text: str) -> str:
    """The part that asks, from its question word on: role play and instructions around it are left out."""
    sentences = question_sentences(text) or [""]
    every = [sentence for sentence in sentences if not _definition(sentence)] or sentences
    asking = [(sentence, match[1]) for sentence in every if (match := _OPENER.search(sentence))]
    questions = [pair for pair in asking if pair[0].endswith("?")] or asking
    if not questions:
        return every[0]
    sentence, clause = questions[0]
    if clause.lower().startswith(("when", "where")) and (
        later := re.search(r"(?i),\s*((?:what|how|which)\b.*)", clause)
    ):
        clause = later[1]
    lead = sentence.removesuffix(clause)
    # "For the Services segment, what was revenue?" and "Excluding tax, ..." narrow what is asked.
    narrows = re.match(r"(?i)(?:for|in|excluding|including|without|if)\b(?!\s+agreement)", lead)
    return f"{clause.rstrip('?')} {lead}" if narrows and not _SOURCE.search(lead) else clause


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Yield the name and formula of each sentence such as "ROA is defined as: ..."."""
    for sentence in question_sentences(text):
        if match := _definition(sentence):
            yield match["name"], match["formula"].rstrip(".")


def split_definition(clause: str) -> tuple[str, str | None]:
    """Take a formula out of the clause itself, as in "the quick ratio, defined as ..."."""
    if match := _NUMERATOR.search(clause):
        return clause[: match.start()], f"({match['top']}) / ({match['bottom']})"
    if match := _INLINE_DEFINITION.search(clause):
        formula = match["formula"].rstrip("?. ")
        return clause[: match.start()], formula[:-1] if formula.count(")") > formula.count("(") else formula
    return clause, None


def without_instructions(clause: str) -> str:
    """Drop what says where to look and how to format, and the asides that only restate."""
    for pattern in (_SOURCE, _UNITS, _ROUNDING, _POINTS, _RESTATING):
        clause = pattern.sub(" ", clause)
    return re.sub(r"(?<=[\w%.)])\s*[(\[]([^()\[\]]*)[)\]]", _aside, clause)


def wanted_scale(text: str) -> int | None:
    words = (match["scale"] for pattern in (_UNITS, _ROUNDING) for match in pattern.finditer(text))
    return next((SCALES[word.lower()] for word in words if word and word.lower() in SCALES), None)


def wanted_decimals(text: str) -> int | None:
    match = _ROUNDING.search(text)
    return None if not match else count_of(match["places"]) if match["places"] else 0


def wanted_currency(text: str) -> str | None:
    for match in _UNITS.finditer(text):
        if name := match["before"] or match["after"]:
            return _CURRENCY_NAMES.get(name.split()[-1].lower().removesuffix("s"), name.upper())
    return None


def wants_percent(text: str) -> bool:
    return any((match["scale"] or "").lower().startswith("percent") for match in _UNITS.finditer(text))


def wants_basis_points(text: str) -> bool:
    return any(match["basis"] for match in _POINTS.finditer(text))


def skips_missing(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:not available|missing|unavailable)\b[^.]*\b(?:exclude|skip|leave|ignore)", text))


def _definition(sentence: str) -> re.Match[str] | None:
    matches = (pattern.match(sentence) for pattern in _DEFINITIONS)
    return None if sentence.endswith("?") else next(filter(None, matches), None)


def _aside(match: re.Match[str]) -> str:
    before, inside = match.string[: match.start()], match[1].strip()
    if re.search(r"(?i)\b(?:by|less|minus|plus|times|of|average|x)$", before):
        return match[0]
    narrows = re.match(r"(?i)(?:excl|incl|ex\b|without|before|after|only|adjusted|non)", inside)
    restates = (
        re.fullmatch(r"[A-Z&/%\s]{0,8}", inside)
        or re.match(r"(?i)(?:as|using|formerly|within|and|or|i\.e|also|now)\b", inside)
        or any(vocabulary().find(inside))
    )
    return " " if restates and not narrows else f" {inside} "
