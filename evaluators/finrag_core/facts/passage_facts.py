"""Reads passages into facts. Nothing is read before it is asked for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from finrag_core.companies import Company, Directory, company_at_the_head, directory_of, merge_companies
from finrag_core.facts.contents import contents_of
from finrag_core.facts.fact import Fact, FactRow, FactTable, ProseFact, TableFact
from finrag_core.finance.timing import order
from finrag_core.mentions.context import Context
from finrag_core.mentions.figures import figures_in, in_a_row
from finrag_core.mentions.mention import MarkedText
from finrag_core.mentions.phrases import Phrase, context_after, points_back, read_phrases
from finrag_core.passages import Passage, company_of

MOST_SENTENCES_BACK = 12
"""How long a period stays under discussion without being named again."""

Ranges = Sequence[tuple[float, float]]

_marked = lru_cache(maxsize=512)(MarkedText)
_figures = lru_cache(maxsize=512)(figures_in)


class Facts:
    """The facts of some passages. `companies` holds each company that they are about once, however it is spelt."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        given = [(one, company_of(one) or company_at_the_head(contents_of(one.text).text)) for one in passages]
        named = (company for one, own in given for company in (own, *contents_of(one.text).companies) if company)
        merged = merge_companies(named)
        self.companies = tuple(dict.fromkeys(merged.values()))
        directory = directory_of(*self.companies)
        self.passages = [
            PassageFacts(one, at, own and merged[own], merged, directory) for at, (one, own) in enumerate(given)
        ]

    def __iter__(self) -> Iterator[Fact]:
        for passage in self.passages:
            yield from (fact for table in passage.tables for row in table.rows for fact in row.facts)
            yield from passage.prose

    @cached_property
    def rows(self) -> list[FactRow]:
        """Every row that has figures."""
        return [row for one in self.passages for table in one.tables for row in table.rows if row.printed.cells]

    def cells_within(self, ranges: Ranges) -> Iterator[TableFact]:
        """The cells whose printed number, without its sign, lies in one of some ranges."""
        for passage in self.passages:
            contents = passage.contents
            for table, cell in map(contents.cells.__getitem__, contents.cell_sizes.within(ranges)):
                yield from (fact for fact in passage.tables[table].rows[cell.row].facts if fact.cell is cell)

    def prose_within(self, ranges: Ranges) -> Iterator[ProseFact]:
        """The same for running text. Only the sentences that hold such a number are read."""
        for passage in self.passages:
            contents = passage.contents
            numbers = map(contents.numbers.__getitem__, contents.number_sizes.within(ranges))
            yield from filter(None, (passage.prose_at(number.start) for number in numbers))


class PassageFacts:
    """The facts of one passage. `position` is its place among those given, and `company` whose it is as a whole."""

    def __init__(
        self,
        passage: Passage,
        position: int,
        company: Company | None,
        merged: Mapping[Company, Company],
        directory: Directory,
    ) -> None:
        self.passage, self.position, self.company = passage, position, company
        self.contents = contents_of(passage.text)
        self._merged, self._directory = merged, None if company else directory
        self._sentences: dict[int, dict[int, ProseFact]] = {}

    @property
    def statement(self) -> str | None:
        """The primary statement that the passage is part of, if its metadata says."""
        return self.passage.metadata.get("statement")

    @cached_property
    def tables(self) -> list[FactTable]:
        return [
            FactTable(self, at, placed.table, self._merged[own] if own else self.company)
            for at, (placed, own) in enumerate(self.contents.tables)
        ]

    @property
    def prose(self) -> Iterator[ProseFact]:
        for at in range(len(self.contents.sentences)):
            yield from self.in_sentence(at).values()

    def prose_at(self, offset: int) -> ProseFact | None:
        """The figure that starts at an offset of the contents' text; None if the number there is a year or a name."""
        return self.in_sentence(self.contents.sentence_at(offset)).get(offset)

    def beside(self, fact: ProseFact) -> Iterator[ProseFact]:
        """The other figures of a fact's sentence."""
        return (other for other in self.in_sentence(fact.position).values() if other is not fact)

    def in_sentence(self, at: int) -> dict[int, ProseFact]:
        """The figures of one sentence, by their offsets in the contents' text."""
        if at not in self._sentences:
            start, end = self.contents.sentences[at]
            sentence = self.contents.text[start:end]
            read = self.contents.phrases_for(self._directory)
            if at not in read:
                read[at] = self._phrases(at) if self.contents.has_numbers(start, end) else []
            self._sentences[at] = {start + one.figure.start: self._fact(one, at, sentence) for one in read[at]}
        return self._sentences[at]

    def _phrases(self, at: int) -> list[Phrase]:
        """Go back to a sentence that reports on a dated period, and read on from there."""
        marked = self._marked(at)
        if not _figures(marked):
            return []
        earlier = []
        for sentence in map(self._marked, range(at - 1, max(at - 1 - MOST_SENTENCES_BACK, -1), -1)):
            earlier.append(sentence)
            if sentence.periods and (reported := _read(sentence, Context())[1].reported) and reported.fiscal_year:
                break
        context = Context()
        for sentence, following in pairwise((*reversed(earlier), marked)):
            context = _context_between(sentence, following, context)
        return _read(marked, context)[0]

    def _marked(self, at: int) -> MarkedText:
        return _marked(self.contents.prose[slice(*self.contents.sentences[at])].replace("\n", " "), self._directory)

    def _fact(self, phrase: Phrase, at: int, sentence: str) -> ProseFact:
        figure, mention, offset = phrase.figure, phrase.mention, self.contents.sentences[at][0]
        start, end = self.contents.locate(offset + figure.start, offset + figure.end)
        company = mention.companies[0] if len(mention.companies) == 1 else self.company
        # A change from one period to another came about in the later.
        periods = [max(mention.periods, key=order)] if mention.direction and mention.periods else mention.periods
        period = (
            periods[0] if len(periods) == 1 and (phrase.dating.comparative or not in_a_row(sentence, figure)) else None
        )
        return ProseFact(
            self, start, end, figure.quantity, company, period, mention.basis, mention.direction, sentence, at, phrase
        )


@lru_cache(maxsize=1024)
def _read(sentence: MarkedText, context: Context) -> tuple[list[Phrase], Context]:
    """A sentence's phrases, and the context that it leaves."""
    figures = _figures(sentence)
    phrases = list(read_phrases(sentence, 0, len(sentence.text), figures, context)) if figures else []
    return phrases, context_after(context, sentence, phrases)


@lru_cache(maxsize=1024)
def _context_between(sentence: MarkedText, following: MarkedText, context: Context) -> Context:
    """The context that a sentence leaves. Its figures are only read if they can matter to what follows."""
    if sentence.periods or points_back(following):
        return _read(sentence, context)[1]
    return context_after(context, sentence, ())
