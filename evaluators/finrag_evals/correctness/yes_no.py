"""Reads the side that an answer takes: yes or no, none, or "this measure does not suit"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from finrag_core import lexicon
from finrag_core.assertions import Mood, read_sentence, senses_of
from finrag_core.finance.directions import directions, first_direction, without_directions
from finrag_core.text.words import key_words
from finrag_evals.correctness.conclusion import ranked
from finrag_evals.correctness.grade_trends import takes_direction
from finrag_evals.prose import CONCLUDING, announces, asked, echo
from finrag_evals.refusals import YES_OR_NO

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)"
_CLOSED = lexicon.compiled(rf"(?i)(?:^|, ){_AUXILIARY}\b(?! you)")
_OPEN = re.compile(r"(?i)(?:^|, )(?:\w+ )?(?:what|which|who|whose|how|why|where|when)\b")
_NEGATION = lexicon.pattern("negation")
_LEAD = re.compile(r"(?i)^(?:the )?(?:short |final )?answer(?: is:?|:) ")
_IT_DID = lexicon.compiled(rf"(?i)^(?:it|they|he|she) {_AUXILIARY}(?P<no> not|n't)?[.,:;]")
_ASKS_QUALITY = re.compile(
    r"(?i)\b(?:healthy|strong|good|high|stable|steady|consistent|intensive|adequate|sufficient)\b"
)
_WANTING = re.compile(
    r"""\b(?:weak|poor|low|less(?!\ than)|slow|modest|below|tight|strained|struggl\w+|difficult\w*
        |trouble|concern(?:s|ing)?|erratic|volatile|fluctuat(?:ed?|ing)
        |un(?:healthy|stable|profitable)|in(?:consistent|sufficient|adequate))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_YET = re.compile(r"(?i)not (?:yet|so far|any more|at all)\b|(?:never|none|neither)\b")
_ASIDE = lexicon.pattern("opens_an_aside")
_ADDITION = re.compile(r" with | and (?=does|did|is|was|has)")
_UNSUITED = re.compile(
    r"""(?:\b(?:not|less)|n't)\ (?:\w+\ ){0,4}(?:relevant|useful|meaningful|applicable|appropriate|suitable|measured)\b
      | \b(?:irrelevant|meaningless)\b | \bdoes\ not\ apply\b
      | \bnot\ (?:typically|usually|commonly)\ (?:used|reported)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TEXTBOOK = re.compile(
    r"""\b(?:generally|typically|usually|in\ general)\b | \b(?:is\ one|are\ those)\ that\b | \b(?:refers\ to|measures)\b
      | ^(?:\S+\ ){0,2}(?:businesses|companies)\b
      | \bis\ an?\ (?:\w+\ ){0,3}(?:metric|measure|indicator)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_INFERS = re.compile(r"(?i)\b(?:suggest|indicat|appear|seem|impl[iy]|means)")
_CAPITALISED = re.compile(r"\b[A-Z][a-z][\w']*")
_NO_PART_OF_CLAIM = lexicon.compiled(rf"\([^)]{{0,200}}\)|{_CAPITALISED.pattern}|\bbased on\b.*")
# Without a "yes", only repeating a good part of the question affirms it.
_AFFIRMS = 0.3
_MARKED = 0.45
_INFERRED = 0.2
_FIRST = 0.15
_BY_NAME = 0.2
_LIKELIEST = 2
_NONE = re.compile(
    r"(?i)^\W*none\W*$|^no (?!other|further)\w+ \w+ (?:are|were|is|was)\b|\bthere (?:are|is|were|was) none\b"
)


def takes_yes_or_no(question: str) -> bool:
    first = asked(question).partition("?")[0]
    return bool(_CLOSED.search(first)) and not _OPEN.search(first) and not takes_direction(question)


def says_yes(statements: Sequence[str], question: str) -> bool | None:
    """Whether some statements affirm a question, outright or by echoing it; None if they do not say."""
    if said := next(filter(None, (YES_OR_NO.match(_LEAD.sub("", one)) for one in statements)), None):
        return said[1].lower() in ("yes", "true")
    if statements and _NOT_YET.match(statements[0]):
        return False
    if short := next(filter(None, map(_IT_DID.match, statements[:1])), None):
        return not short["no"]
    verdicts = _verdicts(statements, question)
    if wanted := directions(asked(question))[:1]:
        for clause in verdicts:
            if found := first_direction(clause):
                return (found[0] == wanted[0]) != bool(_NEGATION.search(clause[: found[1]]))
        return False if verdicts and _NEGATION.search(verdicts[0]) else None
    sides = (_side(clause, question) for clause in verdicts[:_LIKELIEST])
    return next((side for side in sides if side is not None), None)


def _side(clause: str, question: str) -> bool | None:
    """Asked whether something is healthy, "weak" and "not healthy" say no, and "not weak" says yes."""
    claim, head = _claim(question), _ADDITION.split(clause)[0]
    clause = head if _echo(claim, head) >= max(_echo(claim, clause), _AFFIRMS) else clause
    if _ASKS_QUALITY.search(asked(question)) and (wanting := _WANTING.search(clause)):
        before = clause[: wanting.start()]
        return bool(_NEGATION.search(before)) and not _ASKS_QUALITY.search(before)
    said, wanted = read_sentence(clause), {term.sense: term.opposite for term in read_sentence(asked(question)).terms}
    is_reversed = any(wanted.get(term.sense, term.opposite) != term.opposite for term in said.terms)
    is_undone = any(term.undoes and term.sense not in wanted for term in said.terms)
    if negation := _NEGATION.search(clause):
        return is_reversed and any(term.opposite for term in said.between(negation.end(), len(clause)))
    if is_reversed or is_undone:
        return False
    asks_of_a_plan = any(one.hedges for one in read_sentence(question).assertions)
    is_open = not asks_of_a_plan and any(one.mood in (Mood.PENDING, Mood.WEIGHED) for one in said.assertions)
    return (_echo(claim, clause) >= _AFFIRMS and not is_open) or None


def dismisses(statements: Sequence[str]) -> bool:
    """Whether some statements say that the measure asked about does not suit the company."""
    return any(map(_UNSUITED.search, statements))


def denies(statements: Sequence[str], question: str) -> bool:
    """Whether the conclusion is that there is no such thing."""
    conclusion = [_main_clause(statement, question) for statement in ranked(statements, question)[:1]]
    return any(map(_NEGATION.search, conclusion)) or any(map(_NONE.search, statements))


def _verdicts(statements: Sequence[str], question: str) -> list[str]:
    """The clauses that judge this company, the likeliest first. Definitions and rules of thumb judge nothing."""
    claim, names = _claim(question), key_words(" ".join(_CAPITALISED.findall(asked(question))))
    stated = [text for text in statements if not announces(text)]
    clauses = [(text, _main_clause(text, question)) for text in stated]
    judging = [
        (text, clause) for text, clause in clauses if not _UNSUITED.search(clause) and not _TEXTBOOK.search(clause)
    ]

    def weight(pair: tuple[str, str]) -> float:
        text, clause = pair
        bonus = (
            _MARKED if CONCLUDING.search(text) else _INFERRED * bool(_INFERS.search(text) or _NEGATION.search(clause))
        )
        bonus += _FIRST * (text == stated[0]) + _BY_NAME * bool(names & key_words(text))
        return _echo(claim, clause) + bonus * bool(echo(question, text))

    return [clause for _, clause in sorted(judging, key=weight, reverse=True)]


@lru_cache(maxsize=16)
def _claim(question: str) -> frozenset[str]:
    """What a question would have one affirm, without whom it is about and on what evidence."""
    return senses_of(without_directions(_NO_PART_OF_CLAIM.sub("", asked(question)))) or senses_of(asked(question))


def _echo(claim: frozenset[str], clause: str) -> float:
    return len(claim & senses_of(clause)) / len(claim) if claim else 0.0


def _main_clause(statement: str, question: str) -> str:
    claim = _claim(question)
    clauses = [one.text for one in read_sentence(statement).assertions]
    main = [clause for clause in clauses if not _ASIDE.match(clause)] or clauses or [""]
    return max(main, key=lambda clause: (_echo(claim, clause), echo(question, clause)))
