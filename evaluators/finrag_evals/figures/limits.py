"""How much text the checker takes on. Each limit is far above what real answers and prompts hold."""

from collections.abc import Sequence

from finrag_evals.episode import Passage

MAX_ANSWER_CHARACTERS = 50_000
MAX_QUESTION_CHARACTERS = 20_000
MAX_PASSAGE_CHARACTERS = 2_000_000
MAX_CLAIMS = 500


class TooLargeError(ValueError):
    """The input is past a limit, so nothing was checked."""


def require_within(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(f"{size:,} {what} are more than the {limit:,} that can be checked.")


def require_checkable(answer: str, passages: Sequence[Passage], question: str) -> None:
    require_within(MAX_ANSWER_CHARACTERS, len(answer), "characters of answer")
    require_within(MAX_QUESTION_CHARACTERS, len(question), "characters of question")
    require_within(MAX_PASSAGE_CHARACTERS, sum(len(passage.text) for passage in passages), "characters of passages")
