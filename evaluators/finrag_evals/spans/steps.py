"""The calls of a model that wrote an answer or a part of one, each with the sources behind it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from finrag_core import lexicon
from finrag_evals.episode import Passage
from finrag_evals.spans import attributes as keys
from finrag_evals.spans.code_actions import CODE
from finrag_evals.spans.messages import Message
from finrag_evals.spans.model_calls import Call
from finrag_evals.spans.prompt_sources import PromptText
from finrag_evals.spans.sources import Sources, distinct
from finrag_evals.spans.span import parse_json

_SHORTEST_REPLY = 12
"""A reply such as "yes" turns up in later prompts by chance."""
_AMOUNT = lexicon.compiled(rf"[$€£¥₹%]|\d,\d{{3}}|{lexicon.fragment('scale_name')}")


@dataclass(frozen=True, slots=True)
class Answering:
    """The calls that wrote, each with its sources, and the examples that their prompts held."""

    steps: dict[Call, list[Passage]]
    examples: tuple[str, ...]


def answering(calls: Sequence[Call], sources: Sources, questions: Iterable[str], output: str) -> Answering:
    """Leaves out calls that plan, rewrite the question, rate passages or only ask for a tool.

    A model's earlier reply is no source. A call that builds on one is given the sources of that reply.
    """
    steps: dict[Call, list[Passage]] = {}
    used: set[str] = set()
    examples: list[str] = []
    # A question of several lines may hold a table that the user pasted, and that is a source.
    asked = [question for question in questions if "\n" not in question]
    first_source = min((span.start for span in sources.spans), default=None)
    results = [Passage(use.call.result) for use in sources.givers if use.call.result]
    for position, call in enumerate(calls):
        if keys.PASSAGES in call.span.attributes:
            steps[call] = _declared(call)
            continue
        if not (call.reply or call.error):
            continue
        prompt = PromptText(_without_results(call.messages, sources))
        shown = [*prompt.take(sources.documents), *sources.results(call)]
        if not shown and first_source and call.span.start < first_source and call is not calls[-1]:
            continue
        prompt.take(results)
        replies = {c.reply for c in calls[:position] if _telling(c.reply) and prompt.drop(c.reply)}
        used |= replies
        inherited = [passage for earlier in steps if earlier.reply in replies for passage in steps[earlier]]
        examples += prompt.take_examples()
        prompt.drop_questions(asked)
        found = distinct((*shown, *inherited, *prompt.other_sources(call.reply)))
        steps[call] = found if found or call.exact else sources.offered(call.span)
    last = next(reversed(steps), None)
    if last and last.exact:
        steps = {call: found for call, found in steps.items() if call is last or not _only_rates(call, used, output)}
    return Answering(steps, tuple(dict.fromkeys(examples)))


def _without_results(messages: Sequence[Message], sources: Sources) -> Iterator[Message]:
    """Results that are accounted for as their tools' need not be looked for in the prompt."""
    known = [use.seen for use in sources.givers]
    is_run_as_code = any(request.id == CODE for message in messages for request in message.requests)
    for message in messages:
        kept = () if is_run_as_code else tuple(one for one in message.results if one not in known)
        yield replace(message, results=kept) if message.results else message


def _only_rates(call: Call, quoted: Collection[str], output: str) -> bool:
    """A model that grades or reranks sees every passage, but nothing that it says goes on into the answer."""
    passed_on = call.reply in quoted or (_telling(call.reply) and call.reply.strip() in output)
    return call.exact and not (passed_on or call.error or _AMOUNT.search(call.reply))


def _telling(reply: str) -> bool:
    return len(reply) >= _SHORTEST_REPLY or any(map(str.isdecimal, reply))


def _declared(call: Call) -> list[Passage]:
    listed = parse_json(call.span.attributes[keys.PASSAGES])
    return [Passage(**passage) for passage in listed] if isinstance(listed, list) else []
