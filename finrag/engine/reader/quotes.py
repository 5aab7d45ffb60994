"""Answers a narrative question with the sentences that speak most directly to it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import log

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Request
from finrag.engine.reader.choosing import chances
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.needs import Need, Reading, evidence_of, locate, terms_said
from finrag_core import lexicon
from finrag_core.assertions.assertion import Mood
from finrag_core.assertions.sentence import read_sentence
from finrag_core.finance.basis import basis_of
from finrag_core.finance.directions import direction_of_text, mark_movements
from finrag_core.finance.periods import named_years
from finrag_core.finance.quantities import find_figures
from finrag_core.text.sentences import split_sentences
from finrag_core.weights import Features
from finrag_evals import Passage

MOST_QUOTES = 3
LONGEST_ANSWER = 1100
LIKELY = 0.45
"""The least chance that the quoted sentences hold the answer."""
_MOST_WEIGHED = 40
_SHORTEST, _LONGEST = 5, 140
_NEARNESS = {"sentence": 1, "before": 0.6, "after": 0.3, "heading": 0.4}
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w&-]+")
_OPENER = re.compile(r"(?i)\b(?:who|when|where|which|how)\b")


@dataclass(frozen=True, slots=True, eq=False)
class Quote:
    sentence: str
    passage: Passage

    def __str__(self) -> str:
        return f'"{self.sentence}" {cite(self.passage)}'


@lru_cache(maxsize=512)
def passage_sentences(text: str) -> tuple[str, ...]:
    """The running text, without bullets or table rows."""
    pieces = (piece.strip(" •·▪") for piece in split_sentences(text))
    return tuple(piece for piece in pieces if piece and not piece.startswith("|"))


def quotes_in(passages: Iterable[Passage]) -> list[Quote]:
    """Each whole sentence once, in the order of the passages."""
    every = (Quote(sentence, passage) for passage in passages for sentence in passage_sentences(passage.text))
    whole = [quote for quote in every if _is_whole(quote.sentence)]
    first = {quote.sentence: quote for quote in reversed(whole)}
    return [quote for quote in whole if first[quote.sentence] is quote]


def quoting(opening: str, quotes: Sequence[Quote], *, holds: bool | None = None, names: Sequence[str] = ()) -> Draft:
    text = "\n".join([opening, *(f"- {quote}" for quote in quotes)])
    cited = {id(quote.passage): quote.passage for quote in quotes}
    return Draft(text, tuple(cited.values()), holds=holds, names=tuple(names))


def answer_with_quotes(request: Request, passages: Sequence[Passage]) -> Draft:
    """Raises MissingError unless the likeliest sentences probably hold the answer."""
    weighed = weigh_quotes(request, passages)
    likeliest = sorted(zip(chances("quotes", list(weighed.values())), weighed, strict=True), key=lambda pair: -pair[0])
    chosen: dict[Quote, float] = {}
    for chance, quote in likeliest[: MOST_QUOTES + 1]:
        if not chosen or (
            chance > likeliest[0][0] / 20 and sum(len(str(one)) for one in (*chosen, quote)) < LONGEST_ANSWER
        ):
            chosen[quote] = chance
    if sum(chosen.values()) < LIKELY:
        raise MissingError("no passage that I found speaks to this question")
    return quoting("The filing says:", list(chosen))


def weigh_quotes(request: Request, passages: Sequence[Passage]) -> dict[Quote, Features]:
    """The sentences that share most with a question and lack none of its names, each with the evidence for it."""
    reading, quotes = Reading(passages), quotes_in(passages)
    needs = reading.needs(
        lexicon.pattern("asks_for_an_account")
        .sub(" ", mark_movements(request.subject))
        .replace("rise", "")
        .replace("fall", "")
    )
    located = {}
    for at, quote in enumerate(quotes):
        before, after = (
            " ".join(one.sentence for one in some if one.passage is quote.passage)
            for some in (quotes[max(at - 2, 0) : at], quotes[at + 1 : at + 2])
        )
        places = {"sentence": terms_said(quote.sentence), "before": terms_said(before), "after": terms_said(after)}
        found = locate(needs, places | reading.around(quote.passage))
        if found and all(need in found for need in needs if need.kind == "name"):
            located[quote] = found
    nearest = nlargest(
        _MOST_WEIGHED,
        located,
        key=lambda one: sum(need.rarity * _NEARNESS.get(place, 0.1) for need, (place, _) in located[one].items()),
    )
    ranks = {id(passage): rank for rank, passage in enumerate(passages)}
    return {
        quote: evidence_of(needs, located[quote], "quote")
        | _on_sentence(request, quote, needs)
        | {
            "rank of the passage": min(ranks[id(quote.passage)], 20) / 10,
            "first passage": not ranks[id(quote.passage)],
            f"{min(len(needs), 5)} words asked": 1,
        }
        for quote in nearest
    }


def _on_sentence(request: Request, quote: Quote, needs: Sequence[Need]) -> Features:
    """Whether a sentence is of the sort, and of the time, that the question calls for."""
    sentence, metadata = read_sentence(quote.sentence), quote.passage.metadata
    opener = _OPENER.search(request.subject)
    asks = (
        "why"
        if lexicon.pattern("asks_for_a_cause").search(request.subject)
        else "whether"
        if request.yes_no
        else opener[0].lower()
        if opener
        else "what"
        if request.wants_words
        else "anything"
    )
    asked = {period.fiscal_year for period in request.time_of(metadata.get("issuer", "")).periods}
    years, way = set(named_years(quote.sentence)), direction_of_text(quote.sentence[:150])
    has = {
        "a sentence": True,
        "a cause": sentence.links_a_cause,
        "an amount": any(
            figure.quantity.currency or figure.quantity.is_share for figure in find_figures(quote.sentence)
        ),
        "a year": bool(years),
        "a denial": any(one.is_denied for one in sentence.assertions),
        "a mere possibility": any(one.mood is Mood.POSSIBLE for one in sentence.assertions),
        "a new name": bool(
            terms_said(" ".join(_NAME.findall(quote.sentence)))
            - terms_said(f"{request.question} Company {metadata.get('issuer')}")
        ),
        "a movement": bool(way),
        "the subject first": any(need.met_by(terms_said(quote.sentence[:50])) for need in needs),
    }
    return {f"{asks} asked, {what} given": is_so for what, is_so in has.items()} | {
        f"in {metadata.get('topic')}": 1,
        "length": log(len(quote.sentence) / 200),
        "opens a paragraph": f"\n{quote.sentence[:40]}" in f"\n{quote.passage.text}",
        "the way asked": way * request.expects,
        "the year asked": bool(asked & years),
        "another year": bool(asked and years and max(years) not in asked),
        "another year's filing": bool(asked) and metadata.get("fiscal_year") not in asked,
        "looks ahead, as asked": request.guidance and basis_of(quote.sentence).looks_ahead,
    }


def _is_whole(sentence: str) -> bool:
    return _SHORTEST <= len(sentence.split()) <= _LONGEST and not sentence.isupper() and not sentence.istitle()
