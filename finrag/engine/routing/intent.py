"""What kind of place holds the answer to a question: a statement, a section, a kind of filing."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from finrag.filings.model import DocumentType, Topic
from finrag_evals.finance.vocabulary import Statement, vocabulary


@dataclass(frozen=True, slots=True)
class Intent:
    """Preferences that follow from a question's wording. intents.toml explains the fields."""

    statements: tuple[Statement, ...] = ()
    topics: tuple[Topic, ...] = ()
    document_types: tuple[DocumentType, ...] = ()
    phrases: tuple[str, ...] = ()
    narrative: bool = False
    beyond_statements: bool = False
    forward: bool = False
    latest_quarter: bool = False


def read_intent(text: str) -> Intent:
    """A ratio's question goes to the statements that hold its inputs."""
    mentions = list(vocabulary().find(text))
    inputs = (part for mention in mentions for part in vocabulary().inputs(mention.item))
    holding = [part.statement for part in inputs if part.statement]
    met = [intent for cue, intent in _rules() if cue.search(text)]
    return Intent(
        statements=tuple(dict.fromkeys((*holding, *(kind for intent in met for kind in intent.statements)))),
        topics=tuple(dict.fromkeys(topic for intent in met for topic in intent.topics)),
        document_types=next((intent.document_types for intent in met if intent.document_types), ()),
        phrases=tuple(dict.fromkeys(phrase for intent in met for phrase in intent.phrases)),
        narrative=any(intent.narrative for intent in met),
        beyond_statements=any(intent.beyond_statements or intent.narrative for intent in met),
        forward=any(intent.forward for intent in met),
        latest_quarter=any(intent.latest_quarter for intent in met),
    )


@cache
def _rules() -> list[tuple[re.Pattern[str], Intent]]:
    rules = []
    for rule in tomllib.loads(files(__package__).joinpath("intents.toml").read_text("utf-8")).values():
        cue = re.compile(rf"\b(?:{'|'.join(rule.pop('cues'))})\b", re.IGNORECASE)
        intent = Intent(
            statements=tuple(map(Statement, rule.pop("statements", ()))),
            topics=tuple(map(Topic, rule.pop("topics", ()))),
            document_types=tuple(map(DocumentType, rule.pop("document_types", ()))),
            phrases=tuple(rule.pop("phrases", ())),
            **rule,
        )
        rules.append((cue, intent))
    return rules
