"""What the filings themselves say, as evidence of what a name in a question means."""

from collections.abc import Sequence

from finrag.index import FilingIndex, IndexedFiling
from finrag.index.postings import count_phrase
from finrag.index.terms import terms


class Usage:
    """Tells a product, segment or subsidiary, which filings speak of, from a company that is not indexed."""

    def __init__(self, index: FilingIndex) -> None:
        self._index = index

    def uses(self, phrase: str, filings: Sequence[IndexedFiling] = (), *, in_table: bool = False) -> bool:
        """Whether a phrase stands in any of these filings or, given none, anywhere in the collection."""
        words = terms(phrase)
        with self._index.scope([filing.document for filing in filings]) as scope:
            places = scope.places(words)
            if not words or set(words) - places.keys():
                return False
            counts = count_phrase([places[word] for word in words], scope.size)
            return bool((counts[scope.outline.is_table] if in_table else counts).any())
