"""Hands what the rules leave undecided to a judge model, in one call an answer."""

from dataclasses import replace

from finrag_core.assertions import senses_of
from finrag_evals.correctness import correctness
from finrag_evals.episode import Episode
from finrag_evals.figures import figures
from finrag_evals.listed_claims import claims_of, is_undecided
from finrag_evals.memo import Evaluator, annotations_of
from finrag_evals.opinions import Brief, ClaimJudge
from finrag_evals.statements import statements

MOST_CLAIMS = 12
"""Of each kind, the judge is asked about no more than this. The rest stay undecided."""


def with_opinion(episode: Episode, judge: ClaimJudge) -> Episode:
    """The episode with the judge's proposals, so that evaluators stay functions of it alone."""
    words, numbers = _undecided(statements, episode), _undecided(figures, episode)
    is_ungraded = any(
        one.label == "unknown" and one.metadata["method"] != "exact" for one in annotations_of(correctness, episode)
    )
    expected = episode.gold.answer if episode.gold and is_ungraded else None
    if not (words or numbers or expected):
        return episode
    wanted = senses_of(episode.answer)
    texts = dict.fromkeys(passage.text for passage in episode.passages) if words or numbers else {}
    passages = sorted(texts, key=lambda text: -len(wanted & senses_of(text)))
    return replace(episode, opinion=judge(Brief(episode.question, episode.answer, passages, words, numbers, expected)))


def _undecided(evaluator: Evaluator, episode: Episode) -> dict[int, str]:
    claims = [
        claim for found in annotations_of(evaluator, episode) for claim in claims_of(found) if is_undecided(claim)
    ]
    return {claim["start"]: claim["text"] for claim in claims[:MOST_CLAIMS]}
