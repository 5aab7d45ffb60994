"""Reads the claims that a `figures` or `step_figures` annotation lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from finrag_evals.annotation import Annotation

Claim = Mapping[str, Any]


def claims_of(annotation: Annotation | None) -> Sequence[Claim]:
    claims: Sequence[Claim] = annotation.metadata.get("claims", ()) if annotation else ()
    return claims


def is_sound(claim: Claim) -> bool:
    return claim["verdict"] in ("verified", "derived")


def is_fault(claim: Claim) -> bool:
    return not is_sound(claim) and claim["verdict"] != "unbound"


def sources_of(claim: Claim) -> list[Mapping[str, Any]]:
    """The printed figures that a claim was read or computed from; `passage` indexes the passages checked."""
    source = claim.get("source") or {}
    candidates = [source, *(claim.get("operands") or source.get("operands") or ())]
    return [found for found in candidates if found and found.get("passage") is not None]
