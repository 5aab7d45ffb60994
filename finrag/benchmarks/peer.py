"""groundlens, the nearest checker that needs no model, as an evaluator to compare with."""

from finrag.errors import InputError
from finrag_evals import Episode

_LABELS = {"FAIL": "hallucinated", "PASS": "verified"}


def groundlens_label(episode: Episode) -> str:
    """Its decision in the words of `figures`. What it leaves for review is `unverified`."""
    try:
        from groundlens import verify
    except ImportError as error:
        raise InputError("The comparison needs groundlens: pip install groundlens==6.0.5.") from error
    evidence = [(str(position), passage.text) for position, passage in enumerate(episode.passages)]
    return _LABELS.get(verify(episode.answer, evidence, question=episode.question).decision, "unverified")
