"""The running text of a passage, sentence by sentence."""

import re
from functools import lru_cache

_END = re.compile(
    r"""(?x)\n+ | (?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|No|vs|Co|St)\.)(?<!\b(?:Inc|Ltd|Mrs)\.)(?<!\bCorp\.)
    ["”]?\s+(?=[A-Z“"•])"""
)


@lru_cache(maxsize=512)
def sentences_of(text: str) -> tuple[str, ...]:
    """Table rows are left out."""
    pieces = (piece.strip(" •·▪") for piece in _END.split(text))
    return tuple(piece for piece in pieces if piece and not piece.startswith("|"))
