"""Decides where to search for a question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from finrag.engine.asked_periods import When, period_name, reported_in, take_time
from finrag.engine.routing.coverage import FilingChoice, PeriodFit, choose_filings, fit
from finrag.engine.routing.intent import read_intent
from finrag.engine.routing.issuers import IndexedIssuers, IssuerMention
from finrag.engine.routing.route import Route
from finrag.engine.routing.strangers import find_strangers, side_by_side
from finrag.engine.routing.subject import vantage, without_sources
from finrag.engine.routing.usage import Usage
from finrag.index import FilingIndex, IndexedFiling
from finrag.index.catalog import Catalog
from finrag.settings import Settings
from finrag_core.companies.name_words import read_words
from finrag_core.finance.periods import Period
from finrag_core.mentions.questions import read_question
from finrag_core.text.places import blank

MOST_ISSUERS_UNASKED = 3
"""With no issuer named, statements are returned whole only if the collection has no more issuers than this."""


class Router:
    """Routes questions over one collection, and follows it as filings come and go. Safe to share between threads."""

    def __init__(self, index: FilingIndex, settings: Settings | None = None) -> None:
        self._index = index
        self._settings = settings or index.settings
        self._usage = Usage(index)
        self._known = Catalog(), IndexedIssuers(())

    def find_issuers(self, text: str) -> list[IssuerMention]:
        """The companies that a text names, in order, whether they are indexed or not."""
        return self._find_issuers(text, self._refresh()[1])

    def all_issuers(self) -> list[IssuerMention]:
        return [
            IssuerMention(name, 0, 0, issuer.filings) for name, issuer in sorted(self._refresh()[1].issuers.items())
        ]

    def route(
        self, question: str, issuers: Sequence[str] | None = None, periods: Sequence[Period] | None = None
    ) -> Route:
        """Where to search. `issuers` (names as `find_issuers` gives them) and `periods` replace those in the text."""
        if not self._settings.routing:
            return Route()
        catalog, directory = self._refresh()
        mentions = self._find_issuers(question, directory, indexed_only=issuers is not None)
        text = blank(question, mentions)
        when, subject = take_time(" ".join(read_question(text).sentences))
        intent = read_intent(subject, text)
        if periods is not None or (intent.forward and (periods := vantage(text))):
            when = When(tuple(periods))
        elif when.since and not intent.statements:
            when = When()  # What happened "since 2020" is in the latest filing.
        elif intent.forward:
            when = When(tuple(period for period in when.periods if period.fiscal_year))
        route = Route(without_sources(subject), periods=when.periods, intent=intent)
        if issuers is not None:
            mentions = [self._resolve(name, directory) for name in issuers]
        if mentions:
            route = _to_named(route, list({mention.name: mention for mention in mentions}.values()), question, when)
            route = self._with_restatements(route, mentions)
        else:
            route = _to_all(route, catalog, directory, when)
        return replace(route, fallbacks=(*route.fallbacks, *self._absent_sections(route)))

    def _with_restatements(self, route: Route, mentions: Sequence[IssuerMention]) -> Route:
        """A later filing that says it restates leads too, since its figures for the period replace the first."""
        later = (one for mention in mentions for one in mention.filings if one.document not in route.leading)
        showing = [
            one for one in later if any(fit(one.metadata, period) is PeriodFit.COMPARATIVE for period in route.periods)
        ]
        found = [
            one.document
            for one in showing
            if route.intent.statements
            and self._usage.has_heading("restatement", [one])
            and self._usage.uses("previously reported", [one])
        ]
        return replace(
            route, weights={**(route.weights or {}), **dict.fromkeys(found, 1.0)}, leading=(*route.leading, *found)
        )

    def _refresh(self) -> tuple[Catalog, IndexedIssuers]:
        known, catalog = self._known, self._index.catalog()
        if catalog is not known[0]:
            known = self._known = catalog, IndexedIssuers(catalog.filings.values())
        return known

    def _find_issuers(self, text: str, directory: IndexedIssuers, *, indexed_only: bool = False) -> list[IssuerMention]:
        words = read_words(text)
        found = list(directory.find(text, self._usage))
        possessives = {word.end for word in words if word.possessive}
        # "target" is a company only where no surer one is named, or in a list with one.
        doubtful = [one for one in found if _is_plain_word(text[one.start : one.end]) and one.end not in possessives]
        sure = [mention for mention in found if mention not in doubtful]
        if not indexed_only:
            others = [word for word in words if all(word.start != mention.start for mention in doubtful)]
            sure += [directory.guess(one) or one for one in find_strangers(text, others, sure, self._usage)]
        # A name that a doubtful issuer's filings use is one of its things, and no company.
        doubtful = doubtful or ([] if found else list(directory.by_last_word(words)))
        own = doubtful[0].filings if doubtful else ()
        if own and all(
            not one.filings and one.end not in possessives and (one.name.isupper() or self._usage.uses(one.name, own))
            for one in sure
        ):
            sure = []
        sure = sure or doubtful[:1]
        doubtful = [one for one in doubtful if all(one.start != other.start for other in sure)]
        for mention in doubtful:
            if mention not in sure and any(side_by_side(text, mention, other) for other in sure):
                sure.append(mention)
        return sorted(sure, key=lambda mention: mention.start)

    def _resolve(self, name: str, directory: IndexedIssuers) -> IssuerMention:
        if issuer := directory.issuers.get(name):
            return IssuerMention(name, 0, 0, issuer.filings)
        found = next(directory.find(name, self._usage), None)
        return replace(found, guessed=False) if found else IssuerMention(name, 0, 0)

    def _absent_sections(self, route: Route) -> Iterator[str]:
        intent = route.intent
        if not route.leading or not (intent.statements or intent.topics):
            return
        with self._index.scope(route.leading) as scope:
            for at, filing in enumerate(scope.filings):
                own = scope.filing_of == at
                absent = [str(kind) for kind in intent.statements if kind not in scope.outline.statement[own]]
                if intent.topics and set(intent.topics).isdisjoint(scope.outline.topic[own]):
                    absent += intent.topics
                if absent:
                    yield f"{filing.document} has no section {' or '.join(absent)}; searched all of it."


def _is_plain_word(written: str) -> bool:
    return written.isalpha() and written.islower()


def _to_named(route: Route, mentions: Sequence[IssuerMention], question: str, when: When) -> Route:
    periods = {one.name: when.at(reported_in(one.filings)) for one in mentions}
    choices = {
        one.name: choose_filings(one.filings, periods[one.name], route.intent) for one in mentions if one.filings
    }
    route = replace(route, periods=tuple(dict.fromkeys(period for own in periods.values() for period in own)))
    route = replace(route, uncovered=len(choices) == len(mentions) and any(one.uncovered for one in choices.values()))
    missing = [_why_unknown(mention) for mention in mentions if not mention.filings]
    missing += [_why_uncovered(f"filing of {name}", choice) for name, choice in choices.items() if choice.uncovered]
    guesses = [f'Took "{question[one.start : one.end]}" for {one.name}.' for one in mentions if one.guessed]
    route = replace(route, issuers=tuple(mention.name for mention in mentions), missing="; ".join(missing) or None)
    return _with_choices(route, list(choices.values()), guesses)


def _to_all(route: Route, catalog: Catalog, directory: IndexedIssuers, when: When) -> Route:
    """With no issuer named, each issuer's filings for the period are searched."""
    if not catalog.filings:
        return replace(route, weights={}, missing="no filing is indexed")
    groups: list[Sequence[IndexedFiling]] = [issuer.filings for issuer in directory.issuers.values()]
    groups += [[filing] for filing in catalog.filings.values() if not filing.metadata.issuer]
    choices = [choose_filings(filings, when.at(reported_in(filings)), route.intent) for filings in groups]
    fewest = min(choices, key=lambda choice: len(choice.uncovered))
    choices = [choice for choice in choices if len(choice.uncovered) == len(fewest.uncovered)]
    route = replace(route, missing=_why_uncovered("filing", fewest) if fewest.uncovered else None)
    notes = ["No issuer was named; searched all."] if len(groups) > 1 else []
    route = _with_choices(route, choices, notes)
    return route if len(choices) <= MOST_ISSUERS_UNASKED else replace(route, leading=(), fallbacks=tuple(notes))


def _with_choices(route: Route, choices: Sequence[FilingChoice], notes: Sequence[str]) -> Route:
    weights = [weight for choice in choices for weight in choice.weights.items()]
    return replace(
        route,
        weights=dict(sorted(weights, key=lambda pair: -pair[1])),
        leading=tuple(document for choice in choices for document in choice.leading),
        fallbacks=(*notes, *(note for choice in choices for note in choice.fallbacks)),
    )


def _why_unknown(mention: IssuerMention) -> str:
    if mention.candidates:
        return f'"{mention.name}" may be {" or ".join(mention.candidates)}'
    return f"no filing of {mention.name} is indexed"


def _why_uncovered(what: str, choice: FilingChoice) -> str:
    return f"no indexed {what} covers {' or '.join(map(period_name, reversed(choice.uncovered)))}"
