"""Answers a question about every issuer of the collection: a ranking, or which of them say something."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from finrag.engine.drafts import Draft
from finrag.engine.questions import Goal, Request
from finrag.engine.reader.answer_text import listed
from finrag.plurals import counted, first_few

MOST_SHOWN = 10
"""How many issuers the text quotes and cites. The answer's `table` and `names` hold them all."""


def survey(request: Request, issuers: Iterable[str], ask: Callable[[Request], Draft]) -> Draft:
    """`ask` answers for one issuer. Passages are kept only for the issuers that may yet be shown."""
    ranks = _ranks(request)
    goal = request.goal if request.goal in (Goal.GROWTH, Goal.CHANGE, Goal.CAGR) or not ranks else Goal.VALUE
    drafts: dict[str, Draft] = {}
    silent = []
    for issuer in issuers:
        draft = ask(
            replace(request, issuers=(issuer,), goal=goal, quantitative=ranks, wants_words=not ranks, yes_no=False)
        )
        if draft.refused or (ranks and draft.value is None):
            silent.append(issuer)
        else:
            drafts[issuer] = draft
        if len(drafts) % (10 * MOST_SHOWN) == 0 and issuer in drafts:
            drafts = _without_idle_passages(request, drafts)
    if not drafts:
        return Draft.refusal(f"none of the {counted(len(silent), 'issuer')} in the collection has what this asks for")
    return _ranking(request, drafts, silent) if ranks else _listing(drafts, silent)


def _ranks(request: Request) -> bool:
    return bool(request.metrics) and (request.wants_figures or request.goal in (Goal.HIGHEST, Goal.LOWEST))


def _ordered(request: Request, drafts: dict[str, Draft]) -> list[str]:
    if not _ranks(request):
        return list(drafts)
    return sorted(drafts, key=lambda issuer: drafts[issuer].value or 0, reverse=not request.least)


def _unit(request: Request, draft: Draft) -> str:
    return "percent" if request.goal in (Goal.GROWTH, Goal.CAGR) or not draft.table else draft.table[-1].unit


def _without_idle_passages(request: Request, drafts: dict[str, Draft]) -> dict[str, Draft]:
    ahead: Counter[str] = Counter()
    for issuer in _ordered(request, drafts):
        ahead[unit := _unit(request, drafts[issuer])] += 1
        if ahead[unit] > MOST_SHOWN and drafts[issuer].cited:
            drafts[issuer] = replace(drafts[issuer], text="", cited=())
    return drafts


def _ranking(request: Request, drafts: dict[str, Draft], silent: list[str]) -> Draft:
    """Amounts are ranked in the currency that most issuers report in, since filings give no rates to convert with."""
    [(unit, _)] = Counter(_unit(request, draft) for draft in drafts.values()).most_common(1)
    ordered = _ordered(request, drafts)
    ranked = [issuer for issuer in ordered if _unit(request, drafts[issuer]) == unit]
    apart = [issuer for issuer in ordered if _unit(request, drafts[issuer]) != unit]
    what = request.metrics[0].name + " growth" * (request.goal in (Goal.GROWTH, Goal.CAGR))
    lines = [f"{ranked[0]} had the {'lowest' if request.least else 'highest'} {what}."]
    lines += [drafts[issuer].text for issuer in ranked[:MOST_SHOWN]]
    lines += [f"Not ranked, for another currency: {first_few(apart)}."] * bool(apart)
    lines += [f"Not ranked, for lack of the figure: {first_few(silent)}."] * bool(silent)
    cited = tuple(passage for issuer in ranked[:MOST_SHOWN] for passage in drafts[issuer].cited)
    table = tuple(row for issuer in (*ranked, *apart) for row in drafts[issuer].table)
    return Draft("\n".join(lines), cited, drafts[ranked[0]].value, names=tuple(ranked), table=table)


def _listing(drafts: dict[str, Draft], silent: list[str]) -> Draft:
    shown = list(drafts)[:MOST_SHOWN]
    lines = [f"These speak of it: {listed(drafts)}", *(f"{issuer}: {drafts[issuer].text}" for issuer in shown)]
    lines += [f"I found nothing in the filings of {first_few(silent)}."] * bool(silent)
    return Draft("\n".join(lines), tuple(one for issuer in shown for one in drafts[issuer].cited), names=tuple(drafts))
