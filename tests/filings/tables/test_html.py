"""EDGAR's HTML, and the XBRL tags inside it."""

from datetime import date

import pytest

from finrag.errors import InputError
from finrag.filings.formats.plain import read_plain_text
from finrag.filings.html import read_html
from finrag.filings.model import Paragraph
from tests.filings.tables.typed import cells, tables

BREAK = '<hr style="page-break-after: always">'
HEADER = """<div style="display:none"><ix:header>
<ix:hidden><ix:nonNumeric name="dei:DocumentFiscalYearFocus">2025</ix:nonNumeric></ix:hidden><ix:resources>
<xbrli:context id="year"><xbrli:period><xbrli:startDate>2024-07-01</xbrli:startDate>
<xbrli:endDate>2025-06-30</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:context id="day"><xbrli:period><xbrli:instant>2025-03-31</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>"""


def tagged(text, context="year", scale=6):
    return f'<ix:nonFraction name="x:Y" contextRef="{context}" unitRef="usd" scale="{scale}">{text}</ix:nonFraction>'


def texts(html):
    return [block.text for block in read_html(html).blocks]


def test_split_cells_spans_indents_and_raised_marks():
    layout = read_html("""<p>(In millions)</p><table>
        <tr><td rowspan="2"></td><td colspan="6">Year Ended June 30,</td></tr>
        <tr><td colspan="3">2025</td><td colspan="3">2024</td></tr>
        <tr><td>Gains:</td></tr>
        <tr><td style="padding:2px 1pt 2px 12pt">Securities<sup>1</sup></td><td>$</td><td>(62</td><td>)</td>
            <td colspan="2">18<sup>2</sup></td><td></td></tr>
        <tr style="display:none"><td>Draft</td><td></td><td>9</td></tr>
        <tr><td>Fees</td><td></td><td>&#151;</td><td></td><td></td><td>4,<span>812</span></td></tr></table>""")

    assert cells(*tables(*layout.blocks)) == {
        ("Gains > Securities", "FY2025"): "-$62 million",
        ("Gains > Securities", "FY2024"): "$18 million",
        ("Fees", "FY2025"): "$0 million",
        ("Fees", "FY2024"): "$4,812 million",
    }


def test_tags_supply_what_the_print_leaves_out():
    layout = read_html(f"""{HEADER}<table><tr><td></td><td>Amount</td></tr>
        <tr><td>Revenue</td><td>${tagged("4,812")}</td></tr><tr><td>Costs</td><td>({tagged("310")})</td></tr>
        <tr><td>Deposits</td><td>{tagged("900", "day", 3)}</td></tr></table>""")

    (table,) = tables(*layout.blocks)

    assert layout.facts == {"DocumentFiscalYearFocus": "2025"}
    assert [(str(cell.quantity), cell.period.end) for cell in table.cells] == [
        ("$4,812 million", date(2025, 6, 30)),
        ("-$310 million", date(2025, 6, 30)),
        ("$900 thousand", date(2025, 3, 31)),
    ]


def test_a_layout_table_is_text_and_bold_text_is_a_heading():
    html = """<table><tr><td><div><b>Item 1.</b></div></td><td><div style="font-weight:700">Business</div></td></tr>
        <tr><td>•</td><td><p>We lend.</p><p>We <b>borrow</b>.</p></td></tr></table><script>hidden()</script>"""

    assert read_html(html).blocks == (
        Paragraph(0, "Item 1. Business", heading=True),
        Paragraph(0, "• We lend."),
        Paragraph(0, "We borrow."),
    )


def test_a_table_inside_a_layout_table_keeps_its_columns():
    inner = "<table><tr><td></td><td>2025</td></tr><tr><td>Sales</td><td>12</td></tr></table>"
    blocks = read_html(f"<table><tr><td>Results</td><td>{inner}</td></tr></table>").blocks

    assert list(cells(*tables(*blocks))) == [("Sales", "FY2025")]


def test_pages_lose_their_footers_and_links():
    pages = [f"<p>Table of Contents</p><p>Text {name}.</p><p>Acme | 10-K | {n}</p>" for n, name in enumerate("abcd")]
    layout = read_html((BREAK * 2).join(pages))

    assert layout.pages == 4
    assert layout.blocks == tuple(Paragraph(n, f"Text {name}.") for n, name in enumerate("abcd"))


def test_typed_columns_inside_pre_are_a_table():
    html = "<pre>\n              2025     2024\nSales        1,200    1,100\nCosts          900      800\n</pre>"

    assert cells(*tables(*read_html(html, read_plain_text).blocks))["Costs", "FY2024"] == "800"


def test_text_after_an_early_end_of_the_page_is_kept():
    assert texts("<html><body><p>One.</p></body></html><p>Two.</p>") == ["One.", "Two."]


def test_deep_nesting_is_read_and_absurd_nesting_is_named():
    assert texts("<font>" * 2000 + "Deep.") == ["Deep."]
    assert texts("<P><FONT size=2>Never closed." * 3000) == ["Never closed."] * 3000
    with pytest.raises(InputError, match="too deeply"):
        read_html("<div>" * 50_000 + "Lost.")
