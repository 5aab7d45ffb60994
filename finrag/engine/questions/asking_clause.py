"""Finds, in a wordy question, the clause that asks, the formulas that it defines and the format it wants."""

import re
from collections.abc import Iterator, Sequence

from finrag.engine.questions.figure_names import ISSUER
from finrag_core import lexicon
from finrag_core.finance.currencies import CURRENCY_CODES, currency_code
from finrag_core.finance.number_words import NUMBER_WORDS
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.questions import read_question
from finrag_core.text.sentences import split_sentences

_COUNTS = tuple(NUMBER_WORDS)
COUNT = rf"(?:\d{{1,2}}|{'|'.join(_COUNTS)})"
CLOSING = r"(?:ending|closing|(?:year|period)[\s-]end|end[\s-]of[\s-](?:year|period))"
AUXILIARY = lexicon.fragment("opens_a_yes_or_no")

_OPENER = lexicon.compiled(
    rf"(?i)(?:^|[,:;]\s*|\s[-–—]\s+)(?:please\s+)?((?:by\s+)?(?:what|how|which|whose|who|why|when|where|calculate|compute|compare"
    rf"|give|tell|show|list|describe|explain|summari[sz]e|should|will|would|can|could|{AUXILIARY})\b.*)"
)
_PREAMBLE = re.compile(
    r"(?i)\b(?:I|you|me|my|we|as\s+an?|quick\w*|question|hey|hi|using|bas(?:ed|ing)|according|consider\w*|answer)\b"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|its|that|this|they|them|those|why|come)\b")
_WANTING = re.compile(r"(?i)\b(?:I|we)\s+(?:need|want|would\s+like)\s+(?:to\s+know\s+)?(?!to\b)")
_CONDITION = re.compile(
    r"(?i)(?:please\s+)?(?:exclud|leave\s+out|strip\s+out|adjust\s+for|(?:do\s+not|don't)\s+(?:include|count)"
    r"|annuali[sz]e|(?:assume|use)\s+(?:an?\s+)?(?!365)\d)"
)
_STATEMENT = lexicon.fragment("statement_name")
_DOCUMENT = rf"(?:{lexicon.fragment('document_name')}|earnings\s+(?:release|report|call)|filings?|report(?=\W*$))"
_SCALE = lexicon.fragment("scale_name")
_SOURCE = lexicon.compiled(
    rf"""(?ix)\b(?:(?:as\s+)?(?:listed|shown|reported|stated|mentioned|outlined|disclosed)\s+)?
    (?:(?:according\s+to|based\s+on|from|in|on|per|using|within|and)\s+)?(?:(?:the|its|their|latest|most\s+recent)\s+)*
    (?:{_STATEMENT}|{_DOCUMENT})s?\b"""
)
_SHORT_NAMES = {"pound": "GBP", "franc": "CHF", "rmb": "CNY"}
_CURRENCY = rf"(?:{'|'.join(CURRENCY_CODES)}|(?:{lexicon.fragment('currency_name')}|{'|'.join(_SHORT_NAMES)})s?)"
_UNITS = lexicon.compiled(
    rf"""(?ix)\b(?:(?:expressed|measured|stated)\s+)?in\s+(?:units\s+of\s+)?
    (?=\$|{_CURRENCY}|{_SCALE}|percent)
    (?:\$\s*)?(?P<before>{_CURRENCY}\b)?\s*(?P<scale>{_SCALE}|percent(?:age(?:\s+terms)?)?)?s?
    (?:\s+of\s+(?P<after>{_CURRENCY}))?"""
)
_ROUNDING = lexicon.compiled(
    rf"""(?ix)(?:\b(?:and\s+)?round(?:ed|ing)?\s+(?:\w+\s+){{0,2}}?)?\b(?:to|with)\s+
    (?:(?P<places>{COUNT})\s+decimals?(?:\s+(?:places?|points?))?
      |the\s+nearest\s+(?:whole\s+\w+|integer|percent|day|{_SCALE}))"""
)
_FORMAT = re.compile(
    r"(?i),?\s*\b(?:expressed\s+)?as\s+a\s+(?:(?P<percent>percent(?:age)?\b|%)(?!\s+of)|decimal\b)|(?P<terms>\bin\s+%(?:\s+terms)?|percentage[\s-]wise)"
)
_POINTS = re.compile(r"(?i)(?:\bin\s+|\bmany\s+)(?:(?P<basis>basis\s+points|bps)|percentage\s+points)\b")
# What a ratio is to use is read by `inputs_named`, and "income/(expense)" is one line with either sign.
_RESTATING = lexicon.compiled(
    rf"""(?ix),?\s+using\s+(?:average|{CLOSING})\s+\w+(?:\s+(?:assets|equity))?
    |/\s*\((?:loss|expense|benefit)\w*\)"""
)
_USING = lexicon.compiled(
    rf"(?i)\b(?:using|use)\s+(?P<inputs>(?:(?:the|total|unadjusted|average|{CLOSING})\s+)*(?P<first>[^?.:()]+))"
)
_ROLE = re.compile(r"(?i)\s+(?:research|analy|flow|invest|market)")
_OPERATOR = r"(?:\s[/+*×÷-]\s|\s(?:divided\s+by|plus|minus|less)\s)"
_DEFINITIONS = (
    re.compile(r"(?i)^(?P<name>.{2,60}?)\s+(?:here\s+)?is\s+(?:defined|calculated|computed)\s+as:?\s+(?P<formula>.+)"),
    re.compile(r"(?i)^(?:define|calculate|compute)\s+(?P<name>.{2,60}?)\s+as:?\s+(?!an?\s+(?:%|perc))(?P<formula>.+)"),
    re.compile(r"(?i)^(?:where\s+)?(?P<name>[^=]{2,60}?)\s*=\s*(?P<formula>.+)"),
    re.compile(rf"(?i)^(?P<name>)use\s+(?:(?:the|this)\s+formula:?\s+)?(?P<formula>.+{_OPERATOR}.+)"),
    re.compile(rf"(?i)^(?!wh|how)(?P<name>[^,:]{{2,40}}?)\s+(?:is|means|equals)\s+(?P<formula>.+{_OPERATOR}.+)"),
)
_PRONOUN = re.compile(r"(?i)(?:it|this|(?:the|this)\s+(?:ratio|metric|formula))?")
_INLINE_DEFINITION = re.compile(
    r"(?i)[,(]?\s*\b(?:(?:defined|calculated|computed)\s+as:?|where\s[^=]{2,60}=)\s+(?P<formula>.+)"
)
_BRACKETED_FORMULA = lexicon.compiled(rf"(?i)(?<=\w)\s*\((?:i\.e\.,?\s*)?(?P<formula>[^()]+{_OPERATOR}[^()]+)\)")
_AWAITS_OPERAND = re.compile(r"(?i)\b(?:by|less|minus|plus|times|of|average|x|is|was|calculate|compute)$")
_NUMERATOR = re.compile(
    r"(?i)\s*\busing\s+(?P<top>.+?)\s+as\s+the\s+numerator\s+and\s+(?P<bottom>.+?)\s+as\s+the\s+denominator"
)


def count_of(text: str) -> int:
    return int(text) if text.isdigit() else _COUNTS.index(text.lower())


def asking_clause(text: str) -> str:
    """The part that asks, from its question word on: role play and instructions around it are left out."""
    sentences = read_question(text).sentences or [""]
    every = [sentence for sentence in sentences if not _definition(sentence)] or sentences
    conditions = [
        sentence
        for sentence in split_sentences(text)[1:]
        if not _definition(sentence) and _CONDITION.match(sentence) and not skips_missing(text)
    ]
    return " ".join([_question_in(every), *conditions])


def _question_in(every: Sequence[str]) -> str:
    asking = [(sentence, match[1]) for sentence in every if (match := _OPENER.search(sentence))]
    questions = [pair for pair in asking if pair[0].endswith("?")] or asking
    if not questions:
        return next((parts[-1] for sentence in every if len(parts := _WANTING.split(sentence)) > 1), every[0])
    sentence, clause = questions[0]
    if clause.lower().startswith(("when", "where")) and (
        later := re.search(r"(?i),\s*((?:what|how|which)\b.*)", clause)
    ):
        clause = later[1]
    lead = sentence.removesuffix(clause)
    # "For the Services segment, what was revenue?" and "Excluding tax, ..." narrow what is asked.
    if lead.strip(" ,:;-–—") and not _SOURCE.search(lead) and (ISSUER in lead or not _PREAMBLE.search(lead)):
        clause = f"{clause.rstrip('?')} {lead}"
    # In "Quill took out a loan. How big is it?", the first sentence says what is asked about.
    earlier = [one for one in every[: every.index(sentence)] if ISSUER in one]
    return (
        f"{clause.rstrip('?')}, {earlier[-1]}"
        if earlier and ISSUER not in clause and _POINTS_BACK.search(clause)
        else clause
    )


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Yield the name and formula of each sentence such as "ROA is defined as: ...". "It" has no name."""
    for sentence in split_sentences(text):
        if match := _definition(sentence):
            yield "" if _PRONOUN.fullmatch(match["name"]) else match["name"], match["formula"].rstrip(".")
        for match in _BRACKETED_FORMULA.finditer(sentence):
            if (name := _item_at_the_end(sentence[: match.start()])) and _is_formula(match["formula"]):
                yield name, match["formula"]


def inputs_named(text: str) -> str:
    """What a ratio is to be computed from, as in "using ending inventory" but not "using an equity analyst's view"."""
    matches = _USING.finditer(_SOURCE.sub(" . ", text))
    return ", ".join(match["inputs"] for match in matches if _opens_with_an_item(match["first"]))


def _opens_with_an_item(text: str) -> bool:
    first = next(vocabulary().find(text), None)
    return bool(first and not first.start and not _ROLE.match(text, first.end))


def split_definition(clause: str) -> tuple[str, str | None]:
    """Take a formula out of the clause itself, as in "the quick ratio, defined as ..."."""
    if match := _NUMERATOR.search(clause):
        return clause[: match.start()], f"({match['top']}) / ({match['bottom']})"
    if match := _INLINE_DEFINITION.search(clause):
        formula = match["formula"].rstrip("?. ")
        return clause[: match.start()], formula[:-1] if formula.count(")") > formula.count("(") else formula
    if (match := _BRACKETED_FORMULA.search(clause)) and _is_formula(match["formula"]):
        before = clause[: match.start()]
        if not _AWAITS_OPERAND.search(before) and not _item_at_the_end(before):
            return before + clause[match.end() :], match["formula"]
    return clause, None


def _is_formula(aside: str) -> bool:
    """As "FY2022 - FY2023" is not."""
    return len(list(vocabulary().find(aside))) > 1


def _item_at_the_end(text: str) -> str | None:
    return next((text[mention.start :] for mention in vocabulary().find(text) if mention.end == len(text)), None)


def without_instructions(clause: str) -> str:
    """Drop what says where to look and how to format, and the asides that only restate."""
    clause = re.sub(rf"\b[A-Z]{{2,5}} \({ISSUER}\)", ISSUER, clause)
    for pattern in (_SOURCE, _UNITS, _ROUNDING, _FORMAT, _POINTS, _RESTATING):
        clause = pattern.sub(" ", clause)
    return re.sub(r"(?<=[\w%.)])\s*[(\[]([^()\[\]]*)[)\]]", _aside, clause)


def wanted_decimals(text: str) -> int | None:
    match = _ROUNDING.search(text)
    return None if not match else count_of(match["places"]) if match["places"] else 0


def wanted_currency(text: str) -> str | None:
    for match in _UNITS.finditer(text):
        if (name := match["before"] or match["after"]) and name.lower() != "dollars":  # It may be any country's.
            return _SHORT_NAMES.get(name.lower().removesuffix("s")) or currency_code(name)
    return None


def wants_percent(text: str) -> bool:
    in_percent = any((match["scale"] or "").lower().startswith("percent") for match in _UNITS.finditer(text))
    return in_percent or any(match["percent"] or match["terms"] for match in _FORMAT.finditer(text))


def wants_basis_points(text: str) -> bool:
    return any(match["basis"] for match in _POINTS.finditer(text))


def skips_missing(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:not available|missing|unavailable)\b[^.]*\b(?:exclude|skip|leave|ignore)", text))


def _definition(sentence: str) -> re.Match[str] | None:
    matches = (pattern.match(sentence) for pattern in _DEFINITIONS)
    return None if sentence.endswith("?") else next(filter(None, matches), None)


def _aside(match: re.Match[str]) -> str:
    before, inside = match.string[: match.start()], match[1].strip()
    if _AWAITS_OPERAND.search(before):
        return match[0]
    narrows = re.match(r"(?i)(?:excl|incl|ex\b|without|before|after|only|adjusted|non)", inside)
    restates = (
        re.fullmatch(r"[A-Z&/%\s]{0,8}", inside)
        or re.match(r"(?i)(?:as|using|formerly|within|and|or|i\.e|also|now)\b", inside)
        or (any(vocabulary().find(inside)) and any(vocabulary().find(before)))
    )
    return " " if restates and not narrows else f" {inside} "
