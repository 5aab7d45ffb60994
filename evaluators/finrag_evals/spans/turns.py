"""What the texts of a chat are: the question in a prompt, the turns before it, and a tool's output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from finrag_core import lexicon
from finrag_core.records.fields import spaced
from finrag_evals.episode import Turn
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.code_actions import code_in
from finrag_evals.spans.examples import examples_in
from finrag_evals.spans.messages import Message, ToolResult, read_messages, role_of
from finrag_evals.spans.payloads import spoken, structured_answer, unwrapped

_MARKED_QUESTION = lexicon.pattern("marked_question")
_IMPERATIVE = lexicon.pattern("imperative")
_OBSERVATION = lexicon.pattern("observation")
_FINAL_ANSWER = lexicon.pattern("final_answer_tool")
_SPEAKER = re.compile(r"(?im)^(user|human|assistant|ai|system|tool): ")


def turns_in(value: Any) -> tuple[Turn, ...]:
    """A conversation from a list of chat messages in any usual shape. Only what was asked and answered is kept."""
    return turns_of(read_messages(value))


def turns_of(messages: Iterable[Message]) -> tuple[Turn, ...]:
    """Of what an assistant says in one turn, its answer is what it gives through a tool for that, or else says last."""
    turns: list[Turn] = []
    is_final = False
    for message in messages:
        final = next((request for request in message.requests if gives_the_answer(request.name)), None)
        if message.role == "user":
            turns, is_final = [*turns, Turn("user", question_line(message.text))], False
        elif message.role == "assistant" and (final or not (message.requests or is_final)):
            said = structured_answer(unwrapped(final.arguments)) if final else spoken(message.text)
            turns = [*(turns[:-1] if turns and turns[-1].role == "assistant" else turns), Turn("assistant", said)]
            is_final = bool(final)
    return tuple(turn for turn in turns if turn.content)


def gives_the_answer(tool: str) -> bool:
    return bool(_FINAL_ANSWER.fullmatch(spaced(tool).replace("-", " ")))


def history_before(question: str, messages: Sequence[Message]) -> tuple[Turn, ...]:
    """The turns before the message that asks a question, up to the last one that was answered."""
    users = [at for at, message in enumerate(messages) if message.role == "user"]
    asking = [at for at in users if question and question in messages[at].text] or users
    earlier = messages[: asking[-1]] if asking else ()
    answered = max((at + 1 for at, message in enumerate(earlier) if message.role != "user"), default=0)
    return turns_of(earlier[:answered])


def question_line(text: str) -> str:
    """The question in a prompt, which often holds its sources and instructions too. It may be an imperative."""
    if marked := list(_MARKED_QUESTION.finditer(text)):
        return next(filter(None, marked[-1].groups())).strip()
    lines = [line.strip() for line in text.splitlines() if line.strip() and line != keys.REDACTED]
    asking = [line for line in lines if line.endswith("?")] or [line for line in lines if _IMPERATIVE.match(line)]
    return asking[-1] if asking else lines[0] if len(lines) == 1 else ""


def split_transcript(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Messages, with a transcript that was pasted into one taken apart, and code and its output shown as a tool's."""
    return tuple(_as_tool_use(part) for message in messages for part in _speeches(message))


def _speeches(message: Message) -> Iterator[Message]:
    shows_an_exchange = message.role == "system" and any(examples_in(message.text, instructing=True))
    lead, *rest = [message.text] if message.role == "assistant" or shows_an_exchange else _SPEAKER.split(message.text)
    if not rest:
        yield message
        return
    yield replace(message, text=lead) if lead.strip() else replace(message, role="system", text=" ")
    for speaker, text in zip(rest[::2], rest[1::2], strict=True):
        role = role_of({"role": speaker}) or "user"
        yield Message(role, results=(ToolResult(text.strip()),)) if role == "tool" else Message(role, text.strip())


def _as_tool_use(message: Message) -> Message:
    if message.role == "assistant" and not message.requests:
        return replace(message, requests=code_in(message.text))
    if message.role == "user" and (label := _OBSERVATION.match(message.text)):
        return Message("tool", results=(ToolResult(message.text[label.end() :].strip()),))
    return message
