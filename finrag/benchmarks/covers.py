"""How often a filing's cover and its three main statements are found from its content alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from finrag.errors import InputError
from finrag.filings import DocumentType, Manifest, Metadata, read_filing
from finrag.filings.overrides import Overrides
from finrag.filings.sections.statements import MAIN
from finrag.parallel import parallel_map
from finrag.settings import Settings
from finrag_core.companies.names import short_name

_COVER_FIELDS = ("issuer", "form", "document_type", "fiscal_year")
_REPORTS = (DocumentType.ANNUAL_REPORT, DocumentType.QUARTERLY_REPORT)


@dataclass(frozen=True, slots=True)
class CoverResult:
    """One file's result. A file that cannot be read has an `error`, and counts as a miss."""

    document: str
    expected: Overrides
    metadata: Metadata = field(default_factory=Metadata)
    statements: Mapping[str, int] = field(default_factory=dict)
    """The page index of each main statement that was found."""
    error: str | None = None

    @property
    def disagreements(self) -> list[str]:
        return [
            f"{name} is {getattr(self.metadata, name)}, not {wanted}"
            for name, wanted in self.expected.items()
            if not (_is_called(self.metadata, wanted) if name == "issuer" else getattr(self.metadata, name) == wanted)
        ]

    @property
    def cover_agrees(self) -> bool | None:
        return not self.disagreements if self.expected else None

    @property
    def has_statements(self) -> bool | None:
        """None for releases, calls and 8-Ks, which need not have any."""
        kind = self.expected.get("document_type", self.metadata.document_type)
        form = self.expected.get("form")
        is_report = form != "8-K" if form else kind in (*_REPORTS, DocumentType.OTHER)
        return len(self.statements) == len(MAIN) if is_report else None


def read_all(files: Sequence[Path], truths: Sequence[Manifest], settings: Settings) -> Iterator[CoverResult]:
    """The manifests only score the result; where two speak of one field, the later counts."""
    cases = [(path, _expected(path, truths)) for path in files]
    yield from parallel_map(partial(_read, settings.parser), cases, workers=settings.workers)


def _expected(path: Path, truths: Sequence[Manifest]) -> Overrides:
    said = {name: value for truth in truths for name, value in truth.overrides_for(path).items()}
    return {name: said[name] for name in _COVER_FIELDS if name in said}


def _read(parser: str, case: tuple[Path, Overrides]) -> CoverResult:
    path, expected = case
    try:
        filing = read_filing(path, parser=parser)
    except InputError as error:
        return CoverResult(path.name, expected, error=str(error))
    pages = {str(part.statement): part.blocks[0].page_index for part in filing.sections if part.statement in MAIN}
    return CoverResult(path.name, expected, filing.metadata, pages)


def _is_called(metadata: Metadata, name: str) -> bool:
    """Manifests shorten names: "JPMorgan" for JPMorgan Chase & Co., or "AMD", which that document defines."""
    wanted = _words(short_name(name))
    return any(_words(short_name(own))[: len(wanted)] == wanted for own in (metadata.issuer, *metadata.aliases) if own)


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())
