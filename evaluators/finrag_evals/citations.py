"""Checks that the pages which an answer cites were read, and hold its figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from finrag_core.passages import document_of, page_of, place, same_document
from finrag_core.text.markup import strip_markup
from finrag_core.text.sentences import sentence_spans
from finrag_evals.annotation import Annotation
from finrag_evals.claims import Claim, claims_of, is_fault, sources_of
from finrag_evals.episode import Citation, Episode, Passage
from finrag_evals.figures import TooLargeError, check_figures, figures
from finrag_evals.memo import annotations_of, once_per_episode
from finrag_evals.refusals import refused
from finrag_evals.retrieval.searches import retrieved

_MARK = re.compile(
    r"""(?<=[\[;])\ ?(?:
        (?P<numbers>\d\d?(?:,\ ?\d\d?){0,9})(?=\](?!\())
      | (?P<document>[^\[\];\n]{1,200}?)
        (?: ,?\ (?:p\.|page)\ ?(?P<page>\d{1,5}) | (?<=\.pdf) | (?<=\.htm) | (?<=\.html) )(?=[\];])
    )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Cited:
    """A citation, where its passages are among those read, and its offset if it stands in the answer."""

    name: str
    positions: tuple[int, ...]
    at: int | None = None


def citations(episode: Episode) -> Iterator[Annotation]:
    """Check citations, given as data or written as `[a.pdf, p. 32]` or `[2]`.

    A refusal needs none. Passages that do not name their document cannot be compared, and give no annotation.
    """
    if not episode.answer.strip() or refused(episode):
        return
    read = _read(episode)
    cited = [*(_resolve(citation, read) for citation in episode.citations), *_written(episode)]
    if not cited:
        yield Annotation(episode.span_id, "citations", "missing", None, "The answer cites no source.")
    elif any(one.positions for one in cited) or any(map(document_of, read)):
        claims = [claim for found in annotations_of(figures, episode) for claim in claims_of(found)]
        unread = (f"The answer cites {c.name}, which is not among its passages." for c in cited if not c.positions)
        if fault := next(filter(None, chain(unread, (_figure_fault(episode, c, cited) for c in claims))), None):
            yield Annotation(episode.span_id, "citations", "unsupported", 0.0, fault)
        else:
            fine = (
                "Each figure is in a cited passage." if claims else "Each citation points to a passage that was read."
            )
            yield Annotation(episode.span_id, "citations", "supported", 1.0, fine)


def _written(episode: Episode) -> Iterator[_Cited]:
    read = _read(episode)
    for mark in _MARK.finditer(episode.answer):
        if mark["numbers"]:
            for number in map(int, mark["numbers"].split(",")):
                yield _Cited(f"[{number}]", (number - 1,) if 0 < number <= len(episode.passages) else (), mark.start())
            continue
        citation = Citation(mark["document"].strip(), int(mark["page"]) - 1 if mark["page"] else None)
        positions = _resolve(citation, read).positions
        if not positions and "." not in citation.document:
            # "[Annual report, p. 3]" names no file, so it can only be held to its page.
            positions = tuple(at for at, passage in enumerate(read) if page_of(passage) == citation.page_index)
        yield _Cited(place(citation.document, citation.page_index), positions, mark.start())


def _resolve(citation: Citation, read: Sequence[Passage]) -> _Cited:
    positions = (
        at
        for at, passage in enumerate(read)
        if same_document(citation.document, document_of(passage) or "")
        and (citation.page_index is None or page_of(passage) in (None, citation.page_index))
    )
    return _Cited(place(citation.document, citation.page_index), tuple(positions))


def _figure_fault(episode: Episode, claim: Claim, cited: Sequence[_Cited]) -> str | None:
    """A printed figure must be in what its own sentence cites; a computed one's operands may be cited anywhere."""
    if is_fault(claim) and claim["verdict"] != "wrong_math":
        return f"No citation bears out {claim['text']}: {claim['explanation']}"
    if claim["verdict"] == "verified":
        within = range(
            claim["end"],
            next((start for start in _sentence_starts(episode) if start > claim["end"]), len(episode.answer)),
        )
        cited = [one for one in cited if one.at is not None and one.at in within] or cited
    positions = frozenset(position for one in cited for position in one.positions)
    elsewhere = next((source for source in sources_of(claim) if source["passage"] not in positions), None)
    if not elsewhere or claim["start"] in _borne_out(episode, positions):
        return None
    origin = episode.passages[elsewhere["passage"]]
    where = place(document_of(origin), page_of(origin)) or f"passage {elsewhere['passage'] + 1}"
    return f"{elsewhere['text']} is in {where}, but the answer cites {cited[0].name}."


@once_per_episode
def _sentence_starts(episode: Episode) -> list[int]:
    """A citation that follows a full stop belongs to the sentence before it."""
    plain = strip_markup(episode.answer)
    return [plain.origins[start] for start, _ in sentence_spans(plain.text)]


@once_per_episode
def _borne_out(episode: Episode, positions: frozenset[int]) -> set[int]:
    """The offsets of the figures that these passages alone support: a filing prints a figure in many places."""
    read = _read(episode)
    cited = [read[at] for at in sorted(positions)]
    try:
        findings = check_figures(episode.answer, cited, episode.question, episode.risk_threshold)
    except TooLargeError:
        return set()
    return {
        finding.claim.start
        for finding in findings
        if finding.verdict.sound or ((finding.source or finding.operands) and not finding.verdict.faulty)
    }


@once_per_episode
def _read(episode: Episode) -> tuple[Passage, ...]:
    """What reached a model, and then what else was retrieved."""
    shown = {passage.text for passage in episode.passages}
    return (*episode.passages, *(passage for passage in retrieved(episode.hops) if passage.text not in shown))
