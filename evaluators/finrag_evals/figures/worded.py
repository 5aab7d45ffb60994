"""Arithmetic without symbols: "divide 8 by 5 to get 1.6", and a list with its total."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from finrag_core import lexicon
from finrag_core.finance.formulas import Expression, Function, Operation, mean, total
from finrag_core.finance.quantities import Figure, Unit
from finrag_evals.figures.expressions import figure_at

LONGEST_LIST = 30
_FIGURE = "¤"
_SENTENCES: dict[str, Callable[..., Expression]] = {
    "quotient_in_words": partial(Operation, "/"),
    "product_in_words": partial(Operation, "×"),
    "subtraction_in_words": lambda taken, whole: Operation("-", whole, taken),
    "difference_in_words": lambda one, other: Function("abs", Operation("-", one, other)),
    "sum_in_words": total,
    "mean_in_words": mean,
}
_TOTAL = lexicon.pattern("line_of_a_total")


class SkeletonText:
    """A text with one mark in the place of each figure. It finds expressions, and the positions of their results."""

    def __init__(self, text: str, figures: Sequence[Figure]) -> None:
        starts, ends = [*(one.start for one in figures), len(text)], [0, *(one.end for one in figures)]
        gaps = (text[end:start].replace(_FIGURE, " ") for end, start in zip(ends, starts, strict=True))
        self._text, self._figures = _FIGURE.join(gaps), figures
        self._marks = [at for at, character in enumerate(self._text) if character == _FIGURE]

    def sentences(self) -> Iterator[tuple[Expression, int]]:
        for name, build in _SENTENCES.items():
            for found in lexicon.pattern(name).finditer(self._text):
                *terms, result = self._within(*found.span())
                if found[0][0] != _FIGURE or self._figures[terms[0]].quantity.is_share:
                    yield build(*map(figure_at, terms)), result

    def totals(self) -> Iterator[tuple[Expression, int, bool]]:
        """Each total under lines of figures, and whether it can be nothing but their sum.

        The rows of a table add up by column, other lines by their last figure.
        """
        above: list[range] = []
        start = 0
        for line in self._text.split("\n"):
            own, start = self._within(start, start + len(line)), start + len(line) + 1
            if own and (label := _TOTAL.match(line)) and 1 < len(above) <= LONGEST_LIST:
                is_a_table = "|" in line and all(len(row) == len(own) for row in above)
                for column in range(len(own)) if is_a_table else [-1] if len(own) == 1 else []:
                    terms = [row[column] for row in above]
                    are_amounts = all(self._figures[at].quantity.unit is Unit.AMOUNT for at in (*terms, own[column]))
                    is_plain = are_amounts and not label["name"] and all(len(row) == len(own) for row in above)
                    yield total(*map(figure_at, terms)), own[column], is_plain and len(own) == 1
                above = []
            elif own:
                above.append(own)
            elif line.strip(" |-=_:") or not above or not _TOTAL.match(self._text, start):
                above = []

    def _within(self, start: int, end: int) -> range:
        return range(bisect_left(self._marks, start), bisect_left(self._marks, end))
