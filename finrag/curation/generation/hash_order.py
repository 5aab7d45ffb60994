"""Picks filings and questions by hash.

Unlike a random generator's, the picks depend neither on the order of ingestion nor on the version of Python.
"""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from finrag.curation.generation import question_forms, traps
from finrag.curation.generation.askable import Askable, Library
from finrag.errors import InputError
from finrag.index import FilingIndex, IndexedFiling
from finrag.replay import Case

_ANSWERABLE = (question_forms.look_ups, question_forms.changes, question_forms.directions, question_forms.comparisons)
_TRAPS = (traps.future_periods, traps.absent_issuers, traps.absent_items)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Generated:
    filings: list[IndexedFiling]
    cases: list[Case]

    @property
    def checksums(self) -> str:
        """The filings, in the form that `sha1sum --check` reads."""
        return "".join(f"{filing.sha1}  {filing.document}\n" for filing in self.filings)


def generate(index: FilingIndex, seed: int, count: int = 30, subset: int = 5, trap_share: float = 0.2) -> Generated:
    """Up to `count` cases on up to `subset` filings, spread evenly over the forms of question."""
    index.require_filings()
    library, collection = Library(index), index.settings.collection
    picked = list(islice(_with_facts(library, seed), subset))
    if not picked:
        raise InputError(f"No filing in {collection!r} has an issuer and dated statements. See `finrag filings`.")
    facts = [fact for _, own in picked for fact in own]
    trap_count = round(count * trap_share)
    cases = _dealt((form(facts) for form in _ANSWERABLE), count - trap_count, seed)
    if len(cases) < count - trap_count:  # Traps keep their share, or refusing everything would score well.
        trap_count = trap_count * len(cases) // (count - trap_count)
    cases += _dealt((form(facts, library) for form in _TRAPS), trap_count, seed)
    if len(cases) < count:
        log.warning("These filings give only %d of the %d cases.", len(cases), count)
    return Generated([filing for filing, _ in picked], sorted(cases, key=lambda case: _lot(seed, case.id)))


def _with_facts(library: Library, seed: int) -> Iterator[tuple[IndexedFiling, list[Askable]]]:
    for filing in sorted(library.filings, key=lambda filing: _lot(seed, filing.sha1)):
        if facts := library.facts(filing):
            yield filing, facts
        else:
            log.info("Passed over %s, which has no statement figures to ask about.", filing.document)


def _dealt(forms: Iterable[Iterable[Case]], count: int, seed: int) -> list[Case]:
    """One of each form in turn. A question that two filings answer counts once."""
    if not count:
        return []
    piles = (sorted({c.id: c for c in form}.values(), key=lambda case: _lot(seed, case.question)) for form in forms)
    return list(islice((case for round_ in zip_longest(*piles) for case in round_ if case), count))


def _lot(seed: int, name: str) -> bytes:
    return hashlib.sha256(f"{seed} {name}".encode(errors="replace")).digest()
