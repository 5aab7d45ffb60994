"""Where a cell has an inline XBRL tag, the tag decides its value, in the table and in its stored text."""

from decimal import Decimal

import pytest

from finrag.filings.html import read_html
from finrag_core.finance.quantities import Unit
from finrag_core.tables.markdown import from_markdown, to_markdown
from tests.filings.tables.typed import tables

HEADER = """<div style="display:none"><ix:header><ix:resources>
<xbrli:context id="year"><xbrli:period><xbrli:startDate>2024-07-01</xbrli:startDate>
<xbrli:endDate>2025-06-30</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:unit id="EUR"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>
<xbrli:unit id="CHF"><xbrli:measure>iso4217:CHF</xbrli:measure></xbrli:unit>
<xbrli:unit id="pure"><xbrli:measure>xbrli:pure</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>"""


def tag(text, form="num-dot-decimal", scale=6, unit="EUR"):
    attributes = f'name="x:Y" contextRef="year" unitRef="{unit}" scale="{scale}" format="ixt:{form}"'
    return f"<ix:nonFraction {attributes}>{text}</ix:nonFraction>"


def stored(*values, caption="(EUR millions)"):
    """The quantity of each value, once its row has been stored alone and read back."""
    rows = "".join(
        f"<tr><td>Item {name}</td><td>{value}</td></tr>" for name, value in zip("ABCD", values, strict=False)
    )
    (table,) = tables(
        *read_html(f"{HEADER}<p>{caption}</p><table><tr><td></td><td>2025</td></tr>{rows}</table>").blocks
    )
    head, lines = to_markdown(table)
    back = [cell.quantity for line in lines for part, _, _ in from_markdown(f"{head}\n{line}") for cell in part.cells]
    assert back == [cell.quantity for cell in table.cells]
    return back


@pytest.mark.parametrize(
    ("text", "form", "millions"),
    [
        ("12.345", "num-comma-decimal", "12345"),
        ("12,345", "num-comma-decimal", "12.345"),
        ("1.234,567", "numcommadecimal", "1234.567"),
        ("7.120", "numdotcomma", "7120"),
        ("12\u202f345,678", "numspacecomma", "12345.678"),
        ("12 345", "num-dot-decimal", "12345"),
        ("12.345", "num-dot-decimal", "12.345"),
        ("12,345", "numcommadot", "12345"),
        ("1'234,5", "num-comma-decimal-apos", "1234.5"),
        ("1’234.5", "num-dot-decimal-apos", "1234.5"),
        ("1,84,260.50", "numdotdecimalin", "184260.5"),
        ("3 euros 5 cents", "num-unit-decimal", "3.05"),
        ("—", "fixed-zero", "0"),
        ("n/a", "fixed-zero", "0"),
        ("None", "numwordsen", "0"),
        ("Two thousand three hundred and forty-one", "numwordsen", "2341"),
    ],
)
def test_the_format_decides_the_number(text, form, millions):
    found = stored(tag(text, form), tag("950", form="num-dot-decimal"))
    assert [quantity.value for quantity in found] == [Decimal(millions).scaleb(6), 950_000_000]


@pytest.mark.parametrize("scale", [-3, -2, 0, 2, 3, 4, 5, 7, 8, 9, 12])
def test_the_tag_decides_the_scale(scale):
    found = stored(tag("950"), tag("810"), f"({tag('1.204', 'num-comma-decimal', scale)})")
    assert [quantity.value for quantity in found] == [950_000_000, 810_000_000, Decimal(-1204).scaleb(scale)]


def test_untagged_cells_are_read_with_the_decimal_mark_of_the_tagged_ones():
    found = stored(tag("12.345", "num-comma-decimal"), "8.120", "4,5")
    assert [str(quantity) for quantity in found] == ["EUR 12,345 million", "EUR 8,120 million", "EUR 4.5 million"]


def test_untagged_decimal_commas_do_not_overrule_a_tag():
    assert stored(tag("12,345"), "4,5", "6,7")[0].value == 12_345_000_000


def test_tags_give_the_currency_and_the_unit():
    found = stored(tag("950"), tag("810", unit="CHF"), tag("21,5", "num-comma-decimal", -2, "pure"), caption="Results")
    assert [str(quantity) for quantity in found] == ["EUR 950 million", "CHF 810 million", "21.5%"]


def test_a_number_that_is_tagged_twice_is_one_figure():
    twice = tag(tag("12.345", "num-comma-decimal"), "num-comma-decimal")
    assert stored(twice, tag("950"))[0].value == 12_345_000_000


def test_a_tagged_word_in_a_sentence_stays_a_word():
    (only,) = stored(tag("950"), f"We have {tag('three', 'numwordsen', 0, 'pure')} segments")
    assert (only.number, only.unit) == (950, Unit.AMOUNT)
