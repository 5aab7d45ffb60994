"""Answers a narrative question with the sentences that speak most directly to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Request
from finrag.engine.reader.found import MissingError
from finrag_core.finance.directions import mark_movements
from finrag_core.finance.quantities import find_figures
from finrag_core.finance.vocabulary import vocabulary, words
from finrag_core.text.places import cut_out
from finrag_core.text.sentences import split_sentences
from finrag_core.text.words import telling_words
from finrag_evals import Passage

MOST_QUOTES = 3
LEAST_COVERAGE = 0.6
"""The share of the question's words, weighted by rarity, that a sentence and its heading must hold."""
_SHORTEST, _LONGEST = 6, 120
_ASKING = frozenset(
    words(
        """what which who why how when where did does do is was were are has have had any about say said mention
        mentioned describe described explain summarize summarise discuss tell me list main major key primary primarily
        give reason cause caused drove drive driver factor face it they their there this that or not been name
        much many fast big large be some most important kind type nature according
        related relating regarding concerning"""
    )
)
_WANTS_CAUSE = re.compile(r"(?i)\b(?:why|dr[oi]ve|driver|reason|cause)")
_GIVES_CAUSE = re.compile(
    r"(?i)\b(?:due\s+(?:\w+\s+)?to|driven\s+(?:\w+\s+)?by|because|result\s+of|reflect|attributable)"
)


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
    """Raises MissingError if no sentence is about the question."""
    asked, quotes = _asked(request), quotes_in(passages)
    own = [_roots(quote.sentence) & asked for quote in quotes]
    seen = Counter(root for roots in own for root in roots)
    weight = {root: log(1 + len(quotes) / (1 + seen[root])) for root in asked}
    causal = bool(_WANTS_CAUSE.search(request.subject))

    def coverage(roots: Iterable[str]) -> float:
        return sum(weight[root] for root in roots) / (sum(weight.values()) or 1)

    scored = []
    for at, (quote, roots) in enumerate(zip(quotes, own, strict=True)):
        placed = coverage(roots | (_roots(_headings(quote.passage)) & asked))
        if placed >= LEAST_COVERAGE:
            # Asked for a whole section, its topic sentences say more than those which repeat its title.
            whole_section = asked <= _roots(quote.passage.metadata.get("section", ""))
            direct = f"\n{quote.sentence}\n" in quote.passage.text if whole_section else coverage(roots)
            cause = causal and bool(_GIVES_CAUSE.search(quote.sentence))
            is_the_subject = bool(_roots(quote.sentence.partition(" ")[0]) & asked)
            scored.append((placed + (direct + cause + is_the_subject - at / len(quotes)) / 2, quote))
    if not scored:
        raise MissingError("no passage that I found speaks to this question")
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return quoting("The filing says:", [quote for score, quote in scored[:MOST_QUOTES] if score >= 0.7 * scored[0][0]])


def _asked(request: Request) -> frozenset[str]:
    return _roots(request.subject) - _roots(" ".join(_ASKING))


def _is_whole(sentence: str) -> bool:
    return _SHORTEST <= len(sentence.split()) <= _LONGEST and not sentence.isupper() and not sentence.istitle()


def _has_figure(sentence: str) -> bool:
    return any(f.quantity.currency or f.quantity.scale or "%" in f.text for f in find_figures(sentence))


def _headings(passage: Passage) -> str:
    return f"{passage.metadata.get('section', '')} {passage.metadata.get('heading', '')}"


def _roots(text: str) -> frozenset[str]:
    """Stems, with each line item as one word whatever its name."""
    text = mark_movements(text)
    mentions = list(vocabulary().find(text))
    others = telling_words(cut_out(text, mentions))
    return frozenset((*(f"<{mention.item.key}>" for mention in mentions), *others))
