"""Checks the figures of an answer against passages."""

from collections.abc import Sequence

from finrag_evals.episode import Passage
from finrag_evals.figures.findings import Finding, Source, Verdict
from finrag_evals.figures.limits import require_checkable
from finrag_evals.finance.periods import find_periods
from finrag_evals.finance.quantities import Figure, find_figures
from finrag_evals.finance.text_tables import read_tables


def check_figures(answer: str, passages: Sequence[Passage], question: str = "") -> list[Finding]:
    """Return a finding for each figure that the answer claims. Raises TooLargeError past the limits."""
    require_checkable(answer, passages, question)
    claims = [figure for figure in find_figures(answer) if figure.quantity.currency or figure.quantity.scale]
    return [_look_up(claim, answer, passages, question) for claim in claims]


def _look_up(claim: Figure, answer: str, passages: Sequence[Passage], question: str) -> Finding:
    line = answer[answer.rfind("\n", 0, claim.start) + 1 : claim.start]
    periods = [mention.period for mention in find_periods(line)] or [m.period for m in find_periods(question)]
    found = Finding(claim, Verdict.UNSUPPORTED, f"{claim.text} is in none of the passages.")
    for index, passage in enumerate(passages):
        for cell in (cell for table in read_tables(passage.text) for cell in table.cells):
            if claim.quantity.shows(cell.quantity.value):
                start = passage.text.find(cell.text)
                source = Source(index, start, start + len(cell.text), cell.text, str(cell.quantity), cell.full_label)
                said = f"{claim.text} is {cell.full_label} for {cell.period}."
                if not (periods and cell.period and periods[-1].conflicts(cell.period)):
                    return Finding(claim, Verdict.VERIFIED, said, source)
                found = Finding(claim, Verdict.WRONG_PERIOD, said, source)
    return found
