"""Reads an answer into claims: its prose, its lists, its tables and its JSON.

What a figure's own words leave open comes from its sentence, the heading above, the sentence before, and the question.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.companies import Company, Directory, directory_of
from finrag_core.facts import Fact, Facts, ProseFact, TableFact
from finrag_core.facts.fact_query import Query, form_of
from finrag_core.finance.basis import Basis, is_unadjusted
from finrag_core.finance.periods import Period
from finrag_core.finance.quantities import Figure, Unit
from finrag_core.finance.timing import completed, order
from finrag_core.finance.units import read_units
from finrag_core.finance.vocabulary import vocabulary
from finrag_core.mentions.arithmetic import arithmetic_named
from finrag_core.mentions.context import Context
from finrag_core.mentions.figure_periods import Dating, is_base_period, months_in, times_in
from finrag_core.mentions.figures import figures_in
from finrag_core.mentions.mention import MARK, MarkedText, Mention
from finrag_core.mentions.phrases import Phrase, context_after, read_phrases
from finrag_core.mentions.questions import Question, read_question
from finrag_core.mentions.subjects import NOTHING, Subject, subject_of
from finrag_core.mentions.trends import trends_in
from finrag_core.passages import Passage
from finrag_core.records.literals import find_literals
from finrag_core.tables.column_periods import is_change
from finrag_core.text.markup import strip_markup
from finrag_core.text.places import Stretch, blank
from finrag_core.text.sentences import sentence_spans
from finrag_core.text.words import terms_of
from finrag_evals.figures.claims import Claim, LevelComparison
from finrag_evals.figures.equations import Equation, find_equations
from finrag_evals.figures.incidental import is_about_the_answer, is_incidental, is_supplied
from finrag_evals.figures.limits import MAX_CLAIMS, require_within

HEADING_WORDS = 7
LONGEST_LEAD = 200

_NO_CLAIMS = lexicon.pattern("reasoning_block"), lexicon.pattern("identifier")
_PAST = lexicon.pattern("past_tense")
UNIT_NAMES = {
    Unit.BASIS_POINTS: re.compile(rf"\b{lexicon.fragment('basis_points')}\b"),
    Unit.POINTS: re.compile(rf"\({lexicon.fragment('percentage_points')}\)"),
    Unit.PERCENT: re.compile("%"),
}
_OWNER = re.compile(r"\b((?:[A-Z][\w&.]+ )?[A-Z][\w&.]+)['’]s\b")
_LITERAL = re.compile(r"\d+\.\d+")
_LIST_NUMBER = re.compile(r"(?m)(?:^|(?<=^[ \t]{2})|(?<=^[ \t]{3}))\d\d?[.)](?= \S)")
_PARTS = terms_of("group parent")
_CELL = re.compile(r"[^|]+")
_ROW = re.compile(r"(?m)^[ \t]*\|.*")
_RULE = re.compile(r"[\s|:-]+")
_BULLET = re.compile(r"(?P<indent>[ \t]*)(?:[-*•]|\d\d?[.)])\s")

Span = tuple[int, int]


@dataclass(slots=True)
class ParsedAnswer:
    """An answer's figures, with the equations and comparisons among them. Each claim knows its position in `claims`."""

    question: Question
    companies: Sequence[Company]
    """Those that it could name."""
    claims: list[Claim] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    comparisons: list[LevelComparison] = field(default_factory=list)

    @property
    def periods(self) -> tuple[Period, ...]:
        """Those that the question asks about."""
        return _asked_periods(self.question)


def read_answer(text: str, question: str, companies: Sequence[Company], *, trusting: bool = True) -> ParsedAnswer:
    """Read an answer that could name these companies. Raises TooLargeError if it holds too many figures.

    Unless `trusting`, a figure that it repeats from the question is a claim like any other.
    """
    directory = directory_of(*companies)
    for pattern in _NO_CLAIMS:
        text = blank(text, (Stretch(*found.span()) for found in pattern.finditer(text)), " ")
    text = _LIST_NUMBER.sub(lambda found: "-".rjust(len(found[0])), text)
    records = list(find_literals(text))
    asked = read_question(question, directory)
    answer = ParsedAnswer(asked if trusting else replace(asked, quantities=()), companies)
    reader = _Reader(text, blank(text, records, "\n"), answer, directory)
    reader.read_text()
    for record in records:
        reader.read_record(record.start, record.end)
    return reader.answer


class _Reader:
    """Goes through an answer, remembering the heading, the period and the company under discussion."""

    def __init__(self, original: str, prose: str, answer: ParsedAnswer, directory: Directory) -> None:
        self.answer, question = answer, answer.question
        self._original, self._plain, self._directory = original, strip_markup(prose), directory
        self._marked = MarkedText(self._plain.text, directory)
        self._asked = question.mention.subject | subject_of(MarkedText(question.definition).words)
        self._context = Context(max(_asked_periods(question), key=order, default=None))
        self._companies: tuple[Company, ...] = (
            question.mention.companies if len(question.mention.companies) == 1 else ()
        )
        self._heading = self._parent = self._corner = Mention()
        self._heading_text = ""
        self._previous, self._owner = NOTHING, terms_of(" ".join(_OWNER.findall(question.text)))
        self._header: list[Span] = []
        self._sentences = self._tables = 0

    def read_text(self) -> None:
        figures = figures_in(self._marked)[::-1]
        require_within(MAX_CLAIMS, len(figures), "figures")
        for start, end in self._spans():
            own = []
            while figures and figures[-1].start < end:
                own.append(figures.pop())
            self._sentences += 1
            if self._marked.text.startswith("|", start):
                self._row(start, end, own)
            else:
                self._sentence(start, end, own)
        self._mark_working()

    def read_record(self, start: int, end: int) -> None:
        """Each field is a claim, named by its key and the keys around it."""
        facts = sorted(Facts([Passage(self._original[start:end])]), key=lambda fact: fact.start)
        require_within(MAX_CLAIMS, len(self.answer.claims) + len(facts), "figures")
        self._sentences += 1
        for fact in facts:
            text = self._original[start + fact.start : start + fact.end]
            quantity = fact.quantity
            if _LITERAL.fullmatch(text) and abs(quantity.number) == Decimal(text) * 1000:
                quantity = replace(quantity, number=quantity.number / 1000)
            figure = Figure(quantity, text, start + fact.start, start + fact.end)
            phrase = fact.phrase if isinstance(fact, ProseFact) else self._field(fact, figure)
            around = " ".join(fact.cell.parents) if isinstance(fact, TableFact) else ""
            claim = self._add(phrase, figure, {"lead": subject_of(around)}, ())
            claim.scale_hint = read_units(self._original[start:end][:400].replace("_", " ")).scale or claim.scale_hint
            claim.given = is_supplied(fact.quantity, self.answer.question.quantities) or (
                is_about_the_answer(phrase.before)
                or (isinstance(fact, ProseFact) and is_incidental(fact.sentence, phrase))
            )

    def _field(self, fact: Fact, figure: Figure) -> Phrase:
        assert isinstance(fact, TableFact)
        marked = MarkedText(f"{fact.cell.full_label} {fact.cell.heading}", self._directory)
        own = MarkedText(f"{fact.cell.label} {fact.cell.heading}", self._directory).words
        named = self._directory.find(fact.company.name) if fact.company else ()
        mention = Mention(
            subject_of(own) or marked.mention().subject,
            marked.mention().companies or tuple(company for found in named for company in found.companies),
            (fact.period,) if fact.period else (),
            fact.basis,
            fact.direction,
            arithmetic_named(own),
        )
        times = times_in(marked.text)
        return Phrase(figure, own.replace("\0", "").strip(), "", mention, True, Dating(mention.periods), times=times)

    def _spans(self) -> Iterator[Span]:
        """The sentences, with each row of a table as one."""
        rows = {found.end() - len(found[0].lstrip()): found.end() for found in _ROW.finditer(self._marked.text)}
        reached = 0
        for start, end in sentence_spans(self._marked.words):
            if start >= reached:
                reached = rows.get(start, end)
                yield start, reached

    def _sentence(self, start: int, end: int, figures: Sequence[Figure]) -> None:
        marked, self._header = self._marked, []
        line_start = marked.text.rfind("\n", 0, start) + 1
        bullet = _BULLET.match(marked.text, line_start)
        if not (bullet and bullet["indent"]) and not marked.text[line_start:start].strip():
            self._parent = Mention()
        phrases = list(read_phrases(marked, start, end, figures, self._context)) if figures else []
        first = next((phrase.mention.subject for phrase in phrases if phrase.named), NOTHING)
        around = {
            "lead": first,
            "heading": self._parent.subject | self._heading.subject,
            "previous": self._previous,
            "sentence": Subject(terms_of(marked.words[start:end])),
        }
        named = marked.periods_between(start, end)
        span = tuple(dict.fromkeys(found.period for found in named))
        periods = tuple(dict.fromkeys(found.period for found in named if not is_base_period(marked.text, found)))
        claims = []
        for phrase in phrases:
            if phrase.mention.companies:
                self._companies = phrase.mention.companies
            others = (one for one in phrases if one.dating.comparative != phrase.dating.comparative)
            taken = tuple(
                period for one in others for period in one.mention.periods if period not in phrase.mention.periods
            )
            lead = marked.words[max(start, phrase.figure.start - LONGEST_LEAD) : phrase.figure.start]
            left = tuple(one for one in periods if one not in taken)
            claim = self._add(phrase, self._placed(phrase.figure), around, left, lead)
            claim.query.taken, claim.span = taken, span
            claim.query.months = months_in(
                marked.text[
                    claim.phrase.figure.start - len(phrase.before) : claim.phrase.figure.end + len(phrase.after)
                ]
            )
            claim.scale_hint = read_units(phrase.before[-30:]).scale or claim.scale_hint
            claims.append(claim)
        self._compare(claims)
        self._remember(start, end, phrases, first, is_bullet=bool(bullet))

    def _remember(self, start: int, end: int, phrases: Sequence[Phrase], first: Subject, is_bullet: bool) -> None:
        """Note what a sentence means for those after it."""
        line = self._marked.text[start:end]
        self._context = context_after(self._context, MarkedText(line), phrases)
        if named := self._marked.companies_between(start, end):
            self._companies = named if len(named) == 1 else ()
        is_heading = line.endswith(":") or line.startswith("#") or (not phrases and len(line.split()) <= HEADING_WORDS)
        whole = self._marked.mention([(start, end)]) if is_heading or not phrases else Mention(first)
        if is_bullet:
            self._parent = self._parent if self._parent.subject else whole
        elif is_heading:
            self._heading, self._heading_text = whole, line
        elif not phrases:
            self._heading, self._heading_text = Mention(), ""
        self._previous = first or whole.subject or self._previous

    def _row(self, start: int, end: int, figures: Sequence[Figure]) -> None:
        """A cell is named by the cells of its row that hold only words, and by its column's heading."""
        marked = self._marked
        cells = [found.span() for found in _CELL.finditer(marked.text, start, end)]
        if _RULE.fullmatch(marked.text, start, end):
            return
        if not self._header:
            self._header, self._tables = cells, self._tables + 1
            self._corner = marked.mention(cells[:1])
            if _RULE.fullmatch(marked.text[end:].lstrip().partition("\n")[0]):
                return
        inside = [[figure for figure in figures if low <= figure.start < high] for low, high in cells]
        first = next((at for at, own in enumerate(inside) if own and at), 1)
        labels = cells[:first]
        row, label = marked.mention(labels), " ".join(marked.text[slice(*span)] for span in labels)
        for at, (cell, own) in enumerate(zip(cells, inside, strict=True)):
            top = self._header[min(at, len(self._header) - 1)]
            column, heading = marked.mention([top]), marked.text[slice(*top)].strip()
            stub = marked.text[slice(*self._header[0])]
            claims = []
            for read in read_phrases(marked, *cell, own) if own else ():
                signed = _with_unit(_with_sign(read, marked.text[slice(*cell)]), f"{heading} {label}")
                phrase = self._in_a_cell(signed, row, column, label, heading) if at else read
                around = {"lead": row.subject, "heading": subject_of(stub) | self._heading.subject}
                claim = self._add(phrase, self._placed(phrase.figure), around, column.periods)
                hints = (read_units(text).scale for text in (label, heading, stub))
                claim.query.months = months_in(f"{label} {heading}")
                claim.column, claim.scale_hint = (self._tables, at), next(filter(None, hints), claim.scale_hint)
                claims.append(claim)
            self._compare(claims)

    def _in_a_cell(self, phrase: Phrase, row: Mention, column: Mention, label: str, heading: str) -> Phrase:
        own = phrase.mention
        periods = own.periods or _crossed(row.periods, column.periods) or self._corner.periods[:1]
        times = phrase.times | times_in(heading) | times_in(label)
        changes = is_change(heading) or phrase.figure.text.startswith("+")
        earlier = not changes and not periods and bool(times & {"last_year", "last_quarter", "before"})
        reported = self._context.reported
        if changes or not (periods or earlier):
            periods = (max(periods, key=order),) if periods else (reported,) if reported else ()
        periods = tuple(completed(period, reported) for period in periods)
        mention = Mention(
            row.subject | column.subject | own.subject,
            own.companies or row.companies or column.companies,
            periods,
            next(
                (one.basis for one in (own, column, row, self._corner) if one.basis is not Basis.ACTUAL), Basis.ACTUAL
            ),
            own.direction or (int(phrase.figure.quantity.number.compare(0)) if changes else 0),
            own.arithmetic | column.arithmetic | row.arithmetic,
        )
        stated = bool(own.periods or row.periods or column.periods)
        dating = Dating(periods, phrase.dating.comparative or earlier, stated)
        before = f"{label.strip()} {heading} {phrase.before.strip()}".strip() + " "
        return replace(phrase, before=before, mention=mention, named=True, dating=dating, times=times)

    def _add(
        self, phrase: Phrase, figure: Figure, around: dict[str, Subject], periods: tuple[Period, ...], lead: str = ""
    ) -> Claim:
        mention, question, dating = phrase.mention, self.answer.question, phrase.dating
        sentence = around.get("sentence", NOTHING)
        words = {"own" if phrase.named else "carried": mention.subject, **around, "question": self._asked}
        words.pop("sentence", None)
        self._owner = terms_of(" ".join(_OWNER.findall(phrase.words))) or self._owner
        if "own" in words and (group := self._owner & _PARTS):
            words["own"] |= Subject(group)
        is_headed = not dating.comparative and mention.periods in (self._parent.periods, self._heading.periods)
        is_own = MARK in phrase.words or not lead or dating.comparative
        where = ("own" if is_own else "shared") if dating.stated else "heading" if is_headed else "carried"
        query = Query(
            replace(mention, companies=mention.companies or self._companies),
            {**words, "sentence": sentence, "owner": Subject(self._owner)},
            {
                where: mention.periods,
                "sentence": () if dating.stated and mention.periods else periods,
                "question": _asked_periods(question),
            },
            dating.comparative,
            form_of(figure.quantity),
            phrase.times or (frozenset() if dating.comparative else times_in(question.asking)),
            phrase.closest,
            phrase.end_of_range,
            stage=phrase.stage,
            unadjusted=is_unadjusted(phrase.words, lead, self._heading_text, question.text),
            past=bool(_PAST.search(phrase.before if phrase.named else lead)),
        )
        hint = read_units(self._heading_text).scale or question.scale
        claim = Claim(figure, phrase, query, self._sentences, lead, scale_hint=hint, position=len(self.answer.claims))
        self.answer.claims.append(claim)
        return claim

    def _placed(self, figure: Figure) -> Figure:
        start, end = self._plain.original_span(figure.start, figure.end)
        return Figure(figure.quantity, self._original[start:end], start, end, figure.bracketed)

    def _compare(self, claims: Sequence[Claim]) -> None:
        for trend in trends_in([claim.phrase for claim in claims]):
            old = None if trend.old is None else claims[trend.old]
            self.answer.comparisons.append(LevelComparison(claims[trend.new], old, trend))

    def _mark_working(self) -> None:
        claims, question = self.answer.claims, self.answer.question
        equations = self.answer.equations = find_equations(self._marked, [claim.phrase.figure for claim in claims])
        operands = {at for equation in equations if equation.in_symbols for at in equation.operands}
        exponents = {at for equation in equations for at in equation.exponents}
        results = {equation.result: equation for equation in equations if equation.is_sure}
        for at, claim in enumerate(claims):
            claim.operand = at in operands
            if equation := results.get(at):
                # In "Gross profit = 8 - 5 = 3", the words before the first operand name the result.
                lead = subject_of(claims[equation.operands.start].phrase.before)
                if lead and equation.in_symbols and not claim.phrase.named and at > equation.operands.start:
                    claim.query.words = {**claim.query.words, "carried": lead}
            else:
                supplied = is_supplied(claim.quantity, question.quantities)
                incidental = is_incidental(self._plain.text, claim.phrase, claim.operand, at in exponents)
                claim.given = supplied or incidental
                if claim.operand:
                    claim.query.words = _as_an_operand(claim)


def _as_an_operand(claim: Claim) -> dict[str, Subject]:
    """The words before an operand name the result, which may have a formula. Those after it are its own."""
    (_, result), *others = claim.query.words.items()
    named = (item for subject in (result, claim.query.words["question"]) for item, _ in subject.items if item.formulas)
    inputs = subject_of(" ; ".join(part.name for item in named for part in vocabulary().inputs(item)))
    return {"own": subject_of(claim.phrase.after), "input": inputs, "result": result, **dict(others)}


def _crossed(row: tuple[Period, ...], column: tuple[Period, ...]) -> tuple[Period, ...]:
    """The periods of a cell whose row and column may each give a part, as "Q1" and "2024" do."""
    if len(row) == 1 == len(column):
        part, whole = sorted((row[0], column[0]), key=lambda period: bool(period.fiscal_year))
        return (completed(part, whole) if not part.fiscal_year else column[0],)
    return column or row


def _with_sign(phrase: Phrase, cell: str) -> Phrase:
    """In prose "(5.3%)" is an aside. As a whole cell it is negative."""
    figure = phrase.figure
    if cell.strip() != f"({figure.text})" or figure.quantity.number <= 0:
        return phrase
    return replace(phrase, figure=replace(figure, quantity=replace(figure.quantity, number=-figure.quantity.number)))


def _with_unit(phrase: Phrase, labels: str) -> Phrase:
    """A bare number under "Change (bps)" or "Margin, %" has that unit."""
    figure = phrase.figure
    unit = next((unit for unit, pattern in UNIT_NAMES.items() if pattern.search(labels)), None)
    if not unit or not figure.quantity.is_bare or abs(figure.quantity.number) >= 1000:
        return phrase
    return replace(phrase, figure=replace(figure, quantity=replace(figure.quantity, unit=unit)))


@lru_cache(maxsize=16)
def _asked_periods(question: Question) -> tuple[Period, ...]:
    """A question's periods, unless its only one is what something is compared with."""
    marked = MarkedText(question.text)
    if len(marked.periods) == 1:
        figures = figures_in(marked)
        phrases = read_phrases(marked, 0, len(marked.text), figures) if figures else ()
        if is_base_period(marked.text, marked.periods[0]) or any(
            one.dating.comparative and one.mention.periods for one in phrases
        ):
            return ()
    return question.mention.periods
