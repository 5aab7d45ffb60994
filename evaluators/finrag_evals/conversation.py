"""Reads a follow-up with its history."""

from dataclasses import replace
from typing import TypeVar

from finrag_core.mentions.follow_ups import standing_alone
from finrag_evals.episode import Episode, Hop, Step

_Asking = TypeVar("_Asking", Hop, Step)


def full_question(episode: Episode) -> str:
    """The question, with what it leaves to earlier turns spelled out."""
    return standing_alone(episode.question, [turn.content for turn in episode.history if turn.role == "user"])


def in_context(episode: Episode) -> Episode:
    """The episode as evaluators judge it: with its full question wherever the follow-up stood."""
    if not episode.history or (question := full_question(episode)) == episode.question:
        return episode

    def asking(part: _Asking) -> _Asking:
        return replace(part, question=question) if part.question == episode.question else part

    hops = tuple(replace(asking(hop), steps=tuple(map(asking, hop.steps))) for hop in episode.hops)
    return replace(episode, question=question, hops=hops, steps=tuple(map(asking, episode.steps)))
