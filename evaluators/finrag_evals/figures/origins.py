"""Follows a figure back to where a trace shows that it came from: a tool, a prompt's example or an earlier turn.

The checker sees only passages. What it cannot know of them is added to its findings here.
"""

from collections.abc import Sequence
from dataclasses import replace

from finrag_core.companies import named_companies
from finrag_core.facts import Facts
from finrag_core.mentions.arithmetic import Arithmetic
from finrag_core.mentions.questions import read_question
from finrag_evals.episode import Episode, Passage, Step
from finrag_evals.figures.checker import check_figures
from finrag_evals.figures.findings import Finding, Verdict
from finrag_evals.tools.checker import CheckedCall, checked_calls
from finrag_evals.tools.mismatches import Mismatch
from finrag_evals.tools.operand_sources import is_telling, shows
from finrag_evals.tools.tickers import is_company
from finrag_evals.tools.tool_results import CALL

FROM_AN_EXAMPLE = "it is copied from an example in the prompt"
FROM_THE_USER = "it is the user's own figure"
FROM_A_WRONG_CALL = "it comes from a tool call with a wrong argument"
FROM_A_DOUBTFUL_CALL = "it comes from a tool call whose arguments cannot be confirmed"
FROM_A_CALCULATION = "a tool computed it from sound operands"
FROM_AN_EARLIER_TURN = "it repeats an earlier answer"
WITHOUT_A_SOURCE = "the model was given no source"

_LONGEST_READ = 2_000
_SURE = 0.99
_UNDECIDED = 0.3
_UNLIKELY = 0.1
_VERDICTS = {
    "company": Verdict.WRONG_ENTITY,
    "period": Verdict.WRONG_PERIOD,
    "item": Verdict.WRONG_ITEM,
    "operand": Verdict.WRONG_MATH,
}


def with_origins(findings: Sequence[Finding], answered: Episode | Step, episode: Episode) -> list[Finding]:
    """The findings on an answer, or on one step of it, in the light of the whole episode."""
    recalled = _recalled(findings, answered, episode)
    has_no_source = episode.whole and _is_about_a_company(answered) and not any(Facts(answered.passages))
    traced = []
    for finding in findings:
        call = origin_of(finding, answered.passages, episode)
        followed = _through_a_tool(finding, call, answered.question) if call else finding
        if followed is finding and not finding.verdict.sound:
            followed = _from_elsewhere(finding, episode, finding.claim.start in recalled, has_no_source)
        traced.append(followed)
    return traced


def origin_of(finding: Finding, passages: Sequence[Passage], episode: Episode) -> CheckedCall | None:
    """The call that gave a figure, or that it is worked out from. Of several that gave it, the soundest counts."""
    if not (calls := checked_calls(episode)):
        return None
    number = finding.claim.quantity.number
    # A faulty figure's operands are those of the value that it should have had.
    places = [one.passage for one in (finding.source, *(() if finding.expected else finding.operands)) if one]
    givers = [call for call in calls if call.gives(abs(number)) and (call.operands is not None or is_telling(number))]
    positions = {passages[at].metadata.get(CALL) for at in places}
    if givers:
        return min(givers, key=lambda call: (len(_doubts(call)), -call.position))
    used = (call for call in calls if call.position in positions and any(m.kind != "item" for m in call.mismatches))
    return next(used, None) or next((call for call in calls if positions == {call.position}), None)


def _doubts(call: CheckedCall) -> list[tuple[CheckedCall, Mismatch]]:
    """What a call's result may inherit, the sure faults first. Another item may well be a right input."""
    found = [
        (one, mismatch)
        for one in call.lineage
        for mismatch in one.mismatches
        if not mismatch.owned and (mismatch.kind != "item" or (one is call and mismatch.sure))
    ]
    return sorted(found, key=lambda pair: not pair[1].sure)


def _through_a_tool(finding: Finding, call: CheckedCall, question: str) -> Finding:
    text, verdict = finding.claim.text, finding.verdict
    culprit, mismatch = next(iter(_doubts(call)), (call, None))
    if mismatch and mismatch.kind == "operand" and verdict.sound:
        return finding
    is_refuted = _is_refuted(finding, call, question)
    said = f"{text} comes from {culprit.call.name}, which {mismatch}"
    if mismatch and mismatch.sure:
        cure = f"; it should be {finding.expected}" if is_refuted and finding.expected else ""
        return _decided(finding, _VERDICTS[mismatch.kind], f"{said}{cure}.", FROM_A_WRONG_CALL)
    if mismatch and (not is_refuted or (mismatch.kind, verdict) == ("company", Verdict.WRONG_ENTITY)):
        return _decided(finding, Verdict.UNBOUND, f"{said}.", FROM_A_DOUBTFUL_CALL)
    return finding if is_refuted or not call.operands else _computed(finding, call)


def _is_refuted(finding: Finding, call: CheckedCall, question: str) -> bool:
    """Whether the checker's fault stands. Failing to redo a tool's calculation is none, unless that is plain."""
    if call.operands is None or finding.verdict is not Verdict.UNSUPPORTED:
        return finding.verdict.faulty
    is_a_growth = finding.claim.quantity.is_share and read_question(question).mention.arithmetic == {Arithmetic.CHANGE}
    return is_a_growth or (finding.expected is not None and not finding.expected_source)


def _computed(finding: Finding, call: CheckedCall) -> Finding:
    """The result of a calculation with sound operands. An amount's scale and name are still the answer's own word."""
    if finding.verdict.sound or finding.source:
        return finding
    said = f"{finding.claim.text} is what {call.call.name} computed from figures of the sources"
    if finding.claim.quantity.scale or finding.claim.quantity.currency:
        said = f"{said}, which may not be what the answer says it is."
        return _decided(finding, Verdict.UNBOUND, said, FROM_A_CALCULATION)
    return _decided(finding, Verdict.DERIVED, f"{said}.", FROM_A_CALCULATION)


def _from_elsewhere(finding: Finding, episode: Episode, is_recalled: bool, has_no_source: bool) -> Finding:
    """A figure that neither a passage nor a tool accounts for."""
    text, number = finding.claim.text, abs(finding.claim.quantity.number)
    if is_recalled and not (finding.expected_source and finding.source):
        said = f"{text} repeats an earlier answer, whose source is not in this trace."
        return _decided(finding, Verdict.UNBOUND, said, FROM_AN_EARLIER_TURN)
    is_unexplained = not finding.source and (finding.verdict.faulty or not finding.operands)
    if is_unexplained and is_telling(number) and any(shows(number, example) for example in episode.examples):
        said = f"{text} is copied from an example in the prompt, and is in none of the passages."
        return _decided(finding, Verdict.UNSUPPORTED, said, FROM_AN_EXAMPLE)
    # A figure may well follow from those that the user gave.
    is_ungiven = not read_question(episode.question).quantities or shows(number, episode.question)
    if has_no_source and is_ungiven and not any(shows(number, passage.text) for passage in episode.passages):
        return _decided(
            finding, Verdict.UNSUPPORTED, f"{text} has no source: the model was given none.", WITHOUT_A_SOURCE
        )
    if finding.verdict.faulty and is_telling(number) and shows(number, episode.question):
        return replace(finding, reasons=(FROM_THE_USER, *finding.reasons))
    return finding


def _decided(finding: Finding, verdict: Verdict, explanation: str, reason: str) -> Finding:
    risk = _SURE if verdict.faulty else _UNLIKELY if verdict.sound else _UNDECIDED
    cleared = finding if verdict.faulty else replace(finding, expected=None, expected_source=None)
    return replace(cleared, verdict=verdict, explanation=explanation, risk=risk, reasons=(reason,))


def _recalled(findings: Sequence[Finding], answered: Episode | Step, episode: Episode) -> set[int]:
    """Where the figures start that earlier answers bear out."""
    asked = [one.company for one in named_companies(f"{answered.question}\n{answered.answer[:_LONGEST_READ]}")]

    def is_about_another(text: str) -> bool:
        named = [one.company for one in named_companies(text[:_LONGEST_READ])]
        return bool(asked and named) and not any(is_company(one, other) for one in named for other in asked)

    answers = (turn.content for turn in episode.history if turn.role == "assistant")
    earlier = [Passage(text) for text in answers if not is_about_another(text)]
    if not earlier or all(finding.verdict.sound for finding in findings):
        return set()
    again = check_figures(answered.answer, [*answered.passages, *earlier], answered.question, episode.risk_threshold)
    rests_on_them = (
        one for one in again if any(s and s.passage >= len(answered.passages) for s in (one.source, *one.operands))
    )
    return {one.claim.start for one in rests_on_them if not one.verdict.faulty}


def _is_about_a_company(answered: Episode | Step) -> bool:
    """General knowledge needs no source."""
    mention = read_question(answered.question).mention
    return bool((mention.subject.items and mention.periods) or named_companies(answered.question))
