"""The third of a labelled set that is never used for tuning."""

import hashlib


def held_out(question: str) -> bool:
    """Whether a question is set aside. All answers to one question fall on the same side."""
    return int.from_bytes(hashlib.sha256(question.strip().encode()).digest()[:8]) % 3 == 0
