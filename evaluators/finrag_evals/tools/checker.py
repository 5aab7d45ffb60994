"""Checks each of an agent's calls: its arguments against the question, and its operands against the sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from finrag_core.finance.constants import is_a_constant
from finrag_core.finance.timing import PeriodMatch, best_match
from finrag_core.mentions.subjects import subject_of
from finrag_evals.episode import Episode, Passage, ToolCall
from finrag_evals.memo import once_per_episode
from finrag_evals.tools.arguments import CallSubject, fields_of, read_request
from finrag_evals.tools.calculators import operands_of
from finrag_evals.tools.mismatches import Kind, LookUp, Mismatch
from finrag_evals.tools.operand_sources import OperandSources, shows
from finrag_evals.tools.question_needs import Needs
from finrag_evals.tools.tickers import is_company
from finrag_evals.tools.tool_results import CALL, evidence_of, failure_of

MOST_CALLS = 100
"""A call is set beside no more than this many others."""


@dataclass(frozen=True, slots=True, eq=False)
class CheckedCall:
    """A call, and what is wrong with it. `operands` is None unless it is a calculation.

    It is `compared` if anything in it could be held to the question or the sources, and `corrected` if other calls
    fetched what this one should have. `inputs` are the earlier calls whose results it computes with.
    """

    call: ToolCall
    position: int
    failure: str | None
    repeats: bool
    compared: bool = False
    mismatches: tuple[Mismatch, ...] = ()
    corrected: bool = False
    operands: tuple[Decimal, ...] | None = None
    inputs: tuple["CheckedCall", ...] = ()

    @property
    def faults(self) -> list[Mismatch]:
        """What is surely wrong. To fetch more than was asked, and give it under its own name, is not."""
        return [one for one in self.mismatches if one.sure and not (one.owned and self.corrected)]

    @property
    def lineage(self) -> list["CheckedCall"]:
        """The calls that its result rests on, and then itself, in the order in which they ran."""
        found = [self]
        for call in found:
            found += [one for one in call.inputs if one not in found]
        return sorted(found, key=lambda call: call.position)

    def gives(self, number: Decimal) -> bool:
        return not self.failure and shows(number, self.call.result or "")


def signature(call: ToolCall) -> tuple[str, str]:
    """The same for a call and its repeats."""
    return call.name, "".join(call.arguments.split())


@once_per_episode
def checked_calls(episode: Episode) -> tuple[CheckedCall, ...]:
    if not episode.tool_calls:
        return ()
    needs, done, checked = Needs.of(episode.question), set(), list[CheckedCall]()
    evidence = {passage.metadata.get(CALL): passage for passage in episode.passages if "tool" in passage.metadata}
    requests = [read_request(call.name, call.arguments) for call in episode.tool_calls[:MOST_CALLS]]
    sources = OperandSources(episode, needs)
    for position, call in enumerate(episode.tool_calls):
        one = CheckedCall(
            call, position, failure_of(call), bool(fields_of(call.arguments)) and (signature(call), call.result) in done
        )
        done |= set() if one.failure else {(signature(call), call.result)}
        if (operands := operands_of(call.name, call.arguments)) is not None:
            checked.append(_calculation(replace(one, operands=operands), checked, sources))
        else:
            passage = evidence.get(position) or evidence_of(call)
            checked.append(_look_up(one, passage, needs, episode, requests))
    return tuple(checked)


def _calculation(one: CheckedCall, earlier: Sequence[CheckedCall], sources: OperandSources) -> CheckedCall:
    operands, earlier = one.operands or (), earlier[-MOST_CALLS:]
    results = [other.call.result or "" for other in earlier if other.operands is not None and not other.failure]
    givers = ([other for other in earlier if other.gives(number)] for number in operands if not is_a_constant(number))
    inputs = (min(some, key=lambda other: len(other.mismatches)) for some in givers if some)
    mismatches = tuple(sources.mismatches(operands, results))
    return replace(one, compared=bool(operands), mismatches=mismatches, inputs=tuple(dict.fromkeys(inputs)))


def _look_up(
    one: CheckedCall, evidence: Passage | None, needs: Needs, episode: Episode, requests: Sequence[CallSubject]
) -> CheckedCall:
    look_up = LookUp(one.call, evidence, needs, episode.answer)
    others = [request for at, request in enumerate(requests) if at != one.position]
    mismatches = tuple(look_up.mismatches(others))
    if not mismatches:
        return replace(one, compared=look_up.is_comparable)
    made = zip(requests, episode.tool_calls, strict=False)
    # An agent that asked for the right thing in vain may offer the nearest, under its own name.
    is_owned = all(mismatch.owned for mismatch in mismatches)
    tried = [request for request, call in made if request != look_up.request and (is_owned or not failure_of(call))]
    kinds = {mismatch.kind for mismatch in mismatches}
    alike = [request for request in tried if _agree(request, look_up.request, but=kinds)]
    corrected = all(_cover(alike, needs, kind) for kind in kinds)
    return replace(one, compared=True, mismatches=mismatches, corrected=corrected)


def _agree(one: CallSubject, other: CallSubject, but: set[Kind]) -> bool:
    """Whether two calls ask for the same, as far as both say, apart from some kinds of argument."""
    companies = [bool(is_company(ours.value, theirs.value)) for ours, theirs in product(one.companies, other.companies)]
    periods = [not ours.value.conflicts(theirs.value) for ours, theirs in product(one.periods, other.periods)]
    items = [not ours.value.is_other_than(theirs.value) for ours, theirs in product(one.items, other.items)]
    matches: dict[Kind, list[bool]] = {"company": companies, "period": periods, "item": items}
    return all(kind in but or not found or any(found) for kind, found in matches.items())


def _cover(requests: Sequence[CallSubject], needs: Needs, kind: Kind) -> bool:
    """Whether some calls between them ask for each company, period or item of the question."""
    if kind == "company":
        companies = [one.value for request in requests for one in request.companies]
        return all(any(is_company(given, asked) for given in companies) for asked in needs.companies)
    if kind == "period":
        periods = [one.value for request in requests for one in request.periods]
        return all(best_match(asked, periods) <= PeriodMatch.POSSIBLE for asked in (*needs.periods, *needs.earlier[:1]))
    subjects = [one.value for request in requests for one in request.items]

    def is_fetched(key: str) -> bool:
        return any(subject.terms_also_in(subject_of(key)) for subject in subjects)

    return all(is_fetched(item.key) for item in needs.items)
