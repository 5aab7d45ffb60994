"""The calls of a model that wrote an answer or a part of one, each with the sources behind it."""

import re
from collections.abc import Collection, Iterable, Sequence

from finrag_core import lexicon
from finrag_evals.episode import Passage
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.calls import Call
from finrag_evals.spans.prompts import Prompt
from finrag_evals.spans.sources import Sources, distinct
from finrag_evals.spans.span import parse_json

_SHORTEST_REPLY = 12
"""A reply such as "yes" turns up in later prompts by chance."""
_AMOUNT = re.compile(rf"[$€£¥₹%]|\d,\d{{3}}|{lexicon.fragment('scale_name')}")


def answering(
    calls: Sequence[Call], sources: Sources, questions: Iterable[str], output: str
) -> dict[Call, list[Passage]]:
    """Leaves out calls that plan, rewrite the question, rate passages or only ask for a tool.

    A model's earlier reply is no source. A call that builds on one is given the sources of that reply.
    """
    steps: dict[Call, list[Passage]] = {}
    used: set[str] = set()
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
        replies = {c.reply for c in calls[:position] if _telling(c.reply) and prompt.drop(c.reply)}
        used |= replies
        inherited = [passage for earlier in steps if earlier.reply in replies for passage in steps[earlier]]
        for question in (*asked, call.asked):
            prompt.drop(question)
        found = distinct((*shown, *inherited, *prompt.other_sources()))
        steps[call] = found if found or call.exact else sources.offered(call.span)
    last = next(reversed(steps), None)
    if last is None or not last.exact:
        return steps
    return {call: found for call, found in steps.items() if call is last or not _only_rates(call, used, output)}


def _only_rates(call: Call, quoted: Collection[str], output: str) -> bool:
    """A model that grades or reranks sees every passage, but nothing that it says goes on into the answer."""
    passed_on = call.reply in quoted or (_telling(call.reply) and call.reply.strip() in output)
    return call.exact and not (passed_on or call.error or _AMOUNT.search(call.reply))


def _telling(reply: str) -> bool:
    return len(reply) >= _SHORTEST_REPLY or any(map(str.isdecimal, reply))


def _declared(call: Call) -> list[Passage]:
    listed = parse_json(call.span.attributes[keys.PASSAGES])
    return [Passage(**passage) for passage in listed] if isinstance(listed, list) else []
