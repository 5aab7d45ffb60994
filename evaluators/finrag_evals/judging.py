"""Lets a model rate relevance. The model is handed in as a function, since this package calls none."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from finrag_evals.episode import Episode, Passage, Retrieval

Judge = Callable[[str, str], bool]
"""Given a question and a passage's text, says whether the passage helps to answer it."""

_RATING = "finrag.judged_relevant"


def judged(episode: Episode, judge: Judge) -> Episode:
    """The episode with a rating on each retrieved passage, so that evaluators stay functions of it alone."""
    if episode.gold and episode.gold.evidence:
        return episode
    ask = cache(judge)

    def rated(retrieval: Retrieval, question: str) -> Retrieval:
        passages = (
            replace(passage, metadata={**passage.metadata, _RATING: bool(ask(question, passage.text))})
            for passage in retrieval.passages
        )
        return replace(retrieval, passages=tuple(passages))

    hops = (
        replace(hop, retrievals=tuple(rated(r, hop.question or r.query or episode.question) for r in hop.retrievals))
        for hop in episode.hops
    )
    return replace(episode, hops=tuple(hops))


def rating(passage: Passage) -> bool | None:
    """What the judge said of a passage, if one was asked."""
    said: bool | None = passage.metadata.get(_RATING)
    return said
