"""Whether a name is in a passage, the question or the metadata, and there stands for what the answer says of it."""

import re
from collections.abc import Iterator

from finrag_core import lexicon
from finrag_core.assertions import Term, senses_of, words_among
from finrag_core.assertions.acronyms import is_short_for, spelt_out
from finrag_core.assertions.proper_names import ProperName
from finrag_core.passages import issuer_of
from finrag_core.weights import Features
from finrag_evals.statements.clauses import AnswerClauses, Clause
from finrag_evals.statements.doubts import Doubt
from finrag_evals.statements.excerpts import around
from finrag_evals.statements.findings import StatementKind, StatementVerdict
from finrag_evals.statements.grounds import Grounds, PassageLine
from finrag_evals.statements.placing import (
    MOST_HOLDERS,
    Placed,
    best_placed,
    contest,
    is_contested,
    lines_for,
    placed,
    surroundings,
)

_IN_BRACKETS = re.compile(r"\.? \([A-Z&]{2,6}\)")
_CLOSES = re.compile(r"\.?\)")
_ASKS_WHO = lexicon.pattern("asks_for_a_name")
_FOREIGN = frozenset(lexicon.words("foreign_word"))
_BEFORE_THE_FILER = re.compile(r"(?:^|, |\b(?:of|for|on|that) )$")
_THE_FILER = lexicon.pattern("the_filer")
_BEFORE_A_PARTY = lexicon.pattern("before_a_party")
_VERB = lexicon.pattern("verb")
_FORMAL = lexicon.pattern("formal_name_hint")
_EVERYDAY = lexicon.pattern("everyday_word")


def check_names(answer: AnswerClauses, grounds: Grounds) -> Iterator[Doubt]:
    names = _Names(answer, grounds)
    for clause, name in names.said:
        is_english = len(_FOREIGN.intersection(clause.sentence.text.lower().split())) < 2
        if is_english and not name.senses <= grounds.given and not _is_an_alias(clause, name):
            yield from names.doubts(clause, name)


class _Names:
    def __init__(self, answer: AnswerClauses, grounds: Grounds) -> None:
        self._answer, self._grounds = answer, grounds
        self.said = [(clause, name) for clause in answer.clauses for name in clause.names if words_among(name.terms)]

    def doubts(self, clause: Clause, name: ProperName) -> Iterator[Doubt]:
        grounds, unknown = self._grounds, self._unknown(name)
        is_a_word = name.is_doubtful and (name.terms[0].is_plain or not (unknown or self._is_a_name(name)))
        if is_a_word or _is_a_heading(clause, name) or (unknown and self._may_be_the_filer(clause, name)):
            return
        wanted, senses = surroundings(clause, name, (), grounds), grounds.senses(name.terms)
        lines = lines_for(wanted, dict.fromkeys(senses, 2.0), grounds)
        found = [one for line in lines for one in placed(line, line.sentence.names, wanted, parting=False)]
        own = best_placed(one for one in found if _is_same(one.mention, name, senses))
        rivals = (one for one in found if self._is_a_rival(one.mention, name, senses))
        rival = max(rivals, key=lambda one: one.fit + 0.3 * bool(one.mention.senses & senses), default=None)
        if not unknown and not is_contested(own, rival):
            return
        source = rival.line if rival else None
        evidence = contest(own, rival, wanted) | self._form(clause, name, source or next(iter(lines), None))
        evidence |= self._likeness(clause, name, rival) if rival else {}
        shown = around(rival.line, rival.mention.start, rival.mention.end) if rival else None
        span = clause.span(name.start, name.end)
        if unknown:
            explanation = f"No passage names {name.text}" + (f"; the closest says {shown}." if shown else ".")
            evidence |= self._absence(name, unknown)
            yield Doubt(
                "unknown name", StatementKind.NAME, StatementVerdict.UNSUPPORTED, span, source, explanation, evidence
            )
        else:
            explanation = f"The passage does not say this of {name.text}: {shown}."
            evidence["no passage has it as a name"] = not own
            yield Doubt(
                "other name", StatementKind.NAME, StatementVerdict.CONTRADICTED, span, source, explanation, evidence
            )

    def _unknown(self, name: ProperName) -> list[Term]:
        """The words that no passage has or, if no sentence has them together, all of them."""
        grounds = self._grounds
        abbreviated = spelt_out(name.terms, grounds.acronyms)
        words = [
            term for term in words_among(name.terms) if term not in abbreviated and term.sense not in grounds.given
        ]
        if unknown := [term for term in words if not grounds.knows(term)]:
            return unknown
        holders = [set(grounds.holding(grounds.sense(term))) for term in words]
        return words if len(words) > 1 and all(holders) and not set.intersection(*holders) else []

    def _may_be_the_filer(self, clause: Clause, name: ProperName) -> bool:
        """Where nothing says whose filing it is, the answer's first name may stand for its "we"."""
        text, grounds = clause.sentence.text, self._grounds
        is_named = any(not one.is_doubtful for one in grounds.question.names) or any(map(issuer_of, grounds.passages))
        is_in_its_place = _BEFORE_THE_FILER.search(text[: name.start]) or text.startswith(("'s", "’s"), name.end)
        if is_named or not is_in_its_place or _ASKS_WHO.search(grounds.question.text):
            return False
        first = next((one for _, one in self.said if self._unknown(one) and (one is name or not one.is_doubtful)), name)
        return bool(first.senses & name.senses and _THE_FILER.search(grounds.text))

    def _is_a_name(self, name: ProperName) -> bool:
        """Whether the passages write a word with a capital wherever they have it."""
        sense = name.terms[0].sense
        terms = (term for line in self._grounds.holding(sense)[:MOST_HOLDERS] for term in line.sentence.terms)
        return not any(term.text.islower() for term in terms if term.sense == sense)

    def _is_a_rival(self, other: ProperName, name: ProperName, senses: frozenset[str]) -> bool:
        """One that the answer and the question leave out."""
        if _is_same(other, name, senses) or (other.is_doubtful and not self._is_a_name(other)):
            return False
        left = other.senses - senses - self._answer.senses - self._grounds.given
        return any(term.sense in left and not term.is_plain and not term.is_number for term in other.terms)

    def _form(self, clause: Clause, name: ProperName, closest: PassageLine | None) -> Features:
        text, senses = clause.sentence.text, self._grounds.senses(name.terms)
        following = text[name.end :].lstrip()
        opens = name.opens_sentence and following[:1].islower()
        is_a_subject = opens or following.startswith(("'s", "’s")) or bool(_VERB.match(following))
        is_of_the_filer = bool(closest and _THE_FILER.search(closest.sentence.text))
        return {
            "has only the sentence's capital": name.is_doubtful,
            "has several words": len(name.terms) > 1,
            "is an acronym": name.is_acronym,
            "is a label": following.startswith(":") or name.end - name.start >= len(text) - 1,
            "is a subject or an owner": is_a_subject,
            "a subject is set against the filer": is_a_subject and is_of_the_filer,
            "a passage opens with it": any(senses & senses_of(one.text[:60]) for one in self._grounds.passages),
            "is whom or where it concerns": bool(_BEFORE_A_PARTY.search(text[max(name.start - 30, 0) : name.start])),
            "the question asks who": bool(_ASKS_WHO.search(self._grounds.question.text)),
            "has a legal ending": bool(_FORMAL.search(name.text)),
            "is named more than once": sum(bool(other.senses & name.senses) for _, other in self.said) > 1,
            "stands with a figure": bool(clause.figures),
        }

    def _absence(self, name: ProperName, unknown: list[Term]) -> Features:
        is_first = name is next((other for _, other in self.said if not other.is_doubtful or other is name), None)
        asked = [one for one in self._grounds.question.names if not one.is_doubtful]
        is_everyday = all(term.is_plain or _EVERYDAY.fullmatch(term.text) for term in unknown)
        is_inflected = name.text.endswith(("ing", "ly", "ed", "s", "al", "ion"))
        return {
            "share of it that is unknown": len(unknown) / len(name.terms),
            "its unknown words are everyday ones": is_everyday,
            "its only word looks like no noun": name.is_doubtful and is_inflected,
            "could be the filer": is_first and not asked and bool(_THE_FILER.search(self._grounds.text)),
        }

    def _likeness(self, clause: Clause, name: ProperName, rival: Placed[ProperName]) -> Features:
        """A name that is swapped for another keeps its form and the word before it."""
        other, printed = rival.mention, rival.line.sentence.text
        lead = _word_before(clause.sentence.text, name)
        return {
            "the rival shares a word with it": bool(other.senses & name.senses),
            "the rival follows the same word": bool(lead) and lead == _word_before(printed, other),
            "the rival is as long": (len(other.terms) > 1) == (len(name.terms) > 1),
            "the rival has only the sentence's capital": other.is_doubtful,
            "the rival is in a table": "|" in printed,
            "the rival is in the answer too": other.senses <= self._answer.senses,
        }


def _is_a_heading(clause: Clause, name: ProperName) -> bool:
    """A line or a label in title case, most of whose words are everyday ones."""
    rest = clause.sentence.text[name.end :]
    return name.start < 3 and (not rest or rest.startswith(":")) and any(term.is_plain for term in clause.terms)


def _is_an_alias(clause: Clause, name: ProperName) -> bool:
    """An acronym that the answer coins in brackets, or the full name beside one, as in "Acme Bank (ACB)"."""
    text = clause.sentence.text
    return bool(
        _IN_BRACKETS.match(text, name.end) or (text[: name.start].endswith("(") and _CLOSES.match(text, name.end))
    )


def _is_same(printed: ProperName, said: ProperName, senses: frozenset[str]) -> bool:
    """Either may be a short form of the other, or its initials."""
    is_short = senses <= printed.senses or (printed.senses <= senses and len(printed.senses) + 1 >= len(senses) > 2)
    return (
        is_short
        or is_short_for(printed.text.lower(), said.terms)
        or (len(said.text) > 1 and said.text in printed.initials)
        or printed.text == said.initials
    )


def _word_before(sentence: str, name: ProperName) -> str:
    return "".join(sentence[: name.start].lower().removesuffix("the ").split()[-1:])
