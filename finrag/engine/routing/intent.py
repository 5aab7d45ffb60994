"""What kind of place holds the answer to a question: a statement, a section, a kind of filing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from finrag.files.bundled import package_toml
from finrag.filings.model import DocumentType, Topic
from finrag_core import lexicon
from finrag_core.finance.formulas import operands
from finrag_core.finance.vocabulary import Item, Statement, vocabulary


@dataclass(frozen=True, slots=True)
class Intent:
    """Preferences that follow from a question's wording. intents.toml explains the fields."""

    statements: tuple[Statement, ...] = ()
    topics: tuple[Topic, ...] = ()
    openings: tuple[Topic, ...] = ()
    document_types: tuple[DocumentType, ...] = ()
    phrases: tuple[str, ...] = ()
    narrative: bool = False
    beyond_statements: bool = False
    forward: bool = False
    names_place: bool = False


def read_intent(subject: str, whole_question: str) -> Intent:
    """A ratio goes to the statements that hold its inputs. Instructions count only where they name a place."""
    met = [intent for cue, intent in _rules() if cue.search(whole_question if intent.names_place else subject)]
    holding = [kind for mention in vocabulary().find(subject) for kind in _statements_of(mention.item)]
    narrative = any(intent.narrative for intent in met)
    told_where = any(intent.names_place and intent.statements for intent in met)
    return Intent(
        statements=tuple(dict.fromkeys((*holding, *(kind for intent in met for kind in intent.statements)))),
        topics=tuple(dict.fromkeys(topic for intent in met for topic in intent.topics)),
        openings=tuple(dict.fromkeys(topic for intent in met for topic in intent.openings)),
        document_types=next((intent.document_types for intent in met if intent.document_types), ()),
        phrases=tuple(dict.fromkeys(phrase for intent in met for phrase in intent.phrases)),
        narrative=narrative,
        beyond_statements=narrative or (not told_where and any(intent.beyond_statements for intent in met)),
        forward=any(intent.forward for intent in met),
    )


def _statements_of(item: Item) -> Iterator[Statement]:
    """Under every formula, since a filing may lack a line that the usual one needs."""
    if item.statement:
        yield item.statement
    for operand in (operand for formula in item.formulas for operand in operands(formula)):
        yield from _statements_of(vocabulary().items[operand.item])


@cache
def _rules() -> list[tuple[re.Pattern[str], Intent]]:
    rules = []
    for rule in package_toml(__package__, "intents.toml").values():
        cues = [*rule.pop("cues", ()), *map(lexicon.fragment, rule.pop("lexicon", ()))]
        cue = re.compile(rf"\b(?:{'|'.join(cues)})\b", re.IGNORECASE)
        intent = Intent(
            statements=tuple(map(Statement, rule.pop("statements", ()))),
            topics=tuple(map(Topic, rule.pop("topics", ()))),
            openings=tuple(map(Topic, rule.pop("openings", ()))),
            document_types=tuple(map(DocumentType, rule.pop("document_types", ()))),
            phrases=tuple(rule.pop("phrases", ())),
            **rule,
        )
        rules.append((cue, intent))
    return rules
