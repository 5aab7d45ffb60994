"""Reads the claims that `figures`, `step_figures` and `statements` list, and sums up their labels."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from finrag_evals.annotation import Annotation

Claim = Mapping[str, Any]

CHECKS = ("figures", "statements")
"""The annotations that hold an answer to its passages."""
OVERALL = "overall"
"""The name under which the two are counted together. It is no annotation."""
_WORST_FIRST = ("hallucinated", "unverified", "verified", "not_evaluable")


def claims_of(annotation: Annotation | None) -> Sequence[Claim]:
    claims: Sequence[Claim] = annotation.metadata.get("claims", ()) if annotation else ()
    return claims


def is_sound(claim: Claim) -> bool:
    return claim["verdict"] in ("verified", "derived", "supported")


def is_undecided(claim: Claim) -> bool:
    return claim["verdict"] in ("unbound", "undecided")


def is_fault(claim: Claim) -> bool:
    return not is_sound(claim) and not is_undecided(claim)


def sources_of(claim: Claim) -> list[Mapping[str, Any]]:
    """The printed figures or words that a claim was held to; `passage` indexes the passages checked."""
    source = claim.get("source") or {}
    candidates = [source, *(claim.get("operands") or source.get("operands") or ())]
    return [found for found in candidates if found and found.get("passage") is not None]


def first_of(explanations: Sequence[str]) -> str:
    """The first explanation, and how many more there are."""
    first, *rest = explanations
    return f"{first.removesuffix('.')} (and {len(rest)} more)." if rest else first


def overall_label(labels: Iterable[str | None]) -> str:
    """The worse of the labels of `figures` and `statements`. It is `no_figures` if neither had anything to check."""
    given = set(labels)
    return next((label for label in _WORST_FIRST if label in given), "no_figures")


def labels_of(annotations: Mapping[str, Annotation]) -> list[tuple[str, str]]:
    """The name and label of each annotation on an answer, and its overall label."""
    labels = [(name, annotation.label) for name, annotation in annotations.items() if annotation.label]
    checked = [label for name, label in labels if name in CHECKS]
    return [*labels, (OVERALL, overall_label(checked))] if checked else labels


def worst_of(annotations: Mapping[str, Annotation]) -> Annotation | None:
    """Of `figures` and `statements`, the first that has the overall label."""
    found = [annotations[name] for name in CHECKS if name in annotations]
    label = overall_label(one.label for one in found)
    return next((one for one in found if one.label == label), next(iter(found), None))
