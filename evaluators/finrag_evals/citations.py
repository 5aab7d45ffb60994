"""Checks that the pages which an answer cites were read, and hold its figures and statements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from finrag_core.assertions import senses_of
from finrag_core.passages import document_of, page_of, place, same_document
from finrag_core.text.markup import strip_markup
from finrag_core.text.sentences import sentence_spans
from finrag_evals.annotation import Annotation
from finrag_evals.episode import Citation, Episode, Passage
from finrag_evals.figures import TooLargeError, check_figures, figures
from finrag_evals.listed_claims import Claim, claims_of, is_fault, is_sound, sources_of
from finrag_evals.memo import annotations_of, once_per_episode
from finrag_evals.refusals import refused
from finrag_evals.retrieval.searches import retrieved
from finrag_evals.statements import statements
from finrag_evals.statements.excerpts import quoted

_MARK = re.compile(
    r"""(?<=[\[;])\ ?(?:
        (?P<numbers>\d\d?(?:,\ ?\d\d?){0,9})(?=\](?!\())
      | (?P<document>[^\[\];\n]{1,200}?)
        (?: ,?\ (?:p\.|page)\ ?(?P<page>\d{1,5})(?:,\ row:[^\[\]\n]{0,80}(?=\]))?
          | (?<=\.pdf) | (?<=\.htm) | (?<=\.html) )(?=[\];])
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
        yield _verdict(episode, cited)


def _verdict(episode: Episode, cited: Sequence[_Cited]) -> Annotation:
    """`supported` needs every claim borne out. The score of `unverified` is the share that is."""
    numbers, words = (
        [claim for found in annotations_of(one, episode) for claim in claims_of(found)] for one in (figures, statements)
    )
    faults = chain(
        (f"The answer cites {one.name}, which is not among its passages." for one in cited if not one.positions),
        (f"No citation bears out {claim['text']}: {claim['explanation']}" for claim in numbers if is_fault(claim)),
        (f"No citation bears out a statement: {claim['explanation']}" for claim in words if is_fault(claim)),
        (_misplaced_figure(episode, claim, cited) for claim in numbers),
        (_misplaced_statement(episode, claim, cited) for claim in words if is_sound(claim)),
    )
    if fault := next(filter(None, faults), None):
        return Annotation(episode.span_id, "citations", "unsupported", 0.0, fault)
    placed = [claim for claim in numbers if is_sound(claim) or sources_of(claim)] + list(filter(is_sound, words))
    if not placed:
        explanation = "The cited passages were read, but nothing could be checked against them."
        return Annotation(episode.span_id, "citations", "unverified", None, explanation)
    if len(placed) < (total := len(numbers) + len(words)):
        explanation = f"The cited passages bear out {len(placed)} of {total} claims; the rest could not be checked."
        return Annotation(episode.span_id, "citations", "unverified", len(placed) / total, explanation)
    kinds = " and ".join(kind for kind, claims in (("figure", numbers), ("statement", words)) if claims)
    return Annotation(episode.span_id, "citations", "supported", 1.0, f"Each {kinds} is in a cited passage.")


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


def _misplaced_figure(episode: Episode, claim: Claim, cited: Sequence[_Cited]) -> str | None:
    """A printed figure must be in what its own sentence cites; a computed one's operands may be cited anywhere."""
    cited = _in_its_sentence(episode, claim, cited) if claim["verdict"] == "verified" else cited
    positions = frozenset(position for one in cited for position in one.positions)
    elsewhere = next((source for source in sources_of(claim) if source["passage"] not in positions), None)
    if not elsewhere or claim["start"] in _borne_out(episode, positions):
        return None
    return f"{elsewhere['text']} is in {_where(episode, elsewhere)}, but the answer cites {cited[0].name}."


def _misplaced_statement(episode: Episode, claim: Claim, cited: Sequence[_Cited]) -> str | None:
    """The cited passage may say the same in other words, so it is a fault only if it lacks most of the statement's."""
    cited = _in_its_sentence(episode, claim, cited)
    positions = {position for one in cited for position in one.positions}
    if claim["source"]["passage"] in positions:
        return None
    wanted = senses_of(claim["text"]) - senses_of(episode.question) or senses_of(claim["text"])
    if any(2 * len(wanted & senses_of(_read(episode)[at].text)) > len(wanted) for at in positions):
        return None
    return f"{quoted(claim['text'])} is in {_where(episode, claim['source'])}, but the answer cites {cited[0].name}."


def _in_its_sentence(episode: Episode, claim: Claim, cited: Sequence[_Cited]) -> Sequence[_Cited]:
    """The citations from a claim to the end of its sentence or, if there are none, all."""
    end = next((start for start in _sentence_starts(episode) if start > claim["end"]), len(episode.answer))
    return [one for one in cited if one.at is not None and claim["start"] <= one.at < end] or cited


def _where(episode: Episode, source: Mapping[str, Any]) -> str:
    origin = episode.passages[source["passage"]]
    return place(document_of(origin), page_of(origin)) or f"passage {source['passage'] + 1}"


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
    likely = (one for one in findings if (one.source or one.operands) and one.risk < 0.5)
    return {one.claim.start for one in (*likely, *(one for one in findings if one.verdict.sound))}


@once_per_episode
def _read(episode: Episode) -> tuple[Passage, ...]:
    """What reached a model, and then what else was retrieved."""
    shown = {passage.text for passage in episode.passages}
    return (*episode.passages, *(passage for passage in retrieved(episode.hops) if passage.text not in shown))
