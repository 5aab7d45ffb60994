"""Puts a parsed file into the collection, under a name of its own and never beside its twin."""

from collections.abc import Mapping
from dataclasses import replace

from filelock import FileLock

from finrag.index import FilingIndex, IndexedFiling
from finrag.index.catalog import Catalog
from finrag.ingest.outcome import Outcome, Status
from finrag.ingest.parse_task import Parsed
from finrag.ingest.source_files import SourceFile
from finrag.ingest.twins import find_twins, is_revision


def already_stored(source: SourceFile, index: FilingIndex, catalog: Catalog) -> Outcome | None:
    """The outcome, if it can be told without parsing the file."""
    stored = catalog.akin(source.name, source.sha1)
    if earlier := source.earlier_version(stored):
        unchanged = source.is_stored_as(earlier, index.settings)
        return Outcome(earlier.document, Status.UNCHANGED, earlier.metadata, earlier.pages) if unchanged else None
    if copy := next((filing for filing in stored if filing.sha1 == source.sha1), None):
        return Outcome(source.name, Status.DUPLICATE, copy.metadata, copy.pages, message=_same_as(copy))
    return None


def store(source: SourceFile, parsed: Parsed, index: FilingIndex, *, has_namesake: bool) -> Outcome:
    """One transaction stores the filing and removes those that it displaces.

    `has_namesake` says that another file of this run has the same name, and so is not an older version of it.
    """
    settings, prepared = index.settings, parsed.prepared
    source = replace(source, sha1=prepared.sha1)
    settings.home.mkdir(parents=True, exist_ok=True)
    # Two ingests at once must not each miss the other's twin.
    with FileLock(settings.home / "ingest.lock"):
        catalog = index.catalog()
        stored, akin = catalog.filings, catalog.akin(source.name, source.sha1, prepared.metadata)
        if outcome := already_stored(source, index, catalog):
            return outcome
        earlier = source.earlier_version(akin)
        # A new download of a stored file may lie in another folder.
        if not earlier and not has_namesake and (namesake := stored.get(source.name)):
            earlier = namesake if is_revision(prepared, namesake, index) else None
        name = earlier.document if earlier else _free_name(source, stored)
        twins = find_twins(prepared, (filing for filing in akin if filing is not earlier), index)
        if twins.better:
            if earlier:
                index.remove(name)
            return _not_stored(name, parsed, twins.better, amended=twins.amended)
        index.replace(replace(prepared, document=name), source.receipt(settings), twins.displaced)
    renamed = [f"Another filing is called {source.name}, so this one is {name}."] if name != source.name else []
    return Outcome(
        name,
        Status.REPLACED if earlier else Status.INGESTED,
        prepared.metadata,
        prepared.pages,
        parsed.found,
        f"It takes the place of {', '.join(twins.displaced)}." if twins.displaced else None,
        (*parsed.warnings, *renamed),
    )


def _free_name(source: SourceFile, stored: Mapping[str, IndexedFiling]) -> str:
    return next((name for name in source.names() if name not in stored), f"{source.sha1}/{source.name}")


def _not_stored(name: str, parsed: Parsed, better: IndexedFiling, *, amended: bool) -> Outcome:
    status = Status.SUPERSEDED if amended else Status.DUPLICATE
    message = f"{better.document} amends it." if amended else _same_as(better)
    return Outcome(name, status, parsed.prepared.metadata, parsed.prepared.pages, message=message)


def _same_as(filing: IndexedFiling) -> str:
    return f"It is the same filing as {filing.document}; remove that one to use this one."
