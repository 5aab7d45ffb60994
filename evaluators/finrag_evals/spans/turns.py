"""What the texts of a chat are: the question in a prompt, the turns before it, and code that a model wants run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from finrag_core import lexicon
from finrag_evals.episode import Turn
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.examples import examples_in
from finrag_evals.spans.messages import Message, Request, Result, read_messages, role_of
from finrag_evals.spans.payloads import spoken
from finrag_evals.tools.calculations import CODE

_MARKED_QUESTION = lexicon.pattern("marked_question")
_IMPERATIVE = lexicon.pattern("imperative")
_OBSERVATION = lexicon.pattern("observation")
_CODE = re.compile(r"(?s)(?:```(?:py|python|tool_code)[ \t]*\n|<code>)(.+?)(?:```|</code>|\Z)")
_SPEAKER = re.compile(r"(?im)^(user|human|assistant|ai|system|tool): ")


def turns_in(value: Any) -> tuple[Turn, ...]:
    """A conversation from a list of chat messages in any usual shape. Only what was asked and answered is kept."""
    return turns_of(read_messages(value))


def turns_of(messages: Iterable[Message]) -> tuple[Turn, ...]:
    texts = (
        (one.role, question_line(one.text) if one.role == "user" else spoken(one.text))
        for one in messages
        if one.role == "user" or (one.role == "assistant" and not one.requests)
    )
    return tuple(Turn(role, text) for role, text in texts if text)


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


def code_in(reply: str) -> tuple[Request, ...]:
    return tuple(Request(CODE, code.strip()) for code in _CODE.findall(reply)[-1:])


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
        yield Message(role, results=(Result(text.strip()),)) if role == "tool" else Message(role, text.strip())


def _as_tool_use(message: Message) -> Message:
    if message.role == "assistant" and not message.requests:
        return replace(message, requests=code_in(message.text))
    if message.role == "user" and (label := _OBSERVATION.match(message.text)):
        return Message("tool", results=(Result(message.text[label.end() :].strip()),))
    return message
