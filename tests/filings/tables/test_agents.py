"""One statement in the markup of several filing agents, and the notes that small filers write."""

from datetime import date

import pytest

from finrag.filings.html import read_html
from finrag.filings.reader import build_filing
from finrag.filings.tables.flat import flat_cells

COVER = """<p>SECURITIES AND EXCHANGE COMMISSION</p><p>Washington, D.C. 20549</p><p>FORM 10-K</p>
<p>For the fiscal year ended December 31, 2023</p><p>Harbor Quill Corp.</p><p>(Exact name of registrant)</p>"""
NOW, BEFORE = date(2023, 12, 31), date(2022, 12, 31)


def table(*rows, cell="{}"):
    """A "|" parts the cells, and "3*Text" spans three columns."""

    def td(text):
        span, _, text = text.rpartition("*")
        return f'<td colspan="{span or 1}">{cell.format(text or "&nbsp;")}</td>'

    return "<table>" + "".join("<tr>" + "".join(map(td, row.split("|"))) + "</tr>" for row in rows) + "</table>"


def read(html, cover=COVER):
    filing = build_filing("a.htm", "", read_html(cover + html), {})
    return {(flat.row, float(flat.value), flat.period_end, flat.months) for _, _, flat in flat_cells(filing)}


def figures(html):
    return {(value, end) for _, value, end, _ in read(html)}


TITLE = "<p><b>STATEMENTS OF OPERATIONS</b></p>"
SCALED = f"{TITLE}<p>(in thousands)</p>"
SPLIT = ("Revenue||$|1,204|||$|986|", "Net loss|||(62|)|||(18|)")
STYLES = {
    "Workiva": SCALED
    + table(
        "3*|9*Year Ended December 31,",
        "3*|3*2023|3*|3*2022",
        "3*Revenue|$|1,204||3*|$|986|",
        "3*Net loss|2*(62)||3*|2*(18)|",
    ),
    "DFIN": SCALED
    + table("||6*Year Ended<br>December&nbsp;31,|", "||2*2023|||2*2022|", *SPLIT, cell="<p><font size=2>{}</font></p>"),
    "Toppan, with zero-width spaces": SCALED
    + table(
        "&#8203;|&#8203;|5*Year ended December 31,",
        "&#8203;|&#8203;|2*2023|&#8203;|2*2022",
        "Revenue|&#8203;|$|&#8199;1,204|&#8203;|$|986",
        "Net loss|&#8203;|&#8203;|(62)|&#8203;|&#8203;|(18)",
    ),
    "EDGARizer, a word a row": SCALED
    + table(
        "||2*For the|||2*For the|",
        "||2*Year Ended|||2*Year Ended|",
        "||2*December 31,|||2*December 31,|",
        "||2*2023|||2*2022|",
        *SPLIT,
    ),
    "Word, with headings over the dollar signs": SCALED
    + table("||Year ended December 31, 2023||||Year ended December 31, 2022||", *SPLIT),
    "Word, with a duration that spans nothing": SCALED
    + table("|||Years ended December 31,|||||", "|||2023||||2022|", *SPLIT),
    "Word, with a duration over the first year only": SCALED
    + table("||2*Years ended December 31,|||||", "||2*2023|||2*2022|", *SPLIT),
    "Word, with typed rules": SCALED
    + table(
        "|2023|2022",
        "|--------|--------",
        "Revenue|$&nbsp;&nbsp;&nbsp;1,204|$ 986",
        "Net loss|( 62 )|( 18 )",
        "|======|======",
    ),
    "the title inside the table": table(
        "9*HARBOR QUILL CORP.", "9*STATEMENTS OF OPERATIONS", "9*(in thousands)", "||2*2023|||2*2022|", *SPLIT
    ),
    "the title in a table of its own": table("STATEMENTS OF OPERATIONS", "(in thousands)")
    + table("||2*2023|||2*2022|", *SPLIT),
    "the scale under the years": TITLE + table("||2*2023|||2*2022|", "||6*(In thousands)|", *SPLIT),
    "the scale under the table": TITLE + table("||2*2023|||2*2022|", *SPLIT) + "<p>(Amounts in thousands)</p>",
    "the scale in the last row": TITLE + table("||2*2023|||2*2022|", *SPLIT, "9*(In thousands)"),
    "a table for each row": SCALED + "".join(table(row) for row in ("||2*2023|||2*2022|", *SPLIT)),
    "a table inside a cell": SCALED + table("||2*<table><tr><td>2023</td></tr></table>|||2*2022|", *SPLIT),
    "20-F": TITLE + table("|Note|2023|2022", "||US$’000|US$’000", "Revenue|4|1,204|986", "Net loss|5(a)|(62)|(18)"),
    "predecessor and successor": SCALED
    + table(
        "||2*Successor|||2*Predecessor|", "||2*Year Ended December 31, 2023|||2*Year Ended December 31, 2022|", *SPLIT
    ),
}


@pytest.mark.parametrize("html", STYLES.values(), ids=STYLES)
def test_every_style_gives_the_same_cells(html):
    assert read(html) == {
        ("Revenue", 1_204_000, NOW, 12),
        ("Revenue", 986_000, BEFORE, 12),
        ("Net loss", -62_000, NOW, 12),
        ("Net loss", -18_000, BEFORE, 12),
    }


@pytest.mark.parametrize(
    ("label", "quoted"),
    [
        ("Receivables, net of allowances of $574 and $485, respectively", {(574_000, NOW), (485_000, BEFORE)}),
        ("Receivables, net of $485 and $574 at December 31, 2022 and 2023", {(574_000, NOW), (485_000, BEFORE)}),
        ("Receivables (allowance: 2023 - $574; 2022 - $485)", {(574_000, NOW), (485_000, BEFORE)}),
        ("Securities (cost of $574 in 2023 and $485 in 2022)", {(574_000, NOW), (485_000, BEFORE)}),
        ("Loans, net of $1.5 million at December 31, 2023 (Note 4)", {(1_500_000, NOW)}),
        ("3.20% notes due 2026", {(3.2, NOW), (3.2, BEFORE)}),
        (
            "Common stock, par value $1; 90,000,000 shares authorized; 7,100 and 7,000 shares issued",
            {(1, NOW), (1, BEFORE), (9e7, NOW), (9e7, BEFORE), (7100, NOW), (7000, BEFORE)},
        ),
        (
            "Treasury stock, 71 shares at December 31, 2023 and 70 shares at December 31, 2022",
            {(71e3, NOW), (7e4, BEFORE)},
        ),
        ("Series 2 shares, 401(k) plan (Note 12)", set()),
    ],
)
def test_figures_quoted_in_a_label(label, quoted):
    html = "<p>(in thousands)</p>" + table("|December 31, 2023|December 31, 2022", f"{label}|$12|$11")

    assert figures(html) == {(12_000, NOW), (11_000, BEFORE)} | quoted


LEVELS = table("|Level 1|Level 2", "Funds|$12|$11")
DATED_BY = {
    "the deal": (
        "<p>On May 2, 2023, we acquired Nib Ltd.</p><p>It makes nibs.</p><p>The purchase price was as follows:</p>"
        + LEVELS,
        date(2023, 5, 2),
    ),
    "an earlier sentence": (
        "<p>We held funds at December 31, 2022. The following table shows them:</p>" + LEVELS,
        BEFORE,
    ),
    "the nearest line": (
        "<p>Funds as of December 31, 2023 and 2022 were as follows:</p><p>December 31, 2022</p>" + LEVELS,
        BEFORE,
    ),
    "the stub": (table("Consolidated - 2022|Pens|Ink", "Revenue|$12|$11"), BEFORE),
    "the total's column": (table("|Level 1|Total at December 31, 2022", "Funds|$12|$11"), BEFORE),
    "a date over bands of age": (
        table("December 31, 2022|Less than 12 months|12 months and over", "Funds|$12|$11"),
        BEFORE,
    ),
    "what is still to come": (table("|Amount", "Due within one year|$12", "Thereafter|$11"), NOW),
    "nothing, since a signing is no period": (
        "<p>We signed on May 2, 2023. The fees are as follows:</p>" + LEVELS,
        None,
    ),
}


@pytest.mark.parametrize(("html", "end"), DATED_BY.values(), ids=DATED_BY)
def test_a_table_without_dated_columns_is_dated_by(html, end):
    assert figures(html) == {(12, end), (11, end)}


def test_a_bare_year_over_balances_is_a_day_and_over_flows_a_year():
    def months(*labels):
        return {months for *_, months in read(table("|2023|2022", *(f"{label}|$12|$11" for label in labels)))}

    assert months("Accrued expenses", "Total current liabilities") == {None}
    assert months("Revenue", "Total assets") == {12}
    assert months("Plant", "Loss on sale of assets") == {12}


def test_movements_that_a_page_break_parts_from_a_balance():
    html = table(
        "|Amount",
        "Net income|$5",
        "Balance at December 31, 2021|15",
        "Dividends|(2)",
        "Balance at December 31, 2022|13",
        "Net loss|(4)",
    )

    assert {(value, end, months) for _, value, end, months in read(html) if abs(value) < 10} == {
        (5, date(2021, 12, 31), 12),
        (-2, BEFORE, 12),
        (-4, NOW, 12),
    }


def test_rows_under_a_closing_balance_share_its_day():
    html = table(
        "|Options",
        "Outstanding at December 31, 2022|9",
        "Granted|3",
        "Outstanding at December 31, 2023|12",
        "Exercisable|7",
    )

    assert (7, NOW) in figures(html)


def test_shares_too_many_for_the_scale_are_not_scaled_but_their_capital_is():
    html = "<p>(in thousands)</p>" + table(
        "|Shares|Additional Paid-in Capital", "Balance at December 31, 2023|37,159,600|$900", "Founder shares|50|40"
    )

    assert {value for value, _ in figures(html)} == {37_159_600, 900_000, 50, 40_000}


def test_loans_by_year_of_origination_stand_on_one_day():
    html = "<p>Loans by year of origination as of December 31, 2023:</p>" + table(
        "|2023|2022|2021|Prior|Total", "Pass|$1|$2|$3|$4†|$10"
    )

    assert figures(html) == {(value, NOW) for value in (1, 2, 3, 4, 10)}


def test_an_opening_balance_was_struck_at_the_end_of_the_period_before():
    quarterly = COVER.replace("10-K", "10-Q").replace("fiscal year ended December 31", "quarter ended March 31")

    assert (9, BEFORE) in figures(table("|2023", "Balance at January 1|$9", "Claims paid|(2)"))
    assert (9, date(2023, 9, 30)) in figures(table("|Three months ended December 31, 2023", "Balance, September 30|$9"))
    assert ("Beginning balance", 9, BEFORE, None) in read(table("|March 31, 2023", "Beginning balance|$9"), quarterly)


def test_the_number_of_a_level_is_not_the_day_of_the_date_below_it():
    html = table("|Level 1|Level 2", "December 31, 2022||", "Funds|$12|$11", "December 31, 2023||", "Funds|$14|$13")

    assert figures(html) == {(12, BEFORE), (11, BEFORE), (14, NOW), (13, NOW)}


def test_a_roll_forward_across_the_page():
    html = table(
        "Year ended December 31, 2023|Fair value at December 31, 2022|Purchases|Fair value at December 31, 2023",
        "Loans|$9|$3|$12",
    )

    assert read(html) == {("Loans", 9, BEFORE, None), ("Loans", 3, NOW, 12), ("Loans", 12, NOW, None)}


def test_quarters_take_their_year_from_the_stub():
    html = table("2022|First Quarter|Fourth Quarter", "Sales|$9|$3")

    assert read(html) == {("Sales", 9, date(2022, 3, 31), 3), ("Sales", 3, BEFORE, 3)}


def test_a_second_block_of_columns_has_headings_of_its_own():
    html = table("Segment|Pens|Ink", "Sales|$9|$3", "Segment|Paper|Other", "Sales|$5|$1")

    found = build_filing("a.htm", "", read_html(html), {}).tables

    assert [part.table.headings for part in found] == [("Pens", "Ink"), ("Paper", "Other")]
