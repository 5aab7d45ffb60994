"""Reads a phrase such as "capex as a % of revenue", or a formula in words, into an expression."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from finrag.engine.questions.asking_clause import CLOSING, without_instructions
from finrag.engine.questions.figure_names import SHARE_OF
from finrag.engine.questions.request import Metric
from finrag_core.finance.formulas import (
    Expression,
    Operand,
    Operation,
    mean,
    operands,
    parse_formula,
    prior,
    substitute,
)
from finrag_core.finance.vocabulary import Item, Measure, vocabulary
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.subjects import subject_of
from finrag_core.text.places import cut_out

_SHARE = re.compile(rf"(?i)\s(?:as\s+)?(?:an?\s+)?{SHARE_OF}\s")
_MARGIN = re.compile(r"(?i)^(.+?)\s*%?\s*\bmargins?$")
_RATIO = re.compile(r"(?i)^(?:the\s+)?ratio\s+of\s+(.+?)\s+to\s+(.+)$|^(.+?)[\s-]to[\s-](.+?)\s+ratio$")
_OPERATOR_WORDS = {
    r"\bplus\b": "+",
    r"\b(?:minus|less)\b|\s[-–−]\s": "-",
    r"\b(?:multiplied\s+by|times(?!\s+interest))\b|×|\sx\s": "*",
    r"\bdivided\s+by\b|÷": "/",
}
# A hyphen inside a word is no minus, so operators are marked off with this while the phrase is cut up.
_MARK = "\0"
_TIGHT_SLASH = re.compile(r"(?<=[a-z])/(?=[A-Za-z])")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_FUNCTION = re.compile(
    r"(?i)^(?:the\s+)?(?P<name>average|avg|change\s+in|increase\s+in|beginning|opening|prior[\s-]year)\b(?:\s+of)?"
)
_CLOSING = re.compile(rf"(?i)\b{CLOSING}\b")
_LOOSE_ENDS = re.compile(
    r"(?i)(?:\s+(?:between|and|from|to|in|for|of|at|over|during))+$|^(?:(?:the|ending|closing)\s+)+"
)


class UnreadableError(ValueError):
    """The phrase is no formula that we understand."""


@dataclass(frozen=True)
class MetricReader:
    """Reads phrases under a question's own definitions. Years in a formula count back from `year`."""

    definitions: Mapping[str, str] = field(default_factory=dict)
    year: int | None = None
    using: str = ""
    """What the question says to compute a ratio from."""

    def metric(self, phrase: str, *, percent: bool = False) -> Metric:
        """Raises UnreadableError rather than guess."""
        phrase = _TIGHT_SLASH.sub(_unless_a_ratio, phrase)
        term = subject_of(phrase)
        named = term.item if term.item and not term.qualifier else None
        if not named and len(parts := _SHARE.split(f"{phrase} ", maxsplit=1)) == 2:
            return self._share(*(part.strip() for part in parts))
        if term.item and term.item.measure is not Measure.PERCENT and (margin := _MARGIN.match(phrase)):
            of_part = not _has_operator(margin[1]) and subject_of(margin[1]).is_part
            revenue = subject_of(margin[1]).with_item("revenue") if of_part else subject_of("revenue")
            expression = Operation("/", self.expression(margin[1]), Operand(revenue.name))
            return Metric(f"{self._name(margin[1])} margin", expression, Measure.PERCENT)
        if not named and (ratio := _RATIO.match(phrase)):
            top, bottom = filter(None, ratio.groups())
            expression = Operation("/", self.expression(top), self.expression(bottom))
            return Metric(f"ratio of {self._name(top)} to {self._name(bottom)}", expression, Measure.RATIO)
        return self._formula(phrase, percent=percent)

    def _formula(self, phrase: str, *, percent: bool) -> Metric:
        term = subject_of(phrase)
        named = term.item and not term.qualifier
        expression, in_percent = _without_hundred(self.expression(phrase))
        single = term.item and not _has_operator(phrase) and (named or isinstance(expression, Operand))
        measure = term.item.measure if term.item and single else _measure_of(expression)
        if in_percent or (percent and measure is Measure.RATIO):
            measure = Measure.PERCENT
        return Metric(self._name(phrase), expression, measure)

    def expression(self, formula: str) -> Expression:
        pieces = _cut(formula)
        leaves: dict[str, Expression] = {}
        source = []
        for piece in pieces:
            if piece in "+-*/()" or _NUMBER.fullmatch(piece):
                source.append(piece)
            elif function := _FUNCTION.fullmatch(piece):
                source.append(_function_name(function))
            else:
                source.append(name := f"leaf{len(leaves)}")
                leaves[name] = self._leaf(piece)
        try:
            parsed = parse_formula(" ".join(source))
        except ValueError as error:
            raise UnreadableError(formula) from error
        if not leaves or any(operand.item not in leaves for operand in operands(parsed)):
            raise UnreadableError(formula)
        return substitute(parsed, lambda operand: prior(leaves[operand.item], operand.years_back))

    def _share(self, part: str, whole: str) -> Metric:
        """In "Services as a share of revenue", the part is Services revenue."""
        said = part
        if (item := subject_of(whole).item) and not subject_of(part).item and self.key(part) not in self.definitions:
            said, part = part, f"{part} {item.name}"
        name = f"{self._name(said)} as a percentage of {self._name(whole)}"
        return Metric(name, Operation("/", self.expression(part), self.expression(whole)), Measure.PERCENT)

    def _leaf(self, piece: str) -> Expression:
        mentions = MarkedText(piece).periods_between(0, len(piece))
        years = sorted({year for mention in mentions if (year := mention.period.fiscal_year)})
        piece = _LOOSE_ENDS.sub("", " ".join(cut_out(piece, mentions).split()))
        back = [self.year - year for year in years] if self.year else []
        if not subject_of(piece).words and not subject_of(piece).item:
            raise UnreadableError(piece)
        if (function := _FUNCTION.match(piece)) and _is_an_item(inner := piece[function.end() :].strip()):
            latest, earliest = (back[-1], back[0]) if len(back) > 1 else (last := sum(back), last + 1)
            base = self._named(inner)
            if (name := _function_name(function)) == "avg":
                if len(back) < 2 and (item := subject_of(inner).item) and item.is_flow:
                    raise UnreadableError(piece)  # A balance has two ends to average. "Average revenue" has none.
                return mean(*(prior(base, step) for step in range(latest, earliest + 1)))
            change = Operation("-", prior(base, latest), prior(base, earliest))
            return change if name == "change" else prior(base, earliest)
        return prior(self._named(piece), back[-1] if back else 0)

    def _named(self, phrase: str) -> Expression:
        if (formula := self.definitions.get(key := self.key(phrase))) is None:
            return self._usual(phrase)
        others = {name: text for name, text in self.definitions.items() if name != key}
        return replace(self, definitions=others).expression(without_instructions(formula))

    def _usual(self, phrase: str) -> Expression:
        """A known ratio stays a name, unless the question defines one of its inputs or says which to use."""
        term = subject_of(phrase)
        if not term.item or term.qualifier or term.item.statement or not term.item.formulas:
            return Operand(phrase)
        formula = self._formula_using(term.item)
        inner = replace(self, using="")
        expanded = substitute(formula, lambda operand: prior(inner._named(operand.item), operand.years_back))
        return Operand(phrase) if expanded == term.item.formulas[0] else expanded

    def _formula_using(self, item: Item) -> Expression:
        named = {mention.item.key for mention in vocabulary().find(self.using)} - {item.key}
        for formula in item.formulas:
            averages = any(operand.years_back for operand in operands(formula))
            if named <= _items_in(formula) and not (averages and _CLOSING.search(self.using)):
                return formula
        raise UnreadableError(self.using)

    @staticmethod
    def key(phrase: str) -> str:
        """What a definition is filed under, so that "ROA" defines "return on assets"."""
        term = subject_of(phrase)
        return " ".join([term.item.key, *sorted(term.qualifiers)] if term.item else sorted(term.words))

    @staticmethod
    def _name(phrase: str) -> str:
        return phrase if _has_operator(phrase) else subject_of(phrase).name


def _unless_a_ratio(slash: re.Match[str]) -> str:
    """ "Debt/equity" divides, but "supply/capacity" is one name."""
    mentions = list(vocabulary().find(slash.string))
    within = any(one.start < slash.start() < one.end for one in mentions)
    between = any(one.end == slash.start() for one in mentions) and any(one.start >= slash.end() for one in mentions)
    return "/" if within or between else " "


def _items_in(formula: Expression) -> set[str]:
    """The keys of a formula's items, and of those that they are usually computed from."""
    items = [vocabulary().items[operand.item] for operand in operands(formula)]
    return {item.key for item in items}.union(*(_items_in(inner) for item in items for inner in item.formulas[:1]))


def _cut(formula: str) -> list[str]:
    text = formula.replace("[", "(").replace("]", ")")
    for pattern, symbol in _OPERATOR_WORDS.items():
        text = re.sub(pattern, f"{_MARK}{symbol}{_MARK}", text, flags=re.IGNORECASE)
    text = re.sub(r"[+*()]|(?<!\b[A-Z])/", rf"{_MARK}\g<0>{_MARK}", text)
    return [piece for part in text.split(_MARK) if (piece := part.strip())]


def _is_an_item(phrase: str) -> bool:
    return bool((term := subject_of(phrase)).item) and not term.qualifier


def _has_operator(phrase: str) -> bool:
    return len(_cut(phrase)) > 1


def _function_name(match: re.Match[str]) -> str:
    word = match["name"].lower()
    return "avg" if word.startswith("av") else "change" if word.endswith(" in") else "prior"


def _without_hundred(expression: Expression) -> tuple[Expression, bool]:
    """Percentages are kept as fractions, so a formula's "× 100" only says how to show the result."""
    match expression:
        case Operation("×", inner, Decimal() as factor) | Operation("×", Decimal() as factor, inner) if factor == 100:
            return inner, True
    return expression, False


def _measure_of(expression: Expression) -> Measure | None:
    if isinstance(expression, Operation) and expression.symbol == "/" and any(operands(expression.right)):
        divisor = subject_of(next(operands(expression.right)).item).item
        return Measure.PER_SHARE if divisor and divisor.measure is Measure.COUNT else Measure.RATIO
    if isinstance(expression, Operation):
        return _measure_of(expression.left) or _measure_of(expression.right)
    item = subject_of(expression.item).item if isinstance(expression, Operand) else None
    return item.measure if item else None


def split_list(phrase: str) -> list[str]:
    """Cut "revenue and net income" in two, but neither "research and development" nor an unknown label."""
    kept = [(mention.start, mention.end) for mention in vocabulary().find(phrase)]
    parts, start = [], 0
    for joint in re.finditer(r"(?i),?\s+(?:and|as\s+well\s+as)\s+|,\s+", phrase):
        inside_item = any(first < joint.start() < last for first, last in kept)
        if (
            not inside_item
            and subject_of(phrase[start : joint.start()]).item
            and subject_of(phrase[joint.end() :]).item
        ):
            parts.append(phrase[start : joint.start()])
            start = joint.end()
    return [*parts, phrase[start:]]
