"""Answers whether a filing reports an event, which positions changed hands, and what was launched."""

import re
from collections.abc import Callable, Sequence

from finrag.engine.drafts import Draft
from finrag.engine.questions import Event, Request
from finrag.engine.reader.found import MissingError
from finrag.engine.reader.needs import PassageWords, terms_said
from finrag.engine.reader.quotes import MOST_QUOTES, QuotedSentence, quotes_in, quoting
from finrag_core import lexicon
from finrag_evals import Passage

_UNREAL = re.compile(r"(?i:\b(?:might|could|would|if|whether|no|not|any|potential|future|from time to time)\b)|\bmay\b")
_YEAR = lexicon.compiled(rf"(?<![\d$£€.,]){lexicon.fragment('historical_year')}(?![\d%]|[.,]\d)")
_TERM = lexicon.compiled(
    rf"(?i)\b(?:(?:due|matur\w+|expir\w+|through|until)\b[\w ,]{{0,20}}?\b|by ){lexicon.fragment('year')}\b"
)
_THIS_YEAR = re.compile(r"(?i)\b(?:during|in) the (?:\w+ )?(?:year|period)\b|\bthis year\b")
_ASKS_POSITIONS = re.compile(r"(?i)\b(?:position|title|role)s?\b")
_CHANGE = re.compile(r"(?i)\b(?:appoint|named|elected|promoted|resign|retire|step(?:ped|ping) down|succeeded)")
_POSITION = re.compile(
    r"""(?x)\b(?:
      (?:President\ (?:and|&)\ )? (?:Chief\ (?!President)(?:[A-Z][a-z]+\ (?:and\ )?){1,3}Officer | C[EFOT]O)
    | (?i:(?:(?:lead|independent|non-executive|executive|managing|finance)\ ){0,3}director)
    | (?:(?:Executive|Non-Executive|Vice|Deputy)\ )?Chair(?:man|woman|person)?\b(?!\ of\ .{0,40}Committee)
    | (?<!Vice\ )President | General\ Counsel | (?:Company|Corporate)\ Secretary
    )\b"""
)
_SPELT_OUT = {"CEO": "Executive", "CFO": "Financial", "COO": "Operating", "CTO": "Technology"}


def answer_about_event(request: Request, event: Event, passages: Sequence[Passage]) -> Draft:
    """A "no" speaks only for the passages that were found, and says so."""
    general = terms_said(
        f"{event.search} {event.name} {' '.join(found[0] for found in event.asked.finditer(request.subject))}"
    )
    names = [
        need
        for need in PassageWords(passages).needs(request.subject)
        if need.kind in ("name", "word") and need.is_known and not need.met_by(general)
    ]
    names = [need for need in names if not need.written.isupper() and (request.yes_no or need.kind == "name")]
    reports = sorted((quote for quote in quotes_in(passages) if _reports(event, quote)), key=_is_undated)
    if names and not (
        reports := [one for one in reports if all(need.met_by(terms_said(one.sentence)) for need in names)]
    ):
        raise MissingError(f"the passages that I found report no such {event.name}")
    if request.yes_no:
        if reports:
            return quoting(f"Yes. The filing reports {event.name}:", reports[:MOST_QUOTES], holds=True)
        return Draft(f"No. The passages that I found report no {event.name}.", holds=False)
    if not reports:
        raise MissingError(f"the passages that I found report no {event.name}")
    if _ASKS_POSITIONS.search(request.question) and (draft := _listing("These positions changed", reports, _position)):
        return draft
    recent = [quote for quote in reports if not _is_undated(quote)]
    if event.named and (draft := _listing("The filing names", recent, lambda sentence: _name(event, sentence))):
        return draft
    return quoting("The filing says:", reports[:MOST_QUOTES])


def _reports(event: Event, quote: QuotedSentence) -> bool:
    """Whether a sentence tells of the event as a fact, and not as one from before the filing's year."""
    if not event.told.search(quote.sentence) or _UNREAL.search(quote.sentence):
        return False
    if years := _years(quote):
        return max(years) >= _first_year(quote.passage)
    return not (event.dated and _is_undated(quote))


def _years(quote: QuotedSentence) -> list[int]:
    """Without the year in which a debt or a programme ends, which does not say when it began."""
    return [int(year) for year in _YEAR.findall(_TERM.sub("", quote.sentence))]


def _is_undated(quote: QuotedSentence) -> bool:
    return not (_years(quote) or _THIS_YEAR.search(quote.sentence))


def _first_year(passage: Passage) -> int:
    """The calendar year in which the filing's fiscal year began."""
    end = str(passage.metadata.get("period_end") or "")
    return int(end[:4]) - (end[5:7] != "12") if end else passage.metadata.get("fiscal_year") or 0


def _listing(opening: str, reports: Sequence[QuotedSentence], name_in: Callable[[str], str | None]) -> Draft | None:
    """Each name once, with the first sentence that gives it."""
    found: dict[str, QuotedSentence] = {}
    for quote in reports:
        if name := name_in(quote.sentence):
            found.setdefault(name, quote)
    names = list(found)
    return (
        quoting(f"{opening}: {', '.join(names)}.", list(dict.fromkeys(found.values())), names=names) if names else None
    )


def _name(event: Event, sentence: str) -> str | None:
    match = event.named and event.named.search(sentence)
    return match[1] if match else None


def _position(sentence: str) -> str | None:
    """The title after the verb or, as in a list of directors, the last one before it."""
    if not (change := _CHANGE.search(sentence)):
        return None
    titles = _POSITION.findall(sentence, change.end())[:1] or _POSITION.findall(sentence, 0, change.start())[-1:]
    if not titles:
        return None
    words = (f"Chief {_SPELT_OUT[word]} Officer" if word in _SPELT_OUT else word for word in titles[0].split())
    return " ".join(words).title().replace(" And ", " and ").replace(" & ", " and ")
