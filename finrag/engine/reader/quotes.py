"""Answers a narrative question with the sentences that speak most directly to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise, takewhile
from math import log

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Goal, Request
from finrag.engine.reader.choosing import chances
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.needs import Need, PassageWords, evidence_of, locate, terms_said
from finrag.index.terms import terms
from finrag_core import lexicon
from finrag_core.assertions.assertion import Mood
from finrag_core.assertions.sentence import read_sentence
from finrag_core.finance.basis import basis_of
from finrag_core.finance.directions import direction_of_text
from finrag_core.finance.periods import named_years
from finrag_core.finance.quantities import find_figures
from finrag_core.tables.markdown import from_markdown
from finrag_core.text.sentences import split_sentences
from finrag_core.weights import Features
from finrag_evals import Passage

MOST_QUOTES = 3
LONGEST_ANSWER = 1100
LIKELY = 0.4
"""The least chance that the quoted sentences hold the answer."""
_MOST_WEIGHED = 40
_SHORTEST, _LONGEST = 5, 140
_NEARNESS = {"sentence": 1, "before": 0.6, "after": 0.3, "heading": 0.4}
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w&-]+")
_OPENER = re.compile(r"(?i)\b(?:who|when|where|which|how)\b")


@dataclass(frozen=True, slots=True, eq=False)
class QuotedSentence:
    sentence: str
    passage: Passage
    row: int | None = None
    """Its place in its table, if it is a row that we have written out."""

    def __str__(self) -> str:
        text = f'"{self.sentence}"' if self.row is None else self.sentence
        return f"{text} {cite(self.passage)}"


@lru_cache(maxsize=512)
def passage_sentences(text: str) -> tuple[str, ...]:
    """The running text, without bullets or table rows."""
    raw = [piece for piece in split_sentences(text) if piece.strip(" •·▪") and not piece.startswith("|")]
    pieces = [piece.strip(" •·▪") for piece in raw]
    for at in (at for at, lead in enumerate(pieces) if lead.endswith(":")):  # The list below it belongs to it.
        for line in takewhile(lambda line: line[0] in "•·▪" or not line.endswith("."), raw[at + 1 :]):
            if len(pieces[at]) + len(line) > LONGEST_ANSWER / 2:
                break
            pieces[at] += f" {line}"
    return tuple(pieces)


def quotes_in(passages: Iterable[Passage]) -> list[QuotedSentence]:
    """Each whole sentence once, in the order of the passages."""
    every = (QuotedSentence(sentence, passage) for passage in passages for sentence in passage_sentences(passage.text))
    whole = [quote for quote in every if _is_whole(quote.sentence)]
    first = {quote.sentence: quote for quote in reversed(whole)}
    return [quote for quote in whole if first[quote.sentence] is quote]


def rows_in(passages: Iterable[Passage]) -> Iterator[QuotedSentence]:
    """Each row of a table outside the primary statements, with its cells under their headings."""
    for passage in (one for one in passages if not one.metadata.get("statement")):
        for table, *_ in from_markdown(passage.text):
            for at, row in enumerate(table.rows[:_MOST_WEIGHED]):
                cells = "; ".join(
                    f"{heading} {text}".strip()
                    for heading, text in zip(table.headings, row.values, strict=False)
                    if text
                )
                if cells and len(cells) < LONGEST_ANSWER / 2:
                    yield QuotedSentence(
                        f"{', '.join((*row.parents[-1:], row.label))}: {cells} {table.caption}".strip(), passage, at
                    )


def quoting(
    opening: str, quotes: Sequence[QuotedSentence], *, holds: bool | None = None, names: Sequence[str] = ()
) -> Draft:
    text = "\n".join([opening, *(f"- {quote}" for quote in quotes)])
    cited = {id(quote.passage): quote.passage for quote in quotes}
    return Draft(text, tuple(cited.values()), holds=holds, names=tuple(names))


def answer_with_quotes(request: Request, passages: Sequence[Passage]) -> Draft:
    """Raises MissingError unless the likeliest sentences probably hold the answer, or say all that is asked."""
    weighed = weigh_quotes(request, passages)
    likeliest = sorted(zip(chances("quotes", list(weighed.values())), weighed, strict=True), key=lambda pair: -pair[0])
    chosen: dict[QuotedSentence, float] = {}
    for chance, quote in likeliest[: MOST_QUOTES + 1]:
        if not chosen or (
            chance > likeliest[0][0] / 20 and sum(len(str(one)) for one in (*chosen, quote)) < LONGEST_ANSWER
        ):
            chosen[quote] = chance
    is_plain = (
        request.wants_words
        and request.goal is not Goal.EXPLAIN
        and any(weighed[quote]["says every word"] for quote in list(chosen)[:2])
    )
    if sum(chosen.values()) < LIKELY and not is_plain:
        raise MissingError("no passage that I found speaks to this question")
    return quoting("The filing says:", list(chosen))


def weigh_quotes(request: Request, passages: Sequence[Passage]) -> dict[QuotedSentence, Features]:
    """The sentences that share most with a question and lack none of its names, each with the evidence for it."""
    reading, quotes = PassageWords(passages), [*quotes_in(passages), *rows_in(passages)]
    needs = reading.needs(_topic(request))
    located = {}
    for at, quote in enumerate(quotes):
        before, after = (
            " ".join(one.sentence for one in some if one.passage is quote.passage)
            for some in (quotes[max(at - 2, 0) : at], quotes[at + 1 : at + 2])
        )
        before, after = (before, after) if quote.row is None else (quote.passage.text.partition("\n|:-")[0], "")
        places = {"sentence": terms_said(quote.sentence), "before": terms_said(before), "after": terms_said(after)}
        found = locate(needs, places | reading.around(quote.passage))
        if found and all(need in found for need in needs if need.kind == "name") and _is_in_time(request, quote):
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


def _is_in_time(request: Request, quote: QuotedSentence) -> bool:
    """A filing from before or long after the year asked about must name that year."""
    metadata = quote.passage.metadata
    asked = {one.fiscal_year or 0 for one in request.time_of(metadata.get("issuer", "")).periods} - {0}
    gaps = {(metadata.get("fiscal_year") or year) - year for year in asked}
    is_near = bool(gaps & ({0, 1, 2, -1} if request.guidance else {0, 1, 2}))
    return not asked or is_near or bool(asked.intersection(named_years(quote.sentence)))


def mentions(request: Request, passages: Sequence[Passage]) -> Draft:
    """The first sentence that has a question's names and its rarest word, on a page that has all of its words."""
    reading = PassageWords(passages)
    needs = [need for need in reading.needs(_topic(request)) if need.kind != "plain"] or reading.needs(_topic(request))
    rarest = max(needs, key=lambda need: (need.kind == "name", need.rarity), default=None)
    for quote in quotes_in(passages) if rarest else ():
        found = locate(needs, {"sentence": terms_said(quote.sentence)} | reading.around(quote.passage))
        if len(found) == len(needs) and rarest and found[rarest] == ("sentence", rarest.wordings[0]):
            return quoting("The filing says:", [quote])
    raise MissingError("no passage that I found mentions it")


def _topic(request: Request) -> str:
    """A question's words, without those that ask for an account or say which way something moved."""
    words = lexicon.pattern("asks_for_an_account").sub(" ", request.subject)
    return lexicon.pattern("movement").sub(" ", words)


def _on_sentence(request: Request, quote: QuotedSentence, needs: Sequence[Need]) -> Features:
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
        "a sentence": quote.row is None,
        "a row": quote.row is not None,
        "a first row": quote.row == 0,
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
        f"in {metadata.get('topic') or 'other'}": 1,
        "pairs of words": min(len(set(pairwise(terms(_topic(request)))) & set(pairwise(terms(quote.sentence)))), 3),
        "points back": bool(lexicon.pattern("pointing_back").match(quote.sentence))
        or quote.sentence.startswith(("The increase", "The decrease")),
        "says every word": all(need.met_by(terms_said(quote.sentence)) for need in needs),
        "length": log(len(quote.sentence) / 200),
        "opens a paragraph": f"\n{quote.sentence[:40]}" in f"\n{quote.passage.text}",
        "the way asked": way * request.expects,
        "the year asked": bool(asked & years),
        "another year": bool(asked and years and max(years) not in asked),
        "another year's filing": bool(asked) and metadata.get("fiscal_year") not in asked,
        "looks ahead, as asked": request.guidance and basis_of(quote.sentence).looks_ahead,
    }


def _is_whole(sentence: str) -> bool:
    is_a_heading = sentence.isupper() or sentence.istitle()
    return sentence.startswith("/s/") or (_SHORTEST <= len(sentence.split()) <= _LONGEST and not is_a_heading)
