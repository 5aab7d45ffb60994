"""Shares that show their denominator and how far they can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

Z_95 = 1.959964


def wilson(hits: float, total: float, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval (95% by default), which stays honest near 0, near 1 and on few cases."""
    if not total:
        return 0.0, 1.0
    centre = hits + z * z / 2
    spread = z * sqrt(hits * (total - hits) / total + z * z / 4)
    return max(0.0, (centre - spread) / (total + z * z)), min(1.0, (centre + spread) / (total + z * z))


@dataclass(frozen=True, slots=True)
class Rate:
    """So many hits out of so many cases."""

    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def share(self) -> float | None:
        """None if there were no cases."""
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.hits, self.total)

    def __str__(self) -> str:
        if self.share is None:
            return "no cases"
        low, high = self.interval
        return f"{self.share:.2f} ({low:.2f}-{high:.2f}, {self.hits}/{self.total})"
