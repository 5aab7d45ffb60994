"""Checks that the pages which an answer cites were read, and hold its figures."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from finrag_evals.annotation import Annotation
from finrag_evals.claims import Claim, claims_of, sources_of
from finrag_evals.episode import Citation, Episode, Passage
from finrag_evals.figures import figures
from finrag_evals.memo import annotations_of
from finrag_evals.provenance import document_of, page_of, place, same_document
from finrag_evals.refusals import refused
from finrag_evals.retrieval.searches import retrieved
from finrag_evals.retrieval.tokens import is_figure, tokens

_MARK = re.compile(
    r"""(?<=[\[;])\ ?(?:
        (?P<numbers>\d\d?(?:,\ ?\d\d?){0,9})(?=\](?!\())
      | (?P<document>[^\[\];\n]{1,200}?)
        (?: ,?\ (?:p\.|page)\ ?(?P<page>\d{1,5}) | (?<=\.pdf) | (?<=\.htm) | (?<=\.html) )(?=[\];])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?\]])\s+(?=[A-Z])|\n")


@dataclass(frozen=True, slots=True)
class _Cited:
    """A citation, the passages that it points to, and its offset if it stands in the answer."""

    name: str
    passages: tuple[Passage, ...]
    at: int | None = None


def citations(episode: Episode) -> Iterator[Annotation]:
    """Check citations, given as data or written as `[a.pdf, p. 32]` or `[2]`.

    A refusal needs none. Passages that do not name their document cannot be compared, and give no annotation.
    """
    if not episode.answer.strip() or refused(episode):
        return
    read = (*episode.passages, *retrieved(episode.hops))
    cited = [*(_resolve(citation, read) for citation in episode.citations), *_written(episode, read)]
    if not cited:
        yield Annotation(episode.span_id, "citations", "missing", None, "The answer cites no source.")
    elif any(one.passages for one in cited) or any(map(document_of, read)):
        claims = [claim for found in annotations_of(figures, episode) for claim in claims_of(found)]
        faults = [_figure_fault(episode, claim, cited) for claim in claims]
        faults += [
            f"The answer cites {one.name}, which is not among its passages." for one in cited if not one.passages
        ]
        fine = "Each figure is in a cited passage." if claims else "Each citation points to a passage that was read."
        fault = next(filter(None, faults), None)
        yield Annotation(
            episode.span_id, "citations", "unsupported" if fault else "supported", float(not fault), fault or fine
        )


def _written(episode: Episode, read: Sequence[Passage]) -> Iterator[_Cited]:
    for mark in _MARK.finditer(episode.answer):
        if mark["numbers"]:
            for number in map(int, mark["numbers"].split(",")):
                yield _Cited(f"[{number}]", episode.passages[max(number - 1, 0) : number], mark.start())
        else:
            citation = Citation(mark["document"].strip(), int(mark["page"]) - 1 if mark["page"] else None)
            found = _resolve(citation, read, mark.start())
            # "[Annual report, p. 3]" names no file, so it can only be held to its page.
            on_page = tuple(passage for passage in read if page_of(passage) == citation.page_index)
            yield found if found.passages or "." in citation.document else _Cited(found.name, on_page, found.at)


def _resolve(citation: Citation, read: Sequence[Passage], at: int | None = None) -> _Cited:
    passages = (
        passage
        for passage in read
        if same_document(citation.document, document_of(passage) or "")
        and (citation.page_index is None or page_of(passage) in (None, citation.page_index))
    )
    return _Cited(place(citation.document, citation.page_index), tuple(passages), at)


def _figure_fault(episode: Episode, claim: Claim, cited: Sequence[_Cited]) -> str | None:
    """A printed figure must be in what its own sentence cites; a computed one's operands may be cited anywhere."""
    if claim["verdict"] not in ("verified", "derived", "unbound", "wrong_math"):
        return f"No citation bears out {claim['text']}: {claim['explanation']}"
    if claim["verdict"] == "verified":
        stop = _SENTENCE_END.search(episode.answer, claim["end"])
        within = range(claim["end"], stop.start() if stop else len(episode.answer))
        cited = [one for one in cited if one.at is not None and one.at in within] or cited
    for source in sources_of(claim):
        if not any(_holds(passage, source, claim) for one in cited for passage in one.passages):
            origin = episode.passages[source["passage"]]
            where = place(document_of(origin), page_of(origin)) or f"passage {source['passage'] + 1}"
            return f"{source['text']} is in {where}, but the answer cites {cited[0].name}."
    return None


def _holds(passage: Passage, source: Mapping[str, Any], claim: Claim) -> bool:
    """Filings print a figure in many places, and any of them will do, rounded as the answer has it or not."""
    spellings = {token for text in (source["text"], claim["text"]) for token in tokens(text) if is_figure(token)}
    return not spellings or not spellings.isdisjoint(tokens(passage.text))
