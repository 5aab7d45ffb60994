"""Tells an answer that declines from a hedge that still answers."""

import re
from functools import lru_cache

from finrag_evals.episode import Episode
from finrag_evals.prose import CONCLUDING, amounts, announces, echo, sentences

_SOURCE = r"""(?:information|context|text|documents?|filings?|excerpts?|passages?|data|evidence|sources?|reports?
    |statements?|release|transcript|sheet|exhibits?|tables?|it|they|you|provided)"""
_LACKS = r"(?:do(?:es)?\ ?n[o']t|did\ ?n[o']t|ha(?:ve|s)\ ?n[o']t|fails?\ to)"
_CANNOT = r"""(?:can\ ?not|can't|no\ way\ (?:for\ me\ )?to|could\ ?n[o']t|unable\ to
    |not\ (?:be\ )?able\ to|(?:not\ |im)possible\ to)"""
_GIVES_UP = re.compile(
    rf"""\bI(?:'m|\ am)?\ (?:\w+\ )?(?:{_CANNOT}|{_LACKS}\ (?:\w+\ )?(?:have|know|see|find)|have\ no|not\ sure|lack)
      | \b{_CANNOT}\ (?:be\ )?(?:\w+ly\ )?
          (?:answer|determin|calculat|comput|complet|provide\ (?!(?:any\ )?assurance)
            |find|found|give|tell|say|assess|conclud)
      | \bI(?:'d|\ would)\ need | \bwe\ do\ ?n[o']t\ have\ (?:the|enough|access)
      | \b(?:not\ enough|\w+n't\ enough|insufficient)\ (?:\w+\ )?(?:information|data|context|details)\b
      | ^\W*(?:unknown|no\ answer|empty\ response|not\ (?:available|found|provided|stated|known))\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_IN_SOURCE = re.compile(
    rf"""\b{_SOURCE}\b[^.;]{{0,60}}?\b{_LACKS}\ (?:\w+ly\ |seem\ to\ |appear\ to\ )?
          (?:provide|include|contain|mention|specif|state|say|give|disclose|cover|list|offer|show|detail
            |break\ (?:out|down)|have\ (?:enough|sufficient|the))
      | \b(?<!that\ )(?:is|are|was|were|has|have)(?:\ not|n't)\ (?:been\ )?(?:\w+ly\ )?
          (?:provided|available|stated|given|mentioned|specified|indexed|found\ in
            |(?:included|disclosed|present|shown)\ in\ the|in\ the\ {_SOURCE})
      | ^\W*(?:neither|none\ of)\ (?:the|my|these)\ (?:\w+\ )?{_SOURCE}\b[^.;]{{0,40}}?
          \b(?:includ|contain|mention|show|giv|ha[sv])
      | \bmissing\ from\ the | \b(?:has|says|contains)\ nothing\ (?:on|about) | \bsorry\b[^.;]{{0,60}}\bonly\b
      | \b(?:no|without)\ (?:\w+\ ){{0,2}}(?:information|data(?!\ cent)|context|details|mention)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Most sentences have none of these, and skip the slower patterns.
_NEGATIVE = re.compile(
    r"not|no\b|n(?:either|one)|n't|un(?:able|known)|impossible|insufficient|without|lack|fail|need|empty|missing|sorry"
)
_SENDS_AWAY = re.compile(
    r"""\b(?:you|one|we)(?:\ would|'d)\ (?:\w+ly\ )?(?:need|look|have\ to|follow|refer)
      | \byou(?:\ will|'ll)?\ need\ to | \bplease\ (?:refer|check|provide|consult|find|obtain)
      | \bif\ you\ (?:can\ |could\ )?(?:provide|have|share) | \bI\ (?:would\ )?(?:recommend|suggest)""",
    re.IGNORECASE | re.VERBOSE,
)
_PRETENDS = re.compile(r"(?i)\b(?:for (?:example|instance), if|hypothetical\w*|suppose|let's (?:say|assume))\b")
_WONDERS = re.compile(r"(?i)\b(?:if|whether)\b")
_TURN = re.compile(
    r"(?i)^(?:although|while|though|even though)\b.{1,300}?, |(?<!sorry)[,;] (?:but|however|though|so),? "
)
_STILL = re.compile(r"(?i)^(?:however|but|that said|still|nevertheless)\b")
# After "however", these mark general talk and not an answer.
_SIDESTEPS = re.compile(
    r"(?i)\b(?:in general|generally|typically|usually|often|you|I|can be|metric|measure|last update|would)\b"
)
_APOLOGY = re.compile(r"(?i)^(?:I apologi[sz]e,? but|(?:I'm |I am )?sorry[.!]$|sure[.!]$)")
_WORKED_OUT = re.compile(r"[=≈]\s?(?:approximately )?[-($€£]{0,3}\d[\d,.]{0,20}\s?[\w%]{0,10}\W{0,3}$")
YES_OR_NO = re.compile(
    r"(?i)^\W{0,3}(?:(?:the )?answer(?: is|:) )?(yes|no|true|false)(?:\W*$|[,.;:!]| [-–—]"
    r"| (?=the|it|there|they|as|because)\b)"
)
_OWN_REFUSAL = "I cannot answer:"
_LONGEST_READ = 20_000
_SAME_POINT = 0.5


def refused(episode: Episode) -> bool:
    """Whether the system declared a refusal or, if it does not say, worded one."""
    return is_refusal(episode.answer, episode.question) if episode.refused is None else episode.refused


def declared(episode: Episode) -> bool:
    """Whether the system itself called its answer a refusal, so that nothing else in the text counts."""
    return bool(episode.refused) or episode.answer.lstrip().startswith(_OWN_REFUSAL)


@lru_cache(maxsize=64)
def is_refusal(text: str, question: str = "") -> bool:
    """Whether a text says that it cannot answer, and does not answer all the same.

    The question helps to tell declining it from declining a detail on the side.
    """
    if text.lstrip().startswith(_OWN_REFUSAL):
        return True
    parts = _clauses(text[:_LONGEST_READ])
    doubts = [at for at, part in enumerate(parts) if declines(part) or _SENDS_AWAY.search(part)]
    if not doubts:
        return False
    last_answer = max((at for at, part in enumerate(parts) if _concludes(part, question)), default=-1)
    opens_with_doubt = all(map(announces, parts[: doubts[0]]))
    if opens_with_doubt and any(map(_PRETENDS.search, parts)):
        return True
    if opens_with_doubt and last_answer < 0:
        return declines(parts[doubts[0]]) or len(doubts) > 1 or not any(map(has_figure, assertions(text)))
    return any(_takes_back(parts, at, question) for at in doubts if at > last_answer)


def has_doubts(text: str) -> bool:
    """Whether a text declines anything, even a detail, or sends its reader elsewhere."""
    return any(declines(part) or _SENDS_AWAY.search(part) for part in _clauses(text))


def assertions(text: str) -> list[str]:
    """The clauses in which a text commits to something."""
    return [part for part in _clauses(text) if not _hedges(part)]


def _clauses(text: str) -> list[str]:
    """Sentences, cut where a hedge turns into an answer: "It is not stated, but it follows that…"."""
    found = []
    for sentence in filter(None, (_APOLOGY.sub("", sentence).strip() for sentence in sentences(text))):
        turn = declines(sentence) and _TURN.search(sentence)
        found += [sentence[: turn.end()], f"But {sentence[turn.end() :]}"] if turn else [sentence]
    return found


@lru_cache(maxsize=1024)
def declines(clause: str) -> bool:
    """Whether a clause says that something cannot be answered, or is not in the sources."""
    return bool(_NEGATIVE.search(clause.lower()) and (_GIVES_UP.search(clause) or _NOT_IN_SOURCE.search(clause)))


def _hedges(clause: str) -> bool:
    wonders = _WONDERS.search(clause) and not CONCLUDING.search(clause) and not has_figure(clause)
    return bool(declines(clause) or wonders or _SENDS_AWAY.search(clause) or _PRETENDS.search(clause))


def _concludes(clause: str, question: str) -> bool:
    marked = CONCLUDING.search(clause) or _STILL.match(clause)
    if not (marked or YES_OR_NO.match(clause) or _WORKED_OUT.search(clause)) or _hedges(clause) or announces(clause):
        return False
    if not marked:
        return True
    to_the_point = echo(question, clause) >= _SAME_POINT
    if has_figure(clause):
        return to_the_point or not question or not _STILL.match(clause) or ", so " in clause
    return to_the_point and not _SIDESTEPS.search(clause) if _STILL.match(clause) else to_the_point


def _takes_back(parts: list[str], at: int, question: str) -> bool:
    """Whether a late doubt is about the question itself, more than anything that was asserted before it."""
    doubt, earlier = parts[at], [part for part in parts[:at] if not _hedges(part) and not announces(part)]
    if not declines(doubt) or any(map(YES_OR_NO.match, earlier)):
        return False
    if CONCLUDING.search(doubt) and _GIVES_UP.search(doubt):
        return True
    if not question:
        return not any(map(has_figure, earlier)) and bool(_GIVES_UP.search(doubt))
    best = max((echo(question, part) for part in earlier), default=0.0)
    return echo(question, doubt) >= best if _GIVES_UP.search(doubt) else echo(question, doubt) > max(best, _SAME_POINT)


def has_figure(clause: str) -> bool:
    """Bare whole numbers are mostly a formula's constants, as in "divide by 2"."""
    return any(
        not figure.text.isdecimal() or len(figure.text) > 3 or clause[: figure.start].endswith(" is ")
        for figure in amounts(clause)
    )
