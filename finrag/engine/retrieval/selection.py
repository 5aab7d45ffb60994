"""From ranked passages to those that the answerer gets."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from finrag_evals.episode import Passage

FEWEST_PAGES = 5
PAGES_BEFORE_STATEMENTS = 4
"""For a question that looks beyond the statements."""


def select(
    ranked: Sequence[Passage], statements: Sequence[Passage], count: int, *, statements_first: bool
) -> list[Passage]:
    """The statements whole, and the best others: `count` in all, but never fewer others than half of that."""
    taken = {passage.id for passage in statements}
    others = [passage for passage in ranked if passage.id not in taken]
    others = _spread(others, max(count - len(statements), (count + 1) // 2), statements, min(FEWEST_PAGES, count))
    early = list(dict.fromkeys(map(_page, others)))[: 0 if statements_first else PAGES_BEFORE_STATEMENTS]
    before = [passage for passage in others if _page(passage) in early]
    return [*before, *statements, *(passage for passage in others if _page(passage) not in early)]


def merge_overlaps(passages: Sequence[Passage]) -> list[Passage]:
    """Join passages whose text overlaps. The result takes the place, id and score of its best part."""
    merged: list[Passage] = []
    for passage in passages:
        touching = [at for at, other in enumerate(merged) if _overlap(other, passage)]
        if not touching:
            merged.append(passage)
            continue
        for at in reversed(touching[1:]):
            passage = _joined(passage, merged.pop(at))
        merged[touching[0]] = _joined(merged[touching[0]], passage)
    return merged


def _spread(ranked: Sequence[Passage], count: int, given: Sequence[Passage], pages: int) -> list[Passage]:
    """The best `count`, where the best of each new page has a place until there are enough pages."""
    seen = set(map(_page, given))
    firsts = []
    for at, passage in enumerate(ranked):
        if len(seen) < pages and _page(passage) not in seen:
            seen.add(_page(passage))
            firsts.append(at)
    rest = [at for at in range(len(ranked)) if at not in firsts][: max(count - len(firsts), 0)]
    return [ranked[at] for at in sorted(firsts + rest)]


def _page(passage: Passage) -> Hashable:
    return passage.metadata["document"], passage.metadata["page_index"]


def _overlap(one: Passage, other: Passage) -> bool:
    first, second = one.metadata, other.metadata
    return bool(_page(one) == _page(other) and first["start"] < second["end"] and second["start"] < first["end"])


def _joined(best: Passage, other: Passage) -> Passage:
    first, second = sorted((best, other), key=lambda passage: passage.metadata["start"])
    text = first.text + second.text[first.metadata["end"] - second.metadata["start"] :]
    span = {"start": first.metadata["start"], "end": max(first.metadata["end"], second.metadata["end"])}
    return replace(best, text=text, metadata={**best.metadata, **span})
