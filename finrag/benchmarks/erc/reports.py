"""The annual reports of a round, checked against the SHA-1 by which the challenge names them."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

from finrag.benchmarks.collection import pdfs_in
from finrag.errors import InputError
from finrag.files.records import read_records
from finrag.ingest.source_files import checked_sha1

_LISTINGS = ("subset.csv", "subset.json", "dataset.csv")
_SHA1 = re.compile(r"[0-9a-fA-F]{40}")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Reports:
    """`listing` names each report's company. Without one, the covers do."""

    files: tuple[Path, ...]
    listing: Path | None


def find_reports(folder: Path) -> Reports:
    """The PDFs that the listing names, or all. One whose content belies its name is an error; a missing one is not."""
    hashes = {path: checked_sha1(path) for path in pdfs_in(folder / "pdfs").values()}
    for path, sha1 in hashes.items():
        if _SHA1.fullmatch(path.stem) and path.stem.lower() != sha1:
            raise InputError(f"{path} is damaged or another file: its SHA-1 is {sha1}. Download it again.")
    listing = next((folder / name for name in _LISTINGS if (folder / name).is_file()), None)
    listed = _listed(listing) if listing else set(hashes.values())
    files = tuple(path for path, sha1 in hashes.items() if sha1 in listed)
    if not files:
        raise InputError(f"{folder / 'pdfs'} holds no PDF{f' that {listing.name} lists' if listing else ''}.")
    if absent := listed - set(hashes.values()):
        log.warning("%d of %d reports are missing; questions about them go unanswered.", len(absent), len(listed))
    if unlisted := len(hashes) - len(files):
        log.warning("Passed over the PDFs that %s does not list: %d.", listing, unlisted)
    return Reports(files, listing)


def _listed(listing: Path) -> set[str]:
    return {record.text("sha1").strip().lower() for record in read_records(listing, ("sha1", "company_name", "name"))}
