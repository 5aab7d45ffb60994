"""How much of a piece of gold evidence some passages hold."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from finrag_core.companies import Company, is_same_company
from finrag_core.passages import company_of, document_of, number_at, page_of, place, same_document
from finrag_evals.episode import Evidence, Passage
from finrag_evals.retrieval.tokens import is_figure, is_rare_figure, shared_positions, tokens

_SHORT_QUOTE = 16
_FIGURES_IN_A_TABLE = 0.2
_SUBSTANTIAL = 0.3
# Parsers differ in headers, footers and hyphens, so a quote is never asked for to the last word.
_WHOLE_QUOTE = 0.85


@dataclass(frozen=True, slots=True)
class Anchor:
    """Evidence as numbered parts, so that overlapping passages count each part once.

    The parts are a quote's figures if it is a table or a short statement of one, else its words, else the
    characters of a range, else one part for the whole page.
    """

    evidence: Evidence
    quote: tuple[str, ...]
    figures: tuple[str, ...]

    @classmethod
    def of(cls, evidence: Evidence) -> "Anchor":
        quote = tokens(evidence.text or "")
        figures = [token for token in quote if is_figure(token)]
        rare = [figure for figure in figures if is_rare_figure(figure)]
        by_figures = len(quote) <= _SHORT_QUOTE or len(figures) >= _FIGURES_IN_A_TABLE * len(quote)
        kept = rare or figures if len(quote) <= _SHORT_QUOTE else [figure for figure in figures if len(figure) > 3]
        return cls(evidence, quote, tuple(dict.fromkeys(kept)) if by_figures else ())

    def comparable(self, passages: Iterable[Passage]) -> bool:
        """A page, a range or an issuer says nothing about passages that do not state theirs."""
        return bool(self.quote) or any(self._placed(passage) for passage in passages)

    def held(self, passage: Passage) -> Collection[int]:
        """The parts that a passage holds; none if they are so few that they may be chance."""
        issuer = company_of(passage)
        if self.evidence.issuer and issuer and not is_same_company(Company(self.evidence.issuer), issuer):
            return ()
        if self.quote:
            return self._quoted_parts(passage)
        if not self._placed(passage) or not self._in_document(passage):
            return ()
        if (wanted := self._range()) and (own := _range_of(passage)):
            return range(max(wanted.start, own.start) - wanted.start, min(wanted.stop, own.stop) - wanted.start)
        return range(self._size()) if self.evidence.page_index in (None, page_of(passage)) else ()

    def recall(self, passages: Iterable[Passage]) -> float:
        """The share of the evidence that the passages hold between them."""
        share = len({part for passage in passages for part in self.held(passage)}) / self._size()
        return 1.0 if self.quote and share >= _WHOLE_QUOTE else share

    def __str__(self) -> str:
        words = " ".join((self.evidence.text or "").split())
        quoted = f'"{words[:60]}{"…" * (len(words) > 60)}"' if words else ""
        where = place(self.evidence.document, self.evidence.page_index)
        return f"{quoted} ({where})" if quoted and where else quoted or where or "the gold passage"

    def _size(self) -> int:
        return len(self.figures or self.quote or self._range()) or 1

    def _range(self) -> range:
        return range(self.evidence.start or 0, self.evidence.end or 0)

    def _placed(self, passage: Passage) -> bool:
        if self._range() and _range_of(passage):
            return True
        if self.evidence.page_index is not None:
            return page_of(passage) is not None
        named = (self.evidence.document and document_of(passage)) or (self.evidence.issuer and company_of(passage))
        return bool(named) and not self._range()

    def _in_document(self, passage: Passage) -> bool:
        wanted, document = self.evidence.document, document_of(passage)
        if wanted and document:
            return same_document(wanted, document)
        year = number_at(passage, "fiscal_year")
        return year is None or self.evidence.fiscal_year in (None, year)

    def _quoted_parts(self, passage: Passage) -> set[int]:
        text = tokens(passage.text)
        if not self.figures:
            parts, room = shared_positions(self.quote, text), len(text)
        else:
            printed = set(filter(is_figure, text))
            parts, room = {at for at, figure in enumerate(self.figures) if figure in printed}, len(printed)
            if not any(is_rare_figure(self.figures[at]) for at in parts) and not _has_words(text, self.quote):
                return set()
        within_quote = len(parts) >= max(2 * _SUBSTANTIAL * room, 3)
        return parts if within_quote or len(parts) >= _SUBSTANTIAL * self._size() else set()


def _range_of(passage: Passage) -> range:
    return range(number_at(passage, "start") or 0, number_at(passage, "end") or 0)


def _has_words(text: Sequence[str], quote: Sequence[str]) -> bool:
    """A short figure such as 310 counts only beside the quote's words."""
    wanted = {token for token in quote if token.isalpha()}
    return 2 * len(wanted.intersection(text)) >= len(wanted)
