"""Calls of a model. Libraries report one call as several LLM spans, each with a part of the facts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from finrag_evals.spans import attributes as keys
from finrag_evals.spans.payloads import answer_in, question_in, spoken, strings_in
from finrag_evals.spans.span import Span, mapping_at, numbered, parse_json
from finrag_evals.spans.tree import Tree

_HELPERS = ("RETRIEVER", "RERANKER", "GUARDRAIL", "EVALUATOR")
"""A model that is called inside one of these rewrites a query or rates a text; it answers nothing."""
_EARLIER_REPLY = re.compile(r"(?ims)^(?:assistant|ai): .*?(?=^(?:user|human|system|tool): |\Z)")


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """`prompt` leaves out the model's own earlier turns. Unless it is `exact`, it may be only the question."""

    span: Span
    prompt: tuple[str, ...]
    exact: bool
    asked: str
    """What the user said last."""
    reply: str
    model: str | None
    error: str | None


def calls_within(tree: Tree, top: Span) -> list[Call]:
    """Each call once, on its outermost span, in the order in which they started."""
    calls: list[Call] = []
    for span in tree.within(top):
        above = list(tree.above(span))
        if keys.PASSAGES in span.attributes:
            calls.append(Call(span, (), False, "", span.output, span.text(keys.STEP_MODEL) or None, span.error))
        elif span.kind == "LLM" and not any(_absorbs(parent, parent is above[0]) for parent in above):
            call = _merged(list(_twins(tree, span)))
            if (call.exact or call.reply or call.error) and not any(_same(call, other) for other in calls[-2:]):
                calls.append(call)
    return calls


def _absorbs(ancestor: Span, is_parent: bool) -> bool:
    return ancestor.kind in _HELPERS or keys.PASSAGES in ancestor.attributes or (is_parent and ancestor.kind == "LLM")


def _twins(tree: Tree, span: Span) -> Iterator[Span]:
    yield span
    for child in tree.children(span):
        if child.kind == "LLM":
            yield from _twins(tree, child)


def _same(call: Call, other: Call) -> bool:
    """Streaming puts twins side by side, and so does instrumenting both a framework and the model's client."""
    together = call.span.parent_id == other.span.parent_id or call.span.start <= other.span.end
    return together and (call.prompt, call.reply) == (other.prompt, other.reply)


def _merged(twins: Sequence[Span]) -> Call:
    span = twins[0]
    recorded = (read(twin) for read in (_messages, _prompts, _template) for twin in twins)
    exact = next((texts for texts in recorded if any(texts) and keys.REDACTED not in texts), None)
    prompt = exact or [text for text in strings_in(parse_json(span.input)) if text != keys.REDACTED]
    user_turns = [_content(m) for twin in twins for m in twin.items(keys.MESSAGES).values() if _role(m) == "user"]
    return Call(
        span=span,
        prompt=tuple(_EARLIER_REPLY.sub("", text) for text in prompt),
        exact=exact is not None,
        asked=_question_line(user_turns[-1] if user_turns else question_in(span.input)),
        reply=_reply(twins),
        model=next(filter(None, (twin.text(keys.MODEL) for twin in twins)), None),
        error=span.error,
    )


def _messages(span: Span) -> list[str]:
    return [_content(m) for m in span.items(keys.MESSAGES).values() if _role(m) not in ("assistant", "ai", "model")]


def _prompts(span: Span) -> list[str]:
    return strings_in([parse_json(span.attributes.get(keys.PROMPTS)), list(span.items(keys.PROMPTS).values())])


def _template(span: Span) -> list[str]:
    return strings_in(mapping_at(span.attributes, keys.TEMPLATE_VARIABLES))


def _reply(twins: Sequence[Span]) -> str:
    """A message that only calls a tool has no text, whatever the span's output shows of it."""
    for twin in twins:
        if messages := twin.items(keys.REPLIES):
            return spoken("\n".join(filter(None, map(_content, messages.values()))))
    return next(filter(None, (answer_in(twin.output) for twin in twins)), "") or _structured(twins)


def _structured(twins: Sequence[Span]) -> str:
    """A reply in JSON, from a span that is known to be a real call."""
    replies = (twin.output for twin in twins if _prompts(twin) and isinstance(parse_json(twin.output), dict))
    return next((reply for reply in replies if '"generations"' not in reply), "")


def _role(message: Mapping[str, Any]) -> str:
    return str(message.get("message.role", "user")).lower().replace("human", "user")


def _content(message: Mapping[str, Any]) -> str:
    blocks = (block.get("message_content.text") for block in numbered(message, "message.contents").values())
    return "\n".join(dict.fromkeys(str(text) for text in (message.get("message.content"), *blocks) if text))


def _question_line(text: str) -> str:
    """A prompt often holds its sources too, and those are no part of the question."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and line != keys.REDACTED]
    return next((line for line in reversed(lines) if line.endswith("?")), lines[0] if len(lines) == 1 else "")
