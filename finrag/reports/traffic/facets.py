"""The names by which answers are split and narrowed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from finrag.reports.traffic.judged_answers import JudgedAnswer
from finrag.reports.traffic.marked_text import clip
from finrag.tracing.open_span import storable
from finrag_evals.spans import Span
from finrag_evals.spans.span import mapping_at, nested_at, parse_json
from finrag_evals.spans.tree import Tree

SPLITS = ("Issuer", "Section", "Release", "Prompt", "Model", "User", "Session", "Tag")
_PERSONAL = ("User", "Session", "Tag")
_LONGEST_NAME = 80
_MOST_TAGS = 10
# For each split: span attributes, then keys of `metadata` or of tags such as "release:2.1", without case or signs.
_KEYS = {
    "Release": (
        ("service.version", "langfuse.release"),
        ("release", "appversion", "serviceversion", "version", "revisionid", "gitsha", "commit", "build"),
    ),
    "Prompt": (("llm.prompt_template.version",), ("promptversion", "prompttemplateversion", "promptid")),
    "Model": ((), ("model", "modelname", "lsmodelname")),
    "User": (("user.id", "enduser.id"), ("userid", "user")),
    "Session": (("session.id",), ("sessionid", "session", "conversationid", "threadid")),
}


def names_of(answer: JudgedAnswer, spans: Sequence[Span]) -> dict[str, list[str]]:
    """An answer's names under each split. Those that could point to a person are left out in privacy mode."""
    nearest = _nearest_first(answer, spans)
    tags = list(dict.fromkeys(tag for span in nearest for tag in _tags(span)))[:_MOST_TAGS]
    pairs = [pair for span in nearest for pair in mapping_at(span.attributes, "metadata").items()]
    pairs += [(match[1], match[2]) for tag in tags if (match := re.fullmatch(r"([^:=]+)[:=](.+)", tag))]
    stated = {re.sub(r"[\W_]", "", key).lower(): value for key, value in reversed(pairs) if _name(value)}
    names = {"Issuer": answer.issuers, "Section": answer.sections, "Tag": tags}
    known: dict[str, Any] = {"Model": answer.models, "Session": [answer.episode.session_id]}
    for split, (attributes, keys) in _KEYS.items():
        given: list[Any] = [span.attributes.get(key) for key in attributes for span in nearest]
        names[split] = [*filter(None, map(_name, (*known.get(split, ()), *given, *map(stated.get, keys))))][:1]
    withheld = _PERSONAL if answer.private else ()
    return {split: [] if split in withheld else [*filter(None, map(_name, names[split]))] for split in SPLITS}


def review_state(answer: JudgedAnswer) -> str:
    """Whether a person has confirmed or rejected finrag's flag or, where there was none, found a fault."""
    if answer.decision is None:
        return "unreviewed"
    if answer.faults or answer.failed_stage:
        return "confirmed" if answer.decision == "incorrect" else "rejected"
    return "missed" if answer.decision == "incorrect" else "approved"


def _nearest_first(answer: JudgedAnswer, spans: Sequence[Span]) -> list[Span]:
    """The answer's span, those above it, then those below it from the last. Another answer's spans are not its own."""
    tree = Tree(spans)
    top = next((span for span in spans if span.span_id == answer.episode.span_id), tree.root)
    return [top, *tree.above(top), *reversed(tree.within(top))]


def _tags(span: Span) -> Iterator[str]:
    tags = nested_at(span.attributes, "tag.tags")
    if isinstance(tags, str) and tags.startswith("["):
        tags = parse_json(tags)
    return filter(None, map(_name, tags if isinstance(tags, list | tuple) else [tags]))


def _name(value: object) -> str:
    return clip(" ".join(storable(str(value)).split()), _LONGEST_NAME) if isinstance(value, str | int | float) else ""
