"""Which numbers of a text are figures, as opposed to years, references, names and counts of days."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finrag_core import lexicon
from finrag_core.finance.directions import direction_of_figure
from finrag_core.finance.quantities import Figure, Quantity, Unit, find_figures
from finrag_core.mentions.mention import MARK, MarkedText
from finrag_core.text.words import terms_of

_REFERENCE = lexicon.pattern("reference")
_MINUS = lexicon.pattern("minus_in_words")
_SHORT_NAME = lexicon.pattern("short_name")
_PROPER_NAME = re.compile(r"(?:(?P<within>[a-z,] )|(?<![\w&]))(?P<word>[a-z]?[A-Z][A-Za-z&]*) $")
_CLAUSE_ENDS = re.compile(r"[.,;](?:\s|$)")
_WORD_FOLLOWS = re.compile(r" [A-Za-z]")
_NAME_GOES_ON = lexicon.pattern("rest_of_a_name")
_TOWN = lexicon.pattern("town_and_state")
_DURATION = lexicon.pattern("unit_of_time")
_LIST_MARK = re.compile(r"[ \t#>-]*(?:\(?\d{1,2}(?:\.\d)?[.):]\)?|\[\d{1,2}\]:?)(?:\s|$)")
_YEAR = lexicon.pattern("year")
_MONTH_BEFORE = lexicon.compiled(rf"\b(?=[A-Z]){lexicon.fragment('month')} $")
_DAY = lexicon.pattern("day_of_month")
_FOOTNOTE = lexicon.pattern("footnote_in_prose")
_BORROWS = lexicon.pattern("before_a_number_that_borrows")
_HAS_NO_NOUN = lexicon.pattern("after_a_number_that_borrows")
_FROM = lexicon.pattern("before_a_starting_level")
_OF_THAT = lexicon.pattern("part_of_the_last_figure")
_IN_PARALLEL = lexicon.pattern("before_a_number_in_parallel")
_FOR_ONE = re.compile(r"-for-(?:1|one)\b")
_WIDEST_CHANGE = 4
_LONGEST_GAP = 60
_NUMBER_BEFORE = re.compile(r"\d(?<!\b\d{4})[\s|$)%]+$")
_NUMBER_AFTER = re.compile(r"[\s|$]+(?:\d|\([\d,.]+\)[\s|$]+[\d(])")


def is_duration(text: str, figure: Figure) -> bool:
    return figure.quantity.is_bare and bool(_DURATION.match(text, figure.end))


def figures_in(marked: MarkedText) -> list[Figure]:
    """The numbers of a text that are no part of a period, a name or a reference."""
    text, words = marked.text, marked.words
    found = (_as_a_split(text, one) for one in find_figures(text))
    figures = [one for one in found if MARK not in words[one.start : one.end] and not _is_a_name(text, one)]
    figures = [_signed(words, one) for one in figures]
    for at in range(1, len(figures)):
        if is_last_years(text, *figures[at - 1 : at + 1]):
            figures[at - 1 : at + 1] = _alike(*figures[at - 1 : at + 1])
        elif figures[at].start == figures[at - 1].end and figures[at].text.startswith(("-", "–")):
            figures[at] = _without_its_dash(figures[at])
    for at, figure in enumerate(figures):
        if figure.quantity.is_bare and (lender := _lender(words, figures, at)):
            figures[at] = replace(figure, quantity=replace(lender, number=figure.quantity.number))
    return figures


def is_last_years(text: str, figure: Figure, bracketed: Figure) -> bool:
    """Whether a figure is followed by the year before's in brackets, as in "SEK 5,214 m (4,783)"."""
    if text[figure.end : bracketed.start] not in (" ", " (") or ")" not in text[bracketed.start : bracketed.end + 1]:
        return False
    one, other = figure.quantity, bracketed.quantity
    same_kind = other.unit in (one.unit, Unit.AMOUNT) and other.currency in (None, one.currency)
    is_a_footnote = len(bracketed.text) <= len("(1)") and "." not in bracketed.text
    in_prose = not (one.is_bare and other.is_bare) and not _NUMBER_AFTER.match(text, bracketed.end)
    return (
        same_kind
        and _are_near(one, other)
        and in_prose
        and not is_a_footnote
        and (None in (one.scale, other.scale) or one.scale == other.scale)
    )


def have_one_form(one: Figure, other: Figure) -> bool:
    """Whether two figures could be of one item, as "$9 million" and "$0.25" could not."""
    return one.quantity.unit is other.quantity.unit and bool(one.quantity.scale) == bool(other.quantity.scale)


def _are_near(one: Quantity, other: Quantity) -> bool:
    return abs(one.number) < _WIDEST_CHANGE * abs(other.number) < _WIDEST_CHANGE**2 * abs(one.number)


def _lender(words: str, figures: Sequence[Figure], at: int) -> Quantity | None:
    """The figure whose unit and scale a bare number shares: "17 basis points, from 18", "from 9.4 to 3.8 million"."""
    bare, last = figures[at], figures[at - 1] if at else None
    if last and _OF_THAT.match(words, bare.end):
        is_a_part = last.quantity.scale and bare.quantity.number < last.quantity.number
        return last.quantity if is_a_part and _gap(words, last, bare) else None
    if not _HAS_NO_NOUN.match(words, bare.end):
        return None
    following = next((one for one in figures[at + 1 : at + 2] if words[bare.end : one.start] == " to "), None)
    if following and not following.quantity.is_bare and _FROM.search(_words_before(words, bare)):
        return following.quantity if _are_near(bare.quantity, following.quantity) else None
    if not last or last.quantity.is_bare or not (gap := _gap(words, last, bare)):
        return None
    is_a_change = direction_of_figure(_words_before(words, last), gap)
    if not (link := _BORROWS.search(gap)):
        return last.quantity if _is_in_parallel(last, gap, bare, bool(is_a_change)) else None
    if is_a_change and not link["further"] and (link["to"] or not last.quantity.scale):
        # In "was 40%, up 2 points from 38", the number is a level, as the figure before the change is.
        last = figures[at - 2] if at > 1 and not link["to"] and _gap(words, figures[at - 2], last) else None
    elif link["to"] and gap != " to ":
        return None
    return last.quantity if last and _are_near(bare.quantity, last.quantity) else None


def _gap(words: str, first: Figure, second: Figure) -> str:
    """The words between two figures, if they are few and in one sentence."""
    gap = words[first.end : second.start]
    return "" if len(gap) > _LONGEST_GAP or ". " in gap or "\n" in gap else gap


def _is_in_parallel(last: Figure, gap: str, bare: Figure, is_a_change: bool) -> bool:
    """As the numbers of "Pumps were up 4%, valves down 2" and "Pumps were 40 million, valves 18" are."""
    if direction_of_figure(gap, ""):
        return is_a_change and last.quantity.is_share
    is_spoken = not last.quantity.currency or "of which" in gap
    is_alike = (last.quantity.scale or last.quantity.is_share) and _are_near(bare.quantity, last.quantity)
    return bool(is_spoken and is_alike and _IN_PARALLEL.fullmatch(gap))


def _words_before(words: str, figure: Figure) -> str:
    return words[max(figure.start - _LONGEST_GAP, 0) : figure.start]


def _as_a_split(text: str, figure: Figure) -> Figure:
    """ "4-for-1" is one figure, a multiple."""
    if not (rest := _FOR_ONE.match(text, figure.end)):
        return figure
    quantity = replace(figure.quantity, unit=Unit.TIMES)
    return replace(figure, quantity=quantity, text=text[figure.start : rest.end()], end=rest.end())


def _without_its_dash(figure: Figure) -> Figure:
    """The dash of "3.5%-3.6%" is no minus."""
    quantity = replace(figure.quantity, number=abs(figure.quantity.number))
    return replace(figure, quantity=quantity, text=figure.text[1:], start=figure.start + 1)


def _signed(text: str, figure: Figure) -> Figure:
    """Read a minus that is spelt out, as in "negative 3.2%"."""
    minus = figure.quantity.number > 0 and _MINUS.search(text, max(figure.start - 20, 0), figure.start)
    if minus and (not minus["bare"] or (figure.quantity.is_share and _CLAUSE_ENDS.match(text, figure.end))):
        return replace(figure, quantity=replace(figure.quantity, number=-figure.quantity.number))
    return figure


def _alike(figure: Figure, bracketed: Figure) -> tuple[Figure, Figure]:
    """The two share a unit, a scale and a currency, and the brackets are no minus."""
    quantity = replace(figure.quantity, scale=figure.quantity.scale or bracketed.quantity.scale)
    number = bracketed.quantity.number if "-" in bracketed.text else abs(bracketed.quantity.number)
    return replace(figure, quantity=quantity), replace(bracketed, quantity=replace(quantity, number=number))


def in_a_row(text: str, figure: Figure) -> bool:
    """Whether a figure stands right beside another, as in a table that could not be read, so that no words date it."""
    return bool(
        _NUMBER_BEFORE.search(text, max(figure.start - 12, 0), figure.start) or _NUMBER_AFTER.match(text, figure.end)
    )


def _is_a_name(text: str, figure: Figure) -> bool:
    quantity, before = figure.quantity, text[max(figure.start - 24, 0) : figure.start]
    if not quantity.is_bare:
        return bool(_SHORT_NAME.fullmatch(figure.text))
    line_start = figure.start - len(before.rpartition("\n")[2])
    list_mark = _LIST_MARK.match(text, line_start) if line_start == 0 or text[line_start - 1] == "\n" else None
    return bool(
        (list_mark and list_mark.end() >= figure.end and text[list_mark.end() : list_mark.end() + 1].strip())
        or _YEAR.fullmatch(figure.text)
        or figure.text == "000"
        or (len(figure.text) == 5 and figure.text.isdecimal() and _TOWN.search(before))
        or (_MONTH_BEFORE.search(before) and _DAY.fullmatch(figure.text) and not _NUMBER_AFTER.match(text, figure.end))
        or _FOOTNOTE.match(text, figure.start - (figure.text[0] != "("))
        or (_REFERENCE.search(before) and "," not in figure.text)
        or _ends_a_proper_name(text, figure, before)
        or (_NAME_GOES_ON.match(text, figure.end) and not text.startswith("x", figure.end))
    )


def _ends_a_proper_name(text: str, figure: Figure, before: str) -> bool:
    """As in "sales of Ledger 400 rose" or "the Acme 500.", but not in "About 400 stores" or "Opened 25 stores"."""
    name = _PROPER_NAME.search(before) if figure.text.isdecimal() and len(figure.text) <= 3 else None
    if not name or not terms_of(name["word"]) or name["word"].endswith("ed"):
        return False
    return bool(_WORD_FOLLOWS.match(text, figure.end) or (name["within"] and _CLAUSE_ENDS.match(text, figure.end)))
