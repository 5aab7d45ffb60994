"""Each search of an episode with a rating for every passage: the work that several evaluators share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from finrag_core.companies import Company, names_company
from finrag_core.finance.periods import named_years
from finrag_core.passages import issuer_of
from finrag_evals.episode import Episode, Hop, Passage, Retrieval
from finrag_evals.figures import figures
from finrag_evals.judging import rating
from finrag_evals.listed_claims import claims_of, is_sound, sources_of
from finrag_evals.memo import annotations_of, once_per_episode
from finrag_evals.retrieval.estimate import Given, Match, QuestionNeed
from finrag_evals.retrieval.gold import Anchor
from finrag_evals.retrieval.tokens import Run, runs, tokens

Basis = Literal["gold", "judge", "estimated"]
_REPEATED = 0.8


@dataclass(frozen=True, slots=True)
class Rating:
    """A passage's label, and a reason that reads on from "It"."""

    label: Literal["relevant", "redundant", "irrelevant"]
    reason: str


@dataclass(frozen=True, slots=True)
class RatedSearch:
    """A retrieval, rated. `anchors` is the gold evidence that it had to find."""

    retrieval: Retrieval
    basis: Basis
    ratings: tuple[Rating, ...]
    anchors: tuple[Anchor, ...] = ()

    @property
    def precision(self) -> float:
        """Average precision. Redundant passages take no rank, so overlap neither helps nor hurts."""
        labels = [rated.label for rated in self.ratings if rated.label != "redundant"]
        ranks = [rank for rank, label in enumerate(labels, 1) if label == "relevant"]
        return fmean(found / rank for found, rank in enumerate(ranks, 1)) if ranks else 0.0

    def count(self, label: str) -> int:
        return sum(rated.label == label for rated in self.ratings)


@once_per_episode
def searches(episode: Episode) -> tuple[tuple[RatedSearch, ...], ...]:
    """The searches of each hop, in the order of `episode.hops`."""
    return tuple(tuple(rate(episode, hop, retrieval) for retrieval in hop.retrievals) for hop in episode.hops)


def rate(episode: Episode, hop: Hop, retrieval: Retrieval) -> RatedSearch:
    """Rate one search by the best basis that there is."""
    passages = retrieval.passages
    if anchors := owed(episode, hop):
        return RatedSearch(retrieval, "gold", tuple(_by_gold(passages, anchors)), anchors)
    if passages and all(rating(passage) is not None for passage in passages):
        said = (Match(bool(rating(p)), f"{'helps' if rating(p) else 'is no help'}, says the judge") for p in passages)
        return RatedSearch(retrieval, "judge", tuple(_without_repeats(passages, said)))
    need = need_of(episode, hop.question or retrieval.query or episode.question)
    matches = (_estimate(episode, need, passage) for passage in passages)
    return RatedSearch(retrieval, "estimated", tuple(_without_repeats(passages, matches)))


@once_per_episode
def need_of(episode: Episode, question: str) -> QuestionNeed:
    routed = (issuer for hop in episode.hops if hop.routing for issuer in hop.routing.issuers)
    seen = map(issuer_of, (*retrieved(episode.hops), *episode.passages))
    return QuestionNeed.of(question, dict.fromkeys(filter(None, (*routed, *seen))))


def retrieved(hops: Iterable[Hop]) -> list[Passage]:
    return [passage for hop in hops for retrieval in hop.retrievals for passage in retrieval.passages]


def owed(episode: Episode, hop: Hop) -> tuple[Anchor, ...]:
    """The gold evidence that is this hop's to find: that for its issuer and year.

    Where that leaves several pieces to several hops, a hop that found one is not charged with the others.
    """
    own, everything = retrieved([hop]), retrieved(episode.hops) or episode.passages
    anchors = [Anchor.of(evidence) for evidence in (episode.gold.evidence if episode.gold else ())]
    anchors = [anchor for anchor in anchors if anchor.comparable(everything)]
    if len(episode.hops) > 1:
        years = named_years(hop.question)
        anchors = [
            a for a in anchors if not a.evidence.issuer or names_company(hop.question, Company(a.evidence.issuer))
        ] or anchors
        anchors = [a for a in anchors if a.evidence.fiscal_year in (None, *years)] or anchors
        unfound = [anchor for anchor in anchors if not anchor.recall(everything)]
        anchors = [anchor for anchor in anchors if anchor.recall(own)] or unfound or anchors
    return tuple(anchors)


def _by_gold(passages: Sequence[Passage], anchors: Sequence[Anchor]) -> Iterator[Rating]:
    seen: set[tuple[int, int]] = set()
    for passage in passages:
        parts = {(number, part) for number, anchor in enumerate(anchors) for part in anchor.held(passage)}
        if not parts:
            yield Rating("irrelevant", "holds none of the gold evidence")
        elif parts <= seen:
            yield Rating("redundant", "holds only gold evidence that a higher passage already has")
        else:
            yield Rating("relevant", f"holds gold evidence, {anchors[min(parts - seen)[0]]}")
        seen |= parts


def _estimate(episode: Episode, need: QuestionNeed, passage: Passage) -> Match:
    match = need.match(passage)
    if match.useful or need.other_issuer(passage):
        return match
    reason = _sources(episode).get(tokens(passage.text))
    return Match(True, reason) if reason else match


@once_per_episode
def _sources(episode: Episode) -> dict[tuple[str, ...], str]:
    """The passages that hold the answer's sound figures, or the right values for its faulty ones, and why."""
    reasons = {}
    for claim in (claim for found in annotations_of(figures, episode) for claim in claims_of(found)):
        if right := claim.get("expected_source"):
            reasons[right["passage"]] = f"holds the right value, {right['text']}"
        if is_sound(claim):
            reasons |= {source["passage"]: f"is the source of {claim['text']}" for source in sources_of(claim)}
    return {tokens(episode.passages[position].text): reason for position, reason in reasons.items()}


def _without_repeats(passages: Sequence[Passage], matches: Iterable[Match]) -> Iterator[Rating]:
    """A passage repeats those above it if it is mostly their text, or gives only values that they gave."""
    seen: set[Run] = set()
    known: set[Given] = set()
    for passage, match in zip(passages, matches, strict=True):
        if not match.useful:
            yield Rating("irrelevant", match.reason)
            continue
        own = set(runs(tokens(passage.text)))
        repeats = len(own & seen) >= _REPEATED * len(own) > 0 or (match.facts and match.facts <= known)
        yield Rating("redundant", "repeats a higher passage") if repeats else Rating("relevant", match.reason)
        seen |= own
        known |= match.facts
