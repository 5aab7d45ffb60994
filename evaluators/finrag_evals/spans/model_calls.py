"""Calls of a model. Libraries report one call as several LLM spans, each with a part of the facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_evals.spans import attributes as keys
from finrag_evals.spans.code_actions import code_in
from finrag_evals.spans.messages import Message, ToolRequest
from finrag_evals.spans.payloads import answer_in, question_in, spoken, strings_in
from finrag_evals.spans.span import Span, mapping_at, nested_at, parse_json
from finrag_evals.spans.tree import Tree
from finrag_evals.spans.turns import question_line, split_transcript

_HELPERS = ("RETRIEVER", "RERANKER", "GUARDRAIL", "EVALUATOR")
"""A model that is called inside one of these rewrites a query or rates a text; it answers nothing."""
_SEES_MORE = re.compile(
    r"""(?:previous_response_id|"conversation|cached_?[cC]ontent|grounding_?[mM]etadata
         |"search_results)\\?":\s*\\?["{\[]
      | "type\\?":\s*\\?"(?:file_search|web_search|code_interpreter|mcp|server_tool_use|url_citation)
      | "google_search""",
    re.VERBOSE,
)
"""A request or a reply which shows that the model's server gave it text of its own."""


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """`messages` are the prompt. Unless it is `exact`, it may be only the question.

    `reply` is empty if the model asked for tools, since what it says beside that is no answer.
    """

    span: Span
    messages: tuple[Message, ...] = ()
    exact: bool = False
    reply: str = ""
    requests: tuple[ToolRequest, ...] = ()
    model: str | None = None
    error: str | None = None
    remark: str = ""
    """What it said while asking for tools."""

    @property
    def asked(self) -> str:
        """What the user said last."""
        if not self.exact:
            return question_line(question_in(self.span.input))
        return next((question_line(one.text) for one in reversed(self.messages) if one.role == "user"), "")

    @property
    def is_whole(self) -> bool:
        """Whether the trace shows all that the model was given."""
        if not self.exact or any(message.opaque for message in (*self.messages, *self.span.replies)):
            return False
        texts = (value for value in self.span.attributes.values() if isinstance(value, str))
        return all(m.is_recorded for m in self.messages if m.role != "assistant") and not any(
            map(_SEES_MORE.search, texts)
        )


def calls_within(tree: Tree, top: Span) -> list[Call]:
    """Each call once, on its outermost span, in the order in which they started."""
    calls: list[Call] = []
    for span in tree.within(top):
        if keys.PASSAGES in span.attributes:
            calls.append(Call(span, reply=span.output, model=span.text(keys.STEP_MODEL) or None, error=span.error))
        elif _is_a_call(tree, span) and not _is_absorbed(tree, span):
            call = _instructed(_merged(list(_twins(tree, span))), tree)
            shows_anything = call.exact or call.reply or call.requests or call.error
            if shows_anything and not any(_same(call, other) for other in calls[-2:]):
                calls.append(call)
    return calls


def _is_a_call(tree: Tree, span: Span) -> bool:
    """A library may also call the span around a whole loop of calls and tools LLM."""
    kinds = [child.kind for child in tree.children(span)] if span.kind == "LLM" else []
    return span.kind == "LLM" and not ("TOOL" in kinds and kinds.count("LLM") > 1)


def _is_absorbed(tree: Tree, span: Span) -> bool:
    above = list(tree.above(span))
    is_a_twin = bool(above) and _is_a_call(tree, above[0])
    return is_a_twin or any(outer.kind in _HELPERS or keys.PASSAGES in outer.attributes for outer in above)


def _twins(tree: Tree, span: Span) -> Iterator[Span]:
    yield span
    for child in tree.children(span):
        if child.kind == "LLM":
            yield from _twins(tree, child)


def _same(call: Call, other: Call) -> bool:
    """Streaming puts twins side by side, and so does instrumenting both a framework and the model's client."""
    together = call.span.parent_id == other.span.parent_id or call.span.start <= other.span.end
    return together and (call.messages, call.reply, call.requests) == (other.messages, other.reply, other.requests)


def _merged(twins: Sequence[Span]) -> Call:
    recorded = (read(twin) for read in (_messages, _prompts, _template) for twin in twins)
    exact = next((messages for messages in recorded if _is_readable(messages)), None)
    replies = next((twin.replies for twin in twins if any(reply.is_recorded for reply in twin.replies)), ())
    said = "\n".join(reply.text for reply in replies if reply.text) if replies else _unstructured_reply(twins)
    requests = tuple(request for reply in replies for request in reply.requests)
    return Call(
        span=twins[0],
        messages=exact or _as_messages(strings_in(parse_json(twins[0].input))),
        exact=exact is not None,
        reply="" if requests else spoken(said),
        requests=requests or code_in(said),
        model=next(filter(None, (twin.text(keys.MODEL) for twin in twins)), None),
        error=twins[0].error,
        remark=spoken(said) if requests else "",
    )


def _instructed(call: Call, tree: Tree) -> Call:
    """An agent's instructions may be recorded once, on its own span, and not with each call."""
    if not call.exact or any(message.role == "system" for message in call.messages):
        return call
    agent = next((span for span in tree.above(call.span) if span.kind == "AGENT"), None)
    told = [message for message in agent.messages if message.role == "system"] if agent else []
    return replace(call, messages=(*told, *call.messages))


def _is_readable(messages: Sequence[Message]) -> bool:
    texts = [message.text for message in messages if message.role != "assistant"]
    return (any(texts) or any(m.results and m.is_recorded for m in messages)) and keys.REDACTED not in texts


def _messages(span: Span) -> tuple[Message, ...]:
    return split_transcript(span.messages)


def _prompts(span: Span) -> tuple[Message, ...]:
    return _as_messages(strings_in(parse_json(nested_at(span.attributes, keys.PROMPTS))))


def _template(span: Span) -> tuple[Message, ...]:
    return _as_messages(strings_in(mapping_at(span.attributes, keys.TEMPLATE_VARIABLES)))


def _as_messages(texts: Sequence[str]) -> tuple[Message, ...]:
    return split_transcript([Message("user", text) for text in texts])


def _unstructured_reply(twins: Sequence[Span]) -> str:
    """A completion's text or, from a span that is known to be a real call, a reply in JSON."""
    choices = (str(one.get("completion.text", "")) for twin in twins for one in twin.items("llm.choices").values())
    in_json = (t.output for t in twins if (t.messages or _prompts(t)) and isinstance(parse_json(t.output), dict))
    texts = (*choices, *(answer_in(twin.output) for twin in twins))
    return next(filter(None, texts), "") or next((one for one in in_json if not _IS_A_RESPONSE.search(one)), "")


_IS_A_RESPONSE = re.compile(r'"(?:generations|choices|usage|replies|role)":')
