"""Line items and ratios: what filings print, what people call them, and how they are computed."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from finrag_core import lexicon
from finrag_core.finance.formulas import Expression, operands, parse_formula
from finrag_core.text.words import singular, word_list

_FILES = ("items.toml", "ratios.toml", "kpis.toml")
_WORD = re.compile(r"[a-z]+(?:[&'’][a-z]+)*|\d+|%", re.IGNORECASE)
_FILLERS = word_list("filler_word")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TAIL = lexicon.pattern("label_tail")


class Statement(StrEnum):
    """The primary financial statements."""

    INCOME = "income"
    BALANCE_SHEET = "balance_sheet"
    CASH_FLOW = "cash_flow"
    COMPREHENSIVE_INCOME = "comprehensive_income"
    EQUITY = "equity"


class Measure(StrEnum):
    """What kind of figure an item is. The formula of a percentage gives a fraction."""

    MONEY = "money"
    PER_SHARE = "per_share"
    COUNT = "count"
    PERCENT = "percent"
    RATIO = "ratio"
    DAYS = "days"


@dataclass(frozen=True, slots=True)
class Item:
    """A line item or ratio. See items.toml for the meaning of each field."""

    key: str
    name: str
    statement: Statement | None = None
    measure: Measure = Measure.MONEY
    labels: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    formulas: tuple[Expression, ...] = ()
    outflow: bool = False
    headline: bool = False
    distinct: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()

    @property
    def is_flow(self) -> bool:
        """Whether it is earned or paid over a period, where a balance stands on one day."""
        return self.statement in (Statement.INCOME, Statement.CASH_FLOW)


@dataclass(frozen=True, slots=True)
class ItemMention:
    """An item and where a text names it."""

    item: Item
    start: int
    end: int


def words(text: str) -> list[str]:
    """The words of a text in the singular, without fillers such as "the"."""
    return [word for word in map(singular, _WORD.findall(text)) if word not in _FILLERS]


def bare_label(label: str) -> str:
    """A row label without asides and footnote marks."""
    return _TAIL.sub("", _ASIDE.sub(" ", label))


@lru_cache(maxsize=8192)
def plain_label(label: str) -> str:
    """The same without punctuation or plurals either, for comparing."""
    return " ".join(words(bare_label(label)))


class Vocabulary:
    """A set of items, searchable by row label and by the terms that people use."""

    def __init__(self, definitions: Mapping[str, Mapping[str, Any]]) -> None:
        self._definitions = definitions
        self.items = {key: _item(key, fields) for key, fields in definitions.items()}
        for key in self.items:
            self._check_formulas(key, ())
        self._identified = lru_cache(maxsize=8192)(self._identify)

    def extended(self, definitions: Mapping[str, Mapping[str, Any]]) -> "Vocabulary":
        """Add items. For a known item, the new labels, terms and formulas come before its own."""
        merged = dict(self._definitions)
        for key, fields in definitions.items():
            if not isinstance(fields, Mapping):
                raise ValueError(f"item {key!r} must be a table of fields")
            old = merged.get(key, {})
            lists = {name: [*new, *old.get(name, ())] for name, new in fields.items() if isinstance(new, list)}
            merged[key] = {**old, **fields, **lists}
        return Vocabulary(merged)

    def find(self, text: str) -> Iterator[ItemMention]:
        """Yield the items that a text names, the longest term winning where several overlap."""
        tokens = [(word, match) for match in _WORD.finditer(text) if (word := singular(match[0])) not in _FILLERS]
        said = tuple(word for word, _ in tokens)
        at = 0
        while at < len(said):
            for term, item in self._terms.get(said[at], ()):
                if said[at : at + len(term)] == term and not self._takes_anothers_net(said, at, term):
                    yield ItemMention(item, tokens[at][1].start(), tokens[at + len(term) - 1][1].end())
                    at += len(term) - 1
                    break
            at += 1

    def _takes_anothers_net(self, said: tuple[str, ...], at: int, term: tuple[str, ...]) -> bool:
        """In "revenue and net income", the "net" is the income's, though "Revenue, net" is a label too."""
        last = at + len(term) - 1
        following = self._terms.get("net", ()) if last > at and term[-1] == "net" else ()
        return any(said[last : last + len(other)] == other for other, _ in following)

    def identify(self, label: str, parents: Sequence[str] = ()) -> Mapping[str, int]:
        """The keys of the items that a row could be, each with the rank of the label it matched (0 is best)."""
        return self._identified(plain_label(label), plain_label(parents[-1]) if parents else "")

    def inputs(self, item: Item) -> list[Item]:
        """The printed line items that an item is, or is computed from."""
        found = [item] if item.labels else []
        for formula in item.formulas[:1]:
            found += [part for operand in operands(formula) for part in self.inputs(self.items[operand.item])]
        return list(dict.fromkeys(found))

    def _identify(self, label: str, parent: str) -> Mapping[str, int]:
        label = self._run_together.get(label, label)
        ranks, path = {}, f"{parent} > {label}".strip()
        candidates = {key for word in f"{parent} {label}".split() for key in self._keys_by_word.get(word, ())}
        for key, pattern in self._label_patterns.items():
            if key not in candidates:
                continue
            if not any(matches := (pattern.fullmatch(label), pattern.fullmatch(path))):
                continue
            found = [match.lastindex - 1 for match in matches if match and match.lastindex]
            against = (
                re.search(rf"(?<!\w){_label_pattern(text)}", f"{parent} {label}") for text in self.items[key].unless
            )
            if found and not any(against):
                ranks[key] = min(found)
        return ranks

    @cached_property
    def _run_together(self) -> dict[str, str]:
        """Labels by how they read when print has lost their spaces, as in "TOTALASSETS"."""
        labels = (label for item in self.items.values() for label in item.labels if not {"*", ">"} & set(label))
        return {plain_label(label.replace(" ", "")): plain_label(label) for label in labels}

    @cached_property
    def _keys_by_word(self) -> dict[str, set[str]]:
        """Only an item with a word of the row in one of its labels is worth trying."""
        keys: dict[str, set[str]] = {}
        for key, item in self.items.items():
            for word in words(" ".join(item.labels)):
                keys.setdefault(word, set()).add(key)
        return keys

    @cached_property
    def _label_patterns(self) -> dict[str, re.Pattern[str]]:
        return {
            key: re.compile("|".join(f"({_label_pattern(label)})" for label in item.labels))
            for key, item in self.items.items()
            if item.labels
        }

    @cached_property
    def _terms(self) -> dict[str, list[tuple[tuple[str, ...], Item]]]:
        """Terms by their first word, longest first. A name or term wins over another item's label."""
        every = self.items.values()
        named = [(label, item) for item in every for label in item.labels if not {"*", ">"} & set(label)]
        named += [(term, item) for item in every for term in (item.name, *item.terms)]
        terms = {tuple(words(text)): item for text, item in named}
        by_first: dict[str, list[tuple[tuple[str, ...], Item]]] = {}
        for term in sorted(filter(None, terms), key=len, reverse=True):
            by_first.setdefault(term[0], []).append((term, terms[term]))
        return by_first

    def _check_formulas(self, key: str, path: tuple[str, ...]) -> None:
        if key not in self.items:
            raise ValueError(f"a formula of {path[-1]!r} uses {key!r}, which is not an item")
        if key in path:
            raise ValueError(f"the formula of {key!r} depends on itself")
        for formula in self.items[key].formulas:
            for operand in operands(formula):
                self._check_formulas(operand.item, (*path, key))


def _label_pattern(label: str) -> str:
    def side(text: str) -> str:
        runs = (r"\b ?.*?".join(" ".join(words(part)) for part in run.split("*")) for run in text.split("**"))
        return " .+ ".join(runs).removeprefix(r"\b ?")

    return " > ?".join(map(side, label.split(">")))


def _item(key: str, fields: Mapping[str, Any]) -> Item:
    lists = ("labels", "unless", "terms", "formulas", "distinct", "concepts")
    if unknown := fields.keys() - {"name", "statement", "measure", "outflow", "headline", *lists}:
        raise ValueError(f"item {key!r} has the unknown field {min(unknown)!r}")
    for name in lists:
        if not isinstance(texts := fields.get(name, []), list) or not all(isinstance(t, str) for t in texts):
            raise ValueError(f"{name!r} of item {key!r} must be a list of strings")
    return Item(
        key=key,
        name=fields.get("name", key.replace("_", " ")),
        statement=Statement(fields["statement"]) if "statement" in fields else None,
        measure=Measure(fields.get("measure", Measure.MONEY)),
        labels=tuple(fields.get("labels", ())),
        unless=tuple(fields.get("unless", ())),
        terms=tuple(fields.get("terms", ())),
        formulas=tuple(map(parse_formula, fields.get("formulas", ()))),
        outflow=bool(fields.get("outflow")),
        headline=bool(fields.get("headline")),
        distinct=tuple(fields.get("distinct", ())),
        concepts=tuple(fields.get("concepts", ())),
    )


@cache
def _built_in() -> Vocabulary:
    texts = (files(__package__).joinpath(name).read_text("utf-8") for name in _FILES)
    return Vocabulary(tomllib.loads("\n".join(texts)))


_extended: Vocabulary | None = None


def vocabulary() -> Vocabulary:
    """The vocabulary that this process uses."""
    return _extended or _built_in()


def extend_vocabulary(definitions: Mapping[str, Mapping[str, Any]]) -> None:
    """From now on, use the built-in items plus these. Raises ValueError on a faulty definition."""
    global _extended
    _extended = _built_in().extended(definitions) if definitions else None
