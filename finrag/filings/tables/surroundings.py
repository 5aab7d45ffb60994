"""What the text around a table says of it: its title, its scale and the period that it covers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from finrag.filings.layout import Grid
from finrag.filings.model import Metadata, Paragraph
from finrag_core import lexicon
from finrag_core.finance.fiscal import FiscalCalendar, Setting
from finrag_core.finance.periods import Period, find_periods, without_periods
from finrag_core.finance.units import Units, is_caption, read_units
from finrag_core.tables.layout.boxes import is_amount
from finrag_core.text.sentences import split_sentences

_MOST_LINES_ABOVE = 6
_LONGEST_LINE = 160
_LONGEST_TITLE = 200
_STATEMENT = re.compile(
    r"\bstatements? of\b|\bbalance sheets?\b|\b(?:income|flows?|earnings) statements?\b", re.IGNORECASE
)
_SMALL_PRINT = re.compile(
    r"\W*(?:(?:un)?audited|continued|(?:for|each|of|the|two|three|years?|in|period|and|ended)\W*)*\W*", re.IGNORECASE
)
_FOOT_OF_TABLE = re.compile(
    r"(?:\(?\w\)|\d|\*+) \w.*\.$|(?:see|the|refer to) (?:the )?(?:accompanying|above|notes)", re.IGNORECASE
)
_SECOND_LINE = lexicon.compiled(rf"(?:of|and|in) (?!{lexicon.fragment('scale_name')}s)[a-z]", re.IGNORECASE)
_SCALE_WORD = lexicon.compiled(rf"{lexicon.fragment('scale_name')}[sS]")
_OPENS_PART = re.compile(r"notes to\b|.{0,12}management.s discussion", re.IGNORECASE)
_BRACKETS = re.compile(r"\([^()]+\)")
_FOR_ALL_TABLES = re.compile(
    r"\btabular\b|\bin (?:the |all )?tables\b|\bunless (?:otherwise|stated|indicated|noted)|\bexcept (?:where|as|when) "
    r"(?:otherwise|noted|indicated)|\ball (?:dollar |currency )?(?:amounts|figures|values)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Lead:
    """The title above a table, and all the text there that may state its units or period."""

    title: str = ""
    caption: str = ""

    @property
    def names_statement(self) -> bool:
        return len(self.title) < 100 and bool(_STATEMENT.search(self.title))


def read_lead(above: Sequence[Paragraph], inside: Sequence[str] = ()) -> Lead:
    """`above` are the paragraphs since the last table; `inside` the lines at the top of the grid itself."""
    lines = [(text, True) for text in reversed(inside)]
    for count, paragraph in enumerate(reversed(above[-_MOST_LINES_ABOVE:])):
        text = paragraph.text
        if _FOOT_OF_TABLE.match(text) and not paragraph.heading and not text.endswith(":"):
            break
        if lines and paragraph.heading and _SECOND_LINE.match(lines[-1][0]):
            lines[-1] = (f"{text} {lines[-1][0]}", True)
        elif len(text) <= _LONGEST_LINE and (paragraph.heading or text[-1] not in ".:" or _is_small_print(text)):
            lines.append((text, True))
        elif all(is_line for _, is_line in lines) and count <= 2:
            lines.append((_introduction(text), False))
        else:
            break
    titles = [(text, is_line) for text, is_line in lines if not _is_small_print(text)]
    statement = next((text for text, is_line in titles[:3] if is_line and _STATEMENT.search(text)), None)
    title = statement or (titles[0][0] if titles else "")
    texts = [text for text, _ in lines]
    near = texts[: texts.index(title) + 1] if title else texts
    farther = [text for text in texts[len(near) :] if is_caption(text) or read_units(text).scale is not None]
    return Lead(_shortened(title), "\n".join([*near, *(str(read_units(text)) for text in farther)]))


def standing_units(above: Sequence[Paragraph]) -> Units | None:
    """Units declared for all the tables that follow: in so many words, or under the heading of the notes or MD&A."""
    for at in reversed(range(len(above))):
        if not _SCALE_WORD.search(text := above[at].text):
            continue
        near = [paragraph.text for paragraph in above[max(at - 3, 0) : at + 1]]
        if len(text) < 2 * _LONGEST_LINE and any(_OPENS_PART.match(line) for line in near):
            declared = [text] if is_caption(text) else _BRACKETS.findall(text)
        else:
            declared = [line for line in split_sentences(text) if _FOR_ALL_TABLES.search(line) and line[-1] != ":"]
        if units := next((units for units in map(read_units, declared) if units.scale), None):
            return units
    return None


def setting_of(metadata: Metadata, headings: Iterable[str]) -> Setting:
    """The filer's calendar, with the exact ends of its periods taken from the dates that it prints most."""
    end, quarter = metadata.period_end, metadata.fiscal_quarter
    if not end or metadata.document_type == "current_report":
        return Setting()
    days = [day for text in headings for mention in find_periods(text) if (day := mention.period.end) and day <= end]
    ends = sorted(set(days), key=lambda day: (-days.count(day), day))
    calendar = FiscalCalendar.of(end, metadata.fiscal_year, quarter, ends)
    return Setting(calendar, Period(metadata.fiscal_year, quarter, 3 if quarter else 12, end))


def heading_texts(grid: Grid) -> list[str]:
    """The top of a grid, with the lines of each heading joined, as a place to look for dates."""
    rows = [row.boxes for row in grid.rows[:4] if not any(is_amount(box.text) for box in row.boxes[-1:])]
    texts = [box.text for boxes in rows for box in boxes if len(box.text) > 8]
    for upper, lower in pairwise(rows):
        if len(upper) > 1:
            pairs = zip(reversed(upper), reversed(lower), strict=False)
            texts += [f"{day.text} {year.text}" for day, year in pairs if len(year.text) == 4 and len(day.text) > 5]
    return texts


def _is_small_print(text: str) -> bool:
    return is_caption(text) or (len(text) <= _LONGEST_LINE and bool(_SMALL_PRINT.fullmatch(without_periods(text))))


def _introduction(text: str) -> str:
    """The sentence that leads into a table: the last, unless an earlier one speaks of it."""
    sentences = split_sentences(text[-1200:]) or [text]
    leading = [sentence for sentence in sentences if "table" in sentence or "follow" in sentence]
    chosen = leading[-1] if leading else sentences[-1]
    return chosen if read_units(chosen).scale or not read_units(sentences[-1]).scale else sentences[-1]


def _shortened(title: str) -> str:
    title = title.rstrip(": ")
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rpartition(" ")[0] + "…"
