"""What the filings themselves say, as evidence of what a name in a question means."""

from collections.abc import Sequence

from finrag.index import FilingIndex, IndexedFiling
from finrag.index.label_terms import heading_term, label_term
from finrag.index.postings import count_phrase
from finrag.index.terms import terms


class Usage:
    """Tells a product, segment or subsidiary, which filings speak of, from a company that is not indexed."""

    def __init__(self, index: FilingIndex) -> None:
        self._index = index

    def uses(self, name: str, filings: Sequence[IndexedFiling] = ()) -> bool:
        """Whether a name stands in any of these filings or, given none, anywhere in the collection."""
        return self._holds(terms(name), filings)

    def has_row(self, name: str, filings: Sequence[IndexedFiling] = ()) -> bool:
        """Whether it labels a row of a table, as a segment does and a rival does not."""
        return self._holds([label_term(terms(name))], filings)

    def has_heading(self, name: str, filings: Sequence[IndexedFiling] = ()) -> bool:
        return self._holds([heading_term(word) for word in terms(name)], filings)

    def _holds(self, phrase: Sequence[str], filings: Sequence[IndexedFiling]) -> bool:
        with self._index.scope([filing.document for filing in filings]) as scope:
            places = scope.places(phrase)
        if not phrase or set(phrase) - places.keys():
            return False
        return bool(count_phrase([places[word] for word in phrase], scope.size).any())
