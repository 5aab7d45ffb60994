"""The calls of a model that wrote an answer or a part of one, each with the sources behind it."""

from collections.abc import Iterable, Sequence

from finrag_evals.episode import Passage
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.calls import Call
from finrag_evals.spans.prompts import Prompt
from finrag_evals.spans.sources import Sources, distinct
from finrag_evals.spans.span import parse_json

_SHORTEST_REPLY = 12
"""A reply such as "yes" turns up in later prompts by chance."""


def answering(calls: Sequence[Call], sources: Sources, questions: Iterable[str]) -> dict[Call, list[Passage]]:
    """Leaves out calls that plan, rewrite the question or only ask for a tool.

    A model's earlier reply is no source. A call that builds on one is given the sources of that reply.
    """
    steps: dict[Call, list[Passage]] = {}
    retrieved = sources.passages
    # A question of several lines may hold a table that the user pasted, and that is a source.
    asked = sorted((question for question in questions if "\n" not in question), key=len, reverse=True)
    first_source = min((span.start for span in sources.spans), default=None)
    for position, call in enumerate(calls):
        if keys.PASSAGES in call.span.attributes:
            steps[call] = _declared(call)
            continue
        if not (call.reply or call.error):
            continue
        prompt = Prompt(call.prompt)
        shown = prompt.take(retrieved)
        if not shown and first_source and call.span.start < first_source:
            continue
        quoted = [c for c in calls[:position] if _telling(c.reply) and prompt.drop(c.reply)]
        replies = {earlier.reply for earlier in quoted}
        inherited = [passage for earlier in steps if earlier.reply in replies for passage in steps[earlier]]
        for question in (*asked, call.asked):
            prompt.drop(question)
        found = distinct((*shown, *inherited, *prompt.other_sources()))
        steps[call] = found if found or call.exact else sources.offered(call.span)
    return steps


def _telling(reply: str) -> bool:
    return len(reply) >= _SHORTEST_REPLY or any(map(str.isdecimal, reply))


def _declared(call: Call) -> list[Passage]:
    listed = parse_json(call.span.attributes[keys.PASSAGES])
    return [Passage(**passage) for passage in listed] if isinstance(listed, list) else []
