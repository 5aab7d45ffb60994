"""An agent's tool calls, pieced together from its tools' spans and from its models' messages."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from finrag_core import lexicon
from finrag_core.facts import Facts
from finrag_evals.episode import Passage, ToolCall
from finrag_evals.span_values import as_text, parse_json, parse_literal, unquoted
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.code_actions import CODE
from finrag_evals.spans.messages import Message, ToolRequest, ToolResult, result_in
from finrag_evals.spans.model_calls import Call
from finrag_evals.spans.payloads import structured_answer, unwrapped
from finrag_evals.spans.span import Span, nested_at
from finrag_evals.spans.turns import gives_the_answer
from finrag_evals.tools.arguments import fields_of
from finrag_evals.tools.calculators import operands_of

_AROUND_A_NAME = re.compile(r"^(?:execute_tool|tool:?) |\.(?:__call__|call|run|tool)$")
_OF_THE_RUNNER = re.compile(r"\D*:|None|(?i:call id): .*")
"""What an agent prints around the output of code."""
_TABLE = re.compile(r"(?i)\bfrom +(\w+)")
_WORD = re.compile(r"\w+")
_OF_ALL = lexicon.pattern("states_the_units_of_all")
_DEFINITIONS = ("llm.tools", "gen_ai.tool.definitions")


@dataclass(eq=False)
class ToolUse:
    """One call. `asker` is the model call that asked for it or first shows it, and `span` is the tool's own.

    It is `earlier` if it belongs to an earlier turn of the conversation, and only the prompt still holds it.
    """

    name: str
    arguments: str
    id: str = ""
    asker: Call | None = None
    span: Span | None = None
    seen: ToolResult | None = None
    """The result as a model was shown it."""
    is_guessed: bool = False
    """Whether only its place among several says that `seen` is this call's."""
    earlier: bool = False

    @property
    def place(self) -> Span:
        span = self.span or (self.asker.span if self.asker else None)
        assert span
        return span

    @cached_property
    def call(self) -> ToolCall:
        """Calls whose arguments were not recorded must not look alike."""
        recorded = result_in(self.span.output) if self.span and self.span.output else None
        # What code printed of a result is less than the result.
        records = (recorded, self.seen) if self.id == CODE or self.is_guessed else (self.seen, recorded)
        results = [result for result in records if result and result.text not in (None, keys.REDACTED)]
        text = results[0].text if results else None
        if text and self.id == CODE and not recorded:
            text = "\n".join(line for line in text.splitlines() if not _OF_THE_RUNNER.fullmatch(line))
        failure = (text or "The tool failed.") if any(result.failed for result in results) else None
        arguments = f"unknown {self.place.span_id}" if self.arguments in ("", keys.REDACTED) else self.arguments
        return ToolCall(self.place.span_id, self.name, arguments, text, (self.span and self.span.error) or failure)

    @property
    def description(self) -> str:
        """What the model was told of the tool: its description, and the lines of the instructions that name it."""
        own = self.span.text(keys.TOOL_DESCRIPTION) if self.span else ""
        defined = (nested_at(self.asker.span.attributes, key) for key in _DEFINITIONS if self.asker)
        own = own or next((text for one in defined for text in _descriptions(one, self.name)), "")
        names = {self.name, *_TABLE.findall(self.arguments)}
        told = (message.text for message in (self.asker.messages if self.asker else ()) if message.role == "system")
        lines = (line for text in told for line in text.splitlines())
        return "\n".join((own, *(line for line in lines if names & {*_WORD.findall(line)} or _OF_ALL.search(line))))


def tool_uses(calls: Sequence[Call], tools: Sequence[Span]) -> list[ToolUse]:
    """Each use once, in the order in which they were asked for."""
    uses = _requested(calls)
    for tool in tools:
        name, arguments = (
            tool.text(keys.TOOL_NAME) or _AROUND_A_NAME.sub("", tool.name),
            _arguments(parse_literal(tool.input)),
        )
        free = [use for use in uses if not (use.span or use.earlier) and (use.name == name or use.name in tool.name)]
        values = {text for _, text in fields_of(arguments)}
        alike = (use for use in free if {text for _, text in fields_of(use.arguments)} <= values)
        if use := next(alike, None) or next(iter(free), None):
            use.span = tool
        elif tool.input or tool.output or tool.error or not uses:
            uses.append(ToolUse(name, arguments, span=tool))
    # Code that only calls other tools is no call of its own, where those have spans.
    return sorted((use for use in uses if not (tools and _is_glue(use))), key=lambda use: use.place.start)


def final_answer(uses: Sequence[ToolUse], last: Call | None) -> tuple[ToolUse, str] | None:
    """The call through which an agent gave its answer, and that answer.

    Its name says so or, as with a structured output, it is the last thing that a model did and states figures.
    """
    for use in reversed([use for use in uses if not use.earlier]):
        is_last = last is not None and use.asker is last and not use.seen and not (use.span and use.span.error)
        is_new = all(other is use or other.name != use.name for other in uses)
        if gives_the_answer(use.name) or (is_last and is_new and _states_figures(use)):
            fields = parse_json(use.arguments)
            return use, structured_answer(fields[0] if isinstance(fields, list) and len(fields) == 1 else fields)
    return None


def _requested(calls: Sequence[Call]) -> list[ToolUse]:
    """A prompt repeats the requests before it. Since ids may be missing, the nth of a kind is the same each time."""
    kinds: dict[tuple[str, str], list[ToolUse]] = defaultdict(list)
    uses: list[ToolUse] = []

    def add(request: ToolRequest, call: Call, earlier: bool = False) -> ToolUse:
        uses.append(use := ToolUse(request.name, _arguments(request.arguments), request.id, call, earlier=earlier))
        kinds[use.name, use.arguments].append(use)
        return use

    for call in calls:
        asked_at = max((at for at, message in enumerate(call.messages) if message.role == "user"), default=0)
        counts: Counter[tuple[str, str]] = Counter()
        waiting: list[ToolUse] = []
        for at, message in enumerate(call.messages):
            # What is still unanswered when the model or the user speaks again will stay so.
            is_new_round = not message.results and (message.role == "user" or (at and call.messages[at - 1].results))
            waiting = [] if is_new_round else waiting
            for request in message.requests:
                counts[kind := (request.name, _arguments(request.arguments))] += 1
                known = kinds[kind][counts[kind] - 1 : counts[kind]]
                waiting.append(known[0] if known else add(request, call, call is calls[0] and at < asked_at))
            _hand_out(message, waiting)
        for request in call.requests:
            add(request, call)
    return uses


def _hand_out(message: Message, waiting: list[ToolUse]) -> None:
    """Give each result to its request: the one with its id, or else the first that has none yet."""
    for result in message.results:
        own = [use for use in waiting if result.id and use.id == result.id] or waiting
        if own and result.text is not None and not (own[0].seen and not own[0].is_guessed):
            own[0].seen, own[0].is_guessed = result, len(own) > 1
        if own:
            waiting.remove(own[0])


def _arguments(value: Any) -> str:
    if (value := unwrapped(value)) is None:
        return ""
    return (
        unquoted(value)
        if isinstance(value, str)
        else json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)
    )


def _is_glue(use: ToolUse) -> bool:
    return use.name == CODE and not (use.span or use.earlier) and not operands_of(use.name, use.arguments)


def _states_figures(use: ToolUse) -> bool:
    if use.name == CODE or not any(any(map(str.isalpha, text)) for _, text in fields_of(use.arguments)):
        return False
    is_code = any(operands_of(use.name, text) for _, text in fields_of(use.arguments))
    return not is_code and any(
        fact.quantity.scale or fact.quantity.currency or fact.quantity.is_share
        for fact in Facts([Passage(use.arguments)])
    )


def _descriptions(definitions: Any, name: str) -> Iterator[str]:
    definitions = parse_json(definitions)
    if isinstance(definitions, dict) and definitions.get("name") == name:
        yield as_text(definitions.get("description"))
    elif isinstance(definitions, dict | list):
        for inner in definitions.values() if isinstance(definitions, dict) else definitions:
            yield from _descriptions(inner, name)
