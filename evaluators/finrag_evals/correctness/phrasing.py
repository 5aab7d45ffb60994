"""Whether the words that an answer shares with a point of the gold are put together in the same way."""

import re
from collections import defaultdict
from itertools import pairwise, product

from finrag_core import lexicon
from finrag_core.assertions import Sentence, Term
from finrag_evals.correctness.points import Point
from finrag_evals.correctness.shared_words import lacking

_LINK = lexicon.pattern("contrary_links")
_SIDES = {link: divmod(at, 2) for at, group in enumerate(lexicon.groups("contrary_links")) for link in group}
_ARTICLES = re.compile(r"\b(?:an?|the|its|their)\b ?")
_AUXILIARIES = lexicon.words("auxiliary")
_VERB = lexicon.pattern("verb")
_NEAR = 3


def link_before(sentence: Sentence, term: Term) -> str:
    """The small words between a term and the one before it."""
    start = max((one.end for one in sentence.terms if one.end <= term.start), default=0)
    return _ARTICLES.sub("", sentence.text[start : term.start].lower()).strip(" ,-")


def stand_together(point: Point, sentence: Sentence) -> bool:
    """Whether neighbours in the gold are neighbours in the answer too, with no other link between them."""
    places = defaultdict(list)
    for at, term in enumerate(sentence.terms):
        places[term.sense].append(at)
    for one, other in pairwise(point.terms):
        pairs, link = list(product(places[one.sense], places[other.sense])), link_before(point.sentence, other)
        if pairs and one.sense != other.sense and not any(_are_joined(sentence, link, *pair) for pair in pairs):
            return False
    return True


def has_a_contrary_link(point: Point, sentence: Sentence) -> bool:
    """As "away from services" has for "toward services", also with a word between."""
    for term in point.terms:
        same = [one for one in sentence.terms if one.sense == term.sense]
        before = [near for one in same for near in sentence.between(0, one.start)[-1:]]
        theirs = _sides(sentence, same) or _sides(sentence, before)
        if any(
            (axis, 1 - side) in theirs and (axis, side) not in theirs for axis, side in _sides(point.sentence, [term])
        ):
            return True
    return False


def is_replaced(point: Point, sentence: Sentence, known: frozenset[str]) -> bool:
    """Whether a new noun parts two neighbours of the gold, as "residential loans" does for "office loans"."""
    theirs = [(left, link_before(sentence, right), right) for left, right in pairwise(sentence.terms)]
    for first, second in pairwise(point.sentence.between(point.start, point.end)):
        link = link_before(point.sentence, second)
        kept = [
            (left, between)
            for left, between, right in theirs
            if {left.sense, right.sense} == {first.sense, second.sense}
        ]
        if any(left.sense == first.sense or (between and not link) for left, between in kept):
            continue
        alike = [(left, right) for left, between, right in theirs if between == link]
        swaps = [(first, left) for left, right in alike if right.sense == second.sense]
        swaps += [(second, right) for left, right in alike if left.sense == first.sense]
        for own, stranger in swaps:
            is_gone = own in point.terms and (link or lacking([own], sentence.terms, sentence.text))
            if is_gone and stranger.sense not in known and _could_replace(stranger, own):
                return True
    return False


def _are_joined(sentence: Sentence, link: str, first: int, second: int) -> bool:
    """Two terms may also change places, as in "freight costs" and "costs of freight"."""
    terms = sentence.terms
    if abs(second - first) > _NEAR or not sentence.assertion_at(terms[first].start).holds(terms[second].start):
        return False
    theirs = link_before(sentence, terms[max(first, second)])
    if first < second:
        return not link or not theirs or link == theirs or second - first > 1 or "of" not in (link, theirs)
    is_a_compound = link in ("", "of", "into", "in", "on") and theirs not in ("and", "and then", "or", "that")
    return is_a_compound and (not link or not theirs or theirs.split()[0] in _AUXILIARIES)


def _sides(sentence: Sentence, terms: list[Term]) -> list[tuple[int, int]]:
    """The last contrary link before each of some terms, as its pair and its side in that."""
    return [_SIDES[link[0]] for term in terms for link in list(_LINK.finditer(link_before(sentence, term)))[-1:]]


def _could_replace(stranger: Term, own: Term) -> bool:
    is_a_noun = not (stranger.is_plain or _VERB.fullmatch(stranger.text) or stranger.text.endswith("ing"))
    return is_a_noun and not own.is_number and (stranger.text.islower() or not own.text.islower())
